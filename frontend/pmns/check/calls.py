"""Calls an object's functions on test cases, as its manifest describes them."""

import copy
import ctypes
import operator
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from pmns.abi.manifest import Manifest, Opaque, ParameterEntry
from pmns.base.reference import ReferenceField
from pmns.base.textfile import quote
from pmns.calls.foreign import is_callable
from pmns.calls.loader import Library
from pmns.calls.opaque import named
from pmns.check.cases import Argument, Case, Mismatch, Recipe, Stored, Suite, shown
from pmns.check.storage import Storage

SEQUENCE_LENGTH = 400
_OF_MIXED_LENGTHS = ("group", "ecdsa", "pairing")
"""The groups of functions in which an output may have no input of its own size to share memory with."""
_GUARD = b"\xa5" * 64


class _Buffer:
    """Memory at `skew` bytes past a 64-byte boundary, between guards."""

    def __init__(self, size: int, skew: int) -> None:
        self._raw = ctypes.create_string_buffer(_GUARD[:1] * (size + 4 * len(_GUARD)))
        self.size, self.address = size, (ctypes.addressof(self._raw) + 127) // 64 * 64 + skew
        self._whole = size

    def start(self, size: int) -> "_Buffer":
        """The same memory, of which only so much is read."""
        part = copy.copy(self)
        part.size = size
        return part

    def read(self) -> bytes:
        whole = ctypes.string_at(self.address - len(_GUARD), self._whole + 2 * len(_GUARD))
        if not (whole.startswith(_GUARD) and whole.endswith(_GUARD)):
            raise Mismatch("a write went outside its buffer")
        return whole[len(_GUARD) :][: self.size]


class Caller:
    """The functions for one lane, or for eight.

    With `storage`, it also writes and reads the words of an `N_fe`, and with `scalars` those of an `N_sc`.
    """

    def __init__(
        self,
        library: Library,
        manifest: Manifest,
        lanes: int,
        storage: Storage | None = None,
        scalars: Storage | None = None,
    ) -> None:
        self._manifest, self._lanes = manifest, lanes
        self._storages: dict[Opaque, Storage | None] = {"fe": storage, "sc": scalars}
        self.names = manifest.on_lanes(lanes)
        """Every method takes the name of a function for one lane. This gives its name for these lanes."""
        for type, each in self._storages.items():
            if each and each.size > (stride := self._stride(type)):
                held = f"x8_{type}" if lanes == 8 else type
                raise Mismatch(f"{held} has {stride} bytes, but its words take {each.size}")
        self._functions = {name: library[own] for name, own in self.names.items() if self.has(name)}

    def has(self, function: str) -> bool:
        return function in self.names and is_callable(len(self._parameters(function)))

    def _parameters(self, function: str) -> list[ParameterEntry]:
        return self._manifest.functions[self.names[function]].parameters

    def _width(self, type: Opaque) -> int:
        """Of one value in a case, where a point has its status with it."""
        return self._manifest.sizes.encoding(type) + (type == "ge")

    def _stride(self, type: Opaque) -> int:
        return self._manifest.sizes.element(self._lanes, type)

    def _allocate(self, kind: str, length: int, type: Opaque = "fe") -> _Buffer:
        """Room for a value whose encoding has `length` bytes in each lane."""
        if kind == "element":
            return _Buffer(length // self._width(type) * self._stride(type), 8)
        return _Buffer(length * (self._lanes if kind == "bytes" else 1), 1)

    def _follow(self, recipe: Recipe, address: int) -> None:
        """Makes an `N_ge` there."""
        operands: list[Any] = list(recipe.operands)
        for index, each in enumerate(operands):
            if isinstance(each, Recipe):
                operands[index] = ctypes.create_string_buffer(self._stride("ge"))
                self._follow(each, ctypes.addressof(operands[index]))
        self._functions[recipe.function](address, *operands)

    def _put(self, kind: str, lanes: Sequence[Any], type: Opaque = "fe") -> Any:
        if kind == "mask":
            return sum(bit << lane for lane, bit in enumerate(lanes))
        if isinstance(lanes[0], int):
            return lanes[0]
        buffer = self._allocate(kind, len(lanes[0]), type)
        if kind != "element":
            ctypes.memmove(buffer.address, b"".join(lanes), buffer.size)
            return buffer
        if (storage := self._storages.get(type)) and all(isinstance(lane, Stored) for lane in lanes):
            ctypes.memmove(buffer.address, storage.write([a.words for a in lanes]), storage.size)
            return buffer
        width = self._width(type)
        for index, start in enumerate(range(0, len(lanes[0]), width)):
            address = buffer.address + index * self._stride(type)
            if type == "ge":
                self._follow(lanes[0].recipes[index], address)
            else:
                encodings = b"".join(lane[start : start + width] for lane in lanes)
                self._functions[named(type, "from_bytes")](address, encodings)
        return buffer

    def _argument(self, parameter: ParameterEntry, lanes: Sequence[Argument]) -> Any:
        given = self._put(parameter.kind, lanes, parameter.type)
        if not parameter.is_table:
            return given
        table = self._allocate("element", int(parameter.size) * self._width("fe"))
        self._functions["pow_prepare"](table.address, given.address)
        table.read()
        return table

    def _require_reduced(self, content: bytes, type: Opaque) -> None:
        """`to_bytes` may well mend a form on which the next function would overflow."""
        if storage := self._storages.get(type):
            for words in storage.read(content):
                if storage.form.coefficients(words) is None:
                    raise Mismatch(f"it left words outside the reduced bound: {quote(str(list(words)))}")

    def _get(self, kind: str, buffer: _Buffer, type: Opaque = "fe") -> list[bytes]:
        rows = [buffer.read()]
        if kind == "element":
            content, rows, stride = rows[0], [], self._stride(type)
            encodings = self._allocate("bytes", self._manifest.sizes.encoding(type))
            for start in range(0, buffer.size, stride):
                self._require_reduced(content[start : start + stride], type)
                status = self._functions[named(type, "to_bytes")](encodings.address, buffer.address + start)
                rows.append(encodings.read() + (bytes([min(status % 2**32, 255)]) if type == "ge" else b""))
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
            self._allocate(p.kind, len(value), p.type)
            for p, value in zip(outputs, cases[0].outputs, strict=True)
        ]
        if alias is not None and self._manifest.functions[self.names[function]].group in _OF_MIXED_LENGTHS:
            self._overlap(given, outputs, places, alias)
        elif alias is not None:
            self._share(list(zip(inputs, given, strict=True)), outputs, places, alias)
        sides = iter(given), iter(places)
        arguments = [next(sides[each.output]) for each in parameters]
        returned = self._functions[function](*(getattr(each, "address", each) for each in arguments)) or 0
        results = [
            self._get(each.kind, place, each.type) for each, place in zip(outputs, places, strict=True)
        ]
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
        """The first output and one input start at one address, whatever their types and lengths."""
        movable = [index for index, each in enumerate(given) if isinstance(each, _Buffer)]
        if movable and outputs and outputs[0].holds != "status":
            index = movable[turn % len(movable)]
            joint = _Buffer(max(given[index].size, places[0].size), 8)
            ctypes.memmove(joint.address, given[index].address, given[index].size)
            given[index], places[0] = joint, joint.start(places[0].size)

    def run(self, suite: Suite) -> None:
        """Raises Mismatch at the first wrong answer. Every other call works in place."""
        cases = suite.cases
        for turn, start in enumerate(range(0, max(len(cases), 2 * self._lanes), self._lanes)):
            chunk = [cases[(start + lane) % len(cases)] for lane in range(self._lanes)]
            alias = turn // 2 if turn % 2 else None
            try:
                results = self.call(suite.function, chunk, alias)
            except Mismatch as mismatch:
                given = shown(chunk[0].inputs) if self._lanes == 1 else "(...)"
                raise Mismatch(f"{self.names[suite.function]}{given}: {mismatch}") from None
            for case, got in zip(chunk, results, strict=True):
                if got.returns != case.returns or got.outputs not in (case.outputs, case.also_right):
                    raise Mismatch(
                        f"{self.names[suite.function]}{shown(case.inputs)}{' in place' * (turn % 2)} gave "
                        f"{shown([*got.outputs, got.returns])}, not {shown([*case.outputs, case.returns])}"
                    )

    def run_sequence(self, field: ReferenceField, rng: Random, type: Opaque = "fe") -> None:
        """Feeds results back without encoding them, which reaches an element's redundant forms."""
        values = [field.samples(rng, self._lanes) for _ in range(4)]
        buffers = [self._put("element", [field.encode(a) for a in row], type) for row in values]
        is_zero = named(type, "is_zero")
        for step, name in enumerate(_sequence(rng)):
            r, a, b = (rng.randrange(len(values)) for _ in range(3))
            values[r] = list(map(getattr(operator, name), values[a], values[b]))
            self._functions[named(type, name)](buffers[r].address, buffers[a].address, buffers[b].address)
            zeros = sum(value.is_zero() << lane for lane, value in enumerate(values[r]))
            if self._get("element", buffers[r], type) != [field.encode(value) for value in values[r]] or (
                self.has(is_zero) and self._functions[is_zero](buffers[r].address) != zeros
            ):
                culprit = self.names[named(type, name)]
                raise Mismatch(f"{culprit} or {is_zero} went wrong at call {step} of a sequence")
            if zeros:  # Zeros would soon fill every register.
                values[a] = field.samples(rng, self._lanes)
                buffers[a] = self._put("element", [field.encode(value) for value in values[a]], type)


def _sequence(rng: Random) -> Iterator[str]:
    yield from ["add"] * (SEQUENCE_LENGTH // 4)
    yield from rng.choices(("add", "sub", "mul"), k=SEQUENCE_LENGTH - SEQUENCE_LENGTH // 4)
