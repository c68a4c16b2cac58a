"""The operating systems that an object can be for."""

import sys
from dataclasses import dataclass

from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.ir import targets
from pmns.ir.targets import Target


@dataclass(frozen=True)
class Platform:
    """A row of the table in lib/Target/Platforms.cpp."""

    os: str
    architecture: str
    best: str
    """The best target that is safe to choose at run time."""

    def may_choose(self, target: Target) -> bool:
        return targets.TARGETS.index(target) <= targets.TARGETS.index(targets.BY_NAME[self.best])


PLATFORMS = tuple(Platform(**row) for row in _pmns.platforms())
NAMES = tuple(dict.fromkeys(each.os for each in PLATFORMS))
"""The values of `--os`."""
HOST = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")


def find(os: str, architecture: str) -> Platform:
    for each in PLATFORMS:
        if (each.os, each.architecture) == (os, architecture):
            return each
    served = " and ".join(each.architecture for each in PLATFORMS if each.os == os)
    raise InputError(f"--os {os} is only for {served}, not {architecture}: choose another --target")


def paths(target: str, os: str, architecture: str | None = None) -> list[Target]:
    """The paths of an object compiled with this `--target` and `--os`, or all those of an architecture."""
    found = [each for each in targets.TARGETS if each.architecture == architecture] or targets.paths(target)
    if found[0].is_source:
        return found
    platform = find(os, found[0].architecture)
    if target == "native":
        return [*filter(platform.may_choose, targets.runnable())][-1:]
    return [*filter(platform.may_choose, found)] if target == "auto" else found
