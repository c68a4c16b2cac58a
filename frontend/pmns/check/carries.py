"""Operands that make a Montgomery product on full words take its rare carries.

A carry into a word that is all ones, or a final subtraction that only just borrows, has a chance of about
2^-64 on random operands. Extreme operands reach the first rows of the product, but the later ones add a
multiple of p that looks random. So these operands are solved for: one of the values inside the product is
given extreme words, and an operand is whatever leads to it.

All integers are stored ones. With R = 2^(64 n), the product of a and b is (a b + q p) / R, less p if need be.
"""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

from flint import fmpz

from pmns.check.storage import Limbs
from pmns.numbers import inverse

CHEAP_ROOT_WORDS = 12
"""A modular square root takes cubic time, so longer primes get fewer of them."""


def _target(form: Limbs, rng: Random) -> int:
    """A residue that is extreme either as it is, or before p is taken off it."""
    if rng.random() < 0.3:  # If p is far below R, a product reaches p only when what is left is short.
        return form.pattern(rng) % (1 << rng.randrange(form.p.bit_length())) % form.p
    return form.integer(rng) if rng.random() < 0.5 else form.pattern(rng) % form.p


def _boundaries(form: Limbs) -> list[int]:
    """Sums on either side of R and of p, where a carry or a borrow runs through every word."""
    return [edge + step for edge in (1 << 64 * form.n, form.p) for step in (-1, 0, 1)]


def factors(form: Limbs, rng: Random, count: int) -> Iterator[tuple[int, int]]:
    """Pairs whose sum meets each boundary after each row, and `count` more for which it is extreme."""

    def pair(target: int, rows: int, b: int) -> tuple[int, int]:
        return (target << 64 * rows) * inverse(b % (1 << 64 * rows), form.p) % form.p, b

    for rows, target in product(range(1, form.n + 1), _boundaries(form)):
        yield from (pair(target, rows, rng.randrange(form.p)) for _ in range(2))
    for _ in range(count):
        b = form.integer(rng) if rng.random() < 0.5 else rng.randrange(form.p)
        yield pair(_target(form, rng), rng.choice((form.n, rng.randint(1, form.n))), b)


def _root_modulo_power(square: int, bits: int) -> int:
    """A square root modulo 2^bits of an integer that is 1 modulo 8, by Newton's method on its inverse."""
    mask, reciprocal = (2 << bits) - 1, 1
    for _ in range(bits.bit_length() + 1):
        reciprocal = reciprocal * (3 - square * reciprocal * reciprocal) // 2 & mask
    return square * reciprocal & mask >> 1


def roots(form: Limbs, rng: Random, count: int) -> Iterator[int]:
    """About `count` integers whose square has an extreme result, high half, low half or quotient."""
    p, bits = form.p, 64 * form.n
    # Half of all residues have no root, so each boundary comes with its neighbours.
    targets = [edge + step for edge in _boundaries(form)[1::3] for step in range(-8, 8)]
    targets += [_target(form, rng) for _ in range(count // 3 // math.ceil(form.n / CHEAP_ROOT_WORDS) ** 2)]
    for square in (fmpz((target << bits) % p) for target in targets):
        if square.jacobi(p) == 1:
            root = int(square.sqrtmod(p))
            yield from (root, p - root)
    for _ in range(count // 3):
        yield math.isqrt((form.pattern(rng) << bits | form.pattern(rng)) % (1 << 2 * p.bit_length())) % p
        low = rng.choice((1, -p)) * form.pattern(rng)
        root = _root_modulo_power(low + (1 - low) % 8, bits)
        yield rng.choice((root, -root)) % (1 << p.bit_length() - rng.getrandbits(1)) % p
