"""An object's functions, as instructions with meanings."""

import json
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.check.effects import CONSTANTS, VARIABLES, Architecture, Form, Meaning, UnknownInstruction

Place = tuple[int, int]
"""A section, and an address in it."""

_SECTIONS = {"constants": CONSTANTS, "variables": VARIABLES}


class Instruction(NamedTuple):
    address: int
    text: str
    meaning: Meaning | None
    """None if the instruction is not known."""
    target: Place | None


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    exported: bool
    place: Place
    instructions: list[Instruction]


def disassemble(content: bytes) -> Any:
    """What lib/Check/Disassemble.cpp writes."""
    try:
        return json.loads(_pmns.disassemble(content))
    except ValueError as error:
        raise InputError(f"not an object that pmns can read: {error}") from None


class Code:
    def __init__(self, content: bytes) -> None:
        listing = disassemble(content)
        self.architecture_name: str = listing["architecture"]
        self.architecture: Architecture = import_module(f"pmns.check.{self.architecture_name}").ARCHITECTURE
        self.os: str = listing["os"]
        self._forms = listing["forms"]
        self._known: dict[tuple[int, int | None], tuple[str, Meaning | None]] = {}
        self.functions = [
            Function(
                entry["name"],
                entry["global"],
                (entry["section"], entry["start"]),
                [self._instruction(*row) for row in entry["code"]],
            )
            for entry in listing["functions"]
        ]
        self.at = {function.place: function for function in self.functions}

    def _instruction(self, address: int, form: int, target: Any) -> Instruction:
        key = form, _SECTIONS.get(target) if isinstance(target, str) else None
        if key not in self._known:
            self._known[key] = self._translate(self._forms[form], key[1])
        return Instruction(address, *self._known[key], tuple(target) if isinstance(target, list) else None)

    def _translate(self, record: dict[str, Any], section: int | None) -> tuple[str, Meaning | None]:
        text = " ".join(record["text"].split())
        if "defs" not in record:
            return text, None
        try:
            return text, self.architecture.translate(
                Form(text, record["defs"], record["uses"], record["loads"], record["stores"]), section
            )
        except UnknownInstruction:
            return text, None
