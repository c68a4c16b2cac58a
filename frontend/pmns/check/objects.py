"""Finds and reads the objects in a directory that `pmns compile` wrote."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pmns.abi.manifest import MAX_MANIFEST_BYTES, Manifest
from pmns.base.errors import InputError
from pmns.base.generated import is_generated
from pmns.base.textfile import printable, read_json
from pmns.check.consistency import require_consistent
from pmns.ir import targets

MAX_OBJECT_BYTES = 1 << 28

Report = TypeVar("Report")


def architectures(described: Manifest) -> set[str]:
    return {targets.BY_NAME[path.target].architecture for path in described.paths}


def require_platform(described: Manifest, architecture: str, os: str) -> None:
    """They are those of the object."""
    if architectures(described) != {architecture}:
        raise InputError(f"the object is for {architecture}, and its manifest is not")
    if described.options.os != os:
        raise InputError(f"the object is for {os}, and its manifest for {described.options.os}")


def _read_object(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_OBJECT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{printable(str(path))}: cannot be read: {error.strerror}") from None
    if len(content) > MAX_OBJECT_BYTES:
        raise InputError(
            f"{printable(str(path))}: the file is over the limit of {MAX_OBJECT_BYTES >> 20} MiB"
        )
    return content


def examine_each(directory: Path, examine: Callable[[Manifest, Path, bytes], Report]) -> list[Report]:
    """A report for each N.o, N.obj or N.c that has its manifest N.json beside it."""
    try:
        found = sorted(path for suffix in ("o", "obj", "c") for path in directory.glob(f"*.{suffix}"))
        objects = [path for path in found if path.with_suffix(".json").exists()]
        objects = [path for path in objects if path.suffix != ".c" or (path.is_file() and is_generated(path))]
    except OSError as error:
        raise InputError(f"{printable(str(directory))}: cannot be read: {error.strerror}") from None
    if not objects and any(directory.glob("*_tb.v")):
        raise InputError(f"{printable(str(directory))} holds a circuit, and no object: N_tb.v checks that")
    if not objects:
        cause = (
            "holds no N.o with its N.json, nor an N.c of pmns" if directory.is_dir() else "is not a directory"
        )
        raise InputError(
            f"{printable(str(directory))} {cause}: give the directory that `pmns compile -o` wrote"
        )
    reports = []
    for path in objects:
        culprit = path.with_suffix(".json")
        record, content = read_json(culprit, MAX_MANIFEST_BYTES), _read_object(path)
        try:
            require_consistent(described := Manifest.from_json(record))
            own = path.with_suffix(Path(described.code_file).suffix)
            if own != path and own in objects:
                continue  # An earlier build for another system left it.
            culprit = path
            reports.append(examine(described, path, content))
        except InputError as error:
            raise InputError(f"{printable(str(culprit))}: {error}") from None
    return reports
