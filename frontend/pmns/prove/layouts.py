"""Where the words of a routine's operands and results lie."""

from collections.abc import Sequence
from typing import NamedTuple

from pmns.abi.routines import ArrayEntry
from pmns.prove.encodings.model import PACKED_WORDS
from pmns.prove.statements import Statement

Part = Sequence[tuple[str, int]]
"""One value of a number system, in one lane: each word's buffer and offset."""
Element = Sequence[Part]
"""It has several parts if it is of an extension whose coefficients are held apart."""


class Buffer(NamedTuple):
    """What one argument points to."""

    name: str
    size: int
    shape: tuple[int, int, bool]
    """A result may be in the place of an operand of the same shape."""


class Layout(NamedTuple):
    """Of one operand or result."""

    buffers: Sequence[Buffer]
    lanes: Sequence[Element]


def _bytes(array: ArrayEntry, lanes: int) -> int:
    words = array.words + -array.words % PACKED_WORDS if array.packed else array.words * lanes
    return words * array.bits // 8


def layout(statement: Statement, index: int, name: str) -> Layout:
    """A C type is a row of groups, each with as many elements as a register has lanes."""
    holder, system = statement.held(index)
    words, lanes = statement.encoding(index).words, statement.module.lanes
    parts, count = statement.meaning.field.degree // system.degree, statement.count or lanes
    sizes = [_bytes(array, lanes) for array in holder.arrays]
    names = [name] if len(sizes) == 1 else [f"array {i + 1} of {name}" for i in range(len(sizes))]

    def part(block: int, lane: int) -> Part:
        return [
            (names[w.array], block * sizes[w.array] + (w.place * lanes + lane) * w.bits // 8) for w in words
        ]

    buffers = [
        Buffer(own, size * parts * count // lanes, (array.words, array.bits, array.doubles))
        for own, size, array in zip(names, sizes, holder.arrays, strict=True)
    ]
    return Layout(
        buffers, [[part(i // lanes * parts + k, i % lanes) for k in range(parts)] for i in range(count)]
    )
