"""The cases for a curve over GF(p)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from pmns.calls.opaque import INFINITY, OK
from pmns.check import compression, msm_cases
from pmns.check.cases import Case, Suite
from pmns.check.group_cases import RANDOM_CASES, GroupCases, batch
from pmns.curves import Curve, Point, samples
from pmns.curves.samples import Affine

# RFC 7748, section 5.2: one step of the iterated test, where the scalar and u are the base point.
_RFC7748 = {
    "x25519": (9, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
    "x448": (
        5,
        "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a4d23a8cd"
        "0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
    ),
}


class CurveCases(GroupCases[Affine]):
    def __init__(self, curve: Curve, rng: Random) -> None:
        super().__init__(curve, curve.p, samples.identity(curve), (curve.p.bit_length() + 7) // 8, rng)
        self.curve = curve
        self.ordinary = [samples.random_point(curve, rng) for _ in range(2)]
        self.ordinary += filter(None, (curve.generator, samples.subgroup_point(curve, rng)))
        self.points = [*self.ordinary, *samples.with_x(curve, 0), *samples.of_small_order(curve, rng)]
        x, y = self.ordinary[0]
        strays = [(x, y + 1), (x + 1, y), (0, 0), (x + curve.p, y), (x, y + curve.p), (curve.p, 1)]
        # A member's unreduced forms and its image on an isomorphic curve would pass a test of the order.
        (x, y), p = self.ordinary[-1], curve.p
        strays += [(x + p, y), (x, y + p), (4 * x % p, 8 * y % p)]
        self.strays = [point for point in strays if max(point) < 256**self.size and not curve.contains(point)]

    def encode(self, point: Point) -> bytes:
        return b"".join(coordinate.to_bytes(self.size, "big") for coordinate in point or (0, 0))

    def compress(self, point: Point) -> bytes:
        return compression.write(self.curve, point)

    def decompress(self, data: bytes) -> Sequence[Point]:
        return compression.read(self.curve, data)

    def sign_boundaries(self) -> Sequence[Affine]:
        return compression.sign_boundaries(self.curve)

    def near_misses(self) -> Sequence[bytes]:
        return compression.near_misses(self.curve, self.ordinary[0])

    def _ladder(self, scalar: bytes, coordinate: bytes) -> Case:
        curve, top = self.curve, 1 << self.curve.p.bit_length() - 1
        k = int.from_bytes(scalar, "little") % top // curve.cofactor * curve.cofactor + top
        u = int.from_bytes(coordinate, "little") % (2 * top) % curve.p
        # Whether u is on the curve or on its twist, (u, 1) is on the curve with this B.
        b = (u**3 + curve.a * u * u + u) % curve.p
        point = replace(curve, b=b, generator=None).multiply(k, (u, 1)) if b else None
        result = point[0] if point else 0
        return Case((scalar, coordinate), (result.to_bytes(self.size, "little"),), OK if result else INFINITY)

    def ladders(self, name: str) -> Iterator[Suite]:
        base, answer = _RFC7748[name]
        p, size = self.curve.p, self.size
        coordinates = [u.to_bytes(size, "little") for u in (0, 1, p - 1, p, p + base, 256**size - 1)]
        coordinates += [self.rng.randbytes(size) for _ in range(RANDOM_CASES)]
        known = Case((base.to_bytes(size, "little"),) * 2, (bytes.fromhex(answer),))
        cases = [known, *(self._ladder(self.rng.randbytes(size), u) for u in coordinates)]
        yield Suite(name, cases)
        yield Suite(f"{name}_batch", [batch(cases[:count]) for count in (0, 1, len(cases))])


def suites(curve: Curve, rng: Random, functions: set[str]) -> Iterator[Suite]:
    cases = CurveCases(curve, rng)
    yield from cases.suites(functions)
    yield from msm_cases.suites(cases) if "msm_vartime" in functions else ()
    for name in _RFC7748:
        if name in functions and curve.form == "montgomery":
            yield from cases.ladders(name)
