"""The PMNS search: every polynomial E of the papers' families, and every root of it.

A special prime may also be a polynomial in a power of two, which gives a sparse basis.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from flint import fmpz_mod_poly_ctx, fmpz_poly

from pmns.base.errors import InputError
from pmns.ir.targets import Target
from pmns.representations.pmns import PMNS, large, lattice
from pmns.representations.system import MAX_SIDE_BY_SIDE, Needs

MAX_EXHAUSTIVE_BITS = 768
"""Larger primes go to `large`."""
MAX_DEGREE = 96
MAX_DELTA = 65535
MAX_LAMBDA = 8
MAX_DIGIT = 1 << 12
SHORTLIST = 4
"""How many lattices of one degree are improved and put to the compiler."""

Polynomial = tuple[int, ...]


def families(n: int) -> list[Polynomial]:
    """The irreducible ones of Table 2 in Dosso et al., "PMNS arithmetic for elliptic curve cryptography"."""

    def monic(terms: dict[int, int]) -> Polynomial:
        return (*(terms.get(degree, 0) for degree in range(n)), 1)

    found = [monic({0: sign * size}) for size in range(1, MAX_LAMBDA + 1) for sign in (-1, 1)]
    found += [monic({0: constant, 1: linear}) for constant in (-1, 1) for linear in (-1, 1)]
    if n % 2 == 0:
        found += [monic({0: 1, n // 2: sign}) for sign in (-1, 1)]
        found.append(monic(dict.fromkeys(range(0, n, 2), 1)))
    found.append(monic({degree: (-1) ** (n - degree) for degree in range(n)}))
    found.append(monic(dict.fromkeys(range(n), 1)))
    # A factor of E is a very short lattice vector, which forces the others to be long.
    return [e for e in dict.fromkeys(found) if [power for _, power in fmpz_poly(list(e)).factor()[1]] == [1]]


def _mean_weight(e: Polynomial) -> float:
    """How many products of coefficients go into one coefficient of A B mod E, on average."""
    n, modulus = len(e) - 1, fmpz_poly(list(e))
    rows = ((fmpz_poly([0] * k + [1]) % modulus).coeffs() for k in range(2 * n - 1))
    return sum((n - abs(n - 1 - k)) * sum(abs(int(c)) for c in row) for k, row in enumerate(rows)) / n


@cache
def _lattices(p: int, n: int) -> list[tuple[float, Polynomial, int, lattice.Basis]]:
    ring = fmpz_mod_poly_ctx(p)
    return [
        (_mean_weight(e), e, gamma, lattice.reduced_basis(p, gamma, n))
        for e in families(n)
        for gamma in sorted(int(root) for root, _ in ring(list(e)).roots())
    ]


def _special(p: int, n: int) -> tuple[Polynomial, int] | None:
    """E and gamma = 2^k with E(gamma) = 2^j p, if the signed digits of that are small."""
    k = -(-(p - (p >> 2)).bit_length() // n)
    gamma, digits = 1 << k, []
    rest = p << k * n - (p - (p >> 2)).bit_length()
    for _ in range(n):
        digits.append((rest + gamma // 2) % gamma - gamma // 2)
        rest = (rest - digits[-1]) >> k
    return ((*digits, 1), gamma) if rest == 1 and max(map(abs, digits)) < min(MAX_DIGIT, k * k) else None


class Trial(NamedTuple):
    e: Polynomial
    gamma: int
    outcome: PMNS | str | None
    """The system, or why the compiler refused it. None if the lattice missed the shortlist."""


def _trial(p: int, e: Polynomial, gamma: int, basis: lattice.Basis, phi_bits: int, random_bits: int) -> Trial:
    try:
        return Trial(e, gamma, PMNS.derived(p, gamma, e, basis, phi_bits, None, random_bits))
    except InputError as refusal:
        return Trial(e, gamma, str(refusal))


@cache
def _linear(p: int, n: int, phi_bits: int, random_bits: int) -> list[Trial]:
    """The lattice holds each gamma X^i - X^(i + 1), so a reduction takes time linear in n."""
    if not (special := _special(p, n)):
        return []
    return [_trial(p, *special, lattice.reduced_basis(p, special[1], n), phi_bits, random_bits)]


@cache
def trials(p: int, n: int, phi_bits: int, random_bits: int = 0) -> list[Trial]:
    """What became of each root of each E of degree n, the most promising first."""
    # The budget goes as 1/(w norm), or as 1/(w norm^2) when products must be exact.
    ranked = sorted(
        _lattices(p, n), key=lambda entry: entry[0] * lattice.norm(entry[3]) ** (1 if phi_bits else 2)
    )
    found = _linear(p, n, phi_bits, random_bits)
    ranked = [entry for entry in ranked if all(entry[1:3] != trial[:2] for trial in found)]
    found = found + [
        _trial(p, e, gamma, lattice.improve(basis), phi_bits, random_bits)
        for _, e, gamma, basis in ranked[:SHORTLIST]
    ]
    return found + [Trial(e, gamma, None) for _, e, gamma, _ in ranked[SHORTLIST:]]


def of_degree(p: int, n: int, phi_bits: int, random_bits: int = 0) -> list[PMNS]:
    """The sound systems with n coefficients: a linear one first, then by the largest budget."""
    systems = [t.outcome for t in trials(p, n, phi_bits, random_bits) if isinstance(t.outcome, PMNS)]
    return sorted(
        systems, key=lambda s: ((s.e, s.gamma) != _special(p, n), -s.delta, sum(map(bool, s.e)), s.w, s.rho)
    )


def degrees(p: int, phi_bits: int, delta: int = 0) -> Iterator[int]:
    """Those that might work. A column sum is at least p^(1/n), and w at least n."""
    for n in range(2, MAX_DEGREE + 1):
        size, weight = math.log2(p) / n, math.log2(n * (delta + 1) ** 2)
        if size + weight <= phi_bits - 1 if phi_bits else 2 * (size - 1) + weight <= 53:
            yield n


def smallest(p: int, phi_bits: int = 64, delta: int = 0) -> PMNS:
    """The system with the fewest coefficients whose budget is at least `delta`."""
    if not 0 <= delta <= MAX_DELTA:
        raise InputError(f"--delta must be from 0 to {MAX_DELTA}, not {delta}")
    if p.bit_length() > MAX_EXHAUSTIVE_BITS:
        return large.smallest(p, phi_bits, delta)
    for n in degrees(p, phi_bits, delta):
        for system in of_degree(p, n, phi_bits):
            if system.delta >= delta:
                return system
    raise InputError(f"no PMNS of up to {MAX_DEGREE} coefficients has δ = {delta} with --phi {phi_bits}")


def candidates(p: int, phi_bits: int, max_degree: int, random_bits: int = 0) -> list[PMNS]:
    """What the planner is asked to price: the best two of the least degree, the best of the next, and the
    two shortest linear ones."""
    if p.bit_length() > MAX_EXHAUSTIVE_BITS:
        # Room for r random bits takes about as much budget as (delta + 1)^2 = 2^r.
        s = large.smallest(p, phi_bits, math.isqrt(1 << random_bits))
        return [PMNS.derived(p, s.gamma, s.e, s.g, phi_bits, None, random_bits)]
    possible = [n for n in degrees(p, phi_bits) if n <= max_degree]
    found: list[PMNS] = []
    for n in possible:
        systems = of_degree(p, n, phi_bits, random_bits)
        if found:
            found += systems[:1]
            break
        found = systems[:2]
    linear = (
        t.outcome for n in possible if n <= 2 * possible[0] for t in _linear(p, n, phi_bits, random_bits)
    )
    return list(dict.fromkeys([*found, *itertools.islice((s for s in linear if isinstance(s, PMNS)), 2)]))


def offers(needs: Needs, target: Target, count: int) -> list[PMNS]:
    """The candidates of each arithmetic that suits the target."""

    def of(phi_bits: int, max_degree: int = MAX_DEGREE) -> list[PMNS]:
        return candidates(needs.p, phi_bits, max_degree, needs.random_bits)

    wide = needs.floating_point and target.lanes == 8
    if needs.p.bit_length() > MAX_EXHAUSTIVE_BITS:  # Each search is long: make only the one that wins.
        return of(52 if wide else 64)
    found = of(64) + (of(52) if wide else [])
    if count > 1 and target.lanes > 1 and not (wide and target.has_multiplier52):
        found += of(0 if needs.floating_point else 32, MAX_SIDE_BY_SIDE)
    return found
