"""The cost model: word operations counted in the IR, times modelled cycles for each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pmns._mlir import ir
from pmns._mlir.dialects import modarith
from pmns.abi import kernels
from pmns.compiler.lowering import Variant, run_passes
from pmns.compiler.request import Request
from pmns.ir import pipelines
from pmns.ir.targets import AVX512, Target
from pmns.library.multiply import WINDOW, group_of
from pmns.trace import Element, Kernel, repeat
from pmns.trace.program import Program

OPERATION_LABELS = {
    modarith.MulOp: "M",
    modarith.SquareOp: "S",
    modarith.ScaleOp: "small multiples",
    modarith.AddOp: "additions",
    modarith.SubOp: "additions",
    modarith.NegOp: "additions",
    modarith.FrobeniusOp: "Frobenius maps",
    modarith.MulBaseOp: "products by a coefficient",
    modarith.IntInverseOp: "I",
}
"""How the summary words the cost of a formula as it is written."""


def _throughputs(target: Target, vector: bool) -> dict[str, float]:
    """Cycles for one multiply-accumulate on a register, by multiplier, and for any other op.

    They are rounded, and lie between those of Ice Lake and Zen 4. For a core that cannot compute on memory,
    or has vectors of two words, they are a Neoverse N1's.
    """
    if not vector and not target.has_memory_operands:
        return {"lo52": 3.0, "hi52": 7.0, "u32": 2.0, "u64": 7.0, "s64": 7.0, "wrap": 3.0, "other": 0.35}
    if not vector:
        full = 1.55 if target.has_two_carry_chains else 2.5
        return {"lo52": 1.5, "hi52": 2.0, "u64": full, "s64": 1.7, "other": 0.35}
    if target.lanes <= 2:
        return {"fma": 0.6, "split": 2.5, "lost": 2.5, "u32": 1.5, "s32": 1.5, "wrap": 6.0, "other": 0.6}
    if not target.has_multiplier64:
        return {"fma": 0.55, "split": 1.5, "lost": 1.4, "u32": 0.9, "s32": 0.9, "wrap": 3.0, "other": 0.45}
    cycles = {"fma": 0.9, "mod52": 1.8, "u32": 1.1, "s32": 1.1, "wrap": 2.0, "other": 0.5}
    cycles |= {"split": 2.6, "lost": 3.0}
    return (
        cycles | {"fma": 0.7, "mod52": 0.9, "lo52": 0.9, "hi52": 0.9} if target.has_multiplier52 else cycles
    )


def _packed_slowdown(variant: Variant) -> float:
    """An element in few registers cannot hide the latency of its ops. The fit for IFMA is to Zen 4."""
    registers = -(-variant.system.n // 8)
    return 0.7 + 0.85 / registers if variant.target.has_multiplier52 else 1.5


@dataclass(frozen=True)
class KernelPlan:
    """The ops of one call, through the kernel's own calls and loops."""

    operations: Mapping[str, int]
    exact: bool
    """False if the counts vary from call to call, or a very long loop hides them."""
    products: int
    """Of two elements, squares included."""
    product_reductions: int
    inserted_reductions: int
    inserted_carries: int
    word_products: int = 0
    """Here a loop counts in full only if its length is a constant, and otherwise once."""
    constant_words: int = 0


@dataclass(frozen=True)
class Price:
    counts: Mapping[str, int]
    """Word operations of the whole workload."""
    plans: Mapping[str, KernelPlan]

    def cycles(self, variant: Variant) -> float:
        """For each input."""
        vector = variant.lanes > 1 or variant.packed
        table = _throughputs(variant.target, vector)
        total = sum(count * table.get(kind, 4.0 if vector else 1.0) for kind, count in self.counts.items())
        if variant.packed:  # A packed register of eight words may be several of the target's.
            return total * _packed_slowdown(variant) * 8 / variant.target.lanes
        return total / variant.inputs


def _workload(request: Request) -> Sequence[Kernel]:
    """The user's kernels, or else a typical step: a window of a scalar multiplication, or a few field ops."""
    if request.kernels:
        return request.kernels

    def window(*values: Element) -> tuple[Element, ...]:
        assert request.curve is not None
        group = group_of(request.curve)
        size = len(group.from_affine(values[0], values[1]))
        # A loop counts in full only where its length is a constant.
        point = repeat(WINDOW, lambda _, point: group.double(point, 1), values[:size])
        return group.add(point, values[4 : 4 + size], False)[:3]

    def field_calls(a: Element, b: Element) -> tuple[Element, ...]:
        """Mostly products, which are all that inverses, roots and powers take."""
        return a * b * a, a**4, a + b

    def elements(count: int) -> tuple[tuple[str, None], ...]:
        return tuple((str(i), None) for i in range(count))

    if request.curve:
        return [Kernel("window", elements(8), elements(3), window, "")]
    return [Kernel("field", elements(2), elements(3), field_calls, "")]


def _priced(program: Program) -> dict[str, ir.Operation]:
    names = ((op.attributes["sym_name"].value, op.operation) for op in program.module.body)
    return {name.removeprefix("priced."): op for name, op in names if name.startswith("priced.")}


def _operations(function: ir.Operation) -> dict[str, int]:
    written = {entry.name: entry.attr.value for entry in function.attributes["modarith.counts"]["written"]}
    operations: Counter[str] = Counter()
    for op, label in OPERATION_LABELS.items():
        operations[label] += written.get(op.OPERATION_NAME, 0)
    return dict(+operations)


def _plan(operations: Mapping[str, int], function: ir.Operation) -> KernelPlan:
    counts = function.attributes["modarith.counts"]
    keys = ("exact", "products", "reductions", "inserted_reductions", "inserted_carries")
    return KernelPlan(operations, *(counts[key].value for key in keys))


def _price(request: Request, variant: Variant) -> Price:
    program = variant.program()
    with program.building():
        for kernel in _workload(request):
            kernels.define_bare(program, kernel, f"priced.{kernel.name}")

    def advance(after: str | None, through: str, counter: str) -> None:
        passes = pipelines.passes(variant.pipeline_choice, after=after, through=through)
        run_passes(program, f"{pipelines.spell(passes)},{counter}")

    advance(None, "simplified", "count-ops")
    written = {name: _operations(function) for name, function in _priced(program).items()}
    advance("simplified", "planned", "count-ops")
    plans = {name: _plan(written[name], function) for name, function in _priced(program).items()}
    advance("planned", "limb", "count-word-ops")
    counts: Counter[str] = Counter()
    for name, function in _priced(program).items():
        report = function.attributes["limb.report"]
        plans[name] = replace(
            plans[name], word_products=report["products"].value, constant_words=report["constants"].value
        )
        counts.update({entry.name: entry.attr.value for entry in function.attributes["limb.counts"]})
    return Price(counts, plans if request.kernels else {})


class Pricer:
    """Has the planner plan the request's workload, once for each system and shape."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._known: dict[Variant, Price] = {}

    def price(self, variant: Variant) -> Price:
        key = variant if variant.abreast else replace(variant, target=AVX512, lanes=1)
        if key not in self._known:
            self._known[key] = _price(self._request, key)
        return self._known[key]
