"""Test cases."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

Argument = bytes | int
"""For an element parameter, the encodings of one or more elements in a row. For points, a `Computed`."""


class Mismatch(Exception):
    pass


class Stored(bytes):
    """The encoding of an element that is to be given in these very words, not through `from_bytes`."""

    words: tuple[int, ...]
    element: Any


class StoredRow(bytes):
    """Such encodings in a row, for an `N_vec`."""

    items: Sequence[Stored]

    @classmethod
    def of(cls, items: Sequence[Stored]) -> Self:
        row = cls(b"".join(items))
        row.items = items
        return row


class Room(bytes):
    """A table or scratch space for so many items, of the size that the object asks for."""

    items: int

    @classmethod
    def of(cls, items: int) -> Self:
        room = cls()
        room.items = items
        return room


class Recipe(NamedTuple):
    """A call whose one output is an `N_ge`."""

    function: str
    operands: tuple["Recipe | bytes", ...]


class Computed(bytes):
    """Opaque points, each as what `ge_to_bytes` writes and then returns, with the calls that make them."""

    recipes: tuple[Recipe, ...]


class Case(NamedTuple):
    inputs: tuple[Argument, ...]
    outputs: tuple[bytes, ...] = ()
    returns: int = 0
    also_right: tuple[bytes, ...] | None = None


class Suite(NamedTuple):
    """Cases whose arguments have the same lengths, so that any eight can share a call."""

    function: str
    cases: Sequence[Case]


def _show(value: Argument) -> str:
    if isinstance(value, Room):
        return "..."
    text = value.hex() if isinstance(value, bytes) else str(int(value))
    if isinstance(value, Stored):
        text += f" stored as [{' '.join(map(hex, value.words))}]"
    if isinstance(value, Computed) and len(value.recipes) == 1:
        text = f"{text[:-2]} from {value.recipes[0].function}"
    return text if len(text) <= 1100 else f"{text[:64]}..."


def shown(values: Sequence[Argument]) -> str:
    return f"({', '.join(map(_show, values))})"
