"""Fills the manifest of a finished object."""

import hashlib
import json
import sys
from collections.abc import Mapping
from dataclasses import asdict
from typing import cast

from msgspec.structs import replace

from pmns import __version__
from pmns.abi.function import CFunction
from pmns.abi.manifest import (
    FORMAT,
    MAX_MANIFEST_BYTES,
    AbreastEntry,
    CurveEntry,
    FormulaEntry,
    FunctionEntry,
    Manifest,
    NttEntry,
    OperatingSystem,
    Options,
    PairingEntry,
    ParameterEntry,
    PathEntry,
    Sizes,
    VariantEntry,
    VecEntry,
    WordFormEntry,
)
from pmns.base import schema
from pmns.base.schema import Big
from pmns.compiler import command, power_costs
from pmns.compiler.choice import Choice, PathChoice
from pmns.compiler.cost import KernelPlan
from pmns.compiler.facts import Facts
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant
from pmns.compiler.word_forms import WordForm
from pmns.formula import Formula
from pmns.library.ntt import largest_log


def _variant(choice: Choice, plans: Mapping[str, KernelPlan]) -> VariantEntry:
    variant, system = choice.variant, choice.variant.system
    return VariantEntry(
        parameters=system.to_json(),
        instructions=variant.target.name,
        lanes=variant.lanes,
        packed=variant.packed,
        modelled_cycles=round(choice.cycles, 1),
        kernels={name: asdict(plan) for name, plan in plans.items()},
        description=[str(system), *system.details(), *(f"{each.field}: {each}" for each in variant.others)],
        other_fields=[each.to_json() for each in variant.others],
    )


def _vec(variant: Variant) -> VecEntry:
    return VecEntry(
        parameters=variant.system.to_json(),
        lanes=variant.lanes,
        packed=variant.packed,
        element_bytes=variant.size(1),
        description=[str(variant.system)],
    )


def _path(path: PathChoice, vec: Variant | None, facts: Facts) -> PathEntry:
    abreast = None
    if path.abreast:
        variant = path.abreast.variant
        abreast = AbreastEntry(
            parameters=variant.system.to_json(),
            lanes=variant.lanes,
            packed=variant.packed,
            description=[str(variant.system)],
            functions=list(path.abreast.functions),
            other_fields=[each.to_json() for each in variant.others],
        )
    x1, x8 = (_variant(path.choices[count], facts.plans(path.choices[count], count)) for count in (1, 8))
    return PathEntry(target=path.target.name, x1=x1, x8=x8, abreast=abreast, vec=_vec(vec) if vec else None)


def _formula(formula: Formula) -> FormulaEntry:
    return FormulaEntry(
        steps=[(step.op, list(step.operands), Big(step.value)) for step in formula.steps],
        results=list(formula.results),
    )


def _word_form(form: WordForm) -> WordFormEntry:
    root = form.primitive_root
    return WordFormEntry(type=form.type, prefix=form.prefix, primitive_root=Big(root) if root else None)


def _function(prefix: str, function: CFunction, facts: Facts) -> FunctionEntry:
    return FunctionEntry(
        prototype=function.prototype(prefix),
        group=function.group,
        lanes=function.count,
        doc=function.doc,
        returns=function.returns,
        parameters=[ParameterEntry(**asdict(parameter)) for parameter in function.parameters],
        wipes_stack=function.wipe,
        stack_bytes=facts.stack[function.name],
        variable_time=function.name in facts.variable_time,
        eight_of=function.eight_of,
        batch_of=function.batch_of,
        vec_of=function.vec_of,
    )


def content(layout: Layout, facts: Facts, pipelines: Mapping[str, str]) -> Manifest:
    """The custom `pipelines` are by module."""
    request, built = layout.request, {each.eight_of or each.vec_of or each.name for each in layout.functions}
    kernels = [kernel for kernel in request.kernels if kernel.name in built]
    return Manifest(
        format=FORMAT,
        pmns=__version__,
        name=request.name,
        object_sha256=hashlib.sha256(facts.code).hexdigest(),
        command=command.words(request),
        p=Big(request.p),
        degree=request.degree,
        nonresidue=Big(request.nonresidue) if request.degree > 1 else None,
        powers=power_costs.to_json(request) if request.degree > 1 else None,
        curve=CurveEntry.of(request.curve) if request.curve else None,
        pairing=PairingEntry.of(request.pairing) if request.pairing else None,
        ntt=request.transforms
        and NttEntry(generator=Big(request.transforms.generator), largest=1 << largest_log(request.p)),
        word_forms=[*map(_word_form, request.word_forms)] or None,
        options=Options(
            repr=request.representation,
            target=command.target(request),
            pinned=request.pinned is not None,
            floating_point=request.floating_point,
            pipelines=dict(pipelines) or None,
            features=list(request.features),
            os=cast(OperatingSystem, sys.intern(request.os)),  # msgspec knows a default by its identity.
            only=None if request.only is None else sorted(request.only),
        ),
        tuning=request.tuning.to_json() if request.tuning else None,
        sizes=Sizes(**layout.lengths),
        paths=[_path(path, layout.own_vec(path), facts) for path in layout.paths],
        kernel_names=[kernel.name for kernel in request.all_kernels if kernel.name in built],
        formulas={kernel.name: _formula(kernel.formula) for kernel in kernels if kernel.formula},
        programs={kernel.name: kernel.listing.meaning for kernel in kernels if kernel.listing} or None,
        functions={each.name: _function(request.name, each, facts) for each in layout.functions},
        frame_arrays={name: [(low, high) for low, high in spans] for name, spans in facts.arrays.items()},
        modules=facts.modules,
    )


def render(manifest: Manifest) -> str:
    """Without its routines, if they would make it too long to load."""
    text = json.dumps(schema.to_json(manifest), indent=1) + "\n"
    return (
        render(replace(manifest, modules=None))
        if manifest.modules and len(text) > MAX_MANIFEST_BYTES
        else text
    )
