"""Traces each kernel once by itself, to refuse what is unsafe before any representation is tried."""

from dataclasses import replace

from pmns.abi.kernels import define_bare
from pmns.base.fields import Field
from pmns.compiler.lowering import run_passes
from pmns.ir.listings import fields_of
from pmns.library.field import program_over
from pmns.trace import Kernel


def vetted(kernel: Kernel, field: Field) -> Kernel:
    """The kernel, with what the analysis found out about it."""
    if kernel.formula:  # It has no array, loop or secret integer of its own.
        return kernel
    program = program_over(field)
    with program.building():
        define_bare(program, kernel, "kernel.vetted")
    run_passes(program, "symbol-dce,verify-kernel")
    others = frozenset(fields_of(program.module).values()) - {field}
    run_passes(program, "canonicalize,analyse-secrecy")
    one_lane = "modarith.one_lane" in program.function("kernel.vetted").attributes
    return replace(kernel, one_lane=one_lane, other_fields=others)
