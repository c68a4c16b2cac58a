"""pmns explain"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.tables import FORMATS
from pmns.cli.options import add_feature_option, add_kernel_options, comma_list, kernel_options

HELP = "show a formula's budget, its inserted reductions and the rejected candidates"
EXAMPLE = """pmns explain double.txt --field JubJub --repr pmns --target avx2 --x8
pmns explain double.txt --field JubJub --show budget --format latex
pmns explain double.txt --field JubJub --format dot | dot -Tsvg -o double.svg
pmns explain double.txt --field JubJub --format mlir > double.mlir
pmns explain --curve P-256 --show candidates,search"""

WHOLE = {"dot": "draws", "mlir": "prints"}
"""The formats that are no table."""
FORMULA_TABLES = ("budget", "inserted", "values")
TABLES = ("parameters", "limits", *FORMULA_TABLES, "candidates", "search")
DEFAULT_TABLES = ("limits", "budget", "inserted", "candidates")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("formula", nargs="?", metavar="FORMULA", help="without one, explain the field's or curve's choice")
    add_kernel_options(parser, "native")
    add_feature_option(parser)
    add("--x8", action="store_true", help="explain the functions for eight inputs at once")
    add(
        "--show",
        type=comma_list,
        action="extend",
        metavar="LIST",
        help=f"tables, of {', '.join(TABLES)}; default {','.join(DEFAULT_TABLES)}",
    )
    add(
        "--format",
        default="text",
        metavar="F",
        help=f"{', '.join(FORMATS)}, dot for the dataflow graph, or mlir for the IR; default text",
    )
    add("--stage", metavar="S", help="of --format mlir: modarith, converted or planned; default planned")


def _tables(arguments: Namespace) -> list[str]:
    from pmns.compiler.request import require_choice
    from pmns.explain.alone import STAGES

    require_choice("--format", arguments.format, (*FORMATS, *WHOLE))
    if arguments.format in WHOLE and (arguments.show or not arguments.formula):
        verb = WHOLE[arguments.format]
        raise InputError(f"--format {arguments.format} {verb} a formula: give a FORMULA, and no --show")
    if arguments.stage is not None:
        require_choice("--stage", arguments.stage, STAGES)
        if arguments.format != "mlir":
            raise InputError("--stage goes with --format mlir")
    for name in arguments.show or ():
        require_choice("--show", name, TABLES)
        if name in FORMULA_TABLES and not arguments.formula:
            raise InputError(f"--show {name} needs a FORMULA")
    default = [name for name in DEFAULT_TABLES if arguments.formula or name not in FORMULA_TABLES]
    if arguments.format == "csv":
        default = ["budget" if arguments.formula else "candidates"]
        if len(arguments.show or default) > 1:
            raise InputError("a CSV file holds one table: name one with --show")
    return list(arguments.show or default)


def main(arguments: Namespace) -> int:
    from pmns.base.numbers import abridge
    from pmns.compiler.request import make_request
    from pmns.explain import table
    from pmns.explain.explanation import Explanation

    names, source = _tables(arguments), Path(arguments.formula) if arguments.formula else None
    request = make_request(
        [source] if source else [], features=arguments.features, **kernel_options(arguments)
    )
    subject = arguments.field or arguments.curve or abridge(request.p)
    explanation = Explanation(request, 8 if arguments.x8 else 1, subject, source)
    if arguments.format in WHOLE:
        print(
            explanation.graph()
            if arguments.format == "dot"
            else explanation.listing(arguments.stage or "planned")
        )
        return 0
    text = table.render([explanation.table(name) for name in names], arguments.format)
    if arguments.format == "text":
        print(explanation.title, *explanation.notes, "", sep="\n")
    print(text)
    return 0
