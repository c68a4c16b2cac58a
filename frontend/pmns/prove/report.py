"""What was proved of one object, as a table or as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any, NamedTuple

from pmns.abi.routines import ModuleEntry
from pmns.base import tables
from pmns.base.textfile import printable
from pmns.prove.encodings.model import Bound, Encoding
from pmns.prove.errors import Stuck
from pmns.prove.statements import Statement
from pmns.prove.verdicts import Verdict

FORMAT = 1
_LONGEST = 60

ASSUMED = (
    "that callers keep to the stated bounds, which the compiler proves of its IR and not of the machine code",
    "that the disassembler, the models of the instructions and the prover itself are right",
    "constant time, which `pmns check` looks at",
)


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
    wholes = [limit for limit in limits if limit.name == "the integer"]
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
        numbers: dict[tuple[str, Bound], int] = {}
        bounds: list[dict[str, Any]] = []
        routines = []
        for statement, verdict in self.rows:
            encodings, cases = _encodings(statement), []
            for case in statement.cases if encodings else ():
                keys = [(encoding.meaning, bound) for encoding, bound in zip(encodings, case, strict=True)]
                for encoding, key in zip(encodings, keys, strict=True):
                    if numbers.setdefault(key, len(numbers)) == len(bounds):
                        limits = {each.name: [*map(str, each.span)] for each in encoding.limits(key[1])}
                        bounds.append({"value": encoding.meaning, "p": str(encoding.p), "limits": limits})
                names = statement.meaning.names + statement.meaning.result_names
                cases.append({name: numbers[key] for name, key in zip(names, keys, strict=False)})
            words = {name: [*map(str, own)] for name, own in (verdict.operands or {}).items()} or None
            routines.append(
                {
                    "symbol": statement.symbol,
                    "exported": bool(statement.paths),
                    "statement": str(statement.meaning),
                }
                | {"cases": cases, **verdict._asdict(), "operands": words}
            )
        serves = [{"path": path, "use": use} for path, use in self.module.serves]
        return {"module": self.module.label, "serves": serves, "routines": routines, "bounds": bounds}


@dataclass(frozen=True)
class Report:
    name: str
    sections: list[Section]
    other_functions: list[str]
    """The exported ones that have no statement."""
    obstacle: str | None = None
    """Why there is nothing to prove."""

    def count(self, *results: str) -> int:
        return sum(
            not results or row.verdict.result in results for section in self.sections for row in section.rows
        )

    @property
    def passed(self) -> bool:
        return not self.obstacle and self.count("proved") == self.count()

    @property
    def not_covered(self) -> list[str]:
        modules = [section.module for section in self.sections]
        counted = {
            "other exported functions, but for the routines that they call": len(self.other_functions),
            "outlined conversions and choices": sum(len(module.others) for module in modules),
            "products that are copied into longer functions": sum(
                module.inline_products for module in modules
            ),
        }
        own = [f"{what}: {count}" for what, count in counted.items() if count]
        return [*own, "the code between the calls, with the sums that are copied into it", *ASSUMED]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "passed": self.passed,
            "obstacle": self.obstacle,
            "routines": self.count(),
            **{
                result.replace(" ", "_"): self.count(result) for result in ("proved", "refuted", "not proved")
            },
            "modules": [section.to_json() for section in self.sections],
            "not_covered": self.not_covered,
            "other_functions": self.other_functions,
        }

    def __str__(self) -> str:
        if self.obstacle:
            return printable(f"{self.name}: NOT PROVED: {self.obstacle}")
        lines = [line for section in self.sections for line in section.lines()]
        lines += ["Not covered:", *(f"  {item}" for item in self.not_covered), ""]
        proved, routines = self.count("proved"), self.count()
        rest = [
            f"{count} {result.upper()}"
            for result in ("refuted", "not proved")
            if (count := self.count(result))
        ]
        lines.append(
            ", ".join(
                [f"{self.name}: {proved} of {routines} routines proved ({100 * proved // routines}%)", *rest]
            )
        )
        return "\n".join(map(printable, lines))
