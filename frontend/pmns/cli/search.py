"""pmns search"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pmns.base.errors import InputError
from pmns.base.tables import FORMATS
from pmns.base.textfile import printable
from pmns.cli.options import FIELD_HELP, add_extension_options, comma_list

if TYPE_CHECKING:
    from pmns.representations.systems import System

HELP = "find a number system for a prime, or a prime for a number system"
EXAMPLE = """pmns search --field JubJub --delta 3 --json
pmns search --field JubJub --delta 19 --rejected
pmns search --field P-256 --field P-384 --phi 52 --format latex
pmns search --repr sbmm --bits 256"""

# The representations that each optional flag has a meaning for.
_OWNERS = {
    "delta": ("pmns",),
    "rejected": ("pmns",),
    "extensions": ("rns",),
    "bits": ("sbmm", "paff"),
    "degree": ("paff",),
    "nonresidue": ("paff",),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--field", action="append", metavar="P", help=f"{FIELD_HELP}; repeat for a table")
    subject.add_argument("--bits", type=int, metavar="N", help="sbmm, paff: find a field of at least N bits")
    add_extension_options(parser)
    add("--repr", default="auto", metavar="R", help="pmns (default), mont, rns, sbmm, paff (with --degree)")
    add("--delta", type=int, metavar="D", help="pmns: additions that must be free before a product")
    add("--phi", type=int, metavar="BITS", help="the multiplier: 64, 52, 32, or for pmns 0, which is doubles")
    add("--extensions", type=comma_list, metavar="A,B", help="rns: default bajard_imbert,kawamura")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a file for --params")
    form.add_argument("--mlir", action="store_true", help="print the attribute for pmns-opt")
    form.add_argument("--format", metavar="F", help=f"print a table: {', '.join(FORMATS)}")
    add(
        "--rejected", action="store_true", default=None, help="pmns: list what the search tried, and its fate"
    )


def _kind(arguments: Namespace) -> str:
    from pmns.compiler.request import REPRESENTATIONS, require_choice

    require_choice("--repr", arguments.repr, REPRESENTATIONS)
    extended = arguments.degree is not None or arguments.nonresidue is not None
    kind: str = arguments.repr if arguments.repr != "auto" else "paff" if extended else "pmns"
    for flag, owners in _OWNERS.items():
        if getattr(arguments, flag) is not None and kind not in owners:
            raise InputError(f"--{flag} goes with --repr {' or '.join(owners)}, not {kind}")
    if kind != "pmns" and arguments.phi not in (None, 64, 52, 32):
        raise InputError(f"--phi must be 64, 52 or 32 for {kind}, not {arguments.phi}")
    if arguments.format is not None:
        require_choice("--format", arguments.format, FORMATS)
    if (arguments.json or arguments.mlir) and (arguments.rejected or len(arguments.field or ()) > 1):
        raise InputError("--json and --mlir print one set: give one --field, and no --rejected")
    return kind


def _print_table(named: "Sequence[tuple[str, System]]", arguments: Namespace) -> None:
    from pmns.explain import candidates, parameters, table

    shown = (
        candidates.smallest_table(named, arguments.delta or 0)
        if arguments.rejected
        else parameters.table(named)
    )
    print(table.render([shown], arguments.format or "text"))


def _propose_extensions(arguments: Namespace) -> None:
    from pmns.representations import binomials, paff

    if arguments.degree is not None or arguments.nonresidue is not None or arguments.phi is not None:
        raise InputError("--bits takes no --degree, --nonresidue or --phi")
    fields = binomials.propose(arguments.bits)
    systems = [paff.for_multiplier(*field, 64) for field in fields]
    if arguments.json:
        print(json.dumps([system.to_json() for system in systems], indent=1))
        return
    if arguments.format:
        _print_table([(str(system.p), system) for system in systems], arguments)
        return
    for system, (p, m, b) in zip(systems, fields, strict=True):
        flags = f"--field {p} " + (f"--degree {m} --nonresidue {b}" if m > 1 else "--repr paff")
        sizes = f"{(p**m).bit_length()} bits, p of {p.bit_length()}"
        print(system.attribute if arguments.mlir else f"{flags}  # {sizes}; {system}")


def _search(kind: str, field: str | None, arguments: Namespace) -> "System":
    from pmns.compiler.finder import find_system
    from pmns.representations import rns

    if field is None:
        return rns.find_prime(arguments.bits, arguments.phi or 52)
    options = {name: getattr(arguments, name) for name in ("delta", "extensions", "degree", "nonresidue")}
    return find_system(field, kind, phi_bits=arguments.phi, **options)


def main(arguments: Namespace) -> int:
    from pmns.representations.systems import PAFF

    kind = _kind(arguments)
    if kind == "paff" and arguments.bits is not None:
        _propose_extensions(arguments)
        return 0
    found = [(field, _search(kind, field, arguments)) for field in arguments.field or [None]]
    system = found[0][1]
    if arguments.format or arguments.rejected or len(found) > 1:
        _print_table([(printable(field or str(each.p)), each) for field, each in found], arguments)
    elif arguments.json:
        print(json.dumps(system.to_json(), indent=1))
    elif arguments.mlir:
        print(system.attribute)
    elif isinstance(system, PAFF) and system.degree > 1:
        print(f"--degree {system.degree} --nonresidue {system.nonresidue}  # {system}")
    else:
        print(system if arguments.bits is None else f"p = {system.p}\n{system}")
    return 0
