"""The `pmns` command. Exit status: 0 success, 1 a check failed, 2 bad input or unwritable output.

Each command is a module with `HELP`, `EXAMPLE`, `add_arguments` and `main`. They import the
compiler inside `main`, so that help and usage errors need not wait for MLIR.
"""

import atexit
import gc
import os
import re
import sys
import textwrap
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence

from pmns import __version__
from pmns.base.errors import InputError
from pmns.cli import bench, check, check_formula, compile, curves, explain, prove, run, search, streams

COMMANDS = (compile, run, search, explain, check, prove, check_formula, bench, curves)


EXAMPLE = """pmns compile --curve brainpoolP256r1 -o out
pmns check out
pmns run double.txt --field JubJub U=5 V=0x1f Z=1
pmns compile --help
cmake -B build -Dpmns_DIR="$(pmns --cmake-dir)\""""


class _PrintCMakeDirectory(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        print(os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "cmake"))
        parser.exit()


def _examples(commands: str) -> str:
    heading = "examples" if "\n" in commands else "example"
    return f"{heading}:\n{textwrap.indent(commands, '  ')}"


def _parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="pmns",
        description="Compile fields and curves to constant-time objects.",
        epilog=_examples(EXAMPLE),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pmns {__version__}")
    parser.add_argument(
        "--cmake-dir", action=_PrintCMakeDirectory, nargs=0, help="print where find_package(pmns) must look"
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        child = subparsers.add_parser(
            command.__name__.rpartition(".")[2].replace("_", "-"),
            help=command.HELP,
            description=command.HELP,
            epilog=_examples(command.EXAMPLE),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_arguments(child)
        child.set_defaults(main=command.main)
    words: list[str] = []
    for word in argv:
        if words and words[-1] == "--field" and re.match(r"-[\d(]", word):
            words[-1] += f"={word}"  # Not an option, but a modulus that deserves its own message.
        else:
            words.append(word)
    if words and words[0] in subparsers.choices:
        return subparsers.choices[words[0]].parse_intermixed_args(words[1:])
    return parser.parse_args(words)


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = _parse(argv)
        status: int = arguments.main(arguments)
        return status
    finally:
        sys.stdout.flush()  # Also after `--help`, which leaves by SystemExit.


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        atexit.register(gc.freeze)  # Spares Python's last collections, a tenth of a short run.
    with streams.guarded():
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        except (InputError, streams.OutputError) as error:
            if isinstance(error, streams.OutputError) and error.closed_pipe:
                return 141  # As `head` leaves it, which is no fault.
            print(f"pmns: error: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
