"""The part of the manifest that states what the arithmetic routines inside an object compute.

A number that points into a list is its index there. lib/Conversion/Routines.cpp fills most of the keys.
"""

from typing import Any

from pmns.base.schema import Big, Record


class SystemEntry(Record, kw_only=True):
    p: Big
    degree: int
    nonresidue: Big
    reduced: int
    """The bound of the elements that the C functions take and give."""
    parameters: dict[str, Any]
    """Those that say what its words mean."""


class ArrayEntry(Record, kw_only=True):
    words: int
    bits: int
    doubles: bool
    packed: bool
    """If so, its words lie in a row, with padding. If not, each is followed by that of the next lane."""


class HolderEntry(Record, kw_only=True):
    """A type of value, which a routine takes as one pointer for each array."""

    type: str
    system: int
    arrays: list[ArrayEntry]


class RoutineEntry(Record, kw_only=True):
    symbol: str
    convention: str
    """As `Placement` in include/pmns/Target/Emit.h names it."""
    operands: list[int]
    results: list[int]
    """Their holders."""
    steps: list[tuple[str, list[int], list[Big]]]
    """What it computes in the field: a `modarith` op, its operands and its constants. The values are the
    routine's operands, and then the result of each step."""
    returned: list[int]
    cases: list[list[int]]
    """For each different call, the bounds of the operands and then those of the results."""


class ModuleEntry(Record, kw_only=True):
    """The code of one variant."""

    label: str
    serves: list[tuple[str, str]]
    """Each path that runs it, with the variant's key there."""
    lanes: int
    systems: list[SystemEntry]
    holders: list[HolderEntry]
    bounds: list[list[Big]]
    routines: list[RoutineEntry]
    others: list[str]
    """The symbols of the outlined conversions and choices."""
    inline_products: int
    """How many products are copied into longer functions, and so are part of no routine."""
