"""The C compiler on which the times of `--target c32` and `c64` depend."""

import shlex
from dataclasses import dataclass

from pmns.base.programs import captured
from pmns.base.textfile import printable
from pmns.calls import c_compiler


@dataclass(frozen=True)
class Toolchain:
    version: str
    """The first line that it prints for `--version`, if any."""
    command: tuple[str, ...]
    """With every flag."""

    @property
    def line(self) -> str:
        return printable(shlex.join(self.command))

    @classmethod
    def find(cls) -> "Toolchain":
        """The one that `Build.load` uses. If it cannot compile, that is an error before any race."""
        c_compiler.compile_source("probe", b"typedef int probe;\n", b"")
        command = c_compiler.command()
        done = captured([*command, "--version"])
        return cls(printable(done.stdout.partition("\n")[0].strip()), tuple(command))
