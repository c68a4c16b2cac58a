"""The C functions of formulas and traced kernels."""

import sys
import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pmns._mlir import ir
from pmns.abi.foreign import FullWords
from pmns.abi.function import CFunction, Parameter
from pmns.base.errors import InputError
from pmns.trace import Element, Kernel, Public, Secret, places
from pmns.trace.annotations import Leaf
from pmns.trace.kernel import PUBLIC
from pmns.trace.program import Program, current


def parameter(prefix: str, name: str, width: int | None) -> Parameter:
    # The prefix keeps a name from being a C keyword, and an input's from being an output's.
    name, output = f"{prefix}_{name}", prefix == "out"
    if width == PUBLIC:
        return Parameter(name, "size")
    if width:
        return Parameter(name, "bytes", width // 8, output, holds="integer")
    return Parameter(name, "element", output=output)


def member(leaf: Leaf) -> tuple[str, ...] | None:
    return leaf.path if len(leaf.path) > 1 else None


def parameter_of(leaf: Leaf) -> Parameter:
    return replace(
        parameter("in", leaf.name, PUBLIC if leaf.kind is Public else leaf.width), member=member(leaf)
    )


def _results(kernel: Kernel, inputs: Sequence[Any]) -> list[Element | Secret]:
    returned = kernel.body(*inputs)
    results = returned if isinstance(returned, tuple) else (returned,)
    if len(results) != len(kernel.outputs):
        raise InputError(
            f"{kernel.name} returns {len(results)} values, but is annotated with {len(kernel.outputs)}"
        )
    checked = [
        Element.of(result, current().field) if width is None else Secret.constant(0, width).like(result)
        for result, (_, width) in zip(results, kernel.outputs, strict=True)
    ]
    return [type(result)(result.value) for result in checked]


def run(kernel: Kernel, inputs: Sequence[Any]) -> list[Element | Secret]:
    """The kernel's results, checked against its signature. An InputError gains the user's file and line."""
    program = current()
    outer, program.kernel_frame = program.kernel_frame, sys._getframe()
    try:
        return _results(kernel, inputs)
    except InputError as error:
        place = places.innermost(reversed(list(traceback.walk_tb(error.__traceback__))))
        error.args = ((f"{place[0]}:{place[1]}: " if place else places.definition(kernel.body)) + str(error),)
        raise
    finally:
        program.kernel_frame = outer


def define_bare(program: Program, kernel: Kernel, symbol: str) -> None:
    """Adds a public function that takes and returns the kernel's values, with no C interface."""

    def body(values: Sequence[ir.Value]) -> list[ir.Value]:
        pairs = zip(values, kernel.inputs, strict=True)
        inputs = [{None: Element, PUBLIC: Public}.get(width, Secret)(value) for value, (_, width) in pairs]
        return [result.value for result in run(kernel, inputs)]

    plain = {None: program.element, PUBLIC: program.word}
    types = [plain[width] if width in plain else Secret.type(width or 0) for _, width in kernel.inputs]
    program.define(symbol, types, body, public=True)


def _function(kernel: Kernel, little: Sequence[bool] = ()) -> CFunction:
    """`little` says of each output and input whether its bytes are little-endian."""
    outputs = [parameter("out", *output) for output in kernel.outputs]
    inputs = [parameter("in", *entry) for entry in kernel.inputs]
    for i, leaf in enumerate(kernel.leaves):
        inputs[i] = replace(inputs[i], member=member(leaf))
    parameters = (*outputs, *inputs)

    def body(*pointers: Any) -> None:
        each = list(zip(parameters, pointers, little or [False] * len(parameters), strict=True))
        # Every input is read before any output is written, so they may alias.
        values = [
            place.read(own.size, little=order) if own.size else place if own.kind == "size" else place.load()
            for own, place, order in each[len(outputs) :]
        ]
        for (own, place, order), result in zip(each, run(kernel, values), strict=False):
            if own.size:
                place.write(result, own.size, little=order)
            else:
                place.store(result)

    takes_scalar = any(each.size for each in inputs)
    return CFunction(kernel.name, parameters, kernel.doc, body, group="kernel", wipe=takes_scalar)


def functions(kernel: Kernel, side_by_side: bool) -> list[CFunction]:
    """`side_by_side` says whether any path puts the inputs of an eight-lane function in vector lanes."""
    function = _function(kernel)
    return [function] if kernel.one_lane and side_by_side else [function, function.for_eight()]


def on_words(kernel: Kernel, held: FullWords, degree: int) -> tuple[CFunction, Kernel]:
    """The kernel's function for one input, in a variant whose caller has its elements `held` otherwise.

    Also gives the kernel that works on the words.
    """

    def body(*inputs: Secret) -> tuple[Element | Secret, ...]:
        values = [
            value if width else held.element(value)
            for value, (_, width) in zip(inputs, kernel.inputs, strict=True)
        ]
        return tuple(
            held.words(each) if isinstance(each, Element) else each for each in run(kernel, list(values))
        )

    def widened(entries: Sequence[tuple[str, int | None]]) -> tuple[tuple[str, int], ...]:
        return tuple((name, width or degree * held.bits) for name, width in entries)

    converted = replace(kernel, inputs=widened(kernel.inputs), outputs=widened(kernel.outputs), body=body)
    return _function(converted, [not width for _, width in (*kernel.outputs, *kernel.inputs)]), converted
