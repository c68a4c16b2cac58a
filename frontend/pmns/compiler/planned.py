"""Planned `.mlir` files in a build.

Such a kernel is traced as what it means in `modarith`, like any other. Once the module is planned, the file's
own functions take the place of those stand-ins.
"""

from collections.abc import Sequence
from functools import partial

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.compiler.lowering import Variant
from pmns.compiler.plans import Plan, Step
from pmns.compiler.steps import Pipeline, PythonStep
from pmns.ir import pipelines
from pmns.ir.attributes import attribute
from pmns.ir.listings import Listing
from pmns.ir.operations import symbol_of
from pmns.trace import Kernel


def _listings(kernels: Sequence[Kernel]) -> list[Listing]:
    return [kernel.listing for kernel in kernels if kernel.listing and kernel.listing.is_planned]


def _substitute(listing: Listing, module: ir.Module) -> None:
    stand_ins = [op.operation for op in module.body if symbol_of(op).startswith(listing.prefix)]
    if not stand_ins:  # No function of this module calls it.
        return
    signatures = {symbol_of(each): each.attributes["function_type"] for each in stand_ins}
    for each in stand_ins:
        each.erase()  # `SymbolTable.erase` would leave the bindings with a dangling pointer.
    entry = listing.copy_into(module, ir.SymbolTable(module.operation), lifted=False)
    if signatures.get(symbol_of(entry)) != entry.attributes["function_type"]:
        raise InputError("its callers expect another signature")
    pipelines.run(module, "symbol-dce")  # What the stand-ins alone called.


def steps(kernels: Sequence[Kernel], variant: Variant) -> tuple[list[Step], list[Step]]:
    """Those that put the files' functions in, and those that spell out their `System.shorthand`.

    A path that cannot run a file's systems keeps its stand-in.
    """
    held = {attribute(system.attribute): system for system in variant.systems}
    listings = [each for each in _listings(kernels) if set(each.systems) <= held.keys()]
    unfinished = (held[s] for each in listings for s in each.systems if held[s].shorthand & each.ops)
    return [PythonStep(partial(_substitute, each), each.name, "", 0, trusted=True) for each in listings], [
        expansion
        for dialect in dict.fromkeys(system.dialect for system in unfinished)
        for expansion in pipelines.stages(variant.pipeline_choice._replace(dialects=(dialect,)))["planned"]
    ]


def plan_of(kernels: Sequence[Kernel], pipeline: Pipeline | None, variant: Variant) -> Plan | None:
    """None stands for the standard one. With a planned file, a custom pipeline starts from planned IR."""
    if not _listings(kernels):
        return Plan.of(pipeline, variant) if pipeline else None
    substitutions, expansions = steps(kernels, variant)
    own = Plan.of(pipeline, variant, converts=False).steps if pipeline else ()
    every = (*Plan.standard(variant).steps, *substitutions, *own, *expansions)
    return Plan(variant, every, is_custom=pipeline is not None)
