"""Operands and answers for transforms and for sums of multiples, at any length."""

import random
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, repeat

from flint import fmpz_mod_ctx, fmpz_mod_poly_ctx

from pmns.curves import Curve, primitive_roots
from pmns.curves.curve import Point
from pmns.library.field import element_bytes
from pmns.library.multiply import scalar_bytes

_ROW = 256


def _joined(values: Iterable[int], length: int) -> bytes:
    return b"".join(value.to_bytes(length, "big") for value in values)


def _chirp(root: int, count: int, p: int) -> list[int]:
    """root^(k (k - 1) / 2) for each k below `count`."""

    def times(a: int, b: int) -> int:
        return a * b % p

    return list(accumulate(islice(accumulate(repeat(root), times, initial=1), count - 1), times, initial=1))


class NttProblem:
    """A seeded polynomial, and its values at the powers of a root of unity whose order is `count`.

    They come from one product of polynomials in FLINT, by Bluestein's method, so they share no butterfly with
    any contender. With T(k) = k (k - 1) / 2, the exponent j k is T(j + k) - T(j) - T(k).
    """

    def __init__(self, p: int, count: int) -> None:
        self.p, self.count, self.length = p, count, element_bytes(p)
        rng, ring = random.Random(0), fmpz_mod_poly_ctx(p)
        given = [rng.randrange(p) for _ in range(count)]
        root = pow(primitive_roots.factors(p).least_candidate, (p - 1) // count, p)
        weights = _chirp(pow(root, -1, p), count, p)
        weighted = [a * weight % p for a, weight in zip(given, weights, strict=True)]
        sums = ring(weighted[::-1]) * ring(_chirp(root, 2 * count - 1, p))
        values = (int(sums[k]) * weight % p for k, weight in enumerate(weights, count - 1))
        self.coefficients, self.values = _joined(given, self.length), _joined(values, self.length)


def _doublings(curve: Curve, k: int) -> Iterator[tuple[int, Point]]:
    point = curve.multiply(k, curve.generator)
    while True:
        yield k, point
        k, point = 2 * k % curve.order, curve.add(point, point)


def _multiples(curve: Curve, rng: random.Random) -> Iterator[tuple[int, tuple[int, int]]]:
    """Scalars and their multiples of the generator: 2^i A + 2^j B, so that each costs one addition.

    In an arithmetic progression, sums of two points would often be equal, which is a special case.
    """
    element = fmpz_mod_ctx(curve.p)
    across, down = (_doublings(curve, rng.randrange(1, curve.order)) for _ in range(2))
    row = [(k, point, *map(element, point)) for k, point in islice(across, _ROW) if point]
    for offset, other in down:
        u, v = map(element, other or ())
        for k, point, x, y in row:
            if curve.form == "weierstrass" and x != u:  # `curve.add`, with FLINT's quicker division.
                slope = (y - v) / (x - u)
                sum_x = slope * slope - x - u
                yield k + offset, (int(sum_x), int(slope * (x - sum_x) - y))
            elif total := curve.add(point, other):
                yield k + offset, total


class MsmProblem:
    """Seeded scalars and points. Each point is a known multiple of the generator, and so is the sum."""

    def __init__(self, curve: Curve, count: int) -> None:
        self.curve, self.count = curve, count
        rng, length = random.Random(0), element_bytes(curve.p)
        scalars, points, logarithm = bytearray(), bytearray(), 0
        for k, (x, y) in islice(_multiples(curve, rng), count):
            scalar = rng.randrange(curve.order)
            scalars += scalar.to_bytes(scalar_bytes(curve), "big")
            points += x.to_bytes(length, "big") + y.to_bytes(length, "big")
            logarithm += scalar * k
        self.scalars, self.points = bytes(scalars), bytes(points)
        self.sum = _joined(curve.multiply(logarithm % curve.order, curve.generator) or (0, 0), length)
