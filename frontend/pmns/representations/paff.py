"""Processor adequate finite fields: GF(p)[X]/(X^degree - nonresidue), for a word-sized p."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Literal

from flint import fmpz
from msgspec import Struct

from pmns.base.errors import InputError
from pmns.base.schema import Big, Record
from pmns.ir.attributes import derive
from pmns.ir.targets import AVX2, IFMA, Target
from pmns.representations import binomials
from pmns.representations.binomials import MAX_DEGREE, MAX_PRIME_BITS
from pmns.representations.forms import Form, Words, near_ends
from pmns.representations.schema import Integer, parse
from pmns.representations.system import Needs, Shape, System

MAX_IFMA_PRIME_BITS = 50
MIN_PACKED_DEGREE = 3
MAX_DEGREE_ACROSS_INPUTS = 15
"""Longer elements fill registers by themselves, so eight inputs take eight turns."""
PACKED_WORDS = 8
PROPOSED_PRIME_BITS = (28, 32, 40, 64)
"""Lazy on a 32-bit multiplier, filling one, lazy under IFMA, and filling a scalar word."""
TUNED_CROSSOVERS = (4, 8, 16, 32)
COLUMNS = ("degree", "nonresidue", "word", "socle", "reduce", "karatsuba_levels", "incomplete_steps")


class _Recorded(Record):
    degree: int
    nonresidue: Big
    word: int
    socle: int
    reduce: str
    incomplete_steps: int
    karatsuba_levels: int
    reduced_below: Big


class _File(Struct):
    degree: Integer
    nonresidue: Integer
    word: Integer
    socle: Integer
    reduce: Literal["end", "socle"] = "end"


@dataclass(frozen=True)
class PAFF(System):
    representation = "paff"
    dialect = "paff"
    shorthand = frozenset({"paff.reduce"})
    recorded = _Recorded
    takes_extensions = True
    search_options = frozenset({"bits"})

    p: int
    degree: int = field()  # Required here, though `System` gives both a default.
    nonresidue: int = field()
    word: int
    socle: int
    """The size of the schoolbook products below Karatsuba's."""
    reduce: str = "end"
    """Or "socle": the two variants of section 4.3."""

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "PAFF":
        return for_multiplier(needs.p, needs.degree, needs.nonresidue, multiplier)

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list["PAFF"]:
        """The multiplier and the measured crossovers leave the model nothing to compare."""
        p, degree = needs.p, needs.degree
        cls.require_prime(p)
        narrowest = 32 if p.bit_length() <= 32 else 64
        word = 52 if target.has_multiplier52 and p.bit_length() <= MAX_IFMA_PRIME_BITS else narrowest
        shape = _shape(degree, word, target, count)
        word = narrowest if shape == Shape() else word
        crossover, place = _crossover(word, shape, target)
        size = _socle(degree, crossover, shape.packed)
        return [cls(p, degree, needs.nonresidue, word, size, place if size < degree else "end").checked()]

    @classmethod
    def require_prime(cls, p: int) -> None:
        if (bits := p.bit_length()) > MAX_PRIME_BITS:
            raise InputError(f"--repr paff needs a prime below 2^{MAX_PRIME_BITS}, but p has {bits} bits")

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return needs.degree > 1

    @classmethod
    def propose(cls, bits: int, multiplier: int | None) -> list[System]:
        if multiplier is not None:
            raise InputError("--bits takes no --phi for --repr paff")
        return [for_multiplier(*found, 64) for found in fields_of_size(bits)]

    @classmethod
    def read(cls, record: dict[str, Any], p: int) -> "PAFF":
        file = parse(record, _File)
        return cls(
            p, int(file.degree), int(file.nonresidue), int(file.word), int(file.socle), file.reduce
        ).checked()

    @property
    def n(self) -> int:
        return self.degree * (2 if self.word == 64 else 1)

    @property
    def attribute(self) -> str:
        return f"#paff.system<{', '.join(f'{key} = {value}' for key, value in vars(self).items())}>"

    def __str__(self) -> str:
        derived = derive(self.attribute)
        levels, steps = derived["karatsuba_levels"], derived["incomplete_steps"]
        product = f"Karatsuba to depth {levels} over {self.socle}, reduced in the {self.reduce}"
        return (
            f"PAFF w = {self.word}, {product if levels else 'schoolbook'}, "
            f"{steps} incomplete reduction{'s' * (steps != 1)}"
        )

    def parameters(self) -> dict[str, Any]:
        return {**vars(self), "p": str(self.p), "nonresidue": str(self.nonresidue), **derive(self.attribute)}

    def columns(self) -> dict[str, object]:
        return {key.replace("_", " "): self.parameters()[key] for key in COLUMNS}

    def form(self) -> "Coefficients":
        return Coefficients(self)

    def vectorises(self, target: Target) -> bool:
        return _vectorises(self.word, target)

    def shape(self, target: Target, count: int) -> Shape:
        return _shape(self.degree, self.word, target, count)

    def neighbours(self, shape: Shape) -> list["PAFF"]:
        """The other crossovers to Karatsuba, and places of the reduction."""
        found = []
        for size in (_socle(self.degree, crossover, shape.packed) for crossover in TUNED_CROSSOVERS):
            for place in ("end", "socle") if size < self.degree else ("end",):
                with suppress(InputError):
                    found.append(replace(self, socle=size, reduce=place).checked())
        return found


SYSTEM = PAFF


def _vectorises(word: int, target: Target) -> bool:
    return target.has_multiplier52 if word == 52 else word == 32 and target.lanes > 1


def _shape(degree: int, word: int, target: Target, count: int) -> Shape:
    if not _vectorises(word, target):
        return Shape()
    if count > 1 and degree <= MAX_DEGREE_ACROSS_INPUTS:
        return Shape(target.lanes)
    return Shape(packed=degree >= MIN_PACKED_DEGREE)


def _crossover(word: int, shape: Shape, target: Target) -> tuple[int, str]:
    """The largest schoolbook product, and the place of the reduction. `pmns compile --tune` measures both."""
    if shape.packed:
        return 16 if target.has_multiplier52 else 32 if target.lanes == PACKED_WORDS else 8, "end"
    if shape.lanes > 1:
        return 8, "end"
    return 16 if word == 32 else 8, "socle"


def _socle(degree: int, crossover: int, packed: bool) -> int:
    """The degree, halved until it is at most `crossover`. Packed halves are whole registers."""
    size = degree
    while size > crossover:
        size = -(-size // 2)
    return -(-size // PACKED_WORDS) * PACKED_WORDS if packed and size < degree else size


def for_multiplier(p: int, degree: int, nonresidue: int, bits: int) -> PAFF:
    """The set for one element at a time, with IFMA if `bits` is 52. 64 leaves the choice to p."""
    (system,) = PAFF.offers(Needs(p, degree, nonresidue), IFMA if bits == 52 else AVX2, 1)
    return system if bits == 64 else replace(system, word=bits).checked()


def _primes(bits: int, m: int) -> Iterator[int]:
    """The primes of that length that have an irreducible binomial of degree m, the largest first."""
    step = math.lcm(4 if m % 4 == 0 else 2, *binomials.prime_factors(m))
    top = ((1 << bits) - 2) // step * step + 1
    return (p for p in range(top, 1 << (bits - 1), -step) if fmpz(p).is_prime())


def fields_of_size(bits: int) -> list[tuple[int, int, int]]:
    """Fields (p, m, b) whose order has at least `bits` bits: for a few sizes of p, the least degree."""
    if not 8 <= bits <= MAX_DEGREE * MAX_PRIME_BITS:
        raise InputError(
            f"--bits must be from 8 to {MAX_DEGREE * MAX_PRIME_BITS} for --repr paff, not {bits}"
        )
    found = []
    for size in sorted({min(size, bits) for size in PROPOSED_PRIME_BITS}):
        for m in range(-(-bits // size), MAX_DEGREE + 1):
            # A small b is cheaper to multiply by, and one of the first few primes has one.
            primes = [p for p in itertools.islice(_primes(size, m), 4) if (p**m).bit_length() >= bits]
            if primes:
                found.append(
                    min(((p, m, binomials.nonresidue(p, m)) for p in primes), key=lambda each: each[2])
                )
                break
    return found


class Coefficients(Form):
    """PAFF: coefficients below a small multiple of p. For a 64-bit multiplier each takes two words."""

    def __init__(self, system: PAFF) -> None:
        self._p, self._degree, self._step = system.p, system.degree, system.n // system.degree
        self._largest = int(system.to_json()["reduced_below"]) - 1

    def _spread(self, values: Sequence[int]) -> Words:
        return tuple([word for value in values for word in (value, 0)[: self._step]])

    def coefficients(self, words: Words) -> list[int] | None:
        values = words[:: self._step]
        fits = max(values) <= self._largest and self._spread(values) == words
        return [value % self._p for value in values] if fits else None

    def corners(self) -> list[Words]:
        p, top = self._p, self._largest
        rows = dict.fromkeys([(0, 0), (top, top), (top, 0), (0, top), (p - 1, p - 1), (top + 1 - p,) * 2])
        return [self._spread((row * self._degree)[: self._degree]) for row in rows]

    def extreme(self, rng: Random) -> Words:
        # A lazy coefficient is corrected at each multiple of p.
        tops = rng.choices(range(self._p - 1, self._largest + 1, self._p), k=self._degree)
        return self._spread([near_ends(rng, top + 1 - self._p, top) for top in tops])
