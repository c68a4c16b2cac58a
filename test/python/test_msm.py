"""Sums of many multiples, against the textbook's group laws, in buffers that end at an unmapped page."""

import ctypes
import itertools
import math
import platform
import random
import time
from collections import Counter
from functools import cache, reduce

import bochs
import pmns
import pytest
import qemu
from curve_oracle import INVALID, OK, Api, Oracle
from g2_oracle import G2Api, TwistOracle
from harness import HOST_TARGETS, compile_only, fenced, load, swept
from pmns import curves
from pmns.curves import samples
from pmns.curves.pairings import pairing_of
from pmns.library import buckets
from test_curves import tiny_curve
from tiny_pairings import MINUTE, TINY

NAMES = ("msm_scratch_bytes", "msm_vartime")
SIZE_MAX = 2**64 - 1


def around(*counts):
    return sorted({count + step for count in counts for step in (-1, 0, 1)})


SHORT = around(1, 4, 8, 16, 32, 64, 128)


class Sums:
    """An object's function beside an oracle. None is the point of all zero bytes."""

    def __init__(self, library, curve, *, g2=False):
        if g2:
            twist = pairing_of(curve).g2
            self.api, self.size = G2Api(library), twist.order * twist.cofactor
            self.oracle = TwistOracle(curve.p, twist.field.nonresidue, twist.b_coefficients)
            self.zero, self.lift, self.affine = None, lambda point: point, lambda point: point
        else:
            self.api, self.size, self.oracle = Api(library), curve.order * curve.cofactor, Oracle(curve)
            self.zero, self.lift, self.affine = self.oracle.zero, self.oracle.lift, self.oracle.affine
        self.order, self.limit = curve.order, 256**self.api.scalar_size
        self.scratch_bytes, self.function = (self.api.library[name] for name in NAMES)
        self.encode = cache(self.api.encode)

    def scratch(self, count):
        """For an odd count it is aligned only as malloc's is. It starts as no element and no index."""
        return fenced(b"\xff" * (self.scratch_bytes(count) + count % 2 * 16))

    def call(self, scalars, encodings):
        out, count = fenced(b"\xaa" * 2 * self.api.size), len(scalars)
        given = b"".join(map(self.api.scalar, scalars)), b"".join(encodings)
        inputs = [*map(fenced, given)]
        status = self.function(out, *inputs, count, self.scratch(count))
        assert tuple(each.raw for each in inputs) == given
        return status, out.raw

    def multiple(self, k, point):
        total = self.zero
        for bit in f"{k % self.size:b}":
            total = self.oracle.add(total, total)
            total = self.oracle.add(total, self.lift(point)) if bit == "1" else total
        return total

    def check(self, scalars, points):
        """For few distinct points."""
        weights = Counter()
        for k, point in zip(scalars, points, strict=True):
            weights[point] += k
        terms = (self.multiple(k, point) for point, k in weights.items() if point is not None)
        want = self.api.outcome(self.affine(reduce(self.oracle.add, terms, self.zero)))
        assert self.call(scalars, map(self.encode, points)) == want, len(points)

    def multiples(self, base, count):
        """Fibonacci's multiples of a point, each with its factor. They take one addition each."""
        pairs = [(k, self.multiple(k, base)) for k in (2**70 + 1, 3**50)]
        while len(pairs) < count:
            (j, first), (k, second) = pairs[-2:]
            pairs.append(((j + k) % self.size, self.oracle.add(first, second)))
        return [(k, self.encode(self.affine(point))) for k, point in pairs]

    def check_multiples(self, scalars, base, pairs):
        factors, encodings = zip(*pairs[: len(scalars)], strict=True) if scalars else ((), ())
        total = self.multiple(sum(s * k for s, k in zip(scalars, factors, strict=True)), base)
        assert self.call(scalars, encodings) == self.api.outcome(self.affine(total)), len(scalars)

    def scalars(self, rng, count):
        edges = [0, 1, self.order - 1, self.order, self.limit - 1, self.limit // 2, self.limit // 3]
        return [rng.choice(edges) if rng.random() < 0.1 else rng.randrange(self.limit) for _ in range(count)]


@cache
def sums_on(spec, *, g2=False, **options):
    only = {"g2_" * g2 + name for name in NAMES} | {"vec_bytes"}
    library = load(only, curve=spec, features=["msm", *["pairing"] * g2], **options)
    return Sums(library, curves.load(spec), g2=g2)


def width_changes(order, most):
    """The counts at which a window gets wider, by the count of additions."""

    def width(count):
        return min(range(1, 21), key=lambda c: (order.bit_length() // c + 1) * (count + 0.75 * 2**c))

    return [count for count in range(1, most) if width(count) != width(count - 1)]


def degenerate(sums, rng, count, point, opposite, others):
    """Scalars and points that all meet in a few buckets, or cancel there."""
    k, varied = rng.randrange(sums.limit), sums.scalars(rng, count)
    mixed = rng.choices([point, opposite, *others], k=count)
    yield [k] * count, [point] * count
    yield [k] * count, ([point, opposite] * count)[:count]
    yield [sums.limit - 1] * count, mixed
    yield [k] * count, mixed
    yield [0] * count, mixed
    yield varied, [point] * count
    yield varied, mixed


def check_tiny(sums, points, lengths):
    rng = random.Random(1)
    for point in points:
        sums.check([rng.randrange(sums.limit)], [point])
    for count in lengths:
        sums.check(sums.scalars(rng, count), rng.choices(points, k=count))
        sums.check([rng.randrange(sums.limit)] * count, rng.choices(points, k=count))
    for _ in range(200):
        count = rng.randrange(2, 12)
        sums.check(rng.choices(sums.scalars(rng, 3), k=count), rng.choices(rng.sample(points, 3), k=count))


@pytest.mark.parametrize(
    ("form", "p", "a", "b", "representation"),
    [
        ("Weierstrass", 47, 44, 0, "mont"),  # (0, 0) is one of its three points of order 2.
        ("Montgomery", 59, 1, 2, "auto"),
        ("TwistedEdwards", 59, 2, 8, "auto"),  # It has points at infinity.
        *swept(
            ("Weierstrass", 43, 0, 7, "auto"),
            ("Weierstrass", 67, 0, 1, "pmns"),
            ("Weierstrass", 67, 0, 6, "mont"),
            ("Weierstrass", 47, 44, 3, "auto"),
            ("TwistedEdwards", 61, 60, 6, "mont"),
            ("TwistedEdwards", 59, 4, 6, "pmns"),
            ("TwistedEdwards", 59, 1, 3, "auto"),
            ("TwistedEdwards", 59, 6, 5, "auto"),
        ),
    ],
)
def test_tiny_curves(tmp_path, form, p, a, b, representation):
    spec, points = tiny_curve(tmp_path, form, p, a, b)
    sums = sums_on(spec, representation=representation)
    check_tiny(sums, points + [None] * ((0, 0) not in points), [*SHORT, 4097, 9000])
    for x, y in itertools.product(range(p + 1), (0, 1, 2, p)):
        status, _ = sums.call([0], [sums.encode((x, y))])
        assert (status != INVALID) == ((x, y) in [*points, (0, 0)])


def test_tiny_twist(tmp_path):
    sums = sums_on(MINUTE[2].write(tmp_path), g2=True)
    check_tiny(sums, [*sums.oracle.points(), None], [*SHORT, 4097])


@pytest.mark.parametrize("most", [1 << 13, *swept(1 << 18)])
def test_lengths(tmp_path, most):
    """Where the window changes, and where equal scalars fill the jobs in 1, 4 or 8 lanes."""
    spec, rng = TINY[3].write(tmp_path), random.Random(2)
    sums, base = sums_on(spec), samples.random_point(curves.load(spec), rng)
    pairs, scalars = sums.multiples(base, most + 1), sums.scalars(rng, most + 1)
    powers = (1 << k for k in range(most.bit_length()))
    for count in around(*powers, *width_changes(sums.order, most)):
        sums.check_multiples(scalars[:count], base, pairs)
    for full in (2 * buckets.GROUPS * lanes for lanes in (1, 4, 8)):
        for count in around(full, full - 2 * buckets.RUN):
            sums.check_multiples([rng.randrange(sums.limit)] * count, base, pairs)


def check_real(spec, lengths, **options):
    sums, curve, rng = sums_on(spec, **options), curves.load(spec), random.Random(3)
    base = samples.random_point(curve, rng)
    pairs = sums.multiples(base, max(lengths))
    for count in lengths:
        sums.check_multiples(sums.scalars(rng, count), base, pairs)
    others = [*samples.of_order_two(curve), *[None] * (not curve.contains((0, 0)))]
    others += [(0, 1)] * (curve.form == "edwards")
    for scalars, points in degenerate(sums, rng, 150, base, samples.negate(curve, base), others):
        sums.check(scalars, points)


def test_bls12_381():
    check_real("BLS12-381", [0, 1, 7, 9, 255, 1025])


@pytest.mark.parametrize(
    "target", [name if name in ("x86-64", "avx512-ifma") else swept(name)[0] for name in HOST_TARGETS]
)
def test_targets(target):
    check_real("brainpoolP160r1", [0, 1, 7, 9, 4500], target=target)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "representation", "target"),
    [
        *(("BLS12-381", "auto", target) for target in (*HOST_TARGETS, "auto")),
        *((name, "auto", "native") for name in ("P-521", "Curve25519", "Ed25519", "Ed448", "JubJub")),
        *(("P-256", each, "native") for each in ("mont", "pmns", "rns", "solinas")),
        ("Bandersnatch", "auto", "native"),
    ],
)
def test_curves_and_representations(name, representation, target):
    check_real(name, [*SHORT, 4500], representation=representation, target=target)


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "target"), [("BLS12-381", "native"), ("BN254", HOST_TARGETS[-1])])
def test_g2(name, target):
    sums, rng = sums_on(name, g2=True, target=target), random.Random(4)
    base = next(pairing_of(curves.load(name)).g2.points())
    base = tuple(tuple(map(int, coordinate.to_list())) for coordinate in base)
    pairs = sums.multiples(base, 2500)
    for count in (0, 1, 7, 9, 129, 2500):
        sums.check_multiples(sums.scalars(rng, count), base, pairs)
    for scalars, points in degenerate(sums, rng, 150, base, sums.oracle.negate(base), [None]):
        sums.check(scalars, points)


@pytest.mark.sweep
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")
@pytest.mark.parametrize("target", [*bochs.CPUS, "aarch64"])
def test_machine_code_in_an_emulator(tmp_path, target):
    sums, curve, rng = sums_on("BLS12-381"), curves.load("BLS12-381"), random.Random(6)
    options = {"curve": "BLS12-381", "features": ["msm"], "target": target, "name": "k", "emit": ["asm"]}
    files, arm = compile_only(NAMES, **options).files, target == "aarch64"
    machine = qemu.Machine(tmp_path, files["k.o"]) if arm else bochs.Machine(tmp_path, files["k.s"])
    base, room = samples.random_point(curve, rng), 3 << 19
    pairs = [*sums.multiples(base, 17), *[(1, sums.encode(base))] * 4, (0, sums.encode(None))]
    pairs += [(-1, sums.encode(samples.negate(curve, base)))] * 3
    (factors, encodings), scalars = zip(*pairs, strict=True), sums.scalars(rng, len(pairs))
    given = bytes(96), b"".join(map(sums.api.scalar, scalars)), b"".join(encodings)
    out, *inputs = map(machine.put, given)
    machine.call("k_msm_scratch_bytes", len(pairs))
    machine.read_returned(8)
    machine.call("k_msm_vartime", out, *inputs, len(pairs), machine.put(bytes(room), 16))
    machine.read_returned()
    machine.read(out, 96)
    size, status, total = machine.run(target)
    assert int.from_bytes(size, "little") <= room
    want = sums.multiple(sum(s * k for s, k in zip(scalars, factors, strict=True)), base)
    assert (int.from_bytes(status, "little"), total) == sums.api.outcome(want)


def test_one_bad_point_spoils_the_sum():
    sums, curve = sums_on("BLS12-381"), curves.load("BLS12-381")
    (x, y), p = curve.generator, curve.p
    for bad, count in itertools.product([(x, y + 1), (x + p, y), (x, y + p), (0, 1), (p, 0)], (1, 8, 17)):
        for place in range(count):
            points = [bad if i == place else (x, y) for i in range(count)]
            assert sums.call([place % 2] * count, map(sums.encode, points)) == sums.api.invalid


def test_the_result_may_overwrite_an_input():
    sums, point = sums_on("BLS12-381"), curves.load("BLS12-381").generator
    for which in range(2):
        inputs = fenced(b"".join(map(sums.api.scalar, range(9)))), fenced(sums.encode(point) * 9)
        assert sums.function(inputs[which], *inputs, 9, sums.scratch(9)) == OK
        assert inputs[which].raw.startswith(sums.encode(sums.multiple(36, point)))


def test_too_many_points():
    sums = sums_on("BLS12-381")
    assert sums.scratch_bytes(2**28) < 2**38
    for count in (2**28 + 1, 2**32, 2**63, SIZE_MAX):
        out, nothing = fenced(b"\xaa" * 96), fenced(b"")
        assert sums.scratch_bytes(count) == SIZE_MAX
        assert (sums.function(out, nothing, nothing, count, nothing), out.raw) == sums.api.invalid


def test_the_scratch_space_is_as_the_manual_says():
    sums = sums_on("BLS12-381")
    counts = sorted({*range(600), *around(*(1 << k for k in range(28)))})
    sizes = [*map(sums.scratch_bytes, counts)]
    assert sizes == sorted(sizes)
    for n, size in zip(counts, sizes, strict=True):
        m = min(128 * (n + 1), 65536)
        stated = sums.api.library["vec_bytes"](4 * n + 2 * m + 8200) + (32 + 8) * n + 4 * m + 66000
        assert stated - 2**19 < size <= stated


def test_it_needs_a_curve():
    with pytest.raises(pmns.InputError, match="--with msm needs --curve"):
        pmns.compile(field=101, features=["msm"])


@pytest.mark.sweep
@pytest.mark.parametrize("count", [1 << 11, 1 << 15])
def test_degenerate_inputs_are_not_much_slower(count):
    sums, curve, rng = sums_on("BLS12-381"), curves.load("BLS12-381"), random.Random(5)
    out, scratch = ctypes.create_string_buffer(96), sums.scratch(count)

    def seconds(scalars, encodings):
        arguments, least = (b"".join(map(sums.api.scalar, scalars)), b"".join(encodings)), math.inf
        for _ in range(3):
            start = time.thread_time()
            assert sums.function(out, *arguments, count, scratch) != INVALID
            least = min(least, time.thread_time() - start)
        return least

    point = curve.generator
    distinct = [encoding for _, encoding in sums.multiples(point, count)]
    usual = seconds(sums.scalars(rng, count), distinct)
    assert seconds([rng.randrange(sums.limit)] * count, distinct) < 3 * usual
    for scalars, points in degenerate(sums, rng, count, point, samples.negate(curve, point), [None]):
        assert seconds(scalars, map(sums.encode, points)) < 3 * usual
