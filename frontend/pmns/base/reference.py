"""A field in which FLINT computes the answers that compiled code must give."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from flint import fmpz_mod_poly_ctx, fq_default_ctx

from pmns.base.fields import Field


@cache
def flint_field(field: Field) -> fq_default_ctx:
    """Call it on an int or a list of coefficients to get an element."""
    modulus = fmpz_mod_poly_ctx(field.p)([-field.nonresidue, *[0] * (field.degree - 1), 1])
    return fq_default_ctx(modulus=modulus, check_prime=False)


class ReferenceField:
    """GF(p), or GF(p)[X]/(X^degree - nonresidue)."""

    def __init__(self, p: int, degree: int = 1, nonresidue: int = 0) -> None:
        self.p, self.degree, self.width = p, degree, (p.bit_length() + 7) // 8
        self.of = flint_field(Field(p, degree, nonresidue))
        self._edges = self.edges()

    def pack(self, coefficients: Sequence[int]) -> bytes:
        return b"".join(coefficient.to_bytes(self.width, "big") for coefficient in coefficients)

    def encode(self, *elements: Any) -> bytes:
        return self.pack([int(c) for element in elements for c in (self.of.zero() + element).to_list()])

    def invert(self, element: Any) -> Any:
        return element if element.is_zero() else element.inverse()

    def random(self, rng: Random) -> Any:
        return self.of([rng.randrange(self.p) for _ in range(self.degree)])

    def edges(self) -> list[Any]:
        """The ends and the middle of the range, and values on either side of a carry."""
        p, top = self.p, 1 << (self.p.bit_length() - 1)
        values = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1, top, top - 1, 2**32, 2**52 - 1, 2**64 - 1, 2**64]
        values = list(dict.fromkeys(value % p for value in values))
        spread = [[value] * self.degree for value in values[1:5]] if self.degree > 1 else []
        return [self.of(value) for value in values] + [self.of(coefficients) for coefficients in spread]

    def samples(self, rng: Random, count: int) -> list[Any]:
        """Edge values and random ones, mixed."""
        return [rng.choice(self._edges) if rng.random() < 0.3 else self.random(rng) for _ in range(count)]
