"""The part of the manifest that states what the arithmetic routines inside an object compute.

A number that points into a list is its index there. lib/Conversion/Routines.cpp fills most of the keys.
"""

from typing import Annotated, Literal

from msgspec import Meta

from pmns.base.schema import Big, Record

Index = Annotated[int, Meta(ge=0)]
Small = Annotated[int, Meta(ge=0, le=128)]


class Parameters(Record, kw_only=True):
    """Those of a number system that say what its words mean. Each system has some of them."""

    representation: str
    radix: Small = 0
    factor: Big | None = None
    top_shift: Small = 0
    """For a special prime, by how many bits the top limb is shorter."""
    splits_products: bool = False
    """Whether each product of its limbs goes to two columns."""
    gamma: Big | None = None
    E: list[Big] | None = None
    phi_bits: Small = 0
    split_bits: Small = 0
    wrap: str | None = None
    width: Small = 0
    first: list[int] | None = None
    second: list[int] | None = None
    extensions: list[str] | None = None
    word: Small = 0


class SystemEntry(Record, kw_only=True):
    p: Big
    degree: int
    nonresidue: Big
    reduced: Index
    """The bound of the elements that the C functions take and give."""
    parameters: Parameters


class ArrayEntry(Record, kw_only=True):
    words: Annotated[int, Meta(ge=1, le=1 << 14)]
    bits: Literal[32, 64, 128]
    doubles: bool
    packed: bool
    """If so, its words lie in a row, with padding. If not, each is followed by that of the next lane."""


class HolderEntry(Record, kw_only=True):
    """A type of value, which a routine takes as one pointer for each array."""

    type: str
    system: Index
    arrays: list[ArrayEntry]


class RoutineEntry(Record, kw_only=True):
    symbol: str
    convention: str
    """As `Placement` in include/pmns/Target/Emit.h names it."""
    operands: list[Index]
    results: list[Index]
    """Their holders."""
    steps: list[tuple[str, list[Index], list[Big]]]
    """What it computes in the field: a `modarith` op, its operands and its constants. The values are the
    routine's operands, and then the result of each step."""
    returned: list[Index]
    cases: list[list[Index]]
    """For each different call, the bounds of the operands and then those of the results."""


class ModuleEntry(Record, kw_only=True):
    """The code of one variant."""

    label: str
    serves: list[tuple[str, str]]
    """Each path that runs it, with the variant's key there."""
    lanes: Literal[1, 2, 4, 8, 16]
    systems: list[SystemEntry]
    holders: list[HolderEntry]
    bounds: list[list[Big]]
    routines: list[RoutineEntry]
    others: list[str]
    """The symbols of the outlined conversions and choices."""
    inline_products: int
    """How many products are copied into longer functions, and so are part of no routine."""
