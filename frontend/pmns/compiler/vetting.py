"""Traces each kernel once by itself, to refuse what is unsafe before any representation is tried."""

from dataclasses import replace

from pmns.abi.kernels import define_bare
from pmns.compiler.lowering import run_passes
from pmns.ir.attributes import context
from pmns.trace import Kernel
from pmns.trace.program import Program


def vetted(kernel: Kernel, p: int, degree: int, nonresidue: int) -> Kernel:
    """The kernel, with what the analysis found out about it."""
    if kernel.formula:  # It has no array, loop or secret integer of its own.
        return kernel
    program = Program(context(), p, 1, degree, nonresidue)
    with program.building():
        define_bare(program, kernel, "kernel.vetted")
    run_passes(program, "symbol-dce,verify-kernel,canonicalize,analyse-secrecy")
    return replace(kernel, one_lane="modarith.one_lane" in program.function("kernel.vetted").attributes)
