"""The PMNS search: every polynomial E of the papers' families, and every root of it.

A special prime also has the polynomials of `special`. Throughout, a `phi_bits` of SPLIT means split doubles.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from flint import fmpz_mod_poly_ctx, fmpz_poly

from pmns.base.errors import InputError
from pmns.ir.targets import Target
from pmns.representations.pmns import PMNS, SPLIT, large, lattice, special
from pmns.representations.pmns.special import Polynomial, Wrap
from pmns.representations.system import MAX_SIDE_BY_SIDE, Needs

MAX_EXHAUSTIVE_BITS = 768
"""Larger primes go to `large`."""
MAX_DEGREE = 96
MAX_DELTA = 65535
MAX_LAMBDA = 8
MAX_SPLIT_DEGREE = 32
MAX_PLAIN_DEGREE = 8
MAX_DENSE_BITS = 44
"""In split doubles, no coefficient of a set that is not linear holds more of p."""
AMPLE_DELTA = 5
"""Curve formulas gain next to nothing from a larger budget."""
SHORTLIST = 4
"""How many lattices of one degree are improved and put to the compiler."""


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


class Trial(NamedTuple):
    e: Polynomial
    gamma: int
    outcome: PMNS | str | None
    """The system, or why the compiler refused it. None if the lattice missed the shortlist."""


def _trial(
    p: int,
    e: Polynomial,
    gamma: int,
    basis: lattice.Basis,
    phi_bits: int,
    random_bits: int,
    split_bits: int = 0,
    wrap: Wrap | None = None,
) -> Trial:
    try:
        return Trial(
            e, gamma, PMNS.derived(p, gamma, e, basis, phi_bits, None, random_bits, split_bits, wrap)
        )
    except InputError as refusal:
        return Trial(e, gamma, str(refusal))


def _roomy_bits(n: int) -> int:
    """The most split bits at which the low parts of four products can be added without a carry."""
    return 53 - (4 * n - 1).bit_length()


def _budget(trial: Trial) -> int:
    return trial.outcome.delta if isinstance(trial.outcome, PMNS) else -1


@cache
def _linear(p: int, n: int, phi_bits: int, random_bits: int) -> list[Trial]:
    """Those whose reduction takes time linear in n, with the largest budget first."""
    found = []
    for e, gamma in special.polynomials(p, n):
        basis = lattice.reduced_basis(p, gamma, n)
        if phi_bits != SPLIT:
            found.append(_trial(p, e, gamma, basis, phi_bits, random_bits))
            continue
        # A high part folds in one step if its unit is a small multiple of each diagonal entry.
        least = (max(max(map(abs, row)) for row in basis) - 1).bit_length()
        split_bits = min(max(least, min(_roomy_bits(n), gamma.bit_length() + 8), 16), SPLIT)
        found.append(_trial(p, e, gamma, basis, 0, random_bits, split_bits))
    if phi_bits == SPLIT and max(map(_budget, found), default=-1) < 0 and (form := special.wrapped(p, n)):
        e, gamma, wrap = form
        basis, least = lattice.reduced_basis(p, gamma, n), gamma.bit_length() - 1
        # A larger unit leaves more room in the high parts, and less in the low ones.
        units = (max(least + more, 16) for more in range(3))
        found.append(
            max((_trial(p, e, gamma, basis, 0, random_bits, bits, wrap) for bits in units), key=_budget)
        )
    return sorted(found, key=_budget, reverse=True)


def is_linear(system: PMNS) -> bool:
    return bool(system.wrap) or (system.e, system.gamma) in special.polynomials(system.p, system.n)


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
        _trial(p, e, gamma, lattice.improve(basis), phi_bits, random_bits, SPLIT * (phi_bits == SPLIT))
        for _, e, gamma, basis in ranked[:SHORTLIST]
    ]
    return found + [Trial(e, gamma, None) for _, e, gamma, _ in ranked[SHORTLIST:]]


def of_degree(p: int, n: int, phi_bits: int, random_bits: int = 0) -> list[PMNS]:
    """The sound systems with n coefficients: linear ones first, monic before others, then by budget."""
    systems = [t.outcome for t in trials(p, n, phi_bits, random_bits) if isinstance(t.outcome, PMNS)]
    return sorted(
        systems, key=lambda s: (not is_linear(s), s.e[-1] != 1, -s.delta, sum(map(bool, s.e)), s.w, s.rho)
    )


def degrees(p: int, phi_bits: int, delta: int = 0) -> Iterator[int]:
    """Those that might work. A column sum is at least p^(1/n), and w at least n."""
    for n in range(2, (MAX_SPLIT_DEGREE if phi_bits == SPLIT else MAX_DEGREE) + 1):
        size, weight = math.log2(p) / n, math.log2(n * (delta + 1) ** 2)
        if phi_bits == SPLIT and (special.polynomials(p, n) or special.wrapped(p, n)):
            size -= 4  # Folding has the range of a double, and its column sums are small.
        if size + weight <= phi_bits - 1 if phi_bits else 2 * (size - 1) + weight <= 53:
            yield n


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


def _shortest(p: int, phi_bits: int, possible: list[int], random_bits: int, count: int) -> list[PMNS]:
    """The best `count` of the least degree, and the best of the next."""
    found: list[PMNS] = []
    for n in possible:
        systems = of_degree(p, n, phi_bits, random_bits)
        if found:
            return found + systems[:1]
        found = systems[:count]
    return found


def _split_candidates(p: int, possible: list[int], random_bits: int) -> list[PMNS]:
    """The linear sets of the two least degrees that have any, and the others unless they are no shorter."""
    linear: list[PMNS] = []
    for n in possible:
        if n > (linear[0].n + 1 if linear else 2 * possible[0]):
            break
        linear += (t.outcome for t in _linear(p, n, SPLIT, random_bits) if isinstance(t.outcome, PMNS))
    if linear and math.log2(p) > MAX_DENSE_BITS * (linear[0].n - 1):
        return linear
    return list(dict.fromkeys([*map(_relaxed, _shortest(p, SPLIT, possible, random_bits, 1)), *linear]))


def candidates(p: int, phi_bits: int, max_degree: int, random_bits: int = 0) -> list[PMNS]:
    """What the planner is asked to price: the best two of the least degree, the best of the next, and of
    the linear ones the two shortest with a monic E, and the shortest with another."""
    if p.bit_length() > MAX_EXHAUSTIVE_BITS:
        # Room for r random bits takes about as much budget as (delta + 1)^2 = 2^r.
        s = large.smallest(p, phi_bits, math.isqrt(1 << random_bits))
        return [PMNS.derived(p, s.gamma, s.e, s.g, phi_bits, None, random_bits)]
    possible = [n for n in degrees(p, phi_bits) if n <= max_degree]
    if phi_bits == SPLIT:
        return _split_candidates(p, possible, random_bits)
    found = _shortest(p, phi_bits, possible, random_bits, 2)
    for monic, count in ((True, 2), (False, 1)):
        linear = (
            trial.outcome
            for n in possible
            if n <= 2 * possible[0] and any((e[-1] == 1) == monic for e, _ in special.polynomials(p, n))
            for trial in _linear(p, n, phi_bits, random_bits)
            if (trial.e[-1] == 1) == monic and isinstance(trial.outcome, PMNS)
        )
        found += itertools.islice(linear, count)
    return list(dict.fromkeys(found))


def _relaxed(system: PMNS) -> PMNS:
    """In split doubles a smaller phi saves carries. The square of the budget shrinks with it."""
    if system.phi_bits != SPLIT:
        return system
    for bits in (_roomy_bits(system.n), _roomy_bits(system.n) + 2):
        if bits < SPLIT and (system.delta + 1) ** 2 >> SPLIT - bits >= (AMPLE_DELTA + 1) ** 2:
            trial = _trial(system.p, system.e, system.gamma, system.g, bits, system.random_bits, bits)
            if isinstance(trial.outcome, PMNS):
                return trial.outcome
    return system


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
