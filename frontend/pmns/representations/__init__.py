"""The ways to hold an element. Each is a module here, whose `SYSTEM` is a subclass of `system.System`.

This file imports none of them, so that the command line can list their names without loading the compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pmns.representations.system import System

NAMES = ("mont", "pmns", "rns", "sbmm", "paff", "solinas")
"""Each is a module and a value of `--repr`. Of two candidates that cost the same, the earlier wins."""


def named(name: str) -> "type[System]":
    found: type[System] = import_module(f"{__name__}.{name}").SYSTEM
    return found


def for_extensions() -> list[str]:
    """Those that hold an extension whole. The others hold its coefficients."""
    return [name for name in NAMES if named(name).takes_extensions]
