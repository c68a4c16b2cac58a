"""What a sum of multiples must be, by the affine group law.

The points are small multiples of a few others, so that each answer takes only a few multiplications.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple

from pmns.calls.opaque import INFINITY, INVALID, OK
from pmns.check.array_calls import SIZE_MAX
from pmns.check.cases import Case, Room, Suite
from pmns.check.group_cases import Affine, GroupCases

COUNTS = (0, 1, 2, 7, 9, 31, 600)
DEGENERATE_COUNT = 67
MULTIPLES = 40
TOO_MANY = 2**40


class _Term(NamedTuple):
    """`scalar` times a point, which is `factor` times the base with this number."""

    scalar: int
    factor: int = 1
    base: int = 0


class _Sums(Generic[Affine]):
    def __init__(self, cases: GroupCases[Affine]) -> None:
        self._cases, self._law = cases, cases.law
        self.bases = [cases.ordinary[-1], *filter(None, cases.points)]
        self._encodings: dict[tuple[int, int], bytes] = {}
        self._zeros = cases.encode(None)
        self._reads_infinity = self._zeros not in map(cases.encode, self.bases)

    def _is_unwritable(self, point: Affine | None) -> bool:
        """An Edwards curve's points at infinity are not its identity."""
        return point is None and self._cases.identity is not None

    def _point(self, term: _Term) -> bytes:
        """Empty if it has no encoding."""
        key = term.factor, term.base
        if key not in self._encodings:
            point = self._law.multiply(term.factor, self.bases[term.base])
            absent = self._is_unwritable(point) or (point is None and not self._reads_infinity)
            self._encodings[key] = b"" if absent else self._cases.encode(point)
        return self._encodings[key]

    def call(self, terms: Sequence[_Term], stray: Affine | None = None) -> Iterator[Case]:
        """Nothing, if the law cannot add the parts. A `stray` takes the place of one point."""
        cases, terms = self._cases, [each for each in terms if self._point(each)]
        points = [*map(self._point, terms)]
        if stray and points:
            points[cases.rng.randrange(len(points))] = cases.encode(stray)
            total, status = None, INVALID
        else:
            factors: Counter[int] = Counter()
            for term in terms:
                factors[term.base] += term.scalar * term.factor
            total = cases.identity
            for base, factor in factors.items():
                part = self._law.multiply(factor, self.bases[base])
                if self._is_unwritable(part) or self._is_unwritable(total):
                    return
                total = self._law.add(total, part)
            status = OK if total else INFINITY
        inputs = b"".join(cases.scalar(each.scalar) for each in terms), b"".join(points), len(terms)
        yield Case(inputs, (cases.encode(total), Room.of(len(terms))), status)


def _calls(cases: GroupCases[Affine]) -> Iterator[Case]:
    sums, rng, limit = _Sums(cases), cases.rng, 256**cases.scalar_size

    def terms(count: int) -> list[_Term]:
        return [_Term(rng.randrange(limit), rng.randint(-MULTIPLES, MULTIPLES)) for _ in range(count)]

    for count in COUNTS:
        yield from sums.call(terms(count))
    some, k = terms(DEGENERATE_COUNT), rng.randrange(limit)
    for degenerate in (
        [each._replace(scalar=rng.choice(cases.scalars)) for each in some],
        [each._replace(scalar=0) for each in some],
        [each._replace(scalar=limit - 1) for each in some],
        [each._replace(factor=0) for each in some],
        [each._replace(factor=1) for each in some],
        [_Term(k)] * DEGENERATE_COUNT,
        [_Term(k, (-1) ** i) for i in range(DEGENERATE_COUNT)],
        [each._replace(factor=sign * each.factor) for sign in (1, -1) for each in some],
        [_Term(rng.randrange(256), sign, base) for base in range(len(sums.bases)) for sign in (1, 1, -1)],
        [each._replace(base=1) for each in some[:9]],
    ):
        yield from sums.call(degenerate)
    for stray in (each for each in cases.strays if any(cases.encode(each))):
        yield from sums.call(some[: rng.randrange(1, 20)], stray)
    yield Case((b"", b"", TOO_MANY), (cases.encode(None), b""), INVALID)


def suites(cases: GroupCases[Affine]) -> Iterator[Suite]:
    yield Suite("msm_scratch_bytes", [Case((count,), (), SIZE_MAX) for count in (TOO_MANY, SIZE_MAX)])
    yield Suite("msm_vartime", list(_calls(cases)))
