"""Compiles the file that `--target c32` or `c64` wrote, so that this process can load it."""

import os
import re
import shlex
import tempfile
from pathlib import Path

from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.base.programs import captured
from pmns.base.textfile import printable, quote

FLAGS = ("-std=c99", "-O2", "-fPIC", "-ffreestanding", "-fno-stack-protector")


def command() -> list[str]:
    """`CC`, or else cc, and then `CFLAGS`, which may overrule our own. No linker follows to do LTO."""
    try:
        return [
            *shlex.split(os.environ.get("CC") or "cc"),
            *FLAGS,
            *shlex.split(os.environ.get("CFLAGS", "")),
            "-fno-lto",
        ]
    except ValueError as error:
        raise InputError(f"CC or CFLAGS cannot be read: {error}") from None


def compile_source(name: str, source: bytes, header: bytes) -> bytes:
    """The object of N.c, which includes N.h."""
    words = command()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "source.c")
        path.write_bytes(source)
        path.with_name(f"{name}.h").write_bytes(header)
        try:
            done = captured([*words, "-c", path, "-o", path.with_suffix(".o")])
        except OSError as error:
            raise InputError(
                f"running C takes a C compiler, but {printable(words[0])} cannot be started "
                f"({error.strerror}): name one in CC"
            ) from None
        if done.returncode or not path.with_suffix(".o").is_file():
            lines = done.stderr.replace(str(path), f"{name}.c").splitlines()
            cause = next(
                (line for line in lines if "error" in line), lines[0] if lines else "it wrote no object"
            )
            raise InputError(f"{printable(words[0])} cannot compile {name}.c: {printable(cause)}")
        return path.with_suffix(".o").read_bytes()


def compile_beside(manifest: Manifest, path: Path, source: bytes) -> bytes:
    """The object of the `source` that was read from `path`, where its header lies too."""
    if not re.fullmatch("[A-Za-z0-9_]+", manifest.name):
        raise InputError(f"the manifest's name {quote(manifest.name)} is not valid")
    header = path.with_name(f"{manifest.name}.h")
    try:
        return compile_source(manifest.name, source, header.read_bytes())
    except OSError as error:
        raise InputError(f"{printable(str(header))} cannot be read: {error.strerror}") from None
