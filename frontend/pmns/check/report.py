"""The results of checking one object, as a table or as JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pmns.base import tables
from pmns.base.textfile import printable

SHOWN_PROBLEMS = 10

NOT_COVERED = (
    "power, electromagnetic, fault and speculative-execution attacks",
    "CPUs whose multipliers, floating-point units or prefetchers depend on data",
    "memory safety, which the constant-time check assumes: indexed accesses stay inside their arrays",
    "inputs beyond those tested, and whether a formula or a curve is the one you meant",
)


@dataclass(frozen=True)
class Row:
    check: str
    """One of values, bounds, curve, pairing, constant time and wiping."""
    path: str
    result: Literal["pass", "FAIL", "not run", "unproved"]
    detail: str
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    name: str
    seed: int
    rows: list[Row]
    notes: list[str]

    @property
    def passed(self) -> bool:
        return all(row.result != "FAIL" for row in self.rows)

    def to_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **asdict(self), "not_covered": list(NOT_COVERED)}

    def __str__(self) -> str:
        cells = [(row.check, row.path, row.result, row.detail) for row in self.rows]
        lines = tables.render(("check", "path", "result", "what"), cells).split("\n")
        for row in self.rows:
            if row.problems:
                lines += ["", f"{row.check}, {row.path}:"]
                lines += [f"  {problem}" for problem in row.problems[:SHOWN_PROBLEMS]]
            if len(row.problems) > SHOWN_PROBLEMS:
                lines.append(f"  and {len(row.problems) - SHOWN_PROBLEMS} more, which --json lists")
        lines += ["", *self.notes, "Not covered:", *(f"  {item}" for item in NOT_COVERED), ""]
        skipped = ", ".join(row.path for row in self.rows if row.result == "not run")
        unproved = " or ".join(row.check for row in self.rows if row.result == "unproved")
        gaps = [f"run on {skipped}"] * bool(skipped) + [f"prove {unproved}"] * bool(unproved)
        verdict = ", but did not ".join(["passed", *gaps]) if self.passed else "FAILED"
        return "\n".join(map(printable, [*lines, f"{self.name}: {verdict}"]))
