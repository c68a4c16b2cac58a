"""Calls an object's functions over arrays on test cases, as its manifest describes them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from pmns.abi.manifest import Manifest, ParameterEntry
from pmns.base.textfile import quote
from pmns.calls.foreign import is_callable
from pmns.calls.loader import Library
from pmns.check.cases import Argument, Case, Mismatch, Room, StoredRow, Suite, shown
from pmns.check.fences import Fenced, Fences
from pmns.check.storage import Storage

SIZE_MAX = 2**64 - 1
MAX_BYTES = 1 << 28
NEIGHBOURS = 3
"""So many elements follow the last in some calls, and must keep their values."""

_BLANK = b"\xff"
"""No element has all bits set, and in doubles they are no number."""
_ALIGNMENT = {"vector": 16, "space": 16, "element": 8, "elements": 8, "u32": 4, "u64": 8}


class Groups(NamedTuple):
    """Where the words of an `N_vec` lie."""

    storage: Storage
    """Of one group."""
    lanes: int


def sizer_of(function: str, group: str) -> str:
    return "ntt_table_bytes" if group == "ntt" else f"{function.removesuffix('_vartime')}_scratch_bytes"


def filler_of(function: str) -> str:
    return f"{function.removeprefix('i')}_prepare"


def helpers(manifest: Manifest, function: str) -> set[str]:
    """The functions that make its operands and read its results."""
    entry, found = manifest.functions[function], set()
    for each in entry.parameters:
        if each.kind == "vector":
            found |= {"vec_bytes", "vec_from_bytes", "vec_to_bytes"}
        elif each.kind in ("element", "elements"):
            found.add("to_bytes" if each.output else "from_bytes")
        elif each.kind == "space":
            found |= {sizer_of(function, entry.group), *[filler_of(function)] * (not each.output)}
    return found


def callable_functions(manifest: Manifest) -> set[str]:
    """The library's own over arrays, and the forms of kernels, if the object has all that a call needs.

    The manifest does not say what a kernel that takes arrays asks of them, or what its results mean.
    """
    own = {name for name, each in manifest.functions.items() if not each.group.endswith("kernel")}
    own.discard(manifest.vec_form("bytes") or "")  # A kernel has taken its name.
    found = (name for group in ("vec", "ntt", "msm") for name in manifest.group(group))
    return {
        name
        for name in found
        if helpers(manifest, name) <= own and is_callable(len(manifest.functions[name].parameters))
    }


class ArrayCaller:
    """With `groups`, it also writes and reads the words of an `N_vec`."""

    def __init__(self, library: Library, manifest: Manifest, groups: Groups | None) -> None:
        self._manifest, self._groups, self._width = manifest, groups, manifest.sizes.bytes
        self._function: Callable[[str], Callable[..., Any]] = cache(library.__getitem__)
        self._fences, self._turn = Fences(), 0
        self._neighbours = b""
        self._skewed = False

    def _buffer(self, parameter: ParameterEntry, content: bytes) -> Fenced:
        alignment = _ALIGNMENT.get(parameter.holds or parameter.kind, 1)
        return self._fences.holding(content, alignment, skewed=self._skewed)

    def _blank(self, parameter: ParameterEntry, sizer: str, count: int) -> Fenced:
        if (size := self._function(sizer)(count)) > MAX_BYTES:
            raise Mismatch(f"{sizer}({count}) is {size}")
        return self._buffer(parameter, _BLANK * size)

    def _vector(self, parameter: ParameterEntry, value: bytes) -> Fenced:
        encodings = value + self._neighbours
        count = len(encodings) // self._width
        buffer = self._blank(parameter, "vec_bytes", count)
        self._function("vec_from_bytes")(buffer.address, encodings, count)
        content = buffer.read()
        if self._groups and isinstance(value, StoredRow):
            (storage, lanes), edited = self._groups, bytearray(content)
            stride = self._function("vec_bytes")(lanes)
            for group in range(len(value.items) // lanes):
                words = storage.write([each.words for each in value.items[group * lanes :][:lanes]])
                edited[group * stride : group * stride + len(words)] = words
            return self._buffer(parameter, bytes(edited))
        return buffer

    def _input(self, function: str, parameter: ParameterEntry, value: Argument) -> Fenced | int:
        if isinstance(value, int):
            return value
        if isinstance(value, Room):
            table = self._output(function, parameter, value)
            if status := self._function(filler_of(function))(table.address, value.items):
                raise Mismatch(f"{filler_of(function)} returned {status}")
            return table
        if parameter.kind == "vector":
            return self._vector(parameter, value)
        if parameter.kind not in ("element", "elements"):
            return self._buffer(parameter, value)
        row = self._output(function, parameter, value)
        for i, start in enumerate(range(0, len(value), self._width)):
            address = row.address + i * self._manifest.sizes.fe
            self._function("from_bytes")(address, value[start : start + self._width])
        return row

    def _output(self, function: str, parameter: ParameterEntry, value: bytes) -> Fenced:
        """Room for it."""
        count = len(value) // self._width
        if isinstance(value, Room):
            sizer = sizer_of(function, self._manifest.functions[function].group)
            return self._blank(parameter, sizer, value.items)
        if parameter.kind == "vector" and self._neighbours:
            return self._vector(parameter, self._neighbours[: self._width] * count)
        if parameter.kind == "vector":
            return self._blank(parameter, "vec_bytes", count)
        singles = parameter.kind in ("element", "elements")
        return self._buffer(parameter, _BLANK * (count * self._manifest.sizes.fe if singles else len(value)))

    def _require_reduced(self, content: bytes, count: int) -> None:
        """`vec_to_bytes` may well mend a form on which the next function would overflow."""
        if self._groups:
            storage, lanes = self._groups
            stride = self._function("vec_bytes")(lanes)
            for first in range(0, count, lanes):
                start = first // lanes * stride
                for words in storage.read(content[start : start + stride])[: count - first]:
                    if storage.form.coefficients(words) is None:
                        raise Mismatch(f"it left words outside the reduced bound: {quote(str(list(words)))}")

    def _result(self, parameter: ParameterEntry, buffer: Fenced, expected: bytes) -> bytes:
        content, length = buffer.read(), len(expected)
        if parameter.kind == "vector":
            self._require_reduced(content, length // self._width)
            out = self._fences.holding(_BLANK * (length + len(self._neighbours)))
            self._function("vec_to_bytes")(out.address, buffer.address, out.size // self._width)
            if (encodings := out.read())[length:] != self._neighbours:
                raise Mismatch("it changed an element past the count")
            return encodings[:length]
        if parameter.kind in ("element", "elements"):
            out = self._fences.holding(_BLANK * length)
            for i in range(length // self._width):
                address = buffer.address + i * self._manifest.sizes.fe
                self._function("to_bytes")(out.address + i * self._width, address)
            return out.read()
        return expected if isinstance(expected, Room) else content

    def _call(self, function: str, case: Case, alias: int | None) -> Case:
        """Each vector that is written takes the place of an input, as `alias` picks."""
        parameters = self._manifest.functions[function].parameters
        inputs, outputs = ([each for each in parameters if each.output == side] for side in (False, True))
        if (len(inputs), len(outputs)) != (len(case.inputs), len(case.outputs)):
            raise Mismatch("it does not have the expected parameters")
        given = [self._input(function, *pair) for pair in zip(inputs, case.inputs, strict=True)]
        kept = {i: each.read() for i, each in enumerate(given) if isinstance(each, Fenced)}
        free = [i for i, each in enumerate(inputs) if each.kind == "vector"]
        places: list[Any] = []
        for parameter, value in zip(outputs, case.outputs, strict=True):
            if alias is not None and parameter.kind == "vector" and free:
                del kept[taken := free.pop(alias % len(free))]
                places.append(given[taken])
            else:
                places.append(self._output(function, parameter, value))
        sides = iter(given), iter(places)
        arguments = [next(sides[each.output]) for each in parameters]
        returned = self._function(function)(*(getattr(each, "address", each) for each in arguments)) or 0
        for i, buffer in enumerate(given):
            if isinstance(buffer, Fenced) and i in kept and buffer.read() != kept[i]:
                raise Mismatch(f"it wrote to its input {inputs[i].name}")
        return Case(case.inputs, tuple(map(self._result, outputs, places, case.outputs)), returned)

    def _compare(self, outputs: Sequence[ParameterEntry], case: Case, got: Case) -> None:
        rows = zip(outputs, got.outputs, case.outputs, case.also_right or case.outputs, strict=True)
        for parameter, found, *right in rows:
            size = self._width if parameter.kind in ("vector", "elements") else parameter.item_bytes
            size = size or max(1, len(found))
            for start in range(0, len(found) * (found not in right), size):
                item, *allowed = (each[start : start + size] for each in (found, *right))
                if item not in allowed:
                    place = f"{parameter.name}[{start // size}]"
                    raise Mismatch(f"it gave {shown([item])} as {place}, not {shown(allowed[:1])}")
        if got.returns != case.returns:
            raise Mismatch(f"it returned {got.returns}, not {case.returns}")

    def run(self, suite: Suite) -> None:
        """Raises Mismatch at the first wrong answer.

        Each case runs in arrays of just its size, and then in place, in longer ones that are less aligned.
        """
        entry = self._manifest.functions[suite.function]
        outputs = [each for each in entry.parameters if each.output]
        ways = (False, True) if any(each.kind == "vector" for each in entry.parameters) else (False,)
        twos = (2).to_bytes(self._width // self._manifest.degree, "big") * self._manifest.degree
        for case in suite.cases:
            self._turn += 1
            for longer in ways:
                self._fences.release()
                self._neighbours, self._skewed = twos * NEIGHBOURS * longer, longer
                try:
                    self._compare(
                        outputs, case, self._call(suite.function, case, self._turn if longer else None)
                    )
                except Mismatch as mismatch:
                    where = f"{suite.function}{shown(case.inputs)}{' in place' * longer}"
                    raise Mismatch(f"{where}: {mismatch}") from None
