"""Kernels that take arrays, public integers, named tuples and scratch space."""

from itertools import accumulate
from random import Random
from typing import Annotated, NamedTuple

import pmns
import pytest
from harness import HOST_TARGETS, Lanes, build_and_load, fenced, samples, swept
from pmns.library import ntt
from pmns.trace import (
    Array,
    Element,
    Out,
    Public,
    Scratch,
    Secret,
    Secrets,
    Vector,
    each,
    function,
    kernel,
    repeat,
    select,
    when,
)
from pmns.trace.lanes import lanes, sum_of_lanes
from vec_calls import Vectors

BABYBEAR = 15 * 2**27 + 1


class Pair(NamedTuple):
    x: Element
    y: Element


@kernel
def stepped(p: Pair, steps: Public, negate: Public) -> Pair:
    p = repeat(steps, lambda _, q: Pair(q.y, q.x * q.y + 1), p)
    return when(negate, lambda q: Pair(-q.x, q.y), p)


@kernel
def horner(a: Vector, x: Element) -> Element:
    return repeat(a.count, lambda i, value: value * x + a[a.count - 1 - i], Element.of(0))


@kernel
def masked_sum(
    r: Out[Vector], a: Vector, keep: Annotated[Secrets, 16], shift: Annotated[Secret, 8]
) -> Element:
    def step(g, total):
        r.store(g, value := select(keep.load(g).bits(8), a.load(g) + Element.reduce(shift), Element.of(0)))
        return total + select(a.filled(g), value, Element.of(0))

    return sum_of_lanes(repeat(a.groups, step, Element.of(0)))


@kernel
def reversed_sums(r: Out[Vector], low: Out[Annotated[Secrets, 8]], a: Vector, scratch: Scratch) -> None:
    rows, copy = scratch.rows(a.count + 1), scratch.vector(2 * a.count)
    rows[0] = 0
    each(a.count, lambda i: rows.__setitem__(i + 1, rows[i] + a[i]))
    each(a.count, lambda i: copy.__setitem__(a.count + i, rows[a.count - i]))
    each(a.count, lambda i: r.__setitem__(i, copy[a.count + i]))
    each(r.groups, lambda g: low.store(g, r.load(g).decode().bits(0, 8)))


@kernel
def pick_vartime(r: Out[Vector], at: Annotated[Secrets, 8], a: Annotated[Vector, "n"], n: Public) -> None:
    each(r.count, lambda i: r.__setitem__(i, a[at.public()[i]]))


@kernel
def cyclic_square(r: Out[Vector], a: Vector, scratch: Scratch) -> None:
    forward, inverse = ntt.tables(scratch, a.count)
    ntt.prepare(forward, 31)
    ntt.prepare(inverse, 31, inverse=True)
    ntt.transform(r, a, forward)
    each(r.groups, lambda g: r.store(g, r.load(g) ** 2))
    ntt.transform(r, r, inverse, inverse=True)


KERNELS = [stepped, horner, masked_sum, reversed_sums, pick_vartime]
CONVERSIONS = {"from_bytes", "to_bytes", "vec_bytes", "vec_from_bytes", "vec_to_bytes"}


def built_with(kernels, field, target, **options):
    names = {name.format(each.name) for each in kernels for name in ("{}", "vec_{}", "{}_scratch_bytes")}
    return build_and_load(CONVERSIONS | names, (), target, field=field, kernels=kernels, name="k", **options)


@pytest.fixture(
    scope="module",
    params=[
        (BABYBEAR, "native", "auto"),
        (2**127 - 1, "native", "pmns"),
        *(
            pytest.param((p, target, "auto"), marks=pytest.mark.sweep)
            for p in (BABYBEAR, 2**255 - 19)
            for target in HOST_TARGETS
        ),
    ],
    ids=str,
)
def built(request):
    field, target, representation = request.param
    return built_with(KERNELS, field, target, representation=representation)


def test_named_tuples_and_public_integers(built):
    build, library = built
    v, rng = Vectors(library), Random(1)
    prototype = (
        "void k_stepped(k_fe *out_x, k_fe *out_y, const k_fe *in_p_x, const k_fe *in_p_y, "
        "size_t in_steps, size_t in_negate)"
    )
    assert build.manifest["functions"]["stepped"]["prototype"] == prototype

    def expected(x, y, steps, negate):
        for _ in range(steps):
            x, y = y, (x * y + 1) % v.p
        return -x % v.p if negate else x, y

    for steps, negate in ((0, 0), (5, 2**63), (40, 0)):
        xs, ys = samples(rng, v.p, 19), samples(rng, v.p, 19)
        wanted = [expected(x, y, steps, negate) for x, y in zip(xs, ys, strict=True)]
        v.stepped(a := v.put(xs), b := v.put(ys), a, b, steps, negate, 19)
        assert [*zip(v.get(a, 19), v.get(b, 19), strict=True)] == wanted
        for count in (1, 8):
            calls = Lanes(library, count)
            calls.stepped(a := calls.put(xs[:count]), b := calls.put(ys[:count]), a, b, steps, negate)
            assert [*zip(calls.get(a), calls.get(b), strict=True)] == wanted[:count]


@pytest.mark.parametrize("count", [0, 1, 7, 9, 16, 33])
def test_arrays_of_any_length(built, count):
    library, rng = built[1], Random(count)
    v = Vectors(library)
    xs = samples(rng, v.p, count)
    a, total = v.put(xs), v.singles([9])
    assert library["horner"](total, a, v.singles([v.p - 2]), count) == 0
    assert v.from_singles(total) == [sum(x * (-2) ** i for i, x in enumerate(xs)) % v.p]

    keep, r = rng.randbytes(2 * count), v.blank(count)
    assert library["masked_sum"](total, r, a, fenced(keep), fenced(b"\x05"), count) == 0
    kept = [(x + 5) * (flags & 1) % v.p for x, flags in zip(xs, keep[::2], strict=True)]
    assert (v.get(r, count), v.from_singles(total)) == (kept, [sum(kept) % v.p])

    scratch, low = fenced(b"\xff" * library["reversed_sums_scratch_bytes"](count)), fenced(bytes(count))
    assert library["reversed_sums"](r, low, a, count, scratch) == 0
    sums = [each % v.p for each in accumulate(xs)][::-1]
    assert (v.get(r, count), [*low.raw]) == (sums, [each % 256 for each in sums])


def test_an_index_outside_its_array_is_reported_and_touches_nothing(built):
    build, library = built
    v, pick = Vectors(library), library["pick_vartime"]
    a, r = v.put([10, 11, 12]), v.blank(2)
    assert (pick(r, b"\2\0", a, 3, 2), v.get(r, 2)) == (0, [12, 10])
    assert [pick(r, bytes([0, at]), a, 3, 2) for at in (3, 255)] == [1, 1]
    assert pick(r, b"\0\0", fenced(b""), 0, 2) == 1
    assert [name for name, each in build.manifest["functions"].items() if each["variable_time"]] == [
        "pick_vartime"
    ]
    assert library["reversed_sums_scratch_bytes"](2**63) == 2**64 - 1


@pytest.mark.parametrize("target", ["native", *swept(*HOST_TARGETS)])
def test_a_kernel_can_use_the_transforms_of_the_library(target):
    library = built_with([cyclic_square], BABYBEAR, target)[1]
    v = Vectors(library)
    for count in (4, 256):
        xs, scratch = (
            samples(Random(1), v.p, count),
            fenced(bytes(library["cyclic_square_scratch_bytes"](count))),
        )
        assert library["cyclic_square"](r := v.blank(count), v.put(xs), count, scratch) == 0
        assert v.get(r, count) == [sum(xs[j] * xs[k - j] for j in range(count)) % v.p for k in range(count)]
    for count in (0, 3, 300):  # Such a count means nothing, but every index is still checked.
        scratch = fenced(bytes(library["cyclic_square_scratch_bytes"](count)))
        assert library["cyclic_square"](v.blank(count), v.put([1] * count), count, scratch) in (0, 1)


def test_a_kernel_for_one_lane_keeps_the_arrays_of_a_small_prime_out_of_lanes():
    @kernel
    def odd_vartime(x: Element) -> Element:
        return when(x.decode().declassify() & 1, lambda y: y * y, x)

    options = {"field": BABYBEAR, "degree": 4, "target": "x86-64", "only": ["odd_vartime"]}
    v = Vectors(pmns.compile(kernels=[odd_vartime], **options).load())
    values = [(x, 0, 0, 0) for x in range(9)]
    assert v.apply("odd_vartime", values) == [(x * x if x % 2 else x, 0, 0, 0) for x in range(9)]


def writes_an_input(a: Vector) -> Element:
    a[0] = 1
    return a[0]


def indexes_the_stack(x: Element, n: Public) -> Element:
    return Array.constants([1, 2, 3])[n]


def assumes_few_lanes(a: Vector) -> Element:
    return repeat(lanes(), lambda i, x: x + Array.constants([1] * 8)[i], a[0])


def declassifies(a: Vector) -> Element:
    return a[a[0].decode().declassify()]


def sizes_by_data(a: Annotated[Secrets, 8], scratch: Scratch) -> Element:
    return scratch.rows(a.public()[0])[0]


def mixes_inputs(x: Element) -> Element:
    return sum_of_lanes(x)


def outlives_its_stack(a: Vector) -> Element:
    return function(lambda b: b.spare(1))(a)[0]


def iterates(a: Vector) -> Element:
    return sum(a)


def has_no_result(a: Vector) -> None:
    pass


def has_no_length(a: Annotated[Vector, "n"], n: Element) -> Element:
    return n


def repeats_a_name(p: Pair, p_x: Element) -> Element:
    return p_x


def returns_an_array(a: Vector) -> Vector:
    return a


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (writes_an_input, "this array is an input"),
        (indexes_the_stack, "not known to stay inside an array of 3"),
        (assumes_few_lanes, "index 8 is outside an array of 8"),
        (declassifies, "cannot declassify"),
        (sizes_by_data, "the size of scratch space must follow from counts"),
        (mixes_inputs, "only a kernel that takes arrays can see its lanes"),
        (outlives_its_stack, "returns an array that lies on its own stack"),
        (iterates, "not known while tracing"),
        (has_no_result, "has no result"),
        (has_no_length, "the length of a is n, which is no Public"),
        (repeats_a_name, "would be called p_x"),
        (returns_an_array, "the result must be annotated Element"),
    ],
)
def test_mistakes_name_their_line(body, message):
    with pytest.raises(pmns.InputError, match=rf"test_array_kernels.py:\d+.*{message}"):
        pmns.compile(field=101, kernels=[kernel(body)], target="x86-64", only=[body.__name__])
