"""User functions that become C functions."""

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.formula import Formula
from pmns.ir.listings import Listing
from pmns.trace import places
from pmns.trace.elements import Element
from pmns.trace.secrets import Secret


@dataclass(frozen=True)
class Kernel:
    """A traced function and its signature. A width of None is an element; any other is a secret integer."""

    name: str
    inputs: tuple[tuple[str, int | None], ...]
    outputs: tuple[tuple[str, int | None], ...]
    body: Callable[..., Any]
    doc: str
    formula: Formula | None = None
    """What the kernel was read from, for the manifest."""
    listing: Listing | None = None
    """The same, if that was an `.mlir` file."""
    one_lane: bool = False
    """Whether it would mean something else with several inputs side by side. Compiling finds this out."""
    other_fields: frozenset[Field] = frozenset()
    """Those that it works in, beside the one being compiled. Compiling finds this out too."""

    def __call__(self, *arguments: Element | Secret) -> Any:
        return self.body(*arguments)


def _width(hint: Any, where: str) -> int | None:
    if hint is Element:
        return None
    match typing.get_args(hint):
        case (kind, int(width)) if kind is Secret and width > 0 and width % 8 == 0:
            return width
    raise InputError(f"{where} must be annotated Element, or Annotated[Secret, bits] with whole bytes")


def kernel(body: Callable[..., Any]) -> Kernel:
    """Marks a function for `pmns.compile(kernels=[...])`. Its annotations give its C signature."""
    name, hints = body.__name__, typing.get_type_hints(body, include_extras=True)
    returned, where = hints.get("return"), f"{places.definition(body)}{name}"
    results = typing.get_args(returned) if typing.get_origin(returned) is tuple else (returned,)
    return Kernel(
        name,
        tuple((p, _width(hints.get(p), f"{where}: {p}")) for p in inspect.signature(body).parameters),
        tuple((str(i), _width(hint, f"{where}: the result")) for i, hint in enumerate(results)),
        body,
        inspect.getdoc(body) or "A traced kernel.",
    )
