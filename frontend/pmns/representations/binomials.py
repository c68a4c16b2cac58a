"""Which binomials X^m - b are irreducible modulo p."""

import itertools

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.fields import MAX_SPLIT_DEGREE, WORD_BITS, binomial
from pmns.base.numbers import abridge

MAX_DEGREE = 128
MAX_PRIME_BITS = WORD_BITS
TOWERS = "a traced kernel can reach such a degree with pmns.trace.Tower"


def prime_factors(m: int) -> list[int]:
    return [int(prime) for prime, _ in fmpz(m).factor()]


def max_degree(p: int) -> int:
    return MAX_DEGREE if p.bit_length() <= MAX_PRIME_BITS else MAX_SPLIT_DEGREE


def _obstacle(p: int, m: int) -> str | None:
    """Why no binomial of degree m is irreducible, if none is."""
    for prime in prime_factors(m):
        if (p - 1) % prime:
            return f"{prime} divides the degree but not p - 1"
    return "4 divides the degree but not p - 1" if m % 4 == 0 and p % 4 != 1 else None


def _is_irreducible(p: int, m: int, b: int) -> bool:
    """For a degree with no obstacle, b must be no r-th power for any prime r that divides it."""
    return all(pow(fmpz(b % p), (p - 1) // r, p) > 1 for r in prime_factors(m))


def _default(p: int, m: int) -> int:
    """The least in size, which is the cheapest to multiply by.

    Over a word-sized prime it is positive, whatever the representation. Over a longer one, a tie goes to the
    negative b in degree 2, as in i^2 = -1 and in the towers of pairings, and to the positive b above that.
    """
    signs = (1,) if p.bit_length() <= MAX_PRIME_BITS else (-1, 1) if m == 2 else (1, -1)
    return next(b for size in itertools.count(1) for sign in signs if _is_irreducible(p, m, b := sign * size))


def _listed(degrees: list[int], one: str, several: str) -> str:
    *first, last = map(str, degrees)
    return f"{several} {', '.join(first)} and {last}" if first else f"{one} {last}"


def _alternatives(p: int, m: int) -> str:
    working = [degree for degree in range(2, max_degree(p) + 1) if not _obstacle(p, degree)]
    if p.bit_length() > MAX_PRIME_BITS:
        return _listed(working, "the only degree that works is", "the degrees that work are")
    nearest = [d for d in working if d < m][-1:] + [d for d in working if d > m][:1]
    return _listed(nearest, "the nearest degree that works is", "the nearest degrees that work are")


def nonresidue(p: int, m: int, given: int | None = None) -> int:
    """The b of X^m - b, in [0, p): `given`, checked, or else the default. A prime field has 0."""
    if not 1 <= m <= max_degree(p):
        reason = f" for a prime above 2^{MAX_PRIME_BITS}" * (max_degree(p) < MAX_DEGREE)
        raise InputError(f"--degree must be from 1 to {max_degree(p)}{reason}, not {abridge(m)}")
    if m == 1:
        return 0
    if obstacle := _obstacle(p, m):
        raise InputError(
            f"no binomial X^{m} - b is irreducible modulo {abridge(p)}, as {obstacle}; {_alternatives(p, m)}"
            + f"; {TOWERS}" * (m % 4 == 0 or m % 6 == 0)
        )
    if given is None:
        return _default(p, m) % p
    if not _is_irreducible(p, m, given):
        raise InputError(
            f"{binomial(m, given, abridge)} is reducible modulo {abridge(p)}; "
            f"the smallest b that works is {_default(p, m)}"
        )
    return given % p
