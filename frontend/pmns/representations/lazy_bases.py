"""The search for the two bases of a lazy RNS, whose moduli must each have a certain square root."""

import itertools
import math
import operator
from collections.abc import Iterator
from functools import cache, reduce

from flint import fmpz

MIN_WIDTH, MAX_WIDTH, MAX_CHANNELS = 40, 50, 16
LEAST_ROOM, AMPLE_ROOM = 9, 20
"""The bits by which a base's product exceeds p: for a few dozen products in a sum, and for any formula."""
MAX_BITS = MAX_WIDTH * MAX_CHANNELS - LEAST_ROOM


def sizes(p: int) -> list[tuple[int, int]]:
    """The channels in a base and their widths, with the most room for the integer first.

    Each bit less in the width doubles the terms that a factor may have before its words need a trim.
    """
    bits = p.bit_length()
    n = -(-(bits + LEAST_ROOM) // MAX_WIDTH)
    ample = min(max(-(-(bits + AMPLE_ROOM) // n), MIN_WIDTH), MAX_WIDTH)
    narrower = ample == MAX_WIDTH and (ample - 1) * n >= bits + LEAST_ROOM
    return [(n, ample), *[(n, ample - 1)] * narrower] if n <= MAX_CHANNELS else []


def _primes(width: int, taken: int) -> Iterator[int]:
    """Those that are 3 modulo 4, for which a square root is one power."""
    return (m for m in itertools.count((1 << width) - 1, -4) if fmpz(m).is_prime() and taken % m)


def _is_square(value: int, prime: int) -> bool:
    return int(fmpz(value).jacobi(prime)) == 1


def _base(width: int, n: int, factor: int) -> tuple[int, ...]:
    """n primes, such that modulo each, `factor` times the others is a square. About one set in 2^n is."""
    pool: list[int] = []
    nonsquares: list[int] = []
    """For each prime, a bit for each other prime modulo which it is no square."""
    wanted, primes = 0, _primes(width, factor)
    while True:
        last, prime = len(pool), next(primes)
        for i, other in enumerate(pool):
            nonsquares[i] |= (not _is_square(other, prime)) << last
        nonsquares.append(sum((not _is_square(prime, other)) << i for i, other in enumerate(pool)))
        wanted |= (not _is_square(factor, prime)) << last
        pool.append(prime)
        for chosen in itertools.combinations(range(last), n - 1):
            wrong = reduce(operator.xor, map(nonsquares.__getitem__, chosen), nonsquares[last] ^ wanted)
            if not any(wrong >> i & 1 for i in (last, *chosen)):
                return *(pool[i] for i in chosen), prime


@cache
def offsets(p: int, n: int, width: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The c of each modulus 2^width - c, in each base."""
    first = _base(width, n, -p)
    second = _base(width, n, math.prod(first) * p * p)  # The square keeps p itself out of the base.
    return tuple((1 << width) - m for m in first), tuple((1 << width) - m for m in second)
