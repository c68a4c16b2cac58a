"""What a long job is doing, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 2.0
"""A job says nothing until it has run this long, nor, in a log, more often than this."""


@contextmanager
def progress(title: str, quiet: float = QUIET_SECONDS) -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the job's state. A terminal has one line, which is erased at the end.

    A job whose steps are few and slow passes `quiet=0`, so that each is shown as it starts.
    """
    from tqdm import tqdm

    terminal = sys.stderr.isatty()

    class Meter(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # No thread: searches fork, and benchmarks want the core to themselves.

        def display(self, msg: str | None = None, pos: int | None = None) -> Any:
            if terminal:
                return super().display(msg, pos)
            if msg is None:  # A log takes whole lines, and has nothing to erase.
                print(self, file=sys.stderr, flush=True)

    with Meter(
        desc=title,
        bar_format="pmns: {desc} ({elapsed_s:.0f} s)",
        delay=quiet,
        mininterval=min(quiet, 0.1) if terminal else quiet,
        miniters=0,
        leave=False,
    ) as meter:

        def report(state: str) -> None:
            meter.set_description_str(f"{title}: {state}", refresh=False)
            meter.update()

        yield report
