"""Operands that make a product on full words take its rare carries.

A carry into a word that is all ones, or a borrow from one that is zero, has a chance of about 2^-64 on random
operands. Extreme operands reach those of the first row of a product, but the later rows add a multiple of p
that looks random. So these operands are solved for: the sum after some row is given a run of zeros or ones,
and an operand is whatever leads to that sum.

All integers are stored ones. With R = 2^(64 n), Montgomery's sum after i rows is congruent to
a (b mod 2^(64 i)) / 2^(64 i), and is below 2p. A square is made whole, and the rows then reduce its low half.
test/python/test_mutation.py drops each carry in turn, to show that these and the blind operands suffice.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice, product
from random import Random

from flint import fmpz

from pmns.base.numbers import inverse
from pmns.representations.mont import Limbs

UNROLLED_ROWS = 9
"""A longer product loops over its rows, so that the last stands for all, and it serves as the square too."""
ROOT_EFFORT = 6400
"""A square root modulo p is slow. Past ten words, this leaves a square only the first few kinds of result."""
ONES = 2**64 - 1

Draw = Callable[[], int]


def _rows(form: Limbs) -> range:
    return range(1 if form.n <= UNROLLED_ROWS else form.n, form.n + 1)


def _sums(form: Limbs, rng: Random, excess: int) -> list[tuple[Draw, int]]:
    """Ways to draw a sum below p + excess, each with the number of operands that it is worth."""
    p, whole = form.p, 1 << 64 * form.n

    def beside(edge: int, bits: int, below: bool) -> int:
        return edge + (rng.getrandbits(bits) ^ -below)

    def at_multiple(base: int, start: int, span: int, bits: int, below: bool) -> int:
        return base + beside(rng.randrange(start, start + span) >> bits << bits, 4, below)

    edges, sides = [edge for edge in (p, whole) if edge < p + excess], (False, True)
    kinds: list[tuple[Draw, int]] = [
        (partial(beside, edge, 4, below), 2) for edge in edges for below in sides
    ]
    for bits in range(64, 64 * form.n, 64):
        # A multiple of 2^bits: below p, above p, and once p is taken off.
        places = [(0, 0, p), (0, p, excess), (p, 0, excess)][: 3 if excess >> bits else 1]
        kinds += [(partial(at_multiple, *place, bits, below), 2) for place in places for below in sides]
    if whole < p + excess:  # Under ADX either of two chains may carry into word n + 1, so this takes luck.
        kinds.append((partial(beside, whole, 64 * (form.n - 1), False), 24))
    return kinds


def _solutions(solve: Callable[[int], int | None], draw: Draw, count: int, tries: int) -> Iterator[int]:
    """Up to `count`. `solve` fails on most sums, and on all those of a kind that p rules out."""
    found = (solve(draw()) for _ in range(count * tries))
    return islice((each for each in found if each is not None), count)


@cache
def _negated_inverse(p: int, rows: int) -> int:
    return pow(-p, -1, 1 << 64 * rows)


def _sum_after(p: int, whole: int, rows: int) -> int:
    return (whole + whole * _negated_inverse(p, rows) % (1 << 64 * rows) * p) >> 64 * rows


def _cofactor(p: int, b: int, rows: int, target: int) -> int | None:
    low = b % (1 << 64 * rows)
    a = (target << 64 * rows) * inverse(low, p) % p
    return a if _sum_after(p, a * low, rows) == target else None


def _overflowing(form: Limbs, rng: Random, rows: int) -> tuple[int, int]:
    """Factors for which the row after `rows` only just carries out of n + 1 words, if p is nearly R.

    With a = p - d and d b = k p modulo 2^(64 rows), the sum after those rows is about p + k p / 2^(64 rows).
    """
    p, unit, rest = form.p, 1 << 64 * rows, 64 * (form.n - 1)
    d = rng.getrandbits(rest - 1) | 1
    target = (1 << 64 * (form.n + 1)) - (p - d) * ONES + rng.getrandbits(rest + 1)
    low = (target - p) * unit // p * p * pow(d, -1, unit) % unit
    return p - d, form.cut(ONES * unit + low)


def factors(form: Limbs, rng: Random) -> Iterator[tuple[int, int]]:
    p = form.p
    for rows in _rows(form):
        for draw, count in _sums(form, rng, min(p, p * p >> 64 * rows)):
            # Only large factors lead to a large sum.
            b = form.cut(ONES << 64 * (rows - 1) | rng.getrandbits(64 * rows))
            yield from ((a, b) for a in _solutions(partial(_cofactor, p, b, rows), draw, count, 12))
        if rows > 1 and p >> 64 * (form.n - 1) == ONES:
            yield from (_overflowing(form, rng, rows - 1) for _ in range(48))


def _results(form: Limbs, rng: Random) -> Iterator[int]:
    """Elements just beside 0, a power of two or a multiple of 2^(64 j), to which a last carry runs far."""
    p = form.p
    edges = [0, 1 << p.bit_length() - 1, 1 << p.bit_length()]
    for bits in range(64, p.bit_length(), 64)[-UNROLLED_ROWS:]:
        edges += [1 << bits, rng.randrange(p) >> bits << bits]
    for edge, bits, below in product(edges, (1, 4, 32, 64, p.bit_length() // 2), (False, True)):
        yield (edge + (rng.getrandbits(bits) ^ -below)) % p


def _products(form: Limbs) -> Iterator[int]:
    """Products that fold to low + q 2^k, where a word of q c only just carries when c is added."""
    k = form.p.bit_length()
    c = (1 << k) - form.p
    for bits in range(64, 2 * c.bit_length(), 64):
        for q in ((1 << bits) // c, (1 << bits) // c - 1):
            if 0 < (whole := ((2 * q + 1) << 2 * k - 1) // c) <= form.largest**2:
                yield whole


def solinas_factors(form: Limbs, rng: Random) -> Iterator[tuple[int, int]]:
    """Modulo 2^k - c with no factor R, only the last step has rare carries."""
    for result in _results(form, rng):
        for a in (rng.randint(1, form.largest), form.integer(rng)):
            if a % form.p:
                yield a, result * inverse(a, form.p) % form.p
    yield from ((form.largest, whole // form.largest) for whole in _products(form))


def solinas_roots(form: Limbs, rng: Random) -> Iterator[int]:
    squares = (fmpz((result + step) % form.p) for result in _results(form, rng) for step in range(3))
    found = (int(square.sqrtmod(form.p)) for square in squares if square.jacobi(form.p) == 1)
    yield from islice(found, max(4, 3 * ROOT_EFFORT // form.n**2))
    yield from map(math.isqrt, _products(form))


def _root_modulo_power(square: int, bits: int) -> int:
    """A square root modulo 2^bits of an integer that is 1 modulo 8, by Newton's method on its inverse."""
    mask, reciprocal = (2 << bits) - 1, 1
    for _ in range(bits.bit_length() + 1):
        reciprocal = reciprocal * (3 - square * reciprocal * reciprocal) // 2 & mask
    return square * reciprocal & mask >> 1


def _with_low_half(form: Limbs, low: int) -> int | None:
    """An operand whose square agrees with `low` in as many low bits as p has room for, if there is one."""
    half = ((low & -low).bit_length() - 1) // 2
    if not low or (low >> 2 * half) % 8 != 1:
        return None
    bits = min(64 * form.n, form.p.bit_length() + 1)
    root = (_root_modulo_power(low >> 2 * half, bits) << half) % (1 << bits - 1)
    return min(root, (1 << bits - 1) - root)


def _root_of_result(form: Limbs, target: int) -> int | None:
    p, square = form.p, fmpz((target << 64 * form.n) % form.p)
    if square.jacobi(p) != 1:
        return None
    root = int(square.sqrtmod(p))
    return next((a for a in (root, p - root) if _sum_after(p, a * a, form.n) == target), None)


def _root_of_row(form: Limbs, rows: int, target: int) -> int | None:
    low = (target << 64 * rows) % form.p
    return _with_low_half(form, low) if _sum_after(form.p, low, rows) == target else None


def roots(form: Limbs, rng: Random, count: int) -> Iterator[int]:
    """Operands of a square for each kind of sum, and `count` whose square has an extreme half or quotient."""
    p, bits = form.p, 64 * form.n
    for draw, _ in _sums(form, rng, p * p >> bits)[: max(4, ROOT_EFFORT // form.n**2)]:
        yield from _solutions(partial(_root_of_result, form), draw, 2, 24)
    for rows in _rows(form) if form.n <= UNROLLED_ROWS else ():
        for draw, _ in _sums(form, rng, 1 << bits - 64 * rows):
            yield from _solutions(partial(_root_of_row, form, rows), draw, 2, 64)
    for _ in range(count // 2):
        yield math.isqrt((form.pattern(rng) << bits | form.pattern(rng)) % (1 << 2 * p.bit_length())) % p
    yield from _solutions(
        partial(_with_low_half, form), lambda: rng.choice((1, -p)) * form.pattern(rng) & -8 | 1, count // 2, 1
    )
