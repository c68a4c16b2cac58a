"""One path's choice and plan, from which each table is made when it is asked for."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.textfile import printable, read_text
from pmns.compiler.choice import PathChoice, choose
from pmns.compiler.planned import plan_of
from pmns.compiler.request import Request
from pmns.compiler.summary import tower_products
from pmns.explain import alone, budget, candidates, graph, parameters, plan
from pmns.explain.table import Table
from pmns.ir import bounds
from pmns.ir.attributes import attribute


def _pairing_notes(path: PathChoice, count: int) -> Iterator[str]:
    """The tables are about the first variant or the second, and a single pairing may run in neither."""
    yield tower_products(path.choices[count].variant)
    if count == 1 and path.abreast:
        variant = path.abreast.variant
        yield f"a third variant serves {', '.join(path.abreast.functions)}:"
        yield f"  {variant.system}; {variant.shape}; {tower_products(variant)}"


class Explanation:
    """Of `count` inputs at a time, 1 or 8. `source` is the file of the request's kernel, if it has one."""

    def __init__(self, request: Request, count: int, field: str, source: Path | None) -> None:
        if len(request.paths) > 1:
            names = ", ".join(path.name for path in request.paths)
            raise InputError(
                f"each path of --target {request.target} has a plan of its own: name one of {names}"
            )
        self._request, self._field, self._source = request, printable(field), source
        (path,) = choose(request)
        self._choice = path.choices[count]
        variant = self._choice.variant
        self._plan = plan_of(request.kernels, request.pipeline, variant)
        self.title = f"{request.paths[0].name} x{count}: {variant.system}; {variant.shape}"
        self.notes = [*request.notes, *(_pairing_notes(path, count) if request.pairing else ())]

    @cached_property
    def _nodes(self) -> list[plan.Node]:
        kernel, variant = self._request.kernels[0], self._choice.variant
        program, compared = alone.of_kernel(kernel, variant, self._plan, "planned")
        self.notes += compared.lines() if compared else ()
        return plan.of_kernel(kernel, variant, program)

    @cached_property
    def _lines(self) -> tuple[str, ...]:
        formula = self._request.kernels[0].formula
        assert self._source
        return formula.lines if formula else tuple(read_text(self._source).split("\n"))

    def table(self, name: str) -> Table:
        system = self._choice.variant.system
        makers = {
            "parameters": lambda: parameters.table([(self._field, system)]),
            "limits": lambda: budget.limits_table(bounds.limits(attribute(system.attribute))),
            "budget": lambda: budget.budget_table(self._nodes, self._lines, self._request.is_split),
            "inserted": lambda: budget.inserted_table(self._nodes),
            "values": lambda: budget.values_table(self._nodes),
            "candidates": lambda: candidates.priced_table(self._request, self._choice),
            "search": lambda: candidates.search_table(self._request, self._choice),
        }
        return makers[name]()

    def graph(self) -> str:
        return graph.render(self.title, self._nodes, self._lines)

    def listing(self, stage: str) -> str:
        """The kernel as an `.mlir` file, at one of `alone.STAGES`."""
        program, _ = alone.of_kernel(self._request.kernels[0], self._choice.variant, self._plan, stage)
        return str(program.module).rstrip()
