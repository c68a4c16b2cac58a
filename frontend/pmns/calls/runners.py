"""The two ways to compute a chunk of a batch: in one native loop, or else with a call for each few items."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

import numpy as np

from pmns.calls import vectors
from pmns.calls.items import Array
from pmns.calls.opaque import INVALID, named
from pmns.calls.vectors import RefusedItem, Vectors
from pmns.calls.workers import Stopped

if TYPE_CHECKING:
    from pmns.calls.function import Function

LANES = 8
SHARED_CALL_SECONDS = 2e-5

Compute = Callable[[Sequence[Array], Sequence[Any], int], None]
"""Takes a chunk for each output and any status, a chunk or a public int for each input, and the count."""


class Loop:
    """The function's form for an N_vec, or a curve function's batch."""

    fewest, shared_from = LANES, 0.0

    def __init__(self, function: "Function", name: str) -> None:
        self._function, self._code = function, function.library[name]
        self._vectors = Vectors(function.library) if function._converters else None
        self.words_in: Collection[int] = self._vectors.words_in if self._vectors else ()
        self.words_out: Collection[int] = self._vectors.words_out if self._vectors else ()
        self.element_bytes = self._vectors.bytes(1024) // 1024 if self._vectors else 0

    def begin(self, capacity: int, _: Event) -> Compute:
        inputs, own = self._function._inputs, self._vectors
        taken, given = (
            {i: own.new(capacity) for i, slot in enumerate(slots) if own and slot.type}
            for slots in (inputs, self._function._outputs)
        )
        loaded: dict[int, Array] = {}

        def compute(results: Sequence[Array], chunks: Sequence[Any], count: int) -> None:
            arguments = [
                given[i].address if i in given else each.ctypes.data for i, each in enumerate(results)
            ]
            for i, (slot, chunk) in enumerate(zip(inputs, chunks, strict=True)):
                if own and i in taken:
                    if loaded.get(i) is not chunk:
                        own.load(taken[i], slot, chunk)
                        loaded[i] = chunk
                    arguments.append(taken[i].address)
                elif slot.has_length:
                    arguments += chunk.ctypes.data, chunk.shape[1]
                else:
                    arguments.append(chunk if slot.holds == "public" else chunk.ctypes.data)
            self._code(*arguments, count)
            for i, vec in given.items():
                assert own
                own.store(results[i], vec)

        return compute


def _addresses(array: Array) -> range:
    """Of each row, even if the rows are empty."""
    step = array.shape[1] * array.itemsize or 1
    return range(array.ctypes.data, array.ctypes.data + len(array) * step, step)


class Calls:
    """Eight items to a call, or one if the function has no form for eight."""

    words_in = words_out = ()

    def __init__(self, function: "Function") -> None:
        library, eight = function.library, function.library._manifest.on_lanes(LANES)
        self._function, self._lanes = function, LANES if function.name in eight else 1

        def code(name: str) -> Callable[..., Any]:
            return library[eight[name] if self._lanes > 1 else name]

        self._code, types = code(function.name), function._converters
        self._read, self._write = (
            {t: code(named(t, way)) for t in types} for way in ("from_bytes", "to_bytes")
        )
        self._sizes = {each: library._manifest.sizes.element(self._lanes, each) for each in types}
        self.fewest, self.shared_from = self._lanes, SHARED_CALL_SECONDS / self._lanes
        self.element_bytes = max(self._sizes.values(), default=0) // self._lanes

    def _grouped(self, count: int, size: int) -> Array:
        """Zeros, with a row for each call."""
        return np.zeros((-(-count // self._lanes), self._lanes * size), np.uint8)

    def _statuses(self, returned: Iterable[int | None], count: int) -> Array:
        codes = np.array([each or 0 for each in returned], np.uint8)
        return codes if self._lanes == 1 else np.unpackbits(codes, bitorder="little")[:count]

    def _compute(self, stopped: Event, results: Sequence[Array], chunks: Sequence[Any], count: int) -> None:
        function, groups = self._function, -(-count // self._lanes)
        places = [
            np.zeros((groups, self._sizes[slot.type] // 8), np.uint64)
            if slot.type
            else self._grouped(count, slot.size)
            for slot in function._outputs
        ]
        arguments: list[Iterable[int]] = [*map(_addresses, places)]
        kept, invalid = [], np.zeros(count, bool)
        for slot, chunk in zip(function._inputs, chunks, strict=True):
            if slot.holds == "public":
                arguments.append([chunk] * groups)
                continue
            rows = self._grouped(count, chunk.shape[1])
            rows.reshape(-1)[: chunk.size] = chunk.reshape(-1)
            if slot.type:
                encodings, rows = rows, np.zeros((groups, self._sizes[slot.type] // 8), np.uint64)
                read = self._statuses(
                    map(self._read[slot.type], _addresses(rows), _addresses(encodings)), count
                )
                invalid |= read == INVALID if slot.type == "ge" else read != 0
                if invalid.any() and not (function._on_curve and places):  # No status could say so.
                    raise RefusedItem(slot, int(invalid.argmax()))
            kept.append(rows)
            is_mask = slot.holds == "bit"
            arguments.append(np.packbits(rows, 1, "little")[:, 0].tolist() if is_mask else _addresses(rows))
            arguments += [[chunk.shape[1]] * groups] * slot.has_length
        # Items may differ in cost, so the time of one chunk does not bound that of the next.
        calls = itertools.takewhile(lambda _: not stopped.is_set(), zip(*arguments, strict=True))
        status = self._statuses(itertools.starmap(self._code, calls), count)
        if stopped.is_set():
            raise Stopped
        status[invalid] = INVALID
        for slot, place, result in zip(function._outputs, places, results, strict=False):
            rows = self._grouped(count, slot.size) if slot.type else place
            if slot.type:
                written = self._statuses(
                    map(self._write[slot.type], _addresses(rows), _addresses(place)), count
                )
                status = np.where(status, status, written)
            result[:] = rows.reshape(-1, slot.size)[:count]
            result[status == INVALID] = 0  # An Edwards curve's N_ge is then (0, 1).
        if function._has_status:
            results[-1].reshape(-1)[:] = status

    def begin(self, _: int, stopped: Event) -> Compute:
        return partial(self._compute, stopped)


Runner = Loop | Calls


def choose(function: "Function") -> Runner:
    manifest = function.library._manifest
    if not function._converters and (name := manifest.batch_form(function.name)):
        return Loop(function, name)
    if vectors.is_offered(manifest) and (name := manifest.vec_form(function.name)):
        parameters = manifest.functions[name].parameters
        if function._has_status == any(each.output and each.holds == "status" for each in parameters):
            return Loop(function, name)
    return Calls(function)
