"""The CMake function, through examples/cmake."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, run
from pmns import curves

PMNS = Path(sys.executable).parent / "pmns"
pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")


def configure(source, *options):
    found = f"-Dpmns_DIR={run(PMNS, '--cmake-dir').strip()}"
    environment = {**os.environ, "PATH": f"{PMNS.parent}:{os.environ['PATH']}"}
    command = ["cmake", "-S", source, "-B", source / "build", found, *options]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def project(directory, language, body):
    opening = (
        f"cmake_minimum_required(VERSION 3.18)\nproject(t {language})\nfind_package(pmns CONFIG REQUIRED)"
    )
    (directory / "CMakeLists.txt").write_text(f"{opening}\n{body}\n")
    return directory


def compiles(source):
    return "with pmns" in run("cmake", "--build", source / "build")


def test_the_example_runs_and_follows_its_formula(tmp_path):
    source = shutil.copytree(ROOT / "examples/cmake", tmp_path / "with a space")
    assert configure(source, "-GNinja").returncode == 0
    curve = curves.load("P-256")
    x = curve.multiply(2, curve.generator)[0]
    assert compiles(source)
    assert run(source / "build/on_curve") == f"x(2G) = {x:064x}\n2G is on the curve\n"
    assert not compiles(source)
    formula = source / "residual.txt"
    formula.write_text(formula.read_text().replace("+ b", "- b"))
    assert compiles(source)
    assert "off the curve" in run(source / "build/on_curve")


def test_options_reach_the_compiler_and_a_change_rebuilds(tmp_path):
    (tmp_path / "f.txt").write_text("r = c*x - y\n")
    (tmp_path / "set.json").write_text(run(PMNS, "search", "--field", "15*(1<<27)+1", "--json"))
    call = """pmns_add_library(my-field FIELD "15*(1<<27) + 1" FORMULAS f.txt CONSTANTS c=${C} INPUTS y x
        PARAMS set.json TARGET x86-64 PRIMITIVE_ROOT 31 OPTIONS --no-float --emit rust --os linux)"""
    project(tmp_path, "C", call)

    def command():
        return " ".join(json.loads((tmp_path / "build/pmns/my-field/my_field.json").read_text())["command"])

    for constant in (-3, 5):
        assert configure(tmp_path, f"-DC={constant}").returncode == 0 and compiles(tmp_path)
        flags = "--inputs y,x --params set.json --emit rust --primitive-root 31 --no-float"
        assert command().endswith(f"--const c={constant} {flags}")
    (tmp_path / "set.json").write_text("{")
    failed = subprocess.run(["cmake", "--build", tmp_path / "build"], capture_output=True, text=True)
    assert failed.returncode and "not valid JSON" in failed.stderr


def test_an_mlir_file_names_the_field_and_a_step_is_followed(tmp_path):
    shutil.copy(ROOT / "examples/experiment/sum-of-products.mlir", tmp_path / "f.mlir")
    (tmp_path / "mine.py").write_text("def idle(module): pass\n")
    project(tmp_path, "C", "pmns_add_library(f FORMULAS f.mlir TARGET x86-64 PIPELINE plan mine.py:idle)")
    assert configure(tmp_path, "-GNinja").returncode == 0 and compiles(tmp_path) and not compiles(tmp_path)
    (tmp_path / "mine.py").write_text("def idle(module): raise ValueError('changed')\n")
    failed = subprocess.run(["cmake", "--build", tmp_path / "build"], capture_output=True, text=True)
    assert failed.returncode and "changed" in failed.stdout


def test_one_set_of_several_names_the_field(tmp_path):
    sets = [json.loads(run(PMNS, "search", "--field", p, "--json")) for p in (101, 103)]
    (tmp_path / "sets.json").write_text(json.dumps(sets))
    project(tmp_path, "C", "pmns_add_library(f PARAMS sets.json:2 TARGET x86-64)")
    assert configure(tmp_path, "-GNinja").returncode == 0 and compiles(tmp_path)
    assert json.loads((tmp_path / "build/pmns/f/f.json").read_text())["p"] == "103"


def test_a_pem_curve_file_is_followed(tmp_path):
    project(tmp_path, "C", "pmns_add_library(k CURVE curve.pem TARGET x86-64)")
    for name, bits in (("secp112r1", 112), ("secp128r1", 128)):
        run("openssl", "ecparam", "-name", name, "-param_enc", "explicit", "-out", tmp_path / "curve.pem")
        assert configure(tmp_path).returncode == 0 and compiles(tmp_path)
        assert int(json.loads((tmp_path / "build/pmns/k/k.json").read_text())["p"]).bit_length() == bits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("", "either CURVE or FIELD"), ("FIELD 7 COLOUR red", "unknown arguments"), ("CURVE", "no value for")],
)
def test_a_bad_call_is_refused(tmp_path, arguments, message):
    done = configure(project(tmp_path, "NONE", f"pmns_add_library(k {arguments})"))
    assert done.returncode and message in done.stderr
