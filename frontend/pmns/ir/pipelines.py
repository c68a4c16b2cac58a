"""Runs passes. Their order is that of `stages()` in lib/Transforms/Pipelines.cpp."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns._mlir.passmanager import PassManager
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.ir.attributes import context
from pmns.ir.diagnostics import explain

PROOF = "verify-bounds"
LIFTING = "encoded-to-modarith"


class Pass(NamedTuple):
    name: str
    text: str
    """With its options, as a pipeline spells it."""


class PipelineChoice(NamedTuple):
    """What the passes depend on."""

    dialects: tuple[str, ...]
    """Those of the module's fields."""
    target: str
    lanes: int = 1
    packed: bool = False
    abreast: bool = False

    @property
    def options(self) -> str:
        """For a named pipeline of the first dialect."""
        shape = f"lanes={self.lanes} packed={str(self.packed).lower()}{' abreast=true' * self.abreast}"
        others = f" with={','.join(self.dialects[1:])}" if self.dialects[1:] else ""
        return f"{{target={self.target} {shape}{others}}}"


@cache
def stages(choice: PipelineChoice) -> Mapping[str, Sequence[Pass]]:
    """In order, each under the name of what the module is after it."""
    return {name: [Pass(*each) for each in found] for name, found in _pmns.stages(*choice).items()}


def passes(choice: PipelineChoice, *, after: str | None = None, through: str | None = None) -> list[Pass]:
    """Those of a run of stages. By default it starts with the first, and ends with the last."""
    names = list(stages(choice))
    wanted = names[names.index(after) + 1 if after else 0 : names.index(through) + 1 if through else None]
    return [each for name in wanted for each in stages(choice)[name]]


def spell(sequence: Iterable[Pass]) -> str:
    return ",".join(each.text for each in sequence)


def parse(text: str, typed: str | None = None) -> list[Pass]:
    """The passes that a user's pipeline runs on the module, with named pipelines spelled out.

    A message quotes `typed`, if the user wrote that in place of `text`.
    """
    try:
        manager = PassManager.parse(f"builtin.module({text})", context())
    except ValueError as error:
        cause = str(error).strip().partition("\n")[0].rpartition("error: ")[2]
        raise InputError(f"the pipeline {quote(typed or text)} cannot be parsed: {cause}") from None
    return [Pass(*each) for each in _pmns.passes_of(manager)]


def run(module: ir.Module | ir.Operation, text: str) -> None:
    """The ops are verified once, before the first pass."""
    try:
        manager = PassManager.parse(f"builtin.module({text})", module.context)
        manager.enable_verifier(False)
        module.operation.verify()
        manager.run(module.operation)
    except ir.MLIRError as error:
        raise explain(error) from None
