"""Which binomials X^m - b are irreducible modulo p, and fields of a wanted size."""

import itertools
import math
from collections.abc import Iterator

from flint import fmpz, nmod_poly

from pmns.base.errors import InputError

MAX_DEGREE = 128
MAX_PRIME_BITS = 64
PROPOSED_PRIME_BITS = (28, 32, 40, 64)
"""Lazy on a 32-bit multiplier, filling one, lazy under IFMA, and filling a scalar word."""


def _prime_factors(m: int) -> list[int]:
    return [int(prime) for prime, _ in fmpz(m).factor()]


def _obstacle(p: int, m: int) -> str | None:
    """Why no binomial of degree m is irreducible, if none is."""
    for prime in _prime_factors(m):
        if (p - 1) % prime:
            return f"{prime} divides the degree but not p - 1"
    return "4 divides the degree but not p - 1" if m % 4 == 0 and p % 4 != 1 else None


def _is_irreducible(p: int, m: int, b: int) -> bool:
    _, factors = nmod_poly([-b % p, *[0] * (m - 1), 1], p).factor()
    return bool(factors[0][0].degree() == m)


def _smallest(p: int, m: int) -> int:
    # Factoring is slow, and an r-th power, for a prime r that divides m, cannot pass it.
    primes = _prime_factors(m)
    hopeful = (b for b in itertools.count(2) if all(pow(b, (p - 1) // r, p) != 1 for r in primes))
    return next(b for b in hopeful if _is_irreducible(p, m, b))


def nonresidue(p: int, m: int, given: int | None = None) -> int:
    """The b of X^m - b: `given`, checked, or else the smallest. A prime field has 0."""
    if not 1 <= m <= MAX_DEGREE:
        raise InputError(f"--degree must be from 1 to {MAX_DEGREE}, not {m}")
    if p.bit_length() > MAX_PRIME_BITS:
        raise InputError(
            f"--degree and --repr paff need a prime below 2^{MAX_PRIME_BITS}, but p has {p.bit_length()} bits"
        )
    if m == 1:
        return 0
    if obstacle := _obstacle(p, m):
        working = [degree for degree in range(2, MAX_DEGREE + 1) if not _obstacle(p, degree)]
        nearest = [d for d in working if d < m][-1:] + [d for d in working if d > m][:1]
        raise InputError(
            f"no binomial X^{m} - b is irreducible modulo {p}, as {obstacle}; the nearest "
            f"{'degrees that work are' if len(nearest) > 1 else 'degree that works is'} "
            + " and ".join(map(str, nearest))
        )
    if given is None:
        return _smallest(p, m)
    if not _is_irreducible(p, m, given % p):
        raise InputError(
            f"X^{m} - {given} is reducible modulo {p}; the smallest b that works is {_smallest(p, m)}"
        )
    return given % p


def _primes(bits: int, m: int) -> Iterator[int]:
    """The primes of that length that have an irreducible binomial of degree m, the largest first."""
    step = math.lcm(4 if m % 4 == 0 else 2, *_prime_factors(m))
    top = ((1 << bits) - 2) // step * step + 1
    return (p for p in range(top, 1 << (bits - 1), -step) if fmpz(p).is_prime())


def propose(bits: int) -> list[tuple[int, int, int]]:
    """Fields (p, m, b) whose order has at least `bits` bits: for a few sizes of p, the least degree."""
    if not 8 <= bits <= MAX_DEGREE * MAX_PRIME_BITS:
        raise InputError(
            f"--bits must be from 8 to {MAX_DEGREE * MAX_PRIME_BITS} for --repr paff, not {bits}"
        )
    found = []
    for size in sorted({min(size, bits) for size in PROPOSED_PRIME_BITS}):
        for m in range(-(-bits // size), MAX_DEGREE + 1):
            # A small b is cheaper to multiply by, and one of the first few primes has one.
            primes = [p for p in itertools.islice(_primes(size, m), 4) if (p**m).bit_length() >= bits]
            if primes:
                found.append(min(((p, m, nonresidue(p, m)) for p in primes), key=lambda field: field[2]))
                break
    return found
