"""Loops, calls and secret choices. Each takes traced values alone or in (named) tuples."""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ParamSpec, TypeVar, cast

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.trace import trees
from pmns.trace.elements import Element
from pmns.trace.program import call, create, current, operation
from pmns.trace.secrets import Secret
from pmns.trace.values import Public, integer

State = TypeVar("State")
Arguments = ParamSpec("Arguments")

MAX_COUNT = 2**63 - 1


def _require_alike(first: Any, second: Any, what: str) -> None:
    if not trees.alike(first, second):
        for one, other in zip(trees.leaves(first), trees.leaves(second), strict=False):
            if isinstance(one, Element) and isinstance(other, Element) and one.field != other.field:
                raise InputError(f"{what} must be in the same fields, not in {one.field} and {other.field}")
        raise InputError(f"{what} must be traced values of the same types; Element.of() makes one of an int")


def repeat(count: Public | int, body: Callable[[Public, State], State], state: State) -> State:
    """A loop: `for i in range(count): state = body(i, state)`. The body is traced once."""
    before = trees.key(state)
    if not isinstance(count, Public):
        count = integer(count, "a Public or an int")
        if count > MAX_COUNT:
            raise InputError("a loop's count must be below 2^63")
        if count <= 0:
            return state
    initial = trees.values(state)
    limits = [Public.of(limit).value for limit in (0, count, 1)]
    types = [value.type for value in initial]
    loop = operation("scf.for", types, limits + initial, regions=1)
    block = loop.regions[0].blocks.append(current().word, *types)
    with current().inside(block, sees_outside=True):
        index, *carried = block.arguments
        after = body(Public(index), trees.refill(state, carried))
        _require_alike(state, after, "a loop's state before and after an iteration")
        if trees.key(state) != before:
            raise InputError(
                "the body is traced once, so it cannot change a part of the state that is not traced"
            )
        operation("scf.yield", [], trees.values(after))
    return trees.refill(state, loop.results)


def each(count: Public | int, body: Callable[[Public], None]) -> None:
    """A loop that carries nothing."""
    repeat(count, lambda index, _: body(index), None)


def when(condition: Public, body: Callable[[State], State], state: State) -> State:
    """A branch: `body(state) if condition != 0 else state`. It is a loop that runs at most once."""
    if not isinstance(condition, Public):
        raise InputError("a branch is taken on a Public: use select, or declassify the Secret")
    return repeat(condition.at_most(1), lambda _, before: body(before), state)


def select(bit: Secret, if_set: State, if_clear: State) -> State:
    """`if_set if bit else if_clear`, in constant time."""
    pairs = _choice(bit, if_set, if_clear)
    return trees.refill(if_set, [create("modarith.select", a.type, bit.value, a, b) for a, b in pairs])


def swap(bit: Secret, first: State, second: State) -> tuple[State, State]:
    """`(second, first) if bit else (first, second)`, in constant time."""
    pairs = _choice(bit, first, second)
    results = [operation("modarith.swap", [a.type] * 2, [bit.value, a, b]).results for a, b in pairs]
    return trees.refill(first, (pair[0] for pair in results)), trees.refill(
        first, (pair[1] for pair in results)
    )


def _choice(bit: Secret, first: Any, second: Any) -> list[tuple[ir.Value, ir.Value]]:
    if not isinstance(bit, Secret) or bit.width != 1:
        raise InputError("a choice is made by a Secret of one bit")
    _require_alike(first, second, "the two sides of a choice")
    if not all(isinstance(leaf, Element | Secret) for leaf in trees.leaves(first)):
        raise InputError("a secret bit cannot choose between public values")
    return list(zip(trees.values(first), trees.values(second), strict=True))


def function(body: Callable[Arguments, State]) -> Callable[Arguments, State]:
    """Makes calls share one copy of the code. Arguments that are not traced select the copy.

    The body must not capture traced values.
    """

    @functools.wraps(body)
    def caller(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> State:
        program, given = current(), (arguments, tuple(keywords.values()))

        def identity() -> Hashable:
            return program.field, program.masks_shifts, trees.key((body, given, tuple(keywords)))

        key = identity()
        operands = trees.values(given)
        if key not in program.traced:
            program.traced[key] = None
            returned = []

            def trace(parameters: Sequence[ir.Value]) -> list[ir.Value]:
                positional, named = trees.refill(given, parameters)
                traceable: Callable[..., State] = body
                returned.append(traceable(*positional, **dict(zip(keywords, named, strict=True))))
                trees.key(returned[0])
                return trees.values(returned[0])

            callee = program.define(body.__name__.strip("_"), [value.type for value in operands], trace)
            program.traced[key] = callee, returned[0]
        if program.traced[key] is None:
            raise InputError(f"{body.__name__} calls itself: use repeat")
        callee, template = program.traced[key]
        if identity() != key:  # The body changed it, so every call must run it.
            del program.traced[key]
        return cast(State, trees.refill(template, call(callee, operands)))

    return caller
