"""The module under construction."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from dataclasses import field as member
from types import FrameType
from typing import Any

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.ir import types
from pmns.ir.attributes import context
from pmns.ir.listings import Listing
from pmns.ir.operations import symbol_of
from pmns.trace import places

MAX_NESTING = 90
"""Of loops and calls together, which keeps tracing within Python's limit on recursion."""
INVERSION_COST = 100
"""In scalar code and in lanes."""
SHORT_BYTES = 8
KARATSUBA = 2
"""What `split-extensions` takes if a module states nothing."""

_current: ContextVar["Program"] = ContextVar("program")


@dataclass(eq=False)
class Scope:
    """The body of a loop or a function. It holds its values, so that none outlives it in the user's hands."""

    outer: "Scope | None"
    """The body around a loop's, whose values it can use."""
    values: list[ir.Value] = member(default_factory=list)

    def sees(self, other: "Scope") -> bool:
        return other is self or (self.outer is not None and self.outer.sees(other))


class Program:
    """A module of functions, written for `lanes` inputs at once."""

    def __init__(
        self, field: Field, lanes: int, invert: Callable[[Any], Any], holds_whole: Callable[[Field], bool]
    ) -> None:
        self.field = field
        """The one that is being compiled, and that an element is in unless another is named."""
        self.holds_whole = holds_whole
        """Whether an extension has a number system of its own, and so is not split into coefficients."""
        self.context, self.lanes = context(), lanes
        self.invert = invert
        """What `/` does. The algorithms lie above the tracer, in `pmns.library`."""
        self.karatsuba = KARATSUBA
        """The least degree over GF(p) of an extension whose products use his method, or 0 for none."""
        self.tower_degrees: set[int] = set()
        """Over GF(p), those of the towers in which something has been multiplied."""
        self.inversion_cost = INVERSION_COST
        """About how many products of GF(p) take as long as an inverse."""
        self.table_copies = 1
        """How many lanes repeat each entry of a constant table."""
        self.element_size: Callable[[Field], int] = lambda each: -(-each.integer_bits // 64) * 8
        """The bytes that an element takes in one lane. A variant puts its own in the place of this guess."""
        self.module = ir.Module.create(ir.Location.unknown(self.context))
        self.element = types.element(field)
        self.word = ir.IntegerType.get_signless(64, self.context)
        self.traced: dict[Hashable, Any] = {}
        """What has been put in the module, so that nothing is put there twice."""
        self.scopes = [Scope(None)]
        """The bodies being traced, the innermost last."""
        self.kernel_frame: FrameType | None = None
        """While a kernel runs, the frame that called it. Its ops get the user's lines as locations."""
        self.masks_shifts = False
        """Whether a Public is shifted by a count modulo 64, which spares the proof that it is below that."""
        self.hides_lanes = False
        """Whether the code must mean the same in any number of lanes, and so may not ask for it."""
        self._end = ir.InsertionPoint(self.module.body)
        self._symbols = ir.SymbolTable(self.module.operation)

    def __del__(self) -> None:
        # The bindings know ops by address: a wrapper that outlived the module would pass for a new op.
        self.context._clear_live_operations_inside(self.module.operation)

    @property
    def is_short(self) -> bool:
        """Whether an element of the default field is one word, so that a call costs as much as a product."""
        return self.element_size(self.field) <= SHORT_BYTES

    @contextmanager
    def building(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with self.context, ir.Location.unknown():
                yield
        finally:
            _current.reset(token)

    @contextmanager
    def over(self, field: Field) -> Iterator[None]:
        """Makes another field the default, so that code for the compiled one serves it too."""
        outer = self.field, self.element
        self.field, self.element = field, types.element(field)
        try:
            yield
        finally:
            self.field, self.element = outer

    @contextmanager
    def masking_shifts(self) -> Iterator[None]:
        outer, self.masks_shifts = self.masks_shifts, True
        try:
            yield
        finally:
            self.masks_shifts = outer

    @contextmanager
    def inside(self, block: ir.Block, *, sees_outside: bool) -> Iterator[None]:
        if len(self.scopes) > MAX_NESTING:
            raise InputError(f"loops and calls are nested more than {MAX_NESTING} deep")
        self.scopes.append(Scope(self.scopes[-1] if sees_outside else None))
        try:
            with ir.InsertionPoint(block):
                yield
        finally:
            self.scopes.pop().values.clear()

    def location(self) -> ir.Location | None:
        """None leaves the location that is in force."""
        if self.kernel_frame is None:
            return None
        place = places.current(self.kernel_frame)
        return place and ir.Location.file(*place, 0)

    def define(
        self,
        name: str,
        kinds: Sequence[ir.Type],
        body: Callable[[Sequence[ir.Value]], Sequence[ir.Value]],
        *,
        public: bool = False,
        inline: bool = False,
    ) -> ir.Operation:
        """Adds a function. A private one is renamed if its name is taken."""
        attributes = {
            "sym_name": ir.StringAttr.get(name),
            "function_type": ir.TypeAttr.get(ir.FunctionType.get(kinds, [])),
        }
        if not public:
            attributes["sym_visibility"] = ir.StringAttr.get("private")
        if inline:
            attributes["modarith.inline"] = ir.UnitAttr.get()
        function = ir.Operation.create(
            "func.func", attributes=attributes, regions=1, ip=self._end, loc=self.location()
        )
        self._symbols.insert(function)
        block = function.regions[0].blocks.append(*kinds)
        with self.inside(block, sees_outside=False):
            results = body(list(block.arguments))
            ir.Operation.create("func.return", operands=results)
        signature = ir.FunctionType.get(kinds, [result.type for result in results])
        function.attributes["function_type"] = ir.TypeAttr.get(signature)
        return function

    def function(self, symbol: str) -> ir.Operation:
        return ir.SymbolTable(self.module.operation)[symbol].operation

    def adopt(self, listing: Listing) -> ir.Operation:
        """Takes in what the file's functions mean, once. Returns its formula."""
        if listing.prefix not in self.traced:
            self.traced[listing.prefix] = listing.copy_into(self.module, self._symbols, lifted=True)
        entry: ir.Operation = self.traced[listing.prefix]
        return entry


def current() -> Program:
    program = _current.get(None)
    if program is None:
        raise InputError("traced values exist only while pmns.compile runs a kernel")
    return program


def modulus() -> int:
    """The prime of the field that is being compiled."""
    return current().field.p


def operation(
    name: str,
    results: Sequence[ir.Type],
    operands: Sequence[ir.Value],
    attributes: dict[str, ir.Attribute] | None = None,
    regions: int = 0,
) -> ir.Operation:
    return ir.Operation.create(name, results, operands, attributes, regions=regions, loc=current().location())


def create(name: str, result: ir.Type, *operands: ir.Value, **attributes: ir.Attribute) -> ir.Value:
    return operation(name, [result], operands, attributes).result


def call(function: ir.Operation, operands: Sequence[ir.Value]) -> list[ir.Value]:
    signature = ir.FunctionType(function.attributes["function_type"].value)
    callee = ir.FlatSymbolRefAttr.get(symbol_of(function))
    return list(operation("func.call", signature.results, operands, {"callee": callee}).results)


def word_attribute(value: int) -> ir.Attribute:
    return ir.IntegerAttr.get(current().word, value)
