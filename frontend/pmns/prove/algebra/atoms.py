"""Makes the atoms of one proof."""

from collections.abc import Hashable

from pmns.prove.algebra.forms import (
    Atom,
    Choice,
    Form,
    Product,
    Quotient,
    Remainder,
    Samples,
    Span,
    number,
    of,
)
from pmns.prove.algebra.ranges import Ranges, meet

Division = tuple[Form, Form]
"""The quotient and the remainder."""


def unfolded(x: Form, quotient: Atom | None = None) -> Form:
    """With its newest remainder written out, or the one that goes with this quotient."""
    own = [
        atom
        for atom in x.terms
        if type(atom) is Remainder and (not quotient or quotient in atom.definition.terms)
    ]
    if not own:
        return x
    atom = max(own, key=lambda each: each.age)
    return x + (atom.definition - of(atom)) * x.terms[atom]


def _named_by(bit: Quotient, value: int) -> tuple[Quotient, int] | None:
    """If it is another quotient but for a sign and a constant, that one and its value."""
    if len(bit.multiple.terms) == 1 and not bit.k:
        ((atom, sign),) = bit.multiple.terms.items()
        if isinstance(atom, Quotient) and abs(sign) == 1:
            return atom, (value - bit.multiple.constant) * sign
    return None


def _fixing(x: Form, bit: Quotient, value: int) -> Form:
    """What it equals while a bit has this value. That may fix the quotient that the bit names."""
    x = unfolded(x, bit)
    x += (number(value) - of(bit)) * x.terms.get(bit, 0)
    return _fixing(x, *named) if (named := _named_by(bit, value)) else x


class Atoms:
    def __init__(self, size: int) -> None:
        self.size = size
        """How many samples an atom has."""
        self.ranges = Ranges()
        self.at: object = None
        """The instruction that new atoms come from."""
        self._made: dict[Hashable, Form] = {}
        self._bits: list[Form] = []
        """Those that decide something, from the oldest."""

    def samples(self, x: Form) -> Samples:
        return x.samples(self.size)

    def within(self, x: Form, span: Span) -> bool:
        return all(span[0] <= each <= span[1] for each in self.samples(x)) and self.ranges.within(x, span)

    def product(self, x: Form, y: Form) -> Form:
        if not x.terms or not y.terms:
            return x * y.constant if x.terms else y * x.constant
        if (key := frozenset((x.key, y.key))) not in self._made:
            y = x if len(key) == 1 else y
            samples = tuple(map(int.__mul__, self.samples(x), self.samples(y)))
            atom = Product(self.ranges.of_product(x, y), samples, self.at, x.depth + y.depth)
            atom.factors = x, y
            self._made[key] = of(atom)
        return self._made[key]

    def exact_quotient(self, multiple: Form, k: int, span: Span, dividend: Form | None = None) -> Quotient:
        """The caller has shown that 2^k divides the form, and that the quotient is in the span."""
        atom = Quotient(
            span, tuple(each >> k for each in self.samples(multiple)), self.at, multiple.depth + k
        )
        atom.multiple, atom.k, atom.dividend = multiple, k, dividend
        atom.is_free = atom.is_rounded = atom.decides = False
        return atom

    def named(self, x: Form, span: Span) -> Form:
        """The caller has shown that it is in the span, which its atoms' ranges may not tell."""
        plain = self.ranges.plain(x)
        return x if meet(plain, span) == plain else of(self.exact_quotient(x, 0, meet(plain, span), x))

    def bit(self, x: Form) -> Form:
        """The caller has shown that it is 0 or 1. The result is one atom, whose cases a proof may take."""
        if (key := ("bit", x.key)) not in self._made and x.terms:
            atom = next(iter(x.terms))
            is_plain = len(x.terms) == 1 and (x.terms[atom], x.constant) in ((1, 0), (-1, 1))
            if not (isinstance(atom, Quotient) and atom.decides and is_plain):
                atom = self.exact_quotient(x, 0, (0, 1))
                atom.decides = True
                self._made[key] = of(atom)
                self._bits.append(of(atom))
                self._made["bit", (number(1) - x).key] = number(1) - of(atom)
        return self._made.get(key, x)

    def choose(self, bit: Form, if_set: Form, if_clear: Form) -> Form:
        """`bit` is from `self.bit`."""
        if not bit.terms:
            return if_set if bit.constant else if_clear
        if not (if_set.terms or if_clear.terms):
            return if_clear + bit * (if_set.constant - if_clear.constant)
        ((decider, sign),) = bit.terms.items()
        assert isinstance(decider, Quotient)
        branches = (if_clear, if_set) if sign > 0 else (if_set, if_clear)
        spans = [self._given(branch, decider, value) for value, branch in enumerate(branches)]
        samples = tuple(self.samples(branches[value])[index] for index, value in enumerate(decider.samples))
        hull = min(spans[0][0], spans[1][0]), max(spans[0][1], spans[1][1])
        atom = Choice(hull, samples, self.at, max(if_set.depth, if_clear.depth))
        atom.bit, atom.branches, atom.linear = decider, branches, None
        clear, taken = (_fixing(branch, decider, value) for value, branch in enumerate(branches))
        if not (step := taken - clear).terms:
            atom.linear = clear + of(decider) * step.constant
        return of(atom)

    def _given(self, x: Form, bit: Quotient, value: int) -> Span:
        """The range of a form while a bit has this value. A comparison of that very form narrows it."""
        span, x = self.ranges.plain(x), _fixing(x, bit, value)
        span = meet(span, self.ranges.plain(x))
        while named := _named_by(bit, value):
            bit, value = named
        if bit.dividend and bit.dividend.terms and not bit.is_rounded:
            compared = meet(self.ranges.plain(bit.dividend), (value << bit.k, (value + 1 << bit.k) - 1))
            atom, own = next(iter(bit.dividend.terms.items()))
            times = x.terms.get(atom, 0) // own
            low, high = self.ranges.plain(x - bit.dividend * times)
            span = meet(span, (low + times * compared[times < 0], high + times * compared[times > 0]))
        return span

    def apart(self, x: Form, k: int, span: Span, left: Span, samples: Samples) -> Division:
        """Two new atoms, of which nothing is known but their ranges and that x = 2^k q + r."""
        quotient = Quotient(span, samples, self.at, x.depth + k)
        definition = x - of(quotient) * (1 << k)
        rest = Remainder(left, self.samples(definition), self.at)
        rest.definition, rest.rounds = definition, None
        quotient.multiple, quotient.k, quotient.dividend = x - of(rest), k, x
        quotient.is_free, quotient.is_rounded, quotient.decides = True, left[0] < 0, False
        return of(quotient), of(rest)
