"""The sum of many multiples of points, in variable time, by Pippenger's method.

Each scalar is cut into *windows* of c bits, with digits from -2^(c - 1) to 2^(c - 1). A window has a bucket
for each size of a digit but 0. A *pass* takes as many windows as there is room for, from the top:

1. Each point goes into the bucket of its digit, with the digit's sign.
2. For each bit t from the top, bucket 2^t + i goes into both 2^t and i. Only powers of two then matter.
3. Horner's rule takes those in, one to a lane.

All of it is on the curve's Weierstrass model, and assumes no subgroup.
"""

from typing import NamedTuple

from pmns.curves import AnyCurve
from pmns.library.buckets import OWN, Buckets, Tally, drain, feed, flush, groups_of, in_lanes, place
from pmns.library.field import invert
from pmns.library.group import Point
from pmns.library.jacobian import Jacobian
from pmns.library.multiply import scalar_bytes
from pmns.library.points import Affine, coordinate_bytes, is_all_zeros, read_point
from pmns.trace import Bytes, Element, Pointer, Public, Rows, Scratch, each, function, repeat, select, when
from pmns.trace.arrays import load_public
from pmns.trace.lanes import lanes

MAX_COUNT = 1 << 28
"""Twice as many points, and some more, have references below OWN."""
MAX_WINDOW = 20
SPARE_POINTS = 1 << 16
"""Room for more windows in a pass, which then share the flushes that are not full."""
DIGIT_BYTES = 4
"""One load of this size covers a window and the bit below, wherever in a byte they start."""


class Work(NamedTuple):
    buckets: Buckets
    digits: Pointer
    """Twice each scalar, little-endian, with DIGIT_BYTES more than it had."""
    length: Public
    """How many scalars and points there are."""


def _spare(count: Public) -> Public:
    """How many points a pass may make. It never falls as the count rises, so neither does the space."""
    return count + (128 * (count + 1)).at_most(SPARE_POINTS)


def _stride(curve: AnyCurve) -> int:
    return scalar_bytes(curve) + DIGIT_BYTES


def carve(curve: AnyCurve, space: Scratch, count: Public) -> Work:
    buckets = Buckets.carve(curve, space, 1 + count + _spare(count), 1 + _spare(count))
    return Work(buckets, space.bytes(count * _stride(curve)), count)


def _width(curve: AnyCurve, count: Public) -> Public:
    """The c with the fewest additions, for scalars below the order. A bucket costs about one and a half."""

    def cheaper(i: Public, best: Public) -> Public:
        windows = Public.of(curve.order.bit_length()) // (i + 1) + 1
        return best.at_most(windows * (2 * count + (3 << i)) * 32 + i + 1)

    return repeat(MAX_WINDOW, cheaper, Public.of(-1)) % 32


def _references(work: Work, group: Public) -> list[Public]:
    """To a group of the given points. Lanes past the end repeat the last."""
    return [2 * (group * lanes() + lane + 1).at_most(work.length) for lane in range(lanes())]


@function
def _read(work: Work, scalars: Pointer, points: Pointer) -> Public:
    """Returns 0 if all the points are valid. Infinity gets the scalar 0, so it is never placed."""
    buckets, curve = work.buckets, work.buckets.curve
    zero, one, chunk_size = Element.of(0, curve.field), Element.of(1, curve.field), groups_of(curve)

    def read(group: Public) -> tuple[Element, Public]:
        """Stores Jacobian X and Y. Gives Z, and the lanes that are not valid."""

        def items(base: Pointer, size: int) -> Bytes:
            return Bytes(base + group * (lanes() * size), size, work.length - 1 - group * lanes())

        source, size, stride = items(points, 2 * coordinate_bytes(curve)), scalar_bytes(curve), _stride(curve)
        (x, y), valid = read_point(curve, source)
        infinite, z = ~valid, one
        if curve.form != "weierstrass":
            x, twice_y, z = Jacobian(curve).from_affine(x, y)
            y = twice_y / 2
        if curve.form == "edwards":
            infinite |= z.is_zero()
        buckets.store(_references(work, group), Affine(x, y))
        doubled = items(scalars, size).read(size).bits(-1, 8 * stride)
        items(work.digits, stride).write(select(infinite, doubled.like(0), doubled), stride, little=True)
        off = (~valid).to_mask()
        return select(infinite, one, z), when(
            off, lambda _: off & (~is_all_zeros(curve, source)).to_mask(), off
        )

    groups = work.length.groups_of(lanes())

    def with_division(number: Public, before: Public) -> Public:
        start = number * chunk_size
        size = (groups - start).at_most(chunk_size)

        def put(i: Public, state: tuple[Element, Public]) -> tuple[Element, Public]:
            z, invalid = read(start + i)
            return buckets.quotients.put(i, one, z, state[0]), state[1] | invalid

        def scale(i: Public, inverse: Element) -> Element:
            factor, rest = buckets.quotients.take(size - 1 - i, inverse)
            x, y = buckets.load(references := _references(work, start + size - 1 - i))
            buckets.store(references, Affine(x * factor**2, y * factor**3))
            return rest

        product, invalid = repeat(size, put, (one, before))
        repeat(size, scale, invert(product))
        return invalid

    buckets.store([Public.of(0)], Affine(zero, zero))  # An empty bucket's lane loads this.
    if curve.form == "edwards":
        return repeat(groups.groups_of(chunk_size), with_division, Public.of(0))
    return repeat(groups, lambda group, invalid: invalid | read(group)[1], Public.of(0))


class _Pass(NamedTuple):
    first: Public
    """Its lowest window."""
    windows: Public
    width: Public

    def bucket(self, window: Public, size: Public | int) -> Public:
        """`window` counts from the first."""
        return (window << self.width - 1) + size


@function
def _fill(work: Work, part: _Pass) -> Tally:
    """Step 1. A digit of Booth's is its window, read as signed, plus the bit below. So there is no carry."""
    buckets, width = work.buckets, part.width

    def window(number: Public, tally: Tally) -> Tally:
        offset = (part.first + number) * width

        def point(i: Public, waiting: Public) -> Public:
            bits = (
                load_public(work.digits + offset // 8 + i * _stride(buckets.curve), DIGIT_BYTES) >> offset % 8
            )
            negative = bits >> width & 1
            size = ((bits ^ -negative) & (1 << width) - 1) + 1 >> 1
            return place(buckets, size.choose(part.bucket(number, size), 0), 2 * (i + 1) + negative, waiting)

        return feed(buckets, work.length, point, tally)

    each(part.bucket(part.windows, 1), lambda i: buckets.held.__setitem__(i, 0))
    return drain(
        buckets, repeat(part.windows, window, Tally(Public.of(0), 2 * (work.length + 1), Public.of(0)))
    )


@function
def _fold(buckets: Buckets, part: _Pass, tally: Tally) -> None:
    """Step 2. A lower bucket gets one point for each bit, so one flush settles it."""

    def level(done: Public, before: Tally) -> Tally:
        bit = part.width - 2 - done

        def move(index: Public, waiting: Public) -> Public:
            window, i = index >> bit, index & (1 << bit) - 1
            reference = buckets.held[part.bucket(window, (1 << bit) + i)] & OWN - 1

            def twice(jobs: Public) -> Public:
                for size in (1 << bit, i):
                    jobs = place(buckets, part.bucket(window, size), reference, jobs)
                return jobs

            return when(i * reference, twice, waiting)

        return flush(buckets, feed(buckets, part.windows << bit, move, before))

    drain(buckets, repeat(part.width - part.width.at_most(2), level, tally))


@function
def _absorb(buckets: Buckets, part: _Pass, total: Point) -> Point:
    """Step 3. Before and after, lane j of the total weighs 2^j times as much as the last bit taken in."""
    law, bits = Jacobian(buckets.curve), part.windows * part.width
    groups = bits.groups_of(lanes())

    def reference(bit: Public) -> Public:
        bucket = part.bucket(bit // part.width, 1 << bit % part.width)
        return buckets.held[bucket * bit.is_below(bits)]

    def step(i: Public, before: Point) -> Point:
        low = (groups - 1 - i) * lanes()
        references = [reference(low + lane) for lane in range(lanes())]
        x, y = buckets.load(references)
        z = select(in_lanes([each.is_zero() for each in references]), x.like(0), x.like(1))
        addend = x, 2 * select(in_lanes(references), -y, y), z
        return law.add(law.double(before, (bits - low).at_most(lanes())), addend, True)

    return repeat(groups, step, total)


def _join(law: Jacobian, total: Point) -> Point:
    """The sum of 2^j times lane j, in every lane."""
    apart = [Rows.on_stack(lanes(), law.curve.field) for _ in total]
    for rows, coordinate in zip(apart, total, strict=True):
        rows.store(range(lanes()), coordinate)

    def lane(index: Public | int) -> Point:
        return tuple(rows[index] for rows in apart)

    def step(i: Public, higher: Point) -> Point:
        return law.add(law.double(higher, 1), lane(lanes() - 2 - i), True)

    return repeat(lanes() - 1, step, lane(lanes() - 1))


def sum_of_multiples(work: Work, scalars: Pointer, points: Pointer) -> tuple[Point, Public]:
    """From up to MAX_COUNT encodings of each: the sum, in `Jacobian`, and whether all points are valid."""
    curve, count = work.buckets.curve, work.length
    valid, width = _read(work, scalars, points).is_zero(), _width(curve, count)
    windows = Public.of(8 * scalar_bytes(curve)) // width + 1
    together = _spare(count) // (count // 2 + (1 << width - 1) + 1)
    passes = (windows + together - 1) // together

    def one_pass(number: Public, total: Point) -> Point:
        first = (passes - 1 - number) * together
        part = _Pass(first, (windows - first).at_most(together), width)
        _fold(work.buckets, part, _fill(work, part))
        return _absorb(work.buckets, part, total)

    law = Jacobian(curve)
    return _join(law, repeat(passes * valid * count.at_most(1), one_pass, (law.element(0),) * 3)), valid
