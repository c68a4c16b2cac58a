"""How the variant that holds a path's arrays reaches `N_fe`, which another variant may hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from pmns._mlir import ir
from pmns.abi.function import CFunction, Parameter
from pmns.abi.moves import Integers
from pmns.trace import Bytes, Element, Pointer, Public, each
from pmns.trace.arrays import on_stack
from pmns.trace.program import current, operation, word_attribute

ITEM_BYTES = "modarith.item_bytes"
"""On a call of a `Converter`: the size of each plain integer, for whoever must stand in for it."""


class Singles(Protocol):
    """Moves the `N_fe` in a row at `base` to or from the first lanes. `last` is the last of those lanes."""

    @property
    def stride(self) -> int:
        """The size of the C type."""

    def load(self, base: Pointer, last: Public | int) -> Element:
        """Any other lanes repeat the last."""

    def store(self, base: Pointer, last: Public | int, value: Element) -> None: ...


@dataclass(frozen=True)
class Reaching:
    """The body of a function that `reaches_singles`, on one path."""

    body: Callable[..., Any]
    singles: Singles

    def __call__(self, *arguments: Any) -> Any:
        return self.body(self.singles, *arguments)


@dataclass(frozen=True)
class Same:
    """The variant has one lane, and holds elements as `N_fe` does."""

    stride: int

    def load(self, base: Pointer, last: Public | int) -> Element:
        return base.load()

    def store(self, base: Pointer, last: Public | int, value: Element) -> None:
        base.store(value)


@dataclass(frozen=True)
class AsIntegers:
    """`N_fe` has full words."""

    held: Integers

    @property
    def stride(self) -> int:
        return self.held.stride

    def load(self, base: Pointer, last: Public | int) -> Element:
        return self.held.load(Bytes(base, self.stride, last))

    def store(self, base: Pointer, last: Public | int, value: Element) -> None:
        self.held.store(Bytes(base, self.stride, last), value)


@dataclass(frozen=True)
class Converter:
    """The body of a function of the variant for one input, between `N_fe` and plain integers."""

    stride: int
    plain: Integers
    outwards: bool

    def __call__(self, target: Pointer, source: Pointer, count: Public) -> None:
        elements, integers = (source, target) if self.outwards else (target, source)

        def convert(i: Public) -> None:
            single, integer = elements + i * self.stride, Bytes(integers + i * self.plain.stride, 0, 0)
            if self.outwards:
                self.plain.store(integer, single.load())
            else:
                single.store(self.plain.load(integer))

        each(count, convert)

    def function(self) -> CFunction:
        elements = Parameter("elements", "elements", output=not self.outwards)
        integers = Parameter("integers", "buffer", 0, self.outwards, "string", self.plain.stride, False)
        pair = (integers, elements) if self.outwards else (elements, integers)
        name = "singles.to_integers" if self.outwards else "singles.from_integers"
        return CFunction(name, (*pair, Parameter("count", "size")), "", self, group="vec")


@dataclass(frozen=True)
class ByCalls:
    """The variant for one input does half the work, in the two `Converter`s with these symbols."""

    stride: int
    plain: Integers
    outwards: str
    inwards: str

    def _buffer(self) -> Pointer:
        return on_stack(current().lanes * self.plain.stride)

    def _call(self, symbol: str, target: Pointer, source: Pointer, last: Public | int) -> None:
        operands = [target.value, source.value, (Public.of(last) + 1).value]
        attributes = {"callee": ir.StringAttr.get(symbol), ITEM_BYTES: word_attribute(self.plain.stride)}
        operation("modarith.foreign_call", [], operands, attributes)

    def load(self, base: Pointer, last: Public | int) -> Element:
        self._call(self.outwards, buffer := self._buffer(), base, last)
        return self.plain.load(Bytes(buffer, self.plain.stride, last))

    def store(self, base: Pointer, last: Public | int, value: Element) -> None:
        self.plain.store(Bytes(buffer := self._buffer(), self.plain.stride, current().lanes - 1), value)
        self._call(self.inwards, base, buffer, last)
