"""G2 and the optimal ate pairing as the textbooks define them, from a manifest's numbers alone.

This shares nothing with the code that is compiled, so that a slip in either shows. It has no tower, no
projective coordinates and no sparse line, and its final power is one plain exponentiation.
"""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from flint import fmpz_mod_poly_ctx, fq_default_ctx, fq_default_poly_ctx

from pmns.abi.manifest import PairingEntry
from pmns.curves import Curve, Point

Pair = tuple[int, int]
G2Affine = tuple[Pair, Pair]
G2Point = G2Affine | None
"""Plain integers, which need not be below p. None is the point at infinity."""

_Flint = tuple[Any, Any] | None
"""A point of y^2 = x^3 + b, with coordinates in any of FLINT's fields."""


def _field(p: int, modulus: Sequence[int]) -> Any:
    return fq_default_ctx(modulus=fmpz_mod_poly_ctx(p)(list(modulus)), check_prime=False)


def _slope(first: tuple[Any, Any], second: tuple[Any, Any]) -> Any:
    """Of the chord or the tangent, or None if that is vertical."""
    (x1, y1), (x2, y2) = first, second
    if x1 != x2:
        return (y2 - y1) / (x2 - x1)
    return None if (y1 + y2).is_zero() else 3 * x1 * x1 / (2 * y1)


def _sum(first: _Flint, second: _Flint) -> _Flint:
    if first is None or second is None:
        return first or second
    if (slope := _slope(first, second)) is None:
        return None
    x = slope * slope - first[0] - second[0]
    return x, slope * (first[0] - x) - first[1]


def _negative(point: _Flint) -> _Flint:
    return point and (point[0], -point[1])


class G2:
    """The twist y^2 = x^3 + b over GF(p^2)."""

    def __init__(self, curve: Curve, entry: PairingEntry) -> None:
        self.p, self.order, self.cofactor = curve.p, curve.order, int(entry.g2.cofactor)
        self.encoding = entry.g2.encoding
        self._of = _field(curve.p, [-int(entry.beta), 0, 1])
        self.b = self.element(entry.g2.b)
        (x0, x1), (y0, y1) = entry.g2.generator
        self.generator: G2Affine = (int(x0), int(x1)), (int(y0), int(y1))
        self._multiple = cache(self._double_and_add)

    def element(self, pair: Pair) -> Any:
        return self._of([int(c) for c in pair])

    @staticmethod
    def pair(element: Any) -> Pair:
        low, high = map(int, element.to_list())
        return low, high

    def _lift(self, point: G2Point) -> _Flint:
        return point and (self.element(point[0]), self.element(point[1]))

    def _lower(self, point: _Flint) -> G2Point:
        return point and (self.pair(point[0]), self.pair(point[1]))

    def contains(self, point: G2Point) -> bool:
        lifted = self._lift(point)
        return lifted is None or (self._lower(lifted) == point and lifted[1] ** 2 == lifted[0] ** 3 + self.b)

    def add(self, first: G2Point, second: G2Point) -> G2Point:
        return self._lower(_sum(self._lift(first), self._lift(second)))

    def multiply(self, k: int, point: G2Point) -> G2Point:
        return self._multiple(k, point)

    def _double_and_add(self, k: int, point: G2Point) -> G2Point:
        base, total = _negative(self._lift(point)) if k < 0 else self._lift(point), None
        for bit in f"{abs(k):b}":
            total = _sum(_sum(total, total), base if bit == "1" else None)
        return self._lower(total)

    def with_x(self, x: Pair) -> list[G2Affine]:
        square = self.element(x) ** 3 + self.b
        roots = [square.sqrt(), -square.sqrt()] if square.is_square() else []
        return [(x, y) for y in sorted(set(map(self.pair, roots)))]

    def with_y(self, y: Pair) -> list[G2Affine]:
        cubic = fq_default_poly_ctx(self._of)([self.b - self.element(y) ** 2, 0, 0, 1])
        return sorted((self.pair(x), y) for x, _ in cubic.roots())

    def random_point(self, rng: Random) -> G2Affine:
        """Any affine point, in the subgroup or not."""
        while not (points := self.with_x((rng.randrange(self.p), rng.randrange(self.p)))):
            pass
        return rng.choice(points)


class AtePairing:
    """It works in GF(p)[w] modulo the polynomial of degree 12 that w^6 = xi and u^2 = beta imply."""

    def __init__(self, curve: Curve, entry: PairingEntry) -> None:
        self.curve, self.g2, self._entry = curve, G2(curve, entry), entry
        self._xi = k, m = int(entry.xi[0]), int(entry.xi[1])
        self._of = _field(curve.p, [k * k - int(entry.beta) * m * m, *[0] * 5, -2 * k, *[0] * 5, 1])

    def coefficients(self, value: Any) -> list[int]:
        """In the order of a `gt`: those of 1, v, v^2, w, v w and v^2 w, for v = w^2, each as c0 and c1."""
        a, (k, m) = [int(c) for c in value.to_list()], self._xi
        return [c % self.curve.p for i in (0, 2, 4, 1, 3, 5) for c in (a[i] + k * a[i + 6], m * a[i + 6])]

    def _untwist(self, point: G2Affine) -> tuple[Any, Any]:
        w = self._of.gen()
        u = (w**6 - self._xi[0]) / self._xi[1]
        scale = w if self._entry.twist == "D" else w.inverse()
        x, y = (c0 + c1 * u for c0, c1 in point)
        return x * scale**2, y * scale**3

    def _line(self, first: _Flint, second: _Flint, at: tuple[int, int]) -> Any:
        """The value of the line through two points. The final power takes a vertical one to 1."""
        if first is None or second is None or (slope := _slope(first, second)) is None:
            return self._of.one()
        return at[1] - first[1] - slope * (at[0] - first[0])

    def _miller(self, n: int, q: _Flint, at: tuple[int, int]) -> tuple[Any, _Flint]:
        """Miller's function f_{n,q} at a point, and [n]q."""
        value, total = self._of.one(), q
        for bit in f"{abs(n):b}"[1:]:
            value, total = value * value * self._line(total, total, at), _sum(total, total)
            if bit == "1":
                value, total = value * self._line(total, q, at), _sum(total, q)
        return (value.inverse(), _negative(total)) if n < 0 else (value, total)

    def __call__(self, first: Point, second: G2Point) -> Any:
        """Vercauteren's "Optimal Pairings", to the manifest's power. The points must be in G1 and G2."""
        if first is None or second is None:
            return self._of.one()
        seed, q = int(self._entry.seed), self._untwist(second)
        if self._entry.family == "bls12":
            value, _ = self._miller(seed, q, first)
        else:
            value, total = self._miller(6 * seed + 2, q, first)
            once, twice = ((q[0].frobenius(n), q[1].frobenius(n)) for n in (1, 2))
            value *= self._line(total, once, first) * self._line(_sum(total, once), _negative(twice), first)
        return value ** ((self.curve.p**12 - 1) // self.curve.order * self._entry.power)


def _of_family(curve: Curve, entry: PairingEntry) -> bool:
    x = int(entry.seed)
    if entry.family == "bn":
        return curve.order == 36 * x**4 + 36 * x**3 + 18 * x**2 + 6 * x + 1 == curve.p - 6 * x**2
    return curve.order == x**4 - x**2 + 1 and 3 * (curve.p - x) == (x - 1) ** 2 * curve.order


def fault(curve: Curve, entry: PairingEntry) -> str | None:
    """The first reason why these numbers define no pairing on a valid curve, if there is one."""
    p = curve.p
    if (curve.form, curve.a) != ("weierstrass", 0) or not _of_family(curve, entry):
        return f"the curve is not the {entry.family.upper()} curve of its seed"
    if pow(entry.beta, p // 2, p) != p - 1:
        return "beta is a square"
    g2 = G2(curve, entry)
    xi = g2.element(entry.xi)
    if entry.xi[1] % p == 0 or any((xi ** ((p * p - 1) // n)).is_one() for n in (2, 3)):
        return "xi is a square or a cube, or lies in GF(p)"
    if g2.b != (curve.b / xi if entry.twist == "D" else curve.b * xi):
        return f"G2's b is not that of the {entry.twist} twist"
    if not g2.contains(g2.generator) or g2.multiply(g2.order, g2.generator):
        return "G2's generator is not a point of the subgroup's order"
    count, rng = g2.order * g2.cofactor, Random(0)
    if abs(p * p + 1 - count) > 2 * p or any(g2.multiply(count, g2.random_point(rng)) for _ in range(2)):
        return "G2's cofactor does not give the number of the twist's points"
    if entry.power not in (1, 3):
        return "the power is neither 1 nor 3"
    return None
