"""A way to hold elements, and the passes that lower a module which holds them so."""

from dataclasses import dataclass
from functools import cache, partial

from pmns._mlir import ir
from pmns.base.fields import Field
from pmns.ir import pipelines
from pmns.ir.attributes import REPRESENTATION, attribute, layout
from pmns.ir.pipelines import PipelineChoice
from pmns.ir.targets import Target
from pmns.library.field import program_over
from pmns.representations.system import System
from pmns.trace.program import KARATSUBA, Program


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
    others: tuple[System, ...] = ()
    """One for each other field that the kernels work in."""
    karatsuba: int = KARATSUBA
    """The least degree over GF(p) of an extension whose products use his method, or 0 for none."""
    extension: Field | None = None
    """The field being compiled, if `system` is for its coefficients."""
    for_words: bool = False
    """Whether it serves a Rust crate's word form. No option changes such a variant or its plan."""
    compact: bool = False
    """Whether its callers' memory holds each coefficient in as few words of 32 bits as p takes."""

    @property
    def systems(self) -> tuple[System, ...]:
        return self.system, *self.others

    @property
    def field(self) -> Field:
        """The one that is being compiled."""
        return self.extension or self.system.field

    @property
    def label(self) -> str:
        held = "words" if self.for_words else self.system.representation
        return f"{self.target.name.replace('-', '_')}.{held}{self.system.n}x{self.lanes}"

    def system_of(self, field: Field) -> System:
        """The one that holds a field's elements, or their coefficients."""
        return self.system if field == self.field else next(s for s in self.others if s.field == field)

    def size(self, count: int, field: Field | None = None) -> int:
        """The bytes that `count` elements take, of the field being compiled unless another is given."""
        field = field or self.field
        held = {system.field: system for system in reversed(self.systems)}
        system = held.get(field) or held[field.base]
        if self.compact and system.takes_extensions:
            return count * field.degree * field.stride // 8
        return count * (field.degree // system.degree) * layout(system.attribute, self.packed).size

    @property
    def shape(self) -> str:
        if self.abreast:
            return f"{self.lanes} products to a register"
        if self.lanes > 1:
            return f"{self.lanes} inputs to a register"
        return "across one element" if self.packed else "scalar"

    @property
    def pipeline_choice(self) -> PipelineChoice:
        dialects = tuple(dict.fromkeys(system.dialect for system in self.systems))
        return PipelineChoice(dialects, self.target.name, self.lanes, self.packed, self.abreast)

    @property
    def options(self) -> str:
        return self.pipeline_choice.options

    @property
    def inputs(self) -> int:
        """How many run side by side."""
        return 1 if self.abreast else self.lanes

    def program(self) -> Program:
        program = program_over(self.field, self.inputs, {each.field for each in self.systems}.__contains__)
        systems = [attribute(system.attribute) for system in self.systems]
        stated = ir.ArrayAttr.get(systems, program.context) if self.others else systems[0]
        program.module.operation.attributes[REPRESENTATION] = stated
        if self.compact:
            program.module.operation.attributes["modarith.compact"] = ir.UnitAttr.get(program.context)
        program.karatsuba, program.table_copies = self.karatsuba, self.lanes
        program.element_size = cache(partial(self.size, 1))
        if self.packed or self.abreast:  # Vectors speed up the products, but not the inverse.
            program.inversion_cost *= 5
        if self.karatsuba != KARATSUBA:
            program.module.operation.attributes["modarith.karatsuba"] = ir.IntegerAttr.get(
                program.word, self.karatsuba
            )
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
            "planned": f"{plan or self.plan},{pipelines.PROOF}",
            "limb": pipelines.spell(pipelines.passes(self.pipeline_choice, after="planned", through="limb")),
            "llvm": f"limb-to-llvm{self.options}",
        }


def run_passes(program: Program, passes: str) -> None:
    pipelines.run(program.module, passes)
