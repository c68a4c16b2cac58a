"""Long formulas compile in proportion to their length, and input over the limits is refused at once."""

import os
import random
import resource
import subprocess
import sys
from typing import NamedTuple

import pytest

PMNS = [sys.executable, "-c", "import sys, pmns.cli; sys.exit(pmns.cli.main())"]


class Usage(NamedTuple):
    status: int
    errors: str
    seconds: float
    kilobytes: int


def stop_runaways():
    """Caps well above what a refusal needs, so that a slow machine passes and a blow-up does not."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def measure(*arguments, cap=None):
    """The CPU time and the peak memory of one command."""
    command = [*PMNS, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap
    ) as child:
        errors = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    return Usage(os.waitstatus_to_exitcode(status), errors, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def long_formula(operations, reach):
    """Each operation reads the one before it, so none is dead, and another up to `reach` back."""
    rng, names, lines = random.Random(operations), list("uvwx"), ["inputs u, v, w, x", "outputs r"]
    for index in range(operations):
        lines.append(f"t{index} = {names[-1]} {rng.choice('**+-')} {rng.choice(names[-reach:-1])}")
        names.append(f"t{index}")
    return "\n".join([*lines, f"r = {names[-1]}"])


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("representation", "target", "reach"),
    [("auto", "auto", 16), ("pmns", "avx2", 5000), ("mont", "aarch64", 5000)],
)
def test_ten_times_the_operations_take_at_most_fifteen_times_as_much(tmp_path, representation, target, reach):
    usages = []
    for operations in (500, 5000):
        (tmp_path / "long.txt").write_text(long_formula(operations, reach))
        options = ["--field", "JubJub", "--repr", representation, "--target", target, "-o", tmp_path]
        usages.append(measure("compile", tmp_path / "long.txt", *options))
        assert usages[-1].status == 0, usages[-1].errors
    short, long = usages
    print(f"\n{representation} {target}: {short[2:]} then {long[2:]} (seconds, kB)")
    assert long.seconds <= 15 * short.seconds and long.kilobytes <= 15 * short.kilobytes


FORMULAS = {
    "operations": "r = x\n" + "r = r*x\n" * 20_001,
    "operations in one line": "r = x" + "+x" * 90_000,
    "tokens": "r = x\n" * 170_000,
    "characters": "r = x\n" + " " * (1 << 20),
    "bytes": "r = x\n" * (1 << 20),
    "nesting": "r = " + "(" * 100_000 + "x" + ")" * 100_000,
    "exponent": "r = x^(9^(9^9))",
    "many exponents": "r = x\n" + "r = r^(2^8000)\n" * 10_000,
    "number": "r = x*" + "9" * 500_000,
    "name": "r = " + "x" * 500_000,
    "assumptions": "assume x = x\n" * 10_000 + "r = x",
}
MODULI = {
    "bits": "2^4253 - 1",
    "power": "9^(9^9)",
    "shift": "1 << (1 << 40)",
    "product": "*".join(["2^8000"] * 1000),
    "digits": "9" * 100_000,
    "nesting": "(" * 4000 + "7" + ")" * 4000,
}


def assert_refused_quickly(tmp_path, *arguments):
    usage = measure("compile", *arguments, "-o", tmp_path / "out", cap=stop_runaways)
    print(f" {usage.seconds:.2f} s", end="")
    assert usage.status == 2 and "limit" in usage.errors and "Traceback" not in usage.errors, usage.errors
    assert len(usage.errors) < 1000 and not (tmp_path / "out").exists()


@pytest.mark.parametrize("limit", FORMULAS)
def test_formulas_over_a_limit(tmp_path, limit):
    (tmp_path / "f.txt").write_text(FORMULAS[limit])
    assert_refused_quickly(tmp_path, tmp_path / "f.txt", "--field", "P-256")


@pytest.mark.parametrize("limit", MODULI)
def test_moduli_over_a_limit(tmp_path, limit):
    assert_refused_quickly(tmp_path, "--field", MODULI[limit])


@pytest.mark.parametrize("option", [["--curve"], ["--field", "P-256", "--params"]])
@pytest.mark.parametrize("text", ["[" * 100_000, '{"p": ' + "9" * 1_000_000 + "}"], ids=["nesting", "digits"])
def test_json_over_a_limit(tmp_path, option, text):
    (tmp_path / "f.json").write_text(text)
    assert_refused_quickly(tmp_path, *option, tmp_path / "f.json")
