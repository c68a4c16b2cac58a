"""What an object gains for a Rust crate's `Fp` and `Scalar`, and their primitive roots."""

import json
from types import SimpleNamespace

import pmns
import pytest
from flint import fmpz
from harness import run_cli
from pmns import curves
from pmns.abi.manifest import CurveEntry, Manifest
from pmns.check.directory import check_object
from pmns.compiler.request import make_request
from pmns.curves import primitive_roots
from pmns.emit.rust.prime_fields import is_big_endian

SMALL = {"representation": "mont", "target": "x86-64", "os": "linux"}
HARD = 18 * (2**89 - 1) * (2**107 - 1) + 1
"""A prime whose p - 1 has two factors that are out of reach."""


def generates(g, p):
    return len({pow(g, k, p) for k in range(p)}) == p - 1


def test_small_primes_against_every_power():
    for p in (p for p in range(3, 200) if fmpz(p).is_prime()):
        factors, roots = primitive_roots.factors(p), [g for g in range(1, p) if generates(g, p)]
        assert factors.is_complete and factors.least_candidate == roots[0]
        assert [g for g in range(1, p) if factors.witness(g) is None] == roots


@pytest.mark.parametrize(
    ("curve", "roots"),
    [("Pallas", [5, 5]), ("JubJub", [7, 6]), ("P-256", [6, 7]), ("secp256k1", [3, 7]), ("Ed25519", [2, 2])],
)
def test_the_roots_are_those_of_the_curves_own_crates(curve, roots):
    request = make_request(curve=curve, features=["group"], emit=["rust"])
    assert [form.primitive_root for form in request.word_forms] == roots


def test_the_recorded_factors_complete_their_fields():
    for name, recorded in primitive_roots.recorded().items():
        factors = primitive_roots.factors(curves.parse_modulus(name))
        assert factors.is_complete and set(recorded) <= set(factors.found), name


def test_a_recorded_factor_is_not_trusted(monkeypatch):
    monkeypatch.setattr(primitive_roots, "recorded", lambda: {"wrong": [1009, (2**89 - 1) * (2**107 - 1)]})
    factors = primitive_roots.factors.__wrapped__(HARD)
    assert not factors.is_complete and 1009 not in factors.found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": 13, "primitive_root": 2}, "--primitive-root needs --emit rust"),
        ({"field": 13, "emit": ["rust"], "primitive_root": 5}, "5 is no primitive root of 13.* is 2"),
        ({"field": 13, "emit": ["rust"], "primitive_root": "p"}, "cannot be 0"),
        ({"field": 13, "emit": ["rust"], "primitive_root": 2.0}, "an int or a string"),
        ({"field": 13, "emit": ["rust"], "primitive_root": "two"}, "--primitive-root: cannot read"),
        ({"field": 13, "degree": 2, "emit": ["rust"], "primitive_root": 2}, "a prime field"),
        ({"curve": "P-256", "emit": ["rust"], "scalar_primitive_root": 7}, "--with group"),
        ({"field": HARD, "emit": ["rust"], "primitive_root": 4}, "no primitive root"),
    ],
)
def test_bad_roots_are_refused(options, message):
    with pytest.raises(pmns.InputError, match=message):
        make_request(**options)


def test_a_root_that_is_not_found_is_asked_for_and_the_command_keeps_it(tmp_path):
    least = primitive_roots.factors(HARD).least_candidate
    without = pmns.compile(field=HARD, emit="rust", **SMALL)
    assert (
        f"need --primitive-root, because p - 1 was not fully factored; the least that may be one is {least}"
        in (without.summary)
    )
    assert b"`--primitive-root G`" in without.files["fp-rust/src/lib.rs"]
    given = pmns.compile(field=HARD, emit="rust", primitive_root=least, **SMALL)
    assert b"--primitive-root G" not in given.files["fp-rust/src/lib.rs"]
    run_cli(*given.manifest["command"][1:], "-o", tmp_path)
    assert {name: (tmp_path / name).read_bytes() for name in given.files} == given.files


def test_only_a_crate_brings_the_functions():
    manifest = pmns.compile(field=13, **SMALL).manifest
    assert "word_forms" not in manifest and "--emit" not in manifest["command"]
    assert not any(name.startswith("words") for name in manifest["functions"])


def test_the_form_ignores_the_options_and_is_checked(tmp_path):
    """A formula has the name of one of the functions, and keeps it."""
    p, formula = 2**89 - 1, tmp_path / "words_mul.txt"
    formula.write_text("r = x*y + 1")
    built = pmns.compile(formula, field=p, name="f", emit="rust", **SMALL | {"representation": "pmns"})
    a, b, product = ((x * 2**128 % p).to_bytes(16, "little") for x in (6, -7, -42))
    library = built.load()
    assert library.function("words_mul")(6, 7) == 43 and library.function("words2_mul")(a, b) == product

    def problems(code):
        report = check_object(Manifest.from_json(json.loads(built.files["f.json"])), code)
        assert not any("words" in note for note in report.notes)
        return [problem for row in report.rows for problem in row.problems]

    code = built.files["f.o"]
    assert not problems(code)
    swapped = code.replace(b"words2_sqr\0", b"words2_???\0").replace(b"words2_inv\0", b"words2_sqr\0")
    found = problems(swapped.replace(b"words2_???\0", b"words2_inv\0"))
    assert {problem.partition("(")[0] for problem in found} == {"words2_sqr", "words2_inv"}


@pytest.mark.parametrize(
    ("name", "big"),
    [
        *((name, True) for name in ("P-256", "secp256k1", "brainpoolP384r1")),
        *((name, False) for name in ("Pallas", "JubJub", "Curve25519", "BN254", "BLS12-381")),
    ],
)
def test_the_byte_order_of_ff(name, big):
    curve = curves.load(name)
    assert is_big_endian(SimpleNamespace(curve=CurveEntry.of(curve), p=curve.p)) == big
