"""Where an example of 0.1.0 found `rns`. New programs use `pmns.find_system`."""

from types import SimpleNamespace

from pmns.representations.rns import RNS, candidates, smallest
from pmns.representations.sbmm import find_prime, recover

rns = SimpleNamespace(
    RNS=RNS, candidates=candidates, smallest=smallest, find_prime=find_prime, recover=recover
)

__all__ = ["rns"]
