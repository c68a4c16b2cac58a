"""An argument that holds many items, read a chunk at a time in a form that C takes.

A chunk is contiguous, with a row for each item. The row is an encoding if the type is uint8, and otherwise a
word for each coefficient.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from pmns.base.errors import InputError
from pmns.calls.items import Array, Items, Shape, coincide, overlap
from pmns.calls.slots import Slot

_MAX_AXES = 30
_STRINGS = bytes | bytearray | memoryview | str


def is_lone(value: Any) -> bool:
    return isinstance(value, bytes | bytearray | str | np.generic) or not np.iterable(value)


def _is_nested(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, _STRINGS) and np.iterable(value)


def _axes(slot: Slot, values: Any) -> int:
    """How many levels count items, as the first item shows."""
    depth, first = 0, values
    while _is_nested(first) and depth < _MAX_AXES:
        if isinstance(first, np.ndarray):
            depth, first = depth + first.ndim, next(first.flat, 0)
        else:
            depth, first = depth + 1, next(iter(first), 0)
    if first is None or isinstance(first, _STRINGS):
        return depth
    # In an extension, integers in a plain row are so many constants.
    return max(depth - len(slot.shape), slot.holds == "element" or not len(values))


def _objects(slot: Slot, values: Iterable[Any], axes: int) -> Array:
    """An array with an item in each entry."""
    level, shape = [values], []
    for _ in range(axes):
        lengths = {len(each) if _is_nested(each) else None for each in level}  # type: ignore[arg-type]
        if None in lengths or len(lengths) > 1:
            raise InputError(f"the rows of {slot.name} must have one length")
        shape.append(next(iter(lengths), None) or 0)
        level = [item for each in level for item in each]
    return np.fromiter(level, object, len(level)).reshape(shape)


def _encode(slot: Slot, values: Iterable[Any]) -> Array:
    """Exponents all take the length of the longest."""
    encodings, size = [*map(slot.encode, values)], slot.size
    if slot.has_length:
        lengths = sorted({*map(len, encodings)})
        if slot.holds == "digest" and len(lengths) > 1:
            raise InputError(
                f"each {slot.name} of a batch must have one length, not {lengths[0]} and {lengths[1]}"
            )
        size = max([size, *lengths])
        encodings = [each.rjust(size, b"\0") for each in encodings]
    return np.frombuffer(b"".join(encodings), np.uint8).reshape(len(encodings), size)


def _unsigned(slot: Slot, run: Array) -> Array | None:
    """Machine integers that mean the same to the slot, if there are any."""
    if run.dtype.kind != "i":
        return run
    if run.min(initial=0) >= 0:
        return run.view(run.dtype.str.replace("i", "u"))
    if slot.holds != "element" or slot.p >> 64:
        return None
    if slot.p >> 63:
        return run.astype(np.uint64) + (run < 0) * np.uint64(slot.p)
    return (run.astype(np.int64) % slot.p).view(np.uint64)


def _big_endian(slot: Slot, words: Array) -> Array | None:
    """The encodings, unless an integer is too large."""
    width = words.itemsize if slot.holds == "exponent" else slot.width
    if slot.holds == "element" and not slot.p >> 64:
        words = words.astype(np.uint64) % np.uint64(slot.p)
    elif width < words.itemsize and int(words.max(initial=0)) >> 8 * width:
        return None
    kept, rows = min(width, 8), np.zeros((words.size, width), np.uint8)
    rows[:, width - kept :] = words.astype(">u8", order="C").reshape(-1, 1).view(np.uint8)[:, 8 - kept :]
    return rows.reshape(len(words), slot.parts * width)


def has_encodings(slot: Slot, value: Any) -> bool:
    return (
        isinstance(value, np.ndarray)
        and value.dtype == np.uint8
        and value.ndim >= 2
        and (value.shape[-1] == slot.size or slot.has_length)
    )


class Source:
    """`shape` is that of its items, which is () for a lone value."""

    def __init__(self, slot: Slot, value: Any, encoded: bool) -> None:
        self.slot, self._encoded = slot, encoded
        self._array, axes = self._normalized(value)
        self.shape: Shape = self._array.shape[:axes]
        self._items = Items(self._array, axes)
        self._in_place = False
        self._repeats: dict[int, Array] | None = None
        if not self._encoded and slot.has_length and not self._has_words:
            self._encode_all()

    def _normalized(self, value: Any) -> tuple[Array, int]:
        slot, is_array = self.slot, isinstance(value, np.ndarray)
        if is_lone(value):
            return self._lone(value.item() if is_array else value)
        if self._encoded or (is_array and slot.holds in ("string", "digest") and value.dtype != object):
            if not has_encodings(slot, value):
                columns = "length" if slot.has_length else slot.size
                raise InputError(f"{slot.name} must be an array of uint8 with the shape (count, {columns})")
            self._encoded = True
            return np.asarray(value), value.ndim - 1
        values = np.asarray(value) if is_array else list(value)
        if not (axes := _axes(slot, values)):
            return self._lone(values)
        if isinstance(values, np.ndarray) and axes <= values.ndim:
            return values, axes
        return _objects(slot, values, axes), axes

    def _lone(self, value: Any) -> tuple[Array, int]:
        self._encoded = True
        return _encode(self.slot, [value])[0], 0

    @property
    def _has_words(self) -> bool:
        return self._array.dtype.kind in "iub" and self._items.item_shape == self.slot.shape

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def item_bytes(self) -> int:
        """About what an item takes in a chunk."""
        return self._array.shape[-1] if self._encoded else self.slot.size

    def _encode_all(self) -> None:
        rows = _encode(self.slot, self._items.get(0, self.size).tolist())
        self._array, self._encoded = rows.reshape(*self.shape, rows.shape[1]), True
        self._items = Items(self._array, len(self.shape))

    def spread(self, shape: Shape, written: Sequence[Array]) -> None:
        """Broadcasts it, and keeps it safe from the arrays that results go to."""
        count, overlapping = math.prod(shape), [each for each in written if overlap(each, self._array)]
        if overlapping and self.shape == shape and all(coincide(each, self._array) for each in overlapping):
            self._in_place = True
        elif overlapping:
            self._array = self._array.copy()
        if self.size < count and not self._encoded and not self._has_words:
            self._encode_all()
        array, within = self._array, self._items.item_shape
        if self.size == 1:
            array, shape, self._repeats = array.reshape(1, *within), (count,), {}
        whole = shape + within
        self._items = Items(array if array.shape == whole else np.broadcast_to(array, whole), len(shape))

    def _convert(self, run: Array, word_sizes: Collection[int]) -> Array:
        slot = self.slot
        if self._encoded:
            return np.ascontiguousarray(run)
        if self._has_words and slot.holds == "bit":
            return run.astype(bool).view(np.uint8).reshape(-1, 1)
        if self._has_words and (words := _unsigned(slot, run)) is not None:
            if slot.holds == "element" and (sizes := [each for each in word_sizes if each >= words.itemsize]):
                return np.ascontiguousarray(words, f"u{min(sizes)}")
            if (rows := _big_endian(slot, words)) is not None:
                return rows
        return _encode(slot, run.tolist())

    def read(self, start: int, stop: int, word_sizes: Collection[int] = ()) -> Array:
        """Elements may come as words of one of these sizes. A lone value gives the same chunk again."""
        if self._repeats and stop - start in self._repeats:
            return self._repeats[stop - start]
        run = self._items.get(start, stop)
        chunk = self._convert(run.copy() if self._in_place else run, word_sizes)
        if self._repeats is not None:
            self._repeats[stop - start] = chunk
        return chunk

    def name_of(self, index: int, shape: Shape) -> str:
        """For a message about the item that has this index when it is spread over that shape."""
        place = np.unravel_index(index, shape)[len(shape) - len(self.shape) :]
        own = ", ".join(str(at % length) for at, length in zip(place, self.shape, strict=True))
        return f"{self.slot.name}[{own}]" if own else self.slot.name
