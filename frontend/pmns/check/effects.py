"""What an instruction does, in the few terms that the taint analysis needs.

A location is a register or a flag, by number. Each architecture translates instructions into effects on
locations, and none knows about secrets.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Locations = tuple[int, ...]

IMMEDIATE, CONSTANTS, VARIABLES, SCRATCH, SECOND_SCRATCH, FIRST_REGISTER = range(6)
"""The first three are never written: a constant, and addresses in read-only and in writable sections."""


class Form(NamedTuple):
    """One encoding, as LLVM describes it."""

    text: str
    defs: list[str]
    uses: list[str]
    loads: bool
    stores: bool


class Address(NamedTuple):
    base: int
    offset: int = 0
    indices: Locations = ()


class Mix(NamedTuple):
    """The targets become some function of the sources."""

    targets: Locations
    sources: Locations


class Move(NamedTuple):
    """A copy of all 64 bits of a register, or of fewer."""

    targets: Locations
    source: int
    whole: bool = True


class Point(NamedTuple):
    """The targets become a sum that may be an address."""

    targets: Locations
    address: Address


class Align(NamedTuple):
    """A stack address is rounded down to a multiple of `size`."""

    targets: Locations
    source: int
    size: int


class Number(NamedTuple):
    """The targets become a constant that may be the size of a frame."""

    targets: Locations
    value: int


class Lower(NamedTuple):
    """The first target is reduced by the source, and the others follow it."""

    targets: Locations
    source: int


class Load(NamedTuple):
    targets: Locations
    address: Address
    size: int


class Store(NamedTuple):
    source: int
    address: Address
    size: int


class Reveal(NamedTuple):
    """Timing may show the sources."""

    sources: Locations
    problem: str


Effect = Mix | Move | Point | Align | Number | Lower | Load | Store | Reveal
Flow = Literal["next", "branch", "jump", "call", "return", "trap"]

SECRET_BRANCH = "the branch depends on a secret"
SECRET_ADDRESS = "the address depends on a secret"
SECRET_MASK = "the mask of the memory access depends on a secret"
SECRET_LATENCY = "an instruction of variable latency works on a secret"


class Meaning(NamedTuple):
    effects: tuple[Effect, ...] = ()
    flow: Flow = "next"
    floating: bool = False
    """Whether this is floating-point arithmetic."""
    compares_stack_with: int | None = None
    taken_if_equal: bool | None = None
    """With the field above, this finds where a loop of stack probes leaves the stack pointer."""


class UnknownInstruction(Exception):
    pass


class Convention(NamedTuple):
    """Where a system's C functions find their arguments."""

    registers: Locations
    skipped: int = 0
    """The bytes between the stack pointer on entry and the first argument that no register holds."""
    int_bytes: int = 8
    """What an int takes there."""


@dataclass(frozen=True)
class Architecture:
    locations: int
    stack: Locations
    """The stack pointer, then any other location that is written with it."""
    conventions: Mapping[str, Convention]
    """By the value of `--os`."""
    result: Locations
    names: Mapping[int, str]
    """Of the registers and flags, for messages."""
    low_parts: dict[int, int]
    """Each low part that is a location of its own, because it can be written alone, with its register."""
    link: int | None
    """The register that holds the return address. If there is none, a call pushes it."""
    translate: Callable[[Form, int | None], Meaning]
    """Also takes CONSTANTS or VARIABLES if a relocation refers to them."""
