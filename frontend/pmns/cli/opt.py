"""Starts the pmns-opt program that the package holds."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pmns.base import inputs
from pmns.base.errors import InputError


def _require_input_spared(words: Sequence[str]) -> None:
    """MLIR's driver empties its output before it reads its input, and deletes it if a pass fails."""
    outputs, others, rest = [], [], iter(words)
    for word in rest:
        if flag := re.fullmatch(r"(?s)--?o(?:=(.*))?", word):
            outputs.append(next(rest, "") if flag[1] is None else flag[1])
        else:
            others.append(word.partition("=")[2] if word.startswith("-") else word.removeprefix("@"))
    read = inputs.of_files(filter(os.path.isfile, [*others, "/dev/stdin"]))
    inputs.require_spared(Path(), [output for output in outputs if output != "-"], read)


def main() -> None:
    try:
        _require_input_spared(sys.argv[1:])
    except InputError as error:
        print(f"pmns-opt: error: {error}", file=sys.stderr)
        sys.exit(2)
    program = Path(__file__).parent.parent / "_mlir" / "_mlir_libs" / "pmns-opt"
    os.execv(program, [str(program), *sys.argv[1:]])
