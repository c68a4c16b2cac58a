"""The options that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.textfile import quote

FIELD_HELP = "the prime: decimal, hex, an expression such as '2^255 - 19', a curve's name, or NAME.order"
TARGET_HELP = "auto, native, x86-64, avx2, avx512, avx512-ifma, aarch64, c32, c64, cox-rower"
"""Spelled out, because the table of targets is in the compiler, which help does not load."""


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")] if text.strip() else []


def assignments(words: Sequence[str], what: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if not (name and equals):
            raise InputError(f"{what} is given as NAME=VALUE, not {quote(word)}")
        if name in found:
            raise InputError(f"{quote(name)} is given twice")
        found[name] = value
    return found


def add_extension_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--degree",
        type=int,
        metavar="M",
        help="work in GF(P^M) = GF(P)[X]/(X^M - B), for M up to 12, or 128 if P < 2^64",
    )
    add("--nonresidue", metavar="B", help="the B of --degree; default the smallest that works, such as -1")


def add_pipeline_option(parser: ArgumentParser, *, repeatable: bool = False) -> None:
    """If it is repeatable, its value is a list."""
    meaning = (
        "plan with these passes, such as 'plan{fuse=false}'; "
        "a step FILE.py:function runs that file, and calls the function on the MLIR module"
    )
    several: dict[str, Any] = {"action": "append", "default": []} if repeatable else {}
    parser.add_argument("--pipeline", metavar="PASSES", help=meaning + "; repeatable" * repeatable, **several)


def add_kernel_options(parser: ArgumentParser, target: str) -> None:
    add = parser.add_argument
    add("--field", metavar="P", help=FIELD_HELP)
    add_extension_options(parser)
    add("--curve", metavar="NAME|FILE", help="a curve of the catalogue, or a JSON, PEM or DER file")
    add(
        "--repr",
        metavar="R",
        help=f"auto, {', '.join(representations.NAMES)}; default an .mlir file's own system, or else auto",
    )
    add("--target", default=target, metavar="T", help=f"{TARGET_HELP}; default {target}")
    add(
        "--const",
        action="append",
        default=[],
        metavar="a=-3",
        help="a constant of the formula, with --degree as C0,C1,...; repeatable",
    )
    add("--inputs", type=comma_list, metavar="X1,Y1", help="the formula's inputs, in argument order")
    add("--outputs", type=comma_list, metavar="X3,Y3", help="the formula's outputs, in argument order")
    add("--params", metavar="FILE", help="pin parameters from `pmns search --json`, or published ones")
    add_pipeline_option(parser)
    add("--no-float", action="store_true", help="use no floating-point instruction")


def add_feature_option(
    parser: ArgumentParser,
    meaning: str = "more functions: group adds a curve's scalars and opaque points; ecdsa adds those and "
    "signatures; pairing adds G2 and the pairing of a BLS12 or BN curve; msm adds sums of many multiples; "
    "ntt adds number-theoretic transforms, and needs no curve",
) -> None:
    parser.add_argument(
        "--with",
        dest="features",
        type=comma_list,
        action="extend",
        default=[],
        metavar="LIST",
        help=meaning,
    )


def kernel_options(arguments: Namespace) -> dict[str, Any]:
    """Those options, as `make_request` takes them."""
    return {
        **{
            key: getattr(arguments, key)
            for key in ("field", "curve", "target", "inputs", "outputs", "params", "pipeline")
        },
        "degree": arguments.degree,
        "nonresidue": arguments.nonresidue,
        "representation": arguments.repr,
        "constants": assignments(arguments.const, "--const"),
        "floating_point": not arguments.no_float,
    }
