"""A formula with more arguments than ctypes passes."""

import platform

import pytest
from harness import compile_only, run_cli
from pmns.base.errors import InputError
from pmns.calls import foreign

P, INPUTS = 65537, [f"x{i}" for i in range(1024)]
READ = (0, 4, 5, 14, 15, 16, 500, 1022, 1023)
"""On both sides of the last register, of the last separate argument, and at the end."""
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="elsewhere the limit is 1,024")


def expected(values):
    return sum((k + 2) * values[i] for k, i in enumerate(READ)) % P


@pytest.fixture(scope="module")
def formula(tmp_path_factory):
    path = tmp_path_factory.mktemp("wide") / "wide.txt"
    terms = " + ".join(f"{k + 2}*x{i}" for k, i in enumerate(READ))
    path.write_text(f"inputs {', '.join(INPUTS)}\ny = {terms}\n")
    return path


@pytest.fixture(scope="module")
def built(formula):
    return compile_only({"from_bytes", "to_bytes", "wide"}, [formula], field=P, target="native")


@needs_x86
def test_it_runs(formula):
    values = [i * i for i in range(len(INPUTS))]
    printed = run_cli("run", formula, "--field", P, *map("{}={}".format, INPUTS, values))
    assert printed.endswith(f"y = {expected(values)}\n")


@needs_x86
def test_python_calls_it_once_and_in_a_batch(built):
    function, rows = built.load().function("wide"), [range(k, k + len(INPUTS)) for k in range(9)]
    assert function(*rows[1]) == expected(rows[1])
    assert function.batch(*zip(*rows, strict=True)).tolist() == list(map(expected, rows))


@needs_x86
def test_it_is_checked(built, tmp_path):
    built.write(tmp_path)
    printed = run_cli("check", tmp_path)
    assert printed.endswith("wide: passed\n") and "No test" not in printed


def test_another_architecture_states_its_limit(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(InputError, match="1025 inputs and outputs: the limit is 1024"):
        foreign.foreign_function(1, None, [None] * 1025)
