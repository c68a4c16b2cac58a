"""Traces each variant's functions, lowers them and links them into one object."""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from pmns._mlir._mlir_libs import _pmns
from pmns.abi.function import CFunction, define
from pmns.base.errors import InputError
from pmns.base.inputs import Input
from pmns.base.textfile import quote
from pmns.calls.loader import Library
from pmns.compiler import choice, manifest, summary
from pmns.compiler.facts import Facts
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant, checked_plan, run_passes
from pmns.compiler.modules import Module
from pmns.compiler.request import Request
from pmns.emit import files, header, rust
from pmns.trace.program import Program

SEPARATOR = "// -----\n"
VARIABLE_TIME = "modarith.variable_time"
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
        """Loads the object into this process."""
        return Library(self.files[f"{self.name}.o"], self.manifest)


def _labels(layout: Layout) -> dict[Variant, str]:
    """Two systems of one size, on paths that share their scalar instructions, would have one label."""
    labels: dict[Variant, str] = {}
    for path in layout.paths:
        for variant in path.variants:
            earlier = sum(other.label == variant.label for other in labels)
            labels.setdefault(variant, f"{variant.label}_{earlier}" if earlier else variant.label)
    return labels


def _lower(
    request: Request, variant: Variant, label: str, functions: Sequence[CFunction]
) -> tuple[Program, Module, dict[str, str]]:
    """Also the functions whose timing shows a secret, each with a place."""
    plan = request.pipeline(variant) if callable(request.pipeline) else request.pipeline
    plan = None if plan is None else checked_plan(variant, plan)
    program = variant.program()
    with program.building():
        for function in functions:
            define(program, function, f"{label}.{function.name}")
    run_passes(program, "symbol-dce")
    module = Module(label, variant, tuple(function.name for function in functions), plan, str(program.module))
    run_passes(program, "analyse-secrecy")
    marks = {name: program.function(f"{label}.{name}").attributes for name in module.functions}
    leaks = {name: marks[name][VARIABLE_TIME].value for name in marks if VARIABLE_TIME in marks[name]}
    # A custom plan goes in stages, for each run starts by verifying the ops.
    for passes in [variant.pipeline] if plan is None else variant.stages(plan).values():
        run_passes(program, passes)
    return program, module, leaks


def build(request: Request) -> Build:
    if "rust" in request.extras and request.only is not None:
        raise InputError("a Rust crate needs every function: leave out `only`")
    layout = Layout.of(request, choice.choose(request))
    name, labels = request.name, _labels(layout)
    served: dict[Variant, list[CFunction]] = {variant: [] for variant in labels}
    exports = []
    for function in layout.functions:
        servers = [path.serving(function) for path in layout.paths]
        for variant, definition in dict(servers).items():
            served[variant].append(definition)
        symbols = [f"{labels[variant]}.{function.name}" for variant, _ in servers]
        exports.append((f"{name}_{function.name}", symbols, function.wipe))
    lowered = [_lower(request, v, labels[v], functions) for v, functions in served.items() if functions]
    modules = tuple(module for _, module, _ in lowered)

    outputs = _pmns.emit(
        [program.module.operation for program, _, _ in lowered],
        layout.paths[0].target.architecture,
        name,
        exports,
        asm="asm" in request.extras,
        llvm="llvm" in request.extras,
    )
    facts = Facts(
        outputs["object"],
        {symbol.removeprefix(f"{name}_"): size for symbol, size in outputs["stack"].items()},
        outputs["arrays"],
        {function: place for _, _, leaks in lowered for function, place in leaks.items()},
    )
    for symbol, size in facts.stack.items():
        if size > MAX_STACK_BYTES:
            raise InputError(f"{name}_{symbol} needs {size >> 20} MiB of stack, over the limit of 1 GiB")
    record = manifest.content(layout, facts, {m.label: m.custom_plan for m in modules if m.custom_plan})
    written = {
        f"{name}.o": outputs["object"],
        f"{name}.h": header.render(record).encode(),
        f"{name}.json": manifest.render(record).encode(),
    }
    for extra, suffix in (("asm", "s"), ("llvm", "ll")):
        if extra in request.extras:
            written[f"{name}.{suffix}"] = outputs[extra]
    if "mlir" in request.extras:
        texts = (f"// pmns-opt --pass-pipeline='builtin.module({m.pipeline})'\n{m.traced}" for m in modules)
        written[f"{name}.mlir"] = SEPARATOR.join(texts).encode()
    if "so" in request.extras:
        written[f"{name}.so"] = files.shared_library(outputs["object"], layout.paths[0].target)
    if "rust" in request.extras:
        crate = rust.crate(record, outputs["object"])
        written |= {f"{name}-rust/{path}": content for path, content in crate.items()}
    return Build(name, written, summary.render(layout, facts), modules, request.read, request.warnings)
