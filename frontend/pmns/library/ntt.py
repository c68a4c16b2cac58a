"""Number-theoretic transforms, in natural order.

For n = m L elements in m groups of L lanes, a transform has three steps:

1. Each lane transforms its own m elements. All lanes share a twiddle. The results are in bit-reversed order.
2. L groups at a time are transposed, and each element is multiplied by a *twist*.
3. Those L values go through a transform of size L, and are stored in natural order.

Step 1 walks down a binary tree. Node b holds a polynomial modulo Z^2h - w[b]^2, and gives its remainders
modulo Z^h - w[b] and Z^h + w[b] to the nodes 2b and 2b + 1. A cyclic transform starts at node 0, whose w is
1, and a negacyclic one at node 1. An inverse is a cyclic transform with the inverse root, and other twists.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pmns.library.chains import squarings
from pmns.trace import Element, Public, Rows, Scratch, Vector, each, function, repeat, when
from pmns.trace.arrays import group_bytes
from pmns.trace.lanes import lanes, transpose
from pmns.trace.program import current

MAX_LOG = 40
LAYERS = 3
"""Of butterflies, between a load and a store."""
CACHED_BYTES = 1 << 14
"""A block of this size goes through all its remaining layers before the next is touched."""


class Table(NamedTuple):
    """What one direction of a transform reads."""

    twiddles: Rows
    """w[b], for each node."""
    twists: Vector


def largest_log(p: int) -> int:
    """Of the count of a cyclic transform. A negacyclic one can have half as many."""
    return min(MAX_LOG, ((p - 1) & (1 - p)).bit_length() - 1)


def _log(count: Public) -> Public:
    """Rounded up."""
    return repeat(MAX_LOG, lambda k, total: total + (1 << k).is_below(count), Public.of(0))


def _reversed(index: Public, bits: Public) -> Public:
    for step in (1, 2, 4, 8, 16, 32):
        mask = (2**64 - 1) // ((1 << step) + 1)
        index = (index & mask) << step | index >> step & mask
    return index >> 1 >> 63 - bits


def _is_small(count: Public) -> Public:
    """Whether there are too few groups to transpose. Each element then takes a group of its own."""
    return count.is_below(max(2, lanes() ** 2))


def _height(count: Public) -> Public:
    """How many groups step 1 works on."""
    return _is_small(count).choose(count, count // lanes())


def tables(space: Scratch, count: Public) -> tuple[Table, Table]:
    """Room for those of the forward and the inverse transform."""
    forward, inverse = (Table(space.rows(_height(count) + 1), space.vector(count)) for _ in range(2))
    return forward, inverse


def _times(x: Element, w: Element) -> Element:
    """Roots of unity lie in GF(p)."""
    return x * w if x.field.degree == 1 else x.times_base(w)


@function
def _root(top: Element, log: Public) -> Element:
    """The one of order 2^log, from that of the largest order."""
    return squarings(top, largest_log(top.field.p) - log)


@function
def _powers(first: Element, ratio: Element) -> tuple[Element, Element]:
    """first ratio^i in lane i, and the power of `ratio` that leads on to the next group."""
    rows = Rows.on_stack(lanes())

    def put(i: Public, power: Element) -> Element:
        rows[i] = power
        return _times(power, ratio)

    onward = repeat(lanes(), put, Element.of(1))
    return _times(first, rows.load(range(lanes()))), onward


def _fill_twiddles(twiddles: Rows, top: Element, nodes: Public) -> None:
    def double(level: Public) -> None:
        known, root = 1 << level, _root(top, level + 2)

        def extend(group: Public) -> None:
            old = [(group * lanes() + i).at_most(known - 1) for i in range(lanes())]
            twiddles.store([index + known for index in old], _times(twiddles.load(old), root))

        each(known.groups_of(lanes()), extend)

    twiddles[0] = 1
    each(_log(nodes), double)


@function
def _fill(table: Table, top: Element, negacyclic: Public, inverse: Public) -> None:
    """Result k is scale turn^k times the polynomial's value at shift omega^k."""
    twists, one = table.twists, Element.of(1)
    count, log = twists.count, _log(twists.count)
    _fill_twiddles(table.twiddles, top, _height(count) >> 1 - negacyclic)
    shift, turn = (
        when(negacyclic & flag, lambda _: _root(top, log + 1), one) for flag in (inverse ^ 1, inverse)
    )
    scale = repeat(inverse * log, lambda _, value: value / 2, one)
    (factors, factor_step), (points, point_step) = _powers(scale, turn), _powers(shift, _root(top, log))
    width = _is_small(count).choose(1, lanes())

    def column(number: Public, state: tuple[Element, Element]) -> tuple[Element, Element]:
        factor, point = state

        def put(lane: Public, twist: Element) -> Element:
            twists.store(number * width + lane, twist)
            return _times(twist, point)

        repeat(width, put, factor)
        return _times(factor, factor_step), _times(point, point_step)

    repeat(twists.groups // width, column, (factors, points))


def prepare(table: Table, generator: int, *, negacyclic: Public | int = 0, inverse: bool = False) -> None:
    """`generator` is any nonsquare of GF(p). The count must be a power of two that p allows."""
    p = current().field.p
    top = pow(generator, (-1 if inverse else 1) * (p - 1 >> largest_log(p)), p)
    _fill(table, Element.of(top), Public.of(negacyclic), Public.of(inverse))


Twiddle = Callable[[int, int], Element | None]
"""That of the i-th node on a level of a subtree, or None for 1."""


def _butterflies(values: Sequence[Element], twiddle: Twiddle) -> list[Element]:
    """All the layers of a subtree. Nothing is stored between them, so sums stay unreduced."""
    result = list(values)
    for level in range(len(result).bit_length() - 1):
        half = len(result) >> level + 1
        for i in (i for i in range(len(result)) if not i & half):
            w, other = twiddle(level, i // (2 * half)), result[i + half]
            other = other if w is None else _times(other, w)
            result[i], result[i + half] = result[i] + other, result[i] - other
    return result


def _subtree(twiddles: Rows, node: Public | None, layers: int) -> Twiddle:
    """None stands for node 0."""
    loaded = {
        (level, i): twiddles[i if node is None else (node << level) + i]
        for level in range(layers)
        for i in range(node is None, 1 << level)
    }
    return lambda level, i: loaded.get((level, i))


class _Blocks(NamedTuple):
    """Nodes in a row, on one level of the tree."""

    start: Public
    """The first group of the first."""
    many: Public
    log: Public
    """Of the groups in each."""
    node: Public


@function
def _split(r: Vector, a: Vector, twiddles: Rows, blocks: _Blocks, layers: int, from_zero: bool) -> None:
    span = 1 << blocks.log - layers

    def block(number: Public) -> None:
        twiddle = _subtree(twiddles, None if from_zero else blocks.node + number, layers)
        start = blocks.start + (number << blocks.log)

        def step(offset: Public) -> None:
            places = [start + offset + i * span for i in range(1 << layers)]
            for place, value in zip(places, _butterflies([*map(a.load, places)], twiddle), strict=True):
                r.store(place, value)

        each(span, step)

    each(blocks.many, block)


def _descend(r: Vector, a: Vector, twiddles: Rows, blocks: _Blocks, layers: int) -> None:
    """Takes the blocks so many layers down. Node 0 has code of its own, with fewer products."""
    zero = blocks.node.is_zero()
    _split(r, a, twiddles, blocks._replace(many=zero), layers, True)
    rest = _Blocks(blocks.start + (zero << blocks.log), blocks.many - zero, blocks.log, blocks.node + zero)
    _split(r, a, twiddles, rest, layers, False)


@function
def _each_lane(r: Vector, a: Vector, twiddles: Rows, log: Public, root: Public) -> None:
    """Step 1, on 2^log groups, depth first. If that is one group, r must be a."""
    zero, single = Public.of(0), (1 + (log - 1) % LAYERS).at_most(log)

    def single_layer(source: Vector, level: Public) -> None:
        _descend(r, source, twiddles, _Blocks(zero, 1 << level, log - level, root << level), 1)

    each(single.at_most(1), lambda level: single_layer(a, level))
    each(single - single.at_most(1), lambda level: single_layer(r, level + 1))
    rest = log - single
    cached = rest.at_most(max(LAYERS, (CACHED_BYTES // group_bytes()).bit_length() - 1))

    def leaf(number: Public) -> None:
        start = number << cached

        def level(done: Public) -> None:
            size = rest - done * LAYERS
            blocks = _Blocks(start, 1 << cached - size.at_most(cached), size, (root << log) + start >> size)
            when(
                (start & (1 << size) - 1).is_zero(), lambda _: _descend(r, r, twiddles, blocks, LAYERS), None
            )

        each(rest // LAYERS, level)

    each(1 << log - cached, leaf)


def _bits_reversed(index: int) -> int:
    bits = lanes().bit_length() - 1
    return sum((index >> k & 1) << bits - 1 - k for k in range(bits))


class _Column(NamedTuple):
    """A group for each lane, `stride` apart."""

    vector: Vector
    first: Public
    stride: Public

    def place(self, index: Public | int) -> Public:
        return self.first + self.stride * index


@function
def _across_lanes(r: _Column, a: _Column, table: Table, inverse: Public, turned: Public) -> None:
    """Steps 2 and 3, for the results that r holds."""
    values = transpose([a.vector.load(a.place(_bits_reversed(i))) for i in range(lanes())])

    def twisted(lane: int) -> Element:
        return _times(values[lane], table.twists.load(r.first * lanes() + lane))

    values = [when(inverse, lambda _: twisted(0), values[0]), *map(twisted, range(1, lanes()))]
    values = _butterflies(values, _subtree(table.twiddles, None, lanes().bit_length() - 1))
    for position, value in enumerate(values):
        r.vector.store(r.place(_bits_reversed(position)), value)

    def turn(i: Public) -> None:
        place = r.place(_reversed(i + 1, Public.of(lanes().bit_length() - 1)))
        r.vector.store(place, _times(r.vector.load(place), table.twiddles[i + 1]))

    each(turned * (lanes() - 1), turn)


def _large(r: Vector, a: Vector, table: Table, negacyclic: Public, inverse: Public) -> None:
    log = _log(r.groups)
    _each_lane(r, a, table.twiddles, log, negacyclic & (inverse ^ 1))
    bits, copy = (
        log - (lanes().bit_length() - 1),
        _Column(r.spare(lanes() ** 2), Public.of(0), Public.of(1)),
    )

    def exchange(number: Public) -> None:
        """A column's results come from the column with the reversed number."""
        own, other = (_Column(r, first, 1 << bits) for first in (number, _reversed(number, bits)))

        def finish(target: _Column, source: _Column) -> None:
            _across_lanes(target, source, table, inverse, negacyclic & inverse)

        def both(_: None) -> None:
            each(lanes(), lambda i: copy.vector.store(i, r.load(own.place(i))))
            finish(own, other)
            when(number ^ other.first, lambda _: finish(other, copy), None)

        when(number.is_below(other.first + 1), both, None)

    each(1 << bits, exchange)


def _small(r: Vector, a: Vector, table: Table, root: Public) -> None:
    spread, log = r.spare(max(1, lanes() ** 3 // 2)), _log(r.count)
    each(r.count, lambda i: spread.store(i, a[i]))
    _each_lane(spread, spread, table.twiddles, log, root)
    each(
        r.count,
        lambda k: r.__setitem__(k, _times(spread.load(_reversed(k, log)), table.twists.load(k // lanes()))),
    )


@function
def _transform(r: Vector, a: Vector, table: Table, negacyclic: Public, inverse: Public) -> None:
    small = _is_small(r.count)
    when(small, lambda _: _small(r, a, table, negacyclic & (inverse ^ 1)), None)
    when(small ^ 1, lambda _: _large(r, a, table, negacyclic, inverse), None)


def transform(
    r: Vector, a: Vector, table: Table, *, negacyclic: Public | int = 0, inverse: bool = False
) -> None:
    """The table must have been prepared for the same count and the same flags. r may be a."""
    _transform(r, a, table, Public.of(negacyclic), Public.of(inverse))
