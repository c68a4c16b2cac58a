"""What the search tried on its way to a set, and why each lattice lost."""

import re
from collections.abc import Callable, Iterator, Mapping

from pmns.representations.pmns import PMNS, polynomial_text, search
from pmns.representations.system import SearchLog

Row = tuple[object, ...]


def _degree(p: int, n: int, phi_bits: int, judge: Callable[[PMNS], str]) -> Iterator[Row]:
    trials = search.trials(p, n, phi_bits, 0)
    for system in search.of_degree(p, n, phi_bits):
        yield n, system.e_text, system.delta, judge(system)
    for trial in trials:
        if isinstance(trial.outcome, str):
            # The compiler restates the whole condition before it says which part failed.
            cause = re.sub(r"^the set fails at delta = 0: no bound.*?; ", "even at δ = 0, ", trial.outcome)
            yield n, polynomial_text(trial.e), None, f"refused: {cause}"
    if dropped := sum(trial.outcome is None for trial in trials):
        yield (
            n,
            f"{dropped} more",
            None,
            f"not tried: w times the basis's norm is past the best {search.SHORTLIST}",
        )
    rootless = len(set(search.families(n)) - {trial.e for trial in trials})
    if rootless and search.has_lattices(p, n, phi_bits):
        yield n, f"{rootless} more", None, "no root modulo p"


def _search_rows(p: int, phi_bits: int, kept: Mapping[PMNS, str], delta: int) -> list[Row]:
    """The search up to the last degree of `kept`, the systems that it returned, each with its fate."""
    if p.bit_length() > search.MAX_EXHAUSTIVE_BITS:
        why = f"past {search.MAX_EXHAUSTIVE_BITS} bits the search keeps only the first system that works"
        return [(phi_bits, s.n, s.e_text, s.delta, f"{fate}; {why}") for s, fate in kept.items()]

    def judge(system: PMNS) -> str:
        if system in kept:
            return kept[system]
        if like := next((each for each in kept if (each.e, each.gamma) == (system.e, system.gamma)), None):
            return f"{kept[like]}, with φ = 2^{like.phi_bits}"
        if system.delta < delta:
            return f"δ is below {delta}"
        best = search.of_degree(p, system.n, phi_bits)[0]
        return f"δ is below this degree's best, {best.delta}" if system.delta < best.delta else "ties on δ"

    degrees = [n for n in search.degrees(p, phi_bits, delta) if n <= max(system.n for system in kept)]
    rows: list[Row] = []
    if degrees and degrees[0] > 2:
        rows.append((f"below {degrees[0]}", "any", None, f"p^(1/n) is too large for δ = {delta}"))
    rows += (row for n in degrees for row in _degree(p, n, phi_bits, judge))
    return [(phi_bits, *row) for row in rows]


def log(fates: Mapping[PMNS, str], delta: int) -> SearchLog:
    """The sets are for one prime."""
    rows: list[Row] = []
    for phi_bits in sorted({system.multiplier for system in fates}, reverse=True):
        kept = {system: fate for system, fate in fates.items() if system.multiplier == phi_bits}
        rows += _search_rows(next(iter(kept)).p, phi_bits, kept, delta)
    return SearchLog("PMNS search", ("log2 φ", "n", "E", "δ", "outcome"), rows)
