"""What the taint analysis knows about registers and the stack frame at one instruction.

Each function is analysed once, in terms of its inputs: the locations and the stack arguments as they were on
entry. Input i is location i, or, past the last location, a word of the stack above the entry stack pointer.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, Self

from pmns.check import effects
from pmns.check.effects import Address, Architecture

WORD = 8

CONSTANT, READ_ONLY, WRITABLE, NUMBER = -1, -2, -3, -4
"""A CONSTANT is any that the code holds. A NUMBER is one whose value is known."""


class Value(NamedTuple):
    taint: int
    """Bit 0: it may depend on a secret in memory. Bit i + 1: it may depend on input i."""
    origin: int | None = None
    """If known: an input, CONSTANT or NUMBER, which `offset` adds to, or the kind of section it is in."""
    offset: int = 0


SECRET, PUBLIC, FIXED = Value(1), Value(0), Value(0, CONSTANT)

Span = tuple[int, int]
"""The bytes [start, end), counted from the stack pointer on entry."""

Cell = Value | list[Value]
"""A word of the frame, whole or byte by byte."""


def tainted(taint: int) -> Value:
    return SECRET if taint & 1 else Value(taint) if taint else PUBLIC


@cache
def entry_value(index: int) -> Value:
    return Value(2 << index, index)


def narrowed(value: Value) -> Value:
    """Some of the bits of `value`."""
    return value if value.origin in (None, CONSTANT) else tainted(value.taint)


def join(first: Value, second: Value) -> Value:
    if first == second:
        return first
    taint = first.taint | second.taint
    if first.origin == second.origin and first.origin in (READ_ONLY, WRITABLE):
        return Value(taint, first.origin)
    return tainted(taint)


def displaced(value: Value, offset: int) -> Value:
    if value.origin is None or not offset or value.origin in (READ_ONLY, WRITABLE):
        return value
    return Value(value.taint, value.origin, value.offset + offset)


def hull(first: Span | None, second: Span | None) -> Span | None:
    return (min(first[0], second[0]), max(first[1], second[1])) if first and second else first or second


def _bytes(cell: Cell) -> list[Value]:
    return cell if isinstance(cell, list) else [narrowed(cell)] * WORD


def _gather(parts: Iterable[Value]) -> Value:
    taint, constant = 0, True
    for part in parts:
        taint |= part.taint
        constant &= part.origin == CONSTANT
    return FIXED if constant else tainted(taint)


class State:
    def __init__(self, architecture: Architecture, registers: list[Value], cells: dict[int, Cell]) -> None:
        self.architecture, self.registers = architecture, registers
        self.cells = cells
        """By distance in words from the entry stack pointer. A missing word below it is secret."""
        self.residue: Span | None = None
        """Where the stack may hold a secret, in this frame or below it."""

    @classmethod
    def on_entry(cls, architecture: Architecture) -> Self:
        registers = [*map(entry_value, range(architecture.locations))]
        registers[effects.IMMEDIATE] = FIXED
        registers[effects.CONSTANTS], registers[effects.VARIABLES] = Value(0, READ_ONLY), Value(0, WRITABLE)
        for place in architecture.stack:
            registers[place] = Value(0, architecture.stack[0])
        return cls(architecture, registers, {})

    def copy(self) -> "State":
        twin = State(self.architecture, self.registers.copy(), self.cells.copy())
        twin.residue = self.residue
        return twin

    def absorb(self, other: "State") -> bool:
        """Widens this state to cover `other` too. Returns whether it changed."""
        registers = [
            a if a is b else join(a, b) for a, b in zip(self.registers, other.registers, strict=True)
        ]
        residue = hull(self.residue, other.residue)
        changed = registers != self.registers or residue != self.residue
        self.registers, self.residue = registers, residue
        for index in self.cells.keys() | other.cells.keys():
            mine, theirs = self.cell(index), other.cell(index)
            if mine == theirs:
                continue
            both: Cell
            if isinstance(mine, list) or isinstance(theirs, list):
                both = list(map(join, _bytes(mine), _bytes(theirs)))
                if both == _bytes(mine) and (isinstance(mine, list) or narrowed(mine) == mine):
                    continue
            elif (both := join(mine, theirs)) == mine:
                continue
            self.cells[index], changed = both, True
        return changed

    def address(self, address: Address) -> Value:
        base = self.registers[address.base]
        if not address.indices:
            return displaced(base, address.offset)
        terms = [base, *(self.registers[index] for index in address.indices)]
        taint = _gather(terms).taint
        sections = [term.origin for term in terms if term.origin in (READ_ONLY, WRITABLE)]
        return Value(taint, sections[0]) if len(sections) == 1 and not taint & 1 else tainted(taint)

    def cell(self, index: int) -> Cell:
        found = self.cells.get(index)
        if found is not None:
            return found
        return SECRET if index < 0 else entry_value(self.architecture.locations + index)

    def read(self, offset: int, size: int) -> Value:
        if offset % WORD or size % WORD:
            return _gather(_bytes(self.cell(at // WORD))[at % WORD] for at in range(offset, offset + size))
        parts: list[Value] = []
        for index in range(offset // WORD, (offset + size) // WORD):
            cell = self.cell(index)
            if cell is SECRET:
                return SECRET
            parts += cell if isinstance(cell, list) else [cell]
        return parts[0] if len(parts) == 1 else _gather(parts)

    def write(self, offset: int, size: int, value: Value) -> None:
        if offset % WORD or size % WORD:
            value, end = narrowed(value), offset + size
            for index in range(offset // WORD, (end - 1) // WORD + 1):
                old = enumerate(_bytes(self.cell(index)), index * WORD)
                self.cells[index] = [value if offset <= at < end else byte for at, byte in old]
            return
        value = value if size == WORD else narrowed(value)
        for index in range(offset // WORD, (offset + size) // WORD):
            if value is SECRET and index < 0:
                self.cells.pop(index, None)
            else:
                self.cells[index] = value
