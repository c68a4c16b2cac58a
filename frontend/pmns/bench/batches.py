"""The rows that start and end in NumPy's arrays: our `batch`, and NumPy's own expressions."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pmns.bench import rows
from pmns.bench.peers import Peer
from pmns.bench.race import Contender, Timer
from pmns.bench.rows import Row
from pmns.calls.loader import Library

Words = NDArray[np.uint64]


def _timer(work: Callable[[], object]) -> Timer:
    def run(rounds: int) -> float:
        start = time.process_time()  # Work on another thread counts too.
        for _ in range(rounds):
            work()
        return time.process_time() - start

    return Timer(run, 1)


def _product(x: Words, y: Words, p: int) -> Words:
    return x * y % p


def _seventh_power(x: Words, y: Words, p: int) -> Words:
    s = x + y if p < 1 << 31 else (x + y) % p  # Its square must fit a word.
    cube = s * s % p * s % p
    power: Words = cube * cube % p * s % p
    return power


class Batches:
    """Two seeded arrays of uint64, with entries below p < 2^32. Python's integers are the oracle."""

    def __init__(self, p: int, count: int) -> None:
        self._p = p
        self._x, self._y = np.random.default_rng(0).integers(p, size=(2, count), dtype=np.uint64)
        self._answers: dict[Row, Words] = {}

    def _entry(self, row: Row, work: Callable[[], Words]) -> tuple[Timer, bool]:
        if row not in self._answers:
            p, pairs = self._p, zip(map(int, self._x), map(int, self._y), strict=True)
            values = (x * y % p if row == rows.NUMPY_PRODUCT else (x + y) ** 7 % p for x, y in pairs)
            self._answers[row] = np.fromiter(values, np.uint64)
        return _timer(work), np.array_equal(work(), self._answers[row])

    def trial(self, library: Library, row: Row) -> tuple[Timer, bool]:
        return self._entry(row, partial(library.function(row.function).batch, self._x, self._y, threads=1))

    def contenders(self, peers: Sequence[Peer], wanted: Sequence[Row]) -> Iterator[Contender]:
        for peer in peers:
            if "batch" in peer.jobs:
                contender = Contender(peer.label)
                for row in wanted:
                    expression = _product if row == rows.NUMPY_PRODUCT else _seventh_power
                    contender.enter([row], *self._entry(row, partial(expression, self._x, self._y, self._p)))
                yield contender
