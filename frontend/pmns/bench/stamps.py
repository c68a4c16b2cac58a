"""One call at a time, by the time-stamp counter.

The procedure is that of section 3.3 in Dosso, Duquesne, El Mrabet and Gautier, "PMNS arithmetic for elliptic
curve cryptography".
"""

import ctypes
import itertools
import platform
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean, median

from pmns.base.errors import InputError
from pmns.bench import drivers
from pmns.bench.race import Timer

DATA_SETS, RUNS = 51, 1001

Call = Sequence[object]
"""A C function and its three pointers."""


def require_counter() -> None:
    if platform.machine() != "x86_64":
        raise InputError("--paper and --row call read the time-stamp counter, which needs x86-64")


def _readings(function: str, runs: int, *arguments: object) -> list[int]:
    ticks = (ctypes.c_uint64 * runs)()
    drivers.own("stamps").call(function, ticks, runs, *arguments, returns=None)
    return ticks[:]


def step_of(readings: Sequence[int]) -> int:
    """By how many ticks the counter advances at once, given its readings of delays of every length."""
    middle = median(readings)
    usual = sorted({each for each in readings if each <= middle})
    return max((high - low for low, high in itertools.pairwise(usual)), default=1)


def least(readings: Sequence[int], step: int) -> float:
    """The paper takes the minimum, but a counter that advances in steps rounds that down by up to a step.

    A time between two steps is read as either, in proportion, so the mean of those readings gives it.
    """
    limit = min(readings) + 1.5 * step
    return fmean([each for each in readings if each <= limit])


@cache
def step() -> int:
    return step_of(_readings("stamp_delays", 16 * RUNS))


@cache
def tick() -> float:
    """In seconds."""
    driver = drivers.own("stamps")
    return float(median(driver.call("seconds_of_a_tick", returns=ctypes.c_double) for _ in range(5)))


def timer(load: Callable[[int], Call]) -> Timer:
    """A round is the whole procedure. `load` puts the operands of that data set in place."""

    def procedure() -> float:
        _readings("stamp_calls", RUNS, *load(0))  # To warm the caches.
        return sum(least(_readings("stamp_calls", RUNS, *load(i)), step()) for i in range(DATA_SETS))

    return Timer(lambda rounds: sum(procedure() for _ in range(rounds)) * RUNS * tick(), DATA_SETS * RUNS)


def empty_call() -> Timer:
    """What the readings and the call cost, which every figure includes."""
    return timer(lambda _: (drivers.own("stamps").function("nothing"), None, None, None))
