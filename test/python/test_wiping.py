"""Functions that take a secret scalar leave nothing behind, and `pmns check` notices if they do."""

import ctypes
import platform
import re
from pathlib import Path
from typing import Annotated

import pytest
from harness import HOST_TARGETS, NATIVE, compile_only, run
from pmns.abi.manifest import Manifest
from pmns.check import secrets
from pmns.check.code import Code
from pmns.ir import targets
from pmns.trace import Array, Element, Secret, each, function, kernel
from test_constant_time import assemble

ONLY = {"from_bytes", "to_bytes", "x25519", "pow"}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the probe is for x86-64")
@pytest.mark.parametrize("target", HOST_TARGETS)
def test_no_register_depends_on_the_scalar(tmp_path, target):
    if target not in NATIVE:
        pytest.skip(f"this CPU cannot run {target}")
    run("cc", "-shared", Path(__file__).parent / "c/registers.S", "-o", tmp_path / "probe.so")
    probe = ctypes.CDLL(str(tmp_path / "probe.so")).call_and_dump
    library = compile_only(ONLY, curve="Curve25519", target=target).load()
    out, given, other = (ctypes.create_string_buffer(b"\x09", 4096) for _ in range(3))
    size = 128 + 32 * 64

    def registers(name, filler):
        given[:256] = bytes([filler]) * 256
        arguments = (ctypes.c_void_p * 5)(*map(ctypes.addressof, (out, given, other)))
        dump = ctypes.create_string_buffer(size)
        probe(library[name], arguments, dump, target.startswith("avx512"))
        return dump.raw

    assert registers("x25519", 0x35) == bytes(size)
    assert registers("x8_from_bytes", 0x35) != registers("x8_from_bytes", 0x47)  # This one does not wipe.


def wiping_problems(built, text):
    described = Manifest.from_json(built.manifest)
    code = Code(assemble(targets.BY_NAME[described.paths[0].target].architecture, text))
    (row,) = (
        row
        for row in secrets.rows(described, secrets.constant_time(described, code))
        if row.check == "wiping"
    )
    assert row.result == ("FAIL" if row.problems else "pass")
    return "\n".join(row.problems)


DAMAGE = {
    "x86-64": [
        (r"\txorps\t%xmm3, %xmm3\n(?=\txorps\t%xmm4)", "", "in zmm3"),
        (r"\txorl\t%edx, %edx\n(?=\txorl\t%esi)", "", "in rdx"),
        (r"\tmovups\t%xmm0, 32\(%rsp\)\n(?=\tmovups\t%xmm0, 16)", "", "on the stack"),
        (
            r"leaq\t-\d+(\(%rsp\), %r11\n\txorps(?:.*\n)+?\tleaq\t)\d+(?=\(%rsp\), %rsp)",
            r"leaq\t-256\g<1>256",
            "on the stack",
        ),
        (r"(%r11\n)\txorps\t%xmm0, %xmm0\n", r"\1\tmovups -64(%rsp), %xmm0\n", "on the stack"),
    ],
    "avx2": [(r"\tvzeroall\n", "\tvzeroupper\n", "in zmm1")],
    "avx512-ifma": [
        (r"\tvpxord\t%xmm17, %xmm17, %xmm17\n(?=\tvpxord\t%xmm18)", "", "in zmm17"),
        (
            r"\tkxorw\t%k1, %k1, %k1\n",
            "\tkmovw -64(%rsp), %k1\n",
            "in k1",
        ),
    ],
    "aarch64": [
        (r"\tmovi\tv17.2d, #0+\n(?=\tmovi\tv18)", "", "in v17"),
        (r"\tmov\tx11, #0.*\n(?=\tmov\tx12)", "", "in x11"),
        (r"\tstp\txzr, xzr, \[sp, #32\]\n(?=\tstp\txzr, xzr, \[sp, #16\])", "", "on the stack"),
    ],
}


@pytest.mark.parametrize("target", DAMAGE)
def test_the_check_fails_a_wiper_that_misses_something(target):
    built = compile_only(ONLY, curve="Curve25519", name="k", target=target, emit=["asm"])
    text = built.files["k.s"].decode()
    assert wiping_problems(built, text) == ""
    for pattern, replacement, problem in DAMAGE[target]:
        damaged, count = re.subn(pattern, replacement, text)
        assert count and problem in wiping_problems(built, damaged), pattern


@kernel
def large(x: Element, s: Annotated[Secret, 16]) -> Element:
    table = Array.elements(600_000)
    each(9, lambda i: table.__setitem__(i, x))
    return table.part(0, 9)[s]


@pytest.mark.parametrize("target", ["avx2", "aarch64"])
def test_a_frame_of_many_pages_is_wiped(target):
    built = compile_only({"large"}, kernels=[large], field=2**127 - 1, name="k", target=target, emit=["asm"])
    assert built.manifest["functions"]["large"]["stack_bytes"] > 2**23
    assert wiping_problems(built, built.files["k.s"].decode()) == ""


def test_arguments_that_are_pushed_count_towards_the_depth():
    @function
    def reverse(values):
        return tuple(value**2 for value in reversed(values))

    @kernel
    def wide(x: Element, s: Annotated[Secret, 8]) -> Element:
        values = reverse(tuple(x + i for i in range(60)))
        return sum(values[1:], values[0])

    built = compile_only({"wide"}, kernels=[wide], field=2**127 - 1, name="k", target="avx2", emit=["asm"])
    assert wiping_problems(built, built.files["k.s"].decode()) == ""
