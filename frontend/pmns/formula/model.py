"""A formula as straight-line arithmetic in a finite field."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

Value = TypeVar("Value")
Op = Literal["input", "constant", "polynomial", "add", "sub", "neg", "mul", "inv", "pow"]


@dataclass(frozen=True)
class Step:
    """One operation, in static single-assignment form. The inverse of 0 is 0."""

    op: Op
    operands: tuple[int, ...]
    """Indices of earlier steps. A polynomial is a constant outside GF(p), and these are the constant steps
    of its coefficients, lowest degree first."""
    value: int
    """An input's argument position, a constant in [0, p) or an exponent of 2 or more; otherwise 0."""
    line: int
    column: int


@dataclass(frozen=True)
class Formula:
    """A formula file with its names resolved and its constants folded.

    Step i is input i, whether or not it is read. Every later step contributes to a result.
    """

    path: Path
    name: str
    """The file's stem, with `_` for each character outside [A-Za-z0-9_]."""
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    """Like `inputs`: distinct ASCII identifiers in argument order. A name may be in both."""
    notes: tuple[str, ...]
    """Sentences for the user on what was inferred or assumed."""
    steps: tuple[Step, ...]
    results: tuple[int, ...]
    """The index of each output's step."""
    assumed: Mapping[str, int | str]
    """What each constant or fixed input is on entry, as `Constants` has it, or the input that it equals."""
    lines: tuple[str, ...]
    """The file's text, which steps point into."""
    choices: tuple[str, ...] = ()
    """Those notes that tell of a meaning which the reader supplied, such as a constant's convention."""


def evaluate(
    steps: Sequence[Step], results: Sequence[int], inputs: Sequence[Value], constant: Callable[[Any], Value]
) -> list[Value]:
    """Runs the steps on elements of a FLINT field, of which `constant` makes one from an int or a list."""
    values: list[Any] = []
    for step in steps:
        operands = [values[index] for index in step.operands]
        if step.op == "input":
            values.append(inputs[step.value])
        elif step.op == "constant":
            values.append(constant(step.value))
        elif step.op == "polynomial":
            values.append(constant([steps[index].value for index in step.operands]))
        elif step.op == "pow":
            values.append(operands[0] ** step.value)
        elif step.op == "inv":
            values.append(operands[0] if operands[0].is_zero() else operands[0].inverse())
        else:
            values.append(getattr(operator, step.op)(*operands))
    return [values[index] for index in results]
