"""A planned function as a graph of values, each with the bound that C++ proved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pmns._mlir import ir
from pmns._mlir.dialects import modarith
from pmns.compiler.lowering import Variant
from pmns.compiler.subjects import bare_names
from pmns.ir import bounds, types
from pmns.ir.bounds import Bound, Limit
from pmns.ir.diagnostics import place_of
from pmns.ir.operations import symbol_of
from pmns.trace import Kernel
from pmns.trace.program import Program

ARGUMENT = "argument"
REASON = "modarith.reason"

Kind = Literal["element", "product", "other"]
"""A product awaits its reduction. The others are secrets, addresses and unfolded polynomial products."""


@dataclass(eq=False)
class Node:
    """A result of an op, an op without any, or with ARGUMENT as `op`, an argument of a function or loop."""

    op: str
    bound: Bound | None = None
    """None if the op gives no encoded value."""
    kind: Kind = "other"
    line: int | None = None
    column: int | None = None
    reason: str | None = None
    """Why the compiler inserted the op, if it did."""
    is_constant: bool = False
    is_product: bool = False
    is_exit: bool = False
    operands: list["Node"] = field(default_factory=list)
    users: list["Node"] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """Of an input, or of each operand of the return."""

    @property
    def size(self) -> float | None:
        return self.bound.size if self.bound else None

    @property
    def limit(self) -> Limit | None:
        """The least that any use of the value allows."""
        if not self.bound or self.kind == "other":
            return None
        limits = bounds.limits(self.bound.system)
        if self.kind == "product":
            return limits.product

        def taken(user: Node, operand: Bound | None) -> Limit:
            # An unreduced value crosses an exit under a bound that the planner chose for it.
            if user.is_exit and operand and operand.is_reduced:
                return limits.reduced
            return limits.factor if user.is_product else limits.element

        return min((taken(user, operand.bound) for user, operand in self.uses()), default=limits.element)

    def uses(self) -> Iterator[tuple["Node", "Node"]]:
        """The formula's own ops that take this value, each with what inserted ops have made of it."""
        for user in self.users:
            yield from user.uses() if user.reason else ((user, self),)


class _Reader:
    """Lists a function's nodes. An op's regions come before its results."""

    def __init__(self, function: ir.Operation) -> None:
        self.nodes: list[Node] = []
        self._bounds = bounds.prove(function)
        self._of: dict[ir.Value, Node] = {}
        self._regions(function)

    def _add(self, node: Node, value: ir.Value | None) -> None:
        self.nodes.append(node)
        for operand in node.operands:
            operand.users.append(node)
        if value is None:
            return
        self._of[value], node.bound = node, self._bounds.get(value)
        if node.size is not None:
            node.kind = "product" if types.is_wide(value.type) else "element"

    def _regions(self, op: ir.Operation) -> None:
        for block in (block for region in op.regions for block in region.blocks):
            for argument in block.arguments:
                self._add(Node(ARGUMENT), argument)
            for view in block.operations:
                self._regions(view.operation)
                self._results(view.operation)

    def _results(self, op: ir.Operation) -> None:
        place = place_of(op.location)
        if place and place.file.lower().endswith(".py"):  # A step's own line is none of the formula's.
            place = None
        for result in [*op.results] or [None]:
            node = Node(
                op.name,
                line=place.line if place else None,
                column=place.column if place else None,
                reason=op.attributes[REASON].value if REASON in op.attributes else None,
                is_constant=op.name == modarith.ConstantOp.OPERATION_NAME,
                is_product=bounds.is_product(op),
                is_exit=bounds.is_exit(op),
                operands=[self._of[value] for value in op.operands],
            )
            self._add(node, result)


def of_kernel(kernel: Kernel, variant: Variant, program: Program) -> list[Node]:
    """`program` has the kernel alone, planned. Of an `.mlir` file, each function in turn."""
    functions = {symbol_of(op): _Reader(op.operation).nodes for op in program.module.body}
    entry = functions.pop(kernel.name)
    inputs, outputs = bare_names(kernel, variant)
    for node, name in zip(entry, inputs, strict=False):
        node.names = [name]
    entry[-1].names = outputs
    return entry if kernel.formula else [*entry, *(node for nodes in functions.values() for node in nodes)]
