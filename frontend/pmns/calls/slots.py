"""Python values as the bytes of one C argument."""

import operator
from dataclasses import dataclass
from typing import Any, Self

from pmns.abi.manifest import FunctionEntry, Manifest, ParameterEntry
from pmns.base.errors import InputError
from pmns.base.numbers import abridge

Value = int | bytes | tuple[int, ...]


@dataclass(frozen=True)
class Slot:
    """An argument: `parts` big-endian integers of `width` bytes, or a string of that length."""

    name: str
    holds: str
    """element, point, integer, string, bit, or exponent for an integer whose length goes with it."""
    parts: int
    width: int
    p: int

    @classmethod
    def of(cls, manifest: Manifest, function: FunctionEntry, parameter: ParameterEntry) -> Self:
        name, kind, size = parameter.name, parameter.kind, parameter.size
        if function.group == "kernel":
            name = name.partition("_")[2]
        p, degree = int(manifest.p), manifest.degree
        if kind == "element":
            return cls(name, "element", degree, manifest.sizes.bytes // degree, p)
        if kind == "mask":
            return cls(name, "bit", 1, 1, p)
        if isinstance(size, str):  # Room for any exponent below the field's order.
            return cls(name, "exponent", 1, manifest.sizes.bytes, p)
        parts = 2 if parameter.holds == "point" else 1
        return cls(name, str(parameter.holds), parts, size // parts, p)

    @property
    def size(self) -> int:
        return self.parts * self.width

    def _integer(self, value: Any) -> bytes:
        try:
            number = operator.index(value)
        except TypeError:
            raise InputError(f"{self.name} takes integers, not {type(value).__name__}") from None
        if self.holds == "bit":
            return bytes([number != 0])
        if self.holds == "element":
            number %= self.p
        width = max(self.width, (number.bit_length() + 7) // 8) if self.holds == "exponent" else self.width
        if not 0 <= number < 1 << 8 * width:
            limit = "non-negative" if self.holds == "exponent" else f"from 0 to 2^{8 * width} - 1"
            raise InputError(f"{self.name} must be {limit}, not {abridge(number)}")
        return number.to_bytes(width, "big")

    def encode(self, value: Any) -> bytes:
        """Integers stand for their residues in an element. Bytes are taken as they are."""
        if isinstance(value, bytes | bytearray | memoryview):
            if len(encoded := bytes(value)) != self.size and self.holds != "exponent":
                raise InputError(f"{self.name} must have {self.size} bytes, not {len(encoded)}")
            return encoded
        if self.holds == "string":
            raise InputError(f"{self.name} takes {self.size} bytes, not {type(value).__name__}")
        if self.parts == 1:
            return self._integer(value)
        parts = list(value) if hasattr(value, "__len__") else [value]
        if len(parts) > self.parts or (self.holds == "point" and len(parts) != 2):
            expected = "a pair (x, y)" if self.holds == "point" else f"at most {self.parts} coefficients"
            raise InputError(f"{self.name} must be {expected}")
        return b"".join(map(self._integer, parts)).ljust(self.size, b"\0")

    def decode(self, encoded: bytes) -> Value:
        if self.holds == "string":
            return encoded
        starts = range(0, self.size, self.width)
        parts = tuple(int.from_bytes(encoded[start : start + self.width], "big") for start in starts)
        return parts if self.parts > 1 else parts[0]
