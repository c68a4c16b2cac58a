"""The Residue Number System, with Montgomery's reduction, over bases of pseudo-Mersenne moduli."""

import itertools
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from msgspec import Struct

from pmns.base.errors import InputError
from pmns.base.numbers import crt_units
from pmns.base.schema import Big, Record
from pmns.ir.attributes import derive
from pmns.ir.targets import Target
from pmns.representations import lazy_bases
from pmns.representations.forms import Form, Words, near_ends
from pmns.representations.schema import Entries, Integer, parse
from pmns.representations.system import Needs, System, vector_multiplier

EXTENSIONS = ("bajard_imbert", "kawamura", "shenoy_kumaresan", "mixed_radix")
DEFAULT_EXTENSIONS = ("bajard_imbert", "kawamura")
LAZY = ("lazy",)
"""In the place of two extensions: those of a lazy system, which hold all its constants."""
WIDTHS = {64: 52, 52: 52, 32: 28}
"""For each width of multiplier. At 28 bits, 256 products add up within a word."""
MIN_AUTOMATIC_BITS = 577
"""Two base extensions cost too much below this."""
MIN_LAZY_BITS = 193
"""Below this, even a lazy system leaves half of each register idle."""


class BasesFile(Struct):
    width: Integer
    first: Entries[Integer]
    second: Entries[Integer]

    def bases(self) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
        return int(self.width), tuple(map(int, self.first)), tuple(map(int, self.second))


class _Recorded(Record):
    n: int
    width: int
    first: list[int]
    second: list[int]
    extensions: list[str]
    bounds: list[Big]


class _File(BasesFile):
    extensions: Entries[str]


@dataclass(frozen=True)
class RNS(System):
    representation = "rns"
    dialect = "rns"
    recorded = _Recorded
    search_options = frozenset({"extensions"})
    explained_stage = "placed"  # The next spells out each reduction, which hides the formula.
    shorthand = frozenset({"rns.reduce", "rns.refresh"})

    p: int
    width: int
    first: tuple[int, ...]
    """The c of each modulus 2^width - c."""
    second: tuple[int, ...]
    extensions: tuple[str, ...]
    """The methods of the reduction's two base extensions."""
    extra_bits: int = 0
    """Unless it is 0, the second base ends with 2 to this power. Only SBMM has that."""

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "RNS":
        extensions = tuple(options.get("extensions") or DEFAULT_EXTENSIONS)
        if extensions != LAZY:
            return candidates(needs.p, multiplier, extensions)[0]
        if multiplier < 52:
            raise InputError(f"a lazy system needs a multiplier of 52 bits or more, not --phi {multiplier}")
        if needs.p.bit_length() > lazy_bases.MAX_BITS:
            raise InputError(
                f"a lazy system takes a prime of up to {lazy_bases.MAX_BITS} bits, not {needs.p.bit_length()}"
            )
        return lazy_candidates(needs.p)[0]

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list["RNS"]:
        lazy = lazy_candidates(needs.p) if target.has_multiplier52 else []
        return [*candidates(needs.p, vector_multiplier(target)), *lazy]

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return needs.p.bit_length() >= MIN_AUTOMATIC_BITS and target.lanes > 1

    @classmethod
    def packed_offers(cls, needs: Needs, target: Target) -> list["RNS"]:
        wins = target.has_multiplier52 and needs.p.bit_length() >= MIN_LAZY_BITS
        return lazy_candidates(needs.p) if wins else []

    @classmethod
    def read(cls, record: dict[str, Any], p: int) -> "RNS":
        file = parse(record, _File)
        if tuple(file.extensions) == LAZY:
            return LazyRNS(p, *file.bases()).checked()
        return cls(p, *file.bases(), _known(file.extensions)).checked()

    @property
    def n(self) -> int:
        """The channels in which a reduction starts."""
        return len(self.first)

    @property
    def bases(self) -> tuple[list[int], list[int]]:
        """Their moduli."""
        first, second = ([(1 << self.width) - c for c in base] for base in (self.first, self.second))
        return first, second + [1 << self.extra_bits] * bool(self.extra_bits)

    @property
    def weights(self) -> list[int]:
        """What one unit of each of an element's integers stands for."""
        first = math.prod(self.bases[0])
        return [pow(first, -1, self.p)] if self.extensions else [first, 1]

    @property
    def reduction(self) -> str:
        """As the attribute names it."""
        return f"montgomery({', '.join(self.extensions)})"

    @property
    def attribute(self) -> str:
        bases = f"first = {list(self.first)}, second = {list(self.second)}"
        return f"#rns.system<p = {self.p}, width = {self.width}, {bases}, {self.reduction}>"

    @property
    def moduli(self) -> str:
        return f"{len(self.first)} + {len(self.second)} moduli of {self.width} bits"

    def __str__(self) -> str:
        return f"RNS, {self.moduli}, {' then '.join(self.extensions)}"

    def parameters(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "width": self.width,
            "first": list(self.first),
            "second": list(self.second),
            "extensions": list(self.extensions),
            **derive(self.attribute),
        }

    def columns(self) -> dict[str, object]:
        bases = {"first base": len(self.first), "second base": len(self.second), "width": self.width}
        return {**bases, "extensions": " then ".join(self.extensions)} if self.extensions else {**bases}

    def form(self) -> "Residues":
        return Residues(self)

    def vectorises(self, target: Target) -> bool:
        return target.has_multiplier52 if self.width == 52 else self.width <= 32 and target.lanes > 1

    def packs(self, target: Target) -> bool:
        return self.vectorises(target)


@dataclass(frozen=True)
class LazyRNS(RNS):
    """Its residues are scaled and not canonical. It suits IFMA at the size of a curve."""

    shorthand = frozenset({"rns.refresh"})

    extensions: tuple[str, ...] = LAZY

    @property
    def reduction(self) -> str:
        return "lazy"

    def form(self) -> "Residues":
        return ScaledResidues(self)

    def vectorises(self, target: Target) -> bool:
        return target.has_multiplier52


SYSTEM = RNS


def _known(extensions: Sequence[str]) -> tuple[str, ...]:
    if len(extensions) != 2 or not set(extensions) <= set(EXTENSIONS):
        raise InputError(f"the extensions must be two of {', '.join(EXTENSIONS)}; or lazy")
    return tuple(extensions)


def all_offsets(width: int) -> range:
    return range(1, 1 << min(width // 2, 16), 2)


def coprime_offsets(width: int, taken: int) -> Iterator[int]:
    """The least offsets whose moduli are prime to `taken` and to one another."""
    for offset in all_offsets(width):
        if math.gcd(taken, (1 << width) - offset) == 1:
            taken *= (1 << width) - offset
            yield offset


def _system(p: int, width: int, n: int, extensions: tuple[str, ...]) -> RNS:
    offsets = tuple(
        itertools.islice(coprime_offsets(width, p), 2 * n + (extensions[-1] == "shenoy_kumaresan"))
    )
    return RNS(p, width, offsets[:n], offsets[n:], _known(extensions)).checked()


def smallest(p: int, width: int, extensions: tuple[str, ...] = DEFAULT_EXTENSIONS) -> RNS:
    """The fewest moduli of that width that the compiler accepts."""
    least = p.bit_length() // width + 1
    for n in (least, least + 1):
        with suppress(InputError):
            return _system(p, width, n, extensions)
    return _system(p, width, least + 2, extensions)


def of_width(p: int, width: int, extensions: tuple[str, ...] = DEFAULT_EXTENSIONS) -> list[RNS]:
    """The smallest bases, and those with one channel more, which is more budget."""
    least = smallest(p, width, extensions)
    return [least, _system(p, width, least.n + 1, extensions)]


def candidates(p: int, multiplier_bits: int, extensions: tuple[str, ...] = DEFAULT_EXTENSIONS) -> list[RNS]:
    return of_width(p, WIDTHS[multiplier_bits], extensions)


def lazy_candidates(p: int) -> list[RNS]:
    """None for a prime that is too long."""
    return [LazyRNS(p, width, *lazy_bases.offsets(p, n, width)).checked() for n, width in lazy_bases.sizes(p)]


class Residues(Form):
    """RNS: one signed integer, or SBMM's K and R, each by its residues in both bases."""

    def __init__(self, system: RNS) -> None:
        self._p, self._moduli = system.p, [*itertools.chain(*system.bases)]
        self._whole, self._weights = math.prod(self._moduli), system.weights
        self._units = crt_units(*self._moduli)
        one, other = map(int, system.to_json()["bounds"][:2])
        self._ranges = [(-other, one)] if system.extensions else [(-one, one), (-other, other)]
        self._zeros = [[self._p], [-self._p]] if system.extensions else []

    def _split(self, integers: Sequence[int]) -> Words:
        return tuple([integer % m for integer in integers for m in self._moduli])

    def coefficients(self, words: Words) -> list[int] | None:
        size, total = len(self._moduli), 0
        for k, ((low, high), weight) in enumerate(zip(self._ranges, self._weights, strict=True)):
            residues = words[k * size : (k + 1) * size]
            integer = (sum(map(operator.mul, residues, self._units)) - low) % self._whole + low
            if integer > high or any(map(operator.ge, residues, self._moduli)):
                return None
            total += integer * weight
        return [total % self._p]

    def corners(self) -> list[Words]:
        """The residues of -1 are the largest that there are."""
        size = len(self._ranges)
        rows = [*itertools.product(*self._ranges), [0] * size, [1] * size, [-1] * size, *self._zeros]
        return [words for words in map(self._split, rows) if self.coefficients(words)]

    def _extreme_residue(self, rng: Random, channel: int) -> int:
        return near_ends(rng, 0, self._moduli[channel] - 1)

    def _with_extreme_residues(self, rng: Random, low: int, high: int) -> int:
        """The range has room to choose the residues of only some channels."""
        integer, product = 0, 1
        for channel, m in rng.sample(list(enumerate(self._moduli)), len(self._moduli)):
            if product * m > high - low:
                break
            integer += (self._extreme_residue(rng, channel) - integer) * pow(product, -1, m) % m * product
            product *= m
        return rng.choice((low + (integer - low) % product, high - (high - integer) % product))

    def extreme(self, rng: Random) -> Words:
        draw = near_ends if rng.random() < 0.5 else self._with_extreme_residues
        return self._split([draw(rng, low, high) for low, high in self._ranges])


class ScaledResidues(Residues):
    """Lazy RNS: each word is any integer up to a bound that is congruent to a residue times its scale."""

    def __init__(self, system: LazyRNS) -> None:
        super().__init__(system)
        self._largest, first = int(system.to_json()["bounds"][2]), math.prod(self._moduli[: system.n])
        weights = [(-self._p * first if first % m == 0 else self._whole) // m for m in self._moduli]
        # Of the two roots, the scale is the one that is itself a square.
        self._scales = [
            pow(pow(weight, -1, m) << 52, (m + 1) // 4, m)
            for weight, m in zip(weights, self._moduli, strict=True)
        ]
        self._inverses = [pow(scale, -1, m) for scale, m in zip(self._scales, self._moduli, strict=True)]

    def _scaled(self, words: Words, factors: Sequence[int]) -> Words:
        return tuple([w * factor % m for w, factor, m in zip(words, factors, self._moduli, strict=True)])

    def _highest(self, words: Words) -> Words:
        return tuple([w + (self._largest - w) // m * m for w, m in zip(words, self._moduli, strict=True)])

    def _split(self, integers: Sequence[int]) -> Words:
        return self._scaled(super()._split(integers), self._scales)

    def coefficients(self, words: Words) -> list[int] | None:
        if max(words) > self._largest:
            return None
        return super().coefficients(self._scaled(words, self._inverses))

    def corners(self) -> list[Words]:
        least = super().corners()
        return [*least, *map(self._highest, least)]

    def _extreme_residue(self, rng: Random, channel: int) -> int:
        return near_ends(rng, 0, self._largest) * self._inverses[channel]

    def extreme(self, rng: Random) -> Words:
        least = super().extreme(rng)
        return rng.choice((least, self._highest(least), self._highest(least)))
