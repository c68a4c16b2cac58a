"""The number-theoretic transforms, along the last axis of an array."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from threading import Event
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from pmns.abi.manifest import FunctionEntry, ParameterEntry
from pmns.base.errors import InputError
from pmns.calls import batches, results, workers
from pmns.calls.binding import bind
from pmns.calls.function import OPTIONS, Function
from pmns.calls.sources import Source
from pmns.calls.vectors import RefusedItem, Space, Vectors

if TYPE_CHECKING:
    from pmns.calls.loader import Library

TABLES_KEPT = 4
"""Of each kind, cyclic and negacyclic."""
SHARED_ROW_SECONDS = 1e-4

_tables: WeakKeyDictionary["Library", dict[str, Callable[[int], Space]]] = WeakKeyDictionary()


def _table(size: Callable[..., int], prepare: Callable[..., int], count: int) -> Space:
    table = Space(size(count))
    if prepare(table.address, count):
        raise InputError(f"this object has no transform of {count} elements")
    return table


class Transform(Function):
    """It takes the keywords of `batch`, which is the same call."""

    def __init__(self, library: "Library", name: str) -> None:
        super().__init__(library, name)
        self._vectors, kind = Vectors(library), name.removeprefix("i")
        assert library._manifest.ntt
        self._largest = library._manifest.ntt.largest >> (kind != "ntt")
        maker = partial(_table, library["ntt_table_bytes"], library[f"{kind}_prepare"])
        self._table = _tables.setdefault(library, {}).setdefault(kind, lru_cache(TABLES_KEPT)(maker))

    @staticmethod
    def _values(entry: FunctionEntry) -> list[ParameterEntry]:
        return [each for each in entry.parameters if each.kind == "vector"]

    def _length(self, source: Source) -> int:
        if not source.shape:
            raise InputError(f"{self.name} takes a list or an array, not one value")
        if (length := source.shape[-1]) & length - 1 or length > self._largest:
            raise InputError(
                f"{self.name}: the length must be a power of two up to {self._largest}, "
                f"which is the largest that p allows, not {length}"
            )
        return length

    def _on_arrays(self, positional: Sequence[Any], named: Mapping[str, Any], encoded: bool) -> Any:
        (value,), options = bind(self.name, self._inputs, positional, named, OPTIONS)
        threads, vectors = workers.thread_limit(options.get("threads")), self._vectors
        source = Source(self._inputs[0], value, encoded)
        shape, length = source.shape, self._length(source)
        (result,), written = results.prepare(
            self._outputs, [shape], encoded, options.get("out"), options.get("dtype")
        )
        if not source.size:
            return result.array
        source.spread(shape, written)
        table = self._table(length)

        def begin(_: Event) -> workers.Step:
            vec = vectors.new(length)

            def step(first: int, last: int) -> None:
                for start in range(first * length, last * length, length):
                    try:
                        vectors.load(vec, source.slot, source.read(start, start + length, vectors.words_in))
                    except RefusedItem as error:
                        raise batches.refusal(error, [source], start, shape) from None
                    self._code(vec.address, vec.address, table.address, length)
                    vectors.store(chunk := result.blank(start, start + length, vectors.words_out), vec)
                    result.store(start, chunk)

            return step

        rows = math.prod(shape[:-1])
        workers.run(
            rows, begin, workers.Pace(1, rows, batches.stack_bytes(self), SHARED_ROW_SECONDS), threads
        )
        return result.array

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        """An array of the argument's shape, with each row transformed."""
        return self.batch(*positional, **named)
