"""What was proved of one object, as a table or as JSON."""

from dataclasses import dataclass
from typing import Any

from pmns.base.textfile import printable
from pmns.prove.sections import Section

FORMAT = 1

ASSUMED = (
    "that callers keep to the stated bounds, which the compiler proves of its IR and not of the machine code",
    "that the disassembler, the models of the instructions and the prover itself are right",
    "constant time, which `pmns check` looks at",
)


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
        share = f"{self.name}: {proved} of {routines} routines proved ({100 * proved // routines}%)"
        return "\n".join(map(printable, [*lines, ", ".join([share, *rest])]))
