"""Where in the user's own code something is being traced."""

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import cache
from types import FrameType
from typing import Any

from pmns.base.textfile import printable

_NOT_THE_USERS = frozenset({"pmns", "numpy", *sys.stdlib_module_names})


@cache
def _is_users_module(name: object) -> bool:
    return str(name).partition(".")[0] not in _NOT_THE_USERS


def is_users(frame: FrameType) -> bool:
    return _is_users_module(frame.f_globals.get("__name__"))


def innermost(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int] | None:
    """The file and line of the first of these frames that is the user's."""
    return next(((printable(f.f_code.co_filename), line) for f, line in frames if is_users(f)), None)


def current(outer: FrameType) -> tuple[str, int] | None:
    """The same of the frames inside `outer` that are now running. Each op asks, so this is a plain loop."""
    frame: FrameType | None = sys._getframe()
    while frame and frame is not outer:
        if is_users(frame):
            return printable(frame.f_code.co_filename), frame.f_lineno
        frame = frame.f_back
    return None


def definition(body: Callable[..., Any]) -> str:
    """`file:line: ` for a function of the user's, and nothing for any other."""
    code = getattr(inspect.unwrap(body), "__code__", None)
    if code is None or str(body.__module__).partition(".")[0] in _NOT_THE_USERS:
        return ""
    return f"{printable(code.co_filename)}:{code.co_firstlineno}: "
