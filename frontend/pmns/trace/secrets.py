"""Secret integers."""

from typing import Any, Self, cast

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.ir import types
from pmns.trace.program import create, current
from pmns.trace.values import Public, Traced, constant, integer

MAX_WIDTH = 1 << 16
"""Of the type. The pass `verify-kernel` has lower limits on what a kernel computes."""


def _secret_type(width: int) -> ir.Type:
    if not 0 < (width := integer(width)) <= MAX_WIDTH:
        raise InputError(f"a Secret has 1 to {MAX_WIDTH} bits, not {width}")
    return types.secret(width)


def _natural(value: Any) -> int:
    if (number := integer(value)) < 0:
        raise InputError("a Secret is unsigned, so it cannot be compared with a negative int")
    return number


class Secret(Traced):
    """An integer in [0, 2^width) that no branch or address may depend on. Arithmetic wraps."""

    @property
    def width(self) -> int:
        return cast(int, types.secret_width(self.kind))

    @staticmethod
    def type(width: int) -> ir.Type:
        return _secret_type(width)

    @classmethod
    def constant(cls, value: int, width: int) -> Self:
        """A negative value is taken in two's complement."""
        kind, value, width = _secret_type(width), integer(value), integer(width)
        if value >> width not in (0, -1):
            raise InputError(f"an int of {value.bit_length()} bits does not fit a Secret of {width}")
        return cls._constant(lambda: constant(value % (1 << width), kind))

    def like(self, other: "Secret | int") -> "Secret":
        expected = f"an int or a Secret of {self.width} bits"
        if not isinstance(other, Secret):
            return Secret.constant(integer(other, expected), self.width)
        if other.width != self.width:
            raise InputError(f"expected {expected}: bits() changes a width")
        return other

    def _wrapping(self, name: str, other: "Secret | int") -> Self:
        if not isinstance(other, Traced):
            other = integer(other, "an int or a Secret") % (1 << self.width)
        return self._apply(name, self.like(other))

    def __and__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.and", other)

    def __or__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.or", other)

    def __xor__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.xor", other)

    def __invert__(self) -> Self:
        return self ^ -1

    def __add__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.int_add", other)

    def __sub__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.int_sub", other)

    def __rsub__(self, other: int) -> "Secret":
        return self.like(integer(other, "an int or a Secret") % (1 << self.width)) - self

    def __neg__(self) -> "Secret":
        return 0 - self

    def __mul__(self, other: "Secret | int") -> Self:
        return self._wrapping("modarith.int_mul", other)

    __rand__, __ror__, __rxor__, __radd__, __rmul__ = __and__, __or__, __xor__, __add__, __mul__

    def inverse_modulo(self, modulus: int) -> "Secret":
        """For an odd modulus as wide as this, and coprime to it. The inverse of 0 is 0."""
        if (modulus := integer(modulus)) < 0 or modulus.bit_length() != self.width:
            raise InputError(f"the modulus must have {self.width} bits, as the Secret has")
        return Secret(create("modarith.int_inverse", self.kind, self.value, modulus=types.integer(modulus)))

    def _count(self, count: Public | int) -> Public | int:
        return (
            count.at_most(self.width) if isinstance(count, Public) else integer(count, "a Public or an int")
        )

    def __lshift__(self, count: Public | int) -> "Secret":
        return self.bits(-self._count(count), self.width)

    def __rshift__(self, count: Public | int) -> "Secret":
        return self.bits(self._count(count), self.width)

    def bits(self, offset: Public | int, width: int = 1) -> "Secret":
        """`width` bits from position `offset`, with zeros beyond either end."""
        kind, width = _secret_type(width), integer(width)
        if isinstance(offset, Public):
            return self._bits_from(offset, width)
        offset = max(-MAX_WIDTH, min(integer(offset, "a Public or an int"), MAX_WIDTH))
        amount = ir.IntegerAttr.get(ir.IntegerType.get_signed(32), offset)
        return Secret(create("modarith.bits", kind, self.value, offset=amount))

    def _bits_from(self, offset: Public, width: int) -> "Secret":
        """Shifts by each power of two in turn, and keeps only what the smaller ones can still reach."""
        total = self.width + width - 1
        rest, distance = self.bits(1 - width, total), (offset + (width - 1)).at_most(total)
        for k in reversed(range(total.bit_length())):
            kept = min(total, width + (1 << k) - 1)
            bit = Secret.from_mask(-(distance >> k & 1))
            far, near = rest.bits(1 << k, kept), rest.bits(0, kept)
            rest = Secret(create("modarith.select", far.kind, bit.value, far.value, near.value))
        return rest

    def is_zero(self) -> "Secret":
        return Secret(create("modarith.is_zero", _secret_type(1), self.value))

    def equals(self, other: "Secret | int") -> "Secret":
        if not isinstance(other, Traced) and _natural(other) >> self.width:
            return Secret.constant(0, 1)
        return (self ^ other).is_zero()

    def is_below(self, limit: int) -> "Secret":
        """Whether this is less than a non-negative constant."""
        limit = min(_natural(limit), 1 << self.width)
        width = max(self.width, limit.bit_length())
        return (self.bits(0, width + 1) - limit).bits(width)

    @classmethod
    def from_mask(cls, mask: Public) -> Self:
        """In lane i, bit i of a C argument."""
        return cls(create("modarith.from_mask", _secret_type(1), Public.of(mask).value))

    def to_mask(self) -> Public:
        """Declassifies a bit of each lane, for a C result."""
        return Public(create("modarith.to_mask", current().word, self.value))

    def declassify(self) -> Public:
        """The low 32 bits, for variable-time code in one lane."""
        return Public(create("modarith.declassify", current().word, self.bits(0, 32).value))
