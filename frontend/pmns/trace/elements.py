"""Field elements."""

import functools
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar, cast

from flint import fq_default

from pmns import curves
from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.numbers import inverse
from pmns.ir import types
from pmns.trace import places
from pmns.trace.program import create, current
from pmns.trace.secrets import Secret
from pmns.trace.values import Traced, constant, integer

Own = TypeVar("Own", bound="Element")


def prime_field(prime: int | str) -> Field:
    """GF(p), for a prime in any spelling of `--field`, such as "P-256.order"."""
    return Field(curves.parse_modulus(prime) if isinstance(prime, str) else prime)


def field_or_default(field: Field | None) -> Field:
    if not isinstance(field, Field | None):
        raise InputError(f"expected a Field, not {type(field).__name__}: prime_field() makes one")
    return field or current().field


def _secret(value: Any) -> Secret:
    if not isinstance(value, Secret):
        raise InputError(f"expected a Secret, not {type(value).__name__}")
    return value


def _small(number: int) -> ir.Attribute:
    return ir.IntegerAttr.get(ir.IntegerType.get_signless(32), number)


def _yields_to_towers(method: Callable[[Own, Any], Own]) -> Callable[[Own, Any], Own]:
    """Lets an element of a field above take the operation over."""

    @functools.wraps(method)
    def operate(self: Own, other: Any) -> Any:
        return NotImplemented if isinstance(other, Compound) else method(self, other)

    return operate


class Compound:
    """An element of a field that the tracer builds on another."""


class Element(Traced):
    """An element of a field. Python integers stand for constants, and so do FLINT's `fq_default`s.

    Where a method takes a `field`, the default is the one that is being compiled.
    """

    @property
    def field(self) -> Field:
        return cast(Field, types.field_of(self.kind))

    @classmethod
    def of(cls, value: "Element | int", field: Field | None = None) -> "Element":
        """A constant. An element stays as it is, and must be in `field` if that is given."""
        if isinstance(value, Element):
            if field is not None and value.field != field_or_default(field):
                raise InputError(
                    f"expected an element of {field}, not of {value.field}: "
                    "Element.reduce(x.decode(), field) takes its integer to another field"
                )
            return value
        own = field_or_default(field)
        if isinstance(value, fq_default):
            coefficients = [int(each) for each in value.to_list()]
            return cls.from_coefficients(coefficients if any(coefficients[1:]) else coefficients[:1], own)
        number = integer(value, "an Element or an int")
        return cls._constant(lambda: constant(number % own.p, types.element(own)))

    @classmethod
    def from_coefficients(cls, parts: Sequence["Element | int"], field: Field | None = None) -> "Element":
        """From elements of GF(p) or ints, lowest degree first. Any that are left out are 0."""
        own = field_or_default(field)
        if len(parts) > own.degree:
            raise InputError(f"{len(parts)} coefficients are too many for degree {own.degree}")
        kind, padded = types.element(own), [*parts, *[0] * (own.degree - len(parts))]
        if own.degree > 1 and any(isinstance(part, Element) for part in parts):
            values = [cls.of(part, own.base).value for part in padded]
            return cls(create("modarith.from_coefficients", kind, *values))
        if len(parts) < 2:
            return cls.of(padded[0], own)
        # Through its integer, a constant needs no system for GF(p).
        whole = sum(
            integer(part, "an Element or an int") % own.p << i * own.stride for i, part in enumerate(parts)
        )
        return cls._constant(
            lambda: create("modarith.encode", kind, Secret.constant(whole, own.integer_bits).value)
        )

    def coefficients(self) -> tuple["Element", ...]:
        """In GF(p), lowest degree first."""
        if self.field.degree == 1:
            return (self,)
        kind = types.element(self.field.base)
        return tuple(
            Element(create("modarith.coefficient", kind, self.value, index=_small(i)))
            for i in range(self.field.degree)
        )

    @classmethod
    def encode(cls, integer: Secret, field: Field | None = None) -> Self:
        """The residue of the integer's low bits, as many as p has. In GF(p^m), of each coefficient's."""
        field = field_or_default(field)
        if _secret(integer).width > field.integer_bits and places.is_users(sys._getframe(1)):
            warnings.warn(
                f"Element.encode keeps the low {field.integer_bits} of this Secret's {integer.width} bits: "
                "use Element.reduce to take them all, or bits() to drop the rest",
                stacklevel=2,
            )
        return cls(create("modarith.encode", types.element(field), integer.bits(0, field.integer_bits).value))

    @classmethod
    def reduce(cls, integer: Secret, field: Field | None = None) -> "Element":
        """An integer of any width, modulo p."""
        p = field_or_default(field).p
        size = p.bit_length()
        offsets = range(0, _secret(integer).width, size)
        terms = (cls.encode(integer.bits(offset, size), field) * pow(2, offset, p) for offset in offsets)
        return sum(terms, next(terms))

    def decode(self) -> Secret:
        """The integer in [0, p). In GF(p^m), coefficient i lies at bit i times `field.stride`."""
        return Secret(create("modarith.decode", Secret.type(self.field.integer_bits), self.value))

    def like(self, other: "Element | int") -> "Element":
        """`other`, as an element of the same field."""
        return Element.of(other, self.field)

    @_yields_to_towers
    def __add__(self, other: "Element | int") -> Self:
        return self._apply("modarith.add", self.like(other))

    @_yields_to_towers
    def __sub__(self, other: "Element | int") -> Self:
        return self._apply("modarith.sub", self.like(other))

    def __rsub__(self, other: int) -> "Element":
        return self.like(other) - self

    @_yields_to_towers
    def __mul__(self, other: "Element | int") -> Self:
        return self._apply("modarith.mul", self.like(other))

    def __radd__(self, other: int) -> Self:
        return self + other

    def __rmul__(self, other: int) -> Self:
        return self * other

    @_yields_to_towers
    def __truediv__(self, other: "Element | int") -> Self:
        """Times the inverse, with 1/0 = 0."""
        if isinstance(other, fq_default):
            return self * self.like(other if other.is_zero() else other.inverse())
        if isinstance(other, Element):
            return self * cast(Element, current().invert(self.like(other)))
        return self * inverse(integer(other, "an Element or an int"), self.field.p)

    def __rtruediv__(self, other: int) -> "Element":
        return self.like(other) / self

    def __neg__(self) -> Self:
        return self._apply("modarith.neg")

    def __pow__(self, exponent: int) -> "Element":
        """Unrolled; `pmns.library.power` loops over a long exponent."""
        if isinstance(exponent, Traced) or (exponent := integer(exponent)) < 0:
            raise InputError("** takes a non-negative int: pmns.library has invert and secret_power")
        if exponent < 2:
            return self if exponent else self.like(1)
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
        count = _small(integer(power) % self.field.degree)
        return Element(create("modarith.frobenius", self.kind, self.value, power=count))

    def times_base(self, other: "Element") -> Self:
        """This times an element of GF(p), or the constant coefficient of one of its own field."""
        if isinstance(other, Element) and other.field == self.field.base:
            other = Element.from_coefficients([other], self.field)
        return self._apply("modarith.mul_base", self.like(other))

    def is_zero(self) -> Secret:
        """Right for every redundant form of zero."""
        return self.decode().is_zero()

    def equals(self, other: "Element | int") -> Secret:
        return (self - other).is_zero()
