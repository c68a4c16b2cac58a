"""What the curve functions must return, by the affine group law, whatever field the coordinates lie in."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from random import Random
from typing import Generic, Protocol, TypeVar

from pmns.calls.opaque import INFINITY, INVALID, OK
from pmns.check.cases import Case, Suite

RANDOM_CASES = 6
BATCH_COUNTS = (0, 1, 7, 8, 9, 17, 67)

Affine = TypeVar("Affine")


class Law(Protocol[Affine]):
    """A curve, on which None is the point at infinity."""

    @property
    def order(self) -> int: ...
    @property
    def generator(self) -> Affine | None: ...
    def contains(self, point: Affine | None, /) -> bool: ...
    def add(self, first: Affine | None, second: Affine | None, /) -> Affine | None: ...
    def multiply(self, k: int, point: Affine | None, /) -> Affine | None: ...


def column(items: Sequence[Case], index: int) -> bytes:
    """One input of each case, in a row."""
    return b"".join(part for item in items if isinstance(part := item.inputs[index], bytes))


def batch(items: Sequence[Case], shared: bytes | None = None) -> Case:
    """The cases of a function of two inputs, as one call of its batch form. `shared` is the first of all."""
    outputs = b"".join(item.outputs[0] for item in items), bytes(item.returns for item in items)
    failures = sum(item.returns != OK for item in items)
    return Case((shared or column(items, 0), column(items, 1), len(items)), outputs, failures)


class GroupCases(ABC, Generic[Affine]):
    """A subclass picks the points, and says how they are written."""

    ordinary: list[Affine]
    """Points with nothing special about them. The last is in the subgroup."""
    points: list[Affine | None]
    """Those, and the points at which formulas tend to fail. Infinity is one, if the functions read it."""
    strays: list[Affine]
    """Pairs of coordinates that are no points."""

    def __init__(self, law: Law[Affine], p: int, identity: Affine | None, size: int, rng: Random) -> None:
        """`size` is that of a coordinate."""
        self.law, self.p, self.identity, self.size, self.rng, n = law, p, identity, size, rng, law.order
        self.scalar_size = (n.bit_length() + 7) // 8
        limit = 256**self.scalar_size
        self.scalars = [k % limit for k in (0, 1, 2, n - 2, n - 1, n, n + 1, n + 2, -1, -2, limit // 2)]
        self.scalars += [rng.randrange(limit) for _ in range(RANDOM_CASES)]

    @abstractmethod
    def encode(self, point: Affine | None) -> bytes: ...

    @abstractmethod
    def compress(self, point: Affine | None) -> bytes:
        """Empty if the encoding has no form for it."""

    @abstractmethod
    def decompress(self, data: bytes) -> Sequence[Affine | None]:
        """The point with this compressed form, if there is one."""

    @abstractmethod
    def sign_boundaries(self) -> Sequence[Affine]:
        """Points beside which the sign of a compressed form changes."""

    @abstractmethod
    def near_misses(self) -> Sequence[bytes]:
        """Strings that a careless reader takes for compressed points, and a few that are."""

    def scalar(self, k: int) -> bytes:
        return k.to_bytes(self.scalar_size, "big")

    def outcome(self, inputs: tuple[bytes, ...], result: Affine | None) -> Case:
        return Case(inputs, (self.encode(result),), OK if result else INFINITY)

    def refusal(self, inputs: tuple[bytes, ...], size: int | None = None) -> Case:
        return Case(inputs, (bytes(size or 2 * self.size),), INVALID)

    def multiple(self, k: int, point: Affine | None) -> Case:
        inputs = self.scalar(k), self.encode(point)
        if not self.law.contains(point):
            return self.refusal(inputs)
        return self.outcome(inputs, self.law.multiply(k, point))

    def in_subgroup(self, point: Affine | None) -> bool:
        return self.law.contains(point) and self.law.multiply(self.law.order, point) == self.identity

    def multiplications(self, functions: Collection[str]) -> Iterator[Suite]:
        pairs = [*product(self.scalars, self.ordinary[-1:]), *product(self.scalars[-3:], self.points)]
        pairs += [*product((self.law.order,), self.points), *product(self.scalars[-1:], self.strays)]
        cases = [self.multiple(k, point) for k, point in pairs]
        yield Suite("scalarmult", cases)
        if generator := self.law.generator:
            multiples = [self.multiple(k, generator) for k in self.scalars]
            yield Suite("scalarmult_base", [case._replace(inputs=case.inputs[:1]) for case in multiples])
        yield Suite("ecdh", [self._shared_secret(k, point) for k, point in pairs])
        if "scalarmult_subgroup" in functions or "scalarmult_subgroup_batch" in functions:
            allowed = {*filter(self.in_subgroup, self.points), *self.strays}
            members = [case for case, (_, point) in zip(cases, pairs, strict=True) if point in allowed]
            yield Suite("scalarmult_subgroup", members)
            yield Suite("scalarmult_subgroup_batch", [batch(members)])
        k = self.scalars[-1]
        alike = [self.multiple(k, point) for point in (*self.points, *self.strays)]
        for count in BATCH_COUNTS:
            yield Suite("scalarmult_batch", [batch(self.rng.choices(cases, k=count))])
            yield Suite("scalarmult_many", [batch(self.rng.choices(alike, k=count), self.scalar(k))])

    def _shared_secret(self, k: int, point: Affine | None) -> Case:
        inputs = self.scalar(k), self.encode(point)
        if point == self.identity or not self.in_subgroup(point):
            return self.refusal(inputs, self.size)
        shared = self.law.multiply(k, point)
        return Case(inputs, (self.encode(shared)[: self.size],), INFINITY if shared == self.identity else OK)

    def _negatives(self, points: Sequence[Affine | None]) -> list[Affine | None]:
        return [self.law.multiply(-1, point) for point in points]

    def additions(self) -> Iterator[Suite]:
        code, points = self.encode, self.points
        pairs = [*product(points, points), *zip(points, self._negatives(points), strict=True)]
        cases = [self.outcome((code(p), code(q)), self.law.add(p, q)) for p, q in pairs]
        for stray, point in product(self.strays, self.ordinary[:1]):
            cases += [self.refusal((code(stray), code(point))), self.refusal((code(point), code(stray)))]
        yield Suite("point_add", cases)
        members = [Case((code(point),), (), self.in_subgroup(point)) for point in (*points, *self.strays)]
        yield Suite("is_in_subgroup", members)

    def compressions(self) -> Iterator[Suite]:
        points = [*self.points, *self.sign_boundaries()]
        points += [point for point in self._negatives(points) if point]
        pairs = [(self.encode(point), self.compress(point)) for point in dict.fromkeys(points)]
        zeros = bytes(len(pairs[0][1]))
        cases = [Case((full,), (short or zeros,), OK if short else INFINITY) for full, short in pairs]
        yield Suite(
            "compress", cases + [self.refusal((self.encode(each),), len(zeros)) for each in self.strays]
        )
        cases = [self.outcome((self.compress(point),), point) for point in dict.fromkeys(points) if point]
        for short in self.near_misses():
            found = self.decompress(short)
            cases.append(self.outcome((short,), found[0]) if found else self.refusal((short,)))
        yield Suite("decompress", cases)

    def suites(self, functions: Collection[str]) -> Iterator[Suite]:
        yield from self.multiplications(functions)
        yield from self.additions()
        yield from self.compressions()
