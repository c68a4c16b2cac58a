"""Turns a function of single values into a loop over arrays of any length.

The loop takes whole groups of lanes. It then runs once more, on copies of any elements that are left. So it
touches nothing past the end, and never computes on what lies in the rest of the last group.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pmns.abi.function import CFunction, Parameter
from pmns.trace import Bytes, Pointer, Public, Secret, each, function, repeat, when
from pmns.trace.arrays import Vector, group_bytes, load_public, on_stack, store_public
from pmns.trace.lanes import first_lanes, lanes
from pmns.trace.program import call, current

COUNT = Parameter("count", "size")
STATUS = Parameter("status", "buffer", 0, True, "status", 1, False)

Verdicts = Literal["flags", "count", "both"]
"""What becomes of a function's bit for each lane: a byte in `status`, how many are set, or both."""
Loop = Callable[[tuple[Pointer | Public, ...], Public, Public], Public | None]
"""From the arguments, a number of groups and the last lane that counts, to a result that adds up."""


def vector(name: str, *, output: bool = False) -> Parameter:
    return Parameter(name, "vector", output=output)


def _plural(parameter: Parameter) -> Parameter:
    if parameter.kind == "element":
        return replace(parameter, kind="vector")
    if parameter.kind == "mask":
        return replace(STATUS, name=parameter.name, output=False)
    if parameter.kind == "size":
        return parameter
    if isinstance(parameter.size, str):
        return replace(parameter, kind="buffer", shared=False)
    return parameter.as_items(parameter.name)


@function
def _take_elements(copy: Pointer, source: Pointer, count: Public) -> None:
    copy.store(Vector(source, count).padded(0))


@function
def _give_elements(target: Pointer, copy: Pointer, count: Public) -> None:
    Vector(target, count).merge(0, first_lanes(count), copy.load())


@function
def _copy_bytes(target: Pointer, source: Pointer, count: Public, total: Public) -> None:
    """Repeats the last byte, up to the total."""
    each(total, lambda i: store_public(target + i, load_public(source + i.at_most(count - 1), 1), 1))


def _moved(
    parameters: Sequence[Parameter], arguments: Sequence[Pointer | Public], groups: Public
) -> list[Any]:
    """The arguments, so many groups further on."""
    named: dict[str, Any] = {each.name: value for each, value in zip(parameters, arguments, strict=True)}

    def move(parameter: Parameter, value: Any) -> Any:
        if parameter.kind == "size":
            return value
        if parameter.kind == "vector":
            return value.advance(groups, current().element)
        return value + groups * lanes() * (parameter.item_bytes or named[str(parameter.size)])

    return list(map(move, parameters, arguments))


def in_groups(parameters: Sequence[Parameter], loop: Loop, *given: Any) -> Public | None:
    """Runs `loop` over arrays. `given` has an argument for each parameter, and then the count."""
    *arguments, count = given
    whole, rest = count // lanes(), count % lanes()
    total = loop(tuple(arguments), whole, Public.of(lanes() - 1))
    if lanes() == 1:
        return total

    def stand_in(parameter: Parameter, place: Any) -> Any:
        if parameter.kind == "vector":
            copy = on_stack(group_bytes())
            if not parameter.output:
                _take_elements(copy, place, rest)
        elif size := parameter.item_bytes:
            copy = on_stack(lanes() * size)
            if not parameter.output:
                _copy_bytes(copy, place, rest * size, Public.of(lanes() * size))
        else:
            return place
        return copy

    def finish(before: Public | None) -> Public | None:
        places = _moved(parameters, arguments, whole)
        copies = tuple(map(stand_in, parameters, places))
        more = loop(copies, Public.of(1), rest - 1)
        for parameter, place, copy in zip(parameters, places, copies, strict=True):
            if parameter.output and parameter.item_bytes:
                _copy_bytes(place, copy, size := rest * parameter.item_bytes, size)
            elif parameter.output:
                _give_elements(place, copy, rest)
        return None if before is None or more is None else before + more

    return when(rest, finish, total)


@dataclass(frozen=True)
class Elementwise:
    """The body of a function over arrays."""

    single: CFunction
    verdicts: Verdicts | None

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """Without the count. Any status follows the other outputs."""
        plural = [_plural(each) for each in self.single.parameters]
        outputs = sum(each.output for each in plural)
        return *plural[:outputs], *[STATUS] * (self.verdicts in ("flags", "both")), *plural[outputs:]

    def _group(self, named: dict[str, Any], last: Public) -> Secret | Public | None:
        program, own = current(), self.single.parameters
        shared = program.traced.get((self.single.body, program.field))
        plain = self.single.returns == "void" and not any(
            each.kind == "mask" or isinstance(each.size, str) for each in own
        )
        if shared is not None and plain and not program.is_short:  # The eight-lane form has the code already.
            call(shared, [named[each.name].value for each in own])
            return None

        def argument(parameter: Parameter) -> Any:
            value = named[parameter.name]
            if parameter.kind == "mask":
                return ~Bytes(value, 1, lanes() - 1).read(1).is_zero()
            if isinstance(parameter.size, str):  # It has no copy, so the spare lanes must not read on.
                return Bytes(value, named[parameter.size], last)
            return Bytes(value, parameter.size, lanes() - 1) if parameter.kind == "bytes" else value

        return self.single.body(*map(argument, own))

    @function
    def _loop(self, arguments: tuple[Pointer | Public, ...], groups: Public, last: Public) -> Public | None:
        def step(group: Public, total: Public | None) -> Public | None:
            names = (each.name for each in self.parameters)
            named = dict(zip(names, _moved(self.parameters, arguments, group), strict=True))
            bit = self._group(named, last)
            if not isinstance(bit, Secret):
                return total
            if self.verdicts != "count":
                Bytes(named[STATUS.name], 1, lanes() - 1).write(bit, 1)
            if total is None:
                return None
            mask = bit.to_mask()
            return repeat(last + 1, lambda lane, before: before + (mask >> lane & 1), total)

        return repeat(groups, step, Public.of(0) if self.verdicts in ("count", "both") else None)

    def __call__(self, *arguments: Any) -> Public | None:
        return in_groups(self.parameters, self._loop, *arguments)


def over_arrays(single: CFunction, doc: str, verdicts: Verdicts | None = None) -> CFunction:
    body = Elementwise(single, verdicts)
    return CFunction(
        f"vec_{single.name}",
        (*body.parameters, COUNT),
        doc,
        body,
        "size_t" if verdicts in ("count", "both") else "void",
        "vec",
        vec_of=single.name,
        wipe=single.wipe,
        yields=True,
    )
