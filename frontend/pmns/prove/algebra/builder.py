"""Division by a power of two, which is every carry, shift and mask.

Two new atoms always serve, but they forget how the dividend was made. So each rule here first looks for a
quotient and a remainder among what is known.
"""

from collections.abc import Hashable

from pmns.prove.algebra.atoms import Atoms, Division, unfolded
from pmns.prove.algebra.expansion import is_multiple
from pmns.prove.algebra.forms import Form, Remainder, Samples, number, of, two_valued
from pmns.prove.terms import centred, zeros

_RECENT_BITS = 2
_LOOKALIKES = 4


class Builder(Atoms):
    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._divisions: dict[Hashable, dict[int, Division]] = {}
        self._remainders: dict[tuple[int, Samples], list[Form]] = {}

    def divide(self, x: Form, k: int) -> Division:
        """The quotient rounds down."""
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
        if len(x.terms) > 1 and len((shorter := unfolded(x)).terms) == 1:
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
        flipped = tuple(top - each for each in residues)
        same, opposite = (self._remainders.get((k, each), [])[:_LOOKALIKES] for each in (residues, flipped))
        likely = [number(residues[0])] * (len({*residues}) == 1) + same + [number(top) - y for y in opposite]
        likely += self._undone(x, k)
        for rest in likely:
            if is_multiple(x - rest, k):
                return of(self.exact_quotient(x - rest, k, span, x)), rest
        return self.apart(x, k, span, (0, top), tuple(each >> k for each in self.samples(x)))

    def _undone(self, x: Form, k: int) -> list[Form]:
        """A later step may undo one that wrapped: a sum less one of its terms, or q = t / p times p."""
        for atom, factor in x.terms.items():
            if type(atom) is Remainder and atom.span == (0, (1 << k) - 1):
                whole = x + (atom.definition - of(atom)) * factor
                terms = {each: centred(c, k) for each, c in whole.terms.items() if c % (1 << k)}
                low, high = self.ranges.plain(rest := Form(terms, whole.constant))
                if low >> k == high >> k:
                    return [rest - (low >> k << k)]
        return []
