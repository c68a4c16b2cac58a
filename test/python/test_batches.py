"""NumPy batches: shapes, types, `out`, threads and interruption."""

import _thread
import threading
import time
import tracemalloc
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
import pmns
import pytest
from harness import fenced, swept
from pmns.base.reference import ReferenceField
from pmns.calls import batches, workers
from pmns.trace import Element, Public, Secret, kernel, repeat
from protocol_builds import CURVES, build

BABYBEAR, GOLDILOCKS, LARGE = 15 * 2**27 + 1, 2**64 - 2**32 + 1, 2**127 - 1
CHUNK = batches.FEWEST_IN_FULL_CHUNK
LENGTHS = [0, 1, 7, 8, 9, 15, 17, 31, 33, *(CHUNK * n + d for n in (1, 2) for d in (-1, 0, 1, 7, 8, 9))]


class Pair(NamedTuple):
    x: Element
    y: Element


@kernel
def clash(out: Element, threads: Element, k: Annotated[Secret, 16]) -> tuple[Element, Annotated[Secret, 16]]:
    return out - threads, k + 1


@kernel
def stepped(p: Pair, steps: Public) -> Pair:
    return repeat(steps, lambda _, q: Pair(q.y, q.x * q.y + 1), p)


@cache
def built(p):
    names = ["sub", "sqrt", "pow", "equal", "select", "clash", "stepped"] if p == BABYBEAR else ["sub"]
    return pmns.compile(field=p, kernels=[clash, stepped], target="native", only=names)


@cache
def function(name, p=BABYBEAR, old=False):
    """`old` hides the functions over arrays, which the objects of earlier releases lack."""
    manifest = built(p).manifest
    kept = {key: each for key, each in manifest["functions"].items() if not (old and each["group"] == "vec")}
    code = next(content for path, content in built(p).files.items() if path.endswith(".o"))
    return pmns.Library(code, manifest | {"functions": kept}).function(name)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(batches, "CHUNK_BYTES", 0)


@pytest.fixture
def eager_threads(monkeypatch):
    """Gives the threads that have run a chunk. The first waits, so that others must take part."""
    monkeypatch.setattr(workers, "SHARE_SECONDS", 1e-9)
    seen, claim, joined = set(), workers._Job._claim, threading.Event()

    def watched(job, size):
        seen.add(threading.get_ident())
        if len(seen) > 1:
            joined.set()
        if job._helpers:
            assert joined.wait(20)
        return claim(job, size)

    monkeypatch.setattr(workers._Job, "_claim", watched)
    return seen


def extremes(dtype, *shape):
    limits, rng = np.iinfo(dtype), np.random.default_rng(sum(shape))
    native = np.dtype(dtype).newbyteorder("=")
    values = rng.integers(limits.min, limits.max, shape, native, endpoint=True)
    edges = rng.choice(np.array([limits.min, 0, 1, limits.max], native), shape)
    return np.where(rng.random(shape) < 0.3, edges, values).astype(dtype)


def ints(values):
    return np.array(values).astype(object)


def at_a_fence(array):
    return np.frombuffer(fenced(array.tobytes()), array.dtype).reshape(array.shape)


def encodings(values, width=4):
    joined = b"".join(int(each).to_bytes(width) for each in values.flat)
    return np.frombuffer(joined, np.uint8).reshape(*values.shape, width).copy()


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("dtype", ["u4", "u8"])
def test_every_length_stops_at_the_end_of_its_arrays(dtype, old):
    for count in LENGTHS:
        a, b, k = (at_a_fence(extremes(each, count)) for each in (dtype, "u8", "u2"))
        out = at_a_fence(np.zeros(count, dtype))
        got, counters = function("clash", old=old).batch(a, b, k, out=(out, None))
        assert got is out and out.tolist() == ((ints(a) - ints(b)) % BABYBEAR).tolist()
        assert counters.dtype == np.uint64 and counters.tolist() == ((ints(k) + 1) % 2**16).tolist()
        rows = at_a_fence(encodings(out))
        function("sub", old=old).batch_bytes(1, rows, out=(target := at_a_fence(rows)))
        assert np.array_equal(target, encodings((1 - ints(out)) % BABYBEAR))


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("p", [BABYBEAR, GOLDILOCKS, LARGE, *swept(3, 251, 2**32 - 5, 2**63 - 25)])
def test_every_type_of_integer(p, old):
    arrays = [
        extremes(f"{order}{kind}{size}", 70) for order in "<>" for kind in "ui" for size in (1, 2, 4, 8)
    ]
    unaligned = np.frombuffer(b"\0" + arrays[3].tobytes(), "u8", offset=1)
    others = [arrays[0] > 9, np.abs(arrays[7] // 2), ints(arrays[7]) ** 3, arrays[7].tolist(), unaligned]
    for a in (*arrays, *others):
        got = function("sub", p, old).batch(a, np.array(5))
        assert got.dtype == (object if p == LARGE else np.uint64)
        assert got.tolist() == [(int(each) - 5) % p for each in a]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((5, 1, 7), (6, 1)),
        ((150, 1), (3,)),
        ((1, 1), (2, 3, 50)),
        ((3, 0, 2), (1,)),
        ((2, 3, 4, 5), (2, 1, 4, 1)),
    ],
)
@pytest.mark.parametrize("convert", [np.asfortranarray, ints, lambda a: a.tolist() if a.size else a])
def test_shapes_broadcast(first, second, convert):
    a, b = extremes("u8", *first), extremes("i4", *second)[..., ::-1]
    got, expected = function("sub").batch(convert(a), b), (ints(a) - ints(b)) % BABYBEAR
    assert got.shape == expected.shape and got.tolist() == expected.tolist()


def test_functions_with_statuses_flags_and_exponents():
    a, e = extremes("u4", 9, 11), extremes("u8", 11)
    for old in (False, True):
        roots, status = function("sqrt", old=old).batch(a, dtype="u4")
        squares = np.vectorize(lambda x: pow(x, BABYBEAR // 2, BABYBEAR) <= 1)(ints(a))
        assert (roots.dtype, status.dtype) == (np.uint32, np.uint8) and np.array_equal(status, ~squares)
        assert np.array_equal(ints(roots) ** 2 % BABYBEAR, ints(a) % BABYBEAR * squares)
        same = function("equal", old=old).batch(a, a[0], out=np.zeros((11, 9), bool).T)
        assert np.array_equal(same, a % BABYBEAR == a[0] % BABYBEAR)
        chosen = function("select", old=old).batch(a, 7, flags := np.arange(11) % 3 << 40)
        assert np.array_equal(chosen, np.where(flags, 7, a % BABYBEAR))
        for exponents in (e, ints(e) ** 2):
            powers = np.frompyfunc(pow, 3, 1)(ints(a), ints(exponents), BABYBEAR)
            assert np.array_equal(function("pow", old=old).batch(a, exponents), powers)


@pytest.mark.parametrize(
    "views",
    [
        lambda m: (m[:200], m[:200]),
        lambda m: (m[:200], m[1:201]),
        lambda m: (m[1:201], m[:200]),
        lambda m: (m[:200], m[199::-1]),
        lambda m: (m[::2], m[1::2]),
        lambda m: (m[70:71], m),
        lambda m: (m.reshape(20, 20), m.reshape(20, 20).T),
        lambda m: (m.reshape(20, 20)[0], m.reshape(20, 20)),
        lambda m: (m.view("u4")[:400], m),
        lambda m: (m, m.view(">u8")),
        lambda m: (m[:200], m.view(">u4")[::4]),
        lambda m: (m, np.zeros(400, object)),
    ],
)
def test_out_may_be_strided_and_overlap_an_input(views):
    a, out = views(extremes("u8", 400))
    expected = np.broadcast_to(-ints(a) % BABYBEAR, out.shape).tolist()
    assert function("sub").batch(np.zeros(out.shape, "u1"), a, out=out) is out and out.tolist() == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda r: {"out": r}, "a tuple with an entry for each of 0, 1"),
        (lambda r: {"out": (r, [0] * 9)}, "must be an array, not list"),
        (lambda r: {"out": (r, np.zeros(8, "u2"))}, r"the shape \(9,\), not \(8,\)"),
        (lambda r: {"out": (r, np.zeros(9, "u1"))}, "at least 16 bits, or object, not uint8"),
        (lambda r: {"out": (r, np.zeros(9, "i8"))}, "unsigned"),
        (lambda r: {"out": (r, np.frombuffer(bytes(18), "u2"))}, "writable"),
        (lambda r: {"out": (r, np.ndarray(9, "u2", bytearray(2), 0, (0,)))}, "a place for each entry"),
        (lambda r: {"out": (r, r[::-1])}, "must not overlap one another"),
        (lambda r: {"out": (None, r), "dtype": "u2"}, "dtype must be an unsigned type of at least 31 bits"),
        (lambda r: {"out": (r, None), "dtype": "nonsense"}, "dtype must be a type of NumPy"),
        (lambda r: {"out": (r, None), "threads": 0}, "threads must be a positive integer"),
        (lambda r: {"out": (r, None), "thread": 1}, "no input is named `thread`"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(options, message):
    with pytest.raises(pmns.InputError, match=message):
        function("clash").batch(range(9), 1, 1, **options(out := np.full(9, 77, "u8")))
    assert (out == 77).all()


def test_an_input_keeps_the_keyword_of_an_option():
    difference, _ = function("clash").batch(out=[9, 8], threads=3, k=0, dtype="u4")
    assert difference.tolist() == [6, 5] and difference.dtype == np.uint32
    assert function("clash").batch([9], threads=3, k=0, out=(difference[:1], None))[0].base is difference


def test_public_integers_and_named_tuples():
    f = function("stepped")
    assert f(Pair(2, 3), 2) == f(2, 3, 2) == f(steps=2, p=(2, 3)) == f(2, p_y=3, steps=2) == (7, 22)
    for each in (f, function("stepped", old=True)):
        assert [r.tolist() for r in each.batch(([2, 0], 3), 2, threads=1)] == [[7, 1], [22, 4]]
    for attempt, message in (
        (lambda: f((1, 2, 3), 1), r"p must be a tuple \(x, y\)"),
        (lambda: f((1, 2), 1, p_x=1), "p_x is given twice"),
        (lambda: f((1, 2), -1), r"steps must be from 0 to 2\^64 - 1"),
        (lambda: f.batch(([1], 2), [1]), "steps is public"),
    ):
        with pytest.raises(pmns.InputError, match=message):
            attempt()


def test_coefficients_are_the_last_axis():
    p, field = 2**31 - 1, ReferenceField(2**31 - 1, 3, 5)
    mul = pmns.compile(field=p, degree=3, nonresidue=5, target="native", only="mul").load().function("mul")
    a, b = extremes("u8", 3, 9, 2).T, extremes("i4", 9, 3)
    expected = [
        [(field.of(x) * field.of(y)).to_list() for x, y in zip(row, (ints(b) % p).tolist(), strict=True)]
        for row in (ints(a) % p).tolist()
    ]
    out = np.zeros((3, 9, 2), "u4").T
    assert mul.batch(a, b, out=out).tolist() == mul.batch(a.tolist(), ints(b)).tolist() == expected
    constants = mul.batch(np.array([1, 2, 3]), [(0, 1), 4, (1, 1, 1)])
    assert constants.tolist() == [[0, 1, 0], [8, 0, 0], [3, 3, 3]]


def test_threads_share_a_batch_and_name_the_first_bad_item(eager_threads):
    a, size = extremes("u8", 40, 50).T, threading.stack_size()
    expected = (ints(a) - 1) % BABYBEAR
    assert function("sub").batch(a, 1, threads=1).tolist() == expected.tolist()
    assert len(eager_threads) == 1
    assert function("sub").batch(a, 1, threads=3).tolist() == expected.tolist()
    assert len(eager_threads) > 1 and threading.stack_size() == size
    rows = encodings(expected)
    rows[21, 7:] = rows[22:] = encodings(np.array(BABYBEAR))
    for old in (False, True):
        with pytest.raises(pmns.InputError, match=r"b\[21, 7\] is not below p"):
            function("sub", old=old).batch_bytes(np.zeros((2, 1, 1, 4), "u1"), rows, threads=3)


def test_points_have_shapes_and_threads(eager_threads):
    curve, library = CURVES["weierstrass"], build("weierstrass", only=("scalarmult", "point_add")).load()
    scalars, g = np.arange(150, dtype="u2").reshape(3, 50), curve.generator
    expected = [[[*(curve.multiply(k, g) or (0, 0))] for k in row] for row in scalars.tolist()]
    points, status = library.function("scalarmult").batch(scalars, g, dtype="u4", threads=2)
    assert points.tolist() == expected and np.array_equal(status, scalars == 0) and len(eager_threads) == 2
    _, status = library.function("point_add").batch(points, g, out=points)
    assert points.reshape(-1, 2)[1:-1].tolist() == np.reshape(expected, (-1, 2))[2:].tolist()
    assert np.array_equal(status, 2 * (scalars == 0))
    with pytest.raises(pmns.InputError, match=r"scalar must be from 0 to 2\^16 - 1, not 65536"):
        library.function("scalarmult").batch(np.array([1, 65536], "u4"), g)


@pytest.mark.parametrize(("threads", "old"), [(1, False), (3, False), (2, True)])
def test_an_interrupt_stops_a_batch_and_its_threads(threads, old, monkeypatch):
    monkeypatch.setattr(batches, "CHUNK_BYTES", 1 << 20)
    f, out, before = function("stepped", old=old), np.zeros(1 << 16, "u4"), threading.active_count()

    def interrupt():
        while not out[40]:
            time.sleep(0.005)
        _thread.interrupt_main()

    (timer := threading.Thread(target=interrupt, daemon=True)).start()
    with pytest.raises(KeyboardInterrupt):
        f.batch((np.arange(len(out)), 2), 200_000, out=(out, None), threads=threads)
    timer.join()
    assert threading.active_count() == before and np.count_nonzero(out) < len(out) // 8


def test_memory_is_bounded_by_the_chunk(monkeypatch):
    monkeypatch.setattr(batches, "CHUNK_BYTES", 1 << 17)
    a, b = np.full((1024, 2048), -1, ">i2").T, np.arange(1024)
    out, sub = np.zeros((2048, 1024), "u4")[::-1], function("sub")
    tracemalloc.start()
    try:
        sub.batch(a, b, out=out, threads=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < a.nbytes // 2 and (out == BABYBEAR - 1 - b).all()
