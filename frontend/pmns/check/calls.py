"""Calls an object's functions on test cases, as its manifest describes them."""

import ctypes
import operator
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from pmns.abi.manifest import Manifest, ParameterEntry
from pmns.base.reference import ReferenceField
from pmns.base.textfile import quote
from pmns.calls.foreign import is_callable
from pmns.calls.loader import Library
from pmns.check.cases import Argument, Case, Stored, Suite
from pmns.check.storage import Storage

SEQUENCE_LENGTH = 400
_GUARD = b"\xa5" * 64


class Mismatch(Exception):
    pass


class _Buffer:
    """Memory at `skew` bytes past a 64-byte boundary, between guards."""

    def __init__(self, size: int, skew: int) -> None:
        self._raw = ctypes.create_string_buffer(_GUARD[:1] * (size + 4 * len(_GUARD)))
        self.size, self.address = size, (ctypes.addressof(self._raw) + 127) // 64 * 64 + skew

    def read(self) -> bytes:
        whole = ctypes.string_at(self.address - len(_GUARD), self.size + 2 * len(_GUARD))
        if not (whole.startswith(_GUARD) and whole.endswith(_GUARD)):
            raise Mismatch("a write went outside its buffer")
        return whole[len(_GUARD) : -len(_GUARD)]


def _show(value: Argument) -> str:
    text = value.hex() if isinstance(value, bytes) else str(int(value))
    if isinstance(value, Stored):
        text += f" stored as [{' '.join(map(hex, value.words))}]"
    return text if len(text) <= 1100 else f"{text[:64]}..."


def _shown(values: Sequence[Argument]) -> str:
    return f"({', '.join(map(_show, values))})"


class Caller:
    """The functions for one lane, or for eight. With `storage`, it also writes and reads elements' words."""

    def __init__(
        self, library: Library, manifest: Manifest, lanes: int, storage: Storage | None = None
    ) -> None:
        self._manifest, self._lanes, self._storage = manifest, lanes, storage
        self.names = manifest.on_lanes(lanes)
        """Every method takes the name of a function for one lane. This gives its name for these lanes."""
        self._width, self._stride = manifest.sizes.bytes, manifest.sizes.element(lanes)
        if storage and storage.size > self._stride:
            held = "x8_fe" if lanes == 8 else "fe"
            raise Mismatch(f"{held} has {self._stride} bytes, but its words take {storage.size}")
        self._functions = {name: library[own] for name, own in self.names.items() if self.has(name)}

    def has(self, function: str) -> bool:
        return function in self.names and is_callable(len(self._parameters(function)))

    def _parameters(self, function: str) -> list[ParameterEntry]:
        return self._manifest.functions[self.names[function]].parameters

    def _allocate(self, kind: str, length: int) -> _Buffer:
        """Room for a value whose encoding has `length` bytes in each lane."""
        if kind == "element":
            return _Buffer(length // self._width * self._stride, 8)
        return _Buffer(length * (self._lanes if kind == "bytes" else 1), 1)

    def _put(self, kind: str, lanes: Sequence[Any]) -> Any:
        if kind == "mask":
            return sum(bit << lane for lane, bit in enumerate(lanes))
        if isinstance(lanes[0], int):
            return lanes[0]
        buffer = self._allocate(kind, len(lanes[0]))
        if kind != "element":
            ctypes.memmove(buffer.address, b"".join(lanes), buffer.size)
            return buffer
        if self._storage and all(isinstance(lane, Stored) for lane in lanes):
            ctypes.memmove(buffer.address, self._storage.write([a.words for a in lanes]), self._storage.size)
            return buffer
        for index, start in enumerate(range(0, len(lanes[0]), self._width)):
            encodings = b"".join(lane[start : start + self._width] for lane in lanes)
            self._functions["from_bytes"](buffer.address + index * self._stride, encodings)
        return buffer

    def _argument(self, parameter: ParameterEntry, lanes: Sequence[Argument]) -> Any:
        given = self._put(parameter.kind, lanes)
        if not parameter.is_table:
            return given
        table = self._allocate("element", int(parameter.size) * self._width)
        self._functions["pow_prepare"](table.address, given.address)
        table.read()
        return table

    def _require_reduced(self, content: bytes) -> None:
        """`to_bytes` may well mend a form on which the next function would overflow."""
        if self._storage:
            for words in self._storage.read(content):
                if self._storage.form.coefficients(words) is None:
                    raise Mismatch(f"it left words outside the reduced bound: {quote(str(list(words)))}")

    def _get(self, kind: str, buffer: _Buffer) -> list[bytes]:
        rows = [buffer.read()]
        if kind == "element":
            content, rows, encodings = rows[0], [], self._allocate("bytes", self._width)
            for start in range(0, buffer.size, self._stride):
                self._require_reduced(content[start : start + self._stride])
                self._functions["to_bytes"](encodings.address, buffer.address + start)
                rows.append(encodings.read())
        size = len(rows[0]) // self._lanes if rows else 0
        return [b"".join(row[i * size : (i + 1) * size] for row in rows) for i in range(self._lanes)]

    def call(self, function: str, cases: Sequence[Case], alias: int | None = None) -> list[Case]:
        """What one call gives for a case in each lane. Outputs share memory with inputs as `alias` picks."""
        parameters = self._parameters(function)
        inputs, outputs = ([each for each in parameters if each.output == side] for side in (False, True))
        if (len(inputs), len(outputs)) != (len(cases[0].inputs), len(cases[0].outputs)):
            raise Mismatch("it does not have the expected parameters")
        given = [self._argument(each, [case.inputs[i] for case in cases]) for i, each in enumerate(inputs)]
        places = [
            self._allocate(p.kind, len(value)) for p, value in zip(outputs, cases[0].outputs, strict=True)
        ]
        if alias is not None:
            self._share(list(zip(inputs, given, strict=True)), outputs, places, alias)
            self._overlap(given, outputs, places, alias)
        sides = iter(given), iter(places)
        arguments = [next(sides[each.output]) for each in parameters]
        returned = self._functions[function](*(getattr(each, "address", each) for each in arguments)) or 0
        results = [self._get(each.kind, place) for each, place in zip(outputs, places, strict=True)]
        return [
            Case(
                case.inputs,
                tuple(result[i] for result in results),
                returned >> i & 1 if self._lanes > 1 else returned,
            )
            for i, case in enumerate(cases)
        ]

    @staticmethod
    def _share(
        inputs: list[tuple[ParameterEntry, Any]],
        outputs: list[ParameterEntry],
        places: list[_Buffer],
        turn: int,
    ) -> None:
        for index, output in enumerate(outputs):
            fitting = [
                buffer
                for parameter, buffer in inputs
                if parameter.kind == output.kind
                and buffer.size == places[index].size
                and buffer not in places
            ]
            # Of several buffers, only the first may overlap an input.
            if fitting and not (index and output.kind == "buffer"):
                places[index] = fitting[turn % len(fitting)]

    @staticmethod
    def _overlap(given: list[Any], outputs: list[ParameterEntry], places: list[_Buffer], turn: int) -> None:
        """A pairing's value is longer than any input, so one of those moves to the start of its memory."""
        if outputs and outputs[0].holds == "gt":
            movable = [index for index, each in enumerate(given) if isinstance(each, _Buffer)]
            index = movable[turn % len(movable)]
            if given[index].size <= places[0].size:
                ctypes.memmove(places[0].address, given[index].address, given[index].size)
                given[index] = places[0]

    def run(self, suite: Suite) -> None:
        """Raises Mismatch at the first wrong answer. Every other call works in place."""
        cases = suite.cases
        for turn, start in enumerate(range(0, max(len(cases), 2 * self._lanes), self._lanes)):
            chunk = [cases[(start + lane) % len(cases)] for lane in range(self._lanes)]
            alias = turn // 2 if turn % 2 else None
            try:
                results = self.call(suite.function, chunk, alias)
            except Mismatch as mismatch:
                given = _shown(chunk[0].inputs) if self._lanes == 1 else "(...)"
                raise Mismatch(f"{self.names[suite.function]}{given}: {mismatch}") from None
            for case, got in zip(chunk, results, strict=True):
                if got.returns != case.returns or got.outputs not in (case.outputs, case.also_right):
                    raise Mismatch(
                        f"{self.names[suite.function]}{_shown(case.inputs)}{' in place' * (turn % 2)} gave "
                        f"{_shown([*got.outputs, got.returns])}, not {_shown([*case.outputs, case.returns])}"
                    )

    def run_sequence(self, field: ReferenceField, rng: Random) -> None:
        """Feeds results back without encoding them, which reaches an element's redundant forms."""
        values = [field.samples(rng, self._lanes) for _ in range(4)]
        buffers = [self._put("element", [field.encode(a) for a in row]) for row in values]
        for step, name in enumerate(_sequence(rng)):
            r, a, b = (rng.randrange(len(values)) for _ in range(3))
            values[r] = list(map(getattr(operator, name), values[a], values[b]))
            self._functions[name](buffers[r].address, buffers[a].address, buffers[b].address)
            zeros = sum(value.is_zero() << lane for lane, value in enumerate(values[r]))
            if self._get("element", buffers[r]) != [field.encode(value) for value in values[r]] or (
                self.has("is_zero") and self._functions["is_zero"](buffers[r].address) != zeros
            ):
                raise Mismatch(f"{self.names[name]} or is_zero went wrong at call {step} of a sequence")
            if zeros:  # Zeros would soon fill every register.
                values[a] = field.samples(rng, self._lanes)
                buffers[a] = self._put("element", [field.encode(value) for value in values[a]])


def _sequence(rng: Random) -> Iterator[str]:
    yield from ["add"] * (SEQUENCE_LENGTH // 4)
    yield from rng.choices(("add", "sub", "mul"), k=SEQUENCE_LENGTH - SEQUENCE_LENGTH // 4)
