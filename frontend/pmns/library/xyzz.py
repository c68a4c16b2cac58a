"""(X, Y, ZZ, ZZZ), which stands for (X/ZZ, Y/ZZZ) with ZZ^3 = ZZZ^2, on a curve's short Weierstrass model.

Adding an affine point is cheapest in these coordinates. Formula names are those of the Explicit-Formulas
Database.
"""

from dataclasses import dataclass
from typing import Any

from pmns.curves import AnyCurve, Twist
from pmns.curves.twist import coefficients
from pmns.library.group import Addend, Point
from pmns.trace import Element, function, repeat


@dataclass(frozen=True)
class Xyzz:
    """An `Accumulator` whose addends are the coefficients of x, and then those of y."""

    curve: AnyCurve

    @property
    def step_cost(self) -> float:
        return 11.5 if self.curve.field.degree == 1 else 30

    def constant_addend(self, point: tuple[Any, Any] | None) -> tuple[int, ...]:
        image = self.curve.to_weierstrass(point)
        assert image is not None
        if isinstance(self.curve, Twist):
            return *coefficients(image[0]), *coefficients(image[1])
        return image

    def negate(self, addend: Addend) -> Addend:
        degree = self.curve.field.degree
        return *addend[:degree], *(-each for each in addend[degree:])

    def affine(self, addend: Addend) -> tuple[Element, Element]:
        field = self.curve.field
        x, y = addend[: field.degree], addend[field.degree :]
        return Element.from_coefficients(x, field), Element.from_coefficients(y, field)

    def from_constant(self, addend: Addend) -> Point:
        x, y = self.affine(addend)
        return x, y, x.like(1), x.like(1)

    def add_constant(self, point: Point, addend: Addend) -> Point:
        return (_shared_add if isinstance(self.curve, Twist) else _add)(point, self.affine(addend))

    def double(self, point: Point, times: int) -> Point:
        return repeat(times, lambda _, each: _double(self.curve.weierstrass().a, each), point)

    def to_jacobian(self, point: Point) -> Point:
        x, y, zz, zzz = point
        return x * zz, 2 * (y * zzz), zz


def _add(point: Point, addend: Addend) -> Point:
    """madd-2008-s: 8M + 2S. Opposite points give ZZ = 0, rightly, but so do equal ones."""
    (x1, y1, zz, zzz), (x2, y2) = point, addend
    h, r = zz * x2 - x1, zzz * y2 - y1
    hh, rr = h**2, r**2
    hhh, v, zz = h * hh, x1 * hh, zz * hh
    x3, zzz = rr - hhh - 2 * v, zzz * hhh
    return x3, r * (v - x3) - y1 * hhh, zz, zzz


_shared_add = function(_add)
"""Over GF(p^2) a call costs little beside a second copy."""


@function
def _double(a: int, point: Point) -> Point:
    """dbl-2008-s-1: 6M + 4S, and a product by a."""
    x, y, zz, zzz = point
    u = 2 * y
    uu, slope = u**2, 3 * x**2 + a * zz**2
    uuu, s = u * uu, x * uu
    x3 = slope**2 - 2 * s
    return x3, slope * (s - x3) - uuu * y, uu * zz, uuu * zzz
