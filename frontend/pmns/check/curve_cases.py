"""What the curve functions must return, by the affine group law."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

from pmns.check import compression
from pmns.check.cases import Case, Suite
from pmns.curves import Curve, Point, samples
from pmns.curves.samples import Affine

OK, INFINITY, INVALID = 0, 1, 2
RANDOM_CASES = 6
BATCH_COUNTS = (0, 1, 7, 8, 9, 17, 67)

# RFC 7748, section 5.2: one step of the iterated test, where the scalar and u are the base point.
_RFC7748 = {
    "x25519": (9, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
    "x448": (
        5,
        "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a4d23a8cd"
        "0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
    ),
}


class _Cases:
    def __init__(self, curve: Curve, rng: Random) -> None:
        self.curve, self.rng, n = curve, rng, curve.order
        self.size, self.scalar_size = (curve.p.bit_length() + 7) // 8, (n.bit_length() + 7) // 8
        limit = 256**self.scalar_size
        self.scalars = [k % limit for k in (0, 1, 2, n - 2, n - 1, n, n + 1, n + 2, -1, -2, limit // 2)]
        self.scalars += [rng.randrange(limit) for _ in range(RANDOM_CASES)]
        self.ordinary = [samples.random_point(curve, rng) for _ in range(2)]
        self.ordinary += filter(None, (curve.generator, samples.subgroup_point(curve, rng)))
        self.points = [*self.ordinary, *samples.with_x(curve, 0), *samples.of_small_order(curve, rng)]
        x, y = self.ordinary[0]
        strays = [(x, y + 1), (x + 1, y), (0, 0), (x + curve.p, y), (x, y + curve.p), (curve.p, 1)]
        self.strays = [point for point in strays if max(point) < 256**self.size and not curve.contains(point)]

    def encode(self, point: Point) -> bytes:
        return b"".join(coordinate.to_bytes(self.size, "big") for coordinate in point or (0, 0))

    def scalar(self, k: int) -> bytes:
        return k.to_bytes(self.scalar_size, "big")

    def outcome(self, inputs: tuple[bytes, ...], result: Point) -> Case:
        return Case(inputs, (self.encode(result),), OK if result else INFINITY)

    def refusal(self, inputs: tuple[bytes, ...], size: int | None = None) -> Case:
        return Case(inputs, (bytes(size or 2 * self.size),), INVALID)

    def multiple(self, k: int, point: Affine) -> Case:
        inputs = self.scalar(k), self.encode(point)
        if not self.curve.contains(point):
            return self.refusal(inputs)
        return self.outcome(inputs, self.curve.multiply(k, point))

    def in_subgroup(self, point: Affine) -> bool:
        curve = self.curve
        return curve.contains(point) and curve.multiply(curve.order, point) == samples.identity(curve)

    def multiplications(self, functions: set[str]) -> Iterator[Suite]:
        pairs = [*product(self.scalars, self.ordinary[-1:]), *product(self.scalars[-3:], self.points)]
        pairs += [*product((self.curve.order,), self.points), *product(self.scalars[-1:], self.strays)]
        cases = [self.multiple(k, point) for k, point in pairs]
        yield Suite("scalarmult", cases)
        if generator := self.curve.generator:
            multiples = [self.multiple(k, generator) for k in self.scalars]
            yield Suite("scalarmult_base", [case._replace(inputs=case.inputs[:1]) for case in multiples])
        yield Suite("ecdh", [self._shared_secret(k, point) for k, point in pairs])
        if "scalarmult_subgroup" in functions:
            allowed = {
                point
                for point in self.points + self.strays
                if self.in_subgroup(point) or point in self.strays
            }
            members = [case for case, (_, point) in zip(cases, pairs, strict=True) if point in allowed]
            yield Suite("scalarmult_subgroup", members)
            yield Suite("scalarmult_subgroup_batch", [self._batch(members, None)])
        k = self.scalars[-1]
        alike = [self.multiple(k, point) for point in self.points + self.strays]
        for count in BATCH_COUNTS:
            yield Suite("scalarmult_batch", [self._batch(self.rng.choices(cases, k=count), None)])
            yield Suite("scalarmult_many", [self._batch(self.rng.choices(alike, k=count), self.scalar(k))])

    def _shared_secret(self, k: int, point: Affine) -> Case:
        inputs, identity = (self.scalar(k), self.encode(point)), samples.identity(self.curve)
        if point == identity or not self.in_subgroup(point):
            return self.refusal(inputs, self.size)
        shared = self.curve.multiply(k, point)
        return Case(inputs, (self.encode(shared)[: self.size],), INFINITY if shared == identity else OK)

    def _batch(self, items: list[Case], scalar: bytes | None) -> Case:
        def column(index: int) -> bytes:
            return b"".join(part for item in items if isinstance(part := item.inputs[index], bytes))

        outputs = b"".join(item.outputs[0] for item in items), bytes(item.returns for item in items)
        failures = sum(item.returns != OK for item in items)
        return Case((scalar or column(0), column(1), len(items)), outputs, failures)

    def additions(self) -> Iterator[Suite]:
        curve, code = self.curve, self.encode
        pairs = [*product(self.points, self.points), *((p, samples.negate(curve, p)) for p in self.points)]
        cases = [self.outcome((code(p), code(q)), curve.add(p, q)) for p, q in pairs]
        for stray, point in product(self.strays, self.ordinary[:1]):
            cases += [self.refusal((code(stray), code(point))), self.refusal((code(point), code(stray)))]
        yield Suite("point_add", cases)
        members = [Case((code(point),), (), self.in_subgroup(point)) for point in self.points + self.strays]
        yield Suite("is_in_subgroup", members)

    def compressions(self) -> Iterator[Suite]:
        curve = self.curve
        points = [*self.points, *compression.sign_boundaries(curve)]
        points += [point for p in points if (point := samples.negate(curve, p))]
        pairs = [(self.encode(point), compression.write(curve, point)) for point in dict.fromkeys(points)]
        refusals = [self.refusal((self.encode(stray),), len(pairs[0][1])) for stray in self.strays]
        yield Suite("compress", [Case((full,), (short,)) for full, short in pairs] + refusals)
        cases = [Case((short,), (full,)) for full, short in pairs]
        for short in compression.near_misses(curve, self.ordinary[0]):
            found = compression.read(curve, short)
            cases.append(self.outcome((short,), found[0]) if found else self.refusal((short,)))
        yield Suite("decompress", cases)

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
        yield Suite(f"{name}_batch", [self._batch(cases[:count], None) for count in (0, 1, len(cases))])


def suites(curve: Curve, rng: Random, functions: set[str]) -> Iterator[Suite]:
    cases = _Cases(curve, rng)
    yield from cases.multiplications(functions)
    yield from cases.additions()
    yield from cases.compressions()
    for name in _RFC7748:
        if name in functions and curve.form == "montgomery":
            yield from cases.ladders(name)
