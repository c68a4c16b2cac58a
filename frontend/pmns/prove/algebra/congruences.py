"""Decides that a form is a multiple of an odd number.

Written out, most of it cancels. What is left are the carries that the code dropped, and each sum of them must
be shown to have one value only. Where a bit chooses between words, that is done for each of its values. The
two cases then usually leave the same, and go on as one.
"""

from collections.abc import Iterator
from math import gcd

from pmns.prove.algebra.expansion import Assumed, Polynomial, modulo, multiplied, without_quotients
from pmns.prove.algebra.forms import Atom, Choice, Form, Quotient, of
from pmns.prove.algebra.ranges import Ranges

MAX_CASE_DEPTH = 8
_SMALL = 1 << 16


def leftover(ranges: Ranges, form: Form, modulus: int) -> Polynomial:
    """Nothing if it is shown. Otherwise, what is left in the first case that fails."""
    return _Congruence(ranges, modulus).settle(modulo(form, modulus, {}), {})


class _Congruence:
    def __init__(self, ranges: Ranges, modulus: int) -> None:
        self._ranges, self._modulus = ranges, modulus

    def settle(self, left: Polynomial, assumed: Assumed) -> Polynomial:
        left, tried = self._without_carries(left, assumed), {*assumed}
        while left and (bits := _bits(left, assumed) - tried):
            tried.add(bit := max(bits, key=lambda atom: atom.age))
            cases = [{**assumed, bit: value} for value in (0, 1)]
            cases = [
                case for case in cases if not self._ranges.within(of(bit), (1 - case[bit],) * 2, assumed)
            ]
            rests = [self._without_carries(self._in_case(left, case), case) for case in cases]
            if all(rest == rests[0] for rest in rests):
                left = rests[0] if rests else {}
            elif len(assumed) < MAX_CASE_DEPTH:
                return next(filter(None, map(self.settle, rests, cases)), {})
            else:
                break
        return left

    def _in_case(self, left: Polynomial, assumed: Assumed) -> Polynomial:
        found: Polynomial = {}
        own: dict[Atom, Polynomial] = {}
        for monomial, factor in left.items():
            term: Polynomial = {(): factor}
            for atom in monomial:
                if atom not in own:
                    own[atom] = modulo(of(atom), self._modulus, assumed)
                term = multiplied(term, own[atom])
            self._ranges.spend(len(term))
            for key, each in term.items():
                found[key] = found.get(key, 0) + each
        return self._reduced(found)

    def _reduced(self, polynomial: Polynomial) -> Polynomial:
        return {key: rest for key, factor in polynomial.items() if (rest := factor % self._modulus)}

    def _without_carries(self, left: Polynomial, assumed: Assumed) -> Polynomial:
        while zero := self._fixed(left, assumed):
            left = self._reduced({key: left.get(key, 0) - zero.get(key, 0) for key in (*left, *zero)})
        return left

    def _fixed(self, left: Polynomial, assumed: Assumed) -> Polynomial | None:
        """A part of what is left that is shown to be zero: a sum of carries less its value, times the rest of
        a monomial."""
        carries = [(atom, key) for key in left for atom in key if type(atom) is Quotient]
        if not carries:
            return None
        newest, key = max(carries, key=lambda pair: pair[0].age)
        if gcd(scale := left[key], self._modulus) > 1:
            return None
        rest = _without(key, newest)
        factors = {atom: left[own] for atom, own in carries if _without(own, atom) == rest}
        for form in self._candidates(factors, newest):
            for value in _likely(self._ranges, form, assumed):
                if self._ranges.within(form, (value, value), assumed):
                    zero: Polynomial = {(atom,): ratio for atom, ratio in form.terms.items()}
                    return multiplied(zero | {(): -value}, {rest: scale})
        return None

    def _candidates(self, factors: dict[Quotient, int], newest: Quotient) -> Iterator[Form]:
        inverse, half = pow(factors[newest], -1, self._modulus), self._modulus // 2
        ratios = {atom: (factor * inverse + half) % self._modulus - half for atom, factor in factors.items()}
        seen: list[dict[Atom, int]] = []
        for most in (1, 0, _SMALL, half):
            terms: dict[Atom, int] = {
                atom: c for atom, c in ratios.items() if abs(c) <= most or atom is newest
            }
            if terms not in seen:
                seen.append(terms)
                yield Form(terms)


def _without(monomial: tuple[Atom, ...], atom: Atom) -> tuple[Atom, ...]:
    index = monomial.index(atom)
    return monomial[:index] + monomial[index + 1 :]


def _bits(left: Polynomial, assumed: Assumed) -> set[Quotient]:
    """Those that choose what is left, or failing that, those that the carries depend on."""
    atoms = {atom: 1 for monomial in left for atom in monomial}
    chosen = {atom.bit for atom in atoms if type(atom) is Choice}
    return chosen or {*without_quotients(Form(atoms), assumed, multiplies=False).bits}


def _likely(ranges: Ranges, form: Form, assumed: Assumed) -> list[int]:
    """The one value that it has in this case's samples, or a few small ones if there is no such sample."""
    samples = form.samples(len(next(iter(form.terms)).samples))
    seen = {each for i, each in enumerate(samples) if all(bit.samples[i] == assumed[bit] for bit in assumed)}
    low, high = ranges.plain(form)
    return [] if len(seen) > 1 else [*seen] or [value for value in (0, 1, -1, 2, -2) if low <= value <= high]
