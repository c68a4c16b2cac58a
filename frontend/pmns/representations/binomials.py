"""Which binomials X^m - b are irreducible modulo p."""

import itertools

from flint import fmpz, nmod_poly

from pmns.base.errors import InputError

MAX_DEGREE = 128
MAX_PRIME_BITS = 64


def prime_factors(m: int) -> list[int]:
    return [int(prime) for prime, _ in fmpz(m).factor()]


def _obstacle(p: int, m: int) -> str | None:
    """Why no binomial of degree m is irreducible, if none is."""
    for prime in prime_factors(m):
        if (p - 1) % prime:
            return f"{prime} divides the degree but not p - 1"
    return "4 divides the degree but not p - 1" if m % 4 == 0 and p % 4 != 1 else None


def _is_irreducible(p: int, m: int, b: int) -> bool:
    _, factors = nmod_poly([-b % p, *[0] * (m - 1), 1], p).factor()
    return bool(factors[0][0].degree() == m)


def _smallest(p: int, m: int) -> int:
    # Factoring is slow, and an r-th power, for a prime r that divides m, cannot pass it.
    primes = prime_factors(m)
    hopeful = (b for b in itertools.count(2) if all(pow(b, (p - 1) // r, p) != 1 for r in primes))
    return next(b for b in hopeful if _is_irreducible(p, m, b))


def nonresidue(p: int, m: int, given: int | None = None) -> int:
    """The b of X^m - b: `given`, checked, or else the smallest. A prime field has 0."""
    if not 1 <= m <= MAX_DEGREE:
        raise InputError(f"--degree must be from 1 to {MAX_DEGREE}, not {m}")
    if p.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"--degree needs a prime below 2^{MAX_PRIME_BITS}, but p has {p.bit_length()} bits")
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
