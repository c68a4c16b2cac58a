"""The number systems that lost: those that the planner priced, and those that the PMNS search dropped."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from pmns.compiler.choice import Choice
from pmns.compiler.request import Request
from pmns.explain.table import Table
from pmns.representations import pmns
from pmns.representations.systems import PMNS, System, polynomial_text

Row = tuple[object, ...]
SEARCH_HEADER = ("log2 φ", "n", "E", "δ", "outcome")


def priced_table(request: Request, choice: Choice) -> Table:
    def row(each: Choice) -> Row:
        excess = each.cycles / choice.cycles - 1 if choice.cycles else 0
        if each is choice:
            outcome = "pinned" if request.pinned else "chosen" if choice.rejected else "the only candidate"
        else:
            outcome = f"{excess:.1%} more cycles" if excess else "a tie, and offered later"
        plans = each.price.plans.values()
        inserted = sum(plan.inserted_reductions for plan in plans) if plans else None
        return each.variant.system, each.variant.shape, inserted, f"{each.cycles:.0f}", outcome

    rows = [row(each) for each in (choice, *choice.rejected)]
    return Table("Candidates", ("system", "shape", "reductions inserted", "modelled cycles", "outcome"), rows)


def _degree(p: int, n: int, phi_bits: int, judge: Callable[[PMNS], str]) -> Iterator[Row]:
    trials = pmns.trials(p, n, phi_bits, 0)
    for system in pmns.of_degree(p, n, phi_bits):
        yield n, polynomial_text(system.e), system.delta, judge(system)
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
            f"not tried: w times the basis's norm is past the best {pmns.SHORTLIST}",
        )
    if rootless := len(set(pmns.families(n)) - {trial.e for trial in trials}):
        yield n, f"{rootless} more", None, "no root modulo p"


def _search_rows(p: int, phi_bits: int, kept: Mapping[PMNS, str], delta: int = 0) -> list[Row]:
    """The search up to the last degree of `kept`, the systems that it returned, each with its fate."""
    if p.bit_length() > pmns.MAX_EXHAUSTIVE_BITS:
        why = f"past {pmns.MAX_EXHAUSTIVE_BITS} bits the search keeps only the first system that works"
        return [(phi_bits, s.n, polynomial_text(s.e), s.delta, f"{fate}; {why}") for s, fate in kept.items()]

    def judge(system: PMNS) -> str:
        if system in kept:
            return kept[system]
        if system.delta < delta:
            return f"δ is below {delta}"
        best = pmns.of_degree(p, system.n, phi_bits)[0]
        return f"δ is below this degree's best, {best.delta}" if system.delta < best.delta else "ties on δ"

    degrees = [n for n in pmns.degrees(p, phi_bits, delta) if n <= max(system.n for system in kept)]
    rows: list[Row] = []
    if degrees and degrees[0] > 2:
        rows.append((f"below {degrees[0]}", "any", None, f"p^(1/n) is too large for δ = {delta}"))
    rows += (row for n in degrees for row in _degree(p, n, phi_bits, judge))
    return [(phi_bits, *row) for row in rows]


def search_table(request: Request, choice: Choice) -> Table:
    kept: dict[int, dict[PMNS, str]] = {}
    for each in () if request.pinned else (choice, *choice.rejected):
        if isinstance(system := each.variant.system, PMNS):
            fate = "chosen" if each is choice else f"priced at {each.cycles:.0f} cycles"
            kept.setdefault(system.phi_bits, {})[system] = fate
    rows = [row for phi in sorted(kept, reverse=True) for row in _search_rows(request.p, phi, kept[phi])]
    return Table("PMNS search", SEARCH_HEADER, rows)


def smallest_table(named: Sequence[tuple[str, System]], delta: int) -> Table:
    """How `pmns.smallest` came to each field's system."""
    rows = [
        (name, *row)
        for name, system in named
        if isinstance(system, PMNS)
        for row in _search_rows(system.p, system.phi_bits, {system: "chosen"}, delta)
    ]
    return Table("PMNS search", ("field", *SEARCH_HEADER), rows)
