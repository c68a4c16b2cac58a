"""Parameter sets as rows of a table."""

import math
from collections.abc import Sequence

from pmns.explain.table import Table
from pmns.representations.systems import PAFF, PMNS, Montgomery, System, polynomial_text


def _columns(system: System) -> dict[str, object]:
    if isinstance(system, PMNS):
        return {
            "n": system.n,
            "E": polynomial_text(system.e),
            "w": system.w,
            "log2 ρ": f"{math.log2(system.rho):.2f}",
            "log2 φ": system.phi_bits,
            "δ": system.delta,
        }
    if isinstance(system, Montgomery):
        return {"limbs": system.n, "radix": system.radix}
    if isinstance(system, PAFF):
        keys = ("degree", "nonresidue", "word", "socle", "reduce", "karatsuba_levels", "incomplete_steps")
        record = system.to_json()
        return {key.replace("_", " "): record[key] for key in keys}
    bases = {"first base": len(system.first), "second base": len(system.second), "width": system.width}
    return {**bases, "extensions": " then ".join(system.extensions)} if system.extensions else {**bases}


def table(named: Sequence[tuple[str, System]]) -> Table:
    """A row for each field. The systems are of one representation."""
    rows = [(name, s.p.bit_length(), s.representation, *_columns(s).values()) for name, s in named]
    return Table("Parameters", ("field", "bits", "repr", *_columns(named[0][1])), rows)
