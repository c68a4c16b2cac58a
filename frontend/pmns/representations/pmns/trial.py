"""Putting one candidate to the compiler. In the search, a `phi_bits` of SPLIT means split doubles."""

from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.representations.pmns import PMNS
from pmns.representations.pmns.lattice import Basis
from pmns.representations.pmns.special import Polynomial, Wrap


class Trial(NamedTuple):
    e: Polynomial
    gamma: int
    outcome: PMNS | str | None
    """The system, or why the compiler refused it. None if the lattice missed the shortlist."""

    @property
    def budget(self) -> int:
        """Its delta, or -1 if it gave no system."""
        return self.outcome.delta if isinstance(self.outcome, PMNS) else -1


class Candidate(NamedTuple):
    p: int
    e: Polynomial
    gamma: int
    basis: Basis
    random_bits: int

    def attempt(self, phi_bits: int, split_bits: int = 0, wrap: Wrap | None = None) -> Trial:
        p, e, gamma, basis, random_bits = self
        try:
            return Trial(
                e, gamma, PMNS.derived(p, gamma, e, basis, phi_bits, None, random_bits, split_bits, wrap)
            )
        except InputError as refusal:
            return Trial(e, gamma, str(refusal))


def roomy_bits(n: int) -> int:
    """The most split bits at which the low parts of four products can be added without a carry."""
    return 53 - (4 * n - 1).bit_length()
