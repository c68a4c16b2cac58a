"""Programs written against a release keep working, and files stored with one still open.

Each directory of test/released is what freeze.py recorded with that release.
"""

import ast
import gzip
import json
import pickle
import platform
import shutil
import sys
import traceback

import offers
import pmns
import pytest
from harness import ROOT, run, run_cli
from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.ir.attributes import context

RELEASES = sorted((ROOT / "test/released").iterdir())
P = 2**61 - 1
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the stored code is for x86-64")


def stored(pattern):
    paths = [path for release in RELEASES for path in sorted(release.glob(pattern))]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parents[1].name}-{path.name}")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def offered(release):
    return json.loads((release / "offers.json").read_text())


def step(x, z, p):
    a, b = (x + z) ** 2, (x - z) ** 2
    return a * b % p, (a - b) * (b + 121666 * (a - b)) % p


@pytest.mark.parametrize("kind", offers.HEADERS)
def test_c_declarations_remain(offered, kind):
    assert not set(offered["c"][kind]) - set(offers.declarations(kind))


@pytest.mark.parametrize("what", ["flags", "passes"])
def test_names_remain(offered, what):
    assert not set(offered[what]) - set(getattr(offers, what)())


def test_curve_names_keep_their_meaning(offered):
    assert offered["curves"].items() <= offers.curves().items()


def test_python_calls_remain_valid(offered):
    now = offers.python()
    assert not offered["python"].keys() - now.keys()
    for name, old in offered["python"].items():
        if old is not None:
            positional = [each for each in old if each[1] != "KEYWORD_ONLY"]
            assert now[name][: len(positional)] == positional, name
            assert all(each in now[name] for each in old), name
            assert all(each in old or each[2] is not None for each in now[name]), name


@stored("programs/ladder.py")
def test_an_example_that_imported_inner_modules_still_runs(path):
    assert run(sys.executable, path, 64).count("the ladder is right") == 2


def test_inner_names_that_were_shown_remain():
    from pmns import errors, loader, targets

    assert (loader.Library, loader.load, errors.InputError) == (pmns.Library, pmns.load, pmns.InputError)
    assert targets.paths("avx2") == [targets.AVX2] and targets.runnable()
    error = pickle.loads(pickle.dumps(pmns.InputError("cause")))
    assert traceback.format_exception_only(error) == ["pmns.errors.InputError: cause\n"]


def test_todays_examples_import_only_public_names():
    public = offers.python()
    for path in ROOT.glob("examples/*/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pmns"):
                assert all(f"{node.module}.{each.name}" in public for each in node.names), path
            if isinstance(node, ast.Import):
                assert not any(each.name.startswith("pmns.") for each in node.names), path


@stored("parameters/*.json")
def test_parameter_files_still_pin_their_system(path):
    record = json.loads(path.read_text())
    p, extension = int(record["p"]), {key: record[key] for key in ("degree", "nonresidue") if key in record}
    target = "avx2" if record.get("phi_bits") == 0 else "native"
    built = pmns.compile(field=p, params=path, target=target, only=["mul"], **extension)
    assert record.items() <= built.manifest["paths"][-1]["x1"]["parameters"].items()
    if target == "native":
        product = built.load().function("mul")(p - 2, p - 3)
        assert product == 6 or list(product) == [6, 0, 0, 0]


def test_formula_files_keep_their_meaning(release):
    sources = [release / "sources/step.txt", release / "sources/fourth.mlir"]
    library = pmns.compile(sources, field=P, target="native", name="n", only=["step", "fourth"]).load()
    assert library.function("step")(P - 5, 77) == step(P - 5, 77, P)
    assert library.function("fourth").batch([3, 4], 9).tolist() == [162, 9]


def test_a_curve_file_keeps_its_encoding(release):
    built = pmns.compile(curve=str(release / "sources/small.json"), target="native", only=["decompress"])
    old = json.loads((release / "objects/curve.json").read_text())
    assert old["curve"].items() <= built.manifest["curve"].items()


@on_x86
def test_objects_still_load(release):
    field = pmns.load(release / "objects/field.json")
    assert field.function("step")(3, P - 1) == step(3, P - 1, P)
    assert field.function("fourth")(3, 9) == 162
    extension = pmns.load(release / "objects/extension.json")
    assert list(extension.function("mul")([0, 1, 0, 0], [0, 2, 3, 0])) == [0, 0, 2, 3]


def test_objects_can_still_be_checked(release, tmp_path):
    shutil.copytree(release / "objects", tmp_path / "objects")
    assert run_cli("check", tmp_path / "objects").count(": passed") == 3


@on_x86
def test_a_tuned_manifest_still_repeats_its_choices(release):
    path = release / "objects/field.json"
    built = pmns.compile(field=P, tuned=path, only=["mul"])
    for old, new in zip(json.loads(path.read_text())["paths"], built.manifest["paths"], strict=True):
        assert all(old[x]["parameters"].items() <= new[x]["parameters"].items() for x in ("x1", "x8"))


@on_x86
@stored("stages/*.mlir.gz")
def test_ir_of_each_stage_still_lowers_to_right_code(path):
    text = gzip.decompress(path.read_bytes()).decode()
    manifest = json.loads(gzip.decompress(path.with_name(f"{path.name.split('.')[0]}.json.gz").read_bytes()))
    passes = text.partition("\n")[0].removeprefix("// ")
    lowered = run(offers.OPT, f"--pass-pipeline=builtin.module({passes})", input=text)
    module, name = ir.Module.parse(lowered, context()), manifest["name"]
    symbols = [op.attributes["sym_name"].value for op in module.body]
    exports = [
        (f"{name}_{function}", [s for s in symbols if s.endswith(f".{function}")], False)
        for function in manifest["functions"]
    ]
    library = pmns.Library(_pmns.emit([module.operation], "x86_64", name, exports)["object"], manifest)
    p = int(manifest["p"])
    results = [
        value if isinstance(value, int) else value[0] for value in library.function("step")(p - 2, 12345)
    ]
    assert tuple(results) == step(p - 2, 12345, p)
