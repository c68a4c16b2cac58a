"""Runs the C++ passes."""

import re
from dataclasses import dataclass

from pmns._mlir import ir
from pmns._mlir.passmanager import PassManager
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.ir.attributes import attribute, context
from pmns.ir.diagnostics import explain
from pmns.ir.targets import Target
from pmns.representations.systems import PAFF, System
from pmns.trace.program import Program

# Passes that leave the representation's dialect, the only one in which bounds can be proved.
_LOWERING_PASS = re.compile(r"limb|llvm|^convert-|^outline-products$|^place-buffers$|^count-word-ops$")


@dataclass(frozen=True)
class Variant:
    """One way to hold elements. Each variant is a module of its own, and paths may share it."""

    system: System
    target: Target
    lanes: int = 1
    packed: bool = False
    """Whether one element's coefficients share registers."""
    abreast: bool = False
    """Whether the lanes serve one input, and each takes a different product of it."""

    @property
    def label(self) -> str:
        return (
            f"{self.target.name.replace('-', '_')}.{self.system.representation}{self.system.n}x{self.lanes}"
        )

    def size(self, count: int) -> int:
        """The bytes that `count` elements take."""
        return 8 * count * sum(-(-words // 8) * 8 if self.packed else words for words in self.system.parts)

    @property
    def shape(self) -> str:
        if self.abreast:
            return f"{self.lanes} products to a register"
        if self.lanes > 1:
            return f"{self.lanes} inputs to a register"
        return "across one element" if self.packed else "scalar"

    @property
    def options(self) -> str:
        shape = f"lanes={self.lanes} packed={str(self.packed).lower()}{' abreast=true' * self.abreast}"
        return f"{{target={self.target.name} {shape}}}"

    @property
    def inputs(self) -> int:
        """How many run side by side."""
        return 1 if self.abreast else self.lanes

    def program(self) -> Program:
        extension = (self.system.degree, self.system.nonresidue) if isinstance(self.system, PAFF) else ()
        program = Program(context(), self.system.p, self.inputs, *extension)
        program.module.operation.attributes["modarith.representation"] = attribute(self.system.attribute)
        return program

    @property
    def pipeline(self) -> str:
        return f"{self.system.dialect}-pipeline{self.options}"

    @property
    def plan(self) -> str:
        """The first part of `pipeline`, which a custom one replaces: from `modarith` to placed reductions."""
        return f"{self.system.dialect}-plan{self.options}"

    def stages(self, plan: str | None = None) -> dict[str, str]:
        """`pipeline` in parts, by the stage that each leads to. Any `plan` is followed by the proof."""
        return {
            "planned": f"{plan or self.plan},verify-bounds",
            "limb": f"outline-products,{self.system.dialect}-to-limb{'{packed}' * self.packed}",
            "llvm": f"limb-to-llvm{self.options}",
        }


def checked_plan(variant: Variant, passes: str) -> str:
    """A custom pipeline with its named pipelines spelled out, if it can take the place of `variant.plan`."""
    try:
        manager = PassManager.parse(f"builtin.module({passes})", context())
    except ValueError as error:
        cause = str(error).strip().partition("\n")[0].rpartition("error: ")[2]
        raise InputError(f"the pipeline {quote(passes)} cannot be parsed: {cause}") from None
    spelled = str(manager).removeprefix("builtin.module(").removesuffix(")")
    names = re.findall(r"[\w.-]+", re.sub(r"\{.*?\}", "", spelled))
    if late := next(filter(_LOWERING_PASS.search, names), None):
        raise InputError(f"the pipeline must stop before {late}: pmns verifies its bounds, and then lowers")
    conversion = f"modarith-to-{variant.system.dialect}"
    if [name for name in names if name.startswith("modarith-to-")] != [conversion]:
        raise InputError(f"the pipeline for {variant.label} must have one conversion, {conversion}")
    return spelled


def run_passes(program: Program, passes: str) -> None:
    run_on(program.module, passes)


def run_on(module: ir.Module, passes: str) -> None:
    try:
        manager = PassManager.parse(f"builtin.module({passes})", module.context)
        manager.enable_verifier(False)
        module.operation.verify()
        manager.run(module.operation)
    except ir.MLIRError as error:
        raise explain(error) from None
