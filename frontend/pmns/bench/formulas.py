"""The operands of a race of formulas, and the values that each must give."""

import random
from collections.abc import Sequence

from pmns.base.errors import InputError
from pmns.base.numbers import abridge
from pmns.bench.problems import Operands
from pmns.bench.race import Difference
from pmns.check.oracles import MAX_STEPS
from pmns.compiler.sources import kernel_name
from pmns.formula.model import evaluate
from pmns.trace import Kernel

LANES, CASES = 8, 32
MAX_ARGUMENTS = 96
"""As in c/ours.c."""

Columns = list[bytes]
"""For each output, its encoded value in every case."""


def require_timeable(kernel: Kernel) -> None:
    if any(width for _, width in (*kernel.inputs, *kernel.outputs)):
        raise InputError(f"{kernel.name} cannot be timed: its arguments must all be field elements")
    if len(kernel.inputs) + len(kernel.outputs) > MAX_ARGUMENTS:
        raise InputError(f"{kernel.name} cannot be timed: it has more than {MAX_ARGUMENTS} arguments")


def _must_agree(*kernels: Kernel) -> bool:
    """Sources whose functions have different names may be unrelated formulas that are timed together."""
    if any(each.listing and each.listing.is_planned for each in kernels):
        return True
    names = {each.listing.entry for each in kernels if each.listing}
    return len(names | {kernel_name(each.formula.path) for each in kernels if each.formula}) == 1


class FormulaProblems:
    """For kernels of one signature. The first LANES cases are random, and are those that are timed."""

    def __init__(self, field: Operands, kernels: Sequence[Kernel]) -> None:
        self.field, self.kernels = field, kernels
        rng, count = random.Random(0), len(kernels[0].inputs)
        edges = [field.make(value) for value in (0, 1, field.p - 1, field.p // 2)]
        self.inputs = [field.draw(count) for _ in range(LANES)] + [[edge] * count for edge in edges]
        while len(self.inputs) < CASES:
            self.inputs.append([rng.choice([*edges, drawn, drawn]) for drawn in field.draw(count)])
        self._want: dict[int, Columns] = {}

    def _meaning(self, kernel: Kernel) -> Columns | None:
        field, listing = self.field, kernel.listing
        if formula := kernel.formula:
            results = [evaluate(formula.steps, formula.results, case, field.make) for case in self.inputs]
        elif listing and listing.is_within(MAX_STEPS):
            found = (listing.evaluate([*map(field.coefficients, case)]) for case in self.inputs)
            results = [[*map(field.element, each)] for each in found]
        else:
            return None
        return [*map(field.encode, zip(*results, strict=True))]

    def accepts(self, place: int, got: Columns) -> bool:
        """Where the meaning of the kernel at that place is out of reach, its first result stands for it."""
        if place not in self._want:
            self._want[place] = self._meaning(self.kernels[place]) or got
        return got == self._want[place]

    def difference(self, one: int, other: int) -> Difference | None:
        """Between the kernels at those places, if both have run: the case that is shortest to write."""

        def shown(text: bytes, case: int = 0) -> str:
            length, size = self.field.length, self.field.length // self.field.degree
            starts = range(case * length, (case + 1) * length, size)
            return ",".join(abridge(int.from_bytes(text[i : i + size], "big")) for i in starts)

        if not {one, other} <= self._want.keys():
            return None
        kernel, length, found = self.kernels[one], self.field.length, []
        for (name, _), got, want in zip(kernel.outputs, self._want[one], self._want[other], strict=True):
            for case, operands in enumerate(self.inputs):
                if got[case * length : (case + 1) * length] != want[case * length : (case + 1) * length]:
                    pairs = zip(kernel.inputs, operands, strict=True)
                    given = " ".join(f"{key}={shown(self.field.encode([x]))}" for (key, _), x in pairs)
                    values = f"{name} is {shown(got, case)} and not {shown(want, case)}"
                    found.append(f"for {given}, {values}" if given else values)
        return Difference(min(found, key=len), _must_agree(kernel, self.kernels[other])) if found else None
