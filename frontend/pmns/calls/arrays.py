"""Functions that run once for whole arrays: a dot product, a sum of multiples, and users' array kernels."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pmns.abi.manifest import FunctionEntry, ParameterEntry
from pmns.base.errors import InputError
from pmns.calls import batches, results
from pmns.calls.binding import bind
from pmns.calls.function import Function
from pmns.calls.items import Array
from pmns.calls.opaque import INVALID
from pmns.calls.slots import Slot
from pmns.calls.sources import Source, has_encodings
from pmns.calls.vectors import RefusedItem, Space, Vectors

if TYPE_CHECKING:
    from pmns.calls.loader import Library

MAX_LENGTH = 1 << 44


def _counter(parameter: ParameterEntry) -> str | None:
    """The parameter that gives its length, if it is an array."""
    return parameter.length or "count" if parameter.kind in ("vector", "buffer") else None


def _source(slot: Slot, value: Any, encoded: bool) -> Source:
    """Rows of uint8 that have the length of an encoding are taken for encodings."""
    source = Source(slot, value, encoded or (has_encodings(slot, value) and slot.shape != (slot.size,)))
    if len(source.shape) != 1:
        raise InputError(f"{slot.name} must be a list or an array with one axis of items")
    return source


def _pointer(held: Any) -> Any:
    return (
        held.address
        if isinstance(held, Space)
        else held.ctypes.data
        if isinstance(held, np.ndarray)
        else held
    )


class ArrayFunction(Function):
    """Lengths come from the arrays, and results and scratch space are allocated. `batch` is the same call."""

    def __init__(self, library: "Library", name: str) -> None:
        super().__init__(library, name)
        self._entry = entry = library._manifest.functions[name]
        self._taken, self._given = (
            [each for each in self._values(entry) if each.output == side] for side in (False, True)
        )
        if any(each.kind == "vector" for each in entry.parameters):
            self._vectors = Vectors(library)

    @staticmethod
    def _values(entry: FunctionEntry) -> list[ParameterEntry]:
        implied = {_counter(each) for each in entry.parameters if not each.output}
        return [each for each in entry.parameters if each.kind != "space" and each.name not in implied]

    def _length(self, sources: Sequence[Source]) -> int:
        if len({each.size for each in sources}) > 1:
            found = ", ".join(f"{each.slot.name} has {each.size}" for each in sources)
            raise InputError(f"{self.name} needs arrays of one length, but {found}")
        return sources[0].size

    def _read(self, parameter: ParameterEntry, source: Source) -> Space | Array:
        if parameter.kind == "buffer":
            return source.read(0, source.size)
        vec = self._vectors.new(source.size)
        try:
            self._vectors.load(vec, source.slot, source.read(0, source.size, self._vectors.words_in))
        except RefusedItem as error:
            raise batches.refusal(error, [source], 0, source.shape) from None
        return vec

    def _take(self, values: Sequence[Any], encoded: bool) -> dict[str, Any]:
        """What C gets for each input and each length, by the name of its parameter."""
        held: dict[str, Any] = {}
        counted: dict[str, list[Source]] = {}
        for parameter, slot, value in zip(self._taken, self._inputs, values, strict=True):
            if counter := _counter(parameter):
                counted.setdefault(counter, []).append(source := _source(slot, value, encoded))
                held[counter] = self._length(counted[counter])
                held[parameter.name] = self._read(parameter, source)
            else:
                (held[parameter.name],) = self._arguments(slot, slot.encode(value))
        return held

    def _blank(self, parameter: ParameterEntry, slot: Slot, held: Mapping[str, Any]) -> Any:
        """An array starts as zeros, for a kernel need not write all of it."""
        if not (counter := _counter(parameter)):
            return self._place(slot)
        zeros = np.zeros((held[counter], slot.size), np.uint8)
        if parameter.kind == "buffer":
            return zeros
        self._vectors.load(vec := self._vectors.new(len(zeros)), slot, zeros)
        return vec

    def _scratch(self, held: Mapping[str, Any]) -> Space:
        stem = self.name.removesuffix("_vartime") if self._entry.group == "msm" else self.name
        sizes = (held[each.name] for each in self._entry.parameters if each.kind == "size")
        return Space(self.library[f"{stem}_scratch_bytes"](*sizes))

    def _fill(self, result: results.Result, place: Space | Array) -> Array:
        if isinstance(place, Space):
            self._vectors.store(chunk := result.blank(0, len(result.array), self._vectors.words_out), place)
        else:
            (chunk := result.blank(0, len(place)))[:] = place
        result.store(0, chunk)
        return result.array

    def _on_arrays(self, positional: Sequence[Any], named: Mapping[str, Any], encoded: bool) -> Any:
        values, options = bind(self.name, self._inputs, positional, named, ["dtype"])
        held, outputs = self._take(values, encoded), [*zip(self._given, self._outputs, strict=True)]
        lengths = {slot: held[counter] for each, slot in outputs if (counter := _counter(each))}
        if max(lengths.values(), default=0) >= MAX_LENGTH:
            raise InputError(f"{self.name}: no memory holds an array of {max(lengths.values())} items")
        shapes = [(length,) for length in lengths.values()]
        arrays = {
            each.slot: each
            for each in results.prepare([*lengths], shapes, encoded, None, options.get("dtype"))[0]
        }
        held |= {each.name: self._blank(each, slot, held) for each, slot in outputs}
        held |= {each.name: self._scratch(held) for each in self._entry.parameters if each.kind == "space"}
        status = self._code(*(_pointer(held[each.name]) for each in self._entry.parameters))
        if status and self._entry.group != "msm":
            raise InputError(f"{self.name}: an index was outside its array")
        if status == INVALID:
            raise InputError(f"{self.name}: a point is not valid")

        def value(parameter: ParameterEntry, slot: Slot) -> Any:
            if slot in arrays:
                return self._fill(arrays[slot], held[parameter.name])
            encoding, _ = self._result(slot, held[parameter.name])
            return encoding if encoded else slot.decode(encoding)

        found = [value(*each) for each in outputs]
        return None if status else found[0] if len(found) == 1 else tuple(found)

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        """What the function returns, and then its Out arrays. `dtype` is as in `batch`.

        None is the point at infinity. An invalid point, or an index outside its array, raises InputError.
        """
        return self.batch(*positional, **named)
