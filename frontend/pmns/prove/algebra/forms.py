"""Linear forms with integer coefficients, over atoms. Every atom is an integer with a known range.

A division x = 2^k q + r makes two atoms, and either can be written by the other. Congruences are decided
with the remainders written out, for then all is a polynomial in independent integers. Inequalities are
decided with the quotients written out, for the remainders have simple ranges.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any

Span = tuple[int, int]
"""It includes both ends."""
Samples = tuple[int, ...]
"""The values for a few choices of operands. They suggest what to try, and prove nothing."""

_ages = count()


class Atom:
    """One that is of no subclass is an operand, or unknown."""

    __slots__ = ("age", "at", "depth", "samples", "span")

    def __init__(self, span: Span, samples: Samples, at: object = None, depth: int = 0) -> None:
        self.span, self.samples = span, samples
        self.age = next(_ages)
        """What defines an atom is older than it."""
        self.at = at
        """The instruction that it comes from."""
        self.depth = depth
        """Writing out its quotients divides by no more than 2 to this power."""


class Form:
    __slots__ = ("_samples", "constant", "expansions", "terms")

    def __init__(self, terms: dict[Atom, int], constant: int = 0) -> None:
        self.terms, self.constant = terms, constant
        self._samples: Samples | None = None
        self.expansions: dict[Any, Any] = {}

    @property
    def key(self) -> tuple[frozenset[tuple[Atom, int]], int]:
        return frozenset(self.terms.items()), self.constant

    @property
    def depth(self) -> int:
        return max((atom.depth for atom in self.terms), default=0)

    def samples(self, size: int) -> Samples:
        if self._samples is None:
            values = [self.constant] * size
            for atom, factor in self.terms.items():
                values = [value + factor * own for value, own in zip(values, atom.samples, strict=True)]
            self._samples = tuple(values)
        return self._samples

    def __add__(self, other: "Form | int") -> "Form":
        if isinstance(other, int):
            return Form(self.terms, self.constant + other) if other else self
        return combine(0, ((1, self), (1, other)))

    def __sub__(self, other: "Form | int") -> "Form":
        return self + -other if isinstance(other, int) else combine(0, ((1, self), (-1, other)))

    def __mul__(self, factor: int) -> "Form":
        return self if factor == 1 else combine(0, ((factor, self),))

    def __rshift__(self, k: int) -> "Form":
        """Each coefficient rounds down, and so does the constant."""
        return Form({atom: c >> k for atom, c in self.terms.items() if c >> k}, self.constant >> k)


def of(atom: Atom) -> Form:
    return Form({atom: 1})


def simplest(atom: Atom) -> Form:
    return number(atom.span[0]) if atom.span[0] == atom.span[1] else of(atom)


def number(value: int) -> Form:
    return Form({}, value)


def combine(constant: int, parts: Iterable[tuple[int, Form]]) -> Form:
    terms: dict[Atom, int] = {}
    for factor, form in parts:
        constant += factor * form.constant
        if factor == 1 and not terms:
            terms = form.terms.copy()
            continue
        for atom, own in form.terms.items():
            if total := terms.get(atom, 0) + factor * own:
                terms[atom] = total
            else:
                terms.pop(atom, None)
    return Form(terms, constant)


class Quotient(Atom):
    """It equals `multiple` / 2^k, exactly."""

    __slots__ = ("decides", "dividend", "is_free", "is_rounded", "k", "multiple")

    multiple: Form
    k: int
    is_free: bool
    """Whether `multiple` holds a Remainder that this atom defines."""
    dividend: Form | None
    """If it is also this / 2^k, rounded down or, if `is_rounded`, either way."""
    is_rounded: bool
    decides: bool
    """Whether it is a bit that chooses between values."""


def two_valued(form: Form) -> set[Quotient]:
    return {atom for atom in form.terms if type(atom) is Quotient and atom.span[1] - atom.span[0] == 1}


class Remainder(Atom):
    """It equals `definition`, which holds a Quotient or an operand that nothing else defines."""

    __slots__ = ("definition", "rounds")

    definition: Form
    rounds: Form | None
    """If it is the error in rounding this to a double."""


class Product(Atom):
    __slots__ = ("factors",)

    factors: tuple[Form, Form]


class Choice(Atom):
    """It equals `branches[bit]`."""

    __slots__ = ("bit", "branches", "linear")

    bit: Quotient
    branches: tuple[Form, Form]
    linear: Form | None
    """The same as a form, if the branches differ by a constant."""
