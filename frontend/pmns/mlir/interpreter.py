"""Runs a module's functions on values, with its bounds checked. docs/interpreter.md is the manual."""

from pmns.ir.interpreter import (
    Bytes,
    Endless,
    Fault,
    Interpreter,
    Lanes,
    Outcome,
    Tally,
    Undefined,
    Values,
    Words,
)

__all__ = [
    "Bytes",
    "Endless",
    "Fault",
    "Interpreter",
    "Lanes",
    "Outcome",
    "Tally",
    "Undefined",
    "Values",
    "Words",
]
