"""`--target cox-rower`: from a request to Verilog, with its testbench and its manifest."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from pmns import __version__
from pmns._mlir import ir
from pmns.abi.kernels import define_bare
from pmns.abi.manifest import FORMAT
from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.schema import Big
from pmns.compiler import command, planned
from pmns.compiler.build import Build
from pmns.compiler.lowering import Variant, run_passes
from pmns.compiler.modules import Module
from pmns.compiler.plans import Plan
from pmns.compiler.request import Request
from pmns.cox_rower import benches, manifest
from pmns.cox_rower.manifest import Circuit, Conversion, Memories, Operand
from pmns.cox_rower.opening import opening
from pmns.ir import targets
from pmns.ir.interpreter import Interpreter
from pmns.representations import rns, sbmm
from pmns.representations.rns import RNS
from pmns.trace import Element, Kernel, kernel

LABEL = "cox_rower"
NARROW, WIDE = 17, 33
"""The widths of Bigou and Tisserand's Rowers. A product takes one DSP block of an FPGA, or four."""
MAX_NARROW_BITS = 192
EXTRA_BITS = (6, 12)
"""Both are theirs too."""
TESTED_CYCLES = 20_000
"""The testbench has fewer trials, down to two, if they would take longer than this."""


@kernel
def mul(a: Element, b: Element) -> Element:
    return a * b


def _only_kernel(request: Request) -> Kernel:
    if len(request.all_kernels) > 1:
        raise InputError(f"a Cox-Rower core runs one formula or kernel, not {len(request.all_kernels)}")
    if request.array_kernels:
        raise InputError(f"{request.array_kernels[0].name} takes arrays, which a Cox-Rower core lacks")
    if request.curve and not request.kernels:
        raise InputError("a Cox-Rower core has none of a curve's functions: give it a formula or a kernel")
    return request.kernels[0] if request.kernels else replace(mul, outputs=(("r", None),))


def _systems(request: Request) -> list[RNS]:
    """From the smallest core up. A larger one has more budget, which may spare reductions."""
    given = request.pinned
    wanted = given.representation if given else request.representation
    if wanted not in ("auto", "rns", "sbmm"):
        raise InputError(f"a Cox-Rower core works on residues: it takes rns and sbmm, not {wanted}")
    if isinstance(given, RNS):
        return [given]
    if wanted != "rns":  # Where the prime allows it, SBMM takes half the Rowers.
        try:
            return [sbmm.with_extra_channel(request.p, bits) for bits in EXTRA_BITS]
        except InputError:
            if wanted == "sbmm":
                raise
    return rns.of_width(request.p, NARROW if request.p.bit_length() <= MAX_NARROW_BITS else WIDE)


class _Scheduled(NamedTuple):
    system: RNS
    module: Module
    facts: ir.DictAttr
    """What `rns-to-microcode` says."""
    reference: Callable[[list[int]], list[int]]
    """From the inputs to the outputs, as the kernel was traced."""


def _schedule(source: Kernel, system: RNS, name: str) -> _Scheduled:
    variant = Variant(system, targets.X86_64)  # No plan of residues depends on the instructions.
    program, symbol = variant.program(), f"{LABEL}.{source.name}"
    with program.building():
        define_bare(program, source, symbol)
    run_passes(program, "symbol-dce")
    traced, reference = str(program.module), Interpreter(program.module)
    (planned.plan_of([source], None, variant) or Plan.standard(variant)).run(program.module)
    module = Module(LABEL, variant, (source.name,), None, traced, str(program.module))
    run_passes(program, f"rns-to-microcode{{top={name}}}")
    facts = ir.DictAttr(program.module.operation.attributes["cox_rower.circuit"])
    return _Scheduled(system, module, facts, lambda values: reference.run(symbol, values).results)


def _describe(request: Request, source: Kernel, system: RNS, facts: ir.DictAttr) -> Circuit:
    def operands(side: str) -> list[Operand]:
        return [
            Operand(name, "secret" if width else "element", list(addresses))
            for (name, width), addresses in zip(getattr(source, side), facts[side], strict=True)
        ]

    first, second = system.bases
    channels = facts["rowers"].value + bool(system.extra_bits)
    return Circuit(
        format=FORMAT,
        pmns=__version__,
        name=request.name,
        target=request.target,
        command=command.words(request),
        p=Big(request.p),
        parameters=system.to_json(),
        rowers=facts["rowers"].value,
        width=system.width,
        extra_bits=system.extra_bits,
        address_bits=facts["address_bits"].value,
        cycles=facts["cycles"].value,
        memory_words=Memories(
            registers=facts["registers"].value * channels,
            constants=facts["constants"].value * channels,
            microcode=facts["steps"].value,
            taps=facts["taps"].value,
            secret_bits=facts["secret_bits"].value,
        ),
        inputs=operands("inputs"),
        outputs=operands("outputs"),
        conversion=Conversion(
            to_words=f"{manifest.TO_WORDS[system.representation]} {manifest.LAYOUT}",
            from_words=manifest.FROM_WORDS,
            first_base=[*map(Big, first)],
            second_base=[*map(Big, second)],
            weights=[*map(Big, system.weights)],
        ),
    )


def _operands(circuit: Circuit) -> list[list[int]]:
    """For the testbench: random ones, the largest, and the smallest."""
    rng = Random(0)
    limits = [
        1 << len(each.addresses) if each.kind == "secret" else int(circuit.p) for each in circuit.inputs
    ]
    drawn = [[rng.randrange(limit) for limit in limits] for _ in range(3)]
    every = [drawn[0], [limit - 1 for limit in limits], [0] * len(limits), [1] * len(limits), *drawn[1:]]
    return every[: max(2, TESTED_CYCLES // circuit.cycles)]


def _summary(request: Request, source: Kernel, system: RNS, circuit: Circuit) -> Iterator[str]:
    extra = f" and an extra channel of {circuit.extra_bits}" * bool(circuit.extra_bits)
    words = circuit.memory_words
    yield f"{circuit.name}: a Cox-Rower core for a prime of {circuit.p.bit_length()} bits; {system}"
    yield f"  {circuit.rowers} Rowers of {circuit.width} bits{extra}"
    sides = (", ".join(each.name for each in side) for side in (circuit.inputs, circuit.outputs))
    yield f"  {source.name}: {' -> '.join(sides)} in {circuit.cycles} cycles"
    yield f"  words: {words.registers} of registers, {words.constants} constants, {words.microcode} steps"
    yield from (f"note: {each}" for each in request.notes)
    if system.representation == "sbmm" and not system.extra_bits:
        yield "note: the given system has no extra_bits, so its last modulus takes a whole Rower"


def build(request: Request) -> Build:
    source = _only_kernel(request)
    options = (_schedule(source, each, request.name) for each in _systems(request))
    system, module, facts, reference = min(options, key=lambda each: each.facts["cycles"].value)
    circuit = _describe(request, source, system, facts)
    trials = [(each, reference(each)) for each in _operands(circuit)]
    written = {
        f"{request.name}.v": opening(circuit) + facts["verilog"].value,
        f"{request.name}_tb.v": benches.testbench(circuit, trials),
        f"{request.name}.json": json.dumps(schema.to_json(circuit), indent=1) + "\n",
    }
    if "mlir" in request.extras:
        written[f"{request.name}.mlir"] = f"// pmns-opt --rns-to-microcode=listing\n{module.ir('planned')}"
    files = {name: text.encode() for name, text in written.items()}
    return Build(
        request.name, files, "\n".join(_summary(request, source, system, circuit)), [module], request.read
    )
