"""`--only`: what it builds, what it refuses, and that the result can be repeated and checked."""

import json
from typing import Annotated

import pmns
import pytest
from curve_oracle import write_curve
from harness import BASELINE, run, run_cli, swept
from pairing_builds import spec
from pmns import cli
from pmns.abi.manifest import Manifest
from pmns.check.consistency import require_consistent
from pmns.check.directory import check_object
from pmns.compiler import choice, selection
from pmns.compiler.build import build
from pmns.compiler.layout import Layout
from pmns.compiler.request import make_request
from pmns.trace import Secret, kernel
from protocol_builds import CURVES
from tiny_pairings import TINY

SMALL = ["--field", "2^89 - 1", "--repr", "mont", "--target", BASELINE]
BYTES = {"from_bytes", "to_bytes"}


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


def repeated(directory, again):
    run_cli(*json.loads((directory / "fp.json").read_text())["command"][1:], "-o", again)
    return contents(again)


def test_the_named_functions_and_their_conversions(tmp_path):
    run_cli("compile", *SMALL, "--only", " sqr, mul,", "--only=", "--only", "mul sqr", "-o", tmp_path / "a")
    library, built = pmns.load(tmp_path / "a/fp.json"), BYTES | {"mul", "sqr"}
    assert library.manifest["options"]["only"] == sorted(library.manifest["functions"]) == sorted(built)
    symbols = run("nm", "-gj", "--defined-only", tmp_path / "a/fp.o").split()
    assert {*symbols} == {f"fp_{name}" for name in built}
    assert library.function("mul")(2**88, 6) == 3
    assert [*library.function("sqr").batch([2**45, 3])] == [2, 9]
    assert repeated(tmp_path / "a", tmp_path / "b") == contents(tmp_path / "a")


def test_python_adds_the_forms_and_its_command_lists_them(tmp_path):
    built = pmns.compile(field=2**89 - 1, representation="mont", target=BASELINE, only="neg")
    assert {"neg", "x8_neg", "vec_neg", "x8_to_bytes", "vec_from_u64"} <= built.manifest["functions"].keys()
    built.write(tmp_path / "a")
    assert repeated(tmp_path / "a", tmp_path / "b") == built.files


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("", "names no function"),
        (" , ", "names no function"),
        ("mul,sqrr", "no function `sqrr`: did you mean `sqr` or `sqrt`"),
        ("MUL", "did you mean `mul`"),
        ("fp_mul", "leave out the prefix, as in `mul`"),
        ("vec_from_bytes_wide", "`from_bytes_wide` has no such form"),
        ("intt", "need --with ntt"),
        ("words_mul", "no function `words_mul`"),
        ("?", "it has add, batch_inv, equal"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, capsys, names, message):
    assert cli.main(["compile", *SMALL, "--only", names, "-o", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("form", ["x8_f", *swept("vec_f")])
def test_a_lone_form_of_a_formula_is_checked_against_it(tmp_path, capsys, form):
    (tmp_path / "f.txt").write_text("r = x*y + 3")
    run_cli("compile", tmp_path / "f.txt", *SMALL, "--name", "fp", "--only", form, "-o", tmp_path)
    assert "No test of values" not in run_cli("check", tmp_path)
    manifest = json.loads((tmp_path / "fp.json").read_text())
    assert BYTES.isdisjoint(manifest["functions"]) and "f" not in manifest["functions"]
    next(step for step in manifest["formulas"]["f"]["steps"] if step[0] == "constant")[2] = "4"
    (tmp_path / "fp.json").write_text(json.dumps(manifest))
    assert cli.main(["check", str(tmp_path)]) == 1 and f"{form}(" in capsys.readouterr().out


@kernel
def successor(k: Annotated[Secret, 16]) -> Annotated[Secret, 16]:
    return k + 1


def test_check_says_that_it_had_nothing_to_test(tmp_path):
    options = {"representation": "mont", "target": BASELINE, "only": "successor", "with_forms": False}
    pmns.compile(field=97, kernels=[successor], **options).write(tmp_path)
    printed = run_cli("check", tmp_path)
    assert "No test of values: successor." in printed and "passed, but did not run" in printed


UNTESTED_ALONE = ("_prepare", "_scratch_bytes", "randomize", "from_bytes_wide")
"""Only the function that they serve, or a comparison between lanes, shows whether they are right."""


@pytest.mark.sweep
@pytest.mark.parametrize("kind", ["field", "extension", "curve", "pairing"])
def test_every_function_alone(tmp_path, kind):
    (formula := tmp_path / "f.txt").write_text("r = x*y + 3")
    curve = write_curve(tmp_path, CURVES["weierstrass"])
    options = {
        "field": {"formulas": [formula], "field": 2**89 - 1, "representation": "pmns", "randomize": 2},
        "extension": {"field": 2**31 - 1, "degree": 3},
        "curve": {"curve": curve, "features": ["ecdsa", "msm", "ntt"]},
        "pairing": {"curve": spec(TINY[0]), "features": ["pairing", "msm"]},
    }[kind]
    request = make_request(name="k", target=BASELINE, **options)
    paths = choice.choose(request)
    groups = {"curve": "scalar curve group ecdsa lanes msm ntt", "pairing": "g2 pairing msm"}.get(kind)
    for function in Layout.of(request, paths).functions:
        if groups and function.group not in groups.split():
            continue
        own = selection.narrowed(request, paths, selection.checked(request, function.name), forms=False)
        assert selection.narrowed(request, paths, own.only, forms=False).only == own.only
        built = build(own, paths)
        assert function.count == 8 or not any(name.startswith("x8_") for name in own.only)
        run("cc", "-fsyntax-only", "-Wall", "-Werror", "-xc", "-", input=built.files["k.h"].decode())
        require_consistent(manifest := Manifest.from_json(built.manifest))
        report = check_object(manifest, built.files["k.o"])
        assert report.passed, (function.name, str(report))
        untested = any(note.startswith("No test of values") for note in report.notes)
        assert not untested or function.name.endswith(UNTESTED_ALONE), (function.name, report.notes)
