"""pmns check"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pmns.cli.collection import rare_collections

HELP = "test a compiled directory, and check its machine code for constant time"
EXAMPLE = "pmns check out"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="what `pmns compile -o DIR` wrote; its code is run")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks the random cases; default 0")


def main(arguments: Namespace) -> int:
    from pmns.check.directory import check_directory

    with rare_collections():
        reports = check_directory(Path(arguments.directory), arguments.seed)
    passed = all(report.passed for report in reports)
    if arguments.json:
        print(json.dumps({"passed": passed, "objects": [report.to_json() for report in reports]}, indent=1))
    else:
        print(*reports, sep="\n\n")
    return 0 if passed else 1
