"""What the functions of `N_vec` must return. Most cases are those of single values, laid in a row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any

from pmns.abi.manifest import FunctionEntry, Manifest
from pmns.base.reference import ReferenceField
from pmns.check.array_calls import SIZE_MAX
from pmns.check.cases import Argument, Case, Stored, StoredRow, Suite

COUNTS = (0, 1, 7, 9, 16, 31)
"""With up to 16 lanes: no group, a part of one, whole ones, and more than that."""
LONG_SUM = 300
"""Terms of a dot product, which adds many before it reduces them."""

_TRUE = (1, 0x80, 0xFF)


def _row(values: Sequence[Any]) -> bytes:
    if isinstance(values[0], int):
        return bytes(bit * _TRUE[i % len(_TRUE)] for i, bit in enumerate(values))
    return StoredRow.of(values) if all(isinstance(each, Stored) for each in values) else b"".join(values)


def _as_one(entry: FunctionEntry, cases: Sequence[Case], start: int, count: int) -> Case:
    """So many of the cases, as one call of the form for arrays."""
    items = [cases[(start + i) % len(cases)] for i in range(count)]
    *inputs, _ = (each for each in entry.parameters if not each.output)

    def given(index: int) -> Argument:
        if inputs[index].kind == "size":
            return cases[0].inputs[index]
        return _row([item.inputs[index] for item in items]) if items else b""

    def results(sides: list[tuple[bytes, ...]]) -> tuple[bytes, ...]:
        rows = [b"".join(side[index] for side in sides) for index in range(len(cases[0].outputs))]
        statuses = any(each.output and each.holds == "status" for each in entry.parameters)
        return *rows, *[bytes(item.returns for item in items)] * statuses

    return Case(
        (*map(given, range(len(inputs))), count),
        results([item.outputs for item in items]),
        sum(item.returns for item in items) if entry.returns != "void" else 0,
        results([item.also_right or item.outputs for item in items]),
    )


def repeated(manifest: Manifest, suites: Iterable[Suite], *, awkward: bool) -> Iterator[Suite]:
    """Each suite as one call. With `awkward`, the first for each function is also cut into short calls."""
    seen = set()
    for function, cases in suites:
        if name := manifest.vec_form(function):
            counts = [*COUNTS * (awkward and name not in seen), len(cases)]
            pieces = zip(accumulate(counts, initial=0), counts, strict=False)
            yield Suite(name, [_as_one(manifest.functions[name], cases, *each) for each in pieces])
            seen.add(name)


def _integers(field: ReferenceField, rng: Random, size: int) -> Iterator[Suite]:
    p, limit = field.p, 256**size
    edges = [each % limit for each in (0, 1, p - 1, p, p + 1, -1, limit // 2, (limit - 1) // p * p)]

    def native(words: Iterable[int]) -> bytes:
        return b"".join(word.to_bytes(size, "little") for word in words)

    reads, writes = [], []
    for count in COUNTS:
        words = [rng.choice((rng.choice(edges), rng.randrange(limit))) for _ in range(count * field.degree)]
        residues = [word % p for word in words]
        reads.append(Case((native(words), count), (field.pack(residues),)))
        writes.append(Case((field.pack(residues), count), (native(residues),)))
    yield Suite(f"vec_from_u{8 * size}", reads)
    yield Suite(f"vec_to_u{8 * size}", writes)


def _dot(field: ReferenceField, a: Sequence[Any], b: Sequence[Any]) -> Case:
    total = sum(x * y for x, y in zip(a, b, strict=True))
    return Case((field.encode(*a), field.encode(*b), len(a)), (field.encode(total),))


def suites(field: ReferenceField, rng: Random) -> Iterator[Suite]:
    """Of the functions that repeat none on single values."""
    code = field.encode
    yield Suite("vec_bytes", [Case((count,), (), SIZE_MAX) for count in (2**61, 2**63, SIZE_MAX)])
    yield from (suite for size in (4, 8) for suite in _integers(field, rng, size))
    values = [field.samples(rng, count) for count in COUNTS]
    rows = [code(*each) for each in values]
    copies = [Case((row, count), (row,)) for row, count in zip(rows, COUNTS, strict=True)]
    yield from (Suite(name, copies) for name in ("vec_gather", "vec_scatter"))
    fills = zip(map(code, values[-1]), COUNTS, strict=False)
    yield Suite("vec_fill", [Case((value, count), (value * count,)) for value, count in fills])
    inverses = [Case((code(*each), len(each)), (code(*map(field.invert, each)),)) for each in values]
    yield Suite("vec_batch_inv", inverses)
    values.append(field.samples(rng, LONG_SUM))
    yield Suite("vec_dot", [_dot(field, a, [*a[1:], *a[:1]]) for a in values])


def extreme_sums(field: ReferenceField, corners: Sequence[Stored]) -> Suite:
    """Products that are all alike fill the room that a dot product's bounds leave."""
    cases = []
    for a in corners:
        row = StoredRow.of([a] * LONG_SUM)
        cases.append(Case((row, row, LONG_SUM), (field.encode(a.element**2 * LONG_SUM),)))
    return Suite("vec_dot", cases)
