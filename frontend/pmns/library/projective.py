"""Projective coordinates on y^2 = x^3 + b, where (X, Y, Z) is (X/Z, Y/Z) and the identity is (0, 1, 0).

The formulas are from Renes, Costello and Batina, "Complete addition formulas for prime order elliptic
curves". They are right for every pair of points if the curve has no point of order 2.
"""

from pmns.curves import AnyCurve
from pmns.library.group import Addend, Group, Point
from pmns.trace import Element, Secret, function, repeat


def has_projective_law(curve: AnyCurve) -> bool:
    return curve.form == "weierstrass" and curve.a == 0 and curve.order * curve.cofactor % 2 == 1


class Projective(Group):
    @property
    def is_always_complete(self) -> bool:
        return True

    def from_affine(self, x: Element, y: Element) -> Point:
        return x, y, x.like(1)

    def to_projective(self, point: Point) -> tuple[Element, Element, Element]:
        return point[0], point[1], point[2]

    def is_identity(self, point: Point) -> Secret:
        return point[2].is_zero()

    def double(self, point: Point, times: int) -> Point:
        return _double(self.curve, point, times)

    def add(self, point: Point, addend: Addend, complete: bool) -> Point:
        return _add(self.curve, point, addend)

    def addend(self, point: Point) -> Addend:
        return point

    def from_addend(self, addend: Addend) -> Point:
        return tuple(map(self.element, addend))

    def negate(self, addend: Addend) -> Addend:
        return addend[0], -addend[1], addend[2]


def doubling(curve: AnyCurve, point: Point) -> tuple[Point, Element, Element]:
    """4M + 4S, in two rounds of four. Also 2 Y Z and Y^2 - 3 b Z^2, which the tangent has as coefficients."""
    x, y, z = point
    yy, w = y**2, z**2 * (3 * curve.b)
    twice_y, twice_w = 2 * y, 2 * w
    thrice_w = twice_w + w
    new_x, new_y = x * twice_y * (yy - thrice_w), (yy + thrice_w) ** 2 - 3 * twice_w**2
    return (new_x, new_y, 4 * yy * (h := twice_y * z)), h, yy - w


@function
def _double(curve: AnyCurve, point: Point, times: int) -> Point:
    return repeat(times, lambda _, value: doubling(curve, value)[0], point)


@function
def _add(curve: AnyCurve, point: Point, addend: Addend) -> Point:
    """12M, and two products by 3b."""
    (x1, y1, z1), (x2, y2, z2) = point, addend
    xx, yy, zz = x1 * x2, y1 * y2, z1 * z2
    xy = (x1 + y1) * (x2 + y2) - xx - yy
    yz = (y1 + z1) * (y2 + z2) - yy - zz
    xz = (x1 + z1) * (x2 + z2) - xx - zz
    w, v, t = zz * (3 * curve.b), xz * (3 * curve.b), 3 * xx
    plus, minus = yy + w, yy - w
    return xy * minus - yz * v, plus * minus + v * t, yz * plus + xy * t
