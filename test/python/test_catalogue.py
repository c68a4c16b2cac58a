"""The catalogue, curve files, and the group law against each form's own textbook formulas."""

import itertools
import json
from dataclasses import replace

import pytest
from curve_oracle import record
from pmns import curves
from pmns.base.errors import InputError
from pmns.curves import Curve, parse_modulus
from pmns.curves.names import name_key
from pmns.curves.validation import validate
from shared_data import SHARED, needs_shared

CURVES = [entry.curve for entry in curves.catalogue() if entry.curve]
STD_CURVES = SHARED / "data/std-curves"


def tiny(form, p, a, b):
    """A curve for its group law alone."""
    return Curve("tiny", form, p, a % p, b % p, 0, 0, None, "sec1", None)


def affine_points(curve):
    a, b = curve.a, curve.b
    equation = {
        "weierstrass": lambda x, y: x**3 + a * x + b - y * y,
        "montgomery": lambda x, y: x**3 + a * x * x + x - b * y * y,
        "edwards": lambda x, y: a * x * x + y * y - 1 - b * x * x * y * y,
    }[curve.form]
    return [point for point in itertools.product(range(curve.p), repeat=2) if equation(*point) % curve.p == 0]


def chord_sum(curve, first, second):
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2), p = first, second, curve.p
    scale, a2, a4 = (curve.b, curve.a, 1) if curve.form == "montgomery" else (1, 0, curve.a)
    if x1 == x2 and (y1 + y2) % p == 0:
        return None
    rise, run = (3 * x1 * x1 + 2 * a2 * x1 + a4, 2 * scale * y1) if x1 == x2 else (y2 - y1, x2 - x1)
    slope = rise * pow(run, -1, p)
    x3 = (scale * slope * slope - a2 - x1 - x2) % p
    return x3, (slope * (x1 - x3) - y1) % p


def edwards_sum(curve, first, second):
    """On P^1 x P^1, where the addition law and its dual between them cover every pair of points."""
    ((x1, z1), (y1, t1)), ((x2, z2), (y2, t2)), a, d = first, second, curve.a, curve.b
    xx, yy, zz, tt = x1 * x2, y1 * y2, z1 * z2, t1 * t2
    cross, back, own, other = x1 * y2 * z2 * t1, x2 * y1 * z1 * t2, x1 * y1 * z2 * t2, x2 * y2 * z1 * t1
    laws = (
        [(cross + back, zz * tt + d * xx * yy), (own + other, a * xx * tt + yy * zz)],
        [(yy * zz - a * xx * tt, zz * tt - d * xx * yy), (own - other, cross - back)],
    )
    reduced = ([(n % curve.p, m % curve.p) for n, m in choices] for choices in laws)
    return tuple(next(ratio for ratio in choices if any(ratio)) for choices in reduced)


def lift(point):
    return (point[0], 1), (point[1], 1)


def flatten(curve, point):
    finite = all(m for _, m in point)
    return tuple(n * pow(m, -1, curve.p) % curve.p for n, m in point) if finite else None


@pytest.mark.parametrize("curve", [tiny("weierstrass", 23, -1, 0), tiny("montgomery", 23, 5, 7)])
def test_every_sum_and_multiple_on_a_cubic(curve):
    points = [None, *affine_points(curve)]
    assert [P for P in [None, *itertools.product(range(-1, 25), repeat=2)] if curve.contains(P)] == points
    for P in points:
        assert [curve.add(P, Q) for Q in points] == [chord_sum(curve, P, Q) for Q in points]
        multiple = None
        for k in range(len(points) + 2):
            assert curve.multiply(k, P) == curve.multiply(k - 2 * len(points), P) == multiple
            multiple = chord_sum(curve, multiple, P)


# Modulo 29, 4 and 5 are squares and 2 and 3 are not: one complete curve and three incomplete ones.
@pytest.mark.parametrize(("a", "d"), [(4, 2), (4, 5), (2, 5), (2, 3)])
def test_every_sum_and_multiple_on_an_edwards_curve(a, d):
    curve = tiny("edwards", 29, a, d)
    points, model = affine_points(curve), curve.weierstrass()
    assert [P for P in itertools.product(range(29), repeat=2) if curve.contains(P)] == points
    assert curve.contains(None) == (len(affine_points(model)) + 1 > len(points)) == ((a, d) != (4, 2))
    for P in points:
        assert model.contains(curve.to_weierstrass(P))
        for Q in points:
            assert curve.add(P, Q) == flatten(curve, edwards_sum(curve, lift(P), lift(Q)))
        multiple = lift((0, 1))
        for k in range(42):
            assert curve.multiply(k, P) == flatten(curve, multiple)
            multiple = edwards_sum(curve, multiple, lift(P))
    with pytest.raises(ValueError, match="which point at infinity"):
        curve.add(None, (0, 1))


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_catalogue_curves_are_valid(curve):
    validate(curve)
    assert curve.generator and curve.weierstrass().contains(curve.weierstrass().generator)
    assert all(0 <= value < curve.p for value in curve.constants.values())


def test_conventions():
    assert {curve.name: curve.encoding for curve in CURVES if curve.encoding != "sec1"} == {
        "Ed25519": "edwards",
        "Ed448": "edwards",
        "JubJub": "edwards",
        "Bandersnatch": "arkworks",
        "BabyJubjub": "circom",
        "BLS12-377": "arkworks",
        "Pallas": "pasta",
        "Vesta": "pasta",
        "BLS12-381": "zcash-bls",
    }
    assert {c.name: c.rfc7748 for c in CURVES if c.rfc7748} == {"Curve25519": "x25519", "Curve448": "x448"}
    jubjub = curves.load("JubJub")
    assert jubjub.constants == {"a": jubjub.p - 1, "d": -10240 * pow(10241, -1, jubjub.p) % jubjub.p}


def test_pairing_primes_follow_from_their_seeds():
    for name, u in (("BN254", 4965661367192848881), ("BN-462", 2**114 + 2**101 - 2**14 - 1)):
        assert curves.load(name).p == 36 * u**4 + 36 * u**3 + 24 * u**2 + 6 * u + 1
    u = -(2**34) + 2**27 - 2**23 + 2**20 - 2**11 + 1
    coefficients = (3125, 2398, 625, 0, 240, 152, 48, 0, 5, 2, 1)
    assert 980 * curves.find("KSS16-330").p == sum(c * u**i for i, c in enumerate(coefficients))


def test_equivalent_forms():
    edwards, montgomery = curves.load("Ed25519"), curves.load("Curve25519")
    image, p = edwards.montgomery(), edwards.p
    assert (image.form, image.a, image.b, image.generator[0]) == ("montgomery", 486662, p - 486664, 9)
    assert image.contains(image.generator)
    assert montgomery.weierstrass().generator == ((9 + 486662 * pow(3, -1, p)) % p, montgomery.generator[1])
    with pytest.raises(ValueError, match="Weierstrass curve"):
        curves.load("P-256").montgomery()


@pytest.fixture
def save(tmp_path):
    def write(document):
        path = tmp_path / "my curves.json"
        path.write_text(json.dumps(document))
        return str(path)

    return write


@pytest.mark.parametrize("name", ["Pallas", "BLS12-381", "Curve25519", "JubJub"])
def test_a_file_gives_the_catalogue_curve(save, name):
    curve = replace(curves.load(name), name="mine")
    assert curves.load(save(record(curve))) == curve


P256, ED25519 = curves.load("P-256"), curves.load("Ed25519")
# y^2 = x^3 + x + 1 has 28 points over GF(23); (17, 3) has order 7 and (0, 1) has order 28.
SMALL = replace(tiny("weierstrass", 23, 1, 1), order=7, cofactor=4, generator=(17, 3))


def test_picking_from_a_list(save):
    path = save({"curves": [record(SMALL), record(P256, aliases=["secg/secp256r1"])]})
    assert curves.load(f"{path}:p256") == curves.load(f"{path}:secp256r1") == P256
    assert (parse_modulus(f"{path}:tiny"), parse_modulus(f"{path}:tiny.order")) == (23, 7)
    with pytest.raises(InputError, match="holds 2 curves"):
        curves.load(path)
    with pytest.raises(InputError, match="Did you mean `tiny`"):
        curves.load(f"{path}:tinny")
    with pytest.raises(InputError, match="2 curves are called"):
        curves.load(save([record(SMALL)] * 2) + ":tiny")


def test_names_from_files_are_harmless(save):
    assert curves.load(save(record(SMALL, name="é*/\n#x-1"))).name == "___ _x-1"
    assert curves.load(save(record(SMALL, name=None))).name == "my curves"


def test_lenient_records(save):
    assert curves.load(save(record(SMALL, field={"type": " prime", "p": 23}))) == SMALL
    assert curves.load(save(record(SMALL, params={"a": {"raw": "-0x16"}, "b": 24}, order="7"))) == SMALL
    for absent in (None, {"x": {"raw": ""}, "y": {"raw": ""}}):
        assert curves.load(save(record(SMALL, generator=absent))).generator is None
    edwards = record(SMALL, form="Edwards", params={"c": 1, "d": 5}, generator=None)
    count = len(affine_points(tiny("edwards", 23, 1, 5)))
    loaded = curves.load(save(edwards | {"order": count // 4, "cofactor": 4}))
    assert (loaded.form, loaded.constants, loaded.encoding) == ("edwards", {"a": 1, "d": 5}, "edwards")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (7, "expected a curve object"),
        ({"curves": [1]}, "expected a curve object"),
        ({}, "`field.p` is missing"),
        (record(SMALL, field={"type": "Binary"}), "`Binary`; only curves over prime fields"),
        (record(SMALL, field={"p": 21}), "p must be an odd prime"),
        (record(SMALL, field={"p": 0}), "p must be an odd prime"),
        (record(SMALL, field={"p": 3}), "p > 3"),
        (record(SMALL, form=["Hessian"]), "`form` must be"),
        (record(SMALL, params={"a": 1}), "`params.b` is missing"),
        (record(SMALL, order=7.0), "`order` must be an integer"),
        (record(SMALL, order="seven"), "`order`: cannot read"),
        (record(SMALL, form="Edwards", params={"c": 2, "d": 5}), "c other than 1"),
        (record(SMALL, params={"a": -3, "b": 2}), "singular"),
        (record(SMALL, form="Montgomery", params={"a": 2, "b": 1}), "singular"),
        (record(ED25519, params={"a": 5, "d": 5}), "singular"),
        (record(SMALL, order=28, cofactor=1), "order of the subgroup must be an odd prime"),
        (record(ED25519, cofactor=1), "Hasse"),
        (record(SMALL, cofactor=3), "does not have order . cofactor = 21 points"),
        (record(replace(P256, b=7), generator=None), "does not have order . cofactor"),
        (record(replace(SMALL, generator=(17, 4))), "not on the curve"),
        (record(replace(SMALL, generator=(0, 1))), "stated order 7"),
        (record(replace(ED25519, generator=(0, 1))), "stated order"),
        (record(SMALL, encoding="circom"), "must be sec1 or zcash-bls or pasta or arkworks .* not `circom`"),
        (record(ED25519, encoding="sec1"), "must be edwards or arkworks or circom"),
        (record(ED25519, encoding=["edwards"]), "`encoding` must be"),
        (record(P256, encoding="zcash-bls"), "needs 3 free bits .* 256 bits leaves 0"),
        (record(P256, encoding="sec1", Encoding="arkworks"), "given twice"),
        (record(P256, encoding="pasta"), "has a point with x = 0"),
        ({"curves": [record(SMALL)], "encoding": "arkworks"}, "belongs in a curve's own object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_records(save, document, cause):
    with pytest.raises(InputError, match=f"my curves.json: .*{cause}"):
        curves.load(save(document))


@needs_shared
def test_std_curves():
    """Its bn254 and its Ed448 are other curves than ours, and its Bandersnatch has no generator."""
    known = {name_key(curve.name): curve for curve in CURVES if curve.name not in ("BN254", "Ed448")}
    known["bls12377"] = replace(known["bls12377"], encoding="sec1")
    known["bandersnatch"] = replace(known["bandersnatch"], encoding="edwards", generator=None)
    refused = set()
    for path in STD_CURVES.glob("*/curves.json"):
        for entry in json.loads(path.read_text())["curves"]:
            try:
                curve = curves.load(f"{path}:{entry['name']}")
            except InputError as error:
                assert ("only curves over prime fields" in str(error)) == (entry["field"]["type"] != "Prime")
                refused.update([entry["name"]] * (entry["field"]["type"] == "Prime"))
                continue
            assert curve == known.pop(name_key(curve.name), curve)
    assert refused == {"ssc-192"}
    assert set(known) == {"curve448", "bn462", "sm2", "frp256v1", "babyjubjub"}
