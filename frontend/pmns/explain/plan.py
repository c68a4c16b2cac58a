"""A planned function as a graph of values, each with the bound that `verify-bounds` proved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from pmns._mlir import ir
from pmns.abi import kernels
from pmns.compiler.lowering import Variant, run_passes
from pmns.ir.operations import walk
from pmns.trace import Element, Kernel
from pmns.trace.program import Program

ENTRY = "explained"

Kind = Literal["element", "product", "other"]
"""A product awaits its reduction. The others are secrets, addresses and unfolded polynomial products."""


@dataclass(eq=False)
class Node:
    """A result of an op, an op without any, or with `op` as "argument", an argument of a function or loop."""

    op: str
    kind: Kind = "other"
    bound: str = ""
    """In the representation's own words; empty if the op gives no element."""
    line: int | None = None
    column: int | None = None
    reason: str | None = None
    """Why the compiler inserted the op, if it did."""
    operands: list["Node"] = field(default_factory=list)
    users: list["Node"] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """Of an input, or of each operand of the return."""

    def consumers(self) -> Iterator["Node"]:
        """The formula's own ops that take this value, at once or after inserted ops."""
        for user in self.users:
            yield from user.consumers() if user.reason else (user,)


@cache
def kind_of(type: ir.Type) -> Kind | None:
    """None if values of the type have no bound. Cached, as a type's text holds all its parameters."""
    dialect, _, name = str(type).partition("<")[0].partition(".")
    if not dialect.startswith("!") or dialect == "!modarith":
        return None
    return "product" if name == "wide" else "other" if name in ("long", "half") else "element"


def _reason(op: ir.Operation) -> str | None:
    if "modarith.reason" in op.attributes:
        return str(op.attributes["modarith.reason"].value)
    # Only place-incomplete-reductions gives none, having only this one.
    return "paff.barrett takes only [0, p 2^w)" if "modarith.inserted" in op.attributes else None


class _Reader:
    """Meets the values in the order of the remarks: an op's regions come before its results."""

    def __init__(self, remarks: Sequence[str], reduced: str) -> None:
        self.nodes: list[Node] = []
        self._remarks, self._reduced = iter(remarks), reduced
        self._of: dict[ir.Value, Node] = {}

    def read(self, op: ir.Operation) -> None:
        carried = [node for region in op.regions for block in region.blocks for node in self._body(block)]
        if op.name == "func.func":
            return
        place = re.search(r'":(\d+):(\d+)', str(op.location))
        for result in [*op.results] or [None]:
            node = Node(op.name, reason=_reason(op), operands=[self._of[value] for value in op.operands])
            self.nodes.append(node)
            if place:
                node.line, node.column = int(place[1]), int(place[2])
            for operand in node.operands:
                operand.users.append(node)
            if result is None:
                continue
            self._of[result] = node
            if kind := kind_of(result.type):
                name, _, node.bound = next(self._remarks).partition(": ")
                assert name == op.name
                node.kind = kind
                if carried:  # A loop carries a value under the bound of its result.
                    carried.pop(0).bound = node.bound

    def _body(self, block: ir.Block) -> list[Node]:
        """Returns the arguments that are elements."""
        elements = []
        for argument in block.arguments:
            self._of[argument] = node = Node("argument")
            self.nodes.append(node)
            if kind_of(argument.type):
                node.kind, node.bound = "element", self._reduced
                elements.append(node)
        for view in block.operations:
            self.read(view.operation)
        return elements


def read(program: Program, reduced: str = "") -> dict[str, list[Node]]:
    """Proves a planned program's bounds, and returns the nodes of each function in order.

    `reduced` is the bound of arguments, on which the checker makes no remark.
    """
    remarks: list[str] = []

    def note(diagnostic: ir.Diagnostic) -> bool:
        remarks.append(diagnostic.message)
        return bool(diagnostic.severity == ir.DiagnosticSeverity.REMARK)

    with program.context.attach_diagnostic_handler(note):
        run_passes(program, "verify-bounds{remarks}")
    reader, functions = _Reader(remarks, reduced), {}
    for view in program.module.body:
        functions[view.attributes["sym_name"].value] = reader.nodes = []
        reader.read(view.operation)
    return functions


def of_kernel(kernel: Kernel, variant: Variant, reduced: str) -> list[Node]:
    """The kernel as the planner leaves it. Of an `.mlir` file, each function in turn."""
    program, dialect = variant.program(), variant.system.dialect
    with program.building():
        program.define(
            ENTRY,
            [program.element] * len(kernel.inputs),
            lambda values: [result.value for result in kernels.run(kernel, [*map(Element, values)])],
            public=True,
        )
    callees = [
        op.attributes["callee"].value for op in walk(program.module.operation) if op.name == "func.call"
    ]
    # rns-plan would go on to spell out each reduction, which changes no bound and hides the formula.
    short = "canonicalize,cse,canonicalize,modarith-to-rns,plan-reductions"
    run_passes(program, short if dialect == "rns" else f"{dialect}-plan{variant.options}")
    functions = read(program, reduced)
    wrapper = functions.pop(ENTRY)
    # The kernel of an `.mlir` file is one call of its entry.
    entry = wrapper if kernel.formula else functions.pop(callees[0])
    for node, (name, _) in zip(entry, kernel.inputs, strict=False):
        node.names = [name]
    entry[-1].names = [name for name, _ in kernel.outputs]
    return entry if kernel.formula else [*entry, *(node for nodes in functions.values() for node in nodes)]
