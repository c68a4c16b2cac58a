"""From a request to an object: `request` checks it, `choice` picks number systems, `build` lowers."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike

from pmns.base.errors import InputError
from pmns.compiler import choice, circuit, selection, tuner
from pmns.compiler.build import Build, build
from pmns.compiler.crate import build_with_crate
from pmns.compiler.lowering import Variant
from pmns.compiler.modules import Module
from pmns.compiler.request import Constant, File, make_request, refuse_for_circuit
from pmns.compiler.steps import Given
from pmns.ir.targets import COX_ROWER
from pmns.representations.system import System
from pmns.trace import Field, Kernel

__all__ = ["Build", "Module", "Variant", "compile"]


class _Default(str):
    """Can be told from the same word, given explicitly."""


_UNSAID = _Default("auto")


def compile(
    formulas: File | Sequence[File] = (),
    *,
    field: int | str | None = None,
    curve: str | None = None,
    kernels: Sequence[Kernel] = (),
    name: str | None = None,
    representation: str = _UNSAID,
    target: str = "auto",
    constants: Mapping[str, Constant] | None = None,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    params: File | System | None = None,
    floating_point: bool = True,
    emit: Sequence[str] = (),
    randomize: int = 0,
    degree: int | None = None,
    nonresidue: int | str | None = None,
    pow_method: str = "auto",
    tune: bool = False,
    tuned: File | None = None,
    only: Collection[str] | None = None,
    pipeline: Given | None = None,
    other_fields: Mapping[Field, str] | None = None,
    features: Sequence[str] = (),
    primitive_root: int | str | None = None,
    scalar_primitive_root: int | str | None = None,
    os: str | None = None,
    with_forms: bool = True,
) -> Build:
    """What `pmns compile` does, in memory. Bad input raises InputError.

    Args:
        formulas: Formula files or `.mlir` files, or one of them.
        field: The prime, as an int or in any spelling of `--field`. Give this or `curve`,
            unless an `.mlir` file or `params` names the field.
        curve: A name of the catalogue, a JSON, PEM or DER file, or `FILE.json:NAME`.
        kernels: Functions marked with `pmns.trace.kernel`.
        name: The prefix of files and symbols.
        representation: A value of `--repr`. If it is left out, an `.mlir` file keeps its own system.
        target: auto, native, or any other value of `--target`. With cox-rower, see `Build.simulate`.
        constants: The formulas' constants, by name. One in GF(p^m) may be a list of coefficients.
        inputs: The formulas' inputs, in argument order.
        outputs: Likewise their outputs.
        params: A number system to use on every path: a file, or what `find_system` returns.
        floating_point: False forbids floating-point instructions.
        emit: More files: any of so, asm, llvm, mlir and rust.
        randomize: For PMNS, adds `randomize`, with this many bits for each coefficient.
        degree: Works in GF(p)[X]/(X^degree - nonresidue).
        nonresidue: By default the smallest that works, which for a prime above 2^64 may be negative.
        pow_method: With `degree`: auto, right-to-left, baby-giant or frobenius.
        tune: Times the candidate representations on this machine, and takes the fastest.
        tuned: A manifest whose tuned choices are to be repeated, with no timing.
        only: The functions to build, without the prefix. What a call of them needs comes too.
        pipeline: Steps to run in place of `Variant.plan`: the text of `--pipeline`, a list of such texts and
            of functions that change an MLIR module, or a function from a Variant to either.
            They must end in the representation's dialect. The bounds are then verified as always.
        other_fields: For any other field that the kernels work in, its representation. The default is auto.
        features: More functions, as with `--with`: group, ecdsa, pairing, msm or ntt.
        primitive_root: For the Rust crate and for ntt, a generator of GF(p)*. By default the least.
        scalar_primitive_root: Likewise modulo the curve's order.
        os: The system that the object is for: linux, macos or windows. By default this machine's.
        with_forms: Whether `only` also builds the forms for many inputs, which `batch` uses.
            False is what `--only` does.
    """
    options = {key: value for key, value in locals().items() if key not in ("only", "with_forms")}
    options["representation"] = None if representation is _UNSAID else representation
    for key in ("formulas", "emit", "inputs", "outputs", "features"):
        if isinstance(options[key], str | PathLike):
            options[key] = [options[key]]
    if not isinstance(kernels, Sequence) or not all(isinstance(kernel, Kernel) for kernel in kernels):
        raise InputError("kernels must be a list of functions marked with @pmns.trace.kernel")
    request = make_request(**options)
    if target == COX_ROWER:
        refuse_for_circuit({"--only": only is not None})
        return circuit.build(request)
    names = None if only is None else selection.checked(request, only)
    if names == [] and not with_forms:
        raise InputError("--only names no function: leave it out to build them all")
    request = tuner.tune(request) if tune else request
    paths = choice.choose(request)
    if names is not None:
        request = selection.narrowed(request, paths, names, forms=with_forms)
    return (build_with_crate if "rust" in request.extras else build)(request, paths)
