"""What a kernel's annotations say of its parameters and results."""

import typing
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, TypeVar

from pmns.base.errors import InputError
from pmns.trace.arrays import Scratch, Secrets, Vector
from pmns.trace.elements import Element
from pmns.trace.secrets import Secret
from pmns.trace.values import Public

_Array = TypeVar("_Array")
_OUT = object()
Out = Annotated[_Array, _OUT]
"""Marks an array that a kernel writes."""


class Leaf(NamedTuple):
    """A parameter or a result, or a member of one that is a named tuple."""

    path: tuple[str, ...]
    kind: type
    width: int | None = None
    """Of a Secret, or of each of Secrets."""
    output: bool = False
    length: str | None = None
    """For an array, the Public that counts it, if that is not the kernel's `count`."""

    @property
    def name(self) -> str:
        return "_".join(self.path)

    @property
    def is_array(self) -> bool:
        return self.kind in (Vector, Secrets)


def _members(hint: Any) -> dict[str, Any] | None:
    """Of a named tuple, or of a `tuple[...]`."""
    if isinstance(hint, type) and issubclass(hint, tuple) and hasattr(hint, "_fields"):
        hints = typing.get_type_hints(hint, include_extras=True)
        return {name: hints.get(name) for name in hint._fields}
    if typing.get_origin(hint) is tuple:
        return {str(i): each for i, each in enumerate(typing.get_args(hint))}
    return None


def _leaf(hint: Any, path: tuple[str, ...]) -> Leaf | None:
    kind, *notes = typing.get_args(hint) if typing.get_origin(hint) is Annotated else (hint,)
    widths, lengths = ([note for note in notes if isinstance(note, each)] for each in (int, str))
    outputs = [note for note in notes if note is _OUT]
    leaf = Leaf(path, kind, next(iter(widths), None), bool(outputs), next(iter(lengths), None))
    fits = (
        kind in (Element, Secret, Public, Vector, Secrets, Scratch)
        and len(widths) == (kind in (Secret, Secrets))
        and all(width > 0 and width % 8 == 0 for width in widths)
        and len(notes) == len(widths) + leaf.is_array * (bool(outputs) + bool(lengths))
    )
    return leaf if fits else None


def leaves(hint: Any, path: tuple[str, ...], where: str, *, result: bool = False) -> Iterator[Leaf]:
    """In order. `where` starts an error's message."""
    if (members := _members(hint)) is not None:
        for name, member in members.items():
            yield from leaves(member, (*path, name), where, result=result)
        return
    leaf = _leaf(hint, path or ("0",))
    if leaf is None or (result and leaf.kind not in (Element, Secret)):
        more = "" if result else ", Public, an array, Scratch"
        raise InputError(
            f"{where}{'the result' if result else '.'.join(path)} must be annotated Element, or "
            f"Annotated[Secret, bits] with whole bytes{more}, or be a named tuple of those"
        )
    yield leaf


def nested(hint: Any, values: Iterator[Any]) -> Any:
    """What the annotation describes, from a value for each of its leaves."""
    if (members := _members(hint)) is None:
        return next(values)
    parts = [nested(member, values) for member in members.values()]
    return hint(*parts) if hasattr(hint, "_fields") else tuple(parts)


def flat(value: Any) -> Iterator[Any]:
    """The reverse of `nested`."""
    if isinstance(value, tuple):
        for part in value:
            yield from flat(part)
    else:
        yield value
