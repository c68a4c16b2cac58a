"""The sets whose basis is a chain of carries, so that an exact reduction takes time linear in n."""

from functools import cache

from pmns.representations.pmns import PMNS, SPLIT, lattice, special
from pmns.representations.pmns.trial import Candidate, Trial, roomy_bits

MIN_SPLIT_BITS = 16


def _folded(candidate: Candidate) -> Trial:
    """A high part folds in one step if its unit is a small multiple of each diagonal entry."""
    least = (max(abs(entry) for row in candidate.basis for entry in row) - 1).bit_length()
    ample = min(roomy_bits(len(candidate.basis)), candidate.gamma.bit_length() + 8)
    return candidate.attempt(0, min(max(least, ample, MIN_SPLIT_BITS), SPLIT))


def _wrapped(candidate: Candidate, wrap: special.Wrap) -> Trial:
    """A larger unit leaves more room in the high parts, and less in the low ones."""
    least = min(max(candidate.gamma.bit_length() - 1, MIN_SPLIT_BITS), SPLIT)
    trials = (candidate.attempt(0, bits, wrap) for bits in range(least, min(least + 2, SPLIT) + 1))
    return max(trials, key=lambda trial: trial.budget)


@cache
def sparse(p: int, n: int, phi_bits: int, random_bits: int) -> list[Trial]:
    """What the form of a special prime gives, with the largest budget first."""

    def candidate(e: special.Polynomial, gamma: int) -> Candidate:
        return Candidate(p, e, gamma, lattice.reduced_basis(p, gamma, n), random_bits)

    candidates = [candidate(*each) for each in special.polynomials(p, n)]
    found = [_folded(each) if phi_bits == SPLIT else each.attempt(phi_bits) for each in candidates]
    if phi_bits == SPLIT and all(trial.budget < 0 for trial in found) and (form := special.wrapped(p, n)):
        found.append(_wrapped(candidate(*form[:2]), form[2]))
    return sorted(found, key=lambda trial: -trial.budget)


@cache
def tabled(p: int, n: int, random_bits: int) -> Trial:
    """What any prime has, in split doubles."""
    return _wrapped(Candidate(p, *special.in_digits(p, n), random_bits), "table")


def is_sparse(system: PMNS) -> bool:
    if system.wrap:
        return system.wrap != "table"
    return (system.e, system.gamma) in special.polynomials(system.p, system.n)
