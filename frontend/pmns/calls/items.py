"""Runs of items in a NumPy array of any shape and strides."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

_OVERLAP_EFFORT = 10_000


def _blocks(array: Array, axes: int, start: int, stop: int) -> Iterator[Array]:
    """A few views that together hold the run, in order."""
    inner = math.prod(array.shape[1:axes])
    while start < stop:
        row, offset = divmod(start, inner)
        if not offset and (rows := (stop - start) // inner):
            yield array[row : row + rows]
            start += rows * inner
        else:
            yield from _blocks(array[row], axes - 1, offset, min(inner, stop - row * inner))
            start = (row + 1) * inner


class Items:
    """An array whose first `axes` axes count items, in C's order. The other axes are within an item."""

    def __init__(self, array: Array, axes: int) -> None:
        self.item_shape = array.shape[axes:]
        if axes != 1 and array.flags.c_contiguous:
            array, axes = array.reshape(math.prod(array.shape[:axes]), *self.item_shape), 1
        self.array, self._axes = array, axes

    def _beside(self, start: int, run: Array) -> Iterator[tuple[Array, Array]]:
        """Each block, with the part of a contiguous run that has its items."""
        flat, done = run.reshape(-1), 0
        for block in _blocks(self.array, self._axes, start, start + len(run)):
            yield block, flat[done : done + block.size].reshape(block.shape)
            done += block.size

    def get(self, start: int, stop: int) -> Array:
        """With one axis for the items. It is a view if it can be."""
        if self._axes == 1:
            return self.array[start:stop]
        run = np.empty((stop - start, *self.item_shape), self.array.dtype)
        for block, part in self._beside(start, run):
            part[...] = block
        return run

    def put(self, start: int, run: Array) -> None:
        for block, part in self._beside(start, run):
            block[...] = part


def overlap(first: Array, second: Array) -> bool:
    """True also if that is too hard to tell."""
    try:
        return np.shares_memory(first, second, _OVERLAP_EFFORT)  # type: ignore[arg-type]
    except np.exceptions.TooHardError:
        return True


def coincide(first: Array, second: Array) -> bool:
    """Whether each entry of one has the bytes of the same entry of the other."""
    layouts = ((each.ctypes.data, each.shape, each.strides, each.itemsize) for each in (first, second))
    return len({*layouts}) == 1
