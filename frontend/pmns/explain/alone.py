"""A kernel as a module of its own, with no C interface: to be read, or edited and compiled again."""

from typing import NamedTuple

from pmns._mlir import ir
from pmns._mlir.dialects import func
from pmns.abi import kernels
from pmns.compiler import subjects
from pmns.compiler.comparison import Compared
from pmns.compiler.lowering import Variant
from pmns.compiler.plans import Plan
from pmns.ir import listings, pipelines
from pmns.trace import Kernel
from pmns.trace.program import Program

STAGES = ("modarith", "converted", "planned")


class Alone(NamedTuple):
    program: Program
    compared: Compared | None


def _unwrap(module: ir.Module, name: str) -> None:
    """The kernel of an `.mlir` file only calls the file's function, which then takes its place."""
    symbols = ir.SymbolTable(module.operation)
    wrapper = symbols[name].operation
    block = wrapper.regions[0].blocks[0]
    call, *rest = block.operations
    if not isinstance(call, func.CallOp) or len(rest) != 1:
        return
    if [*call.operands] != [*block.arguments] or [*call.results] != [*rest[0].operands]:
        return
    callee = symbols[call.attributes["callee"].value].operation
    del callee.attributes["sym_visibility"]
    for entry in wrapper.attributes:
        callee.attributes[entry.name] = entry.attr
    wrapper.erase()


def of_kernel(kernel: Kernel, variant: Variant, plan: Plan | None, stage: str) -> Alone:
    """Its public function has the kernel's name. A `plan` of None is the standard one."""
    program, compared = variant.program(), None
    with program.building():
        kernels.define_bare(program, kernel, kernel.name)
        for key, side in ((listings.INPUTS, kernel.inputs), (listings.OUTPUTS, kernel.outputs)):
            names = ir.ArrayAttr.get([ir.StringAttr.get(name) for name, _ in side])
            program.function(kernel.name).attributes[key] = names
    if stage == "planned":
        steps = (plan or Plan.standard(variant)).through(variant.system.explained_stage)
        compared = steps.run(program.module, [subjects.of_bare_kernel(kernel, variant)])
    else:
        through = "simplified" if stage == "modarith" else stage
        pipelines.run(
            program.module, pipelines.spell(pipelines.passes(variant.pipeline_choice, through=through))
        )
    if kernel.listing:
        _unwrap(program.module, kernel.name)
    return Alone(program, compared)
