"""Bounds a linear function over a box that a few more inequalities cut: the dual simplex method, exactly.

Each inequality has a variable of its own, with a range and an equation. A step only adds multiples of
equations, so whatever it chooses, the function stays the same, and its greatest value in the box is a bound.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from flint import fmpq

MAX_STEPS = 300

Variable = TypeVar("Variable", bound=Hashable)
Row = dict[Hashable, fmpq]
_ZERO = fmpq(0)


class Fact(NamedTuple, Generic[Variable]):
    """The sum of the terms is in [low, high]."""

    terms: Mapping[Variable, int]
    low: int
    high: int


def _substitute(row: Row, variable: Hashable, by: Row) -> None:
    if (scale := row.pop(variable, None)) is not None:
        for other, factor in by.items():
            if total := row.get(other, _ZERO) + scale * factor:
                row[other] = total
            else:
                del row[other]


class _Tableau:
    def __init__(
        self, goal: Mapping[Any, int], facts: Sequence[Fact[Any]], span: Callable[[Any], tuple[int, int]]
    ) -> None:
        self.goal: Row = {variable: fmpq(factor) for variable, factor in goal.items()}
        self.rows: dict[Hashable, Row] = {
            index: {variable: fmpq(factor) for variable, factor in fact.terms.items()}
            for index, fact in enumerate(facts)
        }
        """The variables that the others determine."""
        others = {variable: None for terms in (goal, *(fact.terms for fact in facts)) for variable in terms}
        self.spans = {variable: span(variable) for variable in others}
        self.point = {variable: ends[goal.get(variable, 0) > 0] for variable, ends in self.spans.items()}
        """Each of the others is at the end of its range that makes the goal greatest."""
        self.nudge: Row = {
            variable: fmpq(rank * rank + 1 if goal.get(variable, 0) > 0 else -rank * rank - 1)
            for rank, variable in enumerate(others)
        }
        """A second goal, which breaks ties so that the steps cannot go round in a circle."""
        self.spans |= {index: (fact.low, fact.high) for index, fact in enumerate(facts)}

    def value(self, row: Row) -> fmpq:
        return sum((factor * self.point[variable] for variable, factor in row.items()), _ZERO)

    def greatest(self) -> fmpq:
        return sum(
            (factor * self.spans[variable][factor > 0] for variable, factor in self.goal.items()), _ZERO
        )

    def broken(self) -> tuple[Hashable, int, fmpq] | None:
        """A determined variable that is outside its range, the end that it passes, and by how much."""
        for variable, row in self.rows.items():
            value, (low, high) = self.value(row), self.spans[variable]
            if not low <= value <= high:
                end = high if value > high else low
                return variable, end, value - end
        return None

    def mend(self, leaving: Hashable, end: int, excess: fmpq) -> bool:
        """Moves the variables that cost the goal least. False if no point of the box meets this row."""
        row = self.rows[leaving]
        moves: list[tuple[fmpq, fmpq, int, Hashable, int]] = []
        for variable, factor in row.items():
            far = self.spans[variable][(factor > 0) != (excess > 0)]
            if far != self.point[variable]:
                scale = (1 if far < self.point[variable] else -1) / abs(factor)
                cost, tie = (own.get(variable, _ZERO) * scale for own in (self.goal, self.nudge))
                moves.append((cost, tie, len(moves), variable, far))
        excess = abs(excess)
        for *_, variable, far in sorted(moves):
            excess -= abs(row[variable] * (far - self.point[variable]))
            if excess <= 0:
                self._exchange(leaving, variable)
                self.point[leaving] = end
                return True
            self.point[variable] = far
        return False

    def _exchange(self, leaving: Hashable, entering: Hashable) -> None:
        old = self.rows.pop(leaving)
        scale = 1 / old.pop(entering)
        new = {variable: -factor * scale for variable, factor in old.items()} | {leaving: scale}
        for row in (self.goal, self.nudge, *self.rows.values()):
            _substitute(row, entering, new)
        self.rows[entering] = new


def stays_below(
    goal: Mapping[Variable, int],
    limit: int,
    facts: Sequence[Fact[Variable]],
    span: Callable[[Variable], tuple[int, int]],
    spend: Callable[[int], object] = int,
) -> bool:
    """Whether the goal is shown to be less than the limit, wherever the facts hold.

    No variable is an int. `spend` is told how many terms each step looks at.
    """
    tableau = _Tableau(goal, facts, span)
    for _ in range(MAX_STEPS):
        spend(sum(map(len, tableau.rows.values())))
        if tableau.greatest() < limit:
            return True
        if not (broken := tableau.broken()):
            return False
        if not tableau.mend(*broken):
            return True
    return False
