"""Puts parameter sets to the compiler, as attributes."""

import json
from functools import cache
from typing import Any

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.ir.diagnostics import explain

FORMAT = 1
"""The version of parameter files."""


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
    derived: dict[str, Any] = json.loads(_pmns.describe(attribute(text)))
    return derived
