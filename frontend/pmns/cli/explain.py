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
pmns explain --curve P-256 --show candidates,search"""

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
        help=f"{', '.join(FORMATS)}, or dot for the dataflow graph; default text",
    )


def _tables(arguments: Namespace) -> list[str]:
    from pmns.compiler.request import require_choice

    require_choice("--format", arguments.format, (*FORMATS, "dot"))
    if arguments.format == "dot" and (arguments.show or not arguments.formula):
        raise InputError("--format dot draws a formula: give a FORMULA, and no --show")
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
    from pmns.compiler.request import make_request
    from pmns.explain import table
    from pmns.explain.explanation import Explanation

    names, source = _tables(arguments), Path(arguments.formula) if arguments.formula else None
    request = make_request(
        [source] if source else [], features=arguments.features, **kernel_options(arguments)
    )
    explanation = Explanation(request, 8 if arguments.x8 else 1, arguments.field or arguments.curve, source)
    if arguments.format == "dot":
        print(explanation.graph())
        return 0
    text = table.render([explanation.table(name) for name in names], arguments.format)
    if arguments.format == "text":
        print(explanation.title, *explanation.notes, "", sep="\n")
    print(text)
    return 0
