"""`pmns check` passes what the compiler writes, and fails what has been damaged."""

import json
import random
import re
import resource
import subprocess

import pytest
from harness import NATIVE, RING, compile_only
from pmns import curves
from pmns.base.errors import InputError
from pmns.check.code import Code
from pmns.cli import main
from pmns.compiler.request import REPRESENTATIONS
from pmns.ir import targets
from pmns.representations import sbmm
from pmns.trace import Element, kernel

needs_x86 = pytest.mark.skipif("x86-64" not in NATIVE, reason="changes and runs x86-64 code")


def check(capsys, directory):
    status = main(["check", str(directory), "--json"])
    (report,) = json.loads(capsys.readouterr().out)["objects"]
    assert status == (not report["passed"])
    return report


def failures(report):
    return {row["check"]: row["problems"] for row in report["rows"] if row["result"] == "FAIL"}


@kernel
def cube(x: Element) -> Element:
    return x**3


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("formula") / "norm.txt"
    path.write_text("n = x^2 + 5*y^2")
    options = {"field": "2^130 - 5", "representation": "pmns", "name": "f", "emit": ["asm"]}
    return compile_only({*RING, "norm", "cube"}, [path], kernels=[cube], target=NATIVE[0], **options)


@pytest.fixture
def directory(built, tmp_path):
    built.write(tmp_path / "with spaces")
    return tmp_path / "with spaces"


def edit_manifest(directory, change):
    record = json.loads((directory / "f.json").read_text())
    change(record)
    (directory / "f.json").write_text(json.dumps(record))


def edit_code(directory, function, pattern, replacement):
    before, label, after = (directory / "f.s").read_text().partition(f"\nf_{function}:")
    edited = before + label + re.sub(pattern, replacement, after, count=1)
    assert label and edited != before + label + after
    subprocess.run(
        ["llvm-mc-19", "-filetype=obj", "-o", directory / "f.o"], input=edited.encode(), check=True
    )


def test_the_table_says_what_was_checked_and_what_was_not(directory, capsys):
    assert main(["check", str(directory)]) == 0
    text = capsys.readouterr().out
    for line in (r"bounds .* pass +PMNS", r"values .* pass +\d+ ", r"constant time .* pass", "Not covered:"):
        assert re.search(line, text)
    assert "having no formula: cube." in text and text.endswith("f: passed\n")


def test_code_for_another_architecture_is_checked_but_not_run(tmp_path, capsys):
    other = "x86-64" if NATIVE == ["aarch64"] else "aarch64"
    compile_only(RING, field=65537, target=other).write(tmp_path)
    results = {row["check"]: row["result"] for row in check(capsys, tmp_path)["rows"]}
    assert results == {"bounds": "pass", "values": "not run", "constant time": "pass"}


@needs_x86
@pytest.mark.parametrize(
    ("function", "pattern", "replacement", "problem"),
    [
        ("mul", r"\tadcq", r"\taddq", r"^mul\(.*\)( gave|: it left words outside the reduced bound)"),
        ("neg", r"\tretq", r"\tmovq $0, -8(%rdi)\n\tretq", "outside its buffer"),
        ("sub", r"\tretq", r"\tud2", "crashed in sub: Illegal instruction"),
        ("x8_cube", r"cmpq\t\$[78]", r"cmpq $6", r"^x8_cube\("),
    ],
)
def test_wrong_code_fails(directory, capsys, function, pattern, replacement, problem):
    edit_code(directory, function, pattern, replacement)
    assert any(re.search(problem, each) for each in failures(check(capsys, directory))["values"])


def test_a_failed_row_claims_no_agreement(directory, capsys):
    edit_manifest(directory, lambda record: record["formulas"]["norm"]["steps"][-1].__setitem__(0, "sub"))
    assert main(["check", str(directory)]) == 1
    text = capsys.readouterr().out
    assert re.search(r"^values .* FAIL +2 problems, listed below$", text, re.M) and "agree" not in text


def test_a_formula_is_tested_against_its_steps(directory, capsys):
    edit_manifest(directory, lambda record: record["formulas"]["norm"]["steps"][-1].__setitem__(0, "sub"))
    assert [each.partition("(")[0] for each in failures(check(capsys, directory))["values"]] == [
        "norm",
        "x8_norm",
    ]


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [("rho", "5", "rho must be"), ("gamma", "5", "gamma"), ("delta", 10**6, "delta"), ("w", 1, "w is `1`")],
)
def test_wrong_bounds_fail(directory, capsys, key, value, problem):
    edit_manifest(directory, lambda record: record["paths"][0]["x8"]["parameters"].update({key: value}))
    assert problem in failures(check(capsys, directory))["bounds"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record: record.pop("sizes"), "lacks `sizes`"),
        (lambda record: record.update(format=99), "format 1"),
        (lambda record: record.update(p="15"), "p"),
        (lambda record: record.update(paths=[]), "list of paths"),
        (lambda record: record.update(functions=[1]), "malformed"),
        (lambda record: record["sizes"].update(fe=-1), "size `-1`"),
        (lambda record: record["formulas"]["norm"].update(results=[99]), "formula"),
        (lambda record: record["functions"].pop("norm"), "formula `norm`"),
        (lambda record: record["paths"][0]["x8"].update(lanes=3), "number of lanes"),
        (lambda record: record["paths"][0]["x1"]["parameters"].pop("G"), r"lacks `paths.0..x1.parameters.G`"),
        (lambda record: record["options"].update(floating_point="no"), "point` must be true or false"),
    ],
)
def test_a_malformed_manifest_is_bad_input(directory, capsys, change, message):
    edit_manifest(directory, change)
    assert main(["check", str(directory)]) == 2
    assert re.search(f"f.json: .*{message}", capsys.readouterr().err)


def test_a_directory_without_an_object_is_bad_input(directory, capsys):
    (directory / "f.o").write_text("not an object")
    for path, message in (
        (directory, "f.o: not an object"),
        (directory.parent, "holds no"),
        ("none", "not a dir"),
    ):
        assert main(["check", str(path)]) == 2 and message in capsys.readouterr().err


def test_a_damaged_object_is_read_or_refused(built):
    rng, content, refused = random.Random(1), built.files["f.o"], 0
    for _ in range(60):
        damaged = bytearray(content)
        for _ in range(8):  # The tables are at the end.
            damaged[-rng.randrange(1, 2500)] = rng.randrange(256)
        try:
            Code(bytes(damaged))
        except InputError:
            refused += 1
    assert 0 < refused < 60


def assert_passes_in_time(tmp_path, capsys, **options):
    def seconds():
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    compile_only(**options).write(tmp_path)
    start = seconds()
    report = check(capsys, tmp_path)
    spent = seconds() - start
    assert failures(report) == {} and not any("No test" in note for note in report["notes"])
    ran = {row["path"] for row in report["rows"] if row["check"] == "values" and row["result"] == "pass"}
    assert ran >= {path.name for path in targets.paths(options["target"])} & set(NATIVE)
    assert spent < 30


def test_a_curve_passes(tmp_path, capsys):
    assert_passes_in_time(tmp_path, capsys, curve="Curve25519", target="native")


@pytest.mark.sweep
@pytest.mark.parametrize("entry", curves.catalogue(), ids=lambda entry: entry.name)
def test_the_catalogue_passes(tmp_path, capsys, entry):
    assert_passes_in_time(
        tmp_path, capsys, target="auto", **{"curve" if entry.curve else "field": entry.name}
    )


@pytest.mark.sweep
@pytest.mark.parametrize("target", [target.name for target in targets.TARGETS])
@pytest.mark.parametrize("representation", [name for name in REPRESENTATIONS if name != "auto"])
def test_each_representation_passes_on_each_target(tmp_path, capsys, representation, target):
    what = {"field": "2^31 - 1", "degree": 3} if representation == "paff" else {"curve": "brainpoolP256r1"}
    if representation == "sbmm":
        what = {"field": sbmm.find_prime(256, 52).p}
    if representation == "solinas":
        what = {"curve": "secp256k1"}
    assert_passes_in_time(tmp_path, capsys, target=target, representation=representation, **what)
