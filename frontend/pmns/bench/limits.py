"""The multiplier's limit: the word products that a kernel needs, over the rate of this core."""

import operator
import platform
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pmns.bench import drivers, rows
from pmns.bench.race import Limit, Timer
from pmns.bench.rows import Row
from pmns.compiler.choice import choose
from pmns.compiler.cost import Price, Pricer
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.ir import targets
from pmns.ir.targets import Target
from pmns.trace import Kernel

ROUND = 12
"""As in c/units.c."""
PRODUCT = Kernel("product", (("a", None), ("b", None)), (("r", None),), operator.mul, "")
MULTIPLIERS = ("u64", "s64", "lo52", "hi52", "mod52", "u32", "s32", "wrap", "fma")


class Units:
    """The loops of c/units.c for one race. They take their turns with the kernels, so at the same clock."""

    def __init__(self) -> None:
        self.available = platform.machine() == "x86_64"
        self._timers: dict[str, Timer] = {}

    def timer(self, name: str, lanes: int = 1) -> Timer:
        function = f"{name}_{lanes}" if lanes > 1 else name
        return self._timers.setdefault(
            function, Timer(partial(drivers.own("units").time, function), ROUND * lanes)
        )


def _instruction(kind: str, target: Target, lanes: int) -> str:
    if lanes == 1:
        if kind == "u64" and target != targets.X86_64:
            return "mulx"
        return "mul" if kind in ("u64", "s64", "lo52", "hi52") else "imul"
    if kind == "fma":
        return "vfmadd"
    if kind.endswith("52") and target == targets.IFMA:
        return "vpmadd52"
    return "vpmullq" if kind in ("mod52", "wrap") and lanes == 8 else "vpmuludq"


def _limit(variant: Variant, price: Price, units: Units) -> Limit | None:
    lanes = variant.target.lanes if variant.packed or variant.lanes > 1 else 1
    counts = {kind: price.counts[kind] for kind in MULTIPLIERS if price.counts.get(kind)}
    products = sum(counts.values()) - counts.get("hi52", 0)  # A high half belongs to the low half's product.
    if lanes == 1:
        counts.pop("hi52", 0)
    shares: Counter[str] = Counter()
    for kind, count in counts.items():
        shares[_instruction(kind, variant.target, lanes)] += count
    needed = price.plans[PRODUCT.name].word_products
    if not (products and needed):
        return None
    return Limit(
        needed, {name: (count / products, units.timer(name, lanes)) for name, count in shares.items()}
    )


def of(request: Request, target: Target, served: Sequence[Row], units: Units) -> dict[Row, Limit]:
    wanted = [row for row in served if row in (rows.PRODUCT, rows.PRODUCT_X8)]
    if not (wanted and units.available):
        return {}
    choices = next(path for path in choose(request) if path.target == target).choices
    pricer = Pricer(replace(request, kernels=(PRODUCT,)))
    variants = {row: choices[row.width].variant for row in wanted}
    found = {row: _limit(variant, pricer.price(variant), units) for row, variant in variants.items()}
    return {row: limit for row, limit in found.items() if limit}
