"""The curve functions over GF(p^2), and the subgroup checks of BLS12 and BN curves."""

import ctypes
import itertools
import json
import random
from typing import Annotated

import pytest
from curve_oracle import INFINITY, INVALID, OK, Api, Oracle
from flint import fmpz
from g2_oracle import G2Api, TwistOracle
from harness import BASELINE, HOST_TARGETS, load, swept
from pmns import curves
from pmns.curves import samples
from pmns.curves.pairings import pairing_of
from pmns.curves.twist import coefficients
from pmns.library import subgroup
from pmns.library.multiply import scalar_bytes, split_of
from pmns.trace import Secret, kernel
from shared_data import SHARED, needs_shared
from tiny_pairings import MINUTE, TINY, Tiny

SUBGROUP = {"scalarmult_subgroup", "scalarmult_subgroup_batch"}
FUNCTIONS = {
    *("scalarmult", "scalarmult_base", "scalarmult_batch", "scalarmult_many", "point_add"),
    *("is_in_subgroup", "ecdh", "compress", "decompress", *SUBGROUP),
}
STANDARD = ["BLS12-381", "BLS12-377", "BN254", "BN-462"]
AWKWARD = Tiny("bn", 82, -2, 0, "M")
"""Its seed is 4 modulo 13, so a proof from the trace alone would leave points of order 13 open."""


def named(tiny):
    return tiny.name


class G2:
    """An object's functions beside the oracle."""

    def __init__(self, spec, functions=FUNCTIONS, **options):
        self.twist, self.rng = pairing_of(curves.load(spec)).g2, random.Random(1)
        self.order, self.generator = self.twist.order, self.twist.generator_coefficients
        self.oracle = TwistOracle(self.twist.p, self.twist.field.nonresidue, self.twist.b_coefficients)
        names = {f"g2_{name}" for name in functions}
        self.api = G2Api(load(names, curve=spec, features=["pairing"], **options))

    def stray(self):
        twist = self.twist
        while not (points := twist.with_x(twist.element([self.rng.randrange(twist.p) for _ in "01"]))):
            pass
        point = tuple(map(coefficients, self.rng.choice(points)))
        assert self.oracle.contains(point)
        return point

    def is_member(self, point):
        return self.api.library["is_in_subgroup"](self.api.encode(point))


def outsiders(multiply, stray, order, cofactor):
    """For each small prime factor of the cofactor, a point of that order."""
    for prime, power in fmpz(cofactor).factor_smooth(16):
        if prime < 1 << 16:
            rest = order * cofactor // int(prime) ** power
            point = next(filter(None, (multiply(rest, stray()) for _ in itertools.count())))
            while further := multiply(int(prime), point):
                point = further
            yield point


def check_g2(spec, **options):
    g2 = G2(spec, **options)
    api, oracle, n, p = g2.api, g2.oracle, g2.order, g2.twist.p
    stray, member = g2.stray(), oracle.multiply(g2.rng.randrange(1, n), g2.generator)
    small = list(outsiders(oracle.multiply, g2.stray, n, g2.twist.cofactor))
    scalars = [0, 1, 2, n - 2, n - 1, n, n + 1, 256**api.scalar_size - 1, g2.rng.randrange(n)]
    (x0, x1), (y0, y1) = member
    bad = [((x0, x1), (y0, (y1 + 1) % p)), ((0, 0), (0, 1)), ((p, 0), (0, 0))]
    if 2 * p < 256**api.width:
        bad += [((x0 + p, x1), (y0, y1)), ((x0, x1 + p), (y0, y1)), ((x0, x1), (y0, y1 + p))]

    def rows(cases):
        return [(api.scalar(k), api.encode(q), api.outcome(oracle.multiply(k, q))) for k, q in cases]

    inside = rows([*((k, member) for k in scalars), (5, None)])
    inside[3:3] = [(api.scalar(3), api.encode(point), api.invalid) for point in bad]
    anywhere = inside + rows(itertools.product(scalars[-3:], [stray, *small[:1]]))
    for name, table in (("scalarmult", anywhere), ("scalarmult_subgroup", inside)):
        ks, points, want = map(list, zip(*table, strict=True))
        assert [api(name, k, point) for k, point, _ in table] == want
        assert api.batch(ks, points, f"{name}_batch") == want
    many = rows((scalars[-1], point) for point in (member, None, stray))
    assert api.batch([many[0][0]], [row[1] for row in many], "scalarmult_many") == [row[2] for row in many]
    for k, _, want in rows((k, g2.generator) for k in scalars):
        assert api("scalarmult_base", k) == want
    for first, second in itertools.product([member, stray, oracle.negate(member), None], repeat=2):
        assert api("point_add", api.encode(first), api.encode(second)) == api.outcome(
            oracle.add(first, second)
        )
    others = [stray, *small, *(oracle.add(member, point) for point in small), *bad]
    assert [g2.is_member(point) for point in (member, g2.generator, None)] == [1, 1, 1]
    assert [g2.is_member(point) for point in others] == [0] * len(others)
    zeros, k = bytes(api.size), api.scalar(2)
    assert api("ecdh", k, api.encode(member), size=api.size) == (OK, inside[2][2][1][: api.size])
    assert api("ecdh", api.scalar(n), api.encode(member), size=api.size) == (INFINITY, zeros)
    for point in (None, stray, bad[0]):
        assert api("ecdh", k, api.encode(point), size=api.size) == (INVALID, zeros)
    for point in (member, stray, oracle.negate(stray)):
        packed = oracle.compress(g2.twist.encoding, point)
        assert api("compress", api.encode(point), size=api.packed) == (OK, packed)
        assert api("decompress", packed) == (OK, api.encode(point))
    for point in map(api.encode, bad):
        assert api("compress", point, size=api.packed) == (INVALID, bytes(api.packed))
        assert (
            api("point_add", point, api.encode(None))
            == api("point_add", api.encode(None), point)
            == api.invalid
        )


@pytest.mark.parametrize("tiny", [*TINY[1::4], *swept(*TINY[3::4])], ids=named)
def test_every_function(tiny, tmp_path):
    check_g2(tiny.write(tmp_path), representation="mont")


@pytest.mark.sweep
@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize("representation", ["mont", "pmns", "rns"])
@pytest.mark.parametrize("tiny", TINY[::2], ids=named)
def test_every_target(tiny, representation, target, tmp_path):
    check_g2(tiny.write(tmp_path), representation=representation, target=target)


@pytest.mark.parametrize("name", ["BN254", *swept("BLS12-381", "BLS12-377", "BN-462")])
def test_the_catalogue(name):
    check_g2(name)


def test_every_point_of_a_twist(tmp_path):
    """Over GF(19^2). The order 13 is too short for a window, and for the quick test of membership."""
    g2 = G2(MINUTE[2].write(tmp_path), representation="mont")
    api, oracle, points = g2.api, g2.oracle, [None, *g2.oracle.points()]
    assert len(points) == g2.order * g2.twist.cofactor
    scalars = [bytes([k]) for k in range(256)]
    for point in points:
        multiples = [None, *itertools.accumulate([point] * 255, oracle.add)]
        want, encoded = list(map(api.outcome, multiples)), api.encode(point)
        assert api.batch(scalars, [encoded] * 256) == want
        assert g2.is_member(point) == (multiples[g2.order] is None)
        if multiples[g2.order] is None:
            assert [api("scalarmult_subgroup", k, encoded) for k in scalars] == want
        if point == g2.generator:
            assert [api("scalarmult_base", k) for k in scalars] == want
        for other in {*multiples[:3], oracle.negate(point), *g2.rng.sample(points, 20)}:
            assert api("point_add", encoded, api.encode(other)) == api.outcome(oracle.add(point, other))


@pytest.mark.parametrize("tiny", [MINUTE[0], MINUTE[3]], ids=named)
def test_membership_of_every_point(tiny, tmp_path):
    g2 = G2(tiny.write(tmp_path), {"is_in_subgroup"}, representation="mont", target=BASELINE)
    assert subgroup.relation_of(g2.twist)
    members = set(itertools.accumulate([g2.generator] * (g2.order - 1), g2.oracle.add))
    assert set(filter(g2.is_member, g2.oracle.points())) == members


@pytest.mark.parametrize("tiny", [*MINUTE[:2], Tiny("bls12", -5, -1, 3, "M")], ids=named)
def test_membership_of_every_point_of_g1(tiny, tmp_path):
    spec = tiny.write(tmp_path)
    curve, api = curves.load(spec), Api(load({"is_in_subgroup"}, curve=spec, representation="mont"))
    assert subgroup.relation_of(curve)
    points = (point for x in range(curve.p) for point in samples.with_x(curve, x))
    members = set(itertools.accumulate([curve.generator] * (curve.order - 1), Oracle(curve).add))
    assert {point for point in points if api.library["is_in_subgroup"](api.encode(point))} == members


@pytest.mark.parametrize("name", STANDARD[:2])
def test_g1_refuses_each_small_order(name):
    curve, rng = curves.load(name), random.Random(1)
    oracle, test = Oracle(curve), load({"is_in_subgroup"}, curve=name, representation="mont")
    small = list(
        outsiders(oracle.multiply, lambda: samples.random_point(curve, rng), curve.order, curve.cofactor)
    )
    points = [curve.generator, *small, *(oracle.add(curve.generator, point) for point in small)]
    assert [test["is_in_subgroup"](Api(test).encode(point)) for point in points] == [1] + [0] * 2 * len(small)


def test_points_of_order_13_are_refused(tmp_path):
    g2 = G2(AWKWARD.write(tmp_path), {"is_in_subgroup"}, representation="mont", target=BASELINE)
    assert subgroup.relation_of(g2.twist).factors == (82,) and g2.twist.cofactor % 13 == 0
    for _ in range(20):
        point = next(outsiders(g2.oracle.multiply, g2.stray, g2.order, g2.twist.cofactor))
        assert not g2.is_member(point) and not g2.is_member(g2.oracle.add(point, g2.generator))
    assert g2.is_member(g2.generator)


@pytest.mark.parametrize("name", STANDARD)
def test_the_catalogue_gets_the_quickest_methods(name):
    pairing = pairing_of(curves.load(name))
    assert subgroup.relation_of(pairing.g2).factors == (pairing.seed,)
    assert len(split_of(pairing.g2).basis) == 4


@pytest.mark.parametrize(
    ("tiny", "encoding"),
    [(MINUTE[0], "sec1"), (MINUTE[2], "zcash-bls"), (MINUTE[3], "arkworks"), (MINUTE[2], "pasta")],
    ids=lambda value: getattr(value, "name", value),
)
def test_exactly_the_compressed_forms_are_read(tiny, encoding, tmp_path):
    (path := tmp_path / "curve.json").write_text(json.dumps(tiny.record() | {"encoding": encoding}))
    g2 = G2(str(path), {"compress", "decompress"}, representation="mont", target=BASELINE)
    api, forms = g2.api, {g2.oracle.compress(encoding, point): point for point in [None, *g2.oracle.points()]}
    for packed, point in forms.items():
        want = (OK, packed) if packed else (INFINITY, bytes(api.packed))
        assert api("compress", api.encode(point), size=api.packed) == want
    places = [range(256)] * 2 if api.packed == 2 else [range(5), *[range(tiny.p + 2)] * 2]
    if encoding == "arkworks":
        places = [*[range(tiny.p + 2)] * 2, (0, 1, 0x40, 0x80, 0xC0)]
    for packed in map(bytes, itertools.product(*places)):
        assert api("decompress", packed) == (api.outcome(forms[packed]) if packed in forms else api.invalid)


def test_the_generator_compresses_as_zcash_has_it():
    g2 = G2("BLS12-381", {"compress"}, representation="mont", target=BASELINE)
    packed = g2.api("compress", g2.api.encode(g2.generator), size=96)[1].hex()
    assert packed.startswith("93e02b6052719f60") and packed[96:].startswith("024aa2b2f08f0a91")


@pytest.mark.parametrize(
    "tiny", [MINUTE[1], TINY[7], *swept(TINY[0], Tiny("bls12", -1793, -1, 1, "D"))], ids=named
)
def test_scalars_whose_parts_nearly_cancel(tiny, tmp_path):
    """A step can meet a doubling or infinity only if a short vector of digits stands for the scalar."""
    g2 = G2(tiny.write(tmp_path), {*SUBGROUP, "scalarmult_base"}, representation="mont")
    api, n, values = g2.api, g2.order, split_of(g2.twist).eigenvalues
    vectors = list(itertools.product(range(-2, 3), repeat=len(values)))
    vectors += [[2 * g2.rng.randrange(-31, 32) * g2.rng.randrange(2) for _ in values] for _ in range(600)]
    scalars = {sum(c * value for c, value in zip(vector, values, strict=True)) % n for vector in vectors}
    scalars |= {k + n for k in scalars if k + n < 256**api.scalar_size} | set(range(256))
    ks, base = list(map(api.scalar, sorted(scalars))), api.encode(g2.generator)
    want = [api.outcome(g2.oracle.multiply(k, g2.generator)) for k in sorted(scalars)]
    assert [api("scalarmult_subgroup", k, base) for k in ks] == want
    assert api.batch(ks, [base] * len(ks), "scalarmult_subgroup_batch") == want
    assert [api("scalarmult_base", k) for k in ks] == want


@pytest.mark.parametrize("name", STANDARD)
def test_scalars_split_in_four_within_their_bound(name):
    """The scalars lie on both sides of where a rounded coordinate changes, where the parts are largest."""
    twist, rng = pairing_of(curves.load(name)).g2, random.Random(1)
    split, n, size = split_of(twist), twist.order, scalar_bytes(twist)
    width = -(-split.bound.bit_length() // 8) * 8 + 8
    Scalar, Part = Annotated[Secret, 8 * size], Annotated[Secret, width]

    @kernel
    def parts(k: Scalar) -> tuple[Part, Part, Part, Part]:
        return split.split(k, width)

    run = load({"parts"}, kernels=[parts], field=101, representation="mont")["parts"]
    steps = [
        rng.randrange(w + 1) * n // w + d for w in split.inverse[0] for d in range(-2, 3) for _ in range(50)
    ]
    for k in (k % 256**size for k in (0, 1, 2, n - 1, n, -1, -2, *steps)):
        outputs = [ctypes.create_string_buffer(width // 8) for _ in range(4)]
        run(*outputs, k.to_bytes(size, "big"))
        found = [int.from_bytes(out.raw, "big", signed=True) for out in outputs]
        assert sum(part * value for part, value in zip(found, split.eigenvalues, strict=True)) % n == k % n
        assert all(part % 2 and abs(part) < split.bound for part in found)


def eip_2537(name):
    return json.loads((SHARED / f"data/vectors/eip-2537/{name}_G2_bls.json").read_text())


@needs_shared
def test_eip_2537():
    """A coefficient is padded to 64 bytes. The precompile itself checks lengths and that padding."""
    g2 = G2("BLS12-381", {"point_add", "scalarmult", "scalarmult_subgroup", "is_in_subgroup"})
    api = g2.api

    def point(data):
        return b"".join(data[i + 16 : i + 64] for i in range(0, 256, 64))

    def run(operation, data):
        if operation == "add":
            status, out = api("point_add", point(data), point(data[256:]))
            return None if status == INVALID else out
        if not api.library["is_in_subgroup"](point(data)):
            return None
        assert api("scalarmult", data[256:], point(data)) == api(
            "scalarmult_subgroup", data[256:], point(data)
        )
        return api("scalarmult", data[256:], point(data))[1]

    for operation, refusals in (("add", 3), ("mul", 4)):
        for case in eip_2537(operation):
            assert run(operation, bytes.fromhex(case["Input"])) == point(bytes.fromhex(case["Expected"]))
        ours = [
            case for case in eip_2537(f"fail-{operation}") if not case["Name"].endswith(("input", "bytes"))
        ]
        assert [run(operation, bytes.fromhex(case["Input"])) for case in ours] == [None] * refusals
