"""The files that a command has read, which it must not write over."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.base.textfile import printable


class Input(NamedTuple):
    path: Path
    """Absolute, because a build may be written after the working directory has changed."""
    renewed_as: str | None = None
    """The name of an output that carries all of this file's meaning, and so may replace it."""


def of_files(paths: Iterable[str | os.PathLike[str]]) -> list[Input]:
    return [Input(Path(path).absolute()) for path in paths]


def of_specs(specs: Iterable[object]) -> list[Input]:
    """The files behind values of `--field` and `--curve`, which may go on with `:NAME` or `.order`."""
    texts = {text for spec in specs if isinstance(spec, str) for text in (spec, spec.strip())}
    starts = {text[: end.start()] for text in texts for end in re.finditer(r"(?i):|\.order$|$", text)}
    return of_files(filter(os.path.isfile, sorted(starts)))


def _same_file(one: Path, other: Path) -> bool:
    """Through links of either kind. `realpath` also sees through `new/..`, before `new` is made."""
    with suppress(OSError, ValueError):
        return os.path.samefile(os.path.realpath(one), other)
    return False


def require_spared(directory: Path, names: Iterable[str], inputs: Iterable[Input]) -> None:
    names = list(names)
    for given in inputs:
        for name in names:
            if name != given.renewed_as and _same_file(directory / name, given.path):
                output, source = (printable(str(path)) for path in (directory / name, given.path))
                raise InputError(f"{output} would replace the input {source}: write it somewhere else")
