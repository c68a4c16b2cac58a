"""Traces each kernel once by itself, to refuse what is unsafe before any representation is tried."""

from dataclasses import replace

from pmns._mlir import ir
from pmns.abi.kernels import define_bare
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.compiler.lowering import run_passes
from pmns.ir import types
from pmns.ir.diagnostics import place_of
from pmns.ir.operations import walk
from pmns.library.field import program_over
from pmns.trace import Kernel
from pmns.trace.program import Program


def _fields(program: Program) -> frozenset[Field]:
    first_use: dict[ir.Type, ir.Operation] = {}
    for op in walk(program.module.operation):
        held = [op.attributes["element"].value] if "element" in op.attributes else []
        for kind in (*held, *(value.type for value in (*op.operands, *op.results))):
            first_use.setdefault(kind, op)
    found = set()
    for kind, op in first_use.items():
        try:
            found.add(types.field_of(kind))
        except InputError as error:  # The modulus of a hand-written type may be no prime.
            place = place_of(op.location)
            raise InputError(f"{place[0]}:{place[1]}: {error}" if place else str(error)) from None
    return frozenset(filter(None, found))


def vetted(kernel: Kernel, field: Field) -> Kernel:
    """The kernel, with what the analysis found out about it."""
    if kernel.formula:  # It has no array, loop or secret integer of its own.
        return kernel
    program = program_over(field)
    with program.building():
        define_bare(program, kernel, "kernel.vetted")
    run_passes(program, "symbol-dce,verify-kernel")
    others = _fields(program) - {field}
    run_passes(program, "canonicalize,analyse-secrecy")
    one_lane = "modarith.one_lane" in program.function("kernel.vetted").attributes
    return replace(kernel, one_lane=one_lane, other_fields=others)
