"""Multiples of the generator, by the signed comb of Hamburg, "Fast and compact elliptic-curve cryptography".

The scalar is a sum of +-2^i, as `digits` has it. Its lowest positions are one window, which is added last.
The rest are cut into rows of `teeth` times `spacing` positions, each with a table. A pass takes every
`spacing`-th position of each row, in one lookup, and the total is doubled between passes.

Let the order n have L bits, and the scalar as many positions. Before the last addition, the total, an addend,
their sum and their difference are each a sum of +-2^i over some positions above 0. That is an even integer,
not zero, and below 2^L < 2n in size, so it is no multiple of n: no addition meets the identity or a doubling.
"""

from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import or_
from typing import Any

from pmns.curves import AnyCurve
from pmns.library.digits import look_up, odd_scalar, recode
from pmns.library.edwards import Extended
from pmns.library.group import Accumulator, Addend, Group, Point
from pmns.library.multiply import multiply
from pmns.library.xyzz import Xyzz
from pmns.trace import Array, Element, Public, Secret, function, repeat, select

MAX_TEETH = 8
TABLE_ELEMENTS = 2400
"""The most that the tables may hold: 75 KiB at 256 bits."""
SMALL_TABLE_ELEMENTS = 600
"""The same in C, and in an object that has to hold G1, G2 and a pairing. It counts elements of GF(p)."""
SCAN_BITS = 5.0
"""Scanning one element of a table costs this over the prime's bits, in products."""

Affine = tuple[Any, Any] | None
Columns = tuple[Array[Element], ...]


@dataclass(frozen=True)
class Comb:
    bits: int
    low: int
    """The positions in the last window."""
    teeth: int
    spacing: int
    direct: bool
    """Whether the scalar is public, so that an entry is fetched with no scan."""

    @property
    def span(self) -> int:
        """The positions in a row. The top one may have fewer teeth."""
        return self.teeth * self.spacing

    @property
    def starts(self) -> range:
        return range(self.low, self.bits, self.span)

    @property
    def entries(self) -> int:
        return (len(self.starts) << self.teeth - 1) + (1 << self.low - 1)


@cache
def comb_for(accumulator: Accumulator, bits: int, room: int, direct: bool) -> Comb:
    """The cheapest whose tables fit in `room` elements."""
    curve = accumulator.curve
    assert curve.generator is not None
    columns = len(accumulator.constant_addend(curve.generator))
    scan = 0 if direct else columns * SCAN_BITS / curve.p.bit_length()

    def cost(comb: Comb) -> tuple[float, int]:
        lookups = len(comb.starts) * comb.spacing
        scanned = (lookups << comb.teeth - 1) + (1 << comb.low - 1)
        return (lookups + comb.spacing) * accumulator.step_cost + scanned * scan, comb.entries

    combs = (
        Comb(bits, low, teeth, spacing, direct)
        for teeth in range(1, MAX_TEETH + 1)
        for low in range(1, min(teeth + 1, bits))
        for spacing in range(1, bits // teeth + 1)
        if (bits - low) % spacing == 0
    )
    return min((comb for comb in combs if comb.entries * columns <= room), key=cost)


def _signed_sums(model: AnyCurve, teeth: list[Affine]) -> list[Affine]:
    """Sum j has the last tooth, and each other one with the sign that a bit of j gives."""
    *others, top = teeth
    sums = [reduce(model.add, (model.multiply(-1, tooth) for tooth in others), top)]
    for tooth in others:
        twice = model.add(tooth, tooth)
        sums += [model.add(each, twice) for each in sums]
    return sums


@cache
def _entries(accumulator: Accumulator, comb: Comb) -> list[tuple[int, ...]]:
    """The addends of each row in turn, and then of the last window."""
    curve, model = accumulator.curve, accumulator.curve.weierstrass()
    powers = [model.generator]
    while len(powers) < comb.bits:
        powers.append(model.add(powers[-1], powers[-1]))
    powers += [None] * comb.span
    rows = [powers[start : start + comb.span : comb.spacing] for start in comb.starts] + [powers[: comb.low]]
    points = (curve.from_weierstrass(each) for teeth in rows for each in _signed_sums(model, teeth))
    return [accumulator.constant_addend(point) for point in points]


def _doubling_scalars(order: int, comb: Comb) -> list[int]:
    """The odd scalars for which the last window's digit d is added to the same multiple, and so k = 2d +- n.

    The lowest digit of k is k modulo 2^(low + 1), less 2^low, which fixes d for each sign.
    """
    half = 1 << comb.low
    scalars = (2 * (-multiple % (2 * half) - half) + multiple for multiple in (order, -order))
    return [k for k in scalars if abs(k) >> comb.bits == 0]


def _multiple(
    accumulator: Accumulator, comb: Comb, columns: Columns, row: Public | int, chunk: Secret
) -> Addend:
    table = tuple(column.part(row << comb.teeth - 1, 1 << chunk.width - 1) for column in columns)
    return look_up(table, chunk, accumulator.negate, comb.direct)


@function
def _take(accumulator: Accumulator, comb: Comb, columns: Columns, rows: Array[Secret], row: Public) -> Addend:
    """It shifts the row's signs, so that the next pass finds its own in the same places."""
    word = rows[row]
    rows[row] = word << 1
    teeth = (word.bits((j + 1) * comb.spacing - 1).bits(-j, comb.teeth) for j in range(comb.teeth))
    return _multiple(accumulator, comb, columns, row, reduce(or_, teeth))


def _sum(accumulator: Accumulator, comb: Comb, signs: Secret) -> Point:
    """The generator's multiple by all the signs. The last addition is wrong if it meets a doubling."""
    columns = tuple(Array.constants(column) for column in zip(*_entries(accumulator, comb), strict=True))
    rows = Array.secrets(len(comb.starts), comb.span)
    for i, start in enumerate(comb.starts):
        rows[i] = signs.bits(start, comb.span)
    take = partial(_take, accumulator, comb, columns, rows)

    def one_pass(number: Public, total: Point) -> Point:
        later = number.at_most(1)  # The first pass has no doubling, and starts from its first row.
        if comb.spacing > 1:
            total = repeat(later, lambda _, total: accumulator.double(total, 1), total)
        return repeat(
            rows.count - 1 + later,
            lambda i, total: accumulator.add_constant(total, take(i + 1 - later)),
            total,
        )

    total = repeat(comb.spacing, one_pass, accumulator.from_constant(take(Public.of(0))))
    return accumulator.add_constant(
        total, _multiple(accumulator, comb, columns, rows.count, signs.bits(0, comb.low))
    )


@function
def multiply_base(group: Group, k: Secret, room: int, direct: bool = False) -> Point:
    """[k]G. If `direct`, it takes variable time, and lanes share one copy of the table."""
    curve = group.curve
    assert curve.generator is not None
    if curve.order.bit_length() <= 4:  # Too short for a comb.
        return multiply(group, k, group.from_affine(*map(group.element, curve.generator)))
    # A complete law needs no bound on the multiples, and so no reduction of the scalar.
    accumulator = group if isinstance(group, Extended) else Xyzz(curve)
    bits = k.width if group.is_always_complete else curve.order.bit_length()
    comb = comb_for(accumulator, bits, room, direct)
    odd = odd_scalar(k, curve.order, comb.bits)
    total = _sum(accumulator, comb, recode(odd, comb.bits))
    if not isinstance(accumulator, Xyzz):
        return total
    # The last addition is right for opposite points. Equal ones come of at most two scalars.
    total = accumulator.to_jacobian(total)
    for scalar in _doubling_scalars(curve.order, comb):
        point = curve.multiply(scalar, curve.generator)
        assert point is not None
        x, y = accumulator.affine(accumulator.constant_addend(point))
        total = select(odd.equals(scalar % (1 << odd.width)), (x, 2 * y, x.like(1)), total)
    return total
