"""C functions through ctypes, with any number of arguments, by the calling convention of any system."""

import ctypes
import platform
from collections.abc import Callable, Sequence
from typing import Any

from pmns.base.errors import InputError

MAX_ARGUMENTS = 1024
"""The most that ctypes passes."""
_SEPARATE = 16


def follows(os: str) -> bool:
    """Whether functions for that system, and for this CPU, can be called."""
    return os == "linux" or platform.machine() == "x86_64"


def is_callable(arguments: int) -> bool:
    return arguments <= MAX_ARGUMENTS or platform.machine() == "x86_64"


def _as_on_windows(arguments: Sequence[Any], filler: Any) -> list[Any]:
    """The arguments of a System V call that look like these to a Windows function.

    That reads rcx, rdx, r8 and r9, and the stack after four words that it may use. It saves every register
    that System V does.
    """
    a, b, c, d = [*arguments[:4], *[filler] * 4][:4]
    return [filler, filler, b, a, c, d, *[filler] * 4, *arguments[4:]]


def foreign_function(
    address: int, returns: Any, arguments: Sequence[Any], os: str = "linux"
) -> Callable[..., Any]:
    if os != "windows":
        return _native(address, returns, arguments)
    code = _native(address, returns, _as_on_windows(arguments, ctypes.c_void_p))

    def call(*given: Any) -> Any:
        _require_count(given, arguments)
        return code(*_as_on_windows(given, None))

    return call


def _require_count(given: Sequence[Any], arguments: Sequence[Any]) -> None:
    if len(given) != len(arguments):
        raise TypeError(f"this function takes {len(arguments)} arguments ({len(given)} given)")


def _native(address: int, returns: Any, arguments: Sequence[Any]) -> Callable[..., Any]:
    """Only a formula or a kernel can be over the limit of ctypes, and all their arguments are pointers.

    x86-64 copies a large structure onto the stack, just where those would lie one by one.
    """
    if len(arguments) <= MAX_ARGUMENTS:
        return ctypes.CFUNCTYPE(returns, *arguments)(address)
    if not is_callable(len(arguments)):
        raise InputError(
            f"on {platform.machine()}, only C can call a function with {len(arguments)} inputs and outputs: "
            f"the limit is {MAX_ARGUMENTS}"
        )
    pointers = ctypes.c_void_p * (len(arguments) - _SEPARATE)
    rest = type("Rest", (ctypes.Structure,), {"_fields_": [("pointers", pointers)]})
    code = ctypes.CFUNCTYPE(returns, *arguments[:_SEPARATE], rest)(address)

    def call(*given: Any) -> Any:
        _require_count(given, arguments)
        stacked = pointers(*(ctypes.cast(each, ctypes.c_void_p) for each in given[_SEPARATE:]))
        return code(*given[:_SEPARATE], rest(stacked))

    return call
