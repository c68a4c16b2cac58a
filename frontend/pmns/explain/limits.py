"""A number system's budget, measured by giving the planner ever larger values."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.compiler.lowering import Variant, run_passes
from pmns.explain import plan
from pmns.explain.plan import Node
from pmns.ir.operations import walk
from pmns.trace import Element

MAX_SIZE = 10**9
"""The factor of `modarith.scale` has 32 bits, so no larger limit is looked for."""


class Limit(NamedTuple):
    size: int
    bound: str

    def __str__(self) -> str:
        return str(self.size) if self.size < MAX_SIZE else "1e9+"


@dataclass(frozen=True)
class Limits:
    """Size 1 is the bound of a reduced element or, for a product, that of a product of two such."""

    p: int
    reduced: Limit
    factor: Limit
    """What may be multiplied by a reduced element without being reduced."""
    element: Limit
    """What can still be reduced."""
    unit_product: Limit | None
    """None, like the next two, if a product is reduced as it is formed."""
    free_product: Limit | None
    """What one reduction brings down to size 1."""
    product: Limit | None
    """What can still be reduced."""

    def size(self, node: Node) -> float | None:
        unit = {"element": self.reduced, "product": self.unit_product, "other": None}[node.kind]
        return _ratio(node, unit.bound, self.p) if unit and node.bound else None

    def limit(self, node: Node) -> Limit | None:
        """The least that any use of the value allows."""
        if node.kind != "element":
            return self.product if node.kind == "product" else None
        return min((self._taken_by(user.op) for user in node.consumers()), default=self.element)

    def _taken_by(self, op: str) -> Limit:
        if op.startswith("func.") or op.endswith(("store", "to_integer")):
            return self.reduced
        return self.factor if op.endswith(("mul", "square", "product")) else self.element


def _log2(bound: str, p: int) -> float:
    """Of the largest number in a bound's text, where p = M1^2 - 2 if there is an M1."""
    units = {"": 0, " p": math.log2(p), " M1": math.log2(p) / 2}
    found = re.findall(r"(?<!\w)(2\^)?([\d.]+)( p| M1)?", bound.partition(" = ")[0])
    return max(
        float(number) if power else math.log2(float(number) or 1e-9) + units[unit]
        for power, number, unit in found
    )


def _ratio(node: Node, unit: str, p: int) -> float:
    """Of Montgomery's two bounds, an element is held back by its value, and a product by its limbs."""
    part = -1 if node.kind == "product" else 0
    size, one = (_log2(text.split(", limbs")[part], p) for text in (node.bound, unit))
    return math.exp2(size - one)


def _probe(variant: Variant, scaled: str, factor: int) -> Sequence[Node]:
    """Plans a multiple of an element, of a factor of x y, or of x y before its reduction.

    Returns the nodes from the multiple on, or none if there is no such value or the proof fails.
    """
    program, dialect = variant.program(), variant.system.dialect
    with program.building():

        def body(values: Sequence[ir.Value]) -> list[ir.Value]:
            return [values[0] if scaled == "element" else (Element(values[0]) * Element(values[1])).value]

        program.define("probe", [program.element] * 2, body, public=True)
        run_passes(program, f"modarith-to-{dialect}")
        _, *ops = walk(program.module.operation)
        wanted = "product" if scaled == "product" else "element"
        user = next((op for op in ops if plan.kind_of(op.operands[0].type) == wanted), None)
        if user is None:
            return []
        value, amount = user.operands[0], ir.IntegerAttr.get(ir.IntegerType.get_signed(32), factor)
        user.operands[0] = ir.Operation.create(
            "modarith.scale", [value.type], [value], {"factor": amount}, ip=ir.InsertionPoint(user)
        ).result
    try:
        run_passes(program, "plan-reductions{fuse=false}")
        nodes = plan.read(program)["probe"]
    except InputError:
        return []
    return nodes[[node.op for node in nodes].index("modarith.scale") :]


def measure(variant: Variant) -> Limits:
    @cache
    def probe(scaled: str, factor: int) -> Sequence[Node]:
        return _probe(variant, scaled, factor)

    def at(scaled: str, factor: int) -> Limit:
        return Limit(factor, probe(scaled, factor)[0].bound)

    def largest(scaled: str, holds: Callable[[Sequence[Node]], bool] = bool) -> Limit | None:
        def fails(factor: int) -> bool:
            return not (probe(scaled, factor) and holds(probe(scaled, factor)))

        if fails(1):
            return None
        if not fails(2) and at(scaled, 2).bound == at(scaled, 1).bound:
            return at(scaled, 1)  # Full words: no value ever grows.
        top = next((1 << bits for bits in range(1, 30) if fails(1 << bits)), MAX_SIZE + 1)
        low = 1 << (top - 1).bit_length() - 1
        return at(scaled, low + bisect_left(range(low + 1, top), True, key=fails))

    def stays(nodes: Sequence[Node]) -> bool:
        """Whether the first value reaches its use with nothing inserted, or only a carry."""
        return all(node.op == "mont.carry" for node in takewhile(lambda node: node.reason, nodes[1:]))

    reduced = at("element", 1)
    return Limits(
        variant.system.p,
        reduced,
        largest("factor", stays) or reduced,
        largest("element") or reduced,
        at("product", 1) if probe("product", 1) else None,
        largest("product", lambda nodes: stays(nodes[1:])),
        largest("product"),
    )
