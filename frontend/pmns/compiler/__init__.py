"""From a request to an object: `request` checks it, `choice` picks number systems, `build` lowers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike

from pmns.abi import vec
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.calls.opaque import conversions
from pmns.compiler import choice, tuner
from pmns.compiler.build import Build, build
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant
from pmns.compiler.modules import Module
from pmns.compiler.request import Constant, File, Request, make_request
from pmns.compiler.steps import Given
from pmns.representations.system import System
from pmns.trace import Field, Kernel

__all__ = ["Build", "Module", "Variant", "compile"]


class _Default(str):
    """Can be told from the same word, given explicitly."""


_UNSAID = _Default("auto")


def _narrowed(request: Request, paths: list[choice.PathChoice], names: Collection[str]) -> Request:
    """With only these functions, their forms for many inputs, and the conversions that calls need."""
    known = Layout.of(request, paths).functions
    if unknown := sorted(set(names) - {function.name for function in known}):
        singles = ", ".join(function.name for function in known if not function.eight_of)
        raise InputError(f"only: there is no function {quote(unknown[0])} among {singles}")
    types = {each.type for function in known if function.name in names for each in function.parameters}
    wanted = {*names, *(name for each in ("fe", *types) for name in conversions(each))}
    forms = {
        function.name
        for function in known
        if (function.eight_of or function.batch_of or function.vec_of) in wanted
        and not any(parameter.shared for parameter in function.parameters)
    }
    wanted |= forms
    wanted.update(*(function.needs for function in known if function.name in wanted))
    if any(
        each.kind == "vector" for function in known if function.name in wanted for each in function.parameters
    ):
        wanted |= vec.CONVERSIONS
    return replace(request, only=frozenset(wanted))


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
        target: auto, native, or any other value of `--target`.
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
        only: The functions to build, without the prefix. Few compile faster than all.
        pipeline: Steps to run in place of `Variant.plan`: the text of `--pipeline`, a list of such texts and
            of functions that change an MLIR module, or a function from a Variant to either.
            They must end in the representation's dialect. The bounds are then verified as always.
        other_fields: For any other field that the kernels work in, its representation. The default is auto.
        features: More functions, as with `--with`: group, ecdsa, pairing, msm or ntt.
        primitive_root: For the Rust crate and for ntt, a generator of GF(p)*. By default the least.
        scalar_primitive_root: Likewise modulo the curve's order.
        os: The system that the object is for: linux, macos or windows. By default this machine's.
    """
    options = {key: value for key, value in locals().items() if key != "only"}
    options["representation"] = None if representation is _UNSAID else representation
    for key in ("formulas", "emit", "inputs", "outputs", "features"):
        if isinstance(options[key], str | PathLike):
            options[key] = [options[key]]
    if not isinstance(kernels, Sequence) or not all(isinstance(kernel, Kernel) for kernel in kernels):
        raise InputError("kernels must be a list of functions marked with @pmns.trace.kernel")
    request, paths = make_request(**options), None
    if only is not None:
        paths = choice.choose(request)
        request = _narrowed(request, paths, [only] if isinstance(only, str) else only)
    return build(tuner.tune(request)) if tune else build(request, paths)
