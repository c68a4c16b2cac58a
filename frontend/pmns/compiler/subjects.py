"""Calls of a module's public functions that keep to their interfaces, for the interpreter of `modarith`."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from pmns.abi import group
from pmns.abi.function import CFunction, Parameter
from pmns.base.fields import Field
from pmns.calls.opaque import named
from pmns.compiler import samples
from pmns.compiler.lowering import Variant
from pmns.compiler.samples import Coefficients, Draw, Mode
from pmns.curves import Curve
from pmns.curves.pairings import Pairing
from pmns.ir.interpreter import Lanes
from pmns.library.field import element_bytes
from pmns.trace import Kernel

SHORT_LOOP = 3
"""For a kernel's Public parameter, which may be the count of a loop."""


class Space(NamedTuple):
    """A buffer whose size the source's own functions give, by their symbols."""

    sizer: str
    sizes: list[int]
    filler: str | None


@dataclass(frozen=True)
class Operand:
    """Or a result, which has no value."""

    name: str
    show: Callable[[Any], list[str]]
    """Gives a text for each of the inputs that the call works on, or one for them all."""
    value: Any = None
    """As the interpreter takes it, but that `bytes` stand for a buffer."""
    is_output: bool = False
    shares: int | None = None
    """The position of the input in whose buffer this output is."""
    is_scratch: bool = False
    """Whether it may hold anything afterwards."""


class Call(NamedTuple):
    operands: list[Operand]
    results: list[Operand]


class Subject(NamedTuple):
    """A public function."""

    symbol: str
    name: str
    call: Callable[[Draw], Call]
    on_arrays: bool = False


def _show_element(coefficients: Coefficients | int) -> str:
    """As `pmns run` takes it."""
    return str(coefficients) if isinstance(coefficients, int) else ",".join(map(str, coefficients))


def show_strings(size: int, content: bytes) -> list[str]:
    return [f"0x{content[at : at + size].hex()}" for at in range(0, len(content), size or 1)] or ["no bytes"]


def show_bits(count: int, mask: int) -> list[str]:
    if count == 1 or mask >> count:
        return [str(mask)]
    return [str(mask >> lane & 1) for lane in range(count)]


class Elements:
    """Where the interpreter keeps the elements of a parameter: the lanes of each word lie side by side."""

    def __init__(self, field: Field, lanes: int, inputs: int, table: int, items: int, stride: int) -> None:
        """Each input has a `table` of elements. All that repeats `items` times, `stride` bytes apart."""
        self._field, self._lanes, self._words = field, lanes, -(-field.p.bit_length() // 64)
        block = field.degree * self._words * lanes
        self._starts = [
            [
                item * stride // 8 + (each // lanes * table + entry) * block + each % lanes
                for item in range(items)
                for entry in range(table)
            ]
            for each in range(inputs)
        ]
        self._length = max(stride // 8, inputs // lanes * table * block) * items

    def _places(self, start: int) -> list[range]:
        """Of each coefficient's words."""
        step = self._words * self._lanes
        return [
            range(start + j * step, start + (j + 1) * step, self._lanes) for j in range(self._field.degree)
        ]

    def draw(self, draw: Draw) -> bytes:
        words = [0] * self._length
        for start in (start for starts in self._starts for start in starts):
            for places, coefficient in zip(self._places(start), draw.element(self._field), strict=True):
                for k, place in enumerate(places):
                    words[place] = coefficient >> 64 * k & 2**64 - 1
        return struct.pack(f"<{self._length}Q", *words)

    def show(self, content: bytes) -> list[str]:
        words = struct.unpack(f"<{self._length}Q", content)

        def element(start: int) -> str:
            parts = (sum(words[at] << 64 * k for k, at in enumerate(each)) for each in self._places(start))
            return _show_element(tuple(parts))

        return [
            element(starts[0]) if len(starts) == 1 else f"[{'; '.join(map(element, starts))}]"
            for starts in self._starts
        ]


@dataclass(frozen=True)
class Abi:
    """What the C functions of a variant take."""

    variant: Variant
    sizes: Mapping[str, dict[int, int]]
    """By a `Parameter.type`, the bytes of the C type that holds one value, and eight."""
    curve: Curve | None
    pairing: Pairing | None

    def subject(self, function: CFunction, symbol: str) -> Subject:
        return Subject(symbol, function.name, partial(self._call, function))

    def _call(self, function: CFunction, draw: Draw) -> Call:
        field = self.variant.field
        usual = {"len": field.degree * element_bytes(field.p), "count": self.variant.lanes + 1}
        public = (each.name for each in function.parameters if each.kind == "size")
        sizes = {name: draw.length(usual.get(name, SHORT_LOOP)) for name in public}
        # The inputs come first, so that theirs are the small values and the opposite pairs.
        order = sorted(function.parameters, key=lambda each: each.output)
        drawn = {each: self._operand(function, each, sizes, draw) for each in order}
        if any(each.holds == "signature" and not each.output for each in drawn):
            drawn |= self._signed(drawn, sizes, draw)
        operands = [drawn[each] for each in function.parameters]
        if draw.mode is Mode.ALIASED:
            operands = aliased(function.parameters, operands, draw)
        returned = Operand("the return value", partial(show_bits, function.count), is_output=True)
        return Call(operands, [] if function.returns == "void" else [returned])

    def _signed(
        self, drawn: dict[Parameter, Operand], sizes: dict[str, int], draw: Draw
    ) -> dict[Parameter, Operand]:
        """Signatures and keys that suit the digests. A random one fails, whatever the arithmetic does."""
        assert self.curve is not None
        sigs, keys, digests = (
            next(p for p in drawn if p.holds == each) for each in ("signature", "point", "string")
        )
        length, count = sizes["len"], sizes.get("count", 1)
        rows = {each: bytearray(drawn[each].value) for each in (sigs, keys)}
        for i in range(count):
            good = samples.signed(self.curve, drawn[digests].value[i * length : (i + 1) * length], draw.rng)
            for row, part in zip(rows.values(), good, strict=True):
                if draw.mode is not Mode.EDGE or draw.rng.random() < 0.75:
                    row[i * len(part) : (i + 1) * len(part)] = part
        return {each: replace(drawn[each], value=bytes(row)) for each, row in rows.items()}

    def _operand(
        self, function: CFunction, parameter: Parameter, sizes: dict[str, int], draw: Draw
    ) -> Operand:
        name = parameter.name.partition("_")[2] if function.group == "kernel" else parameter.name
        size = sizes[parameter.size] if isinstance(parameter.size, str) else parameter.size
        if parameter.kind == "size":
            return Operand(name, partial(show_bits, 1), sizes[parameter.name])
        if parameter.kind == "mask":
            return Operand(name, partial(show_bits, function.count), draw.rng.getrandbits(function.count))
        field = self.curve.scalars if self.curve and parameter.type == "sc" else self.variant.field
        if parameter.apart:
            places = Elements(field, 1, 1, 1, function.count, self.sizes[parameter.type][1])
            return Operand(name, places.show, places.draw(draw), parameter.output)
        if parameter.kind == "element":
            items, stride = (
                (sizes["count"], self.sizes[parameter.type][function.count]) if "count" in sizes else (1, 0)
            )
            # A point's coordinates may be any elements: its functions have no result that says it is invalid.
            table = group.coordinates(self.curve) if self.curve and parameter.type == "ge" else size or 1
            places = Elements(field, self.variant.lanes, function.count, table, items, stride)
            return Operand(name, places.show, places.draw(draw), parameter.output)
        count = function.count
        if parameter.kind == "buffer":
            size, count = parameter.item_bytes or size, 1 if parameter.shared else sizes["count"]
        if parameter.output:
            return Operand(name, partial(show_strings, size), draw.rng.randbytes(count * size), True)
        content = b"".join(self.string(function, parameter, size, draw) for _ in range(count))
        return Operand(name, partial(show_strings, size), content)

    def string(self, function: CFunction, parameter: Parameter, size: int, draw: Draw) -> bytes:
        """Most are valid, for an invalid one gives zeros whatever the arithmetic does."""
        compressed = function.name.endswith("decompress") and function.group in ("curve", "g2")
        if self.curve and (compressed or parameter.holds in ("point", "g2_point")):
            if self.pairing and (function.group == "g2" or parameter.holds == "g2_point"):
                # Only e(P, Q) e(-P, Q) is 1.
                point = draw.point(samples.g2_points_of(self.pairing), negates=function.group == "g2")
            else:
                point = draw.point(samples.points_of(self.curve))
            return point.compressed if compressed else point.affine
        field = function.field or self.variant.field
        if (
            self.curve
            and function.group == "ecdsa"
            and parameter.name == "key"
            and draw.mode is not Mode.EDGE
        ):
            return samples.encode(self.curve.order, [draw.integer(self.curve.order)])
        if function.group != "kernel" and (function.eight_of or function.name) in (
            "from_bytes",
            named("sc", "from_bytes"),
        ):
            limit = 256 ** element_bytes(field.p) if draw.mode is Mode.EDGE else field.p
            return samples.encode(field.p, [draw.integer(limit, field.p) for _ in range(field.degree)])
        near = self.curve.order if self.curve and function.group != "field" else field.order
        return draw.integer(256**size, near).to_bytes(size, "big")


def aliased(parameters: Sequence[Parameter], operands: Sequence[Operand], draw: Draw) -> list[Operand]:
    """Each output takes the place of another input of its kind and size, while there is one."""
    pairs = list(zip(parameters, operands, strict=True))
    free: dict[tuple[str, int], list[int]] = {}
    for position, (parameter, operand) in enumerate(pairs):
        if isinstance(operand.value, bytes) and not parameter.output:
            free.setdefault((parameter.kind, len(operand.value)), []).append(position)

    def placed(parameter: Parameter, operand: Operand) -> Operand:
        may_share = parameter.output and parameter.holds != "status"
        inputs = free.get((parameter.kind, len(operand.value))) if may_share else None
        return replace(operand, shares=inputs.pop(draw.rng.randrange(len(inputs)))) if inputs else operand

    return [placed(*pair) for pair in pairs]


def bare_names(kernel: Kernel, variant: Variant) -> tuple[list[str], list[str]]:
    """Of its inputs and its outputs. An extension that is split has one for each coefficient."""
    parts = [f"[{i}]" for i in range(variant.field.degree)] if variant.extension else [""]
    inputs, outputs = (
        [name + part for name, _ in side for part in parts] for side in (kernel.inputs, kernel.outputs)
    )
    return inputs, outputs


def of_bare_kernel(kernel: Kernel, variant: Variant) -> Subject:
    """Its function takes and returns elements."""
    inputs, outputs = bare_names(kernel, variant)

    def show(held: Any) -> list[str]:
        return [*map(_show_element, held.items if isinstance(held, Lanes) else [held] * variant.lanes)]

    def lanes(draw: Draw) -> Lanes:
        elements = (draw.element(variant.system.field) for _ in range(variant.lanes))
        return Lanes(tuple(each if len(each) > 1 else each[0] for each in elements))

    def call(draw: Draw) -> Call:
        operands = [Operand(name, show, lanes(draw)) for name in inputs]
        return Call(operands, [Operand(name, show, is_output=True) for name in outputs])

    return Subject(kernel.name, kernel.name, call)
