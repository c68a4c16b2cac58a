"""One whole object `--with pairing`, through the header, `pmns check`, Python and Rust."""

import json
import re
import shutil
import subprocess

import numpy as np
import pmns
import pytest
from harness import NATIVE, run, run_cli
from pairing_builds import compiled, generators, name_of, spec
from pairing_oracle import Oracle
from pmns.abi import textbook
from pmns.abi.manifest import Manifest
from pmns.cli import main
from pmns.emit import header
from pmns.ir import targets
from test_check import check, failures, needs_x86
from test_cmake import compiles, configure, project
from test_rust import cargo, needs_cargo, passed  # noqa: F401
from tiny_pairings import MINUTE, TINY

BLS, BN = TINY[0], TINY[4]
ONE = (1, *[0] * 11)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairing")
    options = ["--with", "pairing", "--name", "k", "--target", "native", "--emit", "rust,asm"]
    (path / "summary").write_text(run_cli("compile", "--curve", spec(BLS), *options, "-o", path))
    return path


@pytest.fixture(scope="module")
def library(directory):
    return pmns.load(directory / "k.json")


@pytest.fixture
def copy(directory, tmp_path):
    for name in ("k.o", "k.json"):
        shutil.copy(directory / name, tmp_path)
    return tmp_path


def test_the_summary_and_the_command(directory, library):
    expected = "pairing: BLS12 with the seed -0x38; u^2 = -1, v^3 = 1 + u, w^2 = v; G2 on the M twist"
    assert expected in (directory / "summary").read_text()
    assert library.manifest["command"][2:6] == ["--curve", "bls12_m56.json", "--with", "pairing"]


def test_the_catalogue_says_which_curves_have_pairings():
    found = re.findall(r"^(\S+) .* (bls12|bn)\b(?:  |$)", run_cli("curves"), re.M)
    assert dict(found) == {"BLS12-377": "bls12", "BLS12-381": "bls12", "BN254": "bn", "BN-462": "bn"}


def test_the_header_serves_c(directory, library, tmp_path):
    text = (directory / "k.h").read_text()
    assert text == header.render(Manifest.from_json(library.manifest))
    assert "the cube of the optimal ate pairing" in text and "Fp2[v]/(v^3 - (1 + u))" in text
    (tmp_path / "main.c").write_text("""
        #include "k.h"
        #include <stdio.h>
        int main(void) {
          uint8_t one[K_SCALAR_BYTES] = {0}, p[2 * K_BYTES], q[K_G2_BYTES], gt[K_GT_BYTES];
          uint8_t packed[K_G2_COMPRESSED_BYTES];
          one[K_SCALAR_BYTES - 1] = 1;
          if (k_scalarmult_base(p, one) || k_g2_scalarmult_base(q, one) || k_g2_compress(packed, q) ||
              k_g2_decompress(q, packed) || k_pairing(gt, p, q) != K_OK || k_pairing_check(p, q, 1) != 0)
            return 1;
          for (int i = 0; i < K_GT_BYTES; i++)
            printf("%02x", gt[i]);
          return 0;
        }""")
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{directory}"]
    run("cc", *flags, "main.c", directory / "k.o", cwd=tmp_path)
    assert run(tmp_path / "a.out") == "".join(f"{c:010x}" for c in Oracle(BLS).pairing(*generators(library)))


def test_an_object_without_the_flag_has_no_trace_of_it():
    manifest = pmns.compile(curve=spec(BLS), target="native", only=["neg"]).manifest
    assert not re.search("pairing|g2|gt_|features", json.dumps(manifest))


def test_explain_takes_the_flag():
    text = run_cli("explain", "--curve", spec(BLS), "--with", "pairing", "--target", "native")
    assert "chosen" in text and "the tower's products are" in text


@pytest.mark.sweep
def test_tuning_times_a_pairing(tmp_path):
    options = {
        "curve": spec(BN),
        "features": ["pairing"],
        "target": "native",
        "only": ["pairing"],
        "name": "k",
    }
    tuned = pmns.compile(tune=True, representation="mont", **options)
    tuned.write(tmp_path)
    assert {row["lanes"] for row in tuned.manifest["tuning"]["timings"]} == {1, 8}
    assert pmns.compile(tuned=tmp_path / "k.json", representation="mont", **options).files == tuned.files


@pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")
def test_cmake_passes_the_flag_on(tmp_path):
    """A refusal shows that as well as a build would, and sooner."""
    assert configure(project(tmp_path, "C", "pmns_add_library(k CURVE P-256 WITH pairing)")).returncode == 0
    with pytest.raises(AssertionError, match="P-256 is neither"):
        compiles(tmp_path)


def test_python_values(library):
    (p, q), oracle, f = generators(library), Oracle(BLS), library.function
    assert f("g2_scalarmult_base")(1) == q and f("g2_scalarmult")(7, q) == oracle.g2_multiple(7, q)
    assert f("g2_scalarmult")(BLS.order, q) is None and f("g2_point_add")(None, q) == q
    assert f("g2_decompress")(f("g2_compress")(q)) == q and f("g2_is_in_subgroup")(q) is True
    assert (
        f("pairing")(p, q) == oracle.pairing(p, q) and f("pairing")(None, q) == f("pairing")(p, None) == ONE
    )


def test_python_batches(library):
    (p, q), oracle, f = generators(library), Oracle(BLS), library.function
    qs, statuses = f("g2_scalarmult").batch(np.arange(11), [q] * 11)
    assert qs.shape == (11, 2, 2) and statuses.tolist() == [1] + [0] * 10
    qs[10, 0, 0] ^= np.uint64(1)
    values, statuses = f("pairing").batch([p] * 11, qs)
    base = oracle.nested(oracle.pairing(p, q))
    assert list(map(tuple, values.tolist())) == [
        *(oracle.flat(oracle.power(base, k)) for k in range(10)),
        (0,) * 12,
    ]
    assert statuses.tolist() == [0] * 10 + [2]
    rows, _ = f("pairing").batch_bytes(np.zeros((3, 10), np.uint8), np.zeros((3, 20), np.uint8))
    assert rows.tobytes() == 3 * (1).to_bytes(5).ljust(60, b"\0")


def test_python_checks_a_product(library):
    (p, q), f = generators(library), library.function
    check, ps, qs = (
        f("pairing_check"),
        [f("scalarmult")(6, p), (p[0], BLS.p - p[1])],
        [q, f("g2_scalarmult")(6, q)],
    )
    assert check(ps, qs) is True and check(ps=np.array(ps), qs=np.array(qs)) is True
    assert check([], []) is True and check([p, None], [q, q]) is False
    joined = b"".join(c.to_bytes(5) for point in ps for c in point)
    assert check(joined, qs) and check(np.frombuffer(joined, np.uint8).reshape(2, 10), qs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f, p, q: f("pairing")((1, 1), q), "pairing: a point is not valid"),
        (lambda f, p, q: f("pairing")(p, p), r"q must be a pair of pairs \(\(x0, x1\), \(y0, y1\)\)"),
        (lambda f, p, q: f("pairing")(q, q), "p takes integers, not tuple"),
        (lambda f, p, q: f("g2_scalarmult")(1, ((1, 1), (1, 1))), "the point is not valid"),
        (lambda f, p, q: f("g2_scalarmult")(None, q), "scalar takes integers"),
        (lambda f, p, q: f("pairing_check")([(1, 1)], [q]), "pairing_check: a point is not valid"),
        (lambda f, p, q: f("pairing_check")([p, p], [q]), "ps has 2, qs has 1"),
        (lambda f, p, q: f("pairing_check")(p, q), r"ps must be a pair \(x, y\)"),
        (lambda f, p, q: f("pairing_check")(bytes(11), b""), "10 bytes for each point, not 11"),
        (lambda f, p, q: f("pairing_check")(3, [q]), "takes a list of points, not int"),
        (lambda f, p, q: f("pairing_check").batch([p], [q]), "has no batch"),
        (lambda f, p, q: f("pairing_batch"), "works on arrays"),
    ],
    ids=range(12),
)
def test_python_refusals(library, call, message):
    with pytest.raises(pmns.InputError, match=message):
        call(library.function, *generators(library))


@needs_cargo
def test_the_crate(directory, cargo):  # noqa: F811
    tests = passed(cargo(directory / "k-rust", "test", "--lib"))
    assert {
        "pairing::bilinearity",
        "pairing_batches::batch_pairing_batch",
        "g2::scalar_multiplication",
    } <= tests
    assert "g2_batches::batch_g2_scalarmult_subgroup_batch" in tests


def test_check_covers_every_function(directory, capsys):
    report = check(capsys, directory)
    assert report["passed"] and report["notes"] == []
    assert {row["check"] for row in report["rows"] if row["result"] == "pass"} >= {
        *("pairing", "values", "constant time", "wiping")
    }


@pytest.mark.sweep
@pytest.mark.parametrize(
    "curve", ["BLS12-381", "BLS12-377", "BN254", "BN-462", *TINY[1:], *MINUTE], ids=name_of
)
def test_check_passes_each_curve(tmp_path, capsys, curve):
    compiled(curve, target="native").write(tmp_path)
    report = check(capsys, tmp_path)
    assert not failures(report) and report["notes"] == []


@pytest.mark.sweep
@pytest.mark.parametrize("target", [name for name in targets.BY_NAME if name != NATIVE[-1]])
def test_check_passes_each_other_target(tmp_path, capsys, target):
    compiled("BLS12-381", target=target).write(tmp_path)
    report = check(capsys, tmp_path)
    assert not failures(report)
    assert {row["check"] for row in report["rows"] if row["result"] == "pass"} >= {"constant time", "wiping"}


def rewired(directory, copy, swaps):
    """Each pair of functions trade names."""
    names = [f"--redefine-sym=k_{old}=k_{new}" for pair in swaps.items() for old, new in (pair, pair[::-1])]
    subprocess.run(["objcopy", *names, directory / "k.o", copy / "k.o"], check=True)


@needs_x86
def test_check_fails_a_pairing_that_trusts_its_points(directory, copy, capsys):
    swaps = {"pairing": "pairing_subgroup", "pairing_batch": "pairing_subgroup_batch"}
    rewired(directory, copy, swaps | {"g2_scalarmult": "g2_scalarmult_subgroup"})
    wrong = {problem.partition("(")[0] for problem in failures(check(capsys, copy))["values"]}
    assert wrong == {"pairing", "pairing_batch", "g2_scalarmult"}


def edited(copy, path, value):
    holder = record = json.loads((copy / "k.json").read_text())
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    (copy / "k.json").write_text(json.dumps(record))
    return copy


def test_check_fails_another_power_of_the_pairing(copy, capsys):
    """That is still bilinear."""
    problems = failures(check(capsys, edited(copy, ("pairing", "power"), 1)))["values"]
    wrong = {problem.partition("(")[0] for problem in problems}
    assert wrong == {"pairing", "pairing_batch", "pairing_subgroup", "pairing_subgroup_batch"}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("seed",), "56", "not the BLS12 curve of its seed"),
        (("family",), "bn", "not the BN curve"),
        (("beta",), "4", "beta is a square"),
        (("beta",), "0", "beta is a square"),
        (("xi",), ["0", "1"], "xi is a square or a cube"),
        (("xi",), ["0", "0"], "xi is a square or a cube"),
        (("twist",), "D", "not that of the D twist"),
        (("power",), 0, "neither 1 nor 3"),
        (("g2", "generator", 0, 0), "-1", "generator"),
        (("g2", "cofactor"), "0", "cofactor"),
    ],
)
def test_numbers_that_give_no_pairing(library, path, value, message):
    holder = record = json.loads(json.dumps(library.manifest))
    for step in ("pairing", *path[:-1]):
        holder = holder[step]
    holder[path[-1]] = value
    manifest = Manifest.from_json(record)
    assert message in textbook.fault(manifest.curve.over(BLS.p), manifest.pairing)


def test_check_reports_them_and_runs_nothing(copy, capsys):
    report = check(capsys, edited(copy, ("pairing", "twist"), "D"))
    assert list(failures(report)) == ["pairing"] and "values" not in {row["check"] for row in report["rows"]}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("curve",), None, "lacks `curve`"),
        (("sizes", "gt_bytes"), None, "lacks `sizes.gt_bytes`"),
        (("pairing", "family"), "kss", "`pairing.family` cannot be `kss`"),
        (("pairing", "g2", "encoding"), "edwards", "encoding of G2 is not valid"),
    ],
)
def test_a_damaged_manifest_is_refused(copy, capsys, path, value, message):
    assert main(["check", str(edited(copy, path, value))]) == 2
    assert message in capsys.readouterr().err
