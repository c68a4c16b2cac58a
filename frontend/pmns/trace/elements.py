"""Field elements."""

import sys
import warnings
from typing import Any, Self, cast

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


class Element(Traced):
    """An element of a field. Python integers stand for constants.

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
        number, own = integer(value, "an Element or an int"), field_or_default(field)
        return cls._constant(lambda: constant(number % own.p, types.element(own)))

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
        """The integer in [0, p). In GF(p^m), coefficient i lies at bit 32 i, or 64 i if p needs that."""
        return Secret(create("modarith.decode", Secret.type(self.field.integer_bits), self.value))

    def like(self, other: "Element | int") -> "Element":
        """`other`, as an element of the same field."""
        return Element.of(other, self.field)

    def __add__(self, other: "Element | int") -> Self:
        return self._apply("modarith.add", self.like(other))

    def __sub__(self, other: "Element | int") -> Self:
        return self._apply("modarith.sub", self.like(other))

    def __rsub__(self, other: int) -> "Element":
        return self.like(other) - self

    def __mul__(self, other: "Element | int") -> Self:
        return self._apply("modarith.mul", self.like(other))

    def __radd__(self, other: int) -> Self:
        return self + other

    def __rmul__(self, other: int) -> Self:
        return self * other

    def __truediv__(self, other: "Element | int") -> Self:
        """Times the inverse, with 1/0 = 0."""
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
        count = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), integer(power) % self.field.degree)
        return Element(create("modarith.frobenius", self.kind, self.value, power=count))

    def times_base(self, other: "Element") -> Self:
        """This times the constant coefficient of `other`, which is cheaper than a product."""
        return self._apply("modarith.mul_base", self.like(other))

    def is_zero(self) -> Secret:
        """Right for every redundant form of zero."""
        return self.decode().is_zero()

    def equals(self, other: "Element | int") -> Secret:
        return (self - other).is_zero()
