"""Encodings, inverses and public powers in GF(p^m)."""

import itertools
from collections.abc import Sequence
from functools import cache

from flint import nmod_poly

from pmns.base.errors import InputError
from pmns.library import power_plans
from pmns.library.exponentiation import power_of_digits, words_of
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


def constant(coefficients: Sequence[int], field: Field | None = None) -> Element:
    """The element with these coefficients, lowest degree first."""
    field = field or current().field
    if len(coefficients) > field.degree:
        raise InputError(f"{len(coefficients)} coefficients are too many for degree {field.degree}")
    return Element.encode(_integer([c % field.p for c in coefficients], field), field)


def _coefficient_bytes(field: Field) -> int:
    return (field.p.bit_length() + 7) // 8


def read_element(source: Bytes) -> tuple[Element, Secret]:
    """The element of an encoding, and whether every coefficient is below p. If not, the element is 0."""
    field = current().field
    parts, size = Array.secrets(field.degree, field.stride), _coefficient_bytes(field)

    def read(i: Public, valid: Secret) -> Secret:
        coefficient = source.skip(i * size).read(size)
        parts[i] = coefficient.bits(0, field.stride)
        return valid & coefficient.is_below(field.p)

    def mask(i: Public) -> None:
        parts[i] = select(valid, parts[i], Secret.constant(0, field.stride))

    valid = repeat(parts.count, read, Secret.constant(1, 1))
    each(parts.count, mask)
    whole = Array(parts.base, 1, Secret, Secret.type(parts.count * field.stride))
    return Element.encode(whole[0]), valid


def write_element(target: Bytes, x: Element) -> None:
    parts, size = words_of(x.decode(), x.field), _coefficient_bytes(x.field)
    each(parts.count, lambda i: target.skip(i * size).write(parts[i], size))


@function
def power(x: Element, exponent: int) -> Element:
    """x to a public exponent below p^m, for one that is much longer than p."""
    p, m = x.field.p, x.field.degree
    digits = words_of(_integer([exponent // p**i % p for i in range(m)], x.field), x.field)
    return power_of_digits(x, digits, power_plans.cheapest("frobenius", p, m))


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
    """The product of the other conjugates of x, over its norm, which lies in GF(p). 0 gives 0."""
    # Itoh and Tsujii's chain: `run` is the product of the first `length` conjugates.
    run, length = x, 1
    for bit in f"{x.field.degree - 1:b}"[1:]:
        run, length = run * run.frobenius(length), 2 * length
        if bit == "1":
            run, length = x * run.frobenius(), length + 1
    others = run.frobenius()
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
    return constant(_nonsquare_power(field.p, field.degree, field.nonresidue, exponent), field)
