"""States and arguments: traced values and arrays, alone or in tuples, beside values known while tracing."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from types import FunctionType, MethodType, ModuleType
from typing import Any, TypeVar, cast

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.trace.memory import Array
from pmns.trace.towers import TowerElement
from pmns.trace.values import Bundle, Traced

Tree = TypeVar("Tree")


def _members(bundle: Any) -> tuple[Any, ...]:
    return tuple(getattr(bundle, field.name) for field in dataclasses.fields(bundle))


def _map(change: Callable[[Traced], Traced], tree: Any) -> Any:
    if isinstance(tree, Traced):
        return change(tree)
    if isinstance(tree, Array):
        return tree.moved(_map(change, tree.base))
    if isinstance(tree, TowerElement):
        return tree.field.from_leaves(map(change, tree.leaves()))
    if isinstance(tree, Bundle):
        return type(tree)(*_map(change, _members(tree)))
    if not isinstance(tree, tuple):
        return tree
    parts = [_map(change, part) for part in tree]
    return type(tree)(*parts) if hasattr(tree, "_fields") else tuple(parts)


def leaves(tree: Any) -> Iterator[Traced]:
    if isinstance(tree, tuple):
        for part in tree:
            yield from leaves(part)
    elif isinstance(tree, Bundle):
        yield from leaves(_members(tree))
    elif isinstance(tree, TowerElement):
        yield from tree.leaves()
    elif isinstance(tree, Traced | Array):
        yield tree if isinstance(tree, Traced) else tree.base


def values(tree: Any) -> list[ir.Value]:
    return [leaf.value for leaf in leaves(tree)]


def refill(tree: Tree, fresh: Iterable[ir.Value]) -> Tree:
    source = iter(fresh)
    return cast(Tree, _map(lambda leaf: type(leaf)(next(source)), tree))


class _Identity:
    """Equal only to another of the same object, which it keeps alive."""

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.thing is self.thing


def _cells(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable has no value yet.
            yield None


def _snapshot(thing: Any, holder: str | None, seen: dict[int, object]) -> Hashable:
    """What `thing` holds now, as a key that changes if it is changed.

    `holder` names the collection around it. It is None within an object or a closure, which may hold
    traced values that the code does not use.
    """
    kind = type(thing)
    if isinstance(thing, Traced | Array | TowerElement | Bundle):
        if holder:
            raise InputError(f"traced values cannot be passed in a {holder}: use a tuple or a NamedTuple")
        return _Identity(thing)
    if kind in (int, bool, float, str, bytes, type(None)):
        return kind, thing
    if id(thing) in seen or isinstance(thing, type | ModuleType):
        return _Identity(thing)
    if not isinstance(thing, tuple):
        seen[id(thing)] = thing

    def each(parts: Iterable[Any], around: str | None = holder) -> Hashable:
        return tuple(_snapshot(part, around, seen) for part in parts)

    if isinstance(thing, FunctionType):
        return thing, each(_cells(thing), None)
    if isinstance(thing, MethodType):
        return thing.__func__, each([thing.__self__], None)
    if isinstance(thing, Mapping):
        return kind, each(thing.items())
    if isinstance(thing, Sequence | Set) and not isinstance(thing, range):
        return kind, each(thing)
    if hasattr(thing, "tolist"):  # NumPy's arrays and numbers
        return kind, each([thing.tolist()])
    if dataclasses.is_dataclass(thing) and kind.__dataclass_params__.frozen:
        return kind, each((getattr(thing, field.name) for field in dataclasses.fields(thing)), None)
    same = thing if isinstance(thing, Hashable) else _Identity(thing)
    if kind.__module__.partition(".")[0] == "pmns":
        return kind, same
    slots = (getattr(thing, name, None) for name in getattr(kind, "__slots__", ()))
    return kind, same, each([getattr(thing, "__dict__", None), *slots], None)


def key(tree: Any) -> Hashable:
    """Equal for two trees only if code traced for one is right for the other."""
    if isinstance(tree, Traced):
        return type(tree), tree.kind
    if isinstance(tree, Array):
        return Array, tree.count, tree.kind, tree.base.kind
    if isinstance(tree, TowerElement):
        return TowerElement, tree.field
    if isinstance(tree, Bundle):
        return type(tree), key(_members(tree))
    if isinstance(tree, tuple):
        return type(tree), *map(key, tree)
    return _snapshot(tree, type(tree).__name__, {})


def alike(first: Any, second: Any) -> bool:
    """Whether one can take the other's place. A plain tuple goes with a named one by position."""
    if isinstance(first, Traced) and isinstance(second, Traced):
        return bool(first.kind == second.kind)
    if not (isinstance(first, tuple) and isinstance(second, tuple)):
        return key(first) == key(second)
    names = {tree._fields for tree in (first, second) if hasattr(tree, "_fields")}
    return len(names) < 2 and len(first) == len(second) and all(map(alike, first, second))
