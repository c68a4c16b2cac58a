"""The cases for the curve functions of G2."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from random import Random

from pmns.abi.textbook import G2, G2Affine, G2Point
from pmns.check import g2_compression, msm_cases, outsiders
from pmns.check.cases import Suite
from pmns.check.group_cases import GroupCases

PREFIX = "g2_"


class G2Cases(GroupCases[G2Affine]):
    def __init__(self, g2: G2, rng: Random) -> None:
        self.g2, self._width = g2, (g2.p.bit_length() + 7) // 8
        super().__init__(g2, g2.p, None, 2 * self._width, rng)
        member = g2.multiply(rng.randrange(1, g2.order), g2.generator)
        assert member
        self.ordinary = [g2.random_point(rng), g2.generator, member]
        special = outsiders.of(g2, g2.cofactor, self.ordinary[0], member)
        self.points = [*self.ordinary, *g2.with_x((0, 0))[:1], *special, None]
        self.strays = [
            point for point in self._near(member) if not g2.contains(point) and any(self.encode(point))
        ]

    def _near(self, point: G2Affine) -> Iterator[G2Affine]:
        """Each coefficient off by 1, and unreduced; its image on an isomorphic curve; and nearly infinity."""
        p, flat = self.p, [*point[0], *point[1]]
        for index in range(4):
            for changed in ((flat[index] + 1) % p, flat[index] + p):
                x0, x1, y0, y1 = (changed if at == index else c for at, c in enumerate(flat))
                if changed < 256**self._width:
                    yield (x0, x1), (y0, y1)
        x0, x1, y0, y1 = flat
        yield (4 * x0 % p, 4 * x1 % p), (8 * y0 % p, 8 * y1 % p)
        for index, changed in product(range(4), (1, p)):
            x0, x1, y0, y1 = (changed * (each == index) for each in range(4))
            yield (x0, x1), (y0, y1)

    def encode(self, point: G2Point) -> bytes:
        return b"".join(c.to_bytes(self._width, "big") for pair in point or ((0, 0), (0, 0)) for c in pair)

    def compress(self, point: G2Point) -> bytes:
        return g2_compression.write(self.g2, point)

    def decompress(self, data: bytes) -> Sequence[G2Point]:
        return g2_compression.read(self.g2, data)

    def sign_boundaries(self) -> Sequence[G2Affine]:
        return g2_compression.sign_boundaries(self.g2)

    def near_misses(self) -> Sequence[bytes]:
        return g2_compression.near_misses(self.g2, self.ordinary[0])


def suites(g2: G2, rng: Random, functions: set[str]) -> Iterator[Suite]:
    own = {name.removeprefix(PREFIX) for name in functions if name.startswith(PREFIX)}
    cases = G2Cases(g2, rng)
    for suite in chain(cases.suites(own), msm_cases.suites(cases) if "msm_vartime" in own else ()):
        yield Suite(PREFIX + suite.function, suite.cases)
