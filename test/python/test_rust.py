"""The crates of --emit rust, and examples/rust."""

import os
import re
import shutil
from typing import Annotated

import pmns
import pytest
from curve_oracle import write_curve
from harness import ROOT, run, run_cli, swept
from pairing_builds import spec
from pmns.compiler import standard
from pmns.compiler.request import make_request
from pmns.emit.files import write_all
from pmns.emit.rust.cargo import SUBTLE
from pmns.trace import Element, Secret, kernel, select
from protocol_builds import CURVES
from test_array_calls import place, sums
from test_batches import stepped
from tiny_pairings import TINY

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed: no Rust is built")


@pytest.fixture(scope="module")
def cargo(tmp_path_factory):
    environment = {
        **os.environ,
        "CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("cargo")),
        "CARGO_PROFILE_DEV_DEBUG": "0",
        "RUSTFLAGS": "-Dwarnings",
        "RUSTDOCFLAGS": "-Dwarnings",
    }
    return lambda directory, *words, **more: run("cargo", *words, cwd=directory, env=environment | more)


def passed(output):
    return set(re.findall(r"test tests::(\S+).* ok", output))


@kernel
def pick(k: Annotated[Secret, 16], a: Element) -> tuple[Element, Annotated[Secret, 16]]:
    """Not [a link], nor <b>, nor code:

    ```
    compile_error!("a docstring ran");
    ```
    """
    return select(k.bits(0), a, -a), k + 1


@needs_cargo
def test_the_example_agrees_with_the_jubjub_crate(tmp_path, cargo):
    example = tmp_path / "example"
    shutil.copytree(ROOT / "examples/rust", example, ignore=shutil.ignore_patterns("target", "*.lock"))
    options = ["--curve", "JubJub", "--name", "jubjub", "--target", "native", "--emit", "rust"]
    run_cli("compile", *options, "-o", example / "generated")
    products, refusals = map(int, re.findall(r"\d+", cargo(example, "run")))
    assert products + refusals == 100 and min(products, refusals) > 20
    tests = passed(cargo(example / "generated/jubjub-rust", "test", "--lib"))
    assert {
        "field::products::eight_lanes",
        "curve::scalar_multiplication",
        "batches::batch_scalarmult_many",
    } <= tests


@needs_cargo
def test_odd_names_and_words_stay_names_and_words(tmp_path, cargo):
    stems = [
        "match",
        "match_",
        "3d",
        "self",
        "Fe",
        "gather",
        "dot",
        "ntt",
        "from_bytes_wide",
        "a\n```\n#[x] \u202e",
    ]
    for stem in stems:
        (tmp_path / f"{stem}.txt").write_text(
            "inputs fn, type\noutputs fn, let\nlet = fn/type\nfn = type^3 - 2"
        )
    formulas = [tmp_path / f"{stem}.txt" for stem in stems]
    options = {"representation": "pmns", "randomize": 2, "target": "native", "emit": "rust"}
    pmns.compile(formulas, kernels=[pick], field=2**61 - 1, name="core", **options).write(tmp_path)
    crate = shutil.move(tmp_path / "core-rust", tmp_path / "moved elsewhere")
    tests = passed(cargo(crate, "test"))
    assert sum(test.startswith("formulas::") for test in tests) == len(stems) + 1
    assert {"randomize::the_element_stays", "moves::gather_and_scatter", "vec::arithmetic"} <= tests


@needs_cargo
@pytest.mark.parametrize("stem", ["vec", *swept("fill", "bytes", "vec_add", "from_u64")])
def test_a_formula_may_take_a_name_that_arrays_need(tmp_path, cargo, stem):
    (formula := tmp_path / f"{stem}.txt").write_text("r = x*y")
    pmns.compile(
        formula, field=101, name="fp", representation="mont", target="x86-64", os="linux", emit="rust"
    ).write(tmp_path)
    assert f"formulas::kernel_{stem}" in passed(cargo(tmp_path / "fp-rust", "test", "--lib"))


def public_names(crate, cargo):
    cargo(crate, "doc", "--no-deps", "--target-dir", crate / "target")
    return set(re.findall(r'\.html">([\w:]+)</a></li>', (crate / "target/doc/pmns_k/all.html").read_text()))


@needs_cargo
@pytest.mark.sweep
def test_a_crate_of_two_functions(tmp_path, cargo):
    options = ["--curve", "P-256", "--name", "k", "--target", "native", "--only", "mul,sqr"]
    run_cli("compile", *options, "--emit", "rust", "-o", tmp_path)
    tests = passed(cargo(tmp_path / "k-rust", "test", "--lib"))
    assert {"field::products::one_lane", "field::squares::one_lane"} <= tests
    assert not any("lanes" in test or "sums" in test for test in tests)


def test_the_sources_ask_only_for_functions_that_exist():
    """A misspelt condition would drop its item in silence."""
    options = {"features": ["pairing", "ecdsa", "msm"], "representation": "pmns", "randomize": 1}
    requests = make_request(curve="BLS12-381", **options), make_request(field=7, degree=2)
    known = set().union(*(standard.names(request)[0] for request in requests))
    text = "".join(path.read_text() for path in (ROOT / "frontend/pmns/emit/rust/sources").iterdir())
    assert set(re.findall(r'has = "(\w+)"', text) + re.findall(r'"(\w+)" c_', text)) <= known


ALONE = {
    "curve": {
        **{
            "inv": "Fe",
            "x8_select": "Fe8",
            "x8_scatter": "Fe8",
            "from_bytes_wide": "Fe",
            "sc_mul": "ffi::Sc",
        },
        **{"f": "formulas::f", "x8_f": "formulas::x8_f", "vec_f": "formulas::vec_f", "vec_dot": "vec::dot"},
        **{"sums": "formulas::sums", "vec_pick": "formulas::vec_pick", "intt": "ntt::Table"},
        **{"scalarmult_many": "curve::scalarmult_many", "msm_vartime": "curve::msm_vartime"},
        **{"ecdsa_sign": "ecdsa::sign", "words_mul": "Fp", "words_sc_inv": "Scalar", "ge_add": "Point"},
    },
    "extension": {"pow_fixed": "PowTable", "x8_frobenius": "Fe8", "vec_to_u32": "vec::to_u32"},
    "pairing": {"pairing_check": "pairing::pairing_check", "g2_scalarmult": "g2::scalarmult"},
}


@needs_cargo
@pytest.mark.sweep
@pytest.mark.parametrize(("kind", "function"), [(kind, each) for kind in ALONE for each in ALONE[kind]])
def test_a_crate_offers_its_one_function(tmp_path, cargo, kind, function):
    (formula := tmp_path / "f.txt").write_text("r = x*y + 3")
    options = {
        "curve": {
            "curve": write_curve(tmp_path, CURVES["weierstrass"]),
            "features": ["ecdsa", "msm", "ntt"],
            "kernels": [sums, pick],
        },
        "extension": {"field": 2**31 - 1, "degree": 3},
        "pairing": {"curve": spec(TINY[0]), "features": ["pairing"]},
    }[kind]
    options |= {"name": "k", "target": "x86-64", "os": "linux", "emit": "rust", "with_forms": False}
    pmns.compile(formula, only=function, **options).write(tmp_path)
    cargo(tmp_path / "k-rust", "test", "--lib", "--all-features")
    offered = public_names(tmp_path / "k-rust", cargo)
    assert ALONE[kind][function] in offered and ("Fe8" in offered) == function.startswith("x8_")


ARRAY_CALLS = """use pmns_k::{formulas, vec, Fe, FeVec};

#[test]
fn kernels_take_arrays() {
    let (mut a, mut r, mut low) = (FeVec::zeros(3), FeVec::zeros(3), [[0]; 3]);
    vec::from_u32(&mut a, &[300, 20, 1]);
    let mut scratch = std::vec![0xff; formulas::sums_scratch_bytes(3)];
    assert_eq!(formulas::sums(&mut r, &mut low, &a, &Fe::from(4), &mut scratch), Ok(Fe::from(325)));
    assert_eq!(low, [[4], [48], [68]]);
    let (mut r, mut words) = (FeVec::zeros(5), [9; 5]);
    assert_eq!(formulas::place(&mut r, &a, 1), Ok(()));
    vec::to_u64(&mut words, &r);
    assert_eq!(words, [0, 300, 20, 1, 0]);
    assert_eq!(formulas::place(&mut r, &a, 3), Err(vec::OutOfBounds));
    assert_eq!(formulas::stepped(&Fe::from(2), &Fe::from(3), 2), (Fe::from(7), Fe::from(22)));
}
"""


@needs_cargo
@pytest.mark.parametrize("target", ["x86-64", *swept("auto")])
def test_arrays_transforms_and_sums_of_multiples(tmp_path, cargo, target):
    options = {
        "features": ["ntt", "msm"],
        "kernels": [sums, place, stepped],
        "target": target,
        "os": "linux",
        "emit": "rust",
    }
    pmns.compile(curve=write_curve(tmp_path, CURVES["weierstrass"]), name="k", **options).write(tmp_path)
    (tmp_path / "k-rust/tests").mkdir()
    (tmp_path / "k-rust/tests/calls.rs").write_text(ARRAY_CALLS)
    printed = cargo(tmp_path / "k-rust", "test", "--tests", "--features=alloc")
    assert "kernels_take_arrays ... ok" in printed and passed(printed) >= {
        *("vec::dot_product", "vec::on_the_heap", "formulas::kernel_stepped"),
        *("ntt::both_kinds_in_both_directions", "msm::sums_of_multiples"),
    }


@needs_cargo
@pytest.mark.sweep
def test_sums_of_multiples_in_g2(tmp_path, cargo):
    options = {"features": ["pairing", "msm"], "target": "x86-64", "os": "linux", "emit": "rust"}
    pmns.compile(curve=spec(TINY[0]), name="k", **options).write(tmp_path)
    assert "g2_msm::sums_of_multiples" in passed(cargo(tmp_path / "k-rust", "test", "--lib"))
    cargo(tmp_path / "k-rust", "doc", "--no-deps", "--features=alloc")


@needs_cargo
def test_ecdsa_and_the_constants(tmp_path, cargo):
    options = {"representation": "mont", "target": "x86-64", "os": "linux", "emit": "rust"}
    pmns.compile(curve="brainpoolP160r1", features=["ecdsa"], name="k", **options).write(tmp_path)
    assert passed(cargo(tmp_path / "k-rust", "test", "--lib")) >= {
        *("ecdsa::signing", "ecdsa::verifying", "ecdsa::a_batch_has_a_status_for_each_item"),
        *("constants::the_generator_has_the_order", "wide::integers_of_any_length"),
    }


@needs_cargo
@pytest.mark.parametrize("p", [2**31 - 1, 2**127 - 1])
def test_an_extension_field(tmp_path, cargo, p):
    formula = ROOT / "examples/jubjub-doubling/double.txt"
    pmns.compile(formula, field=p, degree=3, name="gf", target="native", emit="rust").write(tmp_path)
    tests = passed(cargo(tmp_path / "gf-rust", "test", "--lib"))
    assert {"extension::frobenius", "formulas::kernel_double", "vec::words_of_64_bits"} <= tests


@needs_cargo
@pytest.mark.sweep
@pytest.mark.parametrize("curve", ["P-256", "Curve25519", "Ed25519", "BLS12-381", "Pallas"])
def test_crates_with_every_path(tmp_path, cargo, curve):
    pmns.compile(curve=curve, kernels=[pick], name="K", os="linux", emit="rust").write(tmp_path)
    batches = re.findall(r"^size_t K_(?!vec_)(\w+)", (tmp_path / "K.h").read_text(), re.M)
    tests = passed(cargo(tmp_path / "K-rust", "test", "--release"))
    assert batches and {f"batches::batch_{name}" for name in batches} <= tests
    cargo(tmp_path / "K-rust", "doc", "--no-deps")


@needs_cargo
@pytest.mark.parametrize(
    ("field", "features"),
    [
        ("P-256", "ff"),  # Its sums carry out of four words.
        *(
            pytest.param(field, "ff,ff013,zeroize", marks=pytest.mark.sweep)
            for field in (
                "3",
                "2^64 - 59",
                "2^128 - 159",
                "2^130 - 5",
                "P-224",
                "P-384",
                "P-521",
                "2^2203 - 1",
            )
        ),
    ],
)
def test_the_field_with_one_form(tmp_path, cargo, field, features):
    root = {"primitive_root": 5} if field == "2^2203 - 1" else {}
    pmns.compile(field=field, representation="mont", target="x86-64", os="linux", emit="rust", **root).write(
        tmp_path
    )
    tests = cargo(tmp_path / "fp-rust", "test", "--lib", "--features", features, "fp::")
    assert all(f"fp::tests::{name} ... ok" in tests for name in ("sums", "conversions", "ff::constants"))
    if "zeroize" in features:
        cargo(tmp_path / "fp-rust", "clippy", "--all-features", "--all-targets")


@needs_cargo
@pytest.mark.sweep
def test_without_a_primitive_root_only_the_traits_fail(tmp_path, cargo):
    options = {
        "representation": "mont",
        "target": "x86-64",
        "os": "linux",
        "emit": "rust",
        "features": "group",
    }
    pmns.compile(curve="brainpoolP320r1", name="k", **options).write(tmp_path)
    assert "scalar::tests::sums ... ok" in cargo(tmp_path / "k-rust", "test", "--lib", "--features=zeroize")
    with pytest.raises(AssertionError, match=r"(?s)`--primitive-root G`.*due to 1 previous error"):
        cargo(tmp_path / "k-rust", "check", "--all-features")


@needs_cargo
@pytest.mark.sweep
def test_published_crates_give_the_reference_fields_results(tmp_path, cargo):
    example = tmp_path / "example"
    shutil.copytree(ROOT / "examples/rust-traits", example, ignore=shutil.ignore_patterns("target", "*.lock"))
    for curve in ("Pallas", "JubJub"):
        options = ["--curve", curve, "--with", "group", "--name", curve.lower(), "--target", "native"]
        run_cli("compile", *options, "--emit", "rust", "-o", example / "generated")
    agreed = set(re.findall(r"^(.*?) +agrees with", cargo(example, "run"), re.M))
    assert {"conventions", "halo2_poseidon", "bellman", "neptune"} <= agreed
    assert {"encodings", "samples", "group::Wnaf", "bellman multiexp", "vsss-rs", "group 0.13"} <= agreed


@needs_cargo
def test_a_workspace_may_pin_an_older_subtle(tmp_path, cargo):
    pmns.compile(
        curve="brainpoolP160r1", representation="mont", name="k", target="native", emit="rust"
    ).write(tmp_path)
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "user"\nversion = "0.1.0"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\npmns-k = {{ path = "k-rust" }}\nsubtle = "={SUBTLE}"\n'
    )
    (tmp_path / "lib.rs").write_text("pub fn f() -> subtle::Choice { pmns_k::Fe::one().is_zero() }")
    cargo(tmp_path, "check")
    assert f'name = "subtle"\nversion = "{SUBTLE}"' in (tmp_path / "Cargo.lock").read_text()


def test_a_failed_write_leaves_no_folder_of_the_crate(tmp_path):
    (tmp_path / "k.json").mkdir()
    with pytest.raises(pmns.InputError, match="is a directory"):
        write_all(tmp_path, {"k-rust/src/tests/mod.rs": b"", "k.json": b""})
    assert [path.name for path in tmp_path.iterdir()] == ["k.json"]
    for content in (b"old", b"new"):
        write_all(tmp_path, {"k-rust/src/lib.rs": content})
    assert (tmp_path / "k-rust/src/lib.rs").read_bytes() == b"new"
