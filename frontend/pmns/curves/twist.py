"""A curve y^2 = x^3 + b over GF(p^2), on which a pairing's group G2 lies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from flint import fq_default

from pmns.base.fields import Field
from pmns.base.reference import flint_field
from pmns.curves.chords import ChordLaw
from pmns.curves.curve import Curve, Encoding, Form

Pair = tuple[int, int]
"""The coefficients of c0 + c1 u, each in [0, p)."""
TwistPoint = tuple[fq_default, fq_default] | None


def coefficients(value: fq_default) -> Pair:
    low, high = value.to_list()
    return int(low), int(high)


@dataclass(frozen=True)
class Twist(ChordLaw[fq_default]):
    """It has the attributes of a `Curve`, with FLINT's elements of GF(p^2) in place of integers."""

    name: str
    field: Field
    b_coefficients: Pair
    order: int
    """The order of G2, which does not divide the cofactor."""
    cofactor: int
    generator_coefficients: tuple[Pair, Pair] | None
    encoding: Encoding
    untwist: Pair
    """The s with b = s times the b of the curve over GF(p): xi for an M twist, and 1/xi for a D twist."""

    form: ClassVar[Form] = "weierstrass"
    rfc7748: ClassVar[None] = None
    a = 0

    @property
    def p(self) -> int:
        return self.field.p

    def element(self, value: Pair) -> fq_default:
        return flint_field(self.field)(list(value))

    @cached_property
    def b(self) -> fq_default:
        return self.element(self.b_coefficients)

    @cached_property
    def generator(self) -> TwistPoint:
        if self.generator_coefficients is None:
            return None
        x, y = map(self.element, self.generator_coefficients)
        return x, y

    @cached_property
    def psi(self) -> tuple[fq_default, fq_default]:
        """(c, d) of the endomorphism psi(x, y) = (c x^p, d y^p), which multiplies G2 by p.

        It maps to the curve over GF(p), applies Frobenius's map there, and maps back.
        """
        root = self.element(self.untwist).inverse() ** ((self.p - 1) // 6)
        return root**2, root**3

    def contains(self, point: TwistPoint) -> bool:
        return point is None or bool(point[1] ** 2 == point[0] ** 3 + self.b)

    def add(self, first: TwistPoint, second: TwistPoint) -> TwistPoint:
        return self._chord(first, second)

    def multiply(self, k: int, point: TwistPoint) -> TwistPoint:
        """[k]point, for any integer k."""
        return self._multiple(k, point)

    def weierstrass(self) -> Self:
        return self

    def to_weierstrass(self, point: TwistPoint) -> TwistPoint:
        return point

    from_weierstrass = to_weierstrass

    def with_x(self, x: fq_default) -> list[tuple[fq_default, fq_default]]:
        """The points with this x, in order of y's coefficients, highest degree first."""
        square = x**3 + self.b
        if not square.is_square():
            return []
        root = square.sqrt()
        roots = {coefficients(y)[::-1]: y for y in (root, -root)}
        return [(x, roots[key]) for key in sorted(roots)]

    def points(self) -> Iterator[tuple[fq_default, fq_default]]:
        """One point for each x that has any, in order of x's coefficients, highest degree first."""
        for number in range(self.p**2):
            yield from self.with_x(self.element((number % self.p, number // self.p)))[:1]

    def reduce(self, value: fq_default) -> fq_default:
        return value

    def divide(self, numerator: fq_default, denominator: fq_default) -> fq_default:
        return numerator / denominator


AnyCurve = Curve | Twist
"""What the curve functions are traced for."""
