"""Standard output and error, for a command whose reader has gone or whose disk is full."""

import errno
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class OutputError(Exception):
    """No OSError, so that neither argparse nor a handler for some other file takes it for its own."""

    def __init__(self, number: int) -> None:
        super().__init__(f"cannot write to standard output: {os.strerror(number)}")
        self.closed_pipe = number == errno.EPIPE


class _Guarded:
    """A stream that reports a failure as OutputError or, if it is not `vital`, carries on in silence."""

    def __init__(self, stream: TextIO | None, *, vital: bool) -> None:
        self._stream, self._vital = stream, vital
        if hasattr(stream, "reconfigure"):
            self.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _fail(self, number: int) -> None:
        if self._stream:  # Python flushes once more when it exits, and would complain again.
            with suppress(OSError), open(os.devnull, "wb") as sink:
                os.dup2(sink.fileno(), self._stream.fileno())
        if self._vital:
            raise OutputError(number) from None

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def write(self, text: str) -> int:
        try:
            self._stream.write(text) if self._stream else self._fail(errno.EBADF)
        except OSError as error:
            self._fail(error.errno or errno.EIO)
        return len(text)

    def flush(self) -> None:
        try:
            if self._stream:
                self._stream.flush()
        except OSError as error:
            self._fail(error.errno or errno.EIO)


def warn(message: object, *_: object) -> None:
    print(f"pmns: warning: {message}", file=sys.stderr)


@contextmanager
def guarded() -> Iterator[None]:
    """Also shows Python's warnings as the command's own."""
    out, err = _Guarded(sys.stdout, vital=True), _Guarded(sys.stderr, vital=False)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)), warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = warn  # type: ignore[assignment]
        yield
