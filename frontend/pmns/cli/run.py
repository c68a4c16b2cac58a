"""pmns run"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace

from pmns.base.errors import InputError
from pmns.base.textfile import printable, quote
from pmns.cli.options import add_kernel_options, assignments, kernel_options

HELP = "compile a formula and run it once"
EXAMPLE = """pmns run double.txt --field JubJub U=5 V=0x1f Z=1
pmns run dbl-2001-b --curve P-256 --repr pmns X1=5 Y1=7 Z1=1
pmns run square.txt --field '2^31 - 1' --degree 3 x=1,2,3"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("formula", metavar="FORMULA")
    parser.add_argument(
        "values",
        nargs="*",
        metavar="NAME=VALUE",
        help="the inputs; with --degree, as C0,C1,... from the lowest degree",
    )
    add_kernel_options(parser, "native")


def _by_input(words: Sequence[str], inputs: Sequence[str]) -> dict[str, str]:
    """The values by the input's own name. It may be typed as in the file, and `X1` may stand for `X_1`."""
    from pmns.formula.names import from_command_line, without_underscore

    joined = {without_underscore(name): name for name in inputs}
    values: dict[str, str] = {}
    for typed, value in assignments(words, "an input").items():
        name = typed if typed in inputs else from_command_line(typed)
        if name not in inputs:
            name = joined.get(without_underscore(name), typed)
        if name in values:
            raise InputError(f"{quote(name)} is given twice")
        values[name] = value
    return values


def main(arguments: Namespace) -> int:
    from pmns.base.numbers import parse_coefficients
    from pmns.compiler import circuit
    from pmns.compiler.build import build
    from pmns.compiler.request import make_request
    from pmns.ir.targets import COX_ROWER

    request = make_request([arguments.formula], **kernel_options(arguments))
    kernel = replace(request.kernels[0], name="formula")
    names = [name for name, _ in kernel.inputs]
    given = _by_input(arguments.values, names)
    for problem, wrong in (
        ("no input named", set(given) - set(names)),
        ("no value for", set(names) - set(given)),
    ):
        if wrong:
            raise InputError(
                f"{arguments.formula}: {problem} {quote(min(wrong))}; the inputs are {', '.join(names)}"
            )
    values = [parse_coefficients(given[name], request.p, request.degree, name) for name in names]
    if source := kernel.formula:
        for choice in source.choices:
            print(f"pmns: note: {printable(source.path.name)}: {choice}", file=sys.stderr)
    if request.target == COX_ROWER:
        (elements,) = circuit.build(request).simulate([[each[0] for each in values]])
        results = [[each] for each in elements]
    else:
        needed = frozenset({"from_bytes", "to_bytes", kernel.name})
        library = build(replace(request, kernels=(kernel,), only=needed)).load()
        places = [library.element() for _ in kernel.outputs]
        library[kernel.name](*places, *map(library.element, values))
        results = [[*library.coefficients(each)] for each in places]
    for (name, _), result in zip(kernel.outputs, results, strict=True):
        print(f"{name} = {','.join(map(str, result))}")
    return 0
