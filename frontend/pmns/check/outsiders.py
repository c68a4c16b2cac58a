"""Points of a curve that lie outside its subgroup, and that a quick test of membership may let through."""

from collections.abc import Iterator

from pmns.check.group_cases import Affine, Law

SMALL_ORDERS = 3
_LARGEST_ORDER = 3000


def _small_primes(cofactor: int) -> Iterator[int]:
    for divisor in range(2, _LARGEST_ORDER):
        if cofactor % divisor == 0:
            yield divisor
        while cofactor % divisor == 0:
            cofactor //= divisor


def of(law: Law[Affine], cofactor: int, random: Affine, member: Affine) -> list[Affine]:
    """The part of a random point that is outside, its parts of small prime order, and those plus a member."""
    outside = law.multiply(law.order, random)
    found = [outside]
    for prime in list(_small_primes(cofactor))[:SMALL_ORDERS]:
        rest = cofactor
        while rest % prime == 0:
            rest //= prime
        point = law.multiply(rest, outside)
        for _ in range(cofactor.bit_length()):
            point = law.multiply(prime, point) or point
        found += [point, point and law.add(point, member)]
    return [point for point in dict.fromkeys(found) if point]
