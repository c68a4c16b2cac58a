"""Calls of a module's functions over arrays, on few elements, for the interpreter of `modarith`."""

from dataclasses import dataclass, replace
from functools import partial

from pmns.abi.function import CFunction, Parameter
from pmns.abi.moves import Integers
from pmns.abi.singles import AsIntegers, ByCalls, Converter, Reaching
from pmns.check.array_calls import filler_of, sizer_of
from pmns.compiler import stand_ins
from pmns.compiler.samples import Draw, Mode
from pmns.compiler.subjects import (
    SHORT_LOOP,
    Abi,
    Call,
    Elements,
    Operand,
    Space,
    Subject,
    aliased,
    show_bits,
    show_strings,
)
from pmns.library.field import element_bytes
from pmns.library.vectors import TERMS

SUM_OF_MULTIPLES = 3


@dataclass(frozen=True)
class _Calls:
    abi: Abi
    function: CFunction
    label: str

    def _count(self, draw: Draw) -> int:
        """The random call reaches the code for long arrays."""
        lanes, group, is_long = self.abi.variant.lanes, self.function.group, draw.mode is Mode.RANDOM
        if group == "ntt":
            return 8 * max(2, lanes**2) if is_long else draw.rng.choice((2, 4, 8))
        if group == "msm":
            return SUM_OF_MULTIPLES
        if is_long:
            return lanes * (TERMS + 1 if self.function.name == "vec_dot" else 1) + 1
        return draw.rng.choice((1, lanes, lanes + 1)) if draw.mode is Mode.EDGE else max(2, lanes - 1)

    def _size(self, parameter: Parameter, count: int, draw: Draw) -> int:
        if parameter.name == "len":
            return draw.length(element_bytes(self.abi.variant.field.p))
        counts = {"count", *(each.length for each in self.function.parameters)}
        return count if parameter.name in counts else draw.length(SHORT_LOOP)

    def _integers(self, held: Integers, length: int, draw: Draw) -> bytes:
        """Any bits stand for an element, but that each coefficient of a whole one has only those of p."""
        field = self.abi.variant.field
        if held.parts == field.degree:
            return draw.rng.randbytes(length)
        words = (draw.rng.getrandbits((field.p.bit_length() - 1) % 32 + 1) for _ in range(length // 4))
        return b"".join(word.to_bytes(4, "little") for word in words)

    def _singles(self, name: str, parameter: Parameter, count: int, draw: Draw) -> Operand:
        body = self.function.body
        singles = body.singles if isinstance(body, Reaching) else body
        if isinstance(singles, AsIntegers | ByCalls):
            held = singles.held if isinstance(singles, AsIntegers) else singles.plain
            size = max(singles.stride, held.stride)
            content = self._integers(held, count * size, draw)
            return Operand(name, partial(show_strings, size), content, parameter.output)
        places = Elements(self.abi.variant.field, 1, 1, 1, count, self.abi.sizes["fe"][1])
        return Operand(name, places.show, places.draw(draw), parameter.output)

    def _space(self, parameter: Parameter, sizes: dict[str, int]) -> Operand:
        name, group = self.function.name, self.function.group
        space = Space(
            f"{self.label}.{sizer_of(name, group)}",
            [*sizes.values()],
            None if parameter.output else f"{self.label}.{filler_of(name)}",
        )
        show = partial(show_strings, 8) if parameter.output else lambda _: ["..."]
        return Operand(parameter.name, show, space, parameter.output, is_scratch=group != "ntt")

    def _operand(self, parameter: Parameter, sizes: dict[str, int], draw: Draw) -> Operand:
        function, variant = self.function, self.abi.variant
        own = parameter.name.startswith(("in_", "out_"))
        name, count = parameter.name.partition("_")[2] if own else parameter.name, 1
        if parameter.kind == "size":
            return Operand(name, partial(show_bits, 1), sizes[parameter.name])
        if parameter.kind == "space":
            return self._space(parameter, sizes)
        if parameter.kind in ("vector", "elements", "buffer"):
            count = sizes[parameter.length or "count"]
        if parameter.kind == "vector":
            # Some loops step by the size that a group has in the object.
            groups = -(-count // variant.lanes) * -(-variant.size(1) // stand_ins.element_bytes(variant))
            places = Elements(variant.field, variant.lanes, max(1, groups) * variant.lanes, 1, 1, 0)
            return Operand(name, places.show, places.draw(draw), parameter.output)
        if parameter.kind in ("element", "elements"):
            return self._singles(name, parameter, count, draw)
        size = sizes[parameter.size] if isinstance(parameter.size, str) else parameter.size
        size = parameter.item_bytes or size
        if isinstance(function.body, Converter):
            content = self._integers(function.body.plain, count * size, draw)
        elif parameter.output:
            content = draw.rng.randbytes(count * size)
        elif parameter.holds == "status":
            content = bytes(draw.rng.getrandbits(1) for _ in range(count))
        else:
            single = replace(
                function, name=function.vec_of or function.name, group="kernel" if own else "field"
            )
            content = b"".join(self.abi.string(single, parameter, size, draw) for _ in range(count))
        return Operand(name, partial(show_strings, size), content, parameter.output)

    def __call__(self, draw: Draw) -> Call:
        function, count = self.function, self._count(draw)
        sizes = {
            each.name: self._size(each, count, draw) for each in function.parameters if each.kind == "size"
        }
        order = sorted(function.parameters, key=lambda each: each.output)
        drawn = {each: self._operand(each, sizes, draw) for each in order}
        operands = [drawn[each] for each in function.parameters]
        if draw.mode is Mode.ALIASED and function.group != "array_kernel":
            shared = aliased(function.parameters, operands, draw)
            pairs = zip(function.parameters, shared, operands, strict=True)
            operands = [one if each.kind == "vector" else other for each, one, other in pairs]
        returned = Operand("the return value", partial(show_bits, 1), is_output=True)
        return Call(operands, [] if function.returns == "void" else [returned])


def subject(abi: Abi, function: CFunction, label: str) -> Subject:
    return Subject(f"{label}.{function.name}", function.name, _Calls(abi, function, label), on_arrays=True)
