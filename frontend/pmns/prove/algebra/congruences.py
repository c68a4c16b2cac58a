"""Decides that a form is a multiple of an odd number.

Written out, most of it cancels. What is left are the carries that the code dropped, and each must be shown
to have one value only. Where a bit chooses between words, that is done for each of its values.
"""

from collections.abc import Iterator
from math import gcd

from pmns.prove.algebra.expansion import Assumed, Polynomial, modulo, without_quotients
from pmns.prove.algebra.forms import Atom, Choice, Form, Quotient
from pmns.prove.algebra.ranges import Ranges

MAX_CASE_DEPTH = 10
_SMALL = 1 << 16


def leftover(ranges: Ranges, form: Form, modulus: int, assumed: Assumed | None = None) -> Polynomial:
    """Nothing if it is shown. Otherwise, what is left in the first case that fails."""
    assumed = assumed or {}
    left = modulo(form, modulus, assumed)
    bits = {atom.bit for monomial in left for atom in monomial if isinstance(atom, Choice)}
    while left and not bits and (fixed := _fixed(ranges, left, modulus, assumed)):
        left = {
            key: rest for key in {*left, ()} if (rest := (left.get(key, 0) - fixed.get(key, 0)) % modulus)
        }
    if left and not bits and all(len(monomial) < 2 for monomial in left):
        bits = {*without_quotients(Form({key[0]: 1 for key in left if key}), assumed, True).bits}
    if not bits or len(assumed) >= MAX_CASE_DEPTH:
        return left
    bit = max(bits, key=lambda atom: atom.age)
    for value in (0, 1):
        if (left := leftover(ranges, form, modulus, {**assumed, bit: value})) and not _impossible(
            ranges, bit, value, assumed
        ):
            return left
    return {}


def _impossible(ranges: Ranges, bit: Quotient, value: int, assumed: Assumed) -> bool:
    return ranges.within(Form({bit: 1}), (1 - value, 1 - value), assumed)


def _candidates(left: Polynomial, newest: Atom, modulus: int) -> Iterator[dict[Atom, int]]:
    """Sums of carries that may be constant, each as a part of what is left."""
    inverse = pow(left[newest,], -1, modulus)
    half = modulus // 2
    ratios = {
        key[0]: (factor * inverse + half) % modulus - half for key, factor in left.items() if len(key) == 1
    }
    seen = []
    for most in (1, 0, _SMALL, half):
        terms = {atom: ratio for atom, ratio in ratios.items() if abs(ratio) <= most or atom is newest}
        if terms not in seen:
            seen.append(terms)
            yield terms


def _fixed(ranges: Ranges, left: Polynomial, modulus: int, assumed: Assumed) -> Polynomial | None:
    """A part of what is left that is shown to be zero."""
    newest = max((atom for monomial in left for atom in monomial), key=lambda atom: atom.age, default=None)
    if not isinstance(newest, Quotient) or gcd(left.get((newest,), 0), modulus) > 1:
        return None
    for terms in _candidates(left, newest, modulus):
        form = Form(terms)
        for value in _likely(ranges, form, assumed):
            if ranges.within(form, (value, value), assumed):
                scale = left[newest,]
                return {(atom,): scale * ratio for atom, ratio in terms.items()} | {(): -scale * value}
    return None


def _likely(ranges: Ranges, form: Form, assumed: Assumed) -> list[int]:
    """The one value that it has in the samples of this case, or a few small ones if there is no such sample."""
    samples = form.samples(len(next(iter(form.terms)).samples))
    seen = {
        each
        for i, each in enumerate(samples)
        if all(bit.samples[i] == value for bit, value in assumed.items())
    }
    low, high = ranges.plain(form)
    return [] if len(seen) > 1 else [*seen] or [value for value in (0, 1, -1, 2, -2) if low <= value <= high]
