"""The arrays that results go to, filled a chunk at a time. `sources` says what a chunk is."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from pmns.base.errors import InputError
from pmns.base.textfile import printable
from pmns.calls.items import Array, Items, Shape, overlap
from pmns.calls.slots import Slot

STATUS = Slot("status", "status", 1, 1, 0)
TRUTH = Slot("the result", "truth", 1, 1, 0)
_FIXED: dict[str, type] = {"status": np.uint8, "truth": np.bool_, "string": np.uint8}


def _integers(slot: Slot, rows: Array) -> Array:
    width = slot.width
    if width <= 8:
        words = np.zeros((len(rows) * slot.parts, 8), np.uint8)
        words[:, 8 - width :] = rows.reshape(-1, width)
        return words.view(">u8").reshape(len(rows), slot.parts)
    numbers = map(int.from_bytes, rows.reshape(-1).view(f"V{width}").tolist())
    return np.fromiter(numbers, object).reshape(len(rows), slot.parts)


def _require_fit(slot: Slot, dtype: np.dtype[Any], subject: str) -> None:
    if dtype.kind != "O" and (dtype.kind != "u" or slot.largest >> 8 * dtype.itemsize):
        bits = slot.largest.bit_length()
        wanted = "object" if bits > 64 else f"an unsigned type of at least {bits} bits, or object"
        raise InputError(f"{subject} must be {wanted}, not {printable(str(dtype))}")


class Result:
    """`array` is what the caller gets. With `encoded`, it holds encodings in place of integers."""

    def __init__(self, slot: Slot, shape: Shape, encoded: bool, out: Any = None, dtype: Any = None) -> None:
        self.slot = slot
        fixed = _FIXED.get(slot.holds, np.uint8 if encoded else None)
        self.has_integers = fixed is None
        is_plain = self.has_integers or slot in (STATUS, TRUTH)
        whole = shape + (slot.shape if is_plain else (slot.size,))
        if out is not None:
            self._check(out, whole, fixed)
        elif self.has_integers and dtype is not None:
            _require_fit(slot, dtype, "dtype")
            out = np.empty(whole, dtype)
        else:
            out = np.empty(whole, fixed or (np.uint64 if slot.width <= 8 else object))
        self.array: Array = out
        self._items = Items(np.asarray(out), len(shape))

    def _check(self, out: Any, shape: Shape, fixed: type | None) -> None:
        subject = f"out for {self.slot.name}"
        if not isinstance(out, np.ndarray):
            raise InputError(f"{subject} must be an array, not {type(out).__name__}")
        if out.shape != shape:
            raise InputError(f"{subject} must have the shape {shape}, not {out.shape}")
        if fixed is None:
            _require_fit(self.slot, out.dtype, f"the type of {subject}")
        elif out.dtype != fixed:
            raise InputError(
                f"the type of {subject} must be {np.dtype(fixed)}, not {printable(str(out.dtype))}"
            )
        repeats = any(abs(step) < out.itemsize and n > 1 for step, n in zip(out.strides, shape, strict=True))
        if not out.flags.writeable or (repeats and out.size):
            raise InputError(f"{subject} must be writable, with a place for each entry")

    def blank(self, start: int, stop: int, word_sizes: Collection[int] = ()) -> Array:
        """A chunk for C to fill. It is part of the array itself if it can be."""
        array, slot = self._items.array, self.slot
        size = 1
        if self.has_integers and slot.holds == "element" and word_sizes:
            size = array.itemsize if array.itemsize in word_sizes else min(word_sizes)
        if array.flags.c_contiguous and array.dtype == f"u{size}" and self.has_integers == (size > 1):
            return array[start:stop]
        return np.empty((stop - start, slot.parts if size > 1 else slot.size), f"u{size}")

    def store(self, start: int, chunk: Array) -> None:
        """Takes what `blank` gave, or a new array of the same form."""
        if chunk.flags.owndata:
            convert = self.has_integers and chunk.itemsize == 1
            self._items.put(start, _integers(self.slot, chunk) if convert else chunk)


def _given(out: Any, slots: Sequence[Slot]) -> list[Any]:
    """An array or None for each slot. The status may be left out."""
    given = [None] * len(slots) if out is None else [*out] if isinstance(out, tuple) else [out]
    if STATUS in slots[-1:] and len(given) == len(slots) - 1:
        given.append(None)
    if len(given) != len(slots):
        raise InputError(f"out must be a tuple with an entry for each of {', '.join(s.name for s in slots)}")
    return given


def prepare(
    slots: Sequence[Slot], shapes: Sequence[Shape], encoded: bool, out: Any, dtype: Any
) -> tuple[list[Result], list[Array]]:
    """Also gives the arrays that came from the caller."""
    try:
        dtype = None if dtype is None else np.dtype(dtype)
    except (TypeError, ValueError):
        raise InputError(f"dtype must be a type of NumPy, not {printable(repr(dtype))}") from None
    given = _given(out, slots)
    results = [Result(*each[:2], encoded, each[2], dtype) for each in zip(slots, shapes, given, strict=True)]
    if dtype is not None and not any(each.has_integers for each in results):
        raise InputError("dtype is for results that are arrays of integers, and there is none")
    written = [each for each in given if each is not None]
    if any(itertools.starmap(overlap, itertools.combinations(written, 2))):
        raise InputError("the arrays of out must not overlap one another")
    return results, written
