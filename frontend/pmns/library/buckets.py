"""Sums of affine points of a Weierstrass curve, each in a *bucket*, in variable time.

A bucket holds one point or none. A point that is placed in a full bucket takes the other out, and the two
wait as a *job*. So no job depends on another, however the points fall. A *flush* does all the jobs in lanes,
with one inversion and six products each, and places their results again.

Points are not moved. They go by *references*: the row of x, which is even and is followed by that of y, plus
1 if the point is negated, plus OWN. No point has the reference 0.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pmns.curves import AnyCurve
from pmns.library.field import invert
from pmns.library.points import Affine
from pmns.trace import (
    Element,
    Integers,
    Public,
    Rows,
    Scratch,
    Secret,
    Vector,
    each,
    function,
    repeat,
    select,
    when,
)
from pmns.trace.lanes import lanes

OWN = 1 << 31
"""Marks the only reference to its rows, so that a sum may overwrite them."""
GROUPS = 512
"""Of lanes, that share an inversion in GF(p). More would leave the cache."""
RUN = 64
"""So many points are placed between two tests for room."""


def groups_of(curve: AnyCurve) -> int:
    """In a flush. An extension's inverse costs fewer of its products."""
    return GROUPS // curve.field.degree


def _capacity(curve: AnyCurve) -> int:
    return groups_of(curve) * lanes()


class Quotients(NamedTuple):
    """Montgomery's trick, for a row of fractions in each lane. They come out in the opposite order."""

    scaled: Vector
    """Each numerator, times the denominators that came before."""
    denominators: Vector

    def put(self, group: Public, numerator: Element, denominator: Element, product: Element) -> Element:
        """From the product of the denominators so far to the next."""
        self.scaled.store(group, product * numerator)
        self.denominators.store(group, denominator)
        return product * denominator

    def take(self, group: Public, inverse: Element) -> tuple[Element, Element]:
        """From the inverse of that product, to the quotient and the inverse of the product before."""
        return inverse * self.scaled.load(group), inverse * self.denominators.load(group)


class Jobs(NamedTuple):
    first: Integers
    second: Integers
    result: Integers
    bucket: Integers


class Buckets(NamedTuple):
    curve: AnyCurve
    rows: Rows
    held: Integers
    """Each bucket's reference. Bucket 0 stands for none."""
    jobs: Jobs
    quotients: Quotients

    @classmethod
    def carve(cls, curve: AnyCurve, space: Scratch, points: Public, buckets: Public) -> "Buckets":
        """Both counts include the number 0. Sums need a point for every two that are placed without OWN."""
        room = _capacity(curve)
        return cls(
            curve,
            space.rows(2 * points, curve.field),
            space.integers(buckets),
            Jobs(*(space.integers(room) for _ in Jobs._fields)),
            Quotients(*(space.vector(room, curve.field) for _ in Quotients._fields)),
        )

    def load(self, references: Sequence[Public]) -> Affine:
        """One point to a lane, without its sign."""
        return Affine(*(self.rows.load([(r & OWN - 2) + i for r in references]) for i in range(2)))

    def store(self, references: Sequence[Public], point: Affine) -> None:
        for i, coordinate in enumerate(point):
            self.rows.store([(r & OWN - 2) + i for r in references], coordinate)


class Tally(NamedTuple):
    """What changes as points are placed."""

    waiting: Public
    """How many jobs there are."""
    fresh: Public
    """The first row that is not in use."""
    wary: Public
    """Whether the last flush met two points with the same x."""


def in_lanes(bits: Sequence[Public]) -> Secret:
    """In each lane, the lowest bit of that lane's integer."""
    return Secret.from_mask(sum(((bit & 1) << lane for lane, bit in enumerate(bits)), Public.of(0)))


def place(buckets: Buckets, bucket: Public, reference: Public, waiting: Public) -> Public:
    """Returns how many jobs wait then. Whether a bucket is full cannot be predicted, so it is no branch."""

    def put(end: Public) -> Public:
        jobs, other = buckets.jobs, buckets.held[bucket]
        jobs.first[end], jobs.second[end], jobs.bucket[end] = other, reference, bucket
        buckets.held[bucket] = reference & -other.is_zero()
        return end + 1 - other.is_zero()

    return when(bucket, put, waiting)


def _of_group(references: Integers, group: Public) -> list[Public]:
    return [references[group * lanes() + lane] for lane in range(lanes())]


def _find_rows(jobs: Jobs, tally: Tally) -> Public:
    """Gives each result its reference, and fills the last group with copies. Returns the next fresh row."""

    def find(i: Public, fresh: Public) -> Public:
        first, second = jobs.first[i], jobs.second[i]
        larger = first ^ second ^ first.at_most(second)
        shared = larger.is_below(OWN)
        jobs.result[i] = shared.choose(fresh | OWN, larger & -2) | first & 1
        return fresh + 2 * shared

    def copy(i: Public) -> None:
        for references in (jobs.first, jobs.second, jobs.result):
            references[tally.waiting + i] = references[tally.waiting - 1]

    after = repeat(tally.waiting, find, tally.fresh)
    each(-tally.waiting % lanes(), copy)
    return after


def _fetch(buckets: Buckets, group: Public, groups: Public) -> None:
    """The operands lie all over memory, so they are asked for ahead of their turn."""
    for references in (buckets.jobs.first, buckets.jobs.second):
        for reference in _of_group(references, group.at_most(groups - 1)):
            buckets.rows.prefetch(reference & OWN - 2, 2)


def _operands(buckets: Buckets, group: Public) -> tuple[Affine, Affine]:
    """The result takes the first point's sign, so only the second may need to be negated."""
    first, second = _of_group(buckets.jobs.first, group), _of_group(buckets.jobs.second, group)
    x, y = buckets.load(second)
    differ = in_lanes([a ^ b for a, b in zip(first, second, strict=True)])
    return buckets.load(first), Affine(x, select(differ, -y, y))


@function
def _chords(buckets: Buckets, groups: Public) -> Element:
    """Puts the slopes. Returns the product of their denominators."""

    def step(group: Public, product: Element) -> Element:
        _fetch(buckets, group + 2, groups)
        p, q = _operands(buckets, group)
        return buckets.quotients.put(group, q.y - p.y, q.x - p.x, product)

    return repeat(groups, step, Element.of(1, buckets.curve.field))


@function
def _chords_or_tangents(buckets: Buckets, groups: Public) -> tuple[Element, Public]:
    """The same for any points, and whether there was need. A sum at infinity goes to no bucket."""
    one, targets = Element.of(1, buckets.curve.field), buckets.jobs.bucket

    def step(group: Public, state: tuple[Element, Public]) -> tuple[Element, Public]:
        p, q = _operands(buckets, group)
        same_x = q.x.equals(p.x)

        def mend(chord: tuple[Element, Element]) -> tuple[Element, Element]:
            opposite = (p.y + q.y).is_zero()
            lost = (same_x & opposite).to_mask()

            def drop(lane: Public) -> None:
                targets[group * lanes() + lane] &= (lost >> lane & 1) - 1

            each(lanes(), drop)
            tangent = 3 * p.x**2 + buckets.curve.weierstrass().a, select(opposite, one, p.y + q.y)
            return select(same_x, tangent, chord)

        slope = when(met := same_x.to_mask(), mend, (q.y - p.y, q.x - p.x))
        return buckets.quotients.put(group, *slope, state[0]), state[1] | met

    return repeat(groups, step, (one, Public.of(0)))


@function
def _add(buckets: Buckets, groups: Public, product: Element) -> None:
    def step(i: Public, inverse: Element) -> Element:
        _fetch(buckets, groups - 2 - i, groups)
        slope, rest = buckets.quotients.take(group := groups - 1 - i, inverse)
        p, q = (buckets.load(_of_group(each, group)) for each in (buckets.jobs.first, buckets.jobs.second))
        x = slope**2 - p.x - q.x
        buckets.store(_of_group(buckets.jobs.result, group), Affine(x, slope * (p.x - x) - p.y))
        return rest

    repeat(groups, step, invert(product))


@function
def flush(buckets: Buckets, tally: Tally) -> Tally:
    """Equal or opposite points make the product of denominators 0, so one test finds them all."""
    jobs, groups = buckets.jobs, tally.waiting.groups_of(lanes())

    def again(i: Public, waiting: Public) -> Public:
        return place(buckets, jobs.bucket[i], jobs.result[i], waiting)

    def work(_: Tally) -> Tally:
        fresh, zero = _find_rows(jobs, tally), Element.of(0, buckets.curve.field)
        product = when(tally.wary.is_zero(), lambda _: _chords(buckets, groups), zero)
        product, wary = when(
            product.is_zero().to_mask(),
            lambda _: _chords_or_tangents(buckets, groups),
            (product, Public.of(0)),
        )
        _add(buckets, groups, product)
        return Tally(repeat(tally.waiting, again, Public.of(0)), fresh, wary)

    return when(tally.waiting, work, tally)


def feed(buckets: Buckets, count: Public, body: Callable[[Public, Public], Public], tally: Tally) -> Tally:
    """Runs `waiting = body(i, waiting)` for each i below `count`. It may `place` two points each time."""

    def make_room(_: Public, before: Tally) -> Tally:
        crowded = Public.of(_capacity(buckets.curve) - RUN).is_below(before.waiting)
        return when(crowded, lambda full: flush(buckets, full), before)

    def run(number: Public, before: Tally) -> Tally:
        start, roomy = number * (RUN // 2), repeat(2, make_room, before)  # Two flushes halve the jobs.
        steps = (count - start).at_most(RUN // 2)
        return roomy._replace(waiting=repeat(steps, lambda i, n: body(start + i, n), roomy.waiting))

    return repeat(count.groups_of(RUN // 2), run, tally)


def drain(buckets: Buckets, tally: Tally) -> Tally:
    """Leaves no job. Each flush halves the number of points that belong to a bucket, rounding up."""
    return repeat(_capacity(buckets.curve).bit_length() + 1, lambda _, rest: flush(buckets, rest), tally)
