"""The number systems that lost: those that the planner priced, and those that a search dropped."""

from collections.abc import Mapping, Sequence
from typing import Any

from pmns import representations
from pmns.compiler.choice import Choice
from pmns.compiler.request import Request
from pmns.explain.table import Table
from pmns.representations.system import System

Row = tuple[object, ...]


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


def search_table(request: Request, choice: Choice) -> Table:
    """Of the representations that keep a log, the one whose search tried most."""
    fates = {
        each.variant.system: "chosen" if each is choice else f"priced at {each.cycles:.0f} cycles"
        for each in (() if request.pinned else (choice, *choice.rejected))
    }
    logs = (
        kind.search_log({system: fate for system, fate in fates.items() if type(system) is kind}, {})
        for kind in map(representations.named, representations.NAMES)
    )
    return Table(*max(filter(None, logs), key=lambda log: len(log.rows)))


def found_table(named: Sequence[tuple[str, System]], options: Mapping[str, Any]) -> Table:
    """How `pmns search` came to each field's system. Their representation must keep a log."""
    logs = [(name, log) for name, system in named if (log := system.search_log({system: "chosen"}, options))]
    title, header, _ = logs[0][1]
    return Table(title, ("field", *header), [(name, *row) for name, log in logs for row in log.rows])
