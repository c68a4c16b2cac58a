"""Compile prime fields, formulas and elliptic curves to constant-time object files.

>>> mul = pmns.compile(field="2^255 - 19", target="native").load().function("mul")
>>> mul(2**254, 2)
19

`pmns.trace` writes kernels as Python functions, and `pmns.mlir` writes passes. The names listed here, and
those of `pmns.trace`, `pmns.library` and `pmns.mlir`, are the public interface.
"""

from typing import TYPE_CHECKING

from pmns.base.errors import InputError

__all__ = [
    "Build",
    "Function",
    "InputError",
    "Library",
    "Module",
    "System",
    "Variant",
    "compile",
    "find_system",
    "load",
]
__version__ = "0.1.0"

if TYPE_CHECKING:
    from pmns.calls import Function
    from pmns.calls.loader import Library, load
    from pmns.compiler import Build, Module, Variant, compile
    from pmns.compiler.finder import System, find_system
else:
    _HOMES = {
        "calls": ("Function",),
        "compiler": ("Build", "Module", "Variant", "compile"),
        "compiler.finder": ("System", "find_system"),
        "calls.loader": ("Library", "load"),
    }

    def __getattr__(name):
        """Loads MLIR only when the compiler is wanted."""
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"pmns.{home}"), name)
        raise AttributeError(f"module 'pmns' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
