"""The curve functions, against the affine group laws."""

import ctypes
import itertools
import json
import random
from dataclasses import replace
from typing import Annotated

import pytest
from curve_oracle import INFINITY, INVALID, OK, Api, Oracle, write_curve
from flint import fmpz
from harness import HOST_TARGETS, MAIN_TARGETS, grid, load, swept
from pmns import curves
from pmns.base.errors import InputError
from pmns.compiler import abreast
from pmns.curves import samples
from pmns.library import comb, common_z
from pmns.library.endomorphism import endomorphism_of
from pmns.library.multiply import scalar_bytes
from pmns.trace import Secret, kernel
from shared_data import SHARED, needs_shared

CURVE_FUNCTIONS = {
    *("scalarmult", "scalarmult_base", "scalarmult_batch", "scalarmult_many", "point_add"),
    *("is_in_subgroup", "ecdh", "compress", "decompress", "scalarmult_subgroup", "scalarmult_subgroup_batch"),
}
HAS_IFMA_TARGET = "avx512-ifma" in HOST_TARGETS
needs_x86 = pytest.mark.skipif(not HAS_IFMA_TARGET, reason="needs an x86-64 host")


def check_curve(spec, **options):
    """Edge scalars on a subgroup point and on a random one, singly and in a batch."""
    curve, rng = curves.load(spec), random.Random(1)
    api, oracle, n = Api(load(CURVE_FUNCTIONS, curve=spec, **options)), Oracle(curve), curve.order
    stray = samples.random_point(curve, rng)
    raw = api.encode(stray)
    assert api("decompress", api("compress", raw, size=api.packed)[1]) == (OK, raw)
    member = oracle.multiply(curve.cofactor, stray)
    scalars = [0, 1, 2, n - 2, n - 1, n, n + 1, 256**api.scalar_size - 1, rng.randrange(n)]
    cases = [(k, member) for k in scalars] + [(k, stray) for k in scalars[-4:]]
    if small := curve.cofactor > 1 and oracle.multiply(n, stray):
        cases += [(k, small) for k in scalars[-3:]]
    rows = [(api.scalar(k), api.encode(point), api.outcome(oracle.multiply(k, point))) for k, point in cases]
    rows.insert(3, (rows[2][0], api.encode((member[0], (member[1] + 1) % curve.p)), api.invalid))
    if member[0] + curve.p < 256**api.size:
        rows.append((rows[2][0], api.encode((member[0] + curve.p, member[1])), api.invalid))
    ks, points, want = zip(*rows, strict=True)
    assert [api("scalarmult", k, point) for k, point, _ in rows] == list(want)
    assert api.batch(ks, points) == list(want)
    if "scalarmult_subgroup" in api.library.manifest["functions"]:
        count = len(scalars) + 1  # The member's multiples, and the point off the curve.
        assert [api("scalarmult_subgroup", k, point) for k, point, _ in rows[:count]] == list(want[:count])
        assert api.batch(ks[:count], points[:count], "scalarmult_subgroup_batch") == list(want[:count])
    for k in scalars if curve.generator else ():
        assert api("scalarmult_base", api.scalar(k)) == api.outcome(oracle.multiply(k, curve.generator))
    for other in (member, stray, oracle.multiply(n - 1, member)):
        total = oracle.affine(oracle.add(oracle.lift(member), oracle.lift(other)))
        assert api("point_add", api.encode(member), api.encode(other)) == api.outcome(total)
    assert api.library["is_in_subgroup"](api.encode(member)) == 1
    assert api.library["is_in_subgroup"](raw) == (oracle.multiply(n, stray) == oracle.affine(oracle.zero))


@pytest.mark.parametrize("target", MAIN_TARGETS)
@pytest.mark.parametrize("representation", ["pmns", "mont"])
@pytest.mark.parametrize("name", ["brainpoolP256r1", *swept("JubJub")])
def test_every_target(name, representation, target):
    check_curve(name, representation=representation, target=target)


@pytest.mark.parametrize(
    "name", ["BLS12-381", "Curve25519", "Ed25519", "secp256k1", *swept("BN254", "P-521", "Pallas")]
)
def test_other_shapes(name):
    check_curve(name)


@needs_x86
@pytest.mark.parametrize("representation", ["pmns", "rns"])
def test_abreast_in_other_representations(monkeypatch, representation):
    """`--repr` does not offer these, but `auto` and `pmns-opt` do."""
    monkeypatch.setattr(abreast, "is_offered", lambda _: True)
    monkeypatch.setattr(abreast, "MARGIN", 1000)
    check_curve("brainpoolP160r1", representation=representation, target="avx512-ifma")


@needs_x86
def test_abreast_outside_the_subgroup():
    check_curve("BLS12-381", target="avx512-ifma")


@pytest.mark.sweep
@pytest.mark.parametrize("name", [entry.name for entry in curves.catalogue() if entry.curve])
def test_the_catalogue(name):
    check_curve(name, target="auto")


def std_curves():
    for path in sorted(SHARED.glob("data/std-curves/*/curves.json")):
        for record in json.loads(path.read_text())["curves"]:
            if record["field"]["type"] == "Prime":
                yield pytest.param(f"{path}:{record['name']}", id=f"{path.parent.name}/{record['name']}")


@pytest.mark.sweep
@needs_shared
@pytest.mark.parametrize("spec", std_curves())
def test_std_curves(spec):
    if spec.endswith(":ssc-192"):
        with pytest.raises(InputError, match="coefficient"):
            curves.load(spec)
    else:
        check_curve(spec)


EQUATIONS = {
    "Weierstrass": lambda a, b, x, y: y * y - x**3 - a * x - b,
    "Montgomery": lambda a, b, x, y: b * y * y - x**3 - a * x * x - x,
    "TwistedEdwards": lambda a, d, x, y: a * x * x + y * y - 1 - d * x * x * y * y,
}


def tiny_curve(directory, form, p, a, b, **changes):
    """The curve's file, and all its affine points."""
    points = [(x, y) for x in range(p) for y in range(p) if EQUATIONS[form](a, b, x, y) % p == 0]
    edwards = form == "TwistedEdwards"
    at_infinity = 2 * sum(pow(value, p // 2, p) == 1 for value in (b, a * b)) if edwards else 1
    count = len(points) + at_infinity
    order = int(max(prime for prime, _ in fmpz(count).factor()))
    oracle = Oracle(
        curves.Curve("tiny", form.lower().removeprefix("twisted"), p, a, b, 0, 0, None, "sec1", None)
    )
    identity = oracle.affine(oracle.zero)
    generator = next(g for g in points if g != identity and oracle.multiply(order, g) == identity)
    curve = replace(oracle.curve, order=order, cofactor=count // order, generator=generator)
    return write_curve(directory, curve, **changes), points


TINY = [
    ("Weierstrass", 43, 0, 7, 1),
    ("Weierstrass", 127, 1, 7, 1),  # Large enough for some incomplete additions.
    ("Weierstrass", 43, 0, 6, 3),  # These two take the projective formulas.
    ("Weierstrass", 67, 0, 6, 9),
    ("Weierstrass", 67, 0, 1, 12),  # These two must not.
    ("Weierstrass", 41, 0, 1, 6),
    ("Weierstrass", 47, 44, 0, 16),
    ("Weierstrass", 47, 44, 8, 3),
    ("Weierstrass", 47, 44, 3, 4),
    ("Montgomery", 59, 1, 2, 8),
    ("TwistedEdwards", 61, 60, 6, 4),
    ("TwistedEdwards", 59, 4, 6, 8),
    ("TwistedEdwards", 59, 1, 3, 8),  # These three have points at infinity.
    ("TwistedEdwards", 59, 2, 8, 8),
    ("TwistedEdwards", 59, 6, 5, 4),
]
ABREAST = [TINY[i] for i in (1, 2, 6, 9, 10, 12)]
"""One for each set of formulas, since the third variant changes only how products are made."""


@pytest.mark.parametrize(
    ("tiny", "way"),
    grid(
        TINY,
        ["pmns", "mont", *["abreast"] * HAS_IFMA_TARGET],
        sweep=lambda tiny, way: way == "pmns" or (way == "abreast" and tiny not in ABREAST),
    ),
    ids=lambda value: "-".join(map(str, value)) if isinstance(value, tuple) else None,
)
def test_tiny_curve_exhaustively(tmp_path, monkeypatch, tiny, way):
    form, p, a, b, cofactor = tiny
    spec, points = tiny_curve(tmp_path, form, p, a, b)
    curve = curves.load(spec)
    assert curve.cofactor == cofactor
    options = {"representation": way}
    if way == "abreast":
        monkeypatch.setattr(abreast, "MARGIN", 1000)
        options = {"representation": "mont", "target": "avx512-ifma"}
    api, oracle = Api(load(CURVE_FUNCTIONS, curve=spec, **options)), Oracle(curve)
    assert bool(api.library.manifest["paths"][0]["abreast"]) == (way == "abreast")
    identity, scalars = oracle.affine(oracle.zero), [bytes([k]) for k in range(256)]
    for point in points:
        multiples = [oracle.zero, *itertools.accumulate([oracle.lift(point)] * 255, oracle.add)]
        want, encoded = [api.outcome(oracle.affine(multiple)) for multiple in multiples], api.encode(point)
        assert [api("scalarmult", k, encoded) for k in scalars] == want
        assert api.batch(scalars, [encoded] * 256) == want
        if point == curve.generator:
            assert [api("scalarmult_base", k) for k in scalars] == want
        for other in points:
            total = oracle.affine(oracle.add(oracle.lift(point), oracle.lift(other)))
            assert api("point_add", encoded, api.encode(other)) == api.outcome(total)
        member = multiples[curve.order] == oracle.zero
        assert api.library["is_in_subgroup"](encoded) == member
        for k in (0, 3, curve.order):
            shared = (INFINITY, b"\0") if multiples[k] == oracle.zero else (OK, want[k][1][:1])
            valid = member and point != identity
            assert api("ecdh", scalars[k], encoded, size=1) == (shared if valid else (INVALID, b"\0"))

    pairs = list(itertools.product(range(p + 2), repeat=2))
    statuses = [status for status, _ in api.batch([b"\1"], list(map(bytes, pairs)), "scalarmult_many")]
    assert [pair for pair, status in zip(pairs, statuses, strict=True) if status != INVALID] == points

    # Exactly the compressed forms of points are accepted.
    packed = {api("compress", bytes(point), size=api.packed)[1]: bytes(point) for point in points}
    assert len(packed) == len(points)
    for candidate in (value.to_bytes(api.packed, "big") for value in range(min(256**api.packed, 2048))):
        assert api("decompress", candidate) == (
            (OK, packed[candidate]) if candidate in packed else api.invalid
        )


@pytest.mark.parametrize(
    ("p", "a", "b", "order", "cofactor"),
    [
        (211, 0, 2, 199, 1),
        (30091, 0, 2, 29881, 1),
        (60091, 0, 4, 20011, 3),
        (4051, 1, 5, 4019, 1),
        (2063, 2060, 38, 2081, 1),  # a = -3, and the order is just above a power of two.
        (32719, 32671, 12, 32653, 1),  # Isomorphic to a = -3, and the order is just below one.
        (2063, 3, 49, 2089, 1),  # Not isomorphic to it.
    ],
)
def test_every_scalar_in_a_subgroup(tmp_path, monkeypatch, p, a, b, order, cofactor):
    """These orders leave some steps incomplete, and every scalar meets every way for the others to fail."""
    monkeypatch.setattr(common_z, "FERMAT_BITS", 0)
    oracle = Oracle(curves.Curve("tiny", "weierstrass", p, a, b, order, cofactor, None, "sec1", None))
    lifts = ((x, pow(x**3 + a * x + b, (p + 1) // 4, p)) for x in range(1, p))
    point = oracle.multiply(cofactor, next(each for each in lifts if oracle.curve.contains(each)))
    spec = write_curve(tmp_path, replace(oracle.curve, generator=point))
    name = "scalarmult_subgroup_batch" if cofactor > 1 else "scalarmult_batch"
    api = Api(load({name, "scalarmult_base"}, curve=spec, representation="mont"))
    multiples = [oracle.zero, *itertools.accumulate([oracle.lift(point)] * (order - 1), oracle.add)]
    want = [api.outcome(oracle.affine(multiple)) for multiple in multiples]
    scalars = range(256**api.scalar_size)
    results = api.batch(list(map(api.scalar, scalars)), [api.encode(point)] * len(scalars), name)
    assert results == [want[k % order] for k in scalars]
    assert [api("scalarmult_base", api.scalar(k)) for k in scalars] == results


@pytest.mark.parametrize("teeth", [2, 3, 4])
@pytest.mark.parametrize("spacing", [2, 3, 5])
def test_every_scalar_in_a_comb(tmp_path, monkeypatch, teeth, spacing):
    """So short a scalar would otherwise get no doubling. Some of these leave the top row short."""
    curve = curves.Curve("tiny", "weierstrass", 4051, 1, 5, 4019, 1, None, "sec1", None)
    oracle, point = Oracle(curve), samples.random_point(curve, random.Random(1))
    monkeypatch.setattr(
        comb,
        "comb_for",
        lambda _, bits, _room, direct: comb.Comb(bits, bits % spacing or spacing, teeth, spacing, direct),
    )
    spec = write_curve(tmp_path, replace(curve, generator=point))
    api = Api(load({"scalarmult_base"}, curve=spec, representation="mont"))
    multiples = [oracle.zero, *itertools.accumulate([oracle.lift(point)] * curve.order, oracle.add)]
    want = [api.outcome(oracle.affine(multiple)) for multiple in multiples]
    assert [api("scalarmult_base", api.scalar(k)) for k in range(len(want))] == want


@pytest.mark.parametrize("name", ["P-256", "secp256k1", "brainpoolP160r1", "P-521", "Curve25519", "Ed25519"])
def test_scalars_near_multiples_of_the_order(name):
    """A last digit d meets a doubling at 2d from a multiple, and no digit has more than 8 bits."""
    curve = curves.load(name)
    api, oracle = Api(load({"scalarmult", "scalarmult_base"}, curve=name)), Oracle(curve)
    limit, n, base = 256**api.scalar_size, curve.order, api.encode(curve.generator)
    multiples = [oracle.zero, *itertools.accumulate([oracle.lift(curve.generator)] * 512, oracle.add)]
    for offset, point in enumerate(map(oracle.affine, multiples)):
        opposite = point and (
            (-point[0] % curve.p, point[1]) if curve.form == "edwards" else (point[0], -point[1] % curve.p)
        )
        for start in {0, n, limit // n * n}:
            for k, want in ((start + offset, point), (start - offset, opposite)):
                if 0 <= k < limit:
                    assert api("scalarmult_base", api.scalar(k)) == api.outcome(want)
                    assert offset > 64 or api("scalarmult", api.scalar(k), base) == api.outcome(want)


@pytest.mark.parametrize("name", ["secp256k1", "BLS12-381", "BN254", "BN-462", "Pallas"])
def test_scalars_split_within_their_bound(name):
    """The scalars lie on both sides of where a rounded coordinate changes, where the halves are largest."""
    curve, rng = curves.load(name), random.Random(1)
    split, n, size = endomorphism_of(curve), curve.order, scalar_bytes(curve)
    width = -(-split.bound.bit_length() // 8) * 8 + 8
    Scalar, Half = Annotated[Secret, 8 * size], Annotated[Secret, width]

    @kernel
    def halves(k: Scalar) -> tuple[Half, Half]:
        return split.split(k, width)

    run = load({"halves"}, kernels=[halves], field=101, representation="mont")["halves"]
    root = split.eigenvalues[1]
    x, y = curve.generator
    assert Oracle(curve).multiply(root, curve.generator) == (split.beta * x % curve.p, y)
    weights = [abs(t) for _, t in split.basis]
    steps = [rng.randrange(w + 1) * n // w + d for w in weights for d in range(-2, 3) for _ in range(50)]
    for k in (k % 256**size for k in (0, 1, 2, n - 1, n, -1, -2, *steps)):
        outputs = [ctypes.create_string_buffer(width // 8) for _ in range(2)]
        run(*outputs, k.to_bytes(size, "big"))
        first, second = (int.from_bytes(out.raw, "big", signed=True) for out in outputs)
        assert (first + second * root - k) % n == 0
        assert first % 2 == second % 2 == 1 and max(abs(first), abs(second)) < split.bound


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_batches_of_any_length(target):
    """One scalar is the group's order: its infinity must not spoil the shared inversion."""
    curve, rng = curves.load("brainpoolP160r1"), random.Random(2)
    api, oracle = Api(load(CURVE_FUNCTIONS, curve=curve.name, target=target)), Oracle(curve)
    ks = [rng.randrange(curve.order), curve.order, *(rng.randrange(curve.order) for _ in range(3))]
    rows = [
        (api.scalar(k), api.encode(curve.generator), api.outcome(oracle.multiply(k, curve.generator)))
        for k in ks
    ]
    for count in (0, 1, 7, 8, 9, 17, 64, 65, 131):
        part = (rows * 27)[:count]
        scalars, points, want = ([row[i] for row in part] for i in range(3))
        assert api.batch(scalars, points) == want
        assert api.batch([rows[0][0]], points, "scalarmult_many") == [rows[0][2]] * count

    for name, given, results in (
        ("scalarmult_batch", scalars, want),
        ("scalarmult_many", scalars[:1], want[:1] * count),
    ):
        for aliased in (0, 1):
            buffers = [
                ctypes.create_string_buffer(b"".join(items), count * 2 * api.size)
                for items in (given, points)
            ]
            api.library[name](buffers[aliased], ctypes.create_string_buffer(count), *buffers, count)
            assert buffers[aliased].raw == b"".join(encoded for _, encoded in results)


def test_outputs_may_alias_inputs():
    curve = curves.load("JubJub")
    api, oracle = Api(load({"point_add", "scalarmult"}, curve="JubJub")), Oracle(curve)
    p, q = (ctypes.create_string_buffer(api.encode(oracle.multiply(k, curve.generator)), 64) for k in (1, 2))
    for out, first, second in ((p, p, q), (q, p, q), (p, p, p)):
        api.library["point_add"](out, first, second)
    api.library["scalarmult"](q, api.scalar(3), q)
    assert (p.raw, q.raw) == tuple(api.encode(oracle.multiply(k, curve.generator)) for k in (6, 15))


@pytest.mark.parametrize(
    ("name", "encoding", "status"),
    [
        ("JubJub", (1).to_bytes(32, "little"), OK),
        ("JubJub", (1 | 1 << 255).to_bytes(32, "little"), INVALID),  # u = 0 with the sign bit set.
        ("JubJub", (1 + curves.load("JubJub").p).to_bytes(32, "little"), INVALID),
        ("Pallas", bytes(32), INFINITY),
        ("Pallas", (1 << 255).to_bytes(32, "little"), INVALID),
        ("BLS12-381", b"\xc0" + bytes(47), INFINITY),
        ("BLS12-381", b"\xe0" + bytes(47), INVALID),
        ("BLS12-381", bytes(48), INVALID),
    ],
    ids=lambda value: value.hex()[:4] if isinstance(value, bytes) else None,
)
def test_special_encodings(name, encoding, status):
    assert Api(load({"decompress"}, curve=name, representation="mont"))("decompress", encoding)[0] == status


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("Ed25519", "58666666"), ("BLS12-381", "97f1d3a7"), ("secp256k1", "0279be66"), ("P-256", "036b17d1")],
)
def test_generators_compress_to_their_standard_forms(name, prefix):
    api = Api(load({"compress"}, curve=name, representation="mont"))
    assert (
        api("compress", api.encode(curves.load(name).generator), size=api.packed)[1].hex().startswith(prefix)
    )
