"""What rounding does to an integer. The proofs hold in every rounding mode. Samples round to nearest."""

from collections.abc import Callable

from pmns.prove.algebra.builder import Builder
from pmns.prove.algebra.expansion import is_multiple
from pmns.prove.algebra.forms import Atom, Form, Remainder, combine, of
from pmns.prove.algebra.ranges import meet
from pmns.prove.doubles import PRECISION, constant, to_nearest, to_precision, towards_zero
from pmns.prove.errors import Stuck
from pmns.prove.terms import zeros

_BIAS = 1023


def _shared_zeros(x: Form) -> int:
    return min(map(zeros, [*x.terms.values(), x.constant]))


class Rounding:
    def __init__(self, builder: Builder) -> None:
        self.builder = self._b = builder
        self._unrounded: dict[Atom, Form] = {}

    def note_error(self, atom: Atom) -> None:
        """That of an operand's estimate."""
        self._unrounded[atom] = Form({})

    def unrounded(self, x: Form) -> Form:
        """What an estimate would be, had its steps not lost their last bits."""
        kept = Form({atom: c for atom, c in x.terms.items() if atom not in self._unrounded}, x.constant)
        own = [(c, self._unrounded[atom]) for atom, c in x.terms.items() if atom in self._unrounded]
        return combine(0, [(1, kept), *own])

    def rounded(self, x: Form) -> Form:
        if not x.terms:
            return Form({}, constant(x.constant))
        shift = _shared_zeros(x)
        return self._rounded(x >> shift) * (1 << shift)

    def _rounded(self, x: Form) -> Form:
        b, exact = self._b, (-1 << PRECISION, 1 << PRECISION)
        if meet(plain := b.ranges.plain(x), exact) == plain:
            return x
        (low, high), error = b.ranges.close(x), b.ranges.of_error(x)
        if b.within(x, exact):
            self._remember(named := b.named(x, meet((low, high), exact)), x)
            return named
        # What is large has a large last bit. So adding a constant rounds to a multiple.
        first = b.samples(x)[0]
        if (k := abs(first).bit_length() - PRECISION) > 0:
            if b.within(x * (1 if first > 0 else -1), (1 << PRECISION + k - 1, 1 << PRECISION + k)):
                return self._to_multiple(x, k, (1 << k) - 1) * (1 << k)
            if (k := max(low, -high, 0).bit_length() - PRECISION) > 0:
                return self._to_multiple(x, k, error[1], lambda y, k: to_precision(y) >> k) * (1 << k)
        result, rest = b.apart(
            x, 0, (low + error[0], high + error[1]), error, tuple(map(to_precision, b.samples(x)))
        )
        (atom,) = rest.terms
        assert isinstance(atom, Remainder)
        atom.rounds = x
        self._remember(result, x)
        return result

    def _remember(self, result: Form, x: Form) -> None:
        if result is not x:
            (atom,) = result.terms
            self._unrounded[atom] = self.unrounded(x)

    def _to_multiple(self, x: Form, k: int, error: int, rule: Callable[[int, int], int] = to_nearest) -> Form:
        """An integer q with |x - 2^k q| <= error. If x estimates a multiple, it may have to be that."""
        b, meant = self._b, self.unrounded(x)
        low, high = b.ranges.close(x)
        span, slack = (-(error - low >> k), high + error >> k), (1 << k) - 1 - error
        is_likely = not any(each % (1 << k) for each in b.samples(meant))
        if is_likely and b.within(x - meant, (-slack, slack)) and is_multiple(meant, k):
            return of(b.exact_quotient(meant, k, span))
        return b.apart(x, k, span, (-error, error), tuple(rule(each, k) for each in b.samples(x)))[0]

    def nearest(self, x: Form, k: int) -> Form:
        return x >> k if _shared_zeros(x) >= k else self._to_multiple(x, k, 1 << k - 1)

    def truncated(self, x: Form, k: int) -> Form:
        whole = x >> k if _shared_zeros(x) >= k else self._to_multiple(x, k, (1 << k) - 1, towards_zero)
        if not self._b.within(whole, (-1 << 63, (1 << 63) - 1)):
            raise Stuck("the double may not fit a word", self._b.at)
        return whole

    def integer(self, x: Form, exponent: int) -> Form:
        """x 2^exponent, which must be whole."""
        if exponent >= 0:
            return x * (1 << exponent)
        quotient, rest = self._b.divide(x, -exponent)
        if rest.terms or rest.constant:
            raise Stuck("the double may not be an integer", self._b.at)
        return quotient

    def double(self, x: Form, exponent: int) -> Form:
        """Its bits, if its sign and its exponent are fixed."""
        sign = 1 if self._b.samples(x)[0] > 0 else -1
        size = abs(self._b.samples(x)[0]).bit_length()
        if not size or not self._b.within(x * sign, (1 << size - 1, (1 << size) - 1)):
            raise Stuck("it takes the bits of a double whose exponent may vary", self._b.at)
        fields = ((sign < 0) << 11) + size - 1 + exponent + _BIAS - 1  # The leading bit adds 1.
        return self.integer(x * sign, PRECISION - size) + (fields << PRECISION - 1)
