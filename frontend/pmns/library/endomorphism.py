"""The split of a scalar by the endomorphisms of a curve y^2 = x^3 + b.

There (x, y) -> (beta x, y) multiplies the prime-order subgroup by some lambda, so [k]P is
[k1]P + [k2 lambda]P whenever (k - k1, -k2) is in the lattice of (s, t) with s + t lambda = 0 modulo n.
That is the method of Gallant, Lambert and Vanstone. On a twist, psi multiplies the subgroup by p, which gives
Galbraith and Scott's split in four: the parts multiply by 1, lambda, p and lambda p.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random

from flint import fmpz_mat, fmpz_mod_poly_ctx

from pmns.curves import AnyCurve, Twist, samples
from pmns.trace import Array, Element, Public, Secret, function, repeat, select

GUARD_BITS = 4

Vector = tuple[int, ...]


@dataclass(frozen=True)
class Endomorphism:
    beta: int
    order: int
    eigenvalues: Vector
    """What each part of a scalar is multiplied by. The first is 1."""
    basis: tuple[Vector, ...]
    """Of the vectors of parts that stand for 0. Its determinant is the order, up to sign."""
    inverse: tuple[Vector, ...]
    """Row i is the order times the coordinates of the i-th unit vector in the basis."""

    @classmethod
    def of(cls, beta: int, order: int, eigenvalues: Vector) -> "Endomorphism":
        """The basis is signed so that the first unit vector has no negative coordinate."""
        size = len(eigenvalues)
        rows = [[-value, *(int(i == j) for j in range(1, size))] for i, value in enumerate(eigenvalues)]
        rows[0][0] = order
        reduced = fmpz_mat(rows).lll()
        inverse = [[int(entry * order) for entry in row] for row in reduced.inv().tolist()]
        signs = [-1 if weight < 0 else 1 for weight in inverse[0]]
        return cls(
            beta,
            order,
            eigenvalues,
            tuple(
                tuple(s * int(entry) for entry in row) for s, row in zip(signs, reduced.tolist(), strict=True)
            ),
            tuple(tuple(s * entry for s, entry in zip(signs, row, strict=True)) for row in inverse),
        )

    @property
    def bound(self) -> int:
        """Above the absolute value of any part."""
        span = _widest_column(self.basis)
        return span + (span >> GUARD_BITS) + 1

    @property
    def shortest(self) -> int:
        """Every nonzero vector of the lattice has an entry this large.

        One of its coordinates is at least 1 in size, and that is its product with a column of the inverse.
        """
        return self.order // _widest_column(self.inverse)

    def _parities(self, low_bit: int) -> Vector:
        """The multiples of the basis, modulo 2, that leave every part odd. The determinant is odd."""
        return next(
            multiples
            for multiples in product((0, 1), repeat=len(self.basis))
            if all(
                (low_bit * (i == 0) + sum(c * entry for c, entry in zip(multiples, column, strict=True))) % 2
                for i, column in enumerate(zip(*self.basis, strict=True))
            )
        )

    def split(self, k: Secret, width: int) -> tuple[Secret, ...]:
        """The parts, all odd, in two's complement of `width` bits."""
        shift, size = k.width + GUARD_BITS, len(self.basis)
        weights = _secrets([(weight << shift) // self.order for weight in self.inverse[0]], shift + width)
        entries = _secrets([entry for vector in self.basis for entry in vector], width)
        evens, odds = (_secrets(self._parities(low_bit), 1) for low_bit in (0, 1))

        def subtract(i: Public, parts: tuple[Secret, ...]) -> tuple[Secret, ...]:
            # This falls short of the true coordinate by less than 1 + 2^-GUARD_BITS, and gains at most 1.
            multiple = (k.bits(0, shift + width) * weights[i]).bits(shift, width)
            multiple += (multiple.bits(0) ^ select(k.bits(0), odds[i], evens[i])).bits(0, width)
            return tuple(part - multiple * entries[i * size + j] for j, part in enumerate(parts))

        return repeat(size, subtract, (k.bits(0, width), *[Secret.constant(0, width)] * (size - 1)))


def _secrets(values: Sequence[int], width: int) -> Array[Secret]:
    array = Array.secrets(len(values), width)
    for i, value in enumerate(values):
        array[i] = Secret.constant(value % (1 << width), width)
    return array


def _widest_column(matrix: tuple[Vector, ...]) -> int:
    return max(sum(abs(row[i]) for row in matrix) for i in range(len(matrix)))


def _cube_roots(prime: int) -> list[int]:
    return sorted(int(root) for root, _ in fmpz_mod_poly_ctx(prime)([1, 1, 1]).roots() if root != 1)


@cache
def endomorphism_of(curve: AnyCurve) -> Endomorphism | None:
    """The split in two."""
    p, n = curve.p, curve.order
    # If n divides the cofactor, there may be several subgroups of that order.
    if curve.form != "weierstrass" or curve.a or p % 3 != 1 or n % 3 != 1 or curve.cofactor % n == 0:
        return None
    point = (
        curve.generator
        if isinstance(curve, Twist)
        else curve.generator or samples.subgroup_point(curve, Random(0))
    )
    assert point is not None
    beta = _cube_roots(p)[0]
    image = curve.reduce(beta * point[0]), point[1]
    return Endomorphism.of(beta, n, (1, next(r for r in _cube_roots(n) if curve.multiply(r, point) == image)))


@cache
def with_psi(curve: Twist, split: Endomorphism) -> Endomorphism:
    """The split in four."""
    images = (value * curve.p % curve.order for value in split.eigenvalues)
    return Endomorphism.of(split.beta, curve.order, (*split.eigenvalues, *images))


@function
def psi(curve: Twist, x: Element, y: Element) -> tuple[Element, Element]:
    """In Jacobian coordinates, Z goes to its conjugate."""
    return x.frobenius() * curve.psi[0], y.frobenius() * curve.psi[1]
