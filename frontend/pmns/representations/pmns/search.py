"""The PMNS search: every polynomial E of the papers' families, and every root of it.

A special prime also has the sets of `linear`.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cache

from flint import fmpz_mod_poly_ctx, fmpz_poly

from pmns.base.errors import InputError
from pmns.ir.targets import Target
from pmns.representations.pmns import PMNS, SPLIT, large, lattice, linear, special
from pmns.representations.pmns.special import Polynomial
from pmns.representations.pmns.trial import Candidate, Trial, roomy_bits
from pmns.representations.system import MAX_SIDE_BY_SIDE, Needs

MAX_EXHAUSTIVE_BITS = 768
"""Larger primes go to `large`."""
MAX_DEGREE = 96
MAX_DELTA = 65535
MAX_LAMBDA = 8
MAX_SPLIT_DEGREE = 32
MAX_PLAIN_DEGREE = 8
AMPLE_DELTA = 5
"""Curve formulas gain next to nothing from a larger budget."""
SHORTLIST = 4
"""How many lattices of one degree are improved and put to the compiler."""


def families(n: int) -> list[Polynomial]:
    """The irreducible ones of Table 2 in Dosso et al., "PMNS arithmetic for elliptic curve cryptography"."""

    def monic(terms: dict[int, int]) -> Polynomial:
        return (*(terms.get(degree, 0) for degree in range(n)), 1)

    found = [monic({0: sign * size}) for size in range(1, MAX_LAMBDA + 1) for sign in (-1, 1)]
    found += [monic({0: constant, 1: first}) for constant in (-1, 1) for first in (-1, 1)]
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


@cache
def trials(p: int, n: int, phi_bits: int, random_bits: int = 0) -> list[Trial]:
    """What became of each root of each E of degree n, the most promising first."""
    found, is_split = linear.sparse(p, n, phi_bits, random_bits), phi_bits == SPLIT
    if is_split and all(trial.budget < 0 for trial in found):
        found = [*found, linear.tabled(p, n, random_bits)]
    # The budget goes as 1/(w norm), or as 1/(w norm^2) when products must be exact.
    ranked = sorted(
        _lattices(p, n) if has_lattices(p, n, phi_bits) else [],
        key=lambda entry: entry[0] * lattice.norm(entry[3]) ** (1 if phi_bits else 2),
    )
    ranked = [entry for entry in ranked if all(entry[1:3] != trial[:2] for trial in found)]
    found = found + [
        Candidate(p, e, gamma, lattice.improve(basis), random_bits).attempt(phi_bits, SPLIT * is_split)
        for _, e, gamma, basis in ranked[:SHORTLIST]
    ]
    return found + [Trial(e, gamma, None) for _, e, gamma, _ in ranked[SHORTLIST:]]


def of_degree(p: int, n: int, phi_bits: int, random_bits: int = 0) -> list[PMNS]:
    """The sound systems with n coefficients: sparse ones first and a table last, and then by budget."""

    def rank(s: PMNS) -> tuple[int, ...]:
        kind = not linear.is_sparse(s), s.wrap == "table", s.e[-1] != 1
        return *kind, -s.delta, sum(map(bool, s.e)), s.w, s.rho

    return sorted(_systems(trials(p, n, phi_bits, random_bits)), key=rank)


def _systems(tried: Iterable[Trial]) -> Iterator[PMNS]:
    return (trial.outcome for trial in tried if isinstance(trial.outcome, PMNS))


def has_lattices(p: int, n: int, phi_bits: int, delta: int = 0) -> bool:
    """Whether a general basis might work. A column sum is at least p^(1/n), and w at least n."""
    size, weight = math.log2(p) / n, math.log2(n * (delta + 1) ** 2)
    return size + weight <= phi_bits - 1 if phi_bits else 2 * (size - 1) + weight <= 53


def degrees(p: int, phi_bits: int, delta: int = 0) -> Iterator[int]:
    """Those that might work."""
    if phi_bits == SPLIT:
        return (n for n in range(2, MAX_SPLIT_DEGREE + 1) if p.bit_length() < SPLIT * n)
    return (n for n in range(2, MAX_DEGREE + 1) if has_lattices(p, n, phi_bits, delta))


def smallest(p: int, phi_bits: int = 64, delta: int = 0) -> PMNS:
    """The system with the fewest coefficients whose budget is at least `delta`."""
    if not 0 <= delta <= MAX_DELTA:
        raise InputError(f"--delta must be from 0 to {MAX_DELTA}, not {delta}")
    if p.bit_length() > MAX_EXHAUSTIVE_BITS:
        if phi_bits == SPLIT:
            raise InputError(
                f"--phi {SPLIT} takes primes of up to {MAX_EXHAUSTIVE_BITS} bits, not {p.bit_length()}"
            )
        return large.smallest(p, phi_bits, delta)
    for n in degrees(p, phi_bits, delta):
        for system in of_degree(p, n, phi_bits):
            if system.delta >= delta:
                return system
    most = MAX_SPLIT_DEGREE if phi_bits == SPLIT else MAX_DEGREE
    raise InputError(f"no PMNS of up to {most} coefficients has δ = {delta} with --phi {phi_bits}")


def _shortest(by_degree: Iterable[list[PMNS]], count: int) -> list[PMNS]:
    """The first `count` of the least degree that has any, and the first of the next."""
    found: list[PMNS] = []
    for systems in by_degree:
        if found:
            return found + systems[:1]
        found = systems[:count]
    return found


def _relaxed(system: PMNS) -> PMNS:
    """In split doubles a smaller phi saves carries. The square of the budget shrinks with it."""
    candidate = Candidate(system.p, system.e, system.gamma, system.g, system.random_bits)
    smaller = (bits for bits in (roomy_bits(system.n), roomy_bits(system.n) + 2) if bits < SPLIT)
    ample = (bits for bits in smaller if (system.delta + 1) ** 2 >> SPLIT - bits >= (AMPLE_DELTA + 1) ** 2)
    return next(_systems(candidate.attempt(bits, bits) for bits in ample), system)


def _split_candidates(p: int, possible: list[int], random_bits: int) -> list[PMNS]:
    """The sparse sets of two degrees. If there is no short one, also a table and two lattices."""
    sparse: list[PMNS] = []
    for n in possible:
        if n > (sparse[0].n + 1 if sparse else possible[0] * 3 // 2):
            break
        sparse += _systems(linear.sparse(p, n, SPLIT, random_bits))
    if sparse and sparse[0].n <= possible[0] + 1:
        return sparse
    table = itertools.islice(_systems(linear.tabled(p, n, random_bits) for n in possible[:3]), 1)
    lattices = ([s for s in of_degree(p, n, SPLIT, random_bits) if s.phi_bits] for n in possible)
    return [*sparse, *table, *map(_relaxed, _shortest(lattices, 1))]


def candidates(p: int, phi_bits: int, max_degree: int, random_bits: int = 0) -> list[PMNS]:
    """What the planner is asked to price: the best two of the least degree, the best of the next, and of
    the sparse ones the two shortest with a monic E, and the shortest with another."""
    if p.bit_length() > MAX_EXHAUSTIVE_BITS:
        # Room for r random bits takes about as much budget as (delta + 1)^2 = 2^r.
        s = large.smallest(p, phi_bits, math.isqrt(1 << random_bits))
        return [PMNS.derived(p, s.gamma, s.e, s.g, phi_bits, None, random_bits)]
    possible = [n for n in degrees(p, phi_bits) if n <= max_degree]
    if phi_bits == SPLIT:
        return _split_candidates(p, possible, random_bits)
    found = _shortest((of_degree(p, n, phi_bits, random_bits) for n in possible), 2)
    for monic, count in ((True, 2), (False, 1)):
        sparse = _systems(
            trial
            for n in possible
            if n <= 2 * possible[0] and any((e[-1] == 1) == monic for e, _ in special.polynomials(p, n))
            for trial in linear.sparse(p, n, phi_bits, random_bits)
            if (trial.e[-1] == 1) == monic
        )
        found += itertools.islice(sparse, count)
    return list(dict.fromkeys(found))


def offers(needs: Needs, target: Target, count: int) -> list[PMNS]:
    """The candidates of each arithmetic that suits the target."""

    def of(phi_bits: int, max_degree: int = MAX_DEGREE) -> list[PMNS]:
        return candidates(needs.p, phi_bits, max_degree, needs.random_bits)

    wide = needs.floating_point and target.lanes == 8
    if needs.p.bit_length() > MAX_EXHAUSTIVE_BITS:  # Each search is long: make only the one that wins.
        return of(52 if wide else 64)
    found = of(64) + (of(52) if wide else [])
    if count > 1 and target.lanes > 1 and not (wide and target.has_multiplier52):
        # Products that are exact in one double win only while they take few more coefficients.
        found += of(SPLIT) + of(0, MAX_PLAIN_DEGREE) if needs.floating_point else of(32, MAX_SIDE_BY_SIDE)
    return found
