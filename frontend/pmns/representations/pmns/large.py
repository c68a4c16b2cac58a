"""The PMNS search for large primes, where one lattice takes seconds.

It starts at the degree that a model of LLL predicts and goes up, trying only the lightest E.
Lattices are reduced on all cores but are judged in a fixed order, so the result is the same anywhere.
"""

import itertools
import math
import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpz_mod_poly_ctx, fmpz_poly

from pmns.base.errors import InputError
from pmns.base.progress import QUIET_SECONDS, progress
from pmns.representations import cache
from pmns.representations.pmns import PMNS, lattice

MAX_DEGREE = 256
CACHE_VERSION = 1
"""Part of each cache key. Raise it whenever the search may give another result."""

Found = tuple[int, tuple[int, ...], lattice.Basis]


def _is_plausible(p: int, n: int, phi_bits: int, delta: int) -> bool:
    """Hopefully: improved LLL bases have a norm of a little over p^(1/n) 0.8 sqrt(n) 1.016^n."""
    norm = math.log2(p) / n + math.log2(0.8 * math.sqrt(n)) + 0.023 * n
    return norm + math.log2(1.5 * n * (delta + 1) ** 2) + 1 <= phi_bits


def root(p: int, e: tuple[int, ...]) -> int | None:
    n = len(e) - 1
    if not any(e[1:n]):
        common = math.gcd(n, p - 1)
        if pow(-e[0], (p - 1) // common, p) != 1:
            return None
        if math.gcd(n, (p - 1) // common) == 1:
            return pow(-e[0], pow(n, -1, (p - 1) // common), p)
    return min((int(root) for root, _ in fmpz_mod_poly_ctx(p)(list(e)).roots()), default=None)


def _lattice(task: tuple[int, int]) -> Found | None:
    """For the first E of degree n that has a root. A binomial's is cheap to find, and its products split."""
    p, n = task
    for constant, linear in ((-2, 0), (2, 0), (-1, -1), (1, 1), (-3, 0), (3, 0)):
        e = (constant, linear, *[0] * (n - 2), 1)
        if len(fmpz_poly(list(e)).factor()[1]) == 1 and (gamma := root(p, e)) is not None:
            return gamma, e, lattice.improve(lattice.reduced_basis(p, gamma, n))
    return None


def _lattices(p: int, degrees: list[int], title: str) -> Iterator[Found]:
    # The workers ignore Ctrl-C. It reaches this process, which ends them as it leaves the block.
    cores = min(len(os.sched_getaffinity(0)), 8)
    workers = multiprocessing.get_context("fork").Pool(cores, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with workers, progress(title) as report:
        results = workers.imap(_lattice, [(p, n) for n in degrees])
        for n in degrees:
            for _ in itertools.count():
                report(f"reducing a lattice of degree {n}")
                with suppress(multiprocessing.TimeoutError):
                    found = results.next(QUIET_SECONDS)
                    break
            if found:
                yield found


def smallest(p: int, phi_bits: int, delta: int) -> PMNS:
    key = f"pmns {CACHE_VERSION} {p} {phi_bits} {delta}"
    with suppress(InputError, TypeError, ValueError):
        gamma, e, rows = cache.read(key)
        return PMNS.derived(p, gamma, tuple(e), tuple(map(tuple, rows)), phi_bits, delta)
    degrees = [n for n in range(2, MAX_DEGREE + 1) if _is_plausible(p, n, phi_bits, delta)]
    degrees = [n for n in degrees if n <= degrees[0] * 5 // 4 + 8]  # Past that, the degree is not at fault.
    for found in _lattices(p, degrees, f"searching for a PMNS with φ = 2^{phi_bits}") if degrees else ():
        with suppress(InputError):
            system = PMNS.derived(p, *found, phi_bits, delta)
            cache.write(key, found)
            return system
    raise InputError(f"no PMNS has δ = {delta} with --phi {phi_bits} for a prime of {p.bit_length()} bits")
