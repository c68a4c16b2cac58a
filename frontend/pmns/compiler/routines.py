"""Records what each module's outlined routines compute, for `pmns prove`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pmns._mlir._mlir_libs import _pmns
from pmns.abi.routines import ModuleEntry
from pmns.base import schema
from pmns.base.textfile import MAX_JSON_DIGITS
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant
from pmns.compiler.modules import Module
from pmns.trace.program import Program

Listed = dict[str, Any]
Placements = Mapping[tuple[int, str], tuple[str, str]]
"""By a module's number and a function's name in it, its symbol and its calling convention."""


def listed(program: Program, variant: Variant) -> Listed:
    """Of a module at the stage `outlined`."""
    record: Listed = json.loads(_pmns.list_routines(program.module, variant.packed))
    for system in record["systems"]:
        system["parameters"] |= system["parameters"]["set"]
    return record


def _uses(layout: Layout, variant: Variant) -> Iterator[tuple[str, str]]:
    for path in layout.paths:
        own = {f"x{count}": choice.variant for count, choice in path.choices.items()}
        further = {"abreast": path.abreast and path.abreast.variant, "vec": layout.own_vec(path)}
        keys = [key for key, each in (own | further).items() if each == variant]
        if not keys and any(path.serving(each)[0] == variant for each in layout.functions):
            keys = ["words"]
        yield from ((path.target.name, key) for key in keys)


def entries(
    layout: Layout, modules: Sequence[tuple[Module, Listed]], placed: Placements
) -> list[ModuleEntry] | None:
    """A routine that nothing in the object calls is left out. None if no manifest can hold some bound."""
    if any(
        len(entry) > MAX_JSON_DIGITS for _, each in modules for bound in each["bounds"] for entry in bound
    ):
        return None
    found = []
    for number, (module, record) in enumerate(modules):
        own = {name: place for (index, name), place in placed.items() if index == number}
        whole = record | {
            "label": module.label,
            "serves": list(_uses(layout, module.variant)),
            "lanes": module.variant.lanes,
            "routines": [
                each | dict(zip(("symbol", "convention"), own[each["name"]], strict=True))
                for each in record["routines"]
                if each["name"] in own
            ],
            "others": [own[name][0] for name in record["others"] if name in own],
        }
        found.append(schema.from_json(whole, ModuleEntry, "the list of routines"))
    return found
