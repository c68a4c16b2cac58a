"""What the transforms must return: a polynomial's values at the powers of a root, which FLINT evaluates."""

from collections.abc import Iterator, Sequence
from random import Random

from flint import fmpz_mod_poly_ctx

from pmns.abi.manifest import NttEntry
from pmns.base.reference import ReferenceField
from pmns.check.array_calls import SIZE_MAX
from pmns.check.cases import Case, Room, Suite

LONGEST_BYTES = 1 << 15
"""A transform takes so much data in several blocks."""
EVERY_COUNT_UP_TO = 512
"""Past this, even 16 lanes have enough groups to transpose, with an odd number of layers and an even one."""


def _values(p: int, generator: int, columns: Sequence[list[int]], negacyclic: bool) -> list[list[int]]:
    """The roots lie in GF(p), so each coefficient of an extension has a transform of its own."""
    if not (count := len(columns[0])):
        return [[] for _ in columns]
    points = [pow(generator, (p - 1) // (2 * count), p) if negacyclic else 1]
    ratio, ring = pow(generator, (p - 1) // count, p), fmpz_mod_poly_ctx(p)
    while len(points) < count:
        points.append(points[-1] * ratio % p)
    return [[*map(int, ring(column).multipoint_evaluate(points))] for column in columns]


def _counts(field: ReferenceField, largest: int) -> list[int]:
    longest = 1 << (LONGEST_BYTES // (field.width * field.degree)).bit_length() - 1
    powers = (1 << k for k in range(min(longest, EVERY_COUNT_UP_TO).bit_length()))
    return sorted({0, *(min(count, largest) for count in (*powers, longest))})


def suites(field: ReferenceField, entry: NttEntry, rng: Random) -> Iterator[Suite]:
    p = field.p

    def encode(columns: Sequence[list[int]]) -> bytes:
        return field.pack([each for element in zip(*columns, strict=True) for each in element])

    yield Suite("ntt_table_bytes", [Case((count,), (), SIZE_MAX) for count in (2**61, 2**63)])
    for negacyclic, suffix in ((False, ""), (True, "_negacyclic")):
        largest, forward, inverse = entry.largest >> negacyclic, [], []
        for count in _counts(field, largest):
            columns = [
                [rng.choice((p - 1, rng.randrange(p))) for _ in range(count)] for _ in range(field.degree)
            ]
            a, r = encode(columns), encode(_values(p, int(entry.generator), columns, negacyclic))
            forward.append(Case((a, Room.of(count), count), (r,)))
            inverse.append(Case((r, Room.of(count), count), (a,)))
        # A refused call gets no memory at all.
        refused = (3, 12, largest + 1, 2 * largest, 2**63, SIZE_MAX)
        yield Suite(f"ntt{suffix}_prepare", [Case((count,), (b"",), largest) for count in refused])
        refusals = [Case((b"", b"", count), (b"",), largest) for count in refused]
        yield Suite(f"ntt{suffix}", forward + refusals)
        yield Suite(f"intt{suffix}", inverse + refusals)
