"""One compiled function, on Python values."""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pmns.abi.manifest import FunctionEntry, ParameterEntry
from pmns.base.errors import InputError
from pmns.calls.binding import bind
from pmns.calls.opaque import INVALID, OK, Buffer, Converter
from pmns.calls.slots import Slot

if TYPE_CHECKING:
    from pmns.calls.loader import Library
    from pmns.calls.runners import Runner

CURVE_GROUPS = ("curve", "group", "ecdsa", "g2", "pairing")
"""Their functions tell INVALID from INFINITY."""
OPTIONS = ("out", "dtype", "threads")


@contextmanager
def needing_numpy() -> Iterator[None]:
    """Around an import of a module that uses it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "batches and arrays need NumPy: pip install 'pmns[numpy]'", name="numpy"
        ) from error


def takes_singles(entry: FunctionEntry) -> bool:
    """Whether each parameter is one value, or the length of one."""
    lengths = {parameter.size for parameter in entry.parameters}
    return entry.lanes == 1 and not any(
        each.kind == "buffer"
        or (each.kind == "element" and each.size)
        or (each.kind == "size" and each.name not in lengths and entry.group != "kernel")
        for each in entry.parameters
    )


class Function:
    """A function of a Library. Arguments go by position or by name.

    An element is an int, or in GF(p^m) a tuple of coefficients from the lowest degree. A point is (x, y),
    and in G2 each of those is (c0, c1). A pairing's value is a tuple of 12 ints. A scalar or exponent is an
    int, and a signature is (r, s). A digest and other encodings are bytes. Any argument may also be given as
    the bytes that C would take.
    Python's integers are not constant-time: only the compiled code is.
    """

    def __init__(self, library: "Library", name: str) -> None:
        manifest = library._manifest
        entry = manifest.functions[name]
        self.library, self.name, self.__doc__ = library, name, entry.doc
        values = self._values(entry)
        self._inputs = [Slot.of(manifest, entry, each) for each in values if not each.output]
        self._outputs = [Slot.of(manifest, entry, each) for each in values if each.output]
        types = {slot.type for slot in (*self._inputs, *self._outputs) if slot.type}
        self._converters = {each: Converter(library, each) for each in sorted(types)}
        self._has_status = entry.returns != "void" or "ge" in types
        self._on_curve, self._is_ecdsa = entry.group in CURVE_GROUPS, entry.group == "ecdsa"
        self._code = library[name]
        self._runner: Runner | None = None

    @staticmethod
    def _values(entry: FunctionEntry) -> list[ParameterEntry]:
        """The parameters that are arguments or results in Python."""
        return [each for each in entry.parameters if each.kind != "size" or entry.group == "kernel"]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the arguments, in order."""
        return tuple(slot.name for slot in self._inputs)

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the results, in order."""
        return tuple(slot.name for slot in self._outputs)

    def __repr__(self) -> str:
        return f"<pmns function {self.name}({', '.join(self.inputs)})>"

    def _bind(self, positional: Sequence[Any], named: Mapping[str, Any]) -> list[Any]:
        return bind(self.name, self._inputs, positional, named)[0]

    def _place(self, slot: Slot) -> Buffer:
        return self._converters[slot.type].blank() if slot.type else ctypes.create_string_buffer(slot.size)

    def _arguments(self, slot: Slot, encoded: bytes | None) -> list[Any]:
        if slot.type:
            return [self._converters[slot.type].read(encoded, slot.name)]
        assert encoded is not None
        if slot.has_length:
            return [encoded, len(encoded)]
        return [int.from_bytes(encoded) if slot.holds in ("bit", "public") else encoded]

    def _result(self, slot: Slot, place: Buffer) -> tuple[bytes, int]:
        return self._converters[slot.type].write(place) if slot.type else (place.raw, OK)

    def _run(self, encodings: Sequence[bytes | None]) -> tuple[list[bytes], int]:
        """The results' encodings, and the status: the function's own, or that of encoding its point."""
        pairs = zip(self._inputs, encodings, strict=True)
        arguments = [each for slot, encoded in pairs for each in self._arguments(slot, encoded)]
        places = [self._place(slot) for slot in self._outputs]
        status = self._code(*places, *arguments) or OK
        results = list(map(self._result, self._outputs, places))
        if status == INVALID:  # An Edwards curve's N_ge is then (0, 1).
            return [bytes(slot.size) for slot in self._outputs], status
        return [encoded for encoded, _ in results], status or max((each for _, each in results), default=OK)

    def _truth(self, status: Any) -> Any:
        """Of a function with no outputs, for one status or an array. A verifier's 0 means yes."""
        return status == OK if self._is_ecdsa else status != 0

    @property
    def _refusal(self) -> str:
        """What INVALID means."""
        if self._is_ecdsa:
            return "the key must be from 1 to the order - 1"
        return f"{'a' if self._outputs[0].holds == 'gt' else 'the'} point is not valid"

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        """The result, or a tuple of several. A test gives a bool, and a verifier True for a good signature.

        None means that there is no result: the point at infinity, the root of a non-square, or a signature
        that needs another nonce. An invalid point, or an invalid key to sign with, raises InputError.
        """
        pairs = zip(self._inputs, self._bind(positional, named), strict=True)
        encodings, status = self._run([self.library._encode(slot, value) for slot, value in pairs])
        if not encodings:
            return bool(self._truth(status))
        if self._on_curve and status == INVALID:
            raise InputError(f"{self.name}: {self._refusal}")
        results = tuple(map(Slot.decode, self._outputs, encodings))
        return None if status else results[0] if len(results) == 1 else results

    def _on_arrays(self, positional: Sequence[Any], named: Mapping[str, Any], encoded: bool) -> Any:
        with needing_numpy():
            from pmns.calls import batches
        values, options = bind(self.name, self._inputs, positional, named, OPTIONS)
        return batches.call(self, values, encoded, **options)

    def batch(self, /, *positional: Any, **named: Any) -> Any:
        """Calls the function on each item of some arrays or lists of integers, in a native loop.

        Arguments have any shape, and broadcast as in NumPy. Their last axes hold an item's integers: (2,) for
        points and signatures, (2, 2) in G2, and (m,) in GF(p^m). A lone int, or bytes, goes with every item,
        unless it is a nonce. Results are arrays of such shapes, with (12,) for pairings: of uint64 if they
        fit, and else of Python ints. Other encodings are rows of uint8. The digests have one length.

        A test or a verifier gives an array of bool. A function that can fail raises nothing, but adds an
        array of statuses as its last result: 0 for success, and otherwise the item's results are zero.

        out      An array for the result, or a tuple for several. It may overlap an argument.
        dtype    The type of the integer results that are not in `out`: unsigned, or object.
        threads  The most that a long batch may use. The default is one for each usable core.
        """
        return self._on_arrays(positional, named, encoded=False)

    def batch_bytes(self, /, *positional: Any, **named: Any) -> Any:
        """`batch` with no conversion: each array is of uint8, with one C encoding along its last axis."""
        return self._on_arrays(positional, named, encoded=True)
