"""Montgomery's representation: an integer in limbs."""

import operator
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from msgspec import Struct

from pmns.base.errors import InputError
from pmns.base.schema import Record
from pmns.ir.attributes import derive
from pmns.ir.targets import Target
from pmns.representations.forms import Form, Words
from pmns.representations.schema import Integer, parse
from pmns.representations.system import Needs, System, vector_multiplier

NARROW_RADICES = range(24, 31)
HALF_WORD = 32
"""The radix at which a prime below 2^32 takes one lane of that many bits."""


class _Recorded(Record):
    radix: int
    n: int


class _File(Struct):
    radix: Integer
    n: Integer


@dataclass(frozen=True)
class Montgomery(System):
    representation = "mont"
    dialect = "mont"
    recorded = _Recorded
    ignores_packing = True

    p: int
    radix: int
    limbs: int

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "Montgomery":
        return candidates(needs.p, multiplier)[0]

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list["Montgomery"]:
        multiplier = vector_multiplier(target)
        lazy = candidates(needs.p, multiplier) if count > 1 and multiplier < 64 else []
        half = [Montgomery(needs.p, HALF_WORD, 1)] if count > 1 and needs.p < 1 << HALF_WORD else []
        return half + candidates(needs.p, 64) + lazy

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return True

    @classmethod
    def read(cls, record: dict[str, Any], p: int) -> "Montgomery":
        file = parse(record, _File)
        return cls(p, int(file.radix), int(file.n)).checked()

    @property
    def n(self) -> int:
        return self.limbs

    @property
    def attribute(self) -> str:
        return f"#mont.system<p = {self.p}, radix = {self.radix}, limbs = {self.n}>"

    @property
    def factor(self) -> int:
        """What an element is multiplied by, to give the integer that stands for it."""
        return 1 << self.radix * self.n

    @property
    def word_bytes(self) -> int:
        return 4 if self.radix == HALF_WORD else 8

    @property
    def is_one_word(self) -> bool:
        return self.n == 1 and self.radix in (HALF_WORD, 64) and self.factor != 1

    def __str__(self) -> str:
        return f"Montgomery, {self.n} limb{'s' * (self.n > 1)} of {self.radix} bits"

    def parameters(self) -> dict[str, Any]:
        return {"radix": self.radix, "n": self.n}

    def columns(self) -> dict[str, object]:
        return {"limbs": self.n, "radix": self.radix}

    def form(self) -> Form:
        return Limbs(self)

    def vectorises(self, target: Target) -> bool:
        """A product of full words takes four of halves, which pays only with four lanes or more."""
        return self.radix != 64 or (self.is_one_word and target.lanes >= 4)


SYSTEM = Montgomery


def candidates(p: int, multiplier_bits: int) -> list[Montgomery]:
    """For a multiplier of 64, 52 or 32 bits, the fewest limbs first.

    Lazy limbs may do better with one more: R/p is their budget.
    """
    if multiplier_bits == 64:
        return [Montgomery(p, 64, -(-p.bit_length() // 64)).checked()]
    found = []
    for radix in [52] if multiplier_bits == 52 else NARROW_RADICES:
        least = -(-(p.bit_length() + 2) // radix)
        for n in (least, least + 1):
            with suppress(InputError):
                found.append(Montgomery(p, radix, n).checked())
    return sorted(found, key=lambda system: (system.n, system.radix))[: 2 if multiplier_bits == 52 else 3]


class Limbs(Form):
    """An integer up to `largest`, in carried limbs."""

    def __init__(self, system: Montgomery) -> None:
        self.p, self.radix, self.n = system.p, system.radix, system.n
        self.code = "I" if self.radix == HALF_WORD else "Q"
        self.largest = int(derive(system.attribute)["bound"])
        self._ones, self._shifts = (1 << self.radix) - 1, range(0, self.radix * self.n, self.radix)
        self.has_factor, self._unit = system.factor != 1, pow(system.factor, -1, self.p)
        half = 1 << self.radix // 2
        usual = [0, 0, 0, 1, 1, 2, half, half - 1, self._ones // 2, self._ones // 2 + 1, -1, -1, -1, -1, -2]
        self._choices = [
            [each & self._ones for each in (*usual, own, own, own - 1, own + 1, ~own, -own)]
            for own in self.split(self.p)
        ]

    def split(self, integer: int) -> Words:
        return tuple([integer >> shift & self._ones for shift in self._shifts])

    def coefficients(self, words: Words) -> list[int] | None:
        integer = sum(map(operator.lshift, words, self._shifts))
        return (
            [integer * self._unit % self.p] if integer <= self.largest and max(words) <= self._ones else None
        )

    def corners(self) -> list[Words]:
        top = (self.largest.bit_length() - 1) // self.radix * self.radix
        integers = [0, 1, self.largest, self.p - 1, self.p, 1 << top, (1 << top) - 1]
        integers.append((self.largest >> top << top) - 1)
        return [self.split(each) for each in dict.fromkeys(integers) if each <= self.largest]

    def pattern(self, rng: Random) -> int:
        """An integer of n extreme limbs, which may be too large. Carries run far where limbs repeat."""
        integer, word, change = 0, 0, rng.choice((0.15, 0.7))
        for shift, choices in zip(self._shifts, self._choices, strict=True):
            draw = rng.random()
            if draw < change / 7:
                word = rng.getrandbits(self.radix)
            elif draw < change or not shift:
                word = rng.choice(choices)
            integer |= word << shift
        return integer

    def cut(self, integer: int) -> int:
        """Within the bound: as many of its top limbs as it takes become those of the largest value."""
        for shift in reversed(self._shifts):
            if integer <= self.largest:
                break
            integer = self.largest >> shift << shift | integer & (1 << shift) - 1
        return integer

    def integer(self, rng: Random) -> int:
        mask = rng.choice((-1, (1 << self.largest.bit_length()) - 1))
        return self.cut(self.pattern(rng) & mask)

    def extreme(self, rng: Random) -> Words:
        return self.split(self.integer(rng))
