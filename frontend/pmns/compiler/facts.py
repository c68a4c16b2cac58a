"""What is known of an object only once it is compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Facts:
    code: bytes
    stack: Mapping[str, int]
    """The most bytes that a call takes, by the function's name without the prefix."""
    arrays: Mapping[str, Sequence[Sequence[int]]]
    """By symbol, where its frame holds arrays: each [start, end) counts from the stack pointer on entry."""
    variable_time: Mapping[str, str]
    """The functions whose timing shows a secret, each with the file and line of a cause, if known."""
