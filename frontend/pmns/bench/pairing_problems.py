"""Operands and answers for the tower, G2 and the pairing. The textbook's pairing is the oracle."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from pmns.abi.manifest import PairingEntry
from pmns.abi.textbook import AtePairing
from pmns.bench import rows
from pmns.bench.drivers import BATCH, CHAINS, CHECKED_PAIRS
from pmns.bench.problems import CHECKED_ROUNDS, Multiples
from pmns.bench.rows import Row
from pmns.curves.pairings import Pairing
from pmns.library.field import element_bytes
from pmns.library.miller import tower_of
from pmns.library.multiply import scalar_bytes
from pmns.trace import Element, Kernel

DEGREE = 12


def fp12_kernel(pairing: Pairing) -> Kernel:
    """A product in the pairing's tower, on coefficients in GF(p)."""
    tower = tower_of(pairing)

    def product(*parts: Element) -> tuple[Element, ...]:
        return tuple((tower.from_flat(parts[:DEGREE]) * tower.from_flat(parts[DEGREE:])).flat())

    a, b, c = (tuple((f"{name}{i}", None) for i in range(DEGREE)) for name in "abc")
    return Kernel(rows.FP12_PRODUCT.function, a + b, c, product, "c = a b in GF(p^12).")


class PairingProblems:
    """Each point is a known multiple of its generator, so every pairing is a known power of one."""

    def __init__(self, pairing: Pairing) -> None:
        self.curve, self._entry = pairing.curve, PairingEntry.of(pairing)
        self._ate, rng = AtePairing(self.curve, self._entry), random.Random(0)
        self._a, self._b, self._scalars = (
            [rng.randrange(1, self.curve.order) for _ in range(BATCH)] for _ in range(3)
        )

    def _encode(self, coefficients: Iterable[int]) -> bytes:
        return b"".join(c.to_bytes(element_bytes(self.curve.p), "big") for c in coefficients)

    def _in_g1(self, k: int) -> bytes:
        return self._encode(self.curve.multiply(k % self.curve.order, self.curve.generator) or (0, 0))

    def _in_g2(self, k: int) -> bytes:
        point = self._ate.g2.multiply(k % self.curve.order, self._ate.g2.generator)
        assert point is not None
        return self._encode(c for coordinate in point for c in coordinate)

    @cached_property
    def _ps(self) -> list[bytes]:
        return list(map(self._in_g1, self._a))

    @cached_property
    def _qs(self) -> list[bytes]:
        return list(map(self._in_g2, self._b))

    @cached_property
    def _base(self) -> Any:
        return self._ate(self.curve.generator, self._ate.g2.generator)

    def _in_fp12(self, values: Iterable[Any]) -> bytes:
        return self._encode(c for value in values for c in self._ate.coefficients(value))

    def _values(self, power: int) -> bytes:
        logarithms = (a * b * power % self.curve.order for a, b in zip(self._a, self._b, strict=True))
        return self._in_fp12(self._base**k for k in logarithms)

    @cached_property
    def _multiples(self) -> Multiples:
        scalars = b"".join(k.to_bytes(scalar_bytes(self.curve), "big") for k in self._scalars)
        products = (self._in_g2(k * b) for k, b in zip(self._scalars, self._b, strict=True))
        return Multiples(scalars, b"".join(self._qs), b"".join(products))

    @cached_property
    def _pairings(self) -> Multiples:
        return Multiples(b"".join(self._ps), b"".join(self._qs), self._values(1))

    @cached_property
    def _checks(self) -> Multiples:
        """In every other product, the last point of G1 is chosen to make it one."""
        ps, qs, answers = [], [], []
        for first in range(BATCH):
            *others, last = ((first + i) % BATCH for i in range(CHECKED_PAIRS))
            cancelling = -sum(self._a[i] * self._b[i] for i in others) * pow(
                self._b[last], -1, self.curve.order
            )
            ps += [*(self._ps[i] for i in others), self._in_g1(cancelling + first % 2)]
            qs += [self._qs[i] for i in (*others, last)]
            answers.append(1 - first % 2)
        return Multiples(b"".join(ps), b"".join(qs), bytes(answers))

    def of(self, row: Row) -> Multiples:
        if row in rows.ON_G2:
            return self._multiples
        return self._checks if row == rows.PAIRING_CHECK else self._pairings

    def others(self, row: Row) -> Iterator[bytes]:
        """What else a peer may answer.

        On BN curves the peers' final power is that of Fuentes-Castaneda, Knapp and Rodriguez-Henriquez,
        "Faster hashing to G2". It gives a fixed power of the pairing, for less work.
        """
        if row in (rows.PAIRING, rows.PAIRING_BATCH) and self._entry.family == "bn":
            z = int(self._entry.seed)
            yield self._values(2 * z * (6 * z * z + 3 * z + 1))

    def fp12_chains(self, lanes: int) -> tuple[bytes, bytes, bytes]:
        """The first elements, the factor, and what those elements become in the checked rounds."""
        # The sums are in no subgroup.
        y, *xs = (self._base**k + k for k in self._a[: 1 + lanes * CHAINS])
        return self._in_fp12(xs), self._in_fp12([y]), self._in_fp12(x * y**CHECKED_ROUNDS for x in xs)
