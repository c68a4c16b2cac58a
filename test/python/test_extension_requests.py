"""Asking for an extension of any prime: its nonresidue, its constants, its systems, and the commands."""

import json
import random
import re
from typing import Annotated

import pmns
import pytest
from extension_oracle import BABY_BEAR, flint_field
from harness import NATIVE, ROOT, run, run_cli
from pmns import InputError, formula
from pmns.compiler.request import make_request
from pmns.curves import parse_modulus
from pmns.formula.model import evaluate
from pmns.library import square_root
from pmns.trace import Element, Field, Secret, kernel

BYTES = frozenset({"from_bytes", "to_bytes"})
P, OTHER = 2**127 - 1, 2**89 - 1
GAUSSIAN = Field(P, 2, -1)
LADDER = ROOT / "examples/isogeny-ladder"
SCALAR = NATIVE[0]


@pytest.mark.parametrize(
    ("field", "degree", "b"),
    [
        ("BLS12-381", 2, -1),
        ("BLS12-377", 2, -5),
        ("BLS12-381", 3, 2),
        ("2^255 - 19", 2, -2),
        ("2^255 - 19", 12, 2),
        ("2^31 - 1", 2, 3),
    ],
)
def test_the_default_nonresidue(field, degree, b):
    for representation in ("auto", "mont"):
        request = make_request(field=field, degree=degree, representation=representation)
        assert request.field == Field(parse_modulus(field), degree, b)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 14}, r"from 1 to 12 for a prime above 2\^64, not 14"),
        ({"field": "BLS12-381", "degree": 12}, "4 divides .* that work are 2, 3, 6, 9 and 11; .*Tower"),
        ({"field": "5*2^248 - 1", "degree": 5}, "5 divides the degree but not p - 1; the .*degree"),
        ({"degree": 2, "nonresidue": "-3"}, r"X\^2 - 0x.* is reducible .* works is -1"),
        ({"degree": 2, "nonresidue": -3}, r"X\^2 \+ 3 is reducible"),
        ({"degree": 2, "representation": "paff"}, r"below 2\^64"),
        ({"field": BABY_BEAR, "degree": 16, "representation": "rns"}, "up to 12, not 16: .* --repr paff"),
        ({"degree": 2, "representation": "pmns", "randomize": 2}, "--randomize is for a prime field"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        make_request(**{"field": P, **options})


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("generator i\ny = i*x", {"degree": None}, "1:1: .*the field is a prime one"),
        ("generator\ny = x", {}, "expected a name"),
        ("generator i, j\ny = x", {}, "expected the end of the statement"),
        ("i = 2\ngenerator i\ny = i*x", {}, "2:11: .*an earlier line assigns"),
        ("generator i\ninputs i\ny = i", {}, "also an input"),
        ("generator i\ny = i*x", {"constants": {"i": "1,1"}}, "also a constant"),
        ("generator i\nassume i^2 = 2\ny = i*x", {}, "is false for i = 0,1"),
        ("generator i\ny = x^i", {}, "`i` is no fixed integer"),
        ("y = c*x", {"constants": {"c": "1,2,3"}}, "--const c: 3 coefficients are too many for degree 2"),
        ("y = c*x", {"constants": {"c": "1 + 2*i"}}, "list an element's coefficients"),
        ("y = c*x", {"constants": {"c": [1, 2.5]}}, "must be a string or an int, or a list of up to 2"),
        ("y = is_square(x)", {"field": 2**1279 - 1, "degree": 9}, "over the limit of 8192 bits"),
    ],
)
def test_wrong_constants(text, options, message, tmp_path):
    (path := tmp_path / "f.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        make_request([path], **{"field": P, "degree": 2, **options})


CONSTANTS = """generator u
inputs x, z
outputs y, w, k
assume (u + 2) c = a - u^2, e = 1/u
k = (1 + u)^5 / (a - 3) - u*u
y = c*x^2 + k*x + e
w = CMOV(x^p, z/a, is_square(z + u))
"""


@pytest.mark.parametrize(("p", "m", "representation"), [(P, 3, "auto"), (BABY_BEAR, 4, "paff")])
def test_constants_of_a_formula(p, m, representation, tmp_path):
    (path := tmp_path / "f.txt").write_text(CONSTANTS)
    options = {"field": p, "degree": m, "representation": representation, "target": SCALAR}
    built = pmns.compile(path, constants={"a": [7, -1, p // 3]}, only=["f"], **options)
    field, compiled, rng = (
        flint_field(p, m, int(built.manifest["nonresidue"])),
        built.load().function("f"),
        random.Random(3),
    )
    u, a = field.gen(), field([7, -1, p // 3])
    k = (1 + u) ** 5 / (a - 3) - u * u
    for _ in range(12):
        given = [[rng.randrange(p) for _ in range(m)] for _ in range(2)]
        x, z = map(field, given)
        wanted = [(a - u * u) / (u + 2) * x * x + k * x + 1 / u, z / a if (z + u).is_square() else x**p, k]
        assert [field(list(each)) for each in compiled(*given)] == wanted
    built.write(tmp_path / "out")
    run_cli("check", tmp_path / "out")


def test_the_databases_constants_are_derived_in_the_extension(tmp_path):
    (path := tmp_path / "f.op3").write_text("X3 = a24*X1\n")
    read, field = (
        formula.load(path, P, constants={"a": [2, 8]}, degree=2, nonresidue=P - 1),
        flint_field(P, 2, -1),
    )
    assert evaluate(read.steps, read.results, [field(1)], field) == [field([1, 2])]


def test_an_mlir_file(tmp_path):
    (path := tmp_path / "f.mlir").write_text(f"""
      !f = !modarith.elem<{P}, degree = 2, nonresidue = {P - 1}>
      func.func @f(%x: !f) -> !f {{
        %0 = modarith.frobenius %x power 1 : !f
        %1 = modarith.mul %x, %0 : !f
        return %1 : !f
      }}""")
    assert run_cli("run", path, "--field", P, "--degree", 2, "--target", SCALAR, "x0=3,4") == "y0 = 25,0\n"
    assert "Budget" in run_cli("explain", path, "--field", P, "--degree", 2, "--target", SCALAR)


def systems(built):
    variant = built.manifest["paths"][0]["x8"]
    return [
        (int(each["p"]), each["representation"])
        for each in (variant["parameters"], *variant.get("other_fields", ()))
    ]


@kernel
def in_another(x: Element, k: Annotated[Secret, 80]) -> Annotated[Secret, 96]:
    z = Element.from_coefficients([Element.reduce(k, Field(OTHER)), 1], Field(OTHER, 2, -1))
    return (1 / z).coefficients()[0].decode().bits(0, 96)


def test_an_extension_of_another_prime_needs_one_system():
    wanted = {Field(OTHER, 2, -1): "pmns"}
    built = pmns.compile(
        field=P,
        kernels=[in_another],
        other_fields=wanted,
        only=["in_another"],
        representation="mont",
        target="native",
    )
    assert systems(built) == [(P, "mont"), (OTHER, "pmns")]
    ks = [0, 5, 2**80 - 1]
    assert list(built.load().function("in_another").batch(1, ks)) == [
        k * pow(k * k + 1, -1, OTHER) % OTHER for k in ks
    ]
    with pytest.raises(InputError, match="cannot be in both mont and pmns"):
        make_request(field=P, kernels=[in_another], other_fields={**wanted, Field(OTHER): "mont"})


@pytest.mark.parametrize(
    ("p", "representation", "count"), [(P, "auto", 1), (BABY_BEAR, "mont", 1), (BABY_BEAR, "paff", 2)]
)
def test_a_kernel_over_an_extension_works_in_its_base(p, representation, count):
    @kernel
    def mixed(x: Element) -> Element:
        a, b = x.coefficients()
        return Element.from_coefficients([square_root(a * a)[0] ** 2, 1 / b]) * x

    built = pmns.compile(
        field=p, degree=2, kernels=[mixed], only=["mixed"], representation=representation, target="native"
    )
    assert len(systems(built)) == count
    field, rows = flint_field(p, 2, int(built.manifest["nonresidue"])), [(p - 1, p - 1), (p // 3, 7)]
    got = built.load().function("mixed").batch(rows)
    assert [field(row) for row in got.tolist()] == [
        field([a * a, pow(b, -1, p)]) * field([a, b]) for a, b in rows
    ]


def test_an_extension_of_the_compiled_field_shares_its_system():
    @kernel
    def norm(a: Element, b: Element) -> Element:
        z = Element.from_coefficients([a, b], GAUSSIAN)
        return (z * z.frobenius()).coefficients()[0]

    built = pmns.compile(field=P, kernels=[norm], only=["norm"], representation="pmns", target=SCALAR)
    assert (systems(built), built.load().function("norm")(3, 4)) == ([(P, "pmns")], 25)
    with pytest.raises(InputError, match="shares its number system with the field being compiled"):
        make_request(field=P, kernels=[norm], other_fields={GAUSSIAN: "rns"})


def test_search_pin_explain_and_repeat(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = ["--field", P, "--degree", 2]
    assert run_cli("search", *flags).startswith("--degree 2 --nonresidue -1  # PMNS")
    (tmp_path / "set.json").write_text(run_cli("search", *flags, "--json"))
    (tmp_path / "f.txt").write_text("y = c*x^2")
    flags += ["f.txt", "--params", "set.json", "--const", "c=-1,2", "--target", SCALAR]
    assert "y = c*x^2" in run_cli("explain", *flags)
    assert "GF(p)[X]/(X^2 + 1)" in run_cli("compile", *flags, "-o", "first")
    manifest = json.loads((tmp_path / "first/f.json").read_text())
    assert manifest["paths"][0]["x1"]["parameters"] == json.loads((tmp_path / "set.json").read_text())
    assert "GF(p)[X]/(X^2 + 1)" in (tmp_path / "first/f.h").read_text()
    assert "agree with FLINT" in run_cli("check", "first")
    run_cli(*manifest["command"][1:], "-o", "second")
    assert (tmp_path / "first/f.o").read_bytes() == (tmp_path / "second/f.o").read_bytes()


def test_a_tuning_is_for_one_field(tmp_path):
    options = {"field": BABY_BEAR, "degree": 2, "target": SCALAR, "only": ["mul"]}
    tuned = pmns.compile(tune=True, representation="mont", **options)
    tuned.write(tmp_path)
    assert pmns.compile(tuned=tmp_path / "fp.json", **options).files["fp.o"] == tuned.files["fp.o"]
    for other in ({"degree": 3}, {"degree": None}, {"nonresidue": -11}):
        with pytest.raises(InputError, match="tuned for another --degree or --nonresidue"):
            pmns.compile(tuned=tmp_path / "fp.json", **{**options, **other})


def test_the_ladder_example(tmp_path):
    p = 5 * 2**248 - 1
    flags = ["--field", "5*2^248 - 1", "--degree", 2, "--name", "fp2", "--target", "native"]
    run_cli("compile", LADDER / "step.txt", *flags, "-o", tmp_path)
    run(
        "cc",
        "-Wall",
        "-Werror",
        f"-I{tmp_path}",
        LADDER / "main.c",
        tmp_path / "fp2.o",
        "-o",
        tmp_path / "ladder",
    )
    *lines, verdict = run(tmp_path / "ladder").splitlines()
    field = flint_field(p, 2, -1)
    a, x, doubled = (field([int(word, 16) for word in re.findall(r"0x\w+", line)]) for line in lines)
    assert a.frobenius() != a
    assert doubled == (x * x - 1) ** 2 / (4 * x * (x * x + a * x + 1))
    assert verdict == "(p + 1) P is the point at infinity"
