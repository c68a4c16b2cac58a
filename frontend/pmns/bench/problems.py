"""The operands that every contender gets, and the answers that each must give before it is timed."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flint import fmpz_mod_ctx, fmpz_mod_poly_ctx, fq_default_ctx

from pmns.bench import rows
from pmns.bench.drivers import BATCH, CHAINS
from pmns.bench.rows import Row
from pmns.bench.stamps import DATA_SETS
from pmns.compiler.request import Request
from pmns.curves import Curve
from pmns.library.field import element_bytes
from pmns.library.multiply import scalar_bytes

CHECKED_ROUNDS = 10


class Operands:
    """Seeded elements of GF(p) or GF(p^m), as python-flint's values."""

    def __init__(self, request: Request) -> None:
        self.p, self.degree, self.nonresidue = request.p, request.degree, request.nonresidue
        self.length = self.degree * element_bytes(self.p)
        if self.degree == 1:
            self.make = fmpz_mod_ctx(self.p)
        else:
            binomial = fmpz_mod_poly_ctx(self.p)([-self.nonresidue, *[0] * (self.degree - 1), 1])
            self.make = fq_default_ctx(modulus=binomial)
        self._rng = random.Random(0)
        self.xs, (self.y,) = self.draw(8 * CHAINS), self.draw(1)
        """Eight lanes for each chain, and the factor."""
        self.exponents = [
            self._rng.getrandbits(8 * self.length) | 1 << (8 * self.length - 1) for _ in range(8)
        ]

    def draw(self, count: int) -> list[Any]:
        """None of them is zero."""
        drawn = ([self._rng.randrange(1, self.p) for _ in range(self.degree)] for _ in range(count))
        return [*map(self.element, drawn)]

    def element(self, coefficients: Sequence[int]) -> Any:
        return self.make(list(coefficients) if self.degree > 1 else coefficients[0])

    def coefficients(self, value: Any) -> list[int]:
        return [int(c) for c in (value.to_list() if self.degree > 1 else [value])]

    def encode(self, values: Iterable[Any]) -> bytes:
        coefficients = (c for value in values for c in self.coefficients(value))
        return b"".join(c.to_bytes(self.length // self.degree, "big") for c in coefficients)

    def encoded_exponents(self, count: int) -> bytes:
        return b"".join(e.to_bytes(self.length, "big") for e in self.exponents[:count])

    @cached_property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The data sets of the calls that are timed one at a time."""
        return list(zip(self.draw(DATA_SETS), self.draw(DATA_SETS), strict=True))

    def products(self, count: int) -> bytes:
        """What the first elements become in the checked rounds."""
        return self.encode(x * self.y**CHECKED_ROUNDS for x in self.xs[:count])

    def squares(self, count: int) -> bytes:
        return self.encode(x ** (1 << CHECKED_ROUNDS) for x in self.xs[:count])

    def sums(self, count: int) -> bytes:
        return self.encode(x + self.y * CHECKED_ROUNDS for x in self.xs[:count])

    def inverses(self, count: int) -> bytes:
        return self.encode(x.inverse() for x in self.xs[:count])

    def powers(self, count: int) -> bytes:
        return self._powers[: count * self.length]

    @cached_property
    def _powers(self) -> bytes:
        return self.encode(x**e for x, e in zip(self.xs, self.exponents, strict=False))


@dataclass(frozen=True)
class Multiples:
    """BATCH scalars, points of the prime-order subgroup and their products, each kind in one string.

    For pairings they are the points of G1, those of G2, and the results.
    """

    scalars: bytes
    points: bytes
    products: bytes

    def starting_at(self, first: int) -> tuple[bytes, bytes]:
        scalars, points = (text[first * len(text) // BATCH :] for text in (self.scalars, self.points))
        return scalars, points

    def with_parity_of_x(self) -> "Multiples":
        """For a peer that writes compressed points: of each product's x, only the low bit is left."""
        length, products = len(self.products) // BATCH // 2, bytearray(self.products)
        for end in range(length, len(products), 2 * length):
            products[end - length : end] = (products[end - 1] & 1).to_bytes(length, "big")
        return replace(self, products=bytes(products))


class CurveProblems:
    """Seeded scalars and points. Each point is a known multiple of the generator, so it is an answer too."""

    def __init__(self, curve: Curve) -> None:
        self.curve, self._rng = curve, random.Random(0)
        self._logarithms = [self._rng.randrange(1, curve.order) for _ in range(BATCH)]
        self._points = [curve.multiply(k, curve.generator) for k in self._logarithms]

    def _multiples(self, scalars: Sequence[int], points: Sequence[Any], products: Sequence[Any]) -> Multiples:
        length = element_bytes(self.curve.p)
        texts = (
            b"".join(c.to_bytes(length, "big") for xy in each for c in xy) for each in (points, products)
        )
        return Multiples(b"".join(k.to_bytes(scalar_bytes(self.curve), "big") for k in scalars), *texts)

    @cached_property
    def _variable_base(self) -> Multiples:
        scalars = [self._rng.randrange(1, self.curve.order) for _ in range(BATCH)]
        return self._multiples(scalars, self._points, list(map(self.curve.multiply, scalars, self._points)))

    @cached_property
    def _exchanges(self) -> Multiples:
        scalars = [self._rng.getrandbits(251) << 3 | 1 << 254 for _ in range(BATCH)]
        both: tuple[Iterable[Any], ...] = self._points, map(self.curve.multiply, scalars, self._points)
        columns = scalars, *([u for u, _ in points] for points in both)
        return Multiples(*(b"".join(value.to_bytes(32, "little") for value in each) for each in columns))

    def of(self, row: Row) -> Multiples:
        if row == rows.FIXED_BASE:
            return self._multiples(self._logarithms, [self.curve.generator] * BATCH, self._points)
        return self._exchanges if row in rows.EXCHANGES else self._variable_base
