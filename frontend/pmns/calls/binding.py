"""Matches the arguments of a call to a function's inputs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.calls.slots import Slot


def _grouped(slots: Iterable[Slot], depth: int = 0) -> dict[str, list[Slot]]:
    """By the parameter that they belong to, or deeper down by the member of a named tuple."""
    return {name: [*own] for name, own in groupby(slots, lambda slot: (slot.member or (slot.name,))[depth])}


def _members(slots: Sequence[Slot], value: Any, depth: int = 1) -> Iterator[tuple[str, Any]]:
    path = slots[0].member
    if len(path) <= depth or (len(slots) == 1 and not isinstance(value, tuple)):
        yield slots[0].name, value
        return
    members = _grouped(slots, depth)
    if not isinstance(value, tuple | list) or len(value) != len(members):
        raise InputError(f"{'.'.join(path[:depth])} must be a tuple ({', '.join(members)})")
    for own, part in zip(members.values(), value, strict=True):
        yield from _members(own, part, depth + 1)


def bind(
    function: str,
    slots: Sequence[Slot],
    positional: Sequence[Any],
    named: Mapping[str, Any],
    options: Sequence[str] = (),
) -> tuple[list[Any], dict[str, Any]]:
    """A value for each slot, and the options that were given.

    A named tuple comes whole or member by member. An input that has the name of an option keeps that
    keyword, unless it was given by position.
    """
    names = [slot.name for slot in slots]
    if (
        len(positional) == len(names)
        and not any(slot.member for slot in slots)
        and named.keys() <= {*options}
    ):
        return [*positional], {**named}
    parameters = _grouped(slots)
    whole = (
        len(positional) <= len(parameters)
        and all(name in named for name in [*parameters][len(positional) :])
        and not any(slot.member and slot.name in named for slot in slots)
    )
    places = parameters if whole else {slot.name: [replace(slot, member=())] for slot in slots}
    pairs = [
        pair for own, value in zip(places.values(), positional, strict=False) for pair in _members(own, value)
    ]
    free = {*parameters, *names}.difference([*places][: len(positional)])
    chosen = {name: named[name] for name in options if name in named and name not in free}
    for name, value in named.items():
        if name not in chosen:
            pairs += _members(parameters[name], value) if name in parameters else [(name, value)]
    given = dict(pairs)
    repeated = [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]
    problems = [
        *([f"{len(positional)} values are too many"] if len(positional) > len(names) else []),
        *(f"no input is named {quote(name)}" for name in sorted(given.keys() - names)),
        *(f"{name} is given twice" for name in repeated),
        *(f"no value for {name}" for name in names if name not in given),
    ]
    if problems:
        raise InputError(f"{function}({', '.join(names)}): {problems[0]}")
    return [given[name] for name in names], chosen
