"""The IR of a finished build."""

from dataclasses import dataclass, field

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.compiler.lowering import Variant
from pmns.ir import pipelines
from pmns.ir.attributes import context

STAGES = ("modarith", "planned", "limb", "llvm")


@dataclass(frozen=True)
class Module:
    """The functions that share one number system, instruction set and shape, as one MLIR module."""

    label: str
    variant: Variant = field(repr=False)
    functions: tuple[str, ...]
    """Without the prefix. In the IR, each is `@<label>.<function>`."""
    custom_plan: str | None = field(repr=False)
    traced: str = field(repr=False)
    _planned: str | None = field(default=None, repr=False)
    """Kept if the plan has a Python step, which is not run again."""

    @property
    def pipeline(self) -> str:
        """The passes from the first stage to the last, for `pmns-opt`, which runs no Python step."""
        if self.custom_plan is None:
            return self.variant.pipeline
        return ",".join(self.variant.stages(self.custom_plan).values())

    def ir(self, stage: str = "modarith") -> str:
        """The module as MLIR text.

        modarith   as it was traced: field elements, with no representation
        planned    in the representation's dialect, with the reductions placed and the bounds proved
        limb       as arrays of words
        llvm       in the LLVM dialect, with the target's vectors
        """
        if stage not in STAGES:
            raise InputError(f"the stage must be one of {', '.join(STAGES)}, not {quote(str(stage))}")
        if stage == STAGES[0]:
            return self.traced
        module, passes = ir.Module.parse(self._planned or self.traced, context()), self._stages
        pipelines.run(module, ",".join(passes[name] for name in STAGES[1 : STAGES.index(stage) + 1]))
        return str(module)

    @property
    def _stages(self) -> dict[str, str]:
        """From the last text that is kept."""
        stages = self.variant.stages(self.custom_plan)
        return stages | {"planned": pipelines.PROOF} if self._planned else stages


def repeatable(module: Module) -> str:
    """The IR, headed by the command that lowers it. After a Python step, that is the planned IR."""
    passes = ",".join(module._stages.values()) if module._planned else module.pipeline
    return f"// pmns-opt --pass-pipeline='builtin.module({passes})'\n{module._planned or module.traced}"
