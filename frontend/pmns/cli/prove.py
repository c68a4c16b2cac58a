"""pmns prove"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pmns.cli.collection import rare_collections

HELP = "prove the arithmetic in a compiled directory's machine code"
EXAMPLE = "pmns prove out"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="what `pmns compile -o DIR` wrote, for any target")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> int:
    from pmns.prove.directory import prove_directory
    from pmns.prove.report import FORMAT

    with rare_collections():
        reports = prove_directory(Path(arguments.directory))
    passed = all(report.passed for report in reports)
    if arguments.json:
        objects = [report.to_json() for report in reports]
        print(json.dumps({"format": FORMAT, "passed": passed, "objects": objects}, indent=1))
    else:
        print(*reports, sep="\n\n")
    return 0 if passed else 1
