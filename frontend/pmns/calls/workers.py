"""Runs a long job in chunks, on several cores if that pays, and so that Ctrl-C can stop it.

Python handles a signal only between calls into C. So chunks are timed, and each is made short enough.
"""

import contextlib
import operator
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from time import perf_counter
from typing import Any, NamedTuple

from pmns.base.errors import InputError
from pmns.base.textfile import printable

LONGEST_SECONDS = 0.04
"""Of a chunk, unless the fewest items take longer."""
SHARE_SECONDS = 0.001
"""The least work that pays for a thread."""
STACK_BYTES = 1 << 23
"""What a thread gets, beyond what the compiled code needs."""

_starting = threading.Lock()

Step = Callable[[int, int], None]
"""Does the items from one index up to another."""


class Stopped(Exception):
    """A step may raise this once its event is set."""


class Pace(NamedTuple):
    fewest: int
    most: int
    """The items in a chunk."""
    stack_bytes: int
    shared_from: float = 0
    """Items that take fewer seconds than this spend them in Python, where threads only hinder each other."""


def thread_limit(threads: Any) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0))
    with contextlib.suppress(TypeError):
        if operator.index(threads) > 0:
            return operator.index(threads)
    raise InputError(f"threads must be a positive integer, not {printable(repr(threads))}")


def power_of_two(limit: float) -> int:
    """The largest up to the limit, or 1."""
    return 1 << max(int(limit).bit_length() - 1, 0)


class _Job:
    def __init__(
        self, count: int, begin: Callable[[threading.Event], Step], pace: Pace, threads: int
    ) -> None:
        self._count, self._begin, self._pace, self._threads = count, begin, pace, threads
        self._next, self._lock, self._stopped = 0, threading.Lock(), threading.Event()
        self._errors: dict[int, Exception] = {}
        self._pool: ThreadPoolExecutor | None = None
        self._helpers: list[Future[None]] = []

    def _claim(self, size: int) -> tuple[int, int]:
        with self._lock:
            start, self._next = self._next, min(self._next + size, self._count)
            return start, self._next

    def _size(self, each: float) -> int:
        """For items that take so many seconds each. Chunks shrink at the end, so threads finish together."""
        seconds = LONGEST_SECONDS if self._threads == 1 else SHARE_SECONDS
        if self._pool:
            share = (self._count - self._next) * each / (len(self._helpers) + 1)
            seconds = min(LONGEST_SECONDS, max(share, SHARE_SECONDS))
        return max(self._pace.fewest, power_of_two(min(seconds / each, self._pace.most)))

    def _recruit(self, each: float) -> None:
        left = self._count - self._next
        threads = min(self._threads, int(left * each / SHARE_SECONDS), -(-left // self._pace.fewest))
        if threads < 2 or each < self._pace.shared_from:
            return
        self._pool = ThreadPoolExecutor(threads - 1, "pmns")
        size = self._size(each * threads)
        with _starting:
            before = threading.stack_size(STACK_BYTES + (self._pace.stack_bytes >> 16 << 16))
            try:
                with contextlib.suppress(RuntimeError):  # If no more can start, fewer do the work.
                    for _ in range(threads - 1):
                        self._helpers.append(self._pool.submit(self._work, size))
            finally:
                threading.stack_size(before)

    def _work(self, size: int) -> None:
        start = self._count
        try:
            step = self._begin(self._stopped)
            while not self._stopped.is_set():
                start, stop = self._claim(size)
                began = perf_counter()
                if start < stop:
                    step(start, stop)
                if stop == self._count:
                    return
                seconds = max(perf_counter() - began, 1e-9)
                # The time of a shorter chunk is mostly Python's.
                if not self._pool and (seconds > SHARE_SECONDS / 3 or 2 * size > self._pace.most):
                    self._recruit(seconds / size)
                size = self._size(seconds / size)
        except Stopped:
            pass
        except Exception as error:
            self._errors[start] = error
            self._stopped.set()

    def run(self) -> None:
        try:
            self._work(self._pace.fewest)
            if self._helpers:
                wait(self._helpers)
        except BaseException:
            self._stopped.set()
            raise
        finally:
            if self._pool:
                self._pool.shutdown()
        if self._errors:
            raise self._errors[min(self._errors)]


def run(count: int, begin: Callable[[threading.Event], Step], pace: Pace, threads: int) -> None:
    """Each thread calls `begin` for a step of its own. The error of the earliest chunk is raised.

    No thread is left running, however this ends.
    """
    if count:
        _Job(count, begin, pace, threads).run()
