"""The values of a traced kernel. Elements and secrets differ between lanes; the others are public."""

import operator
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, Self

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.trace import places
from pmns.trace.program import create, current, operation, word_attribute

MAX_WIDTH = 1 << 16
"""Of the type. The pass `verify-kernel` has lower limits on what a kernel computes."""


def integer(value: Any, expected: str = "an int") -> int:
    """Also takes NumPy's integers."""
    if isinstance(value, Traced) or not hasattr(value, "__index__") or getattr(value, "shape", ()) != ():
        raise InputError(f"expected {expected}, not {type(value).__name__}")
    return operator.index(value)


class Traced:
    def __init__(self, value: ir.Value) -> None:
        self.kind: ir.Type = value.type
        self._scope = current().scopes[-1]
        self._slot = len(self._scope.values)
        self._scope.values.append(value)
        self._remake: Callable[[], ir.Value] | None = None

    @classmethod
    def _constant(cls, make: Callable[[], ir.Value]) -> Self:
        """A constant can be used anywhere, for it can be made again."""
        made = cls(make())
        made._remake = make
        return made

    @property
    def value(self) -> ir.Value:
        scopes = current().scopes
        if scopes[-1].sees(self._scope):
            return self._scope.values[self._slot]
        if self._remake:
            return self._remake()
        if self._scope in scopes:
            raise InputError(
                "a @function uses a traced value from outside it: pass it as an argument, or in a tuple"
            )
        raise InputError(
            "a traced value is used after the loop, @function or trace that made it has ended: "
            "return it as a state or a result, and keep none in a global or a cache"
        )

    def __bool__(self) -> NoReturn:
        raise InputError("a traced value has no truth value while tracing: use select, swap or repeat")

    def __index__(self) -> NoReturn:
        raise InputError("a traced value is no int while tracing: use repeat, an Array or public_entry")

    def __eq__(self, other: object) -> NoReturn:
        raise InputError("traced values cannot be compared with == or !=: use equals() or is_zero()")

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("traced values cannot be ordered with < or >: a Secret has is_below()")

    __le__ = __gt__ = __ge__ = __lt__

    def _apply(self, name: str, *others: "Traced") -> Self:
        return type(self)(create(name, (own := self.value).type, own, *(other.value for other in others)))


def _integer(value: int) -> ir.Attribute:
    return ir.Attribute.parse(f"#modarith<int {value:#x}>")


def _constant(value: int, kind: ir.Type) -> ir.Value:
    return create("modarith.constant", kind, value=_integer(value))


def _secret_type(width: int) -> ir.Type:
    if not 0 < (width := integer(width)) <= MAX_WIDTH:
        raise InputError(f"a Secret has 1 to {MAX_WIDTH} bits, not {width}")
    return ir.Type.parse(f"!modarith.secret<{width}>")


def _natural(value: Any) -> int:
    if (number := integer(value)) < 0:
        raise InputError("a Secret is unsigned, so it cannot be compared with a negative int")
    return number


class Secret(Traced):
    """An integer in [0, 2^width) that no branch or address may depend on. Arithmetic wraps."""

    @property
    def width(self) -> int:
        return int(str(self.kind).partition("<")[2][:-1])

    @staticmethod
    def type(width: int) -> ir.Type:
        return _secret_type(width)

    @classmethod
    def constant(cls, value: int, width: int) -> Self:
        """A negative value is taken in two's complement."""
        kind, value, width = _secret_type(width), integer(value), integer(width)
        if value >> width not in (0, -1):
            raise InputError(f"an int of {value.bit_length()} bits does not fit a Secret of {width}")
        return cls._constant(lambda: _constant(value % (1 << width), kind))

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
        return Secret(create("modarith.int_inverse", self.kind, self.value, modulus=_integer(modulus)))

    def _count(self, count: "Public | int") -> "Public | int":
        return (
            count.at_most(self.width) if isinstance(count, Public) else integer(count, "a Public or an int")
        )

    def __lshift__(self, count: "Public | int") -> "Secret":
        return self.bits(-self._count(count), self.width)

    def __rshift__(self, count: "Public | int") -> "Secret":
        return self.bits(self._count(count), self.width)

    def bits(self, offset: "Public | int", width: int = 1) -> "Secret":
        """`width` bits from position `offset`, with zeros beyond either end."""
        kind, width = _secret_type(width), integer(width)
        if isinstance(offset, Public):
            return self._bits_from(offset, width)
        offset = max(-MAX_WIDTH, min(integer(offset, "a Public or an int"), MAX_WIDTH))
        amount = ir.IntegerAttr.get(ir.IntegerType.get_signed(32), offset)
        return Secret(create("modarith.bits", kind, self.value, offset=amount))

    def _bits_from(self, offset: "Public", width: int) -> "Secret":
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
    def from_mask(cls, mask: "Public") -> Self:
        """In lane i, bit i of a C argument."""
        return cls(create("modarith.from_mask", _secret_type(1), Public.of(mask).value))

    def to_mask(self) -> "Public":
        """Declassifies a bit of each lane, for a C result."""
        return Public(create("modarith.to_mask", current().word, self.value))

    def declassify(self) -> "Public":
        """The low 32 bits, for variable-time code in one lane."""
        return Public(create("modarith.declassify", current().word, self.bits(0, 32).value))


def _secret(value: Any) -> Secret:
    if not isinstance(value, Secret):
        raise InputError(f"expected a Secret, not {type(value).__name__}")
    return value


class Element(Traced):
    """An element of the field. Python integers stand for constants."""

    @classmethod
    def of(cls, value: "Element | int") -> "Element":
        if isinstance(value, Element):
            return value
        number = integer(value, "an Element or an int")
        return cls._constant(lambda: _constant(number % current().p, current().element))

    @classmethod
    def encode(cls, integer: Secret) -> Self:
        """The residue of the integer's low bits, as many as p has. In GF(p^m), of each coefficient's."""
        program = current()
        if _secret(integer).width > program.integer_bits and places.is_users(sys._getframe(1)):
            warnings.warn(
                f"Element.encode keeps the low {program.integer_bits} of this Secret's {integer.width} bits: "
                "use Element.reduce to take them all, or bits() to drop the rest",
                stacklevel=2,
            )
        return cls(create("modarith.encode", program.element, integer.bits(0, program.integer_bits).value))

    @classmethod
    def reduce(cls, integer: Secret) -> "Element":
        """An integer of any width, modulo p."""
        p, size = current().p, current().p.bit_length()
        offsets = range(0, _secret(integer).width, size)
        terms = (cls.encode(integer.bits(offset, size)) * pow(2, offset, p) for offset in offsets)
        return sum(terms, next(terms))

    def decode(self) -> Secret:
        """The integer in [0, p). In GF(p^m), coefficient i lies at bit 32 i, or 64 i if p needs that."""
        return Secret(create("modarith.decode", _secret_type(current().integer_bits), self.value))

    def __add__(self, other: "Element | int") -> Self:
        return self._apply("modarith.add", Element.of(other))

    def __sub__(self, other: "Element | int") -> Self:
        return self._apply("modarith.sub", Element.of(other))

    def __rsub__(self, other: int) -> "Element":
        return Element.of(other) - self

    def __mul__(self, other: "Element | int") -> Self:
        return self._apply("modarith.mul", Element.of(other))

    def __radd__(self, other: int) -> Self:
        return self + other

    def __rmul__(self, other: int) -> Self:
        return self * other

    def __truediv__(self, other: "Element | int") -> Self:
        """Times the inverse, with 1/0 = 0."""
        from pmns.library import invert  # The library is written with these values.

        if isinstance(other, Element):
            return self * invert(other)
        return self * pow(integer(other, "an Element or an int"), current().p - 2, current().p)

    def __rtruediv__(self, other: int) -> "Element":
        return Element.of(other) / self

    def __neg__(self) -> Self:
        return self._apply("modarith.neg")

    def __pow__(self, exponent: int) -> "Element":
        """Unrolled; `pmns.library.power` loops over a long exponent."""
        if isinstance(exponent, Traced) or (exponent := integer(exponent)) < 0:
            raise InputError("** takes a non-negative int: pmns.library has invert and secret_power")
        if exponent < 2:
            return self if exponent else Element.of(1)
        result: Element = self
        for bit in f"{exponent:b}"[1:]:
            result = result._apply("modarith.square")
            result = result * self if bit == "1" else result
        return result

    def randomize(self, random: Secret) -> Self:
        """The same element in another form. It needs `randomize=`, and a byte for each coefficient."""
        return self._apply("modarith.randomize", _secret(random))

    def frobenius(self, power: int = 1) -> "Element":
        """This to the p^power."""
        count = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), integer(power) % current().degree)
        return Element(create("modarith.frobenius", current().element, self.value, power=count))

    def times_base(self, other: "Element") -> Self:
        """This times the constant coefficient of `other`, which is cheaper than a product."""
        return self._apply("modarith.mul_base", Element.of(other))

    def is_zero(self) -> Secret:
        """Right for every redundant form of zero."""
        return self.decode().is_zero()

    def equals(self, other: "Element | int") -> Secret:
        return (self - other).is_zero()


class Public(Traced):
    """A 64-bit integer that loops and addresses may depend on."""

    @classmethod
    def of(cls, value: "Public | int") -> "Public":
        if isinstance(value, Public):
            return value
        number = integer(value, "a Public or an int")
        if not -(2**63) <= number < 2**64:
            raise InputError(f"an int of {number.bit_length()} bits does not fit a Public, which has 64")
        signed = number - (number >> 63 > 0) * 2**64
        return cls._constant(lambda: create("arith.constant", current().word, value=word_attribute(signed)))

    def __add__(self, other: "Public | int") -> Self:
        return self._apply("arith.addi", Public.of(other))

    def __sub__(self, other: "Public | int") -> Self:
        return self._apply("arith.subi", Public.of(other))

    def __rsub__(self, other: int) -> "Public":
        return Public.of(other) - self

    def __mul__(self, other: "Public | int") -> Self:
        return self._apply("arith.muli", Public.of(other))

    def __and__(self, other: "Public | int") -> Self:
        return self._apply("arith.andi", Public.of(other))

    def __or__(self, other: "Public | int") -> Self:
        return self._apply("arith.ori", Public.of(other))

    def __xor__(self, other: "Public | int") -> Self:
        return self._apply("arith.xori", Public.of(other))

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def __neg__(self) -> "Public":
        return 0 - self

    def __lshift__(self, count: "Public | int") -> Self:
        return self._apply("arith.shli", Public.of(count))

    def __rlshift__(self, other: int) -> "Public":
        return Public.of(other) << self

    def __rrshift__(self, other: int) -> "Public":
        if integer(other) < 0:
            raise InputError(">> on a Public is logical, so it cannot shift a negative int")
        return Public.of(other) >> self

    def __rshift__(self, count: "Public | int") -> Self:
        """Logical."""
        return self._apply("arith.shrui", Public.of(count))

    def at_most(self, limit: "Public | int") -> Self:
        return self._apply("arith.minui", Public.of(limit))

    def groups_of(self, size: int) -> Self:
        """The quotient by a power of two, rounded up."""
        if (size := integer(size)) < 1 or size.bit_count() != 1:
            raise InputError(f"a group's size must be a power of two, not {size}")
        return (self + (size - 1)) >> (size.bit_length() - 1)


class Pointer(Traced):
    def advance(self, count: Public | int, kind: ir.Type, within: int | None = None) -> "Pointer":
        """With `within`, the pass `verify-kernel` requires `count` to be below that."""
        attributes = {"element": ir.TypeAttr.get(kind)}
        if within is not None:
            attributes["modarith.within"] = word_attribute(within)
        return Pointer(
            create("modarith.advance", self.kind, self.value, Public.of(count).value, **attributes)
        )

    def __add__(self, count: Public | int) -> "Pointer":
        """Counts bytes."""
        return self.advance(count, ir.IntegerType.get_signless(8))

    def load(self) -> Element:
        return Element(create("modarith.load", current().element, self.value))

    def store(self, value: Element | Secret) -> None:
        operation("modarith.store", [], [value.value, self.value])
