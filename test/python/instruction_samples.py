"""Functions that each run one instruction between loading and storing the machine's state.

Every mnemonic that the prover knows is tried with many shapes of operands, and the assembler picks those
that exist. A function takes (out, in). The words of `in` from DOUBLES on are doubles.
"""

import re
import subprocess
from itertools import product

from pmns.prove.machine import aarch64, neon, x86_64, x86_vectors

WORDS, DOUBLES, OUT_BYTES = 72, 40, 320
_TABLE = ".section .rodata\n.balign 64\ntable: .quad 3, 0x100000046, 0, 63, 0x500000009, 14, 1, 0xfc\n.text\n"


def _assembles(triple, preface, snippets):
    """Those that the assembler takes."""
    command = ["llvm-mc-19", f"-triple={triple}", "-show-encoding"]
    done = subprocess.run(command, input="\n".join([preface, *snippets]), capture_output=True, text=True)
    assert done.returncode in (0, 1)
    refused = {int(line) - 2 for line in re.findall(r"<stdin>:(\d+):\d+: error", done.stderr)}
    return [snippet for index, snippet in enumerate(snippets) if index not in refused]


def _x86_scalar():
    places = [("rax", "rdx"), ("eax", "edx"), ("ax", "dx"), ("al", "dl"), ("ah", "dl"), ("rax", "rax")]
    places += [
        ("rax", "qword ptr [rsi + 3]"),
        ("dword ptr [rdi + 258]", "edx"),
        ("rax", "edx"),
        ("eax", "dh"),
    ]
    shapes = ["", *(x for x, _ in places[:4]), *(f"{x}, {y}" for x, y in places)]
    shapes += [f"{x}, {n}" for x in ("rax", "eax", "al") for n in (1, 13, -5, 37, 0)]
    shapes += [f"{x}, {y}, {z}" for x, y in places[:2] for z in (7, -3, "r8", "r8d", "r9", "r9d")]
    shapes += ["rax, rax, r8", "rax, [rdx + 4*r8 - 9]", "eax, [rdx + r8]", "rax, 0xfedcba9876543210"]
    special = ("push", "pop", "ret", "call", "j")
    found = [f"{name} {shape}" for name in x86_64.MODELS if not name.startswith(special) for shape in shapes]
    found += [f"mov cl, {n}; {name} rax, cl" for name in ("shl", "shr", "sar", "rol") for n in (0, 77)]
    pairs = [(5, 7), (7, 5), (5, 5), (-1, 1), (1, -1), (-(2**63), 1)]
    jumps = [name for name in x86_64.MODELS if name.startswith("j")]
    found += [f"mov rcx, {x}; cmp rcx, {y}; {name} 1f; not rax; 1:" for name in jumps for x, y in pairs]
    return [*found, "push rax; push -3; pop rdx; pop rcx", "call 1f; jmp 2f; 1: not rax; ret; 2:"]


def _vector_shapes(size, first):
    """Registers from `first` on hold operands of one kind, and register 3 holds constants."""
    a, b, c, known = (f"{size}mm{n}" for n in (first, first + 1, first + 2, 3))
    address, memory = f"ptr [rsi + {256 + 64 * first}]", f"{size}mmword"
    sources = [c, known, f"xmm{first + 2}", f"ymm{first + 2}", "rdx", "edx", "k1", "xmm3"]
    sources += [f"{width} {address}" for width in (memory, "ymmword", "xmmword", "qword", "dword", "word")]
    sources += [f"qword {address}{{1to{2 << 'xyz'.index(size)}}}"]
    targets = [
        f"{a} {{k1}}",
        f"{a} {{k2}} {{z}}",
        "k1",
        "k1 {k2}",
        "rax",
        "eax",
        f"xmm{first}",
        f"ymm{first}",
    ]
    targets += [f"{memory} ptr [rdi + 256]", "qword ptr [rdi + 256]"]
    pairs = [(a, source) for source in sources] + [(to, c) for to in targets]
    shapes = [shape for to, source in pairs for shape in ([to, source], [to, b, source])]
    shapes += [
        [*shape, n]
        for shape in shapes
        for n in ((1, 8, 0x9C, 0x36) if shape[:: len(shape) - 1] == [a, c] else (1,))
    ]
    return [*shapes, [a, known, c], [known, b, c], [a, b, c, b], [a, 8], [a, 37]]


def _x86_vector():
    found = []
    for name, model in x86_vectors.MODELS.items():
        first, count = 4 * name.endswith(("pd", "sd", "pd2qq")), 1 + model.sources - model.accumulates
        for size in "xyz":
            for shape in _vector_shapes(size, first):
                text = ", ".join(map(str, shape)) + "; vmovdqu ymm0, ymm3" * (shape[0][1:] == "mm3")
                found += [f"{name} {text}"] * (len(shape) == count)
                found += [f"{name[1:]} {text}"] * (
                    size == "x" and len(shape) in (count, count - 1) and "{" not in text
                )
    found += [f"vpternlogq zmm0, zmm1, zmm2, {table}" for table in range(256)]
    for v, name in product(("", "v"), ("movsd", "movlps", "movlpd", "movhps", "movhpd")):
        found += [f"{v}{name} xmm4, qword ptr [rsi + 512]", f"{v}{name} qword ptr [rdi + 256], xmm5"]
    return [*dict.fromkeys(found), "vzeroupper", "kmovb k1, edx", "kmovw k1, edx", "kmovd k1, edx"]


def _x86_function(snippet, wide):
    v, move = ("zmm", "vmovdqu64") if wide else ("ymm", "vmovdqu")
    lines = [f"mov {name}, [rsi + {8 * i}]" for i, name in enumerate(("rax", "rcx", "rdx", "r8", "r10"))]
    lines += [f"{move} {v}{n}, [rsi + {64 * (n + 1)}]" for n in (0, 1, 2, 4, 5, 6)]
    lines += [f"{move} {v}3, [rip + table]", "mov r9d, 0x1a0d", "mov r11d, 0x5a6d"]
    lines += ["kmovw k1, r10d", "kmovw k2, r11d"] * wide
    lines += ["movabs r11, 0x3f40000000000000", "vmovq xmm7, r11", f"vbroadcastsd {v}7, xmm7"]
    lines += [f"vmulpd {v}6, {v}6, {v}7", f"{move} [rdi + 256], {v}1", "add r10, [rsi + 40]", snippet]
    lines += [f"set{flag} [rdi + {32 + i}]" for i, flag in enumerate(("b", "e", "s", "o", "l"))]
    lines += [f"mov [rdi + {8 * i}], {name}" for i, name in enumerate(("rax", "rcx", "rdx", "r8"))]
    lines += [f"{move} [rdi + 64], {v}0", f"{move} [rdi + 128], {v}4"]
    lines += ["vpmovm2d zmm1, k1", "vmovdqu64 [rdi + 192], zmm1"] * wide
    return [*lines, "ret"]


def _aarch64():
    shapes, conditional = [], []
    for r in "xw":
        a, b, c = (f"{r}{n}" for n in (2, 3, 4))
        seconds = [c, "#13", "#0xff0", "#1, lsl #12", "#-6", "w4, sxtw", "w4, uxtb #2", f"{r}zr", f"{r}7"]
        seconds += [f"{c}, {kind} #9" for kind in ("lsl", "lsr", "asr")]
        shapes += [f"{a}, {middle}{second}" for middle in ("", f"{b}, ") for second in seconds]
        shapes += [f"{a}, {b}, {rest}" for rest in (f"{c}, {r}5", f"{c}, #21", "#5, #19", "#0, #8")]
        conditional += [
            f"{a}, {middle}{name}" for middle in ("", f"{b}, ", f"{b}, {c}, ") for name in aarch64._BY_NAME
        ]
    shapes += ["", "c", "x2, w3", "x2, w3, w4", "x2, w3, w4, x5", "x2, #0x1234, lsl #32"]
    special = ("b", "bl", "ret", "cbz", "cbnz", "adrp", "paciasp", "autiasp", "pacibsp", "autibsp")
    found = [
        f"{name} {shape}"
        for name in aarch64.MODELS
        if name not in special and "." not in name
        for shape in shapes
    ]
    found += [
        f"{name} {shape}"
        for name in aarch64.MODELS
        if name.startswith(("cs", "ci", "cn"))
        for shape in conditional
    ]
    jumps = [name for name in aarch64.MODELS if name.startswith("b.")] + ["b", "cbz x2,", "cbnz w2,"]
    pairs = [(5, 7), (7, 5), (0, 0), (-1, 1), (1, -1), (-(2**63), 1)]
    found += [f"mov x2, #{x}; cmp x2, #{y}; {name} 1f; mvn x3, x3; 1:" for name in jumps for x, y in pairs]
    found += [
        f"paci{key}sp; mov x9, x30; bl 1f; b 2f; 1: mvn x3, x3; ret; 2: mov x30, x9; auti{key}sp"
        for key in "ab"
    ]
    found += ["adrp x9, table + 8; ldr x2, [x9, :lo12:table + 8]"]
    held = [*(f"{r}2" for r in "xw"), *(f"{r}0" for r in "sdq"), "{ v0.2d }", "{ v0.2s }", "{ v0.s }[1]"]
    held += [f"{r}2, {r}3" for r in "xw"] + [f"{r}0, {r}4" for r in "sdq"]
    for name, registers, address in product(
        aarch64.MEMORY, held, ("[x9]", "[x9, #16]!", "[x9], #16", "[x9, #-3]", "[x9, x8]")
    ):
        base = "x1" if name.startswith("ld") else "x0"
        found.append(f"add x9, {base}, #272; mov x10, x9; {name} {registers}, {address}; sub x5, x9, x10")
    return found + _neon()


def _neon():
    shapes = []
    narrow = {"2d": ("2s", "4s"), "4s": ("4h", "8h")}
    for first, lanes in product((0, 4), ("2d", "4s", "2s", "16b", "8b")):
        a, b, c = (f"v{first + n}" for n in range(3))
        for x, y, z in [
            (lanes,) * 3,
            *(
                each
                for half in narrow.get(lanes, ())
                for each in ((lanes, half, half), (lanes, lanes, half), (half, lanes, lanes))
            ),
        ]:
            lasts = [f"{c}.{z}", f"{c}.{z[-1]}[1]", f"v3.{z}", "#0", "#9", "#16", "#32"]
            shapes += [f"{a}.{x}, {b}.{y}", *(f"{a}.{x}, {b}.{y}, {last}" for last in lasts)]
        shapes += [
            f"{a}.{lanes}, {x}"
            for x in ("x3", "w3", f"{b}.{lanes[-1]}[1]", "#-2.5", "#0xff00ff0000ffff00", "#9")
        ]
        shapes += [f"{a}.{lanes}, #77, {kind} #8" for kind in ("lsl", "msl")]
        shapes += [f"{a}.{lanes}, {b}.{lanes}, {c}.{lanes}, #{n}" for n in (4, 8)]
        shapes += [f"{a}.d[1], x3", f"{a}.s[2], w3", f"{a}.s[1], {b}.s[3]", f"x2, {b}.d[1]", f"x2, {b}.s[1]"]
        shapes += [f"w2, {b}.s[3]", f"d{first}, x3", f"x2, d{first}", f"s{first}, w3", f"d{first}, {b}.2d"]
        shapes += [f"d{first}, d{first + 1}", f"d{first}, d{first + 1}, d{first + 2}", f"d{first}, {b}.d[1]"]
    names = [*neon.MODELS, *neon.SHUFFLES, "movi", "mvni", "umov", "smov"]
    return [f"{name} {shape}" for name in names for shape in dict.fromkeys(shapes)]


def _aarch64_function(snippet):
    lines = [
        "ldp x2, x3, [x1]",
        "ldp x4, x5, [x1, #16]",
        "ldp x9, x10, [x1, #32]",
        "mov x7, #77",
        "mov x8, #8",
    ]
    lines += [f"ldr q{n}, [x1, #{64 * (n + 1)}]" for n in (0, 1, 2, 4, 5, 6)]
    lines += ["adrp x11, table", "add x11, x11, :lo12:table", "ldr q3, [x11, #48]", "fmov v7.2d, #0.125"]
    lines += ["fmul v5.2d, v5.2d, v7.2d", "stp q1, q2, [x0, #256]", "stp q2, q1, [x0, #288]"]
    lines += ["adds x9, x9, x10", snippet, "stp x2, x3, [x0]", "stp x4, x5, [x0, #16]"]
    for i, condition in enumerate(("hs", "eq", "mi", "vs", "lt")):
        lines += [f"cset w9, {condition}", f"strb w9, [x0, #{32 + i}]"]
    return [*lines, "str q0, [x0, #64]", "str q4, [x0, #128]", "ret"]


def snippets(group):
    """The groups are "x86-64", "avx512", which needs the EVEX encoding, and "aarch64"."""
    if group == "aarch64":
        return _assembles("aarch64", ".arch armv8.5-a", _aarch64())
    found = _assembles("x86_64", ".intel_syntax noprefix", _x86_scalar() + _x86_vector())
    command = ["llvm-mc-19", "-triple=x86_64", "-show-encoding"]
    text = "\n".join([".intel_syntax noprefix", *(f"s{i}: {each}" for i, each in enumerate(found))])
    listed = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    wide = {int(number) for number in re.findall(r"^s(\d+):\n(?:.*\[0x62|\s*kmov)", listed, re.M)}
    if group == "avx512":  # The scalar instructions with that encoding are APX's.
        return [each for i, each in enumerate(found) if i in wide and each[0] in "vk"]
    return [each for i, each in enumerate(found) if i not in wide]


def assembly(group, chosen):
    """Function tN runs snippet N."""
    lines = [".arch armv8.5-a" if group == "aarch64" else ".intel_syntax noprefix", _TABLE]
    for number, snippet in enumerate(chosen):
        body = _aarch64_function(snippet) if group == "aarch64" else _x86_function(snippet, group == "avx512")
        name = f"t{number}"
        lines += [
            f".globl {name}",
            f".type {name}, @function",
            f"{name}:",
            *body,
            f".size {name}, . - {name}",
        ]
    return "\n".join([*lines, ""]).encode()
