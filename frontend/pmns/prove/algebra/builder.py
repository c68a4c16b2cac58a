"""Makes the atoms of one proof. Its one hard step is division by a power of two."""

from collections.abc import Hashable

from pmns.prove.algebra.expansion import is_multiple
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
    two_valued,
)
from pmns.prove.algebra.ranges import Ranges, meet
from pmns.prove.terms import zeros

_RECENT_BITS = 2

Division = tuple[Form, Form]
"""The quotient and the remainder."""


def _unfolded(x: Form, quotient: Atom | None = None) -> Form:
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
    x = _unfolded(x, bit)
    x += (number(value) - of(bit)) * x.terms.get(bit, 0)
    return _fixing(x, *named) if (named := _named_by(bit, value)) else x


class Builder:
    def __init__(self, size: int) -> None:
        self.size = size
        """How many samples an atom has."""
        self.ranges = Ranges()
        self.at: object = None
        """The instruction that new atoms come from."""
        self._divisions: dict[Hashable, dict[int, Division]] = {}
        self._remainders: dict[tuple[int, Samples], list[Form]] = {}
        self._made: dict[Hashable, Form] = {}
        self._bits: list[Form] = []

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
        if not bit.terms or not (if_set.terms or if_clear.terms):
            return (
                if_clear + bit * (if_set.constant - if_clear.constant)
                if bit.terms
                else (if_clear, if_set)[bit.constant]
            )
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

    def divide(self, x: Form, k: int) -> Division:
        """The quotient rounds down. New atoms are the last resort, for they forget how x was made."""
        known = self._divisions.setdefault(x.key, {})
        if k not in known:
            known[k] = (
                self._by_shape(x, k)
                or self._by_own_bit(x, k)
                or self._by_sign(x, k)
                or self._by_few_values(x, k)
                or self.by_a_mask(x, k)
                or self._in_steps(known, k)
                or self._by_congruence(x, k)
            )
            self._remainders.setdefault((k, self.samples(known[k][1])), []).append(known[k][1])
        return known[k]

    def _by_shape(self, x: Form, k: int) -> Division | None:
        low, high = self.ranges.plain(x)
        if low >> k == high >> k:
            return number(low >> k), x - (low >> k << k)
        if len(x.terms) > 1 and len((shorter := _unfolded(x)).terms) == 1:
            return self.divide(shorter, k)
        if shared := min(min(map(zeros, x.terms.values())), k):
            quotient, rest = self.divide(x >> shared, k - shared) if shared < k else (x >> k, number(0))
            return quotient, rest * (1 << shared) + x.constant % (1 << shared)
        return None

    def _by_sign(self, x: Form, k: int) -> Division | None:
        """However far a short value is shifted, its sign is one atom."""
        low, high = self.ranges.plain(x)
        if low < 0 and 0 < (j := max(~low, high).bit_length()) < k:
            sign, rest = self.divide(x, j)
            return sign, rest - sign * ((1 << k) - (1 << j))
        return None

    def _by_few_values(self, x: Form, k: int) -> Division | None:
        """If it has only one quotient, or only two values, as a mask has."""
        samples, (low, high) = self.samples(x), self.ranges.plain(x)
        start = samples[0] >> k << k
        if self.within(x, (start, start + (1 << k) - 1)):
            return number(start >> k), self.named(x - start, (0, (1 << k) - 1))
        if not (len(x.terms) == 1 and high - low == abs(*x.terms.values())):
            high = max(samples) + 1 >> k << k
            if not self.within(x, (low := high - 1, high)):
                return None
        step = high - low
        bit = self.bit(Form({atom: c // step for atom, c in x.terms.items()}, (x.constant - low) // step))
        (least, bottom), (most, top) = divmod(low, 1 << k), divmod(high, 1 << k)
        return bit * (most - least) + least, bit * (top - bottom) + bottom

    def _by_own_bit(self, x: Form, k: int) -> Division | None:
        """A correction that a comparison calls for may wrap just when it is made."""
        for bit in sorted(two_valued(x), key=lambda atom: -atom.age) if len(x.terms) > 1 else ():
            spans = [self._given(x, bit, value) for value in bit.span]
            if all(low >> k == high >> k for low, high in spans):
                first, second = (low >> k for low, _ in spans)
                quotient = (of(bit) - bit.span[0]) * (second - first) + first
                left = min(low % (1 << k) for low, _ in spans), max(high % (1 << k) for _, high in spans)
                return quotient, self.named(x - quotient * (1 << k), left)
        return None

    def by_a_mask(self, x: Form, k: int) -> Division | None:
        """Adding p back to a long difference carries just when that borrowed."""
        for bit in self._bits[-_RECENT_BITS:]:
            for quotient in (bit, bit * -1):
                quotient += (self.samples(x)[0] >> k) - self.samples(quotient)[0]
                if self.within(rest := x - quotient * (1 << k), (0, (1 << k) - 1)):
                    return quotient, self.named(rest, (0, (1 << k) - 1))
        return None

    def _in_steps(self, known: dict[int, Division], k: int) -> Division | None:
        """If the same form was divided by another power."""
        j = min(
            (other for other in known if known[other][0].terms), key=lambda other: abs(other - k), default=0
        )
        if not j:
            return None
        quotient, rest = known[j]
        if j < k:
            upper, middle = self.divide(quotient, k - j)
            return upper, middle * (1 << j) + rest
        middle, lower = self.divide(rest, k)
        return quotient * (1 << j - k) + middle, lower

    def _by_congruence(self, x: Form, k: int) -> Division:
        """It looks for a remainder that is known already, as in Montgomery's step, where it is zero."""
        top = (1 << k) - 1
        over = Form({atom: c >> k for atom, c in x.terms.items() if not c & top})
        if over.terms:
            low, high = self.ranges.plain(under := x - over * (1 << k))
            if low >> k == high >> k or len(under.terms) == 1 or under.key in self._divisions:
                quotient, rest = self.divide(under, k)
                return over + quotient, rest
        low, high = self.ranges.plain(x)
        span, residues = (low >> k, high >> k), tuple(each & top for each in self.samples(x))
        likely = [number(residues[0])] * (len({*residues}) == 1) + self._remainders.get((k, residues), [])[:4]
        likely += [
            number(top) - each for each in self._remainders.get((k, tuple(top - r for r in residues)), [])[:4]
        ]
        likely += self._undone(x, k)
        for rest in likely:
            if is_multiple(x - rest, k):
                return of(self.exact_quotient(x - rest, k, span, x)), rest
        return self.apart(x, k, span, (0, top), tuple(each >> k for each in self.samples(x)))

    def _undone(self, x: Form, k: int) -> list[Form]:
        """A sum that wrapped, less one of its terms, is congruent to the other. So code finds a carry."""
        for atom, factor in x.terms.items():
            if type(atom) is Remainder and abs(factor) == 1 and atom.span == (0, (1 << k) - 1):
                whole = x + (atom.definition - of(atom)) * factor
                rest = Form({each: c for each, c in whole.terms.items() if c % (1 << k)}, whole.constant)
                low, high = self.ranges.plain(rest)
                if low >> k == high >> k:
                    return [rest - (low >> k << k)]
        return []

    def apart(self, x: Form, k: int, span: Span, left: Span, samples: Samples) -> Division:
        """Two new atoms, of which nothing is known but their ranges and that x = 2^k q + r."""
        quotient = Quotient(span, samples, self.at, x.depth + k)
        definition = x - of(quotient) * (1 << k)
        rest = Remainder(left, self.samples(definition), self.at)
        rest.definition, rest.rounds = definition, None
        quotient.multiple, quotient.k, quotient.dividend = x - of(rest), k, x
        quotient.is_free, quotient.is_rounded, quotient.decides = True, left[0] < 0, False
        return of(quotient), of(rest)
