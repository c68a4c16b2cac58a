"""What the user's own functions must return, from their meanings in the manifest."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.reference import ReferenceField
from pmns.base.textfile import quote
from pmns.ir import listings
from pmns.ir.listings import Listing

MAX_STEPS = 100_000
"""For one call of a program. Hundreds of calls of a longer one would take minutes."""


class Oracle(NamedTuple):
    function: str
    arity: int
    evaluate: Callable[[Sequence[Any]], list[Any]]
    """On elements of the reference field."""


def programs(manifest: Manifest) -> dict[str, Listing]:
    """Each must suit its function."""
    own = Field(int(manifest.p), manifest.degree, int(manifest.nonresidue or 0) % int(manifest.p))
    found = {}
    for name, text in (manifest.programs or {}).items():
        subject = f"the manifest's program {quote(name)}"
        if (parameters := manifest.signature(name)) is None:
            raise InputError(f"{subject} is not among its functions")
        try:
            found[name] = listing = listings.of_text(Path(name), text)
        except InputError as error:
            raise InputError(f"{subject} is not valid: {error}") from None
        sides = [True] * len(listing.outputs) + [False] * len(listing.inputs)
        elements = [each.output for each in parameters if each.kind == "element" and not each.is_table]
        if listing.field != own or elements != sides or len(parameters) != len(sides):
            raise InputError(f"{subject} does not have its function's parameters")
    return found


def _interpreted(listing: Listing, field: ReferenceField, operands: Sequence[Any]) -> list[Any]:
    return [*map(field.of, listing.evaluate([[*map(int, each.to_list())] for each in operands]))]


def of(manifest: Manifest, field: ReferenceField) -> dict[str, Oracle]:
    """FLINT follows a formula's steps, and the interpreter runs a program."""
    ways: dict[str, Callable[[Sequence[Any]], list[Any]]] = {
        name: partial(formula.evaluate, constant=field.of) for name, formula in manifest.formulas.items()
    }
    for name, listing in programs(manifest).items():
        if listing.is_within(MAX_STEPS):
            ways[name] = partial(_interpreted, listing, field)
    arities = {name: sum(not each.output for each in manifest.signature(name) or ()) for name in ways}
    return {name: Oracle(name, arities[name], way) for name, way in ways.items()}
