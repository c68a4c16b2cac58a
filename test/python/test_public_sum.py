"""u G + v A in variable time, where an adversary picks u, v and A."""

import ctypes
import itertools
import random
from dataclasses import replace

import pytest
from curve_oracle import INVALID, OK, Api, Oracle, write_curve
from ecdsa_oracle import Ecdsa, Textbook
from harness import load, swept
from pmns import curves
from pmns.compiler import abreast
from pmns.curves import samples
from pmns.library import common_z, public_sum
from pmns.library.terms import signed_windows
from test_curves import needs_x86, tiny_curve

FUNCTIONS = {"ge_from_bytes", "ge_to_bytes", "ge_identity", "ge_double", "ge_mul2_vartime"}
sweep = pytest.mark.sweep


class Sums(Api):
    def __init__(self, spec, **options):
        super().__init__(load(FUNCTIONS, curve=spec, features=["group"], **options))
        self.curve = curves.load(spec)
        self.oracle, self.mul2 = Oracle(self.curve), self.library["ge_mul2_vartime"]
        self.result = self.new()

    def new(self):
        return (ctypes.c_uint64 * (self.library.manifest["sizes"]["ge"] // 8))()

    def read(self, point):
        """None is the identity."""
        made = self.new()
        if point is None:
            self.library["ge_identity"](made)
        else:
            assert self.library["ge_from_bytes"](made, self.encode(point)) == 0
        return made

    def of(self, u, v, made):
        self.mul2(self.result, self.scalar(u), self.scalar(v), made)
        return self("ge_to_bytes", self.result)

    def multiple(self, k):
        return self.oracle.multiply(k % self.curve.order, self.curve.generator)

    def is_right(self, u, v, key):
        """For the point [key]G."""
        return self.of(u, v, self.read(self.multiple(key))) == self.outcome(self.multiple(u + v * key))


def multiples(oracle, point, count):
    return [oracle.zero, *itertools.accumulate([point] * (count - 1), oracle.add)]


TINY = [
    ("Weierstrass", 43, 0, 7, []),
    ("Weierstrass", 47, 44, 3, []),
    ("TwistedEdwards", 61, 60, 6, []),
    ("TwistedEdwards", 59, 1, 3, [sweep]),  # It has points at infinity.
    ("TwistedEdwards", 59, 4, 6, [sweep]),
    ("Montgomery", 59, 1, 2, [sweep]),
    ("Weierstrass", 127, 1, 7, [sweep]),
    ("Weierstrass", 211, 0, 2, [sweep]),  # The scalars are split.
    ("Weierstrass", 67, 0, 6, [sweep]),
    ("Weierstrass", 67, 0, 1, [sweep]),
    ("Weierstrass", 47, 44, 0, [sweep]),  # The order is 3.
]


@pytest.mark.parametrize("whole", [False, *swept(True)])
@pytest.mark.parametrize(("form", "p", "a", "b"), [pytest.param(*row, marks=marks) for *row, marks in TINY])
def test_every_point_of_a_tiny_curve(tmp_path, form, p, a, b, whole):
    """Each meets every u and every v. The sweep has all pairs below the order, and more."""
    spec, points = tiny_curve(tmp_path, form, p, a, b)
    sums, rng = Sums(spec), random.Random(p)
    oracle, n = sums.oracle, sums.curve.order
    of_generator = multiples(oracle, oracle.lift(sums.curve.generator), 256)
    for point in [None, *points]:
        made, of_point = (
            sums.read(point),
            multiples(oracle, oracle.lift(point) if point else oracle.zero, 256),
        )
        pairs = [(0, 0), (0, 1), (1, 0), *enumerate(rng.sample(range(256), 256))]
        for u, v in pairs + (list(itertools.product(range(min(n + 1, 128)), repeat=2)) if whole else []):
            want = oracle.affine(oracle.add(of_generator[u], of_point[v]))
            assert sums.of(u, v, made) == sums.outcome(want), (u, v, point)


@pytest.mark.parametrize(
    ("p", "a", "b", "order"),
    [
        (30091, 0, 2, 29881),  # The scalars are split.
        (32719, 32671, 12, 32653),  # Isomorphic to a = -3.
        *swept((2063, 3, 49, 2089)),  # Not isomorphic to it.
    ],
)
def test_small_curves(tmp_path, monkeypatch, p, a, b, order):
    """Their tables have several points, and small keys and scalars often meet an exceptional addition."""
    monkeypatch.setattr(common_z, "FERMAT_BITS", 0)
    oracle = Oracle(curves.Curve("small", "weierstrass", p, a, b, order, 1, None, "sec1", None))
    lifts = ((x, pow(x**3 + a * x + b, (p + 1) // 4, p)) for x in range(1, p))
    generator = next(each for each in lifts if oracle.curve.contains(each))
    sums, rng = Sums(write_curve(tmp_path, replace(oracle.curve, generator=generator))), random.Random(p)
    table = multiples(oracle, generator, order)
    for key in [*range(-8, 9), *rng.sample(range(order), 15)]:
        made = sums.read(table[key])
        for _ in range(1000):
            u, v = (rng.getrandbits(rng.choice((4, 16, 16))) for _ in range(2))
            assert sums.of(u, v, made) == sums.outcome(table[(u + v * key) % order]), (u, v, key)


LARGE = ["P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1", "BLS12-381"]
LARGE += ["Ed25519", "JubJub", "Curve25519"]


def colliding_keys(u, v, n, bits, base=public_sum.BASE_WIDTH):
    """For each addition, the keys for which its point is the running sum, or the opposite.

    A sum is a pair: its multiples of G and of A. `base` is the width of G's windows.
    """
    own = public_sum.point_width(bits + 1)
    terms = [(place, 1, digit, 0) for place, digit in signed_windows(u, base)]
    terms += [(place, 0, 0, digit) for place, digit in signed_windows(v, own)]
    (before, _, g, a), *rest = sorted(terms, reverse=True)
    for place, _, dg, da in rest:
        g, a = g << before - place, a << before - place
        for factor in (1, -1):
            if (a - factor * da) % n:
                yield (factor * dg - g) * pow(a - factor * da, -1, n) % n
        before, g, a = place, g + dg, a + da


def edge_cases(sums, rng):
    """Triples of u, v and the key."""
    n, top = sums.curve.order, 256**sums.scalar_size - 1
    scalars, key = [0, 1, n - 1, n, top, top // 3, top // 2 + 1, rng.randrange(n)], rng.randrange(n)
    yield from ((u, v, key) for u, v in itertools.product(scalars, repeat=2))
    yield from ((k, k, small) for k in scalars for small in (0, 1, -1, 2))
    yield from ((sign * v * key % n, v, key) for v in scalars for sign in (1, -1))
    yield from ((1 << i, top >> i, key) for i in range(0, 8 * sums.scalar_size, 11))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("brainpoolP160r1", {}),
        *swept(
            *(
                (name, options)
                for name in LARGE
                for options in ({"target": "avx2"}, {"target": "avx2", "representation": "pmns"})
            )
        ),
        *swept(
            ("P-256", {"representation": "rns"}),
            ("P-384", {"target": "avx512-ifma"}),
            ("JubJub", {"target": "avx512-ifma"}),
        ),
    ],
)
def test_large_curves(name, options):
    sums, rng = Sums(name, **options), random.Random(name)
    curve, oracle = sums.curve, sums.oracle
    u, v = (rng.randrange(curve.order) for _ in range(2))
    collisions = ((u, v, key) for key in colliding_keys(u, v, curve.order, 8 * sums.scalar_size))
    for case in itertools.chain(edge_cases(sums, rng), collisions):
        assert sums.is_right(*case), case
    # A point outside the subgroup and one of small order, both with Z != 1.
    stray = samples.random_point(curve, rng)
    for point in (stray, oracle.multiply(curve.order, stray)) if curve.cofactor > 1 else (stray,):
        made = sums.read(point)
        sums.library["ge_double"](made, made)
        parts = sums.multiple(u), oracle.multiply(2 * v, point)
        assert sums.of(u, v, made) == sums.outcome(oracle.affine(oracle.add(*map(oracle.lift, parts))))


@pytest.mark.parametrize("name", ["brainpoolP160r1", *swept("secp256k1")])
def test_only_exceptional_sums_are_made_again(monkeypatch, name):
    """The second attempt would hide a first one that always gave up, so here it is spoilt."""
    monkeypatch.setattr(public_sum, "multiply", lambda group, k, point: point)
    sums, rng = Sums(name), random.Random(name)
    n = sums.curve.order
    u, v, key = (rng.randrange(n) for _ in range(3))
    assert all(sums.is_right(*pair, key) for pair in [(u, v), (0, v), (u, 0), (1, 1), (n - 1, n - 1)])
    assert not sums.is_right(-v * key % n, v, key)
    if sums.curve.a:  # Otherwise the scalars are split, and the additions are other ones.
        keys = list(colliding_keys(u, v, n, 8 * sums.scalar_size))
        assert len(keys) > 50 and not any(sums.is_right(u, v, each) for each in keys)


@needs_x86
@pytest.mark.parametrize("name", ["brainpoolP160r1", *swept("P-384", "secp256k1")])
def test_signatures_with_exceptional_sums_abreast(monkeypatch, name):
    """Any u, v and key make a signature of some digest. One with the next digest is a forgery."""
    monkeypatch.setattr(abreast, "MARGIN", 1000)
    api = Ecdsa(load({"ecdsa_verify_vartime"}, curve=name, features=["ecdsa"], target="avx512-ifma"))
    assert api.library.manifest["paths"][0]["abreast"]
    book, rng = Textbook(curves.load(name)), random.Random(name)
    n, verify = book.curve.order, api.library["ecdsa_verify_vartime"]
    u, v = (rng.randrange(n) for _ in range(2))
    keys = list(colliding_keys(u, v, n, 8 * api.scalar_size, public_sum.BASE_WIDTH - 2))
    for key in [1, n - 1, *keys[::5], *(rng.randrange(n) for _ in range(5))]:
        r = (book.public_key((u + v * key) % n) or (0,))[0] % n
        if not r:  # The last addition gives infinity.
            continue
        s, point = r * pow(v, -1, n) % n, book.public_key(key)
        for offset, status in enumerate((OK, INVALID)):
            digest = book.digest_of((u * s + offset) % n)
            assert verify(api.pack((r, s)), api.encode(point), digest, len(digest)) == status
