"""The bounds that C++ proves for values, and the limits that a number system's rules set."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.ir import types

MAX_SIZE = 10**9
"""No larger limit is looked for."""


class Limit(NamedTuple):
    size: int
    bound: str

    def __str__(self) -> str:
        return str(self.size) if self.size < MAX_SIZE else "1e9+"


class Limits(NamedTuple):
    """Size 1 is the bound of a reduced element or, for a product, that of a product of two such."""

    reduced: Limit
    factor: Limit
    """What may be multiplied by a reduced element without being reduced."""
    element: Limit
    """What can still be reduced."""
    unit_product: Limit | None = None
    """None, like the next two, if a product is reduced as it is formed."""
    free_product: Limit | None = None
    """What one reduction brings down to size 1."""
    product: Limit | None = None
    """What can still be reduced."""


class Bound(NamedTuple):
    system: ir.Attribute
    entries: list[int]
    """The system chooses what each one limits."""
    size: float | None
    """As in `Limits`. None for a step on the way to an element or a product."""
    is_reduced: bool
    text: str
    """In the system's own words."""


@cache
def limits(system: ir.Attribute) -> Limits:
    return Limits(**{name: Limit(*found) for name, found in _pmns.limits(system).items()})


def _bound(system: ir.Attribute, entries: ir.Attribute, size: float, reduced: bool, text: str) -> Bound:
    return Bound(system, types.integer_values(entries), None if math.isnan(size) else size, reduced, text)


def prove(function: ir.Operation) -> dict[ir.Value, Bound]:
    """Of each encoded value in the function, block arguments included."""
    try:
        found = _pmns.prove_bounds(function)
    except ValueError as error:
        raise InputError(str(error)) from None
    return {value: _bound(*facts) for value, *facts in found}


def infer(value: ir.Value, operands: Sequence[Bound]) -> Bound:
    """One step of the proof, from the encoded operands of the op that gives the value, or of its loop."""
    try:
        _, *facts = _pmns.infer_bound(value, [types.integers(each.entries) for each in operands])
    except ValueError as error:
        raise InputError(str(error)) from None
    return _bound(*facts)


def is_product(op: ir.Operation) -> bool:
    """Whether the op multiplies two encoded elements."""
    return bool(_pmns.is_product(op))


def is_exit(op: ir.Operation) -> bool:
    """Whether the op's encoded operands leave for another function, for memory, or as an integer."""
    return bool(_pmns.is_exit(op))
