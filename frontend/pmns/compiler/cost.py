"""The cost model: word operations counted in the IR, times modelled cycles for each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pmns._mlir import ir
from pmns._mlir.dialects import modarith
from pmns.abi import kernels
from pmns.abi.function import CFunction
from pmns.compiler.lowering import Variant, run_passes
from pmns.compiler.planned import plan_of
from pmns.compiler.request import Request
from pmns.compiler.workloads import workloads
from pmns.ir import pipelines
from pmns.ir.operations import copy_of, make_private, symbol_of
from pmns.ir.targets import AVX512, Target
from pmns.representations.binomials import prime_factors
from pmns.trace import Kernel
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

    For AVX2 and scalar x86 they are fitted to timings on Zen 2. For AVX-512 they lie between Ice Lake's and
    Zen 4's. For a core that cannot compute on memory, or has vectors of two words, they are a Neoverse N1's.
    """
    if not vector and not target.has_memory_operands:
        return {"lo52": 3.0, "hi52": 7.0, "u32": 2.0, "u64": 7.0, "s64": 7.0, "wrap": 3.0, "other": 0.35}
    if not vector:
        full = 1.55 if target.has_two_carry_chains else 2.5
        return {"lo52": 1.5, "hi52": 2.0, "u64": full, "s64": 1.7, "other": 0.55}
    if target.lanes <= 2:
        cycles = {"fma": 0.6, "split": 2.5, "lost": 2.5, "u32": 1.5, "s32": 1.5, "wrap": 6.0, "other": 0.6}
        return cycles | {"halves": 2.5}
    if not target.has_multiplier64:
        cycles = {"fma": 0.69, "split": 1.7, "lost": 2.1, "u32": 1.15, "s32": 1.0, "wrap": 3.0, "other": 0.35}
        return cycles | {"halves": 1.2, "u64": 3.0}
    cycles = {"fma": 0.9, "mod52": 1.8, "u32": 1.1, "s32": 1.1, "wrap": 2.0, "other": 0.5}
    cycles |= {"split": 2.6, "lost": 3.0, "halves": 1.8, "u64": 4.5}
    return (
        cycles | {"fma": 0.7, "mod52": 0.9, "lo52": 0.9, "hi52": 0.9} if target.has_multiplier52 else cycles
    )


def _packed_slowdown(variant: Variant) -> float:
    """An element in few registers cannot hide the latency of its ops. The fit for IFMA is to Zen 4."""
    registers = -(-variant.system.n // 8)
    return 0.7 + 0.85 / registers if variant.target.has_multiplier52 else 1.5


def _interleaved_cycles(variant: Variant, busy: float, rounds: int) -> float:
    """Packed reductions that run together fill the ports, unless there are too few in each round."""
    latency = 70 + 3 * variant.system.n
    return max(busy, latency * rounds) + 0.1 * min(busy, latency * rounds)


def _abreast_cycles(target: Target, busy: float, rounds: int) -> float:
    """Each round of products waits for the last. But IFMA is quicker on half a register."""
    return busy * (0.72 if target.has_multiplier52 else 1.7) + 22 * rounds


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
    parts: Mapping[str, Counter[str]]
    """The word operations of each kernel of the workload."""
    plans: Mapping[str, KernelPlan]
    products: Mapping[str, int]
    """Of each kernel. Several that go side by side count as one."""
    rounds: Mapping[str, int]
    """Of each kernel, the reductions that must follow one another, if `interleave-reductions` serves it."""
    tower_degrees: frozenset[int]

    @property
    def counts(self) -> Counter[str]:
        return sum(self.parts.values(), Counter())

    def cycles(self, variant: Variant, kernel: str | None = None, *, serial: bool = False) -> float:
        """For each input, of one kernel or of all. `serial` is for calls that each make one product."""
        counts = self.counts if kernel is None else self.parts[kernel]
        vector = variant.lanes > 1 or variant.packed
        table = _throughputs(variant.target, vector)
        total = sum(count * table.get(kind, 4.0 if vector else 1.0) for kind, count in counts.items())
        rounds = sum(self.rounds.values()) if kernel is None else self.rounds[kernel]
        if rounds and not serial and variant.target.has_multiplier52:
            return _interleaved_cycles(variant, total, rounds)
        if variant.packed:  # A packed register of eight words may be several of the target's.
            return total * _packed_slowdown(variant) * 8 / variant.target.lanes
        if variant.abreast:
            rounds = sum(self.products.values()) if kernel is None else self.products[kernel]
            return _abreast_cycles(variant.target, total, rounds)
        return total / variant.inputs


def _priced(program: Program) -> dict[str, ir.Operation]:
    names = ((symbol_of(op), op.operation) for op in program.module.body)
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


def _price(workload: Sequence[Kernel], variant: Variant, as_written: bool) -> Price:
    """`as_written` keeps the ops of planned files. Otherwise they are planned anew."""
    program = variant.program()
    with program.building():
        for kernel in workload:
            kernels.define_bare(program, kernel, f"priced.{kernel.name}")

    def advance(after: str | None, through: str, counter: str) -> None:
        passes = pipelines.passes(variant.pipeline_choice, after=after, through=through)
        run_passes(program, f"{pipelines.spell(passes)},{counter}")

    advance(None, "simplified", "count-ops")
    written = {name: _operations(function) for name, function in _priced(program).items()}
    if plan := as_written and plan_of(workload, None, variant):
        plan.run(program.module)
        run_passes(program, "count-ops")
    else:
        advance("simplified", "planned", "count-ops")
    plans = {name: _plan(written[name], function) for name, function in _priced(program).items()}
    advance("planned", "limb", "count-word-ops")
    parts, rounds = {}, {}
    for name, function in _priced(program).items():
        report = function.attributes["limb.report"]
        plans[name] = replace(
            plans[name], word_products=report["products"].value, constant_words=report["constants"].value
        )
        rounds[name] = report["rounds"].value
        parts[name] = Counter({entry.name: entry.attr.value for entry in function.attributes["limb.counts"]})
    products = {name: plan.products for name, plan in plans.items()}
    return Price(parts, plans, products, rounds, frozenset(program.tower_degrees))


_price_typical = lru_cache(1024)(_price)
"""For the workloads that stand in for kernels, which are the same in each compilation."""


def counted(
    planned: ir.Module, variant: Variant, label: str, functions: Sequence[CFunction]
) -> dict[str, KernelPlan]:
    """By name, the ops that these functions of a planned module run for one input, less `operations`."""
    wanted = {f"{label}.{function.name}": function for function in functions}
    if not wanted:
        return {}
    copy = copy_of(planned.operation)
    for function in copy.regions[0].blocks[0]:
        if symbol_of(function) not in wanted:
            make_private(function)
    lowering = pipelines.passes(variant.pipeline_choice, after="planned", through="limb")
    pipelines.run(copy, "symbol-dce,count-ops")
    plans = {symbol: _plan({}, ir.SymbolTable(copy)[symbol]) for symbol in wanted}
    pipelines.run(copy, f"{pipelines.spell(lowering)},count-word-ops")
    found = {}
    for symbol, plan in plans.items():
        report = ir.SymbolTable(copy)[symbol].attributes["limb.report"]
        groups = max(1, wanted[symbol].count // variant.inputs)  # With too few lanes, the function loops.
        totals = (plan.products, plan.product_reductions, plan.inserted_reductions, plan.inserted_carries)
        each = (total // groups for total in (*totals, report["products"].value))
        found[wanted[symbol].name] = KernelPlan({}, plan.exact, *each, report["constants"].value)  # type: ignore[call-arg]
    return found


def _levels(degree: int) -> set[int]:
    """The degrees of the subfields in which `split-extensions` multiplies."""
    return set() if degree == 1 else {degree} | _levels(degree // min(prime_factors(degree)))


class Pricer:
    """Has the planner plan the request's workload, once for each system and shape."""

    def __init__(self, request: Request) -> None:
        self._workload, self._users = workloads(request), {kernel.name for kernel in request.kernels}
        self._fields = {request.field, *(field for field, _ in request.other_fields)}
        self._fields |= {request.pairing.field} if request.pairing else set()
        self._as_written = request.pipeline is None  # Until that has run, a file's bounds need not hold.
        self._known: dict[object, Price] = {}

    def price(self, variant: Variant, workload: Sequence[Kernel] | None = None) -> Price:
        """Of the request's own workload, unless another is given. Only the user's kernels have plans."""
        shape = replace(variant, target=AVX512, lanes=variant.lanes if variant.abreast else 1, compact=False)
        priced = self._workload if workload is None else workload
        key = shape, tuple(kernel.body for kernel in priced)
        if key not in self._known:
            found = (_price if self._users else _price_typical)(tuple(priced), shape, self._as_written)
            plans = {name: plan for name, plan in found.plans.items() if name in self._users}
            self._known[key] = replace(found, plans=plans if workload is None else {})
        return self._known[key]

    def cheapest(self, variant: Variant, workload: Sequence[Kernel] | None = None) -> Variant:
        """With Karatsuba's method from the level where it pays.

        It trades products for sums, and a level's products grow faster than its sums. So it pays, if at all,
        from some level up, and the cost has one dip.
        """
        split = self._fields - {system.field for system in variant.systems}
        levels = self.price(variant, workload).tower_degrees.union(*(_levels(each.degree) for each in split))
        best = variant
        for level in [*sorted(levels)[1:], 0] if levels else []:
            rival = replace(variant, karatsuba=level)
            gain = self.price(best, workload).cycles(best) - self.price(rival, workload).cycles(rival)
            if gain < 0:
                break
            best = rival if gain else best
        return best
