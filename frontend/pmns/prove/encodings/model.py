"""The shape of a definition.

A value is described by variables: its words, and then any hidden integers that the words only tell of, such
as the one whose residues they are. It is within a bound if hidden integers exist that meet the limits and
the ties.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pmns.abi.routines import HolderEntry
from pmns.prove.algebra.forms import Form, Span, combine
from pmns.prove.algebra.rounding import Rounding

Bound = tuple[int, ...]
Weights = Mapping[int, int]
"""A factor for each of some variables, by their numbers."""
PACKED_WORDS = 8
ANY: Span = (-1 << 20_000, 1 << 20_000)
"""The range of a hidden integer, before its limits."""


class Word(NamedTuple):
    array: int
    place: int
    """In words of its own size."""
    bits: int
    kind: Literal["unsigned", "signed", "double"]

    @property
    def span(self) -> Span:
        """The integers that it can hold."""
        if self.kind == "double":
            return -1 << 200, 1 << 200
        start = -1 << self.bits - 1 if self.kind == "signed" else 0
        return start, start + (1 << self.bits) - 1


class Limit(NamedTuple):
    name: str
    weights: Weights
    span: Span
    is_integer: bool = False
    """Whether it is of the one integer that stands for the element."""


class Tie(NamedTuple):
    """The word is congruent to a sum of variables that are not tied. With a modulus of 0 it is equal."""

    word: int
    weights: Weights
    modulus: int


class Witness(NamedTuple):
    """The hidden integers of a result."""

    forms: Sequence[Form]
    multiples: Sequence[Form]
    """Each is shown to be the same times `factor`, and may be easier to bound."""
    factor: int = 1


@dataclass(frozen=True, eq=False)
class Encoding:
    p: int
    words: Sequence[Word]
    coefficients: Sequence[Weights]
    """Each coefficient of the element is congruent to this sum."""
    limits: Callable[[Bound], list[Limit]]
    meaning: str
    """The same in words."""
    hidden: int = 0
    ties: Sequence[Tie] = ()
    witness: Callable[[Rounding, Sequence[Form]], Witness] = lambda _, __: Witness((), ())
    """Guesses the hidden integers of a result. The ties are checked afterwards."""
    recover: Callable[[Sequence[int], Bound], Sequence[int]] = lambda _, __: ()
    """The only hidden integers that known words can have."""


def weighted(weights: Weights, variables: Sequence[Form]) -> Form:
    return combine(0, [(weight, variables[i]) for i, weight in weights.items()])


def total(weights: Weights, variables: Sequence[int]) -> int:
    return sum(weight * variables[i] for i, weight in weights.items())


def words_of(holder: HolderEntry, signed: bool = True) -> list[Word]:
    words = []
    for number, array in enumerate(holder.arrays):
        kind: Any = "double" if array.doubles else "signed" if signed else "unsigned"
        for index in range(array.words):
            if array.bits == 128:
                words += [Word(number, 2 * index, 64, "unsigned"), Word(number, 2 * index + 1, 64, kind)]
            else:
                words.append(Word(number, index, array.bits, kind))
    return words
