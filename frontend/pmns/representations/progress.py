"""Progress of a long search, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0
"""A search says nothing until it has run this long, nor more often than this."""


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    start = last = time.monotonic()

    def report(state: str) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= QUIET_SECONDS:
            last = now
            print(f"pmns: {title}: {state} ({now - start:.0f} s)", file=sys.stderr, flush=True)

    yield report
