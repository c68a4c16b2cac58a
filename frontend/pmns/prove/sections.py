"""The part of a report on one module's routines, as a table or as JSON."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import Any, NamedTuple

from pmns.abi.routines import ModuleEntry
from pmns.base import tables
from pmns.prove.encodings.model import Bound, Encoding
from pmns.prove.errors import Stuck
from pmns.prove.statements import Statement
from pmns.prove.verdicts import Verdict

_LONGEST = 60


class Row(NamedTuple):
    statement: Statement
    verdict: Verdict


def _encodings(statement: Statement) -> list[Encoding]:
    try:
        found = [statement.encoding(index) for index in range(len(statement.holders))]
        for case in statement.cases:
            for encoding, bound in zip(found, case, strict=True):
                encoding.limits(bound)
    except Stuck:
        return []
    return found


def _reach(held: Sequence[tuple[Encoding, Bound]]) -> str:
    """The most that any of some values may be: its integer as a multiple of p, or else its words."""
    limits = [limit for encoding, bound in held for limit in encoding.limits(bound)]
    wholes = [limit for limit in limits if limit.is_integer]
    if not limits:
        return ""
    low, high = (pick(limit.span[end] for limit in wholes or limits) for end, pick in enumerate((min, max)))
    p, most = held[0][0].p, max(-low, high, 1)
    if wholes and (low, high) == (0, p - 1):
        return "[0, p)"
    power = 1 + (most.bit_length() > 3 * p.bit_length() // 2)
    size = f"2^{log2(most):.1f}"
    if wholes and most < p**power << 32:
        size = f"{most / p**power:.3g} p{'^2' * (power - 1)}"
    return f"[{'-' + size if low < 0 else 0}, {size}]"


def _cells(row: Row) -> tuple[str, ...]:
    statement, encodings, count = row.statement, _encodings(row.statement), row.statement.meaning.operands
    held = [[*zip(encodings, case, strict=False)] for case in statement.cases]
    reaches = [
        _reach([each for case in held for each in case[part]]) for part in (slice(count), slice(count, None))
    ]
    text = str(statement.meaning)
    text = text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
    return statement.symbol, text, *reaches, str(len(held)), row.verdict.result


def _explanation(row: Row) -> Iterator[str]:
    verdict = row.verdict
    yield from ("", f"{row.statement.symbol} is {verdict.result}:")
    if verdict.fault and verdict.operands is not None:
        yield f"  {verdict.fault}, for these words"
        yield from (f"    {name}: {' '.join(map(hex, words))}" for name, words in verdict.operands.items())
    if verdict.instruction:
        yield f"  the proof fails at {verdict.instruction}"
    yield f"  {verdict.reason}"


class _Bounds:
    """Many cases share a bound, so JSON lists each once."""

    def __init__(self) -> None:
        self.records: list[dict[str, Any]] = []
        self._numbers: dict[tuple[str, Bound], int] = {}

    def number(self, type: str, encoding: Encoding, bound: Bound) -> int:
        if self._numbers.setdefault((type, bound), len(self.records)) == len(self.records):
            limits = {each.name: [*map(str, each.span)] for each in encoding.limits(bound)}
            self.records.append({"value": encoding.meaning, "p": str(encoding.p), "limits": limits})
        return self._numbers[type, bound]


def _routine(row: Row, bounds: _Bounds) -> dict[str, Any]:
    statement, verdict = row
    names = statement.meaning.names + statement.meaning.result_names
    values = [
        (i, name, statement.type(i), each)
        for i, (name, each) in enumerate(zip(names, _encodings(statement), strict=False))
    ]
    return {
        "symbol": statement.symbol,
        "exported": bool(statement.paths),
        "statement": str(statement.meaning),
        "cases": [
            {name: bounds.number(type, each, case[i]) for i, name, type, each in values}
            for case in statement.cases
        ],
        **verdict._asdict(),
        "operands": verdict.operands and {name: [*map(str, own)] for name, own in verdict.operands.items()},
    }


class Section(NamedTuple):
    module: ModuleEntry
    rows: list[Row]

    @property
    def meanings(self) -> list[str]:
        return list(dict.fromkeys(each.meaning for row in self.rows for each in _encodings(row.statement)))

    def lines(self) -> Iterator[str]:
        yield ", ".join(" ".join(use) for use in self.module.serves) + f" ({self.module.label})"
        yield from (f"A value is {meaning}." for meaning in self.meanings)
        header = "routine", "statement", "operands", "results", "cases", "verdict"
        yield from tables.render(header, map(_cells, self.rows)).split("\n")
        for row in self.rows:
            yield from _explanation(row) if row.verdict.result != "proved" else ()
        yield ""

    def to_json(self) -> dict[str, Any]:
        bounds = _Bounds()
        routines = [_routine(row, bounds) for row in self.rows]
        serves = [{"path": path, "use": use} for path, use in self.module.serves]
        return {"module": self.module.label, "serves": serves, "routines": routines, "bounds": bounds.records}
