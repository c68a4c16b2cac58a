"""Small BLS12 and BN curves, as files in the std-curves schema. Nothing here uses the compiler."""

import json
from itertools import count
from pathlib import Path
from typing import NamedTuple

from flint import fmpz


class Tiny(NamedTuple):
    family: str
    seed: int
    beta: int
    xi: int
    """The k of xi = k + u."""
    twist: str

    @property
    def name(self):
        return f"{self.family}_{'m' if self.seed < 0 else 'p'}{abs(self.seed)}"

    @property
    def order(self):
        x = self.seed
        return x**4 - x**2 + 1 if self.family == "bls12" else 36 * x**4 + 36 * x**3 + 18 * x**2 + 6 * x + 1

    @property
    def cofactor(self):
        return (self.seed - 1) ** 2 // 3 if self.family == "bls12" else 1

    @property
    def p(self):
        return self.order * self.cofactor + (self.seed if self.family == "bls12" else 6 * self.seed**2)

    def record(self):
        """The curve with the least b that has this order, and a generator."""
        p = self.p
        for b in count(1):
            points = (
                (x, int(fmpz(x**3 + b).sqrtmod(p))) for x in range(1, p) if pow(x**3 + b, p // 2, p) == 1
            )
            generator = next(filter(None, (_multiple(p, self.cofactor, point) for point in points)), None)
            if generator and _multiple(p, self.order, generator) is None:
                return {
                    "name": self.name,
                    "field": {"type": "Prime", "p": hex(p)},
                    "form": "Weierstrass",
                    "params": {"a": {"raw": "0x0"}, "b": {"raw": hex(b)}},
                    "generator": {axis: {"raw": hex(c)} for axis, c in zip("xy", generator, strict=True)},
                    "order": hex(self.order),
                    "cofactor": hex(self.cofactor),
                }

    def write(self, directory):
        """Writes the curve's file, and returns its path as `--curve` takes it."""
        path = Path(directory) / f"{self.name}.json"
        path.write_text(json.dumps(self.record()))
        return str(path)


TINY = (
    Tiny("bls12", -56, -1, 1, "M"),  # 34 bits; the tower of BLS12-381
    Tiny("bls12", 118, -2, 0, "D"),  # 40 bits
    Tiny("bls12", -311, -5, 0, "D"),  # 49 bits; the tower of BLS12-377
    Tiny("bls12", 559, -1, 4, "M"),  # 54 bits
    Tiny("bn", -41, -1, 1, "M"),  # 27 bits
    Tiny("bn", 20, -7, 12, "D"),  # 23 bits
    Tiny("bn", -52, -5, 8, "M"),  # 28 bits
    Tiny("bn", 123, -1, 2, "D"),  # 33 bits; the tower of BN-462
)
"""Each family with both signs of seed, both twists, and beta = -1 and others."""

MINUTE = (
    Tiny("bls12", -2, -2, 0, "M"),  # p = 37
    Tiny("bls12", 4, -1, 2, "D"),  # p = 727
    Tiny("bn", -1, -1, 1, "D"),  # p = 19
    Tiny("bn", 1, -1, 2, "D"),  # p = 103
)
"""Curves with few enough points to try them all."""


def _sum(p, first, second):
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and (y1 + y2) % p == 0:
        return None
    slope = 3 * x1 * x1 * pow(2 * y1, -1, p) if x1 == x2 else (y2 - y1) * pow(x2 - x1, -1, p)
    x3 = (slope * slope - x1 - x2) % p
    return x3, (slope * (x1 - x3) - y1) % p


def _multiple(p, k, point):
    total = None
    for bit in f"{k:b}":
        total = _sum(p, _sum(p, total, total), point if bit == "1" else None)
    return total
