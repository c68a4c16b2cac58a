"""Jacobian coordinates on a short Weierstrass model, which every curve has.

(X, Y, Z) stands for (X/Z^2, Y/(2 Z^3)): keeping twice the usual Y spares each doubling three additions.
The identity is any point with Z = 0. Formula names are those of the Explicit-Formulas Database.
"""

from dataclasses import dataclass
from typing import Self

from pmns.base.numbers import inverse
from pmns.library.group import Addend, Group, Point
from pmns.trace import Array, Element, Public, Secret, function, repeat, select

Pair = tuple[Element, Element]


class Jacobian(Group):
    @property
    def is_always_complete(self) -> bool:
        return False

    @property
    def a(self) -> Element | None:
        """The model's coefficient, unless it is 0."""
        a = self.curve.weierstrass().a
        return Element.of(a) if a else None

    def from_affine(self, x: Element, y: Element) -> Point:
        curve, z = self.curve, Element.of(1)
        if curve.form == "edwards":
            # The Montgomery point is ((1 + y) x : 1 + y : (1 - y) x). That is (0 : 2 : 0) for the
            # identity, as it should be, but all zero for (0, -1), whose image is (0, 0).
            x, y, z = (1 + y) * x, 1 + y, select((1 + y).is_zero(), z, (1 - y) * x)
            x, y = x * z, y * z**2
        if curve.form != "weierstrass":
            model = curve.montgomery()
            scale = inverse(model.b, curve.p)
            x, y = (x + z**2 * (model.a * inverse(3, curve.p))) * scale, y * scale
        return x, 2 * y, z

    def to_projective(self, point: Point) -> tuple[Element, Element, Element]:
        curve, twice_z = self.curve, 2 * point[2]
        x, y, z = point[0] * twice_z, point[1], point[2] ** 2 * twice_z
        if curve.form != "weierstrass":
            model = curve.montgomery()
            x, y = x * model.b - z * (model.a * inverse(3, curve.p)), y * model.b
        if curve.form != "edwards":
            return x, y, z
        # The Edwards point is (u/v, (u - 1)/(u + 1)), but for the images of infinity and (0, 0).
        zero, one = Element.of(0), Element.of(1)
        general = x * (x + z), y * (x - z), y * (x + z)
        return select(z.is_zero(), (zero, one, one), select(x.is_zero(), (zero, -one, one), general))

    def is_identity(self, point: Point) -> Secret:
        return point[2].is_zero()

    def double(self, point: Point, times: int) -> Point:
        return _double(self.a, point, Public.of(times))

    def add(self, point: Point, addend: Addend, complete: bool) -> Point:
        if complete:
            return _add_any(self.a, point, addend)
        return _chord(point, addend)[0]

    def addend(self, point: Point) -> Addend:
        return point

    def from_addend(self, addend: Addend) -> Point:
        return tuple(map(Element.of, addend))

    def constant_addend(self, point: tuple[int, int]) -> tuple[int, ...]:
        image = self.curve.to_weierstrass(point)
        assert image is not None
        return image[0], 2 * image[1]

    def negate(self, addend: Addend) -> Addend:
        return addend[0], -addend[1], addend[2]


@dataclass(frozen=True, eq=False)
class CommonZ(Jacobian):
    """A point's odd multiples with one Z, and the isomorphic curve on which they are therefore affine.

    Additions then cost what they would after an inversion. The chord does not involve the coefficients,
    and a doubling needs only a Z^4.
    """

    xs: Array[Element]
    ys: Array[Element]
    z: Element
    scaled_a: Element | None

    @classmethod
    def of(cls, group: Jacobian, point: Point, count: int) -> Self:
        """P, 3P and so on, for a point whose order is a prime above 2 `count`."""
        xs, ys, factors = (Array.elements(count) for _ in range(3))
        *twice, z = group.double(point, 1)
        xs[0], ys[0] = _rescale((point[0], point[1]), point[1])

        def extend(i: Public, state: Pair) -> Pair:
            """Meloni's addition of points with one Z, 4M + 2S. It multiplies that Z by 2h."""
            x, y = state
            h, r = xs[i] - x, ys[i] - y
            factors[i] = 2 * h
            square = (2 * h) ** 2
            near, far = x * square, xs[i] * square
            lift = y * (far - near)
            xs[i + 1] = x3 = r**2 - near - far
            ys[i + 1] = 2 * (r * (near - x3) - lift)
            return near, 2 * lift

        def align(i: Public, scale: Element) -> Element:
            index = count - 2 - i
            scale = scale * factors[index]
            xs[index], ys[index] = _rescale((xs[index], ys[index]), scale)
            return scale

        repeat(count - 1, extend, (twice[0], twice[1]))
        z, a = z * repeat(count - 1, align, Element.of(1)), group.a
        return cls(group.curve, xs, ys, z, None if a is None else a * z**4)

    @property
    def a(self) -> Element | None:
        return self.scaled_a

    def restore(self, point: Point) -> Point:
        """The same point on the first curve."""
        return point[0], point[1], point[2] * self.z


def _rescale(point: Pair, factor: Element) -> Pair:
    """X and Y once Z is multiplied by `factor`."""
    square = factor**2
    return point[0] * square, point[1] * (square * factor)


@function
def _double(a: Element | None, point: Point, times: Public) -> Point:
    """Cohen, Miyaji and Ono's repeated doubling, which keeps w = a Z^4: 4M + 4S each, or 3M + 4S if a = 0.

    A point of order 2 gets Z = 0.
    """

    def once(_: Public, state: Point) -> Point:
        x, y, z, *factors = state
        yy, slope = y**2, 3 * x**2
        w = factors[0] * factors[1] if factors else Element.of(0)
        s, yyyy, new_z, slope = x * yy, yy**2, y * z, slope + w
        x3 = slope**2 - 2 * s
        return x3, 2 * (slope * (s - x3)) - yyyy, new_z, *((w, yyyy) if factors else ())

    return repeat(times, once, point if a is None else (*point, a, point[2] ** 4))[:3]


@function
def _chord(point: Point, addend: Addend) -> tuple[Point, Element]:
    """add-2007-bl: 12M + 4S, or 8M + 3S if Z2 = 1. Also the slope's numerator.

    Opposite points give Z = 0, rightly. Equal ones give Z = 0 and a numerator of 0.
    """
    (x1, y1, z1), (x2, y2, z2) = point, addend
    zz1, zz2 = z1**2, z2**2
    u, s = x1 * zz2, y1 * (z2 * zz2)
    cube, h = z1 * zz1, x2 * zz1 - u
    r, square = y2 * cube - s, (2 * h) ** 2
    j, v, z3 = h * square, u * square, z1 * z2 * (2 * h)
    x3 = r**2 - j - 2 * v
    return (x3, 2 * (r * (v - x3) - s * j), z3), r


@function
def _add_any(a: Element | None, first: Point, addend: Addend) -> Point:
    total, numerator = _chord(first, addend)
    total = select(total[2].is_zero() & numerator.is_zero(), _double(a, first, Public.of(1)), total)
    second = tuple(map(Element.of, addend))
    if isinstance(addend[2], Element):
        total = select(second[2].is_zero(), first, total)
    return select(first[2].is_zero(), second, total)
