"""Test cases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Argument = bytes | int
"""For an element parameter, the encodings of one or more elements in a row."""


class Stored(bytes):
    """The encoding of an element that is to be given in these very words, not through `from_bytes`."""

    words: tuple[int, ...]
    element: Any


class Case(NamedTuple):
    inputs: tuple[Argument, ...]
    outputs: tuple[bytes, ...] = ()
    returns: int = 0
    also_right: tuple[bytes, ...] | None = None


class Suite(NamedTuple):
    """Cases whose arguments have the same lengths, so that any eight can share a call."""

    function: str
    cases: Sequence[Case]
