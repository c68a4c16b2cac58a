"""Runs a module's functions on values, at any level from `modarith` to `word`: see docs/interpreter.md."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.ir.diagnostics import place_of

_KIND = _pmns.DatumKind


class Fault(InputError):
    """An op went wrong, or the call could not be made. The first line says how, and the others where."""


class Undefined(Fault):
    """An op's operands are outside what its documentation allows."""


class Endless(Fault):
    """The call takes more steps than it may."""


_FAULTS = {
    _pmns.FaultKind.WRONG: Fault,
    _pmns.FaultKind.UNDEFINED: Undefined,
    _pmns.FaultKind.ENDLESS: Endless,
}


@dataclass(frozen=True)
class Lanes:
    """A value for each lane. Any other operand or result is the same in all."""

    items: tuple[Any, ...]


@dataclass(frozen=True)
class Words:
    """The very words of an encoded value."""

    items: tuple[int | float, ...]


@dataclass(frozen=True)
class Values:
    """The address of values, of the type that the function uses there. None is a place that holds nothing."""

    items: Sequence[Any]
    stride: int = 0
    """The bytes from one value to the next. With 0, they lie side by side."""


@dataclass(frozen=True)
class Bytes:
    """The address of bytes, whatever the function takes them for. A number gives so many blank ones."""

    content: bytes | int


class Outcome(NamedTuple):
    results: list[Any]
    buffers: list[list[Any]]
    """What each operand that is an address holds afterwards, with None where it holds nothing."""
    steps: int
    checked: int
    """How many encoded values were compared with their proved bounds."""


class Tally(NamedTuple):
    calls: int
    skipped: int
    """Those on whose operands the function is undefined."""
    steps: int
    checked: int
    share: float
    """The largest part of its bound that any value took."""


def _count(value: int, what: str, bits: int) -> int:
    if not 0 <= operator.index(value) < 2**bits:
        raise Fault(f"{what} must be in [0, 2^{bits}), not {value}")
    return value


def _datum(value: Any) -> Any:
    match value:
        case int() | float() | None:
            return value
        case list() | tuple():
            return [_datum(each) for each in value]
        case Lanes(items) | Words(items):
            return _KIND.LANES if isinstance(value, Lanes) else _KIND.WORDS, _datum(list(items)), 0, False
        case Values(items, stride):
            return _KIND.BUFFER, _datum(list(items)), _count(stride, "a stride", 32), False
        case Bytes(int(size)):
            return _KIND.BUFFER, [None] * _count(size, "a size", 24), 0, True
        case Bytes(bytes() | bytearray() as content):
            return _KIND.BUFFER, list(content), 0, True
    return operator.index(value)


def _value(datum: Any) -> Any:
    if isinstance(datum, list):
        return [_value(each) for each in datum]
    if not isinstance(datum, tuple):
        return datum
    kind, items = datum[0], _value(datum[1])
    return items if kind == _KIND.BUFFER else (Lanes if kind == _KIND.LANES else Words)(tuple(items))


def _checked(function: Callable[..., Any], *arguments: Any) -> Any:
    remarks: list[tuple[Any, ir.Location, bytes]] = []
    found = function(*arguments, remarks)
    if not remarks:
        return found
    lines = []
    for _, location, text in remarks:
        place = place_of(location)
        where = (
            ""
            if not place
            else f"line {place.line}: "
            if place.file == "-"
            else f"{place.file}:{place.line}: "
        )
        lines.append(where + text.decode(errors="replace"))
    raise _FAULTS[remarks[0][0]]("\n  ".join(lines))


class Interpreter:
    """It keeps a copy of the module. The options are those of the pass `interpret`."""

    def __init__(
        self,
        module: ir.Module | ir.Operation,
        *,
        lanes: int = 1,
        through: Literal["limb", "word"] | None = None,
        target: str = "x86-64",
        packed: bool = False,
        proof: bool = True,
        steps: int = 10**8,
    ) -> None:
        settings = (
            _count(lanes, "lanes", 32),
            through or "",
            target,
            packed,
            proof,
            _count(steps, "steps", 64),
        )
        self._held = _checked(_pmns.Interpreter.of, module.operation, *settings)
        self._context = module.context

    def run(self, function: str, operands: Sequence[Any]) -> Outcome:
        """An integer stands for an element too, and a list for an array or an element's coefficients.

        One `Values` or `Bytes` that is given twice is one address.
        """
        data, places, starts = [], [], dict[int, int]()
        for index, operand in enumerate(operands):
            first = index
            if isinstance(operand, Values | Bytes):
                first = starts.setdefault(id(operand), index)
                places.append(list(starts.values()).index(first))
            data.append(_datum(operand) if first == index else (_KIND.ALIAS, first, 0, False))
        (results, buffers), steps, checked = _checked(self._held.run, function, data)
        return Outcome(_value(results), [_value(buffers[place]) for place in places], steps, checked)

    def try_out(
        self, function: str, trials: int = 64, seed: int = 0, against: "Interpreter | None" = None
    ) -> Tally:
        """Runs it on drawn operands. The function of that name in `against` must give the same.

        If that has one lane and this one has more, they all serve one input.
        """
        if against and against._context is not self._context:
            raise Fault("the two modules must be in one context")
        draws = _count(trials, "trials", 32), _count(seed, "seed", 64)
        return Tally(*_checked(self._held.try_out, function, *draws, against and against._held))
