"""An integer in limbs, whose products are reduced by the form of the prime. C++ knows which forms will do."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from pmns.base.errors import InputError
from pmns.base.numbers import abridge
from pmns.ir.targets import Target
from pmns.representations import mont
from pmns.representations.mont import Montgomery
from pmns.representations.system import Needs, vector_multiplier

_FORMS = "a prime 2^k - c with a small c, or a short sum of powers of two such as 2^448 - 2^224 - 1"


@dataclass(frozen=True)
class Solinas(Montgomery):
    """Elements carry no factor. Where the form does not suit a multiplier, Montgomery's sets stand in."""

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

    @classmethod
    def offers_abreast(cls, p: int, target: Target) -> list[Montgomery]:
        return _or_montgomery(p, 52) if target.has_multiplier52 else []

    @property
    def attribute(self) -> str:
        return f"#mont.system<p = {self.p}, radix = {self.radix}, limbs = {self.n}, solinas>"

    @property
    def factor(self) -> int:
        return 1

    def __str__(self) -> str:
        return f"Solinas, {self.n} limb{'s' * (self.n > 1)} of {self.radix} bits"


SYSTEM = Solinas


@cache
def candidates(p: int, multiplier_bits: int) -> tuple[Solinas, ...]:
    """For a multiplier of 64, 52 or 32 bits, the fewest limbs first. There are none for most primes."""
    found = []
    for radix in mont.NARROW_RADICES if multiplier_bits == 32 else [multiplier_bits]:
        with suppress(InputError):
            found.append(Solinas(p, radix, -(-p.bit_length() // radix)).checked())
    return tuple(sorted(found, key=lambda system: (system.n, system.radix))[:2])


def _has_form(p: int) -> bool:
    return any(candidates(p, bits) for bits in Solinas.multipliers)


def _or_montgomery(p: int, multiplier_bits: int) -> list[Montgomery]:
    return [*(candidates(p, multiplier_bits) or mont.candidates(p, multiplier_bits))]
