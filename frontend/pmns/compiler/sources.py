"""Formula files and `.mlir` files as kernels."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pmns import formula
from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.textfile import printable
from pmns.ir.listings import Listing
from pmns.library import invert, power
from pmns.trace import Element, Field, Kernel
from pmns.trace.program import call, current

OPERATIONS: dict[str, Callable[..., Element]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": operator.mul,
    "inv": invert,
}


def kernel_name(path: Path) -> str:
    return re.sub("[^A-Za-z0-9_]", "_", path.stem)


def _kernel(
    path: Path, inputs: Sequence[str], outputs: Sequence[str], body: Callable[..., tuple[Element, ...]]
) -> Kernel:
    name = kernel_name(path)
    doc = f"The formula of {printable(path.name)}."
    return Kernel(name, tuple((n, None) for n in inputs), tuple((n, None) for n in outputs), body, doc)


def _from_formula(source: formula.Formula) -> Kernel:
    def body(*inputs: Element) -> tuple[Element, ...]:
        values: list[Element] = []
        for step in source.steps:
            operands = [values[index] for index in step.operands]
            with ir.Location.file(printable(source.path.name), step.line, step.column):
                if step.op == "input":
                    values.append(inputs[step.value])
                elif step.op == "constant":
                    values.append(Element.of(step.value))
                elif step.op == "polynomial":
                    values.append(Element.from_coefficients([source.steps[i].value for i in step.operands]))
                elif step.op == "pow":
                    values.append(power(operands[0], step.value))
                else:
                    values.append(OPERATIONS[step.op](*operands))
        return tuple(values[index] for index in source.results)

    return replace(_kernel(source.path, source.inputs, source.outputs, body), formula=source)


def from_listing(listing: Listing, inputs: Sequence[str] | None, outputs: Sequence[str] | None) -> Kernel:
    def names(flag: str, given: Sequence[str] | None, own: Sequence[str]) -> Sequence[str]:
        if given is not None and (len(given) != len(own) or len(set(given)) != len(own)):
            raise InputError(f"{listing.place}: {flag} must give {len(own)} different names")
        return given or own

    def body(*operands: Element) -> tuple[Element, ...]:
        parts = [part for each in operands for part in each.coefficients()] if listing.is_split else operands
        results = [*map(Element, call(current().adopt(listing), [part.value for part in parts]))]
        if not listing.is_split:
            return tuple(results)
        m = listing.field.degree
        return tuple(Element.from_coefficients(results[i : i + m]) for i in range(0, len(results), m))

    sides = names("--inputs", inputs, listing.inputs), names("--outputs", outputs, listing.outputs)
    return replace(_kernel(listing.path, *sides, body), listing=listing)


def from_file(
    path: Path,
    field: Field,
    constants: Mapping[str, Sequence[int]],
    inputs: Sequence[str] | None,
    outputs: Sequence[str] | None,
) -> tuple[Kernel, list[str]]:
    """Of a formula file. Also notes on what was inferred."""
    source = formula.load(
        path,
        field.p,
        constants=constants,
        inputs=inputs,
        outputs=outputs,
        degree=field.degree,
        nonresidue=field.nonresidue,
    )
    return _from_formula(source), [f"{printable(path.name)}: {note}" for note in source.notes]
