"""No command writes over a file that it has read."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pmns
import pytest
from harness import BASELINE, run_cli
from pmns import cli

FORMULA = "y = x + 1\n"
TOY = {
    "name": "toy",
    "field": {"type": "Prime", "p": "0x407"},
    "form": "Weierstrass",
    "params": {"a": {"raw": "430"}, "b": {"raw": "29"}},
    "order": 1019,
    "cofactor": 1,
}
QUICK = ["--repr", "mont", "--target", BASELINE]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.json").write_text(json.dumps(TOY))
    Path("set.json").write_text(json.dumps(pmns.find_system(1031, "mont").to_json()))
    for name in ("f.txt", "f.h", "f.s", "bench.txt", "f-rust/build.rs", "out/kept"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(FORMULA)


def tree():
    return {path: path.is_file() and (path.is_symlink(), path.read_bytes()) for path in Path().rglob("*")}


def assert_refused(capsys, words, source):
    before = tree()
    assert cli.main(words) == 2
    printed = capsys.readouterr()
    assert f"would replace the input {Path(source).absolute()}: " in printed.err and not printed.out
    assert tree() == before


@pytest.mark.parametrize(
    ("arguments", "source"),
    [
        ("--curve toy.json -o .", "toy.json"),
        ("--curve toy.json:toy -o new/..", "toy.json"),
        ("--field toy.json --name toy -o .", "toy.json"),
        ("--field toy.json:toy.order --name toy -o .", "toy.json"),
        ("--field 1031 --params set.json --name set -o .", "set.json"),
        ("--field 1031 f.h -o .", "f.h"),
        ("--field 1031 f.s --emit asm -o .", "f.s"),
        ("--field 1031 f-rust/build.rs --name f --target native --emit rust -o .", "f-rust/build.rs"),
    ],
)
def test_compile_spares_its_inputs(capsys, arguments, source):
    assert_refused(capsys, ["compile", *QUICK, *arguments.split()], source)


@pytest.mark.parametrize(
    ("link", "formula", "directory"),
    [
        (lambda: os.symlink("../f.txt", "out/f.o"), "f.txt", "out"),
        (lambda: os.link("f.txt", "out/f.o"), "f.txt", "out"),
        (lambda: os.symlink("f.h", "g.txt"), "g.txt", "."),
        (lambda: os.symlink(".", "here"), "f.h", "here"),
    ],
    ids=["the output is a link", "a hard link", "the input is a link", "the directory is a link"],
)
def test_links_hide_no_input(capsys, link, formula, directory):
    link()
    assert_refused(
        capsys, ["compile", *QUICK, "--field", "7", "--name", "f", formula, "-o", directory], formula
    )


def test_inputs_may_lie_beside_the_outputs():
    for _ in range(2):
        run_cli("compile", *QUICK, "--field", "toy.json", "--params", "set.json", "f.txt", "-o", ".")
    assert Path("f.txt").read_text() == FORMULA and "f_f(" in Path("f.h").read_text()


def test_a_tuned_manifest_renews_itself_and_nothing_else(capsys):
    options = ["compile", *QUICK, "--field", "7", "--name", "t", "-o", "out"]
    run_cli(*options, "--tune")
    before = tree()
    run_cli(*options, "--tuned", "out/t.json")
    assert tree() == before
    os.replace("out/t.json", "out/t.h")
    assert_refused(capsys, [*options, "--tuned", "out/t.h"], "out/t.h")


def test_bench_refuses_before_it_races(capsys):
    assert_refused(capsys, ["bench", "bench.txt", "--field", "1031", "-o", "."], "bench.txt")


def test_a_build_remembers_its_inputs_in_another_directory(tmp_path, monkeypatch):
    built, before = pmns.compile("f.h", field=7, target="native", only=["f"]), tree()
    monkeypatch.chdir("out")
    with pytest.raises(pmns.InputError, match="would replace the input"):
        built.write("..")
    monkeypatch.chdir(tmp_path)
    assert tree() == before


@pytest.mark.parametrize("words", ["m.mlir -o m.mlir", "-o=./m.mlir m.mlir", "--o m.mlir < m.mlir"])
def test_pmns_opt_spares_its_input(words):
    Path("m.mlir").write_text("not MLIR")
    program = Path(sys.executable).with_name("pmns-opt")
    done = subprocess.run(["sh", "-c", f'"$0" {words}', program], capture_output=True, text=True)
    assert done.returncode == 2 and "would replace the input" in done.stderr
    assert Path("m.mlir").read_text() == "not MLIR"
