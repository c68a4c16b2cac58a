"""Bad input gets one message and status 2, and nothing is written."""

import re

import pytest
from harness import run_cli
from pmns import cli
from pmns.cli import options
from pmns.ir import targets

ELEMENT = "!modarith.elem<101>"
FILES = {
    "bad.txt": "inputs x\ny = (x + 1\n",
    "good.txt": "inputs x\ny = x + 1\n",
    "syntax.mlir": f"func.func @f(%a: {ELEMENT}) -> {ELEMENT} {{\n  %0 = modarith.frob %a\n}}",
    "types.mlir": "func.func @f(%a: i64) -> i64 { return %a : i64 }",
    "loop.mlir": f"func.func @f(%a: {ELEMENT}) -> {ELEMENT} {{\n"
    f"%0 = call @f(%a) : ({ELEMENT}) -> {ELEMENT}\nreturn %0 : {ELEMENT} }}",
    "empty.mlir": "",
    "extern.mlir": "func.func private @f()",
    "field.mlir": f"func.func @f(%a: {ELEMENT}) -> {ELEMENT} {{\n"
    f"%0 = modarith.decode %a : {ELEMENT} -> !modarith.secret<7>\n"
    "%1 = modarith.encode %0 : !modarith.secret<7> -> !modarith.elem<105>\n"
    "%2 = modarith.decode %1 : !modarith.elem<105> -> !modarith.secret<7>\n"
    f"%3 = modarith.encode %2 : !modarith.secret<7> -> {ELEMENT}\nreturn %3 : {ELEMENT} }}",
}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *((f"compile --field {modulus}", "prime") for modulus in ("1", "9", "-9", "561", "2^250*3^159")),
        ("compile", "either --field or --curve"),
        ("compile --curve brainpoolP265r1", "brainpoolP256r1"),
        ("compile --field 101 --repr roman", "--repr must be one of"),
        ("compile --field 101 --target vax", "--target must be one of"),
        ("compile --field 101 --emit exe", "--emit must be one of"),
        ("compile --field 101 --name ../x", "--name must be"),
        ("compile --field 101 --const a=1", "need a formula file"),
        ("compile --field 101 good.txt --const a", "NAME=VALUE"),
        ("compile --curve P-256 good.txt --const a=1", "contradicts the curve"),
        ("compile --field 101 missing.txt", "missing.txt"),
        ("compile --field 101 bad.txt", "bad.txt:2:"),
        ("compile --field 101 good.txt good.txt", "good_good would be defined twice"),
        ("compile --field 101 syntax.mlir", "syntax.mlir:2:8: .*modarith.frob"),
        ("compile --field 101 types.mlir", "types.mlir:1:1: a kernel takes only elements"),
        ("compile --field 101 loop.mlir", "recursive"),
        ("compile --field 101 empty.mlir", "needs one public function"),
        ("compile --field 101 extern.mlir", "only functions with a body"),
        ("compile --field 101 field.mlir", "field.mlir:3: .*105 is divisible by 3"),
        ("run --field 101 good.txt", "no value for .x."),
        ("run --field 101 good.txt x=1 z=2", "no input named .z."),
        ("run --field 101 good.txt x=1 x=2", "given twice"),
        ("search --field 101 --phi 60", "--phi must be"),
        ("search --field 101 --delta -1", "--delta must be"),
        ("bench --field 100", "prime"),
    ],
)
def test_refusal(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    words = arguments.split()
    assert cli.main(words + ["-o", "out"] * (words[0] == "compile")) == 2
    printed = capsys.readouterr()
    assert re.search(message, printed.err) and printed.err.count("error:") == 1
    assert not printed.out and not (tmp_path / "out").exists()


def test_a_failed_write_leaves_the_directory_as_it_was(tmp_path, capsys):
    (tmp_path / "fp.o").write_text("old")
    (tmp_path / "fp.json").mkdir()
    assert cli.main(["compile", "--field", "101", "--target", "native", "-o", str(tmp_path)]) == 2
    assert "fp.json" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fp.json", "fp.o"]
    assert (tmp_path / "fp.o").read_text() == "old"


def test_the_summary_says_what_auto_picked_and_why(tmp_path):
    printed = run_cli("compile", "--field", "JubJub", "--target", "avx512-ifma", "-o", tmp_path)
    assert re.search(
        r"x8 +Montgomery, 5 limbs of 52 bits.*\n +picked at \d+ modelled cycles, over pmns at", printed
    )


def test_curves_lists_the_catalogue():
    assert re.search(r"P-256 +256 +weierstrass .*secp256r1", run_cli("curves"))


def test_help_names_every_target():
    assert tuple(options.TARGET_HELP.split(", ")) == (*targets.NAMES, targets.COX_ROWER)
