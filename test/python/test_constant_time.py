"""The static constant-time check, on planted leaks and on their harmless twins."""

import json
import re
import subprocess

import pytest
from harness import NATIVE, compile_only
from pmns.abi.manifest import Manifest
from pmns.check import effects, timing
from pmns.check.code import Code
from pmns.check.secrets import constant_time
from pmns.check.state import SECRET
from pmns.check.taint import Analysis
from pmns.cli import main

KINDS = ("element", "element", "size", "mask")
"""Of f's parameters: rdi, rsi, rdx, ecx, or x0, x1, x2, w3."""

BRANCH, ADDRESS, MASK, LATENCY = "branch depends", "address depends", "mask of the memory", "variable latency"
UNKNOWN = "is not known to the check"

# In each, `>` marks the instruction to blame. `{a|b}` is a in the leak, and b in a twin that must pass.
X86_LEAKS = {
    "branch": (BRANCH, "mov rax, {[rsi]|rdx}; test rax, rax; >je 1f; nop; 1:"),
    "branch on a mask argument": (BRANCH, "cmp {ecx|edx}, 0; >jne 1f; 1:"),
    "branch on a stale register": (BRANCH, "test {rbx, rbx|rsi, rsi}; >js 1f; 1:"),
    "loop count": (BRANCH, "mov rax, {[rsi]|rdx}; 1: dec rax; >jne 1b"),
    "second iteration": (BRANCH, "xor eax, eax; 1: test eax, eax; >jne 2f; mov eax, {[rsi]|edx}; jmp 1b; 2:"),
    "index": (ADDRESS, "movzx eax, {byte ptr [rsi]|dl}; lea r8, [rip + table]; >mov rax, [r8 + 8*rax]"),
    "index of a store": (ADDRESS, "mov rax, {[rsi]|rdx}; >mov [rdi + rax], rdx"),
    "index from a table": (
        ADDRESS,
        "lea r8, {[rsi]|[rip + table]}; mov eax, [r8 + 4*rdx]; >mov al, [rdi + rax]",
    ),
    "bit offset": (ADDRESS, "mov rax, {[rsi]|rdx}; >bt [rdi], rax"),
    "chosen pointer": (ADDRESS, "test {ecx, ecx|edx, edx}; cmove rdi, rsi; >mov rax, [rdi]"),
    "gather": (
        ADDRESS,
        "vpbroadcastq zmm1, {[rsi]|rdx}; kxnorw k1, k2, k2; >vpgatherqq zmm0 {k1}, [rdi + 8*zmm1]",
    ),
    "load mask": (MASK, "kmovw k1, {ecx|edx}; >vmovdqu64 zmm0 {k1} {z}, [rsi]"),
    "store mask": (MASK, "kmovw k1, {ecx|edx}; knotw k2, k1; >vmovdqu64 [rdi] {k2}, zmm0"),
    "low byte of a mask": (
        MASK,
        "mov eax, ecx; mov al, {cl|dl}; kmovd k1, eax; kmovw [rsp - 2], k1; kmovw k2, [rsp - 2];"
        ">vpexpandq zmm0 {k2} {z}, [rsi]",
    ),
    "second byte of a mask": (
        MASK,
        "mov eax, {ecx|edx}; mov al, 7; kmovd k1, eax; kmovw [rsp - 2], k1; kmovw k2, [rsp - 2];"
        ">vpexpandd zmm0 {k2} {z}, [rsi]",
    ),
    "low word of a mask": (
        MASK,
        "mov eax, ecx; mov ax, {cx|-32768}; kmovd k1, eax; kmovw [rsp - 2], k1; kmovw k2, [rsp - 2];"
        ">vpblendmd zmm0 {k2}, zmm1, [rsi]",
    ),
    "third byte of a mask": (
        MASK,
        "mov eax, {ecx|edx}; mov ax, 7; kmovd k1, eax; >vpblendmw zmm0 {k1}, zmm1, [rsi]",
    ),
    **{
        f"low word after {write.split()[0]} {n}": (
            MASK,
            f"mov ax, 7; {write}; kmovd k1, eax; >vpblendmd zmm0 {{k1}}, zmm1, [rsi]",
        )
        for n, write in enumerate(
            (
                "mov al, {cl|dl}",
                "mov ah, {cl|dl}",
                "mov eax, {ecx|edx}",
                "mov rax, {[rsi]|rsi}",
                "lea rax, [{rcx|rdx} + 1]",
                "push {rcx|rdx}; pop rax",
                "imul eax, {ecx|edx}, 3",
                "add ax, {cx|dx}",
            )
        )
    },
    "mask from IFMA": (
        MASK,
        "vpxor xmm0, xmm0, xmm0; vpbroadcastq zmm1, rdx; vpmadd52luq zmm0, zmm1, {[rsi]|zmm1};"
        "vptestmq k1, zmm0, zmm0; >vpaddq zmm2 {k1}, zmm1, [rdi]",
    ),
    "IFMA accumulator": (
        BRANCH,
        "vpbroadcastq zmm0, {[rsi]|rdx}; vpbroadcastq zmm1, rdx; vpmadd52huq zmm0, zmm1, zmm1;"
        "vpmovq2m k0, zmm0; kortestb k0, k0; >je 1f; 1:",
    ),
    "merged lanes": (
        BRANCH,
        "vmovdqu64 zmm0, [rsi]; kmovw k1, edx; vpbroadcastq zmm0 {k1} {|{z}}, rdx;"
        "vptest ymm0, ymm0; >je 1f; 1:",
    ),
    "AVX2 load mask": (MASK, "vmovq xmm1, {rcx|rdx}; >vpmaskmovq ymm0, ymm1, [rsi]"),
    "AVX2 gather mask": (
        MASK,
        "vpxor xmm2, xmm2, xmm2; vmovq xmm1, {rcx|rdx}; >vpgatherqq ymm0, [rsi + ymm2], ymm1",
    ),
    "spill": (
        BRANCH,
        "mov rax, [rsi]; push rax; push rdx; cmp qword ptr [rsp + {8|0}], 0; >je 1f; 1: add rsp, 16",
    ),
    "spill of a vector": (
        ADDRESS,
        "mov [rsp - 16], rdx; vmovdqu ymm0, [rsi]; vmovdqu [rsp - {40|48}], ymm0; mov rax, [rsp - 16];"
        ">mov al, [rdi + rax]",
    ),
    "spill of a mask": (
        MASK,
        "kmovw k1, {ecx|edx}; kmovw [rsp - 2], k1; kmovw k2, [rsp - 2]; >vmovups zmm0 {k2}, [rsi]",
    ),
    "spill of a byte": (
        BRANCH,
        "mov [rsp - 8], rdx; mov [rsp - {5|4}], cl; cmp dword ptr [rsp - 8], 1; >jb 1f; 1:",
    ),
    "spill on one side": (
        BRANCH,
        "mov [rsp - 8], rdx; test rdx, rdx; je 1f; mov [rsp - 8], {rcx|rsi};"
        "1: cmp qword ptr [rsp - 8], 0; >jl 2f; 2:",
    ),
    "spill through a pointer": (
        BRANCH,
        "push rdx; lea rax, [rsp - 8]; mov [rax + {8|0}], rcx; pop rax; test rax, rax; >je 1f; 1:",
    ),
    "spill in an aligned frame": (
        BRANCH,
        "push rbp; mov rbp, rsp; and rsp, -64; sub rsp, 64; mov [rsp], {rcx|rdx}; cmp dword ptr [rsp], 0;"
        ">je 1f; 1: leave",
    ),
    "array after an indexed store": (
        BRANCH,
        "mov qword ptr [rsp - {16|8}], 0; mov [rsp + 8*rdx - 32], rcx;"
        "cmp qword ptr [rsp - {16|8}], 0; >je 1f; 1:",
    ),
    "counter in an array": (
        BRANCH,
        "mov [rsp - {24|40}], rdx; mov [rsp + 8*rdx - 32], rcx; cmp qword ptr [rsp - {24|40}], 0; >je 1f; 1:",
    ),
    "array that is not listed": ("outside the arrays", ">mov [{rsp|rdi} + 8*rdx - 32], rcx"),
    "carry past inc": (BRANCH, "add {rcx|rsi}, 1; inc rdx; >jc 1f; 1:"),
    "carry chains": (BRANCH, "xor eax, eax; adcx rax, [rsi]; adox rdx, rdx; >{jc|jo} 1f; 1:"),
    "flags past a shift": (BRANCH, "cmp ecx, 0; mov ecx, edx; shl rdx, {cl|1}; >je 1f; 1:"),
    "count in a low byte": (
        ADDRESS,
        "mov r8, rcx; mov r8b, {cl|63}; bzhi rax, rdx, r8; >mov al, [rdi + rax]",
    ),
    "count that is also shifted": (
        ADDRESS,
        "mov r8, rcx; mov r8b, 3; shrx rax, {r8|rdx}, r8; >mov al, [rdi + rax]",
    ),
    "borrow": (ADDRESS, "cmp {ecx|edx}, 1; sbb rax, rax; >mov al, [rdi + rax]"),
    "upper bytes": (ADDRESS, "mov rax, [rsi]; mov al, dl; {nop|movzx eax, al}; >mov al, [rdi + rax]"),
    "upper lanes": (
        BRANCH,
        "vmovdqu ymm0, [rsi]; {pxor xmm0, xmm0|vpxor xmm0, xmm0, xmm0}; vptest ymm0, ymm0; >je 1f; 1:",
    ),
    "vzeroupper": (BRANCH, "vmovq xmm0, rcx; {vzeroupper|vzeroall}; ptest xmm0, xmm0; >je 1f; 1:"),
    "high product": (ADDRESS, "mov rax, {rcx|rsi}; mul rdx; >mov al, [rdx]"),
    "implicit factor": (ADDRESS, "mov rdx, {rcx|rsi}; mulx rax, r8, rdi; >mov al, [r8]"),
    "division": (LATENCY, "mov rax, {[rsi]|rsi}; xor edx, edx; >div rdi"),
    "divisor": (LATENCY, "mov rax, rsi; >idiv {qword ptr [rsi]|rdi}"),
    "square root": (LATENCY, "vmovq xmm0, {rcx|rdx}; >vsqrtpd zmm0, zmm0"),
    "in a callee": (BRANCH, "mov rdi, {[rsi]|rdx}; call g; ret; FUNCTION g; test rdi, rdi; >je 1f; 1:"),
    "in a tail call": (ADDRESS, "mov rdi, {[rsi]|rsi}; jmp g; FUNCTION g; >mov rax, [rdi]"),
    "from a callee": (BRANCH, "call g; test eax, eax; >je 1f; 1: ret; FUNCTION g; mov eax, {[rsi]|edx}"),
    "stack argument": (
        BRANCH,
        "push {rcx|7}; call g; pop rax; ret; FUNCTION g; cmp qword ptr [rsp + 8], 0; >je 1f; 1:",
    ),
    "written by a callee": (
        BRANCH,
        "push rdx; push rdx; mov rdi, rsp; call g; pop r8; pop rax; cmp {r8|rax}, 0; >je 1f; 1: ret;"
        "FUNCTION g; mov [rdi], rcx",
    ),
    "clobbered by a callee": (
        BRANCH,
        "mov rbx, rdx; call g; test bl, bl; >je 1f; 1: ret; FUNCTION g; push rbx; mov rbx, [rsi];"
        "pop {rax|rbx}",
    ),
    "global": ("own data", ">mov [rip + variable], {ecx|edx}"),
    "unknown": (UNKNOWN, ">{rdtsc|nop}"),
    "string instruction": (UNKNOWN, ">{rep movsb|nop}"),
    "indirect jump": ("computed", ">jmp {rdx|1f}; 1:"),
    "library call": ("no function of this object", ">call {memcpy|g}; ret; FUNCTION g"),
    "recursion": ("recursive", ">call {f|g}; ret; FUNCTION g"),
    "return address": ("return address", "mov [rsp - {0|8}], rcx; >ret"),
}
ARM_LEAKS = {
    "branch": (BRANCH, "{ldr x8, [x1]|mov x8, x2}; >cbz x8, 1f; 1:"),
    "flags": (BRANCH, "cmp {w3|w2}, 0; ccmp x2, 1, 0, eq; >b.lo 1f; 1:"),
    "bit test": (BRANCH, "adds x8, {x3|x2}, x2; adc x9, x2, xzr; >tbnz w9, 0, 1f; 1:"),
    "index": (
        ADDRESS,
        "{ldrb w8, [x1]|mov w8, w2}; adrp x9, table; add x9, x9, :lo12:table; >ldr x0, [x9, x8, lsl 3]",
    ),
    "index from a table": (
        ADDRESS,
        "{mov x9, x1|adrp x9, table}; ldrsw x8, [x9, x2, lsl 2]; >ldr q0, [x0, x8]",
    ),
    "chosen pointer": (ADDRESS, "cmp {w3|w2}, 0; csel x8, x0, x1, eq; >ldp q0, q1, [x8]"),
    "post-index": (ADDRESS, "ld1 {v0.2d}, [x0], {x3|x2}; >str q0, [x0]"),
    "saved flags": (BRANCH, "cmp {x3|x2}, 0; mrs x8, NZCV; cmp x2, 0; msr NZCV, x8; >b.eq 1f; 1:"),
    "kept bits": (BRANCH, "mov x8, {x3|x2}; movk x8, 1; bfi x8, x2, 8, 8; >cbz x8, 1f; 1:"),
    "lane": (BRANCH, "dup v0.2d, {x3|x2}; mov v0.d[1], x2; fmov x8, d0; >cbz x8, 1f; 1:"),
    "accumulator": (
        BRANCH,
        "dup v0.2d, {x3|x2}; movi v1.2s, 1; umlal v0.2d, v1.2s, v1.2s; mov x8, v0.d[1]; >cbz x8, 1f; 1:",
    ),
    "register list": (
        BRANCH,
        "movi v2.2d, 0; ld2 {v{1|0}.2d, v{2|1}.2d}, [x1]; fmov x8, d2; >cbz x8, 1f; 1:",
    ),
    "spill": (BRANCH, "stp x2, x3, [sp, -16]!; ldp {x9, x8|x8, x9}, [sp], 16; >cbz x8, 1f; 1:"),
    "spill of a vector": (
        ADDRESS,
        "sub sp, sp, 32; str x0, [sp, 24]; ldr q0, [x1]; str q0, [sp, {16|0}]; ldr x8, [sp, 24];"
        ">str x2, [x8]; add sp, sp, 32",
    ),
    "division": (LATENCY, ">udiv x8, {x3|x1}, x2"),
    "in a callee": (
        BRANCH,
        "str x30, [sp, -16]!; mov x0, {x3|x2}; bl g; ldr x30, [sp], 16; ret; FUNCTION g; >cbz x0, 1f; 1:",
    ),
    "unknown": (UNKNOWN, ">{mrs x0, cntvct_el0|nop}"),
    "scalable vectors": (UNKNOWN, ">add {z0.d, z0.d, z0.d|v0.2d, v0.2d, v0.2d}"),
    "return address": ("return address", "mov {x30|x8}, x3; >ret"),
}
ARRAYS = {
    "array after an indexed store": {"f": [(-32, -8)]},
    "counter in an array": {"f": [(-32, -8)]},
    "written by a callee": {"f": [(-16, -8)]},
}
PREAMBLES = {"x86_64": ".intel_syntax noprefix", "aarch64": ".arch armv8-a+sve"}
TRIPLES = {"linux": "linux-gnu", "macos": "apple-macos", "windows": "pc-windows-msvc"}


def assemble(architecture, text, os="linux"):
    command = ["llvm-mc-19", f"-triple={architecture}-{TRIPLES[os]}", "-filetype=obj"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def function_f(architecture, body, side=0):
    """An object whose function f has this body. The marked instruction is at the global label `blamed`."""
    body = re.sub(r"\{([^{}|]*)\|((?:[^{}]|\{z\})*)\}", lambda choice: choice[side + 1], body)
    lines = [PREAMBLES[architecture], ".globl f"]
    for part in f"f;{body}".split("FUNCTION "):
        name, _, code = part.partition(";")
        lines += [f".type {name}, @function", f"{name}:", *code.replace(">", "blamed:").split(";"), "ret"]
        lines.append(f".size {name}, . - {name}")
    lines += [".section .rodata", "table: .zero 64", ".bss", "variable: .zero 8", ""]
    return assemble(architecture, "\n".join(lines))


@pytest.mark.parametrize(
    ("architecture", "name"), [*(("x86_64", n) for n in X86_LEAKS), *(("aarch64", n) for n in ARM_LEAKS)]
)
def test_a_planted_leak_is_named_and_its_twin_passes(architecture, name):
    problem, body = (X86_LEAKS if architecture == "x86_64" else ARM_LEAKS)[name]
    leaky, twin = (function_f(architecture, body, side) for side in (0, 1))
    assert timing.check(Code(twin), {"f": KINDS}, ARRAYS.get(name, {})).problems == []
    listing = subprocess.run(
        ["llvm-nm-19", "-"], input=leaky, capture_output=True, check=True
    ).stdout.decode()
    symbols = {line.split()[-1]: int(line[:16], 16) for line in listing.splitlines() if line[0] != " "}
    home = "g" if symbols["blamed"] >= symbols.get("g", 1 << 32) else "f"
    (found,) = timing.check(Code(leaky), {"f": KINDS}, ARRAYS.get(name, {})).problems
    assert found.startswith(f"{home}+{symbols['blamed'] - symbols[home]:#x}: `") and problem in found


def test_exports_exemptions_and_floating_point():
    code = Code(function_f("x86_64", "addsd xmm0, xmm0; ret; FUNCTION g_vartime; .globl g_vartime; div rcx"))
    both = {"f": KINDS, "g_vartime": KINDS}
    assert timing.check(code, both, {})[:4] == ([], 1, 3, ["g_vartime"])
    assert (
        "`addsd xmm0, xmm0`: floating-point" in timing.check(code, both, {}, floating_point=False).problems[0]
    )
    assert timing.check(code, {"f": KINDS, "h": KINDS}, {}).problems == [
        "h is not in the object",
        "g_vartime is exported, but not in the manifest",
    ]


def test_parameters_on_the_stack():
    code = Code(function_f("x86_64", "mov rax, [rsp + 16]; mov rax, [rax]"))
    assert timing.check(code, {"f": ["element"] * 8}, {}).problems == []
    assert len(timing.check(code, {"f": ["element"] * 7 + ["mask"]}, {}).problems) == 1


@pytest.mark.parametrize(
    ("target", "anchor", "plant", "problem"),
    [
        ("x86-64", r"\tmulq\t.*", "testq %rdx, %rdx\nje 1f\n1:", f"`je 0`: the {BRANCH}"),
        (
            "avx512-ifma",
            r"\tvpmadd52luq\t.*, (%zmm\d+)",
            "vpmovq2m \\1, %k7\nvmovups (%rsp), %zmm31 {%k7}",
            MASK,
        ),
        ("aarch64", r"\tumulh\t(x\d+).*", "udiv xzr, \\1, \\1", LATENCY),
    ],
)
def test_the_command_fails_on_a_leak_in_compiled_code(tmp_path, capsys, target, anchor, plant, problem):
    only = {"from_bytes", "to_bytes", "mul"}
    compile_only(only, field="P-256", name="f", target=target, representation="mont", emit=["asm"]).write(
        tmp_path
    )
    assert main(["check", str(tmp_path)]) == 0
    text = (tmp_path / "f.s").read_text()
    planted = re.sub(anchor, lambda line: line[0] + "\n" + line.expand(plant), text)
    (tmp_path / "f.o").write_bytes(assemble("aarch64" if target == "aarch64" else "x86_64", planted))
    assert main(["check", str(tmp_path)]) == 1
    assert problem in capsys.readouterr().out


@pytest.mark.parametrize("target", ["avx2", "aarch64"])
def test_secrets_reach_the_statuses_of_compiled_code(target):
    """A check that lost track of secrets on the way would pass everything."""
    names = ("from_bytes", "sqrt", "equal", "scalarmult", "scalarmult_batch")
    built = compile_only(names, curve="brainpoolP160r1", name="f", target=target)
    code = Code(built.files["f.o"])
    analysis, result = Analysis(code, built.manifest["frame_arrays"]), effects.FIRST_REGISTER
    exported = [function for function in code.functions if function.exported]
    assert len(exported) == 8 and all(dict(analysis.summary(f).results)[result] is SECRET for f in exported)
    assert constant_time(Manifest.from_json(json.loads(built.files["f.json"])), code).problems == []


def memcheck(directory, content, signatures, preface=""):
    """valgrind's errors when each function runs on undefined memory and masks."""
    arguments = {"size": "9", "mask": "*(int *)memory[0]"}
    lines = ["#include <valgrind/memcheck.h>", "static long memory[16][8192];", "int main(void) {", preface]
    for name, kinds in signatures.items():
        given = ", ".join(arguments.get(kind, f"memory[{i}]") for i, kind in enumerate(kinds))
        types = ", ".join({"size": "long", "mask": "int"}.get(kind, "void *") for kind in kinds)
        lines += [
            f"void {name}({types});",
            "VALGRIND_MAKE_MEM_UNDEFINED(memory, sizeof memory);",
            f"{name}({given});",
        ]
    (directory / "main.c").write_text("\n".join([*lines, "}"]))
    (directory / "code.o").write_bytes(content)
    subprocess.run(["cc", "-z", "noexecstack", "main.c", "code.o"], cwd=directory, check=True)
    done = subprocess.run(
        ["valgrind", "-q", "./a.out"], cwd=directory, capture_output=True, text=True, check=True
    )
    return done.stderr


needs_avx2 = pytest.mark.skipif("avx2" not in NATIVE, reason="needs an x86-64 CPU with AVX2")


@needs_avx2
@pytest.mark.parametrize("name", ["branch", "index", "spill"])
def test_valgrind_sees_the_planted_leaks(tmp_path, name):
    leaky, twin = (function_f("x86_64", X86_LEAKS[name][1] + "; mov [rdi], rax", side) for side in (0, 1))
    assert "uninitialised value" in memcheck(tmp_path, leaky, {"f": KINDS})
    assert memcheck(tmp_path, twin, {"f": KINDS}) == ""


@needs_avx2
@pytest.mark.parametrize(
    ("curve", "representation", "features"),
    [
        ("brainpoolP160r1", "auto", []),
        *(
            pytest.param(curve, representation, [feature], marks=pytest.mark.sweep)
            for curve, feature in (("P-256", "ecdsa"), ("JubJub", "group"), ("Curve25519", "group"))
            for representation in ("pmns", "mont")
        ),
    ],
)
def test_valgrind_agrees_on_the_baseline_and_avx2_paths(tmp_path, curve, representation, features):
    built = compile_only(curve=curve, name="f", representation=representation, features=features)
    described, content = Manifest.from_json(json.loads(built.files["f.json"])), built.files["f.o"]
    assert constant_time(described, Code(content)).problems == []
    signatures = {
        f"f_{name}": [parameter.kind for parameter in entry.parameters]
        for name, entry in described.functions.items()
        if not name.endswith(timing.EXEMPT_SUFFIX)
    }
    for path in (0, 1):
        assert memcheck(tmp_path, content, signatures, f"void f_force_path(int); f_force_path({path});") == ""


@needs_avx2
def test_valgrind_agrees_on_signing(tmp_path):
    """The key, the nonce and the digest are all undefined."""
    built = compile_only({"ecdsa_sign"}, curve="brainpoolP160r1", features=["ecdsa"], name="f", target="avx2")
    kinds = [each["kind"] for each in built.manifest["functions"]["ecdsa_sign"]["parameters"]]
    assert memcheck(tmp_path, built.files["f.o"], {"f_ecdsa_sign": kinds}) == ""
