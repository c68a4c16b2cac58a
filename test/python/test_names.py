"""No file or symbol takes a name that C, C++ or the object itself has for something else."""

import re
import warnings
from pathlib import Path

import pmns
import pytest
from harness import BASELINE, run, run_cli
from pmns import cli
from pmns.compiler import c_names
from pmns.compiler.request import make_request
from pmns.trace import Element, kernel

QUICK = ["--repr", "mont", "--target", BASELINE]
LANGUAGES = (["-xc", "-std=c99"], ["-xc", "-std=c2x"], ["-xc++", "-std=c++20"])


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def formula(stem, text="y = x + 1"):
    Path(f"{stem}.txt").write_text(text)
    return f"{stem}.txt"


def assert_compiles(header):
    for language in LANGUAGES:
        run("cc", *language, "-Wall", "-Werror", "-fsyntax-only", "-I.", "-include", "stdlib.h", header)


def test_a_formula_may_be_named_as_a_field_function():
    summary = run_cli("compile", formula("neg", "Y3 = -2*Y1"), "--field", "103", *QUICK, "-o", ".")
    assert (
        "neg.txt: its function is neg_neg_formula" in summary and "neg_neg_formula: (Y3) from (Y1)" in summary
    )
    library = pmns.load("neg.json")
    assert (library.function("neg_formula")(5), library.function("neg")(5)) == (93, 98)
    assert run_cli("check", ".").endswith("neg: passed\n")
    assert "Y3" in run_cli("explain", "neg.txt", "--field", "103", *QUICK)


@pytest.mark.parametrize(
    ("stems", "options", "names"),
    [
        (["add", "add_formula"], {}, ["add_formula_formula", "add_formula"]),
        (
            ["x8_mul", "fe", "path", "BYTES"],
            {},
            ["x8_mul_formula", "fe_formula", "path_formula", "BYTES_formula"],
        ),
        (["frobenius", "point_add"], {}, ["frobenius", "point_add"]),
        (["frobenius"], {"degree": 2}, ["frobenius_formula"]),
        (["point_add"], {"field": None, "curve": "P-256"}, ["point_add_formula"]),
        (["t"], {"name": "my"}, ["t"]),
    ],
)
def test_only_a_name_that_is_taken_gives_way(stems, options, names):
    request = make_request([formula(stem) for stem in stems], **{"field": 103, **options})
    assert [each.name for each in request.kernels] == names


@pytest.mark.parametrize(
    "symbol",
    ["size_t", "uint8_t", "INT8_MAX", "static_assert", "co_await", "not_eq", "quick_exit", "PMNS_PMNS_H"],
)
def test_a_symbol_that_c_has_is_renamed(symbol):
    name, _, stem = symbol.partition("_")
    built = pmns.compile(formula(stem), field=7, name=name, target="native", only=[f"{stem}_formula"])
    built.write(".")
    assert f"{symbol}_formula: (y) from (x)" in built.summary
    assert_compiles(f"{name}.h")


@pytest.mark.parametrize("language", LANGUAGES, ids=" ".join)
def test_every_name_of_the_included_headers_is_known(language):
    text = run("cc", *language, "-E", "-dD", "-P", "-", input="#include <stddef.h>\n#include <stdint.h>\n")
    declared = re.findall(r"^#define (\w+)|(\w+);$", text, re.M)
    names = {name for pair in declared for name in pair if re.fullmatch(r"[A-Za-z]\w*_\w+", name)}
    assert len(names) > 80 and [name for name in names if not c_names.owner(name)] == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stdint", "would hide the <stdint.h>"),
        ("ckd", "ckd_add is a name of the C library"),
        ("thrd", "thrd_equal is a name of the C library"),
        ("in", "the parameter in_fe would hide the type"),
    ],
)
def test_a_prefix_that_collides_is_refused_if_chosen_and_else_changed(capsys, name, cause):
    words = ["compile", formula(name, "y = fe + x"), "--field", "7", *QUICK, "-o", "."]
    assert cli.main([*words, "--name", name]) == 2
    assert re.search(f"--name {name} cannot be used, because .*{cause}", capsys.readouterr().err)
    assert f"the prefix is f{name}, because" in run_cli(*words)
    assert_compiles(f"f{name}.h")


def test_a_traced_kernel_is_not_renamed():
    @kernel
    def add(x: Element) -> Element:
        return x + 1

    with pytest.raises(pmns.InputError, match="add_add would be defined twice: rename add"):
        pmns.compile(kernels=[add], field=7)


def test_the_default_name_of_secp256k1_draws_a_warning(capsys):
    assert cli.main(["compile", "--curve", "secp256k1", *QUICK, "-o", "."]) == 0
    assert re.fullmatch(
        r"pmns: warning: .*secp256k1_ecdh .*libsecp256k1.*--name.*\n", capsys.readouterr().err
    )
    assert "secp256k1_ecdh(" in Path("secp256k1.h").read_text()


def test_python_warns_of_a_derived_name_when_it_writes():
    options = {"field": 7, "target": "native", "only": ["math"]}
    with warnings.catch_warnings(action="error"):
        built = pmns.compile(formula("math"), **options)
        pmns.compile("math.txt", name="math", **options).write(".")
    with pytest.warns(UserWarning, match="hide the standard <math.h>.*--name"):
        built.write(".")
