"""The operands that every contender gets, and the answers that each must give before it is timed."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import fmpz_mod_ctx, fmpz_mod_poly_ctx, fq_default_ctx

from pmns.bench.drivers import BATCH, CHAINS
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
        return [self.make(value if self.degree > 1 else value[0]) for value in drawn]

    def encode(self, values: Iterable[Any]) -> bytes:
        coefficients = (c for value in values for c in (value.to_list() if self.degree > 1 else [value]))
        return b"".join(int(c).to_bytes(self.length // self.degree, "big") for c in coefficients)

    def encoded_exponents(self, count: int) -> bytes:
        return b"".join(e.to_bytes(self.length, "big") for e in self.exponents[:count])

    def products(self, count: int) -> bytes:
        """What the first elements become in the checked rounds."""
        return self.encode(x * self.y**CHECKED_ROUNDS for x in self.xs[:count])

    def inverses(self, count: int) -> bytes:
        return self.encode(x.inverse() for x in self.xs[:count])

    def powers(self, count: int) -> bytes:
        return self._powers[: count * self.length]

    @cached_property
    def _powers(self) -> bytes:
        return self.encode(x**e for x, e in zip(self.xs, self.exponents, strict=False))


@dataclass(frozen=True)
class Multiples:
    """BATCH scalars, points of the prime-order subgroup and their products, each kind in one string."""

    scalars: bytes
    points: bytes
    products: bytes

    def starting_at(self, first: int) -> tuple[bytes, bytes]:
        scalars, points = (text[first * len(text) // BATCH :] for text in (self.scalars, self.points))
        return scalars, points


def multiples(curve: Curve, x25519: bool = False) -> Multiples:
    rng, length = random.Random(0), element_bytes(curve.p)
    found: list[tuple[bytes, ...]] = []
    while len(found) < BATCH:
        point = curve.multiply(rng.randrange(1, curve.order), curve.generator)
        k = rng.getrandbits(251) << 3 | 1 << 254 if x25519 else rng.randrange(1, curve.order)
        product = curve.multiply(k, point)
        assert point is not None and product is not None
        if x25519:
            found.append(tuple(value.to_bytes(length, "little") for value in (k, point[0], product[0])))
        else:
            pair = (b"".join(c.to_bytes(length, "big") for c in value) for value in (point, product))
            found.append((k.to_bytes(scalar_bytes(curve), "big"), *pair))
    return Multiples(*map(b"".join, zip(*found, strict=True)))
