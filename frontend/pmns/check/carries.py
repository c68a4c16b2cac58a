"""Operands that make a Montgomery product on full words take its rare carries.

A carry into a word that is all ones, or a final subtraction that only just borrows, has a chance of about
2^-64 on random operands. Extreme operands reach the first rows of the product, but the later ones add a
multiple of p that looks random. So these operands are solved for: one of the values inside the product is
given extreme words, and an operand is whatever leads to it.

All integers are stored ones. With R = 2^(64 n), the product of a and b is (a b + q p) / R, less p if need be.
"""

import math
from collections.abc import Iterator
from random import Random

from flint import fmpz

from pmns.check.storage import Limbs
from pmns.numbers import inverse


def _target(form: Limbs, rng: Random) -> int:
    """A residue that is extreme either as it is, or before p is taken off it."""
    if rng.random() < 0.3:  # Far below R, a product reaches p only if what is left is short.
        return form.pattern(rng) % (1 << rng.randrange(form.p.bit_length())) % form.p
    return form.integer(rng) if rng.random() < 0.5 else form.pattern(rng) % form.p


def factors(form: Limbs, rng: Random) -> Iterator[tuple[int, int]]:
    """Without end, pairs for which the sum is extreme after one of the rows, most often the last."""
    p = form.p
    while True:
        b, bits = form.integer(rng), 64 * rng.choice((form.n, rng.randint(1, form.n)))
        a = (_target(form, rng) << bits) * inverse(b % (1 << bits), p) % p
        yield (a, b) if rng.random() < 0.7 else (b, a)


def _root_modulo_power(square: int, bits: int) -> int:
    """A square root modulo 2^bits of an integer that is 1 modulo 8, by Newton's method on its inverse."""
    mask, reciprocal = (2 << bits) - 1, 1
    for _ in range(bits.bit_length() + 1):
        reciprocal = reciprocal * (3 - square * reciprocal * reciprocal) // 2 & mask
    return square * reciprocal & mask >> 1


def roots(form: Limbs, rng: Random) -> Iterator[int]:
    """Without end, integers whose square has an extreme result, high half, low half or quotient."""
    p, bits = form.p, 64 * form.n
    while True:
        square = (_target(form, rng) << bits) % p
        if fmpz(square).jacobi(p) == 1:
            root = int(fmpz(square).sqrtmod(p))
            yield from (root, p - root)
        high = math.isqrt(form.pattern(rng) << bits | form.pattern(rng))
        yield high if high < p else math.isqrt(high * high % (p * p))
        low = rng.choice((1, -p)) * form.pattern(rng)
        root = _root_modulo_power(low + (1 - low) % 8 * rng.choice((1, p * p)), bits)
        yield rng.choice((root, -root)) % (1 << p.bit_length() - rng.getrandbits(1)) % p
