"""Windows objects under Wine. Every call is also held to that system's rules, by c/windows.c."""

import re
from typing import Annotated

import bochs
import pmns
import pytest
import wine
from harness import FIELD, NATIVE, compile_only, run
from pmns.abi.manifest import Manifest
from pmns.calls import foreign
from pmns.check.cases import Case, Suite
from pmns.check.execution import Tests as Cases
from pmns.trace import Array, Element, Secret, each, kernel
from qemu import printed_bytes
from test_constant_time import assemble
from test_object import on_x86

pytestmark = [pytest.mark.sweep, on_x86]
P = 2**127 - 1


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    with wine.installation(tmp_path_factory.mktemp("wine")) as variables:
        yield variables


def cases_of(built):
    manifest = Manifest.from_json(built.manifest)
    return manifest, Cases(manifest, built.files["k.obj"], seed=1).suites


@pytest.mark.parametrize(
    "options",
    [
        {"curve": "brainpoolP384r1"},
        {"curve": "P-256", "features": ["ecdsa"]},
        {"curve": "Curve25519"},
        {"curve": "JubJub", "representation": "pmns"},
        {"curve": "BN254", "features": ["pairing"]},
        {"field": "2^521 - 1", "representation": "rns"},
        {"field": "2^1279 - 1", "representation": "mont"},
        {"field": "2^64 - 2^32 + 1", "degree": 5},
    ],
    ids=lambda options: options.get("curve") or options["field"],
)
def test_fields_and_curves_agree_with_flint(tmp_path, environment, options):
    built = pmns.compile(name="k", os="windows", **options)
    manifest, suites = cases_of(built)
    assert {"mul", "inv", "pow"} <= {suite.function for suite in suites}
    for path, target in enumerate(NATIVE):
        machine = wine.Machine(tmp_path, built.files["k.obj"], environment)
        if target != NATIVE[-1]:  # The first call finds the best by itself.
            machine.call("k_force_path", path)
        machine.call("k_path")
        machine.read_returned()
        assert bochs.check(machine, manifest, suites, None) > 500
        assert printed_bytes((tmp_path / "printed").read_text())[0] == path.to_bytes(4, "little")


@pytest.mark.parametrize("representation", ["mont", "pmns"])
@pytest.mark.parametrize("path", range(len(NATIVE)))
def test_the_stack_unwinds_from_every_instruction(tmp_path, environment, path, representation):
    subject = {"curve": "brainpoolP160r1"} if representation == "mont" else {"field": "brainpoolP160r1"}
    built = pmns.compile(name="k", os="windows", representation=representation, **subject)
    manifest, suites = cases_of(built)
    slow = ("scalarmult_many", "scalarmult_batch", "is_in_subgroup", "ecdh", "scalarmult", "sqrt")
    short = [Suite(name, cases[:1]) for name, cases in suites if name not in slow]
    machine = wine.Machine(tmp_path, built.files["k.obj"], environment, stepping=True)
    machine.call("k_path")
    machine.call("k_force_path", path)
    bochs.check(machine, manifest, short, None)
    assert machine.steps > 50_000


class UnderBochs(bochs.Machine):
    """The same instructions in an ELF file. Its calls are System V's, rearranged."""

    def __init__(self, directory, assembly):
        own = r"^\s*\.(seh_|def|scl|type|endef|section|bss|text).*|.*@feat.*"
        super().__init__(directory, re.sub(own, "", assembly.decode(), flags=re.M).encode())

    def call(self, name, *arguments):
        super().call(name, *(arguments if name == "print" else foreign._as_on_windows(arguments, 0)))


@pytest.mark.parametrize(("target", "path"), [("avx512", 2), ("avx512-ifma", 3)])
def test_avx512_under_bochs(tmp_path, target, path):
    only = FIELD | {"scalarmult", "scalarmult_batch"}
    built = compile_only(only, curve="brainpoolP256r1", name="k", os="windows", emit=["asm"])
    manifest, suites = cases_of(built)
    machine = UnderBochs(tmp_path, built.files["k.s"])
    machine.call("k_force_path", path)
    assert bochs.check(machine, manifest, [Suite(name, cases[-9:]) for name, cases in suites], target) > 100


@kernel
def large(x: Element, s: Annotated[Secret, 16]) -> Element:
    table = Array.elements(60_000)
    each(9, lambda i: table.__setitem__(i, x * x))
    return table.part(0, 9)[s]


@pytest.fixture(scope="module")
def with_a_large_frame():
    only = {"large", "from_bytes", "to_bytes"}
    return compile_only(only, kernels=[large], field=P, name="k", target="native", os="windows", emit=["asm"])


def call_large(directory, environment, built, code, stepping=False):
    machine = wine.Machine(directory, code, environment, stepping)
    case = Case(((P - 3).to_bytes(16, "big"), b"\0\4"), ((9).to_bytes(16, "big"),))
    manifest = Manifest.from_json(built.manifest)
    if stepping:
        del manifest.functions["x8_large"]
    bochs.check(machine, manifest, [Suite("large", [case])], None)


@pytest.mark.parametrize("stepping", [False, True])
def test_a_large_frame_on_a_fresh_thread(tmp_path, environment, with_a_large_frame, stepping):
    built = with_a_large_frame
    assert built.manifest["functions"]["large"]["stack_bytes"] > 200 * 4096
    call_large(tmp_path, environment, built, built.files["k.obj"], stepping)


@pytest.mark.parametrize(
    ("pattern", "stepping", "problem"),
    [
        (r"\tcallq\tprobe_stack", False, "stopped early"),
        (r"\tmovaps\t.*\(%rbp\), %xmm11", False, "a saved register"),
        (r"\t.seh_savexmm %xmm11.*", True, "cannot unwind"),
    ],
)
def test_a_broken_rule_is_noticed(tmp_path, environment, with_a_large_frame, pattern, stepping, problem):
    damaged, count = re.subn(pattern, "", with_a_large_frame.files["k.s"].decode())
    with pytest.raises(AssertionError, match=problem):
        call_large(
            tmp_path, environment, with_a_large_frame, assemble("x86_64", damaged, "windows"), stepping
        )
    assert count


def test_arguments_on_the_stack(tmp_path, environment):
    formula = tmp_path / "wide.txt"
    inputs = "abcdefghjklmn"
    terms = (f"{i + 2}*{name}*a" for i, name in enumerate(inputs))
    formula.write_text(f"inputs {', '.join(inputs)}\ny = {' + '.join(terms)}\n")
    built = pmns.compile(formula, field=P, name="k", os="windows", only=["wide"])
    manifest, suites = cases_of(built)
    assert len(manifest.functions["wide"].parameters) == 14 and "wide" in dict(suites)
    bochs.check(wine.Machine(tmp_path, built.files["k.obj"], environment), manifest, suites, None)


def test_two_objects_and_their_headers_suit_mingw(tmp_path, environment):
    pmns.compile(
        curve="BN254", features=["ecdsa", "pairing", "msm", "ntt"], name="a", os="windows", target="x86-64"
    ).write(tmp_path)
    pmns.compile(field="P-256", name="b", os="windows", target="x86-64").write(tmp_path)
    source = """
    #include <windows.h>
    #include "a.h"
    #include "b.h"
    #define SQUARES(N, BYTES) { N##_fe x; uint8_t bytes[BYTES] = {0}; bytes[BYTES - 1] = 2; \\
      N##_from_bytes(&x, bytes); N##_inv(&x, &x); N##_sqr(&x, &x); N##_inv(&x, &x); \\
      N##_to_bytes(bytes, &x); total = 10 * total + bytes[BYTES - 1]; }
    int main(void) { int total = 0; SQUARES(a, A_BYTES) SQUARES(b, B_BYTES) return total != 44; }
    """
    (tmp_path / "main.c").write_text(source)
    run(wine.COMPILER, "-Wall", "-Wextra", "-Werror", "main.c", "a.obj", "b.obj", "-o", "a.exe", cwd=tmp_path)
    assert wine.status(tmp_path / "a.exe", environment) == 0
