"""User functions that become C functions."""

import functools
import inspect
import typing
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.formula import Formula
from pmns.ir.listings import Listing
from pmns.trace import annotations, places
from pmns.trace.annotations import Leaf
from pmns.trace.arrays import Scratch
from pmns.trace.values import Public

PUBLIC = -1


@dataclass(frozen=True)
class Kernel:
    """A traced function and its signature.

    A width of None is an element, PUBLIC is a public integer, and any other is a secret integer.
    """

    name: str
    inputs: tuple[tuple[str, int | None], ...]
    outputs: tuple[tuple[str, int | None], ...]
    body: Callable[..., Any]
    """It takes and gives the members of named tuples one by one."""
    doc: str
    formula: Formula | None = None
    """What the kernel was read from, for the manifest."""
    listing: Listing | None = None
    """The same, if that was an `.mlir` file."""
    one_lane: bool = False
    """Whether it would mean something else with several inputs side by side. Compiling finds this out."""
    other_fields: frozenset[Field] = frozenset()
    """Those that it works in, beside the one being compiled. Compiling finds this out too."""
    written: Callable[..., Any] | None = None
    """The Python function, if the kernel has one."""
    leaves: tuple[Leaf, ...] = ()
    """What its annotations say of each input."""
    eight_lanes: bool = False
    """Whether it would mean something else with more than eight inputs side by side."""

    def suits(self, lanes: int) -> bool:
        return lanes == 1 or not (self.one_lane or (self.eight_lanes and lanes > 8))

    @property
    def on_arrays(self) -> bool:
        """Whether it runs once for whole arrays, and so has no form for eight lanes or for an N_vec."""
        return any(leaf.is_array or leaf.kind is Scratch for leaf in self.leaves)

    @property
    def takes_public(self) -> bool:
        return any(width == PUBLIC for _, width in self.inputs)

    def __call__(self, *arguments: Any) -> Any:
        return (self.written or self.body)(*arguments)


def _require_sound(inputs: Sequence[Leaf], outputs: Sequence[Leaf], where: str) -> None:
    results = [*outputs, *(leaf for leaf in inputs if leaf.output)]
    for side in (inputs, results):
        for name, count in Counter(leaf.name for leaf in side).items():
            if count > 1:
                raise InputError(f"{where}two parameters or results would be called {name}")
    if not results:
        raise InputError(f"{where}it has no result, and no array that is marked Out")
    if sum(leaf.kind is Scratch for leaf in inputs) > 1:
        raise InputError(f"{where}it may take only one Scratch")
    for leaf in inputs:
        if leaf.length and not any(each.name == leaf.length and each.kind is Public for each in inputs):
            raise InputError(
                f"{where}the length of {leaf.name} is {leaf.length}, which is no Public parameter"
            )


def kernel(body: Callable[..., Any]) -> Kernel:
    """Marks a function for `pmns.compile(kernels=[...])`. Its annotations give its C signature."""
    name, hints = body.__name__, typing.get_type_hints(body, include_extras=True)
    where = f"{places.definition(body)}{name}: "
    taken = {each: hints.get(each) for each in inspect.signature(body).parameters}
    inputs = [leaf for each, hint in taken.items() for leaf in annotations.leaves(hint, (each,), where)]
    returns = hints.get("return") is not type(None) and (
        "return" in hints or not any(x.output for x in inputs)
    )
    outputs = [*annotations.leaves(hints.get("return"), (), where, result=True)] if returns else []
    _require_sound(inputs, outputs, where)

    @functools.wraps(body)
    def by_members(*values: Any) -> tuple[Any, ...]:
        source = iter(values)
        returned = body(*(annotations.nested(hint, source) for hint in taken.values()))
        return () if returned is None and not returns else tuple(annotations.flat(returned))

    return Kernel(
        name,
        tuple((leaf.name, PUBLIC if leaf.kind is Public else leaf.width) for leaf in inputs),
        tuple((leaf.name, leaf.width) for leaf in outputs),
        by_members,
        inspect.getdoc(body) or "A traced kernel.",
        written=body,
        leaves=tuple(inputs),
    )
