"""Makes the atoms of one proof. Its one hard step is division by a power of two."""

from collections.abc import Hashable

from pmns.prove.algebra.expansion import is_multiple
from pmns.prove.algebra.forms import Atom, Choice, Form, Product, Quotient, Remainder, Samples, Span, number, of
from pmns.prove.algebra.ranges import Ranges, meet
from pmns.prove.terms import zeros

_RECENT_BITS = 2

Division = tuple[Form, Form]
"""The quotient and the remainder."""


def _unfolded(x: Form, quotient: Atom | None = None) -> Form:
    """With its newest remainder written out, or the one that goes with this quotient."""
    own = [atom for atom in x.terms if type(atom) is Remainder and (not quotient or quotient in atom.definition.terms)]
    if not own:
        return x
    atom = max(own, key=lambda each: each.age)
    return x + (atom.definition - of(atom)) * x.terms[atom]


def _simplified(x: Form, bit: Quotient, value: int) -> Form:
    """While a bit has this value, if that fixes a quotient."""
    if len(bit.multiple.terms) > 1:
        return x
    ((atom, sign),) = bit.multiple.terms.items()
    if abs(sign) != 1:
        return x
    x = _unfolded(x, atom)
    return x + (number((value - bit.multiple.constant) * sign) - of(atom)) * x.terms.get(atom, 0)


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
        atom = Quotient(span, tuple(each >> k for each in self.samples(multiple)), self.at, multiple.depth + k)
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
            return if_clear + bit * (if_set.constant - if_clear.constant) if bit.terms else (if_clear, if_set)[bit.constant]
        ((decider, sign),) = bit.terms.items()
        assert isinstance(decider, Quotient)
        branches = (if_clear, if_set) if sign > 0 else (if_set, if_clear)
        spans = [self._given(branch, decider, value) for value, branch in enumerate(branches)]
        samples = tuple(self.samples(branches[value])[index] for index, value in enumerate(decider.samples))
        hull = min(spans[0][0], spans[1][0]), max(spans[0][1], spans[1][1])
        atom = Choice(hull, samples, self.at, max(if_set.depth, if_clear.depth))
        atom.bit, atom.branches, atom.linear = decider, branches, None
        clear, taken = (_simplified(branch, decider, value) for value, branch in enumerate(branches))
        if not (step := taken - clear).terms:
            atom.linear = clear + of(decider) * step.constant
        return of(atom)

    def _given(self, x: Form, bit: Quotient, value: int) -> Span:
        """The range of a form while a bit has this value. A comparison of that very form narrows it."""
        span, x = self.ranges.plain(x), _simplified(x, bit, value)
        span = meet(span, self.ranges.plain(x))
        if len(bit.multiple.terms) == 1:
            ((atom, sign),) = bit.multiple.terms.items()
            if isinstance(atom, Quotient) and atom.dividend and not atom.is_rounded and abs(sign) == 1:
                start = (value - bit.multiple.constant) * sign << atom.k
                compared = meet(self.ranges.plain(atom.dividend), (start, start + (1 << atom.k) - 1))
                for way in (1, -1):
                    low, high = self.ranges.plain(x - atom.dividend * way)
                    span = meet(span, (low + way * compared[way < 0], high + way * compared[way > 0]))
        return span

    def divide(self, x: Form, k: int) -> Division:
        """The quotient rounds down."""
        known = self._divisions.setdefault(x.key, {})
        if k not in known:
            known[k] = self._at_once(x, k) or self._in_steps(known, k) or self._divide(x, k)
            self._remainders.setdefault((k, self.samples(known[k][1])), []).append(known[k][1])
        return known[k]

    def _at_once(self, x: Form, k: int) -> Division | None:
        """If it has one quotient, or two values, or a power of two in all its coefficients."""
        low, high = self.ranges.plain(x)
        if low >> k == high >> k:
            return number(low >> k), x - (low >> k << k)
        if len(x.terms) > 1 and len((shorter := _unfolded(x)).terms) == 1:
            return self.divide(shorter, k)
        if shared := min(min(map(zeros, x.terms.values())), k):
            quotient, rest = self.divide(x >> shared, k - shared) if shared < k else (x >> k, number(0))
            return quotient, rest * (1 << shared) + x.constant % (1 << shared)
        if low < 0 and (j := max(~low, high).bit_length()) < k and j:  # The quotient is only its sign.
            sign, rest = self.divide(x, j)
            return sign, rest - sign * ((1 << k) - (1 << j))
        samples = self.samples(x)
        start = samples[0] >> k << k
        if self.within(x, (start, start + (1 << k) - 1)):
            return number(start >> k), self.named(x - start, (0, (1 << k) - 1))
        for bit in self._bits[-_RECENT_BITS:]:  # Adding p back carries just when the difference borrowed.
            for quotient in (bit, bit * -1):
                quotient += (samples[0] >> k) - self.samples(quotient)[0]
                if self.within(rest := x - quotient * (1 << k), (0, (1 << k) - 1)):
                    return quotient, self.named(rest, (0, (1 << k) - 1))
        ends = (low, high) if len(x.terms) == 1 and high - low == abs(*x.terms.values()) else None
        turn = max(samples) + 1 >> k << k
        if ends or self.within(x, (turn - 1, turn)):
            low, high = ends or (turn - 1, turn)
            bit = self.bit(Form({atom: c // (high - low) for atom, c in x.terms.items()}, (x.constant - low) // (high - low)))
            quotient = bit * ((high >> k) - (low >> k)) + (low >> k)
            return quotient, bit * (high % (1 << k) - low % (1 << k)) + low % (1 << k)
        return None

    def _in_steps(self, known: dict[int, Division], k: int) -> Division | None:
        """If the same form was divided by another power."""
        j = min((other for other in known if known[other][0].terms), key=lambda other: abs(other - k), default=0)
        if not j:
            return None
        quotient, rest = known[j]
        if j < k:
            upper, middle = self.divide(quotient, k - j)
            return upper, middle * (1 << j) + rest
        middle, lower = self.divide(rest, k)
        return quotient * (1 << j - k) + middle, lower

    def _divide(self, x: Form, k: int) -> Division:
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
        likely += [number(top) - each for each in self._remainders.get((k, tuple(top - r for r in residues)), [])[:4]]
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
