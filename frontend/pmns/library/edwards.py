"""Extended coordinates (X, Y, Z, T), with T = XY/Z, on a twisted Edwards curve whose law is complete.

The formulas are from Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited".
An addend is (X, Y, dT, Z).
"""

from pmns.base.numbers import inverse
from pmns.curves import Curve
from pmns.library.field import is_square
from pmns.library.group import Addend, Group, Point
from pmns.trace import Element, Secret, function, repeat


def has_complete_law(curve: Curve) -> bool:
    return curve.form == "edwards" and is_square(curve.a, curve.p) and not is_square(curve.b, curve.p)


class Extended(Group):
    @property
    def is_always_complete(self) -> bool:
        return True

    def from_affine(self, x: Element, y: Element) -> Point:
        return x, y, Element.of(1), x * y

    def to_projective(self, point: Point) -> tuple[Element, Element, Element]:
        return point[0], point[1], point[2]

    def is_identity(self, point: Point) -> Secret:
        return point[1].equals(point[2])

    def double(self, point: Point, times: int) -> Point:
        return _double(self.curve.a, point[:3], times)

    def add(self, point: Point, addend: Addend, complete: bool) -> Point:
        return _add(self.curve, point, addend)

    def addend(self, point: Point) -> Addend:
        x, y, z, t = point
        return x, y, t * self.curve.b, z

    def from_addend(self, addend: Addend) -> Point:
        x, y, dt, z = map(Element.of, addend)
        return x, y, z, dt * inverse(self.curve.b, self.curve.p)

    def constant_addend(self, point: tuple[int, int]) -> tuple[int, ...]:
        return *point, self.curve.b * point[0] * point[1]

    def negate(self, addend: Addend) -> Addend:
        return -addend[0], addend[1], -addend[2], addend[3]


@function
def _double(a: int, point: Point, times: int) -> Point:
    """3M + 4S each, and one more product for the last T."""

    def once(value: Point) -> Point:
        x, y, z = value
        xx, yy = x**2, y**2
        cross, zz = (x + y) ** 2, z**2
        e, g, h = xx + yy - cross, -a * xx - yy, -a * xx + yy
        f = g + 2 * zz
        return e * f, g * h, f * g, e * h

    return once(repeat(times - 1, lambda _, value: once(value)[:3], point))


@function
def _add(curve: Curve, point: Point, addend: Addend) -> Point:
    """8M if a = -1, else 9M and a product by a."""
    (x1, y1, z1, t1), (x2, y2, dt2, z2) = point, addend
    c, d = t1 * dt2, z1 * z2
    if curve.a == curve.p - 1:
        minus, plus = (y1 - x1) * (y2 - x2), (y1 + x1) * (y2 + x2)
        e, h, c, d = plus - minus, plus + minus, 2 * c, 2 * d
    else:
        xx, yy = x1 * x2, y1 * y2
        e, h = (x1 + y1) * (x2 + y2) - xx - yy, yy - curve.a * xx
    f, g = d - c, d + c
    return e * f, g * h, f * g, e * h
