"""The functions of N_ge, against the affine group laws."""

import ctypes
import itertools
import random

import pytest
from curve_oracle import INFINITY, INVALID, OK, Api, Oracle, write_curve
from harness import HOST_TARGETS, fenced, load, swept
from pmns import curves
from pmns.curves import samples
from test_curves import needs_x86, tiny_curve

FUNCTIONS = {
    f"ge_{name}"
    for name in (
        *("from_bytes", "to_bytes", "to_bytes_batch", "identity", "add", "sub", "neg", "double", "equal"),
        *("is_identity", "select", "mul", "mul_base", "mul2_vartime"),
    )
}
sweep = pytest.mark.sweep


class Points:
    """An object's opaque points. A `value` is a point as the oracle has it."""

    def __init__(self, spec, **options):
        self.curve = curves.load(spec)
        self.api = Api(load(FUNCTIONS, curve=spec, features=["group"], **options))
        self.oracle, self.size = Oracle(self.curve), self.api.library.manifest["sizes"]["ge"]

    def __getattr__(self, name):
        setattr(self, name, function := self.api.library[f"ge_{name}"])
        return function

    def new(self, like=None):
        return ctypes.create_string_buffer(like.raw if like else b"\xaa" * self.size, self.size)

    def __call__(self, name, *inputs):
        getattr(self, name)(result := self.new(), *inputs)
        return result

    def put(self, affine):
        point = self.new()
        assert self.from_bytes(point, self.api.encode(affine)) == OK
        return point

    def outcome(self, value):
        return self.api.outcome(self.oracle.affine(value))

    def expect(self, point, value):
        assert self.api("ge_to_bytes", point) == self.outcome(value)
        assert self.is_identity(point) == (value == self.oracle.zero)

    def times(self, k, value):
        total = self.oracle.zero
        for bit in f"{k:b}":
            total = self.oracle.add(total, total)
            total = self.oracle.add(total, value) if bit == "1" else total
        return total

    def opposite(self, value):
        p = self.curve.p
        if self.oracle.edwards:
            (x, z), y = value
            return (-x % p if z else x, z), y
        return value and (value[0], -value[1] % p)

    def check_batch(self, pairs):
        """Into another buffer, and over the points."""
        count, size = len(pairs), 2 * self.api.size
        want = [self.outcome(value) for value, _ in pairs]
        array = fenced(b"".join(point.raw for _, point in pairs))
        for out in (fenced(b"\xaa" * size * count), array):
            failures = self.to_bytes_batch(out, status := fenced(b"\xaa" * count), array, count)
            assert [(status.raw[i], out[i * size : (i + 1) * size]) for i in range(count)] == want
            assert failures == count - status.raw.count(OK)


def every_point(ge, affine):
    """By value, each point of the group as it is read, or if it cannot be, as a sum."""
    found = {ge.oracle.zero: ge("identity")} | {ge.oracle.lift(each): ge.put(each) for each in affine}
    for (first, a), (second, b) in itertools.product(list(found.items()), repeat=2):
        found.setdefault(ge.oracle.add(first, second), ge("add", a, b))
    assert len(found) == ge.curve.order * ge.curve.cofactor
    return found


def other_forms(ge, found):
    """The same points with other values of Z. The identity comes by every route that leads to it."""
    step, b = list(found.items())[-1]
    forms = [(ge.oracle.add(value, step), ge("add", a, b)) for value, a in found.items()]
    zero, order = ge.api.scalar(0), ge.api.scalar(ge.curve.order)
    identities = [ge("mul", zero, b), ge("mul_base", order), ge("mul", order, ge("identity"))]
    identities += [ge("double", each) for each in identities]
    return forms + [(ge.oracle.zero, each) for each in identities]


TINY = [
    ("Weierstrass", 43, 0, 7),  # Of prime order, with an endomorphism.
    ("Weierstrass", 43, 1, 3),  # Of prime order, with none.
    ("Weierstrass", 47, 44, 8),  # Of odd order, with a = -3.
    ("Weierstrass", 47, 44, 0),  # (0, 0) is a point.
    ("Montgomery", 59, 1, 2),
    ("TwistedEdwards", 61, 60, 6),
    ("TwistedEdwards", 59, 1, 3),  # It has points at infinity.
]
MORE = [
    *(
        ("Weierstrass", *each)
        for each in ((43, 0, 6), (67, 0, 6), (67, 0, 1), (41, 0, 1), (47, 44, 3), (127, 1, 7))
    ),
    *(("TwistedEdwards", 59, *each) for each in ((4, 6), (2, 8), (6, 5))),
]


@pytest.mark.parametrize(
    ("form", "p", "a", "b", "representation"),
    [
        pytest.param(*each, name, marks=[] if each in TINY and name == "mont" else sweep)
        for each in TINY + MORE
        for name in ("mont", "pmns", "rns")
    ],
)
def test_tiny_curve_exhaustively(tmp_path, form, p, a, b, representation):
    spec, affine = tiny_curve(tmp_path, form, p, a, b)
    ge = Points(spec, representation=representation)
    oracle, scalars, rng = ge.oracle, [bytes([k]) for k in range(256)], random.Random(1)
    found = every_point(ge, affine)
    forms = other_forms(ge, found)
    ge.check_batch([*found.items(), *forms])

    def same(point, value):
        return ge.equal(point, found[value]) and ge.is_identity(point) == (value == oracle.zero)

    def multiples(value):
        return [oracle.zero, *itertools.accumulate([value] * 255, oracle.add)]

    bases = multiples(oracle.lift(ge.curve.generator))
    for k, want in zip(scalars, bases, strict=True):
        ge.expect(ge("mul_base", k), want)
    for value, point in [*found.items(), *forms]:
        ge.expect(point, value)
        ge.expect(ge("double", point), oracle.add(value, value))
        assert same(ge("neg", point), ge.opposite(value))
    for value, point in forms:
        for other, second in found.items():
            assert ge.equal(point, second) == ge.equal(second, point) == (value == other)
            assert same(ge("add", point, second), oracle.add(value, other))
            assert same(ge("sub", second, point), oracle.add(other, ge.opposite(value)))
        for other, second in forms[-6:]:
            assert ge.equal(point, second) == (value == other)
            assert same(ge("add", point, second), value) and same(ge("add", second, point), value)
        for k, want in enumerate(multiples(value)):
            assert same(ge("mul", scalars[k], point), want)
            u = rng.randrange(256)
            assert same(ge("mul2_vartime", scalars[u], scalars[k], point), oracle.add(bases[u], want))

    for pair in itertools.product(range(p + 2), repeat=2):
        if (status := ge.from_bytes(point := ge.new(), bytes(pair))) != OK:
            assert status == (INVALID if any(pair) else INFINITY) and ge.is_identity(point)
        assert (status == OK) == (pair in affine)


def check_curve(spec, **options):
    """A random walk whose results overwrite its operands, and edge scalars on where it ends."""
    ge, rng = Points(spec, **options), random.Random(1)
    curve, oracle, n = ge.curve, ge.oracle, ge.curve.order
    stray, base = samples.random_point(curve, rng), oracle.lift(curve.generator)
    small = ge.times(n, oracle.lift(stray))
    pairs = [
        (oracle.zero, ge("identity")),
        (base, ge.put(curve.generator)),
        (oracle.lift(stray), ge.put(stray)),
        (small, ge("mul", ge.api.scalar(n), ge.put(stray))),
    ]
    for _ in range(20):
        (first, a), (second, b) = rng.choice(pairs), rng.choice(pairs)
        total, difference, twice, picked = ge.new(a), ge.new(b), ge.new(a), ge.new(b)
        ge.add(total, total, b)
        ge.sub(difference, a, difference)
        ge.double(twice, twice)
        ge.select(picked, a, picked, take_b := rng.choice([0, 0, 1, 2, -1]))
        assert ge.equal(a, b) == (first == second) and ge.equal(twice, ge("add", a, a))
        assert ge.is_identity(ge("add", twice, ge("neg", ge("add", a, a))))
        pairs += [(oracle.add(first, second), total), (oracle.add(first, ge.opposite(second)), difference)]
        pairs += [(oracle.add(first, first), twice), (second if take_b else first, picked)]
    for value, point in pairs:
        ge.expect(point, value)
    for count in (1, 64, 128, 129, 300):
        ge.check_batch((4 * pairs)[:count])
    assert ge.to_bytes_batch(None, None, None, 0) == 0
    subjects = [pairs[0], pairs[3], (oracle.add(pairs[2][0], base), ge("add", pairs[2][1], pairs[1][1]))]
    for k in (0, 1, n - 1, n, 256**ge.api.scalar_size - 1, rng.randrange(n)):
        scalar, fixed = ge.api.scalar(k), ge.times(k, base)
        ge.expect(ge("mul_base", scalar), fixed)
        for value, point in subjects:
            ge.mul(product := ge.new(point), scalar, product)
            ge.expect(product, want := ge.times(k, value))
            ge.expect(ge("add", product, point), oracle.add(want, value))
            ge.mul2_vartime(total := ge.new(point), ge.api.scalar(n - 2), scalar, total)
            ge.expect(total, oracle.add(ge.opposite(oracle.add(base, base)), want))
    return ge


def test_a_real_curve():
    check_curve("brainpoolP160r1")


@needs_x86
@pytest.mark.parametrize("name", ["JubJub", *swept("brainpoolP384r1")])
def test_a_multiplication_converts_its_point_for_the_third_variant(name):
    (path,) = check_curve(name, target="avx512-ifma").api.library.manifest["paths"]
    assert "ge_mul" in path["abreast"]["functions"]


@sweep
@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize(
    "name", ["Pallas", "P-256", "BLS12-381", "Curve25519", "Bandersnatch", "Ed448", "P-521"]
)
def test_every_target(name, target):
    check_curve(name, target=target)


@sweep
@pytest.mark.parametrize("representation", ["pmns", "rns"])
@pytest.mark.parametrize("name", ["JubJub", "brainpoolP256r1"])
def test_other_representations(name, representation):
    check_curve(name, representation=representation, target="auto")


def test_a_curve_with_no_generator_lacks_its_multiples(tmp_path):
    curve = curves.load(tiny_curve(tmp_path, *TINY[0])[0])
    ge = Points(write_curve(tmp_path, curve, generator=None), representation="mont")
    assert FUNCTIONS - set(ge.api.library.manifest["functions"]) == {"ge_mul_base", "ge_mul2_vartime"}
