"""N.json of a circuit, and the conversions that it describes."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

from pmns.base.numbers import crt_units
from pmns.base.schema import Big, Record

TO_WORDS = {
    "rns": "An element a is the integer a M1 mod p, where M1 is the product of the first base.",
    "sbmm": "An element a, taken in (-p/2, p/2), is the integers K = round(a / M1) and R = a - K M1, "
    "where M1 is the product of the first base.",
}
LAYOUT = (
    "An operand's words are each integer's residues, from 0 up, in the order of the moduli. "
    "A secret integer's words are its bits, from the lowest."
)
FROM_WORDS = (
    "For each integer of a result, take the one nearest to zero that has those residues. "
    "The element is the sum of the integers, each times its weight, modulo p."
)


class Operand(Record):
    name: str
    kind: Literal["element", "secret"]
    addresses: list[int]
    """Of its words."""


class Memories(Record):
    """In words. The first two have one for each channel at each address."""

    registers: int
    constants: int
    microcode: int
    taps: int
    secret_bits: int


class Conversion(Record):
    to_words: str
    from_words: str
    first_base: list[Big]
    second_base: list[Big]
    weights: list[Big]
    """One for each integer of an element."""


class Circuit(Record, kw_only=True):
    format: int
    pmns: str
    name: str
    target: str
    command: list[str] | None
    p: Big
    parameters: dict[str, Any]
    rowers: int
    width: int
    extra_bits: int
    address_bits: int
    cycles: int
    memory_words: Memories
    inputs: list[Operand]
    outputs: list[Operand]
    conversion: Conversion

    @property
    def moduli(self) -> list[int]:
        return [*map(int, self.conversion.first_base), *map(int, self.conversion.second_base)]

    def residues(self, integers: Sequence[int]) -> list[int]:
        return [integer % m for integer in integers for m in self.moduli]

    def to_words(self, values: Sequence[int]) -> list[int]:
        """Those of all the inputs, in order."""
        p, first, words = int(self.p), math.prod(self.conversion.first_base), []
        for operand, value in zip(self.inputs, values, strict=True):
            if operand.kind == "secret":
                words += [value >> i & 1 for i in range(len(operand.addresses))]
            elif len(self.conversion.weights) == 1:
                words += self.residues([value * first % p])
            else:
                k, r = divmod((value + p // 2) % p - p // 2 + first // 2, first)
                words += self.residues([k, r - first // 2])
        return words

    def integers(self, words: Sequence[int]) -> list[int]:
        """The inverse of `residues`."""
        units, whole = crt_units(*self.moduli), math.prod(self.moduli)
        sums = (sum(map(operator.mul, words[i:], units)) for i in range(0, len(words), len(units)))
        return [(each + whole // 2) % whole - whole // 2 for each in sums]

    def from_words(self, words: Sequence[int]) -> tuple[int, ...]:
        """The values of all the outputs."""
        integers, weights = self.integers(words), self.conversion.weights
        starts = range(0, len(integers), len(weights))
        return tuple(sum(map(operator.mul, integers[i:], weights)) % self.p for i in starts)
