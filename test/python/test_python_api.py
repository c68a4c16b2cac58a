"""The public Python interface, and examples/python."""

import random
import sys
from typing import Annotated

import numpy as np
import pmns
import pytest
from harness import ROOT, run
from pmns import curves
from pmns.base.reference import ReferenceField
from pmns.trace import Element, Secret, kernel

BIG, SMALL = 2**127 - 1, 2**64 - 2**32 + 1


@kernel
def mixed(a: Element, b: Element, k: Annotated[Secret, 16]) -> tuple[Element, Annotated[Secret, 16]]:
    return a * b + a * a - 3 * b * b, k + 1


@kernel
def doubled(a: Element) -> Element:
    for _ in range(40):
        a = a + a + a
    return a * a


@pytest.fixture(scope="module", params=[BIG, SMALL])
def library(request):
    return pmns.compile(field=request.param, kernels=[mixed], target="native").load()


@pytest.fixture(scope="module")
def curve_library():
    only = ["scalarmult", "compress", "decompress", "is_in_subgroup"]
    return pmns.compile(curve="brainpoolP160r1", target="native", representation="mont", only=only).load()


def test_the_example():
    printed = run(sys.executable, ROOT / "examples/python/ladder.py", env={"PATH": ""})
    curve = curves.load("Curve25519")
    assert f"u(2G) = {curve.multiply(2, curve.generator)[0]:#x}" in printed
    assert "100 of 100 key exchanges agree" in printed


def test_import_and_help_load_no_compiler():
    script = """import contextlib, sys, pmns, pmns.cli
for words in ([], ["compile"], ["run"]):
    with contextlib.suppress(SystemExit):
        pmns.cli.main([*words, "--help"])
print([name for name in ("pmns._mlir", "flint", "numpy") if name in sys.modules])
print([name for name in pmns.__all__ if not getattr(pmns, name)])"""
    printed = run(sys.executable, "-c", script)
    assert printed.count("examples:\n  pmns ") == 3 and printed.endswith("[]\n[]\n")
    assert (
        run(sys.executable, "-c", "import pmns.cli; pmns.cli.main(['--version'])")
        == f"pmns {pmns.__version__}\n"
    )


def test_calls_on_integers(library):
    p, rng, call = int(library.manifest["p"]), random.Random(1), library.function
    a, b = rng.randrange(p), -rng.randrange(p << 70)
    assert call("mixed")(a, k=0xFFFF, b=b) == ((a * b + a * a - 3 * b * b) % p, 0)
    assert call("pow")(a, p**3 + 5) == pow(a, p**3 + 5, p)
    assert (call("select")(1, 2, False), call("select")(1, 2, 256)) == (1, 2)
    assert call("equal")(a, a + p) is True and call("is_zero")(a) is False
    assert call("sqrt")(a * a) in (a, p - a)
    assert call("sqrt")(next(x for x in range(2, 99) if pow(x, p // 2, p) != 1)) is None


@pytest.mark.parametrize("count", [0, 1, 9, 5003])
def test_batches(library, count):
    p, rng, call = int(library.manifest["p"]), random.Random(count), library.function
    a = [rng.randrange(p) for _ in range(count)]
    b = np.array([-(2**63), 0, *(rng.randrange(-(2**63), 2**63) for _ in range(2 * count))])[: 2 * count : 2]
    k = np.arange(count, dtype=np.uint16)
    values, counters = call("mixed").batch(a, b, k)
    assert values.dtype == (np.uint64 if p == SMALL else object)
    assert values.tolist() == [(x * y + x * x - 3 * y * y) % p for x, y in zip(a, b.tolist(), strict=True)]
    assert counters.tolist() == list(range(1, count + 1))
    assert call("sub").batch(np.full(count, 2**64 - 1, np.uint64), 7).tolist() == [(2**64 - 8) % p] * count
    assert call("select").batch(a, 7, k % 3).tolist() == [7 if i % 3 else a[i] for i in range(count)]
    assert call("is_zero").batch(k % 3).tolist() == [i % 3 == 0 for i in range(count)]
    a, exponents = a[:20], [5**i**2 for i in range(min(count, 20))]
    assert call("pow").batch(a, exponents).tolist() == [
        pow(*pair, p) for pair in zip(a, exponents, strict=True)
    ]
    roots, status = call("sqrt").batch(a)
    assert status.tolist() == [pow(x, p // 2, p) != 1 for x in a]
    assert [r * r % p for r in roots.tolist()] == [0 if bad else x for x, bad in zip(a, status, strict=True)]


def test_batches_of_encodings(library):
    p, size = int(library.manifest["p"]), library.manifest["sizes"]["bytes"]
    rows = np.asfortranarray(np.random.default_rng(2).integers(128, size=(3000, size), dtype=np.uint8))
    squares = library.function("sqr").batch_bytes(rows)
    assert [int.from_bytes(bytes(r)) for r in squares] == [int.from_bytes(bytes(r)) ** 2 % p for r in rows]
    rows[2999] = 255
    with pytest.raises(pmns.InputError, match=r"a\[2999\] is not below p"):
        library.function("sqr").batch_bytes(rows)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda f: f("mull"), "no function `mull` among"),
        (lambda f: f("batch_inv"), "works on arrays"),
        (lambda f: f("x8_mul"), "works on arrays"),
        (lambda f: f("mul")(1), "no value for b"),
        (lambda f: f("mul")(1, 2, 3), "too many"),
        (lambda f: f("mul")(1, a=2), "a is given twice"),
        (lambda f: f("mul")(1, c=2), "no input is named `c`"),
        (lambda f: f("mul")(1, 2.0), "b takes integers, not float"),
        (lambda f: f("mul")(1, b"\1"), r"b must have \d+ bytes, not 1"),
        (lambda f: f("pow")(2, -1), "e must be non-negative"),
        (lambda f: f("mixed")(1, 2, 1 << 16), r"k must be from 0 to 2\^16 - 1"),
        (lambda f: f("mul").batch([1, 2], [3, 4, 5]), "a has 2, b has 3"),
        (lambda f: f("mul").batch(1, 2), "there is none"),
        (lambda f: f("sqr").batch(np.ones(3)), "takes integers, not float"),
        (lambda f: f("sqr").batch([[1, 2], [3]]), "the rows of a must have one length"),
        (lambda f: f("sqr").batch_bytes(np.ones((3, 3), np.uint8)), "uint8 with the shape"),
    ],
)
def test_a_bad_call_is_refused(library, attempt, message):
    with pytest.raises(pmns.InputError, match=message):
        attempt(library.function)


def test_a_curve(curve_library):
    curve, call = curves.load("brainpoolP160r1"), curve_library.function
    g, multiply = curve.generator, call("scalarmult")
    assert multiply(77, g) == curve.multiply(77, g) and multiply(curve.order, g) is None
    assert call("decompress")(call("compress")(g)) == g and call("is_in_subgroup")(g) is True
    with pytest.raises(pmns.InputError, match="not valid"):
        multiply(1, (g[0], g[1] + 1))
    points, status = multiply.batch(range(11), [g] * 10 + [(1, 1)])
    assert status.tolist() == [1] + [0] * 9 + [2]
    assert list(map(tuple, points)) == [(0, 0), *(curve.multiply(k, g) for k in range(1, 10)), (0, 0)]
    packed, status = call("compress").batch(points)
    assert packed.shape == (11, 21) and status.tolist() == [2] + [0] * 9 + [2]
    assert call("decompress").batch(packed)[0].tolist() == points.tolist()


def test_x25519_takes_strings():
    x25519 = pmns.compile(curve="Curve25519", target="native", only="x25519").load().function("x25519")
    curve, scalars = curves.load("Curve25519"), [2**254 + 8 * i for i in range(9)]
    want = [curve.multiply(k, curve.generator)[0].to_bytes(32, "little") for k in scalars]
    strings, nine = [k.to_bytes(32, "little") for k in scalars], (9).to_bytes(32, "little")
    out, status = x25519.batch(strings, nine)
    assert list(map(bytes, out)) == want and not status.any()
    assert x25519(strings[0], nine) == want[0] and x25519(strings[0], bytes(32)) is None
    with pytest.raises(pmns.InputError, match="u takes 32 bytes, not int"):
        x25519(strings[0], 9)


def test_an_extension_field():
    p = 2**31 - 1
    library = pmns.compile(field=p, degree=3, nonresidue=5, target="native", only="mul").load()
    field, multiply = ReferenceField(p, 3, 5), library.function("mul")
    a, b = np.random.default_rng(3).integers(p, size=(2, 13, 3))
    want = [(field.of(x) * field.of(y)).to_list() for x, y in zip(a.tolist(), b.tolist(), strict=True)]
    assert multiply.batch(a, b).tolist() == want and list(multiply(a[0], b[0])) == want[0]
    assert multiply((0, 1), (0, 0, 2)) == (10, 0, 0) and multiply(2, (1, 2, 3)) == (2, 4, 6)


def test_a_written_object_loads(tmp_path):
    pmns.compile(field=101, target="native", only=["inv"]).write(tmp_path)
    assert pmns.load(tmp_path / "fp.json").function("inv")(2) == 51
    for content, message in ((b"junk", "cannot be loaded"), (None, "cannot be read")):
        (tmp_path / "fp.o").write_bytes(content) if content else (tmp_path / "fp.o").unlink()
        with pytest.raises(pmns.InputError, match=message):
            pmns.load(tmp_path / "fp.json")
    (tmp_path / "fp.json").write_text("[]")
    with pytest.raises(pmns.InputError, match="not a manifest"):
        pmns.load(tmp_path / "fp.json")


@pytest.mark.parametrize(
    ("options", "module"),
    [
        ({"representation": "pmns"}, "pmns"),
        ({"representation": "mont"}, "mont"),
        ({"representation": "rns"}, "rns"),
        ({"field": 2**48 - 59, "degree": 4, "representation": "paff"}, "paff"),
    ],
)
def test_the_stages_make_up_the_pipeline(options, module):
    options = {"field": SMALL, "target": "avx512-ifma", "only": ["mul", "inv"], **options}
    build = pmns.compile(**options)
    assert "modarith.mul" in build.ir("modarith", "mul")
    for stage, dialect in (("planned", module), ("limb", "limb"), ("llvm", "llvm")):
        text = build.ir(stage, "x8_mul")
        assert f" = {dialect}." in text and "modarith.mul " not in text
    assert pmns.compile(**options, pipeline=lambda variant: variant.plan).files["fp.o"] == build.files["fp.o"]


def test_a_custom_pipeline_runs_and_is_recorded():
    system = pmns.find_system(BIG, delta=3)
    options = {"field": BIG, "params": system, "kernels": [mixed], "target": "native", "only": ["mixed"]}
    plain = pmns.compile(**options)
    custom = pmns.compile(**options, pipeline="modarith-to-pmns{toeplitz=false},plan-reductions{fuse=false}")
    reductions = [build.ir("planned", "mixed").count("pmns.internal_reduce") for build in (plain, custom)]
    assert reductions[0] < reductions[1]
    assert custom.load().function("mixed")(-2, -3, 0) == (BIG - 17, 1)
    assert all("fuse=false" in passes for passes in custom.manifest["options"]["pipelines"].values())
    assert custom.manifest["command"] is None and b"no command repeats" in custom.files["mixed.h"]


def test_a_custom_pipeline_may_tidy_and_prove():
    options = {"field": BIG, "representation": "mont", "kernels": [doubled], "target": "x86-64"}
    passes = "symbol-dce,mont-plan,func.func(cse),canonicalize,verify-bounds"
    assert "!mont.limbs" in pmns.compile(**options, only=["doubled"], pipeline=passes).ir("planned")


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("modarith-to-pmns", "overflow|reduce"),
        ("pmns-plan{plan=false}", "overflow|reduce"),
        ("modarith-to-pmns,pmns-to-limb", "must stop before encoded-to-limb"),
        ("pmns-pipeline", "must stop before outline-products"),
        ("pmns-plan,limb-to-llvm", "must stop before place-buffers"),
        ("modarith-to-pmns,func.func(cse),encoded-to-limb", "must stop before encoded-to-limb"),
        ("cse", "one conversion, modarith-to-pmns"),
        ("", "one conversion"),
        ("mont-plan", "one conversion, modarith-to-pmns"),
        ("fold-everything", "cannot be parsed.*fold-everything"),
        ("modarith-to-pmns{colour=red}", "cannot be parsed"),
    ],
)
def test_no_pipeline_escapes_the_proof(pipeline, message):
    options = {"field": BIG, "representation": "pmns", "kernels": [doubled], "target": "x86-64"}
    with pytest.raises(pmns.InputError, match=message):
        pmns.compile(**options, only=["doubled"], pipeline=pipeline)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: pmns.compile(field=7.0), "an int or a string"),
        (lambda: pmns.compile(field=7, only=["cube"]), "no function `cube`"),
        (lambda: pmns.compile(field=7, only=[7]), "a function's name, or a list"),
        (lambda: pmns.compile(field=7, kernels=[len]), "marked with"),
        (lambda: pmns.compile(field=7, params=pmns.find_system(11, "mont")), "the set is for p = 11"),
        (lambda: pmns.compile(field=7, target="x86-64", only="mul").ir("asm"), "stage must be one of"),
        (lambda: pmns.find_system(7, "mont", delta=1), "delta goes with pmns"),
        (lambda: pmns.find_system(7, "rns", phi_bits=0), "phi_bits must be"),
    ],
)
def test_a_bad_request_is_refused(attempt, message):
    with pytest.raises(pmns.InputError, match=message):
        attempt()
