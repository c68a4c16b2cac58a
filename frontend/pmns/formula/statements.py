"""What the parser makes of a file."""

from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from pmns.base.postfix import Expression, Token


class Assignment(NamedTuple):
    """All expressions are evaluated before any target changes."""

    targets: list[Token]
    expressions: list[Expression]


class Assumption(NamedTuple):
    """An equation between values on entry."""

    offset: int
    text: str
    difference: Expression
    """The left side minus the right."""


@dataclass
class Usage:
    """How the assignments use names. Each mapping is in order of appearance."""

    free: dict[str, Token] = field(default_factory=dict)
    """The first read of each name that is read before any assignment to it."""
    assigned: dict[str, Token] = field(default_factory=dict)
    """The first assignment to each name."""
    unread: dict[str, Token] = field(default_factory=dict)
    """The last assignment to each name, if nothing reads that value."""
    uncalled: set[str] = field(default_factory=set)
    """The names that are read somewhere without a parenthesis after them, and so are no functions."""
    moduli: set[str] = field(default_factory=set)
    """The names that must stand for the prime."""

    def record(self, assignment: Assignment) -> None:
        for action, token, called in chain.from_iterable(assignment.expressions):
            if action in ("name", "modulus", "mention"):
                self.unread.pop(token.text, None)
            if action == "modulus":
                self.moduli.add(token.text)
            if action == "name" and token.text not in self.assigned:
                self.free.setdefault(token.text, token)
            if action == "name" and not called:
                self.uncalled.add(token.text)
        for target in assignment.targets:
            self.assigned.setdefault(target.text, target)
            self.unread[target.text] = target


@dataclass
class Statements:
    usage: Usage = field(default_factory=Usage)
    assignments: list[Assignment] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    parameters: set[str] = field(default_factory=set)
    generators: list[Token] = field(default_factory=list)
    """The names for the X of GF(p)[X]/(X^m - B)."""
    inputs: list[Token] | None = None
    outputs: list[Token] | None = None
    zeros: set[str] = field(default_factory=set)
    """Names for the prime or the field's order that the file does not define. In the field they are 0."""
