"""PAFF parameter sets: the multiplier, and where Karatsuba gives way to the schoolbook method."""

from dataclasses import replace
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.ir.targets import AVX2, IFMA, Target
from pmns.representations.systems import PAFF

MAX_IFMA_PRIME_BITS = 50
MIN_PACKED_DEGREE = 3
MAX_DEGREE_ACROSS_INPUTS = 15
"""Longer elements fill registers by themselves, so eight inputs take eight turns."""
PACKED_WORDS = 8

# The largest schoolbook product and the place of the reduction, as bench/paff/crossover.py measures them.
PACKED_CROSSOVERS = {
    "avx512-ifma": (16, "end"),
    "avx512": (32, "end"),
    "avx2": (8, "end"),
    "aarch64": (8, "end"),
}
ACROSS_INPUTS_CROSSOVER = (8, "end")
SCALAR_CROSSOVERS = {32: (16, "socle"), 64: (8, "socle")}


class Shape(NamedTuple):
    system: PAFF
    lanes: int
    packed: bool


def socle(degree: int, crossover: int, packed: bool) -> int:
    """The degree, halved until it is at most `crossover`. Packed halves are whole registers."""
    size = degree
    while size > crossover:
        size = -(-size // 2)
    return -(-size // PACKED_WORDS) * PACKED_WORDS if packed and size < degree else size


def shape(
    p: int, degree: int, nonresidue: int, target: Target, count: int, pinned: PAFF | None = None
) -> Shape:
    """How `count` elements at a time are held on a target."""
    narrowest = 32 if p.bit_length() <= 32 else 64
    word = 52 if target == IFMA and p.bit_length() <= MAX_IFMA_PRIME_BITS else narrowest
    word = pinned.word if pinned else word
    vector = target.lanes > 1 and (word == 32 or (word == 52 and target == IFMA))
    lanes = target.lanes if vector and count > 1 and degree <= MAX_DEGREE_ACROSS_INPUTS else 1
    packed = vector and lanes == 1 and degree >= MIN_PACKED_DEGREE
    word = word if packed or lanes > 1 else narrowest
    if pinned:
        return Shape(pinned, lanes, packed)
    if packed:
        crossover, place = PACKED_CROSSOVERS[target.name]
    else:
        crossover, place = ACROSS_INPUTS_CROSSOVER if lanes > 1 else SCALAR_CROSSOVERS[word]
    size = socle(degree, crossover, packed)
    return Shape(
        PAFF(p, degree, nonresidue, word, size, place if size < degree else "end").checked(), lanes, packed
    )


def for_multiplier(p: int, degree: int, nonresidue: int, bits: int) -> PAFF:
    """The set for one element at a time, with IFMA if `bits` is 52. 64 leaves the choice to p."""
    if bits not in (32, 52, 64):
        raise InputError(f"for --repr paff, --phi is the multiplier's width: 64, 52 or 32, not {bits}")
    system = shape(p, degree, nonresidue, IFMA if bits == 52 else AVX2, 1).system
    return system if bits == 64 else replace(system, word=bits).checked()
