"""The names of an object's files and symbols.

A name that pmns derived gives way when it collides. One that the user chose is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pmns.abi import data
from pmns.base.errors import InputError
from pmns.base.textfile import printable, quote
from pmns.compiler import c_names
from pmns.compiler.standard import has_arrays
from pmns.compiler.standard import names as standard_names
from pmns.cox_rower import names as verilog_names

if TYPE_CHECKING:
    from pmns.compiler.request import Request

IDENTIFIER = re.compile("[A-Za-z][A-Za-z0-9_]{0,99}")
TYPES = ("fe", "x8_fe")
CONSTANTS = ("BYTES", "SCALAR_BYTES", "RANDOM_BYTES", "COMPRESSED_BYTES", "POW_TABLE")
PAIRING_CONSTANTS = ("G2_BYTES", "G2_COMPRESSED_BYTES", "GT_BYTES")
GROUP_NAMES = ("sc", "x8_sc", "ge", *data.MEANINGS)
STATUSES = ("OK", "INFINITY", "INVALID")
RESERVED = frozenset((*TYPES, *CONSTANTS, *STATUSES, "path", "force_path", "H"))
SUFFIX = "_formula"


def prefix(given: str | None, default: str) -> str:
    if given is None:
        cleaned = re.sub("[^A-Za-z0-9_]", "_", default)[:99]
        return cleaned if IDENTIFIER.fullmatch(cleaned) else f"f{cleaned}"
    if not IDENTIFIER.fullmatch(given):
        raise InputError(
            f"--name must be a letter, then up to 99 letters, digits or underscores, not {quote(given)}"
        )
    return given


def _prefix_faults(request: "Request", standard: set[str]) -> Iterator[str]:
    name = request.name
    if name in c_names.INCLUDED_HEADERS:
        yield f"{name}.h would hide the <{name}.h> that it needs"
    constants = [f"{name.upper()}_{each}" for each in (*STATUSES * bool(request.curve), *CONSTANTS)]
    for symbol in [f"{name}_{each}" for each in sorted(standard)] + constants:
        if owner := c_names.owner(symbol):
            yield f"{symbol} is {owner}"
    for kernel in request.all_kernels:
        for word, _ in {"in": kernel.inputs, "out": kernel.outputs}.get(name, ()):
            if word in (*TYPES, "vec"):
                yield f"the parameter {name}_{word} would hide the type {name}_{word}"


def _function_fault(name: str, function: str, standard: set[str]) -> str | None:
    for each in (function, f"x8_{function}"):
        symbol = f"{name}_{each}"
        if each in standard or each in RESERVED or symbol in (f"PMNS_{name}_H", f"PMNS_{name}_MUST_USE"):
            return f"{symbol} would be defined twice"
        if owner := c_names.owner(symbol):
            return f"{symbol} is {owner}"
    return None


def _warnings(name: str) -> Iterator[str]:
    advice = "choose another prefix with --name"
    if name == "secp256k1":
        yield (
            "secp256k1.h and secp256k1_ecdh are also names of libsecp256k1, and would replace its own in a "
            f"program that uses both: {advice}, such as --name k256"
        )
    if name in c_names.OTHER_HEADERS:
        yield f"{name}.h will hide the standard <{name}.h> wherever its directory is given to -I: {advice}"


def _avoiding(request: "Request", fault: str | None, chosen: bool) -> "Request":
    if not fault:
        return request
    if chosen:
        raise InputError(f"--name {request.name} cannot be used, because {fault}")
    name = f"f{request.name}"
    return replace(request, name=name, notes=(*request.notes, f"the prefix is {name}, because {fault}"))


def settle_circuit(request: "Request", *, chosen: bool) -> "Request":
    while fault := verilog_names.fault(request.name):  # `or` would become `for`.
        request = _avoiding(request, fault, chosen)
    return request


def settle(request: "Request", *, chosen: bool) -> "Request":
    """The request with names that can be used. `chosen` says whether the user gave its prefix."""
    standard, displaced = standard_names(request)
    standard.update(GROUP_NAMES if request.scalars else ())
    standard.update(["vec"] if has_arrays(request) else ())
    standard.update(["NONCE_BYTES"] if "ecdsa" in request.features else ())
    standard.update(PAIRING_CONSTANTS if request.pairing else ())
    request = _avoiding(request, next(_prefix_faults(request, standard), None), chosen)
    notes = list(request.notes)
    kernels, files = list(request.all_kernels), request.origin.formulas
    for index, kernel in enumerate(kernels):
        if fault := _function_fault(request.name, kernel.name, standard):
            if index >= len(files):
                raise InputError(f"{fault}: rename {kernel.name}")
            renamed = kernel.name + SUFFIX
            while any(renamed == other.name for other in request.kernels):
                renamed += SUFFIX
            kernels[index] = replace(kernel, name=renamed)
            notes.append(
                f"{printable(files[index])}: its function is {request.name}_{renamed}, because {fault}"
            )
    notes += [f"the built-in {request.name}_{each} is left out, for a formula's sake" for each in displaced]
    warnings = () if chosen else tuple(_warnings(request.name))
    return replace(
        request, kernels=tuple(kernels[: len(request.kernels)]), notes=tuple(notes), warnings=warnings
    )
