"""Decides inequalities, by ever dearer means: the atoms' ranges, those of the atoms that are left once
quotients and products are written out, a linear program with what is known of whole operands, and cases."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from pmns.prove.algebra.expansion import Assumed, Monomial, Polynomial, Scaled, without_quotients
from pmns.prove.algebra.forms import Atom, Form, Product, Quotient, Remainder, Span, two_valued
from pmns.prove.algebra.simplex import Fact, stays_below
from pmns.prove.doubles import PRECISION
from pmns.prove.errors import Stuck
from pmns.prove.terms import corners

MAX_CASE_DEPTH = 24
MAX_WORK = 10_000_000


class Whole(NamedTuple):
    """A sum of an operand's words, such as the integer that its limbs make, and its range."""

    terms: Mapping[Atom, int]
    span: Span


def meet(x: Span, y: Span) -> Span:
    return max(x[0], y[0]), min(x[1], y[1])


def _square(x: Span) -> Span:
    return max(x[0], -x[1], 0) ** 2, max(-x[0], x[1]) ** 2


class Ranges:
    """For the operands that the atoms were made for."""

    def __init__(self) -> None:
        self._wholes: dict[Atom, Whole] = {}
        self._monomials: dict[Monomial, Span] = {}
        self._work = 0

    def spend(self, terms: int) -> None:
        """A limit on work, unlike one on time, gives the same verdict on every machine."""
        self._work += terms
        if self._work > MAX_WORK:
            raise Stuck("its proof would take too long")

    def know(self, whole: Whole) -> None:
        self._wholes |= dict.fromkeys(whole.terms, whole)

    def of_atom(self, atom: Atom) -> Span:
        return atom.span

    def plain(self, form: Form) -> Span:
        low = high = form.constant
        for atom, factor in form.terms.items():
            ends = self.of_atom(atom)
            low += factor * ends[factor < 0]
            high += factor * ends[factor > 0]
        return low, high

    def close(self, form: Form) -> Span:
        """As close as the cheap means give."""
        span = self.plain(form)
        if len(form.terms) > 1 or any(type(atom) is Quotient for atom in form.terms):
            span = meet(span, self._boxed(without_quotients(form, {}, False)))
        return span

    def of_product(self, x: Form, y: Form) -> Span:
        return _square(self.close(x)) if x is y else corners(self.close(x), self.close(y))

    def of_error(self, x: Form) -> Span:
        """Of rounding to a double, in any direction: less than its last bit."""
        low, high = self.close(x)
        most = (1 << max(max(-low, high).bit_length() - PRECISION, 0)) - 1
        return -most, most

    def within(self, form: Form, span: Span, assumed: Assumed | None = None) -> bool:
        low, high = self.plain(form)
        sides = [
            (sign, sign * end)
            for sign, end, met in ((1, span[1], high), (-1, span[0], low))
            if sign * met > sign * end
        ]
        return all(self._at_most(form, sign, limit, assumed or {}) for sign, limit in sides)

    def _of_monomial(self, monomial: Monomial) -> Span:
        if len(monomial) == 1:
            return self.of_atom(monomial[0])
        if monomial not in self._monomials:
            span = (1, 1)
            for atom in monomial:
                span = corners(span, self.of_atom(atom))
            is_square = len(monomial) == 2 and monomial[0] is monomial[1]
            self._monomials[monomial] = _square(self.of_atom(monomial[0])) if is_square else span
        return self._monomials[monomial]

    def _boxed(self, scaled: Scaled) -> Span:
        low = high = 0
        self.spend(len(scaled.polynomial))
        for monomial, factor in scaled.polynomial.items():
            ends = self._of_monomial(monomial)
            low += factor * ends[factor < 0]
            high += factor * ends[factor > 0]
        return -(-low >> scaled.shift), high >> scaled.shift

    def _at_most(self, form: Form, sign: int, limit: int, assumed: Assumed) -> bool:
        """Whether sign times the form is at most the limit."""
        for multiplies in (False, True):
            scaled = without_quotients(form, assumed, multiplies)
            if sign * self._boxed(scaled)[sign > 0] <= limit:
                return True
        bits, facts = set(scaled.bits), list[Fact[Monomial]]()
        known = {atom: self.of_atom(atom) for bit in assumed for atom in _carries(bit, 2)}
        for atom, (low, high) in (known | {bit: (value, value) for bit, value in assumed.items()}).items():
            own = without_quotients(atom.multiple, assumed, True)
            facts.append(Fact(own.polynomial, low << atom.k + own.shift, high << atom.k + own.shift))
            bits |= own.bits
        facts += self._facts([scaled.polynomial, *(fact.terms for fact in facts)])
        goal = {key: sign * factor for key, factor in scaled.polynomial.items()}
        if facts and stays_below(goal, limit + 1 << scaled.shift, facts, self._of_monomial, self.spend):
            return True
        bits = (bits or two_valued(form)) - assumed.keys()
        if not bits or len(assumed) >= MAX_CASE_DEPTH:
            return False
        bit = max(bits, key=lambda atom: atom.age)
        return all(self._at_most(form, sign, limit, {**assumed, bit: value}) for value in bit.span)

    def _facts(self, polynomials: Sequence[Mapping[Monomial, int]]) -> Iterator[Fact[Monomial]]:
        """The ranges of whole operands, of their products, and of each times a single word."""
        found: dict[frozenset[int], tuple[Whole, ...]] = {}
        rows: dict[tuple[int, Atom], tuple[Whole, ...]] = {}
        for monomial in (each for polynomial in polynomials for each in polynomial if 0 < len(each) <= 2):
            wholes = [self._wholes.get(atom) for atom in monomial]
            if None not in wholes:
                found[frozenset([*map(id, wholes), len(wholes)])] = cast(tuple[Whole, ...], tuple(wholes))
            for whole, atom in zip(wholes, monomial[::-1], strict=True):
                if whole and len(monomial) == 2 and (id(whole), atom) not in rows:
                    rows[id(whole), atom] = whole, Whole({atom: 1}, self.of_atom(atom))
        for factors in (*found.values(), *rows.values()):
            yield _fact(*factors)


def _carries(bit: Quotient, depth: int) -> Iterator[Quotient]:
    """The quotients that a bit is last made from. Writing them out forgets that none is negative."""
    for atom in bit.multiple.terms if depth else ():
        if type(atom) is Quotient:
            yield atom
            yield from _carries(atom, depth - 1)


def _fact(x: Whole, y: Whole | None = None) -> Fact[Monomial]:
    if y is None:
        return Fact({(atom,): factor for atom, factor in x.terms.items()}, *x.span)
    terms: Polynomial = {}
    for one, first in x.terms.items():
        for other, second in y.terms.items():
            key = (one, other) if one.age <= other.age else (other, one)
            terms[key] = terms.get(key, 0) + first * second
    return Fact(terms, *(_square(x.span) if x is y else corners(x.span, y.span)))


class Narrowed(Ranges):
    """For some of those operands. What was shown of the atoms still holds, and their ranges shrink."""

    def __init__(self, operands: Mapping[Atom, Span]) -> None:
        super().__init__()
        self._spans = dict(operands)

    def of_atom(self, atom: Atom) -> Span:
        if atom not in self._spans:
            self._spans[atom] = meet(atom.span, self._derived(atom))
        return self._spans[atom]

    def _derived(self, atom: Atom) -> Span:
        if type(atom) is Product:
            return self.of_product(*atom.factors)
        if type(atom) is Quotient and atom.dividend and not atom.is_rounded:
            low, high = self.plain(atom.dividend)
            return low >> atom.k, high >> atom.k
        if type(atom) is Remainder and atom.rounds:
            return self.of_error(atom.rounds)
        return atom.span
