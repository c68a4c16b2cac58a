"""What the words of a value stand for, and what its bound says of them.

These are the definitions that the proofs are about. They are written from each system's parameters, and
share nothing with the compiler. docs/representations.md explains the systems.
"""

from collections.abc import Callable

from pmns.abi.routines import HolderEntry, SystemEntry
from pmns.prove.encodings import limbs, polynomials, residues
from pmns.prove.encodings.model import Encoding
from pmns.prove.errors import Stuck

ELEMENTS = ("mont.limbs", "pmns.poly", "rns.value", "paff.poly")
"""The types that the C functions take."""

_BY_TYPE: dict[str, Callable[[HolderEntry, SystemEntry], Encoding]] = {
    **dict.fromkeys(("mont.limbs", "mont.wide"), limbs.encoding),
    **dict.fromkeys(("pmns.poly", "pmns.digits", "pmns.wide", "pmns.long"), polynomials.pmns),
    **dict.fromkeys(("paff.poly", "paff.wide"), polynomials.paff),
    **dict.fromkeys(("rns.value", "rns.wide"), residues.encoding),
}


def encoding(holder: HolderEntry, system: SystemEntry) -> Encoding:
    if holder.type not in _BY_TYPE or system.parameters.representation == "sbmm":
        raise Stuck(f"the prover does not know what a {holder.type} of this system stands for")
    return _BY_TYPE[holder.type](holder, system)
