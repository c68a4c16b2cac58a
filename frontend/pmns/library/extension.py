"""Encodings, inverses and public powers in GF(p^m)."""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from flint import nmod_poly

from pmns.library import chains, power_plans
from pmns.library.exponent_digits import words_of
from pmns.library.exponentiation import power_of_digits
from pmns.library.subfields import is_split, other_conjugates
from pmns.trace import (
    Array,
    Bytes,
    Element,
    Field,
    Public,
    Secret,
    each,
    function,
    public_entry,
    repeat,
    select,
)
from pmns.trace.program import current

BASE_WINDOW = 4


def _integer(words: Sequence[int], field: Field) -> Secret:
    return Secret.constant(sum(word << i * field.stride for i, word in enumerate(words)), field.integer_bits)


def _coefficient_bytes(field: Field) -> int:
    return (field.p.bit_length() + 7) // 8


def read_element(source: Bytes, field: Field | None = None) -> tuple[Element, Secret]:
    """The element of an encoding, and whether every coefficient is below p. If not, the element is 0."""
    field = field or current().field
    parts, size = Array.secrets(field.degree, field.stride), _coefficient_bytes(field)

    def read(i: Public, valid: Secret) -> Secret:
        coefficient = source.skip(i * size).read(size)
        parts[i] = coefficient.bits(0, field.stride)
        return valid & coefficient.is_below(field.p)

    def mask(i: Public) -> None:
        parts[i] = select(valid, parts[i], Secret.constant(0, field.stride))

    valid = repeat(parts.count, read, Secret.constant(1, 1))
    each(parts.count, mask)
    if is_split(field):
        coefficients = Array.elements(field.degree, field.base)
        each(parts.count, lambda i: coefficients.__setitem__(i, Element.encode(parts[i], field.base)))
        return Element.from_coefficients(list(coefficients), field), valid
    whole = Array(parts.base, 1, Secret, Secret.type(parts.count * field.stride))
    return Element.encode(whole[0], field), valid


def write_element(target: Bytes, x: Element) -> None:
    size = _coefficient_bytes(x.field)
    if is_split(x.field):
        coefficients = Array.elements(x.field.degree, x.field.base)
        for index, coefficient in enumerate(x.coefficients()):
            coefficients[index] = coefficient
        each(coefficients.count, lambda i: target.skip(i * size).write(coefficients[i].decode(), size))
        return
    parts = words_of(x.decode(), x.field)
    each(parts.count, lambda i: target.skip(i * size).write(parts[i], size))


def _digits(exponent: int, field: Field) -> list[int]:
    return [exponent // field.p**i % field.p for i in range(field.degree)]


@function
def power(x: Element, exponent: int) -> Element:
    """x to a public exponent below p^m, for one that is much longer than p."""
    field = x.field
    if is_split(field):  # One integer of all the digits could be too long for a kernel.
        digits = Array.secrets(field.degree, field.stride)
        for i, digit in enumerate(_digits(exponent, field)):
            digits[i] = Secret.constant(digit, field.stride)
    else:
        digits = words_of(_integer(_digits(exponent, field), field), field)
    return power_of_digits(x, digits, power_plans.cheapest("frobenius", field.p, field.degree))


def split_power(x: Element, exponent: int) -> Element:
    """The same for an exponent of p or more. If its digits are few or short, each gets a chain of its own."""
    digits = _digits(exponent, x.field)
    if sum(digit.bit_length() for digit in set(digits)) > 1.25 * x.field.p.bit_length():
        return power(x, exponent)
    powers = {digit: chains.power(x, digit) for digit in sorted(set(digits)) if digit}
    first, *others = (powers[digit].frobenius(i) for i, digit in enumerate(digits) if digit)
    return math.prod(others, start=first)


def _invert_base(x: Element) -> Element:
    """x^(p - 2) for x in GF(p)."""
    exponent, entries = x.field.p - 2, 1 << BASE_WINDOW
    windows = [exponent >> shift & entries - 1 for shift in range(0, exponent.bit_length(), BASE_WINDOW)][
        ::-1
    ]
    table = Array.elements(entries, x.field)
    table[0] = x.like(1)

    def extend(i: Public) -> None:
        table[i + 1] = table[i].times_base(x)

    def step(i: Public, value: Element) -> Element:
        value = repeat(BASE_WINDOW, lambda _, y: y.times_base(y), value)
        return value.times_base(table[public_entry(windows[1:], i)])

    each(max(windows), extend)
    return repeat(len(windows) - 1, step, table[windows[0]])


@function
def invert(x: Element) -> Element:
    """In a field that is held whole: the other conjugates of x, over its norm. 0 gives 0."""
    others = other_conjugates(x)
    return others.times_base(_invert_base(others * x))


@cache
def _nonsquare_power(p: int, m: int, b: int, exponent: int) -> list[int]:
    # The candidates are X, X + 1 and so on, as every constant may be a square.
    modulus = nmod_poly([p - b, *[0] * (m - 1), 1], p)
    candidates = (nmod_poly([n // p**i % p for i in range(m)], p) for n in itertools.count(p))
    nonsquare = next(x for x in candidates if x.pow_mod(p**m // 2, modulus) != 1)
    return [int(c) for c in nonsquare.pow_mod(exponent, modulus).coeffs()]


def nonsquare_power(field: Field, exponent: int) -> Element:
    """A fixed element that is no square, to a public exponent."""
    return Element.from_coefficients(
        _nonsquare_power(field.p, field.degree, field.nonresidue, exponent), field
    )
