"""Traces each kernel by itself, to refuse what is unsafe before any representation is tried."""

from dataclasses import replace

from pmns.abi import array_kernels
from pmns.abi.kernels import define_bare
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.compiler.lowering import run_passes
from pmns.ir.diagnostics import place_of
from pmns.ir.listings import fields_of
from pmns.ir.operations import walk
from pmns.library.field import program_over
from pmns.trace import Kernel

LANES = (1, 2, 4, 8, 16)
"""A kernel that takes arrays can see how many there are, so it is traced for each."""


def _on_arrays(kernel: Kernel, field: Field, lanes: int) -> frozenset[Field]:
    """Gives the fields that it works in."""
    program = program_over(field, lanes)
    with program.building():
        array_kernels.define_bare(kernel, "kernel.vetted")
    run_passes(program, "symbol-dce")
    for op in walk(program.module.operation):
        if op.name == "modarith.declassify" and "modarith.uniform" not in op.attributes:
            place = place_of(op.location)
            where = f"{place.file}:{place.line}: " if place else ""
            raise InputError(
                f"{where}a kernel that takes arrays cannot declassify a "
                "value that may differ between lanes: use to_mask(), or Secrets.public()"
            )
    run_passes(program, "verify-kernel{publics arrays}")
    return frozenset(fields_of(program.module).values())


def vetted(kernel: Kernel, field: Field) -> Kernel:
    """The kernel, with what the analysis found out about it."""
    if kernel.formula:  # It has no array, loop or secret integer of its own.
        return kernel
    if kernel.on_arrays:
        used = frozenset().union(*(_on_arrays(kernel, field, lanes) for lanes in LANES))
        return replace(kernel, other_fields=used - {field})
    program = program_over(field)
    program.hides_lanes = True
    with program.building():
        define_bare(program, kernel, "kernel.vetted")
    run_passes(program, "symbol-dce,verify-kernel{publics}")
    others = frozenset(fields_of(program.module).values()) - {field}
    run_passes(program, "canonicalize,analyse-secrecy")
    marks = program.function("kernel.vetted").attributes
    one, eight = (f"modarith.{mark}" in marks for mark in ("one_lane", "eight_lanes"))
    return replace(kernel, one_lane=one, eight_lanes=eight, other_fields=others)
