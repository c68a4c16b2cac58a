"""However the tracer is used, the result is right or an InputError names the user's line."""

import functools
import inspect
import warnings
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
import pmns
import pytest
from harness import BASELINE, NATIVE
from pmns.library import invert, power, secret_power, square_root
from pmns.trace import Array, Element, Public, Secret, each, function, kernel, public_entry, repeat, select

P = 2**61 - 1
Byte = Annotated[Secret, 8]


class AB(NamedTuple):
    a: Element
    b: Element


class BA(NamedTuple):
    b: Element
    a: Element


@dataclass
class Knob:
    factor: int


def build(body, **options):
    @kernel
    def k(x: Element, s: Byte) -> Element:
        result = body(x, s)
        return Element.reduce(result) if isinstance(result, Secret) else result

    options = {"field": P, "target": NATIVE[-1], "representation": "pmns", **options}
    return pmns.compile(kernels=[k], name="n", only=["k"], **options)


@function
def difference(pair):
    return pair.a - pair.b


@function
def scaled(x, knob):
    return x * (knob.factor if isinstance(knob, Knob) else knob[0])


@function
def first_two(table):
    return table[0] + table[1]


@function
def dead_table(x):
    table = Array.elements(2)
    table[0], table[1] = x, x + x
    return table.base


@functools.cache
def seven():
    return Element.of(7)


def filled(x, count=4, written=None):
    table = Array.elements(count)
    each(
        count if written is None else written,
        lambda i: table.__setitem__(i, repeat(i, lambda _, v: v + x, x)),
    )
    return table


def changed_between_calls(x, knob, change):
    before = scaled(x, knob)
    change(knob)
    return before + scaled(x, knob)


def closure_changed_between_calls(x, s):
    times = function(lambda v: v * factor)
    factor = 2
    before = times(x)
    factor = 10
    return before + times(x)


def changed_by_the_function(x, s):
    @function
    def next_multiple(value, counter):
        counter[0] += 1
        return value * counter[0]

    first, second = [1], [1]
    return sum(next_multiple(x, counter) for counter in (first, second, second))


def double_buffer(x, s):
    def step(i, buffers):
        buffers[1][0] = buffers[0][0] * 2
        return buffers[::-1]

    return repeat(5, step, (filled(x, 1), Array.elements(1)))[0][0]


def long_ring(x, s):
    table = filled(x)
    return repeat(
        3_000_000, lambda i, state: (state[0] + table[state[1]], state[1] + 1 & 3), (x, Public.of(0))
    )[0]


def nested(x, depth, count=2):
    return repeat(count, lambda _, v: nested(v, depth - 1, count), x) if depth else x + x + 1


# With x = 3 and s = 5.
RIGHT = {
    "named tuples of two orders": (
        lambda x, s: difference(AB(a=x * x, b=x)) + difference(BA(a=x * x, b=x)),
        12,
    ),
    "a list that changes": (lambda x, s: changed_between_calls(x, [2], lambda k: k.insert(0, 10)), 36),
    "an object that changes": (lambda x, s: changed_between_calls(x, Knob(2), lambda k: k.__init__(10)), 36),
    "a closure that changes": (closure_changed_between_calls, 36),
    "a list that the function changes": (changed_by_the_function, 21),
    "equal to a wider int": (lambda x, s: s.equals(261), 0),
    "below a wider int": (lambda x, s: s.is_below(2**100000), 1),
    "a mask as a count": (lambda x, s: repeat(s.bits(0).to_mask(), lambda i, v: v + x, x), 6),
    "a constant mask": (lambda x, s: Secret.from_mask(Public.of(1)), 1),
    "a cached constant": (lambda x, s: x * seven(), 21),
    "a bit by index": (lambda x, s: repeat(3, lambda i, v: select(s.bits(i), v * x, v), x), 27),
    "bits from below": (lambda x, s: repeat(3, lambda i, v: v + s.bits(i - 2, 8), s.like(0)), 35),
    "shifts by an index": (lambda x, s: repeat(99, lambda i, v: v + (s >> i) + (s << i + 7), s.like(0)), 136),
    "huge shifts": (lambda x, s: (s << 2**40) + (s >> 2**64) + s.bits(-(2**31) - 1, 8), 0),
    "a NumPy table": (lambda x, s: Array.constants(np.arange(8))[s.bits(0, 3)], 5),
    "NumPy integers": (
        lambda x, s: repeat(np.uint8(2), lambda i, v: np.int64(2) * v ** np.int32(1), x)
        + filled(x)[np.int8(1)],
        18,
    ),
    "ints first": (lambda x, s: (1 + s) * (7 - s) + (2 * s ^ (8 | s) ^ (4 & s)), 15),
    "ints before an index": (lambda x, s: repeat(2, lambda i, v: v + filled(x)[1 + 2 * i], x), 21),
    "a shifted int": (lambda x, s: repeat(2, lambda i, v: v + filled(x)[1 << i], x), 18),
    "division": (lambda x, s: 12 / x + x * x / x + x * 10 / 5 + x / 0 + 1 / (x - 3), 13),
    "a secret index past the end": (lambda x, s: filled(x)[s], 0),
    "a lookup that cannot reach a gap": (lambda x, s: filled(x, 8, 2)[s.bits(0)], 6),
    "a declassified index in range": (lambda x, s: filled(x)[(s & 3).declassify()], 6),
    "an array as an argument": (lambda x, s: first_two(filled(x)) + sum(filled(x)), 39),
    "arrays as a state": (double_buffer, 96),
    "a loop too long to follow": (long_ring, 3 + 750_000 * 30),
    "loops 16 deep": (lambda x, s: nested(x, 16), (4 * pow(2, 2**16, P) - 1) % P),
    "the library": (
        lambda x, s: secret_power(square_root(x * x)[0] ** 2, s) * invert(power(x, 2**61 + 7)),
        3,
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_what_has_a_meaning_gives_it_alone_and_in_a_batch(name):
    body, expected = RIGHT[name]
    compiled = build(body).load().function("k")
    assert compiled(3, 5) == expected
    assert compiled.batch([3] * 9, 5).tolist() == [expected] * 9


def escapes(x, s):
    box = []
    each(2, lambda i: box.append(x * x))
    return box[0] + 1  # blamed


def kept_from_another_trace(x, s, kept=[]):  # noqa: B006
    kept.append(x * x)
    return kept[0] + x  # blamed


def writes_constants(x, s):
    table = Array.constants(range(8))
    table[5] = x  # blamed
    return table[s.bits(0, 3)]


def writes_constants_in_a_function(x, s):
    @function
    def spoil(base, value):
        Array.at(base, 2)[0] = value  # blamed

    spoil(Array.constants([1, 2]).base, x)
    return x


def array_of_the_last_iteration(x, s):
    def step(i, old):
        new = Array.elements(1)
        new[0] = x
        new[0] = old[0] * 2  # blamed
        return new

    return repeat(3, step, filled(x, 1))[0]


def overruns_late(x, s):
    table = filled(x)
    return repeat(2**40, lambda i, v: v + table[i >> 37], x)  # blamed


def calls_without_end(x, s):
    deeper = function(lambda v, n: deeper(v, n + 1))  # blamed
    return deeper(x, 0)


REFUSED = [
    (escapes, "after the loop"),
    (kept_from_another_trace, "or trace that made it has ended"),
    (lambda x, s: function(lambda v: v * x)(x), "pass it as an argument"),
    (lambda x, s: repeat(2, lambda i, v: [v[0] * v[0]], [x])[0], "use a tuple"),
    (lambda x, s: repeat(2, lambda i, v: v.append(0) or v, []), "traced once"),
    (lambda x, s: scaled(x, {0: x}), "use a tuple"),
    (lambda x, s: select(s.bits(0), AB(x, x * x), BA(x, x * x)).a, "same types"),
    (lambda x, s: repeat(2, lambda i, v: BA(*v), AB(x, x * x)).a, "same types"),
    (lambda x, s: repeat(2, lambda i, v: v.bits(0, 9), s), "same types"),
    (lambda x, s: Secret.constant(256, 8), "9 bits does not fit"),
    (lambda x, s: s.equals(-1), "unsigned"),
    (lambda x, s: s.bits(0, 0), "1 to 65536 bits"),
    (lambda x, s: s.bits(0, 65536) + 1, "at most 16384 bits"),
    (lambda x, s: s.bits(s), "expected a Public or an int, not Secret"),
    (lambda x, s: x * 1.5, "not float"),
    (lambda x, s: x * [1, 2][s], "no int while tracing"),
    (lambda x, s: s < 5, "is_below"),
    (lambda x, s: repeat(s, lambda i, v: v, x), "not Secret"),
    (lambda x, s: repeat(2**63, lambda i, v: v, x), "below 2.63"),
    (lambda x, s: repeat(Public.of(2**64), lambda i, v: v, x), "does not fit a Public"),
    (lambda x, s: repeat(Public.of(1) << 64, lambda i, v: v * v, x), "shift is outside 0 to 63"),
    (lambda x, s: repeat(65, lambda i, v: select(s.bits(1 << i), v, x), x), "shift is outside 0 to 63"),
    (lambda x, s: Array.elements(2)[0], "entry 0 of the array may be read before it is written"),
    (lambda x, s: filled(x, 4, 3)[s.bits(0, 2)], "entry 3 of the array may be read before"),
    (lambda x, s: repeat(5, lambda i, v: v + filled(x)[i], x), "index 4 is outside an array of 4"),
    (lambda x, s: repeat(2, lambda i, v: v + filled(x)[i - 1], x), "index -1 is outside"),
    (lambda x, s: repeat(3, lambda i, v: v + filled(x).part(0, 2)[i], x), "index 2 is outside an array of 2"),
    (lambda x, s: filled(x).part(3, 2)[0], "outside an array of 4"),
    (lambda x, s: Array.at(filled(x).base, 8)[s.bits(0, 3)], "index 7 is outside an array of 4"),
    (lambda x, s: filled(x)[s.declassify()], "not known to stay inside"),
    (overruns_late, "not known to stay inside"),
    (lambda x, s: Array.at(dead_table(x), 2)[s.bits(0)], "after the function that made it has returned"),
    (array_of_the_last_iteration, "after its loop has made it again"),
    (writes_constants, "cannot be written to"),
    (writes_constants_in_a_function, "cannot be written to"),
    (lambda x, s: Array.at(Array.secrets(9, 64).base, 1)[0], "holds secrets of 64 bits, not elements"),
    (lambda x, s: (filled(x).base + 1).load(), "holds elements, not bytes"),
    (lambda x, s: Array.elements(2**61)[0], "1 to 1048576 entries"),
    (lambda x, s: Array.constants([])[0], "1 to 1048576 entries"),
    (lambda x, s: repeat(3, lambda i, v: v + filled(x)[public_entry([0, 1], i)], x), "outside a table of 2"),
    (lambda x, s: filled(x)[public_entry([2**31], Public.of(0))], "entries of a public table"),
    (lambda x, s: filled(x).fetch(0), "expected a Secret, not int"),
    (calls_without_end, "nested more than 90 deep"),
]


@pytest.mark.parametrize(("body", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_misuse_is_refused_at_its_line(body, message):
    lines, first = inspect.getsourcelines(body)
    line = first + next((n for n, text in enumerate(lines) if text.endswith("# blamed\n")), 0)
    with pytest.raises(pmns.InputError, match=message) as refusal:
        build(body)
    assert str(refusal.value).startswith(f"{__file__}:{line}: ")


def test_a_result_that_is_too_wide_names_the_kernel():
    @kernel
    def wide(x: Element) -> Byte:
        return 256

    with pytest.raises(pmns.InputError, match=rf"{__file__}:\d+: an int of 9 bits does not fit"):
        pmns.compile(field=P, kernels=[wide])


@pytest.mark.parametrize(
    "options",
    [
        {"field": 2**255 - 19},
        {"field": 3},
        {"field": 2**127 - 1, "representation": "rns"},
        {"field": 97, "degree": 2},
    ],
)
def test_a_wide_secret_is_reduced_or_cut_with_a_warning(options):
    @kernel
    def whole(s: Annotated[Secret, 512]) -> Element:
        return Element.reduce(s)

    @kernel
    def cut(s: Annotated[Secret, 512]) -> Element:
        return Element.encode(s)

    def compiled(traced):
        built = pmns.compile(kernels=[traced], target=BASELINE, only=[traced.name], **options)
        call = built.load().function(traced.name)
        return lambda s: np.ravel(np.array(call(s), object))[0]

    p = options["field"]
    with warnings.catch_warnings(action="error"):
        reduce = compiled(whole)
    with pytest.warns(UserWarning, match="Element.reduce") as caught:
        encode = compiled(cut)
    assert caught[0].filename == __file__
    for s in (2**512 - 1, 3**323, p, 0):
        assert (reduce(s), encode(s)) == (s % p, s % 2 ** p.bit_length() % p)


def test_a_frame_too_large_for_the_process_is_refused_before_the_call():
    built = build(
        lambda x, s: filled(x, 2**20, 2)[s.bits(0).declassify()], representation="mont", target="x86-64"
    )
    with pytest.raises(pmns.InputError, match=r"needs 819\d KiB of stack"):
        built.load().function("k")


def test_the_summary_counts_through_calls_and_loops():
    cube = function(lambda v: v * v**2)
    built = build(lambda x, s: repeat(10, lambda i, v: repeat(i, lambda _, w: cube(w) + x, v), x))
    assert (
        "in 45M + 45S + 45 additions" in built.summary
        and "k: 90 products, 90 product reductions" in built.summary
    )
    assert f"in {10**12}S\n" in build(lambda x, s: repeat(10**12, lambda i, v: v * v, x)).summary
