"""Python values as the bytes of one C argument."""

import math
import operator
from dataclasses import dataclass, replace
from typing import Any, Self

from pmns.abi.manifest import FunctionEntry, Manifest, Opaque, ParameterEntry
from pmns.base.errors import InputError
from pmns.base.numbers import abridge

Value = int | bytes | tuple[int, ...] | tuple[tuple[int, ...], ...]

_SHAPES = {"point": (2,), "g2_point": (2, 2), "gt": (12,), "signature": (2,)}
_EXPECTED = {
    "point": "a pair (x, y)",
    "g2_point": "a pair of pairs ((x0, x1), (y0, y1))",
    "signature": "a pair (r, s)",
}


def _zeros_are_infinity(manifest: Manifest) -> bool:
    """They are a point of a Montgomery curve, or if b = 0. The identity of an Edwards curve is (0, 1)."""
    return manifest.curve is not None and manifest.curve.form == "weierstrass" and manifest.curve.b != 0


def _has_parts(value: Any) -> bool:
    """An array with no axis has `__len__`, but no length."""
    return hasattr(value, "__len__") and getattr(value, "ndim", None) != 0


@dataclass(frozen=True)
class Slot:
    """An argument: `parts` big-endian integers of `width` bytes, or a string of that length."""

    name: str
    holds: str
    """What its parameter holds; or element, bit or public; or, if its length goes with it, exponent for an
    integer and digest for a string."""
    parts: int
    width: int
    p: int
    takes_infinity: bool = False
    """Whether None is the point at infinity, written as zeros."""
    type: Opaque | None = None
    """The C type that its bytes are read into, if the function does not take them as they are."""
    member: tuple[str, ...] = ()
    """If it is part of a named tuple: that parameter's name, and the members that lead to it."""

    @classmethod
    def opaque(cls, manifest: Manifest, name: str, type: Opaque) -> Self:
        size, p = manifest.sizes.encoding(type), int(manifest.p)
        if type == "ge":
            return cls(name, "point", 2, size // 2, p, _zeros_are_infinity(manifest), type)
        if type == "sc" and manifest.curve:
            return cls(name, "element", 1, size, int(manifest.curve.order), type=type)
        return cls(name, "element", manifest.degree, size // manifest.degree, p, type=type)

    @classmethod
    def of(cls, manifest: Manifest, function: FunctionEntry, parameter: ParameterEntry) -> Self:
        """For an array, it describes one item."""
        slot = cls._of(manifest, function, parameter)
        if function.group not in ("kernel", "array_kernel"):
            return slot
        return replace(slot, name=slot.name.split("_", 1)[-1], member=parameter.member or ())

    @classmethod
    def _of(cls, manifest: Manifest, function: FunctionEntry, parameter: ParameterEntry) -> Self:
        name, kind, size = parameter.name, parameter.kind, parameter.item_bytes or parameter.size
        p = int(manifest.p)
        if kind in ("element", "vector"):
            return cls.opaque(manifest, name, parameter.type)
        if kind == "size":
            return cls(name, "public", 1, 8, p)
        if kind == "mask":
            return cls(name, "bit", 1, 1, p)
        if isinstance(size, str) and parameter.holds == "string":
            return cls(name, "digest", 1, 0, p)
        if isinstance(size, str):  # Room for any exponent below the field's order.
            return cls(name, "exponent", 1, manifest.sizes.bytes, p)
        parts = math.prod(_SHAPES.get(holds := str(parameter.holds), ()))
        zeros = (
            holds == "g2_point"
            or function.group == "pairing"
            or (function.group in ("group", "ecdsa", "msm") and _zeros_are_infinity(manifest))
        )
        return cls(name, holds, parts, size // parts, p, zeros and holds in ("point", "g2_point"))

    @property
    def has_length(self) -> bool:
        """Whether it may have any length, which C takes next."""
        return self.holds in ("exponent", "digest")

    @property
    def shape(self) -> tuple[int, ...]:
        """How its integers nest."""
        return _SHAPES.get(self.holds, (self.parts,) if self.parts > 1 else ())

    @property
    def size(self) -> int:
        return self.parts * self.width

    @property
    def largest(self) -> int:
        """The most that an integer of a result can be."""
        return (
            self.p - 1 if self.holds in ("element", "point", "g2_point", "gt") else (1 << 8 * self.width) - 1
        )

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
            if len(encoded := bytes(value)) != self.size and not self.has_length:
                raise InputError(f"{self.name} must have {self.size} bytes, not {len(encoded)}")
            return encoded
        if self.holds in ("string", "digest"):
            wanted = "bytes" if self.has_length else f"{self.size} bytes"
            raise InputError(f"{self.name} takes {wanted}, not {type(value).__name__}")
        if self.parts == 1:
            return self._integer(value)
        if value is None and self.takes_infinity:
            return bytes(self.size)
        if self.holds in _EXPECTED:
            return b"".join(map(self._integer, self._flattened(value, self.shape)))
        parts = list(value) if _has_parts(value) else [value]
        if len(parts) > self.parts:
            raise InputError(f"{self.name} must be at most {self.parts} coefficients")
        return b"".join(map(self._integer, parts)).ljust(self.size, b"\0")

    def _flattened(self, value: Any, shape: tuple[int, ...]) -> list[Any]:
        if not shape:
            return [value]
        if not _has_parts(value) or len(value) != shape[0]:
            raise InputError(f"{self.name} must be {_EXPECTED[self.holds]}")
        return [number for part in value for number in self._flattened(part, shape[1:])]

    def decode(self, encoded: bytes) -> Value:
        if self.holds == "string":
            return encoded
        starts = range(0, self.size, self.width)
        parts = tuple(int.from_bytes(encoded[start : start + self.width], "big") for start in starts)
        if self.holds == "g2_point":
            return parts[:2], parts[2:]
        return parts if self.parts > 1 else parts[0]
