"""Every op has a round trip and a test of its values in lit, and every pass has its own file.

pmns-opt lists the dialects, passes and pipelines, and each dialect's ops come from the TableGen that
registers them. A test holds an op only if the parser finds it there.
"""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from harness import ROOT, run

TESTS = ROOT / "test"
OPT = ROOT / "frontend/pmns/_mlir/_mlir_libs/pmns-opt"
UPSTREAM = {"canonicalize", "cse", "symbol-dce", "arith", "builtin", "func", "llvm", "scf"}
SOURCES = {
    path.stem: path
    for top in ("include/pmns", "lib")
    for path in (ROOT / top / "Dialect").glob("*/*.td")
    if path.stem == path.parent.name
}
every_dialect = pytest.mark.parametrize("dialect", sorted(SOURCES))
PLANT = runpy.run_path(str(TESTS / "faults/plant.py"))


@cache
def defined(dialect):
    """The names of its ops, and those of its types and attributes with their `!` or `#`."""
    found = shutil.which("llvm-tblgen-19") or shutil.which("llvm-tblgen") or pytest.skip("needs llvm-tblgen")
    includes = [f"-I{ROOT / 'include'}", f"-I{Path(found).resolve().parents[1] / 'include'}"]
    records = json.loads(run(found, "--dump-json", *includes, SOURCES[dialect]))

    def names(kind, sigil, owner, name):
        own = (records[each] for each in records["!instanceof"].get(kind, ()))
        prefix = dialect.lower()
        return {
            f"{sigil}{prefix}.{each[name]}" for each in own if records[each[owner]["def"]]["name"] == prefix
        }

    ops = names("Op", "", "opDialect", "opName")
    assert ops
    return ops, names("TypeDef", "!", "dialect", "mnemonic") | names("AttrDef", "#", "dialect", "mnemonic")


@cache
def commands(test):
    """The RUN lines, with what DEFINE has named spelt out. A test that is meant to fail has none."""
    text = re.sub(r"\\\n// *(?:RUN|DEFINE|REDEFINE):", " ", test.read_text())
    names, found = {}, []
    for kind, line in re.findall(r"^ *// *(RUN|DEFINE|REDEFINE|XFAIL):(.*)", text, re.M):
        if kind == "XFAIL":
            return []
        if kind != "RUN":
            name, _, value = line.partition("=")
            names[name.strip()] = value.strip()
            continue
        for name in reversed(names):
            line = line.replace(name, names[name])
        found.append(line)
    return found


def runs(test, flag):
    """Whether a RUN line gives pmns-opt the flag and expects it to succeed."""
    return any(
        re.search(rf"(?<!not )pmns-opt\b[^|&]* ['\"]?--{flag}(?![\w-])", line) for line in commands(test)
    )


def held(test):
    """The names of the ops, types and attributes in a test's IR."""
    text = test.read_text()
    if scripts := re.findall(r"%(systems|expand) %s ([^|>]*)", "\n".join(commands(test))):
        script, arguments = scripts[0]
        arguments = shlex.split(arguments) if script == "expand" else []
        text = run(sys.executable, "-S", TESTS / f"Runner/{script}.py", test, *arguments)
    flags = ["--split-input-file", "--mlir-print-op-generic"]
    printed = subprocess.run([OPT, *flags], input=text, capture_output=True, text=True).stdout
    # An attribute that cannot be written `#a.b<...>` is written `#a<b ...>`.
    others = {f"{a}.{b}" for a, b in re.findall(r"([!#]\w+)[.<](\w+)", printed)}
    return set(re.findall(r'"(\w+\.\w+)"\(', printed)) | others


def round_tripped(directory):
    test = directory / "basic.mlir"
    again = [line for line in commands(test) if re.search(r"pmns-opt .*\| *pmns-opt\b.*\|", line)]
    forms = {"--mlir-print-op-generic" in line for line in again if "--emit-bytecode" not in line}
    return held(test) if forms == {False, True} else set()


@cache
def interpreted(directory):
    return {name for test in directory.rglob("*.mlir") if runs(test, "interpret") for name in held(test)}


def registered():
    """The passes and the pipelines."""
    listed = run(OPT, "--help-list").partition("Compiler passes to run")[2].split("Pass Pipelines:")
    return [set(re.findall(r"^ {6}--([\w-]+)", each, re.M)) - UPSTREAM for each in listed]


def with_a_file(directory):
    return {test.stem for test in directory.rglob("*.mlir") if runs(test, re.escape(test.stem))}


@every_dialect
def test_each_op_type_and_attribute_has_a_round_trip(dialect):
    assert sorted(set.union(*defined(dialect)) - round_tripped(TESTS / "Dialect" / dialect)) == []


@every_dialect
def test_each_op_has_a_runner_test(dialect):
    assert sorted(defined(dialect)[0] - interpreted(TESTS / "Runner")) == []


def test_no_dialect_is_left_out():
    shown = run(OPT, "--show-dialects").partition(":")[2].strip().split(",")
    assert set(shown) - UPSTREAM == set(map(str.lower, SOURCES))


def test_each_pass_has_a_file_and_each_pipeline_is_run():
    passes, pipelines = registered()
    assert "verify-bounds" in passes and "pmns-pipeline" in pipelines
    assert sorted(passes - with_a_file(TESTS)) == []
    assert sorted(name for name in pipelines if not any(runs(t, name) for t in TESTS.rglob("*.mlir"))) == []


MODULE = "// modarith.neg %a\n%a = modarith.constant 1 : !modarith.elem<101>\n"
CUSTOM = "// RUN: pmns-opt %s | pmns-opt | FileCheck %s\n"
GENERIC = "// RUN: pmns-opt %s --mlir-print-op-generic | pmns-opt | FileCheck %s\n"
BOTH = {"builtin.module", "modarith.constant", "!modarith.elem", "#modarith.int"}


@pytest.mark.parametrize(
    ("head", "counts"), [(CUSTOM + GENERIC, True), (CUSTOM, False), (GENERIC, False), ("", False)]
)
def test_a_round_trip_needs_both_forms_and_a_real_op(tmp_path, head, counts):
    (tmp_path / "basic.mlir").write_text(head + MODULE)
    assert round_tripped(tmp_path) == (BOTH if counts else set())


@pytest.mark.parametrize(
    ("head", "counts"),
    [
        ("// RUN: pmns-opt %s --interpret=trials=1\n", True),
        ("// DEFINE: %{run} = pmns-opt %s \\\n// DEFINE: --interpret\n// RUN: %{run}\n", True),
        ("// DEFINE: %{run} = pmns-opt %s --interpret\n// RUN: pmns-opt %s\n", False),
        ("// RUN: pmns-opt %s\n// pmns-opt %s --interpret\n", False),
        ("// RUN: pmns-opt %s --interpret-all\n", False),
        ("// RUN: pmns-opt %s | grep -v --interpret\n", False),
        ("// RUN: not pmns-opt %s --interpret\n", False),
        ("// XFAIL: *\n// RUN: pmns-opt %s --interpret\n", False),
    ],
)
def test_only_a_pass_that_is_run_counts(tmp_path, head, counts):
    (tmp_path / "interpret.mlir").write_text(head + MODULE)
    assert interpreted(tmp_path) == (BOTH if counts else set())
    assert with_a_file(tmp_path) == ({"interpret"} if counts else set())


def test_the_manuals_examples_pass_and_can_fail(tmp_path):
    examples = re.findall(r"^```mlir\n(.*?)^```", (ROOT / "docs/testing.md").read_text(), re.M | re.S)
    for number, text in enumerate(examples):
        (tmp_path / f"right-{number}.mlir").write_text(text)
        wrong = text.replace("by 3 :", "by 1 :").replace("radix 52", "radix 64")
        (tmp_path / f"wrong-{number}.mlir").write_text("// XFAIL: *\n" + wrong)
    (tmp_path / "lit.cfg.py").write_text(
        f"lit_config.load_config(config, {str(ROOT / 'build/test/lit.site.cfg.py')!r})\n"
        f"config.test_source_root = config.test_exec_root = {str(tmp_path)!r}\n"
    )
    printed = run(Path(sys.executable).with_name("lit"), "-sv", tmp_path)
    assert examples and re.search(rf"Passed *: {len(examples)} ", printed)


def test_each_fault_still_fits_its_source():
    for fault in PLANT["faults"]():
        assert fault.source() != (ROOT / fault.file).read_text()
        assert [path for path in fault.near if not (TESTS / path).exists()] == []


def test_a_fault_that_no_longer_fits_is_reported():
    with pytest.raises(ValueError, match="has `no such line` 0 times, not once"):
        PLANT["Fault"]("stale", "lib/CMakeLists.txt", "no such line", "", []).source()


@pytest.mark.sweep
@pytest.mark.parametrize("fault", PLANT["faults"](), ids=lambda fault: fault.name)
def test_lit_catches_a_planted_fault(fault, tmp_path):
    assert PLANT["catcher"](fault, ROOT / "build", tmp_path)
