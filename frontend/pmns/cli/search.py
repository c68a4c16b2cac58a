"""pmns search"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.tables import FORMATS
from pmns.base.textfile import printable
from pmns.cli.options import FIELD_HELP, add_extension_options, comma_list

if TYPE_CHECKING:
    from pmns.base.fields import Field
    from pmns.representations.system import System

HELP = "find a number system for a prime, or a prime for a number system"
EXAMPLE = """pmns search --field JubJub --delta 3 --json
pmns search --field JubJub --delta 19 --rejected
pmns search --field P-256 --field P-384 --phi 52 --format latex
pmns search --repr sbmm --bits 256
pmns search --params published.json --format latex"""

OPTIONS = ("delta", "rejected", "extensions", "bits", "degree", "nonresidue")
"""The flags that only some representations take. Each says which, in its `search_options`."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--field", action="append", metavar="P", help=f"{FIELD_HELP}; repeat for a table")
    subject.add_argument(
        "--bits", type=int, metavar="N", help="find a field of at least N bits to suit --repr"
    )
    subject.add_argument(
        "--params", metavar="FILE[:NAME]", help="do not search, but check and describe the sets of a file"
    )
    add_extension_options(parser)
    add(
        "--repr",
        default="auto",
        metavar="R",
        help=f"{', '.join(representations.NAMES)}; default pmns, or paff for --degree with P below 2^64",
    )
    add("--delta", type=int, metavar="D", help="pmns: additions that must be free before a product")
    add(
        "--phi",
        type=int,
        metavar="BITS",
        help="the multiplier: 64, 52, 32; for pmns also 50 or 0, in doubles",
    )
    add("--extensions", type=comma_list, metavar="A,B", help="rns: default bajard_imbert,kawamura; or lazy")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a file for --params")
    form.add_argument("--mlir", action="store_true", help="print the attribute for pmns-opt")
    form.add_argument("--format", metavar="F", help=f"print a table: {', '.join(FORMATS)}")
    add(
        "--rejected", action="store_true", default=None, help="pmns: list what the search tried, and its fate"
    )


def _print_table(named: "Sequence[tuple[str, System]]", given: Mapping[str, Any], format: str | None) -> None:
    from pmns.explain import candidates, parameters, table

    shown = candidates.found_table(named, given) if "rejected" in given else parameters.table(named)
    print(table.render([shown], format or "text"))


def _extension_flags(field: "Field") -> str:
    from pmns.base.fields import signed_nonresidue

    return f"--degree {field.degree} --nonresidue {signed_nonresidue(field.p, field.nonresidue)}"


def _print_fields(systems: "Sequence[System]", arguments: Namespace) -> None:
    """A choice of fields, each with the flags that compile it."""
    if arguments.json:
        print(json.dumps([system.to_json() for system in systems], indent=1))
    elif arguments.format:
        _print_table([(str(system.p), system) for system in systems], {}, arguments.format)
    else:
        for system in systems:
            flags = _extension_flags(system.field) if system.degree > 1 else f"--repr {system.representation}"
            sizes = f"{(system.p**system.degree).bit_length()} bits, p of {system.p.bit_length()}"
            print(system.attribute if arguments.mlir else f"--field {system.p} {flags}  # {sizes}; {system}")


def _print_set(system: "System") -> None:
    print(system, *system.published_lines(), sep="\n")


def _describe(arguments: Namespace) -> None:
    from pmns.representations import files

    flags = [name for name in (*OPTIONS, "phi") if getattr(arguments, name) is not None]
    if flags := flags + ["repr"] * (arguments.repr != "auto"):
        raise InputError(f"--params gives whole sets, so it takes no --{flags[0]}")
    named = [(printable(entry.name), entry.system()) for entry in files.entries(arguments.params)]
    if arguments.json:
        records = [{"name": name, **system.to_json()} for name, system in named]
        print(json.dumps(records if len(named) > 1 else named[0][1].to_json(), indent=1))
    elif arguments.mlir:
        for number, (_, system) in enumerate(named, 1):
            print(f"#set{number} = " * (len(named) > 1) + system.attribute)
    elif arguments.format or len(named) > 1:
        _print_table(named, {}, arguments.format)
    else:
        _print_set(named[0][1])


def main(arguments: Namespace) -> int:
    from pmns.compiler import finder
    from pmns.compiler.request import require_choice

    if arguments.format is not None:
        require_choice("--format", arguments.format, FORMATS)
    if arguments.params is not None:
        _describe(arguments)
        return 0
    given = {name: value for name in OPTIONS if (value := getattr(arguments, name)) is not None}
    kind = finder.kind_for(arguments.repr, arguments.field or (), given, arguments.phi, flags=True)
    if (arguments.json or arguments.mlir) and (arguments.rejected or len(arguments.field or ()) > 1):
        raise InputError("--json and --mlir print one set: give one --field, and no --rejected")
    if arguments.bits is None:
        found = [(printable(each), finder.find(kind, each, arguments.phi, given)) for each in arguments.field]
    elif "degree" in given or "nonresidue" in given:
        raise InputError("--bits takes no --degree or --nonresidue")
    elif isinstance(proposed := kind.propose(arguments.bits, arguments.phi), list):
        _print_fields(proposed, arguments)
        return 0
    else:
        found = [(str(proposed.p), proposed)]
    system = found[0][1]
    if arguments.format or arguments.rejected or len(found) > 1:
        _print_table(found, given, arguments.format)
    elif arguments.json:
        print(json.dumps(system.to_json(), indent=1))
    elif arguments.mlir:
        print(system.attribute)
    elif arguments.field and (field := finder.field_of(kind, arguments.field[0], given)).degree > 1:
        print(f"{_extension_flags(field)}  # {system}")
    elif arguments.bits is None:
        _print_set(system)
    else:
        print(f"p = {system.p}\n{system}")
    return 0
