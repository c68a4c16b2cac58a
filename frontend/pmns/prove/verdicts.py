"""Decides the statements about one object."""

import gc
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pmns.prove.errors import Stuck
from pmns.prove.goals import Goal, Run
from pmns.prove.machine.listing import Listing
from pmns.prove.proofs import failures
from pmns.prove.refutations import refute
from pmns.prove.statements import Statement

QUICK_TRIES, TRIES = 12, 400
_RECURSION = 50_000


class Verdict(NamedTuple):
    result: Literal["proved", "refuted", "not proved"]
    reason: str | None = None
    instruction: str | None = None
    """Where the proof fails."""
    fault: str | None = None
    operands: dict[str, list[int]] | None = None
    """If it is refuted, what is wrong, and for which words."""


PROVED = Verdict("proved")


def _unproved(stuck: Stuck) -> Verdict:
    return Verdict("not proved", stuck.reason, str(stuck.at) if stuck.at else None)


def _decide(goal: Goal) -> Verdict:
    for stuck, cases in failures(goal, goal.cases):
        verdict = _unproved(stuck)
        if found := refute(goal, cases, TRIES if len(cases) == 1 else QUICK_TRIES):
            return verdict._replace(result="refuted", fault=found.fault, operands=found.operands)
        if len(cases) == 1:
            return verdict
    return PROVED


class Prover:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._proved: set[bytes] = set()
        """Lanes and paths often compute the very same terms."""

    def decide(self, statement: Statement) -> Verdict:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _RECURSION))
        try:
            return self._decide(statement)
        except Stuck as stuck:
            return _unproved(stuck)
        except RecursionError:
            return Verdict("not proved", "its expressions are nested too deeply")
        finally:
            sys.setrecursionlimit(limit)
            gc.collect(1)  # A quotient and its remainder refer to each other.

    def _decide(self, statement: Statement) -> Verdict:
        paths: Sequence[int | None] = statement.paths or (None,)
        for path in paths:
            for goal in Run(self._listing, statement, path).goals():
                if (key := goal.key) not in self._proved:
                    if (verdict := _decide(goal)) is not PROVED:
                        return verdict
                    self._proved.add(key)
        return PROVED
