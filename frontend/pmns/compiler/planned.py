"""Planned `.mlir` files in a build.

Such a kernel is traced as what it means in `modarith`, like any other. Once the module is planned, the file's
own functions take the place of those stand-ins.
"""

from collections.abc import Mapping, Sequence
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
from pmns.representations.system import System
from pmns.trace import Kernel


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


def _expansions(
    listings: Sequence[Listing], held: Mapping[ir.Attribute, System], variant: Variant
) -> list[Step]:
    """The passes that spell out the files' `System.shorthand`."""
    unfinished = (held[s] for each in listings for s in each.systems if held[s].shorthand & each.ops)
    return [
        expansion
        for dialect in dict.fromkeys(system.dialect for system in unfinished)
        for expansion in pipelines.stages(variant.pipeline_choice._replace(dialects=(dialect,)))["planned"]
    ]


def plan_of(kernels: Sequence[Kernel], pipeline: Pipeline | None, variant: Variant) -> Plan | None:
    """None stands for the standard one. With a planned file, a custom pipeline starts from planned IR."""
    planned = [kernel.listing for kernel in kernels if kernel.listing and kernel.listing.is_planned]
    if not planned:
        return Plan.of(pipeline, variant) if pipeline else None
    held = {attribute(system.attribute): system for system in variant.systems}
    # A path that cannot run a file's systems keeps its stand-in.
    listings = [each for each in planned if set(each.systems) <= held.keys()]
    substitutions = [
        PythonStep(partial(_substitute, each), each.name, "", 0, trusted=True) for each in listings
    ]
    own = Plan.of(pipeline, variant, converts=False).steps if pipeline else ()
    every = (*Plan.standard(variant).steps, *substitutions, *own, *_expansions(listings, held, variant))
    return Plan(variant, every, is_custom=pipeline is not None)
