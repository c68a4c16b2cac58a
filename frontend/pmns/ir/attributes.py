"""Puts parameter sets to the compiler, as attributes."""

import json
from functools import cache
from typing import Any, NamedTuple

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.fields import Field
from pmns.ir.diagnostics import explain

REPRESENTATION = "modarith.representation"
"""On a module: its number system, or a list with one for each field."""


@cache
def context() -> ir.Context:
    """The one MLIR context, in which a system is kept once."""
    shared = ir.Context()
    shared.enable_multithreading(False)  # The modules are small, and threads would not survive a fork.
    return shared


@cache
def attribute(text: str) -> ir.Attribute:
    """Raises InputError if C++ refuses the set."""
    try:
        return ir.Attribute.parse(text, context())
    except ir.MLIRError as error:
        raise explain(error) from None


def derive(text: str) -> dict[str, Any]:
    """What follows from a set, such as its bounds."""
    derived: dict[str, Any] = json.loads(_pmns.describe(attribute(text)))
    del derived["set"]
    return derived


def stated(system: ir.Attribute) -> dict[str, Any]:
    """The set of a system attribute, as a parameter file has it, with all that the attribute left out."""
    record: dict[str, Any] = json.loads(_pmns.describe(system))["set"]
    return record


def field_held_by(system: ir.Attribute) -> Field | None:
    """None if the attribute is no number system."""
    try:
        record = stated(system)
    except TypeError:
        return None
    return Field(int(record["p"]), int(record.get("degree", 1)), int(record.get("nonresidue", 0)))


class ElementLayout(NamedTuple):
    size: int
    """In bytes, with any padding."""
    parts: tuple[range, ...]
    """The words that are not padding. They have 64 bits, unless the element is one of 32."""


@cache
def layout(text: str, packed: bool) -> ElementLayout:
    """How the lowering stores one element of a system."""
    size, parts = _pmns.element_layout(attribute(text), packed)
    return ElementLayout(size, tuple(range(start, start + words) for start, words in parts))
