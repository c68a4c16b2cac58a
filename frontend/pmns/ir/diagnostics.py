"""Places in source files, and MLIR's errors as the user sees them."""

import os
from typing import NamedTuple

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError


class Place(NamedTuple):
    file: str
    line: int
    column: int
    """0 if it is not known."""


def place_of(location: ir.Location) -> Place | None:
    """The first place in a file that the location holds."""
    found = _pmns.place_of(location)
    return Place(os.fsdecode(found[0]), *found[1:]) if found else None


def explain(error: ir.MLIRError, file: str | None = None) -> InputError:
    """MLIR's first diagnostic, with its place. `file` names text that was parsed from a string."""
    if not error.error_diagnostics:
        return InputError(error.message)
    first = error.error_diagnostics[0]
    place = place_of(first.location)
    name = place and (file if place.file == "-" else place.file)
    if not place or not name or name.startswith("#"):  # A parsed attribute is its own file name.
        return InputError(first.message)
    column = f":{place.column}" if place.column else ""
    return InputError(f"{name}:{place.line}{column}: {first.message}")
