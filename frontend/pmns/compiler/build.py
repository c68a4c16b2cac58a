"""Traces each variant's functions, lowers them and links them into one object."""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pmns._mlir._mlir_libs import _pmns
from pmns.abi import data
from pmns.abi.function import CFunction, define
from pmns.abi.manifest import ON_ARRAYS, Manifest
from pmns.abi.singles import Converter, Reaching
from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.inputs import Input
from pmns.base.textfile import quote
from pmns.calls.c_compiler import compile_source
from pmns.calls.loader import Library
from pmns.compiler import array_subjects, choice, manifest, planned, routes, routines, summary
from pmns.compiler.choice import PathChoice
from pmns.compiler.comparison import Compared
from pmns.compiler.cost import KernelPlan, counted
from pmns.compiler.facts import Facts
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant, run_passes
from pmns.compiler.modules import Module, repeatable
from pmns.compiler.request import Request
from pmns.compiler.step_rules import VARIABLE_TIME
from pmns.compiler.subjects import Abi
from pmns.cox_rower import simulation
from pmns.cox_rower.manifest import Circuit
from pmns.emit import files, header, source
from pmns.ir import pipelines, platforms
from pmns.trace.program import Program

SEPARATOR = "// -----\n"
MAX_STACK_BYTES = 1 << 30


@dataclass(frozen=True)
class Build:
    """A finished compilation, in memory."""

    name: str
    files: Mapping[str, bytes] = field(repr=False)
    """By file name: the object, the header, the manifest, and what `emit` asked for."""
    summary: str = field(repr=False)
    """What `pmns compile` prints."""
    modules: Sequence[Module] = field(default=(), repr=False)
    """From the least target to the best."""
    _read: Sequence[Input] = field(default=(), repr=False, compare=False)
    _warnings: Sequence[str] = field(default=(), repr=False, compare=False)
    _objects: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """For a Rust crate, by system."""

    @property
    def manifest(self) -> dict[str, Any]:
        """The content of `<name>.json`."""
        record: dict[str, Any] = json.loads(self.files[f"{self.name}.json"])
        return record

    def ir(self, stage: str = "modarith", function: str | None = None) -> str:
        """The MLIR text of the module that holds `function` on the best path, or of all the modules.

        The stages are `modarith`, `planned`, `limb` and `llvm`: see `Module.ir`.
        """
        if function is None:
            return SEPARATOR.join(module.ir(stage) for module in self.modules)
        holders = [module for module in self.modules if function in module.functions]
        if not holders:
            raise InputError(f"{self.name} has no function {quote(function)}")
        return holders[-1].ir(stage)

    def write(self, directory: str | PathLike[str]) -> None:
        """Writes all the files or, on any failure, none. It refuses to replace a file that they came from."""
        files.write_all(Path(directory), self.files, self._read)
        for message in self._warnings:
            warnings.warn(message, stacklevel=2)

    def load(self) -> Library:
        """Loads the object into this process. C is compiled first, by `CC`."""
        described = Manifest.from_json(self.manifest)
        code = self.files[described.code_file]
        if described.is_source:
            code = compile_source(self.name, code, self.files[f"{self.name}.h"])
        return Library(code, self.manifest)

    def simulate(
        self, trials: Sequence[Sequence[int]], simulator: str | None = None
    ) -> list[tuple[int, ...]]:
        """Runs the Verilog of `target="cox-rower"`. A trial has an int for each input, and gives the outputs.

        The simulator is iverilog or verilator. By default it is the one that should finish first.
        """
        if f"{self.name}.v" not in self.files:
            raise InputError(f"{self.name} is no circuit: call `load`, or compile for the target cox-rower")
        circuit = schema.from_json(self.manifest, Circuit, "the manifest")
        return simulation.on_values(self.files[f"{self.name}.v"], circuit, trials, simulator)


def _labels(layout: Layout) -> dict[Variant, str]:
    """Two systems of one size, on paths that share their scalar instructions, would have one label."""
    labels: dict[Variant, str] = {}
    chosen = [variant for path in layout.paths for variant in path.variants]
    for variant in (*chosen, *(path.serving(each)[0] for path in layout.paths for each in layout.functions)):
        if variant not in labels:
            earlier = sum(other.label == variant.label for other in labels)
            labels[variant] = f"{variant.label}_{earlier}" if earlier else variant.label
    return labels


class _Lowered(NamedTuple):
    program: Program
    module: Module
    leaks: dict[str, str]
    """The functions whose timing shows a secret, each with a place."""
    counts: dict[str, KernelPlan]
    """Of the kernels' functions, if the plan is a custom one."""
    listed: routines.Listed
    compared: Compared | None = None


def _finish(program: Program, variant: Variant, after: str | None) -> routines.Listed:
    """Runs the rest of the passes. On the way, it lists the routines of what will be machine code."""
    own = variant.pipeline_choice
    run_passes(program, pipelines.spell(pipelines.passes(own, after=after, through="outlined")))
    listed = {} if variant.target.is_source else routines.listed(program, variant)
    rest = pipelines.spell(pipelines.passes(own, after="outlined", through="limb")), variant.stages()["llvm"]
    for passes in rest if after else [",".join(rest)]:  # Each run starts by verifying a custom plan's ops.
        run_passes(program, passes)
    return listed


def _lower(layout: Layout, variant: Variant, label: str, functions: Sequence[CFunction]) -> _Lowered:
    request = layout.request
    plan = None if variant.for_words else planned.plan_of(request.kernels, request.pipeline, variant)
    program = variant.program()
    with program.building():
        for function in functions:
            # C has one copy of each product, which its compiler may inline.
            shared = replace(function, inline=False) if variant.target.is_source else function
            define(program, shared, f"{label}.{function.name}")
    run_passes(program, "symbol-dce")
    names = tuple(function.name for function in functions)
    module = Module(label, variant, names, plan.text if plan else None, str(program.module))
    run_passes(program, "analyse-secrecy")
    marks = {name: program.function(f"{label}.{name}").attributes for name in module.functions}
    leaks = {name: marks[name][VARIABLE_TIME].value for name in marks if VARIABLE_TIME in marks[name]}
    if plan is None:
        return _Lowered(program, module, leaks, {}, _finish(program, variant, None))
    abi = Abi(variant, layout.types, request.curve, request.pairing)
    # A message shows only one, so the user's own come first, and single values before arrays.
    ordered = sorted(functions, key=lambda each: (not each.group.endswith("kernel"), each.group in ON_ARRAYS))
    subjects = [
        array_subjects.subject(abi, each, label)
        if each.group in ON_ARRAYS
        else abi.subject(each, f"{label}.{each.name}")
        for each in ordered
    ]
    compared = plan.run(program.module, subjects)
    if plan.has_python:
        module = replace(module, _planned=str(program.module))
    kernels = [each for each in functions if each.group == "kernel"]
    counts = counted(program.module, variant, label, kernels) if plan.is_custom else {}
    return _Lowered(program, module, leaks, counts, _finish(program, variant, "planned"), compared)


class _Links:
    """What each variant must define, and how the exports reach it."""

    def __init__(self, layout: Layout, labels: Mapping[Variant, str]) -> None:
        self._labels, self._stride = labels, layout.sizes[1]
        self.served: dict[Variant, dict[str, CFunction]] = {variant: {} for variant in labels}
        self.relays: dict[str, tuple[str, str, int]] = {}
        self.exports = [
            (
                f"{layout.request.name}_{each.name}",
                [self._serve(path, each) for path in layout.paths],
                each.wipe,
            )
            for each in layout.functions
        ]

    def _define(self, variant: Variant, function: CFunction) -> str:
        """Paths that share a variant may need different ways to reach an N_fe from it."""
        varies = function.group == "lanes" or isinstance(function.body, Reaching | Converter)
        while varies and self.served[variant].get(function.name, function) != function:
            function = replace(function, name=f"{function.name}.other")
        self.served[variant][function.name] = function
        return f"{self._labels[variant]}.{function.name}"

    def _serve(self, path: PathChoice, function: CFunction) -> str:
        if function.reaches_singles:
            singles = routes.to_singles(path, self._stride, self._define)
            function = replace(function, body=Reaching(function.body, singles))
        steps = routes.steps(path, function)
        first, *rest = (self._define(*step) for step in steps)
        if not rest:
            return first
        buffer = steps[0][1].parameters[0]
        self.relays[relay := f"{first}.then.{rest[0]}"] = first, rest[0], 8 * int(buffer.size)
        return relay


def _emit(layout: Layout, links: _Links, lowered: Sequence[_Lowered], os: str) -> dict[str, Any]:
    """The lowered modules serve any system. One that must not choose the best paths gets only the others."""
    request, architecture = layout.request, layout.paths[0].target.architecture
    count, prototypes = 1, {}
    if request.is_source:
        prototypes = {
            f"{request.name}_{each.name}": (each.prototype(request.name), [p.name for p in each.parameters])
            for each in layout.functions
        }
    else:
        count = max(1, sum(map(platforms.find(os, architecture).may_choose, request.paths)))
    constants = data.of(request.curve) if request.curve and request.scalars else {}
    outputs: dict[str, Any] = _pmns.emit(
        [each.program.module.operation for each in lowered],
        architecture,
        request.name,
        [(name, paths[:count], wipe) for name, paths, wipe in links.exports],
        asm="asm" in request.extras,
        llvm="llvm" in request.extras,
        data={f"{request.name}_{key}": content for key, content in constants.items()},
        relays=links.relays,
        os=os,
        prototypes=prototypes,
    )
    if request.is_source:
        outputs["object"] = source.opening(request.name).encode() + outputs["object"]
    return outputs


def build(request: Request, paths: list[PathChoice] | None = None, systems: Sequence[str] = ()) -> Build:
    """`paths` is the choice for this request, if that has been made. Each of `systems` gets an object too."""
    layout = Layout.of(request, paths or choice.choose(request))
    name, labels = request.name, _labels(layout)
    links = _Links(layout, labels)
    lowered = [_lower(layout, v, labels[v], [*own.values()]) for v, own in links.served.items() if own]
    modules = tuple(each.module for each in lowered)

    outputs = _emit(layout, links, lowered, request.os)
    listed = [(each.module, each.listed) for each in lowered]
    facts = Facts(
        outputs["object"],
        {symbol.removeprefix(f"{name}_"): size for symbol, size in outputs["stack"].items()},
        outputs["arrays"],
        {function: place for each in lowered for function, place in each.leaks.items()},
        {each.module.variant: each.counts for each in lowered} if request.pipeline else None,
        sum((each.compared for each in lowered if each.compared), Compared()),
        None if request.is_source else routines.entries(layout, listed, outputs["placements"]),
    )
    for symbol, size in facts.stack.items():
        if size > MAX_STACK_BYTES:
            raise InputError(f"{name}_{symbol} needs {size >> 20} MiB of stack, over the limit of 1 GiB")
    record = manifest.content(layout, facts, {m.label: m.custom_plan for m in modules if m.custom_plan})
    written = {
        record.code_file: outputs["object"],
        f"{name}.h": header.render(record).encode(),
        f"{name}.json": manifest.render(record).encode(),
    }
    for extra, suffix in (("asm", "s"), ("llvm", "ll")):
        if extra in request.extras:
            written[f"{name}.{suffix}"] = outputs[extra]
    if "mlir" in request.extras:
        written[f"{name}.mlir"] = SEPARATOR.join(map(repeatable, modules)).encode()
    if "so" in request.extras:
        written[f"{name}.so"] = files.shared_library(outputs["object"], layout.paths[0].target)
    bare = replace(layout, request=replace(request, extras=()))
    objects = {
        os: (outputs if os == request.os else _emit(bare, links, lowered, os))["object"] for os in systems
    }
    text = summary.render(layout, facts)
    return Build(name, written, text, modules, request.read, request.warnings, objects)
