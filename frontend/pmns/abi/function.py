"""A C function, and how it is laid over the lanes of a variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pmns._mlir import ir
from pmns.abi.foreign import FullWords
from pmns.abi.manifest import ON_ARRAYS, Kind, Opaque, Returns
from pmns.base.fields import Field
from pmns.ir.types import pointer
from pmns.trace import Bytes, Pointer, Public, Secret, repeat
from pmns.trace.program import Program, call, create

Holds = Literal["point", "g2_point", "gt", "signature", "integer", "status", "string", "u32", "u64"]
Group = Literal[
    "field",
    "scalar",
    "curve",
    "group",
    "ecdsa",
    "g2",
    "pairing",
    "lanes",
    "kernel",
    "words",
    "vec",
    "ntt",
    "msm",
    "array_kernel",
]


@dataclass(frozen=True)
class Parameter:
    """What the body receives is, by kind:

    element   a Pointer to its lanes' values of an opaque `type`; a `size` makes it a table of so many
    bytes     Bytes, with a string of `size` for each lane; `size` may name another parameter
    buffer    a Pointer, the same for all lanes
    size      a Public
    mask      a secret bit for each lane
    vector    a Pointer to an N_vec
    elements  a Pointer to a row of N_fe
    space     a Pointer to a table or scratch space, whose size another function gives
    """

    name: str
    kind: Kind
    size: int | str = 0
    output: bool = False
    holds: Holds | None = None
    """What its bytes are. A point is x || y, and in a g2_point each of those is c0 || c1. A gt is the twelve
    coefficients of a pairing's value. A signature is r || s. An integer is big-endian, and a string is any
    other encoding. A u32 or a u64 is that C type."""
    item_bytes: int | None = None
    shared: bool | None = None
    """In a batch: the size of one item, and whether one item serves them all."""
    type: Opaque = "fe"
    apart: bool | None = None
    """In a function of eight lanes: whether it is eight values in a row, each of the type for one."""
    length: str | None = None
    """The parameter that counts an array, if that is not `count`."""
    member: tuple[str, ...] | None = None
    """In a kernel that takes a named tuple: that parameter's name, and the members that lead to this one."""

    def __post_init__(self) -> None:
        if (self.holds is None) == (self.kind in ("bytes", "buffer")):
            raise ValueError(f"{self.name} must say what it holds if, and only if, it points to bytes")

    def as_items(self, name: str, *, shared: bool = False) -> "Parameter":
        """What a batch takes in place of these bytes."""
        assert self.kind == "bytes" and isinstance(self.size, int)
        return replace(self, name=name, kind="buffer", size=0, item_bytes=self.size, shared=shared)

    def declaration(self, prefix: str, lanes: int) -> str:
        """In C, where the names of the opaque types start with `prefix`."""
        if self.kind in ("size", "mask"):
            return f"{'size_t' if self.kind == 'size' else 'int'} {self.name}"
        qualifier = "" if self.output else "const "
        if self.apart:
            return f"{qualifier}{prefix}_{self.type} {self.name}[{lanes}]"
        pointee = {
            "element": f"{prefix}{'_x8' * (lanes == 8)}_{self.type}",
            "elements": f"{prefix}_{self.type}",
            "vector": f"{prefix}_vec",
            "space": "void",
        }.get(self.kind) or {"u32": "uint32_t", "u64": "uint64_t"}.get(str(self.holds), "uint8_t")
        return f"{qualifier}{pointee} *{self.name}"


@dataclass(frozen=True)
class CFunction:
    name: str
    """Without the prefix."""
    parameters: tuple[Parameter, ...]
    doc: str
    body: Callable[..., Secret | Public | None]
    returns: Returns = "void"
    """An int is a Public, or a secret bit for each lane."""
    group: Group = "field"
    eight_of: str | None = None
    """The function that this one repeats on eight lanes."""
    batch_of: str | None = None
    """The function that this one repeats for each item of its arrays, over the eight-lane variant's lanes."""
    vec_of: str | None = None
    """The function that this one repeats for each element of an N_vec."""
    needs: tuple[str, ...] = ()
    """The functions without which it cannot be called, such as one that sizes its scratch space."""
    reaches_singles: bool = False
    """Whether it is of the variant for arrays, yet takes an N_fe. Its body then gets a `Singles` first."""
    abreast: bool = False
    """Whether it is a long run of products from bytes to bytes, which may get a variant of its own."""
    without_table: Callable[..., Public] | None = None
    """A longer body that needs no table of constants. If that variant is quick enough, it takes this."""
    on_words: Callable[[FullWords], Callable[..., None]] | None = None
    """Gives a body that can run in that variant, although the one for one input holds its elements."""
    wipe: bool = False
    inline: bool = False
    field: Field | None = None
    """The default field of its body, if that is not the one being compiled."""
    yields: bool = False
    """Whether it is left out if a kernel has its name, as one may that was written before it existed."""

    @property
    def count(self) -> int:
        """How many inputs one call works on."""
        return 8 if self.eight_of or self.group == "lanes" else 1

    @property
    def width(self) -> int:
        """Which of a path's variants serves it."""
        return 8 if self.batch_of or self.group in ON_ARRAYS else self.count

    def for_eight(self) -> "CFunction":
        return replace(self, name=f"x8_{self.name}", eight_of=self.name)

    def prototype(self, prefix: str) -> str:
        parameters = ", ".join(parameter.declaration(prefix, self.count) for parameter in self.parameters)
        return f"{self.returns} {prefix}_{self.name}({parameters})"


def define(program: Program, function: CFunction, symbol: str) -> None:
    """Adds `function` to the program. If it repeats another on more lanes than there are, it loops."""
    with program.over(function.field or program.field):
        _define(program, function, symbol)


def _define(program: Program, function: CFunction, symbol: str) -> None:
    key = function.body, program.field
    narrow = ir.IntegerType.get_signless(32)
    kinds = {"size": program.word, "mask": narrow}
    types = [kinds.get(parameter.kind, pointer()) for parameter in function.parameters]
    names = [parameter.name for parameter in function.parameters]

    def size_of(parameter: Parameter, values: Sequence[ir.Value]) -> Public | int:
        return (
            parameter.size if isinstance(parameter.size, int) else Public(values[names.index(parameter.size)])
        )

    def widen(value: ir.Value) -> Public:
        return Public(create("arith.extui", program.word, value))

    def to_int(value: Public) -> ir.Value:
        return create("arith.trunci", narrow, value.value)

    def argument(parameter: Parameter, value: ir.Value, values: Sequence[ir.Value]) -> Any:
        if parameter.kind == "bytes":
            return Bytes(Pointer(value), size_of(parameter, values), program.lanes - 1)
        if parameter.kind == "mask":
            # A lone lane takes any nonzero int as true.
            return Secret.from_mask((0 - widen(value)) >> 63 if program.lanes == 1 else widen(value))
        return Public(value) if parameter.kind == "size" else Pointer(value)

    def one_group(values: Sequence[ir.Value]) -> list[ir.Value]:
        result = function.body(
            *(argument(p, v, values) for p, v in zip(function.parameters, values, strict=True))
        )
        if result is None:
            return []
        word = result.to_mask() if isinstance(result, Secret) else result
        return [to_int(word) if function.returns == "int" else word.value]

    def move(parameter: Parameter, value: ir.Value, group: Public, values: Sequence[ir.Value]) -> ir.Value:
        if parameter.kind == "element":
            return (
                Pointer(value)
                .advance(group * (size_of(parameter, values) if parameter.size else 1), program.element)
                .value
            )
        if parameter.kind == "bytes":
            return (Pointer(value) + group * program.lanes * size_of(parameter, values)).value
        if parameter.kind == "mask":
            return to_int(widen(value) >> group * program.lanes & (1 << program.lanes) - 1)
        return value

    def all_groups(values: Sequence[ir.Value]) -> list[ir.Value]:
        def step(group: Public, mask: Public) -> Public:
            moved = [move(p, v, group, values) for p, v in zip(function.parameters, values, strict=True)]
            results = call(program.traced[key], moved)
            return mask | widen(results[0]) << group * program.lanes if results else mask

        mask = repeat(function.count // program.lanes, step, Public.of(0))
        return [] if function.returns == "void" else [to_int(mask)]

    if function.count <= program.lanes or not function.eight_of:
        program.traced[key] = program.define(symbol, types, one_group, public=True, inline=function.inline)
        return
    if key not in program.traced:
        program.traced[key] = program.define(f"{symbol}.group", types, one_group, inline=function.inline)
    program.define(symbol, types, all_groups, public=True)
