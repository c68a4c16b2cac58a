"""An integer in limbs, whose products are reduced by the form of the prime. C++ knows which forms will do."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from pmns.base.errors import InputError
from pmns.base.numbers import abridge
from pmns.ir.attributes import derive
from pmns.ir.targets import Target
from pmns.representations import mont
from pmns.representations.forms import Form, Words, near_ends
from pmns.representations.mont import Montgomery
from pmns.representations.system import Needs, vector_multiplier

_FORMS = "a prime 2^k - c with a small c, or a short sum of powers of two such as 2^448 - 2^224 - 1"


@dataclass(frozen=True)
class Solinas(Montgomery):
    """Where the form does not suit a multiplier, Montgomery's sets stand in."""

    representation = "solinas"

    @classmethod
    def require_prime(cls, p: int) -> None:
        if not _has_form(p):
            raise InputError(f"--repr solinas needs {_FORMS}, not {abridge(p)}: use --repr auto")

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "Solinas":
        cls.require_prime(needs.p)
        if found := candidates(needs.p, multiplier):
            return found[0]
        others = " or ".join(str(bits) for bits in cls.multipliers if candidates(needs.p, bits))
        raise InputError(f"the form of this prime does not suit {multiplier}-bit words: try --phi {others}")

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list[Montgomery]:
        cls.require_prime(needs.p)
        multipliers = dict.fromkeys((64, vector_multiplier(target) if count > 1 else 64))
        return [each for bits in multipliers for each in _or_montgomery(needs.p, bits)]

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return _has_form(needs.p)

    @property
    def attribute(self) -> str:
        return f"#mont.system<p = {self.p}, radix = {self.radix}, limbs = {self.n}, solinas>"

    @property
    def factor(self) -> int:
        return int(derive(self.attribute).get("factor", 1))

    def form(self) -> Form:
        return super().form() if self.radix == 64 else LooseLimbs(self)

    def __str__(self) -> str:
        return f"Solinas, {self.n} limb{'s' * (self.n > 1)} of {self.radix} bits"


SYSTEM = Solinas


@cache
def candidates(p: int, multiplier_bits: int) -> tuple[Solinas, ...]:
    """For a multiplier of 64, 52 or 32 bits, the fewest limbs first. There are none for most primes."""
    radices = mont.NARROW_RADICES if multiplier_bits == 32 else [multiplier_bits]
    found: dict[int, Solinas] = {}
    # Of two radices that take as many limbs, the smaller leaves more room.
    for n, radix in sorted((-(-p.bit_length() // radix), radix) for radix in radices):
        if n not in found and len(found) < 2:
            with suppress(InputError):
                found[n] = Solinas(p, radix, n).checked()
    return tuple(found.values())


def _has_form(p: int) -> bool:
    return any(candidates(p, bits) for bits in Solinas.multipliers)


def _or_montgomery(p: int, multiplier_bits: int) -> list[Montgomery]:
    return [*(candidates(p, multiplier_bits) or mont.candidates(p, multiplier_bits))]


class LooseLimbs(Form):
    """Each limb has a range of its own, and any integer that they make will do."""

    code = "q"

    def __init__(self, system: Solinas) -> None:
        self._p, self._radix = system.p, system.radix
        self._ranges: list[tuple[int, int]] = derive(system.attribute)["limbs"]
        self._unit = pow(system.factor, -1, system.p)

    def _holds(self, words: Words) -> bool:
        return all(low <= word <= high for word, (low, high) in zip(words, self._ranges, strict=True))

    def _split(self, integer: int) -> Words:
        words = []
        for low, _ in self._ranges[:-1]:
            half = 1 << self._radix - 1 if low else 0
            integer, word = divmod(integer + half, 1 << self._radix)
            words.append(word - half)
        return *words, integer

    def coefficients(self, words: Words) -> list[int] | None:
        integer = sum(word << self._radix * i for i, word in enumerate(words))
        return [integer * self._unit % self._p] if self._holds(words) else None

    def corners(self) -> list[Words]:
        ends = [
            tuple(each[(start + step * i) % 2] for i, each in enumerate(self._ranges))
            for start in (0, 1)
            for step in (0, 1)
        ]
        p, power = self._p, 1 << self._p.bit_length()
        near = map(self._split, (0, 1, -1, p - 1, p, -p, p + 1, power - 1, power, 2 * p))
        return list(dict.fromkeys([*ends, *filter(self._holds, near)]))

    def extreme(self, rng: Random) -> Words:
        return tuple(near_ends(rng, low, high) for low, high in self._ranges)
