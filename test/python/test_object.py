"""The object as a linker, a C compiler and other machines see it."""

import ctypes
import json
import platform
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pmns
import pytest
from curve_oracle import Oracle
from harness import (
    FIELD,
    HOST_TARGETS,
    NATIVE,
    ROOT,
    compile_only,
    grid,
    linked_bytes,
    require,
    run,
    run_cli,
    swept,
)
from pmns import curves

SOURCES = Path(__file__).parent / "c"
LLVM = Path("/usr/lib/llvm-19/bin")
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")


@pytest.fixture(scope="module")
def everywhere(tmp_path_factory):
    """A curve with all its paths."""
    directory = tmp_path_factory.mktemp("everywhere")
    pmns.compile(curve="brainpoolP256r1", name="k", emit=["so"]).write(directory)
    return directory


def test_it_is_small_and_stands_alone(everywhere):
    path = everywhere / "k.o"
    assert linked_bytes(path) < 600_000 and path.stat().st_size < 820_000
    assert run("nm", "-u", path).replace("U _GLOBAL_OFFSET_TABLE_", "").split() == []
    exported = {line.split()[-1] for line in run("nm", "-g", "--defined-only", path).splitlines()}
    assert exported == set(re.findall(r"\b(k_\w+)\(", (everywhere / "k.h").read_text()))
    sections = run("readelf", "-SW", path)
    assert ".note.GNU-stack" in sections and ".eh_frame" in sections


def test_two_kernels_share_a_library_and_a_cpp_file(everywhere, tmp_path):
    formula = tmp_path / "odd *?? name.txt"
    formula.write_text("inputs int, class\noutputs int\nint = int*class\n")
    pmns.compile([formula], field=101, name="other").write(tmp_path)
    source = (
        '#include "k.h"\n#include "other.h"\nvoid f(k_fe *a, other_fe *b) { k_sqr(a, a); other_sqr(b, b); }\n'
    )
    for language, standard in (("c", "c99"), ("c++", "c++11")):
        flags = [
            f"-std={standard}",
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            f"-I{everywhere}",
            f"-I{tmp_path}",
        ]
        link = ["-shared", "-fPIC", "-Wl,-z,text,-z,defs,--fatal-warnings", "-o", tmp_path / "both.so"]
        objects = everywhere / "k.o", tmp_path / "other.o"
        run("cc", *flags, "-x", language, "-", "-x", "none", *objects, *link, input=source)


def test_the_same_input_gives_the_same_bytes(tmp_path):
    arguments = [
        "compile",
        ROOT / "examples/jubjub-doubling/double.txt",
        "--field",
        "JubJub",
        "--repr",
        "pmns",
    ]
    arguments += ["--target", "avx512-ifma", "--emit", "asm,llvm,mlir"]
    run_cli(*arguments, "-o", tmp_path / "a")
    run(Path(sys.executable).parent / "pmns", *arguments, "-o", tmp_path / "b")
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / side).iterdir()} for side in "ab")
    assert first == second and len(first) == 6


@on_x86
@pytest.mark.parametrize("path", range(4))
def test_each_path_can_be_forced(everywhere, path):
    require(HOST_TARGETS[path])
    library, curve = ctypes.CDLL(str(everywhere / "k.so")), curves.load("brainpoolP256r1")
    library.k_force_path(path)
    assert library.k_path() == path
    encode = lambda point: b"".join(c.to_bytes(32, "big") for c in point)  # noqa: E731
    out, scalar = ctypes.create_string_buffer(64), (12345).to_bytes(32, "big")
    library.k_scalarmult_batch(
        out, ctypes.create_string_buffer(1), scalar, encode(curve.generator), ctypes.c_size_t(1)
    )
    assert out.raw == encode(Oracle(curve).multiply(12345, curve.generator))
    library.k_force_path(-1)
    assert library.k_path() == len(NATIVE) - 1


@on_x86
def test_dispatch_asks_whether_the_system_saves_the_registers(tmp_path):
    run("clang-19", "-shared", "-fPIC", "-w", ROOT / "runtime/cpu.ll", "-o", tmp_path / "cpu.so")
    classify = ctypes.CDLL(str(tmp_path / "cpu.so")).pmns_classify_cpu
    every, osxsave, ifma = -1, 1 << 27, 1 << 21
    assert classify(every, every, 0xE7) == 3
    assert classify(every, ~ifma, 0xE7) == 2
    assert classify(every, every, 7) == 1
    assert classify(every, every, 3) == 0
    assert classify(~osxsave, every, 0xE7) == 0
    assert [classify(every, ~(1 << bit), 0xE7) for bit in (16, 17, 30, 31)] == [1] * 4  # F, DQ, BW, VL
    assert [classify(every, ~(1 << bit), 0xE7) for bit in (5, 8, 19)] == [0] * 3  # AVX2, BMI2, ADX
    assert [classify(~(1 << bit), every, 0xE7) for bit in (12, 28)] == [0] * 2  # FMA, AVX


def test_threads_may_race_to_the_first_call(everywhere):
    curve = curves.load("brainpoolP256r1")
    expected = [Oracle(curve).multiply(k, curve.generator) for k in range(1, 5)]
    for _ in range(10):
        multiply, start = pmns.load(everywhere / "k.json").function("scalarmult"), threading.Barrier(4)

        def work(k, multiply=multiply, start=start):
            start.wait()
            return {multiply(k, curve.generator) for _ in range(20)}

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(1, 5))) == [{point} for point in expected]


FREESTANDING = FIELD | {"scalarmult", "scalarmult_base", "scalarmult_batch"}
"""Enough for c/freestanding.c."""


def run_emulated(directory, architecture, emulator, *flags):
    """Checks c/freestanding.c under qemu-user, and returns the path that ran."""
    program, curve, rng = directory / "emulated", curves.load("brainpoolP256r1"), random.Random(1)
    link = ["-nostdlib", "-static", "-fuse-ld=lld-19", "-Wl,-e,start", "-o", program]
    source = SOURCES / "freestanding.c"
    run(
        "clang-19",
        f"--target={architecture}-linux-gnu",
        "-ffreestanding",
        "-O1",
        *flags,
        f"-I{directory}",
        source,
        directory / "k.o",
        *link,
    )
    oracle, p = Oracle(curve), curve.p
    scalars = [rng.randrange(curve.order) for _ in range(10)] + [curve.order]
    points = [oracle.multiply(i + 2, curve.generator) for i in range(11)]
    a, b = ([p - 1, *(rng.randrange(1, p) for _ in range(7))] for _ in range(2))

    def encode(*values):
        return b"".join(value.to_bytes(32, "big") for value in values)

    given = encode(*scalars, *(c for point in points for c in point), *a, *b)
    got = subprocess.run([*emulator, program], input=given, capture_output=True, check=True).stdout
    products = [oracle.multiply(k, point) or (0, 0) for k, point in zip(scalars, points, strict=True)]
    want = encode(
        *products[0], *oracle.multiply(scalars[0], curve.generator), *(c for q in products for c in q)
    )
    squares = [((x - 1) * pow(y, -1, p)) ** 2 % p for x, y in zip(a, b, strict=True)]
    assert got[:-1] == want + bytes(10) + b"\1" + encode(*squares)
    return got[-1]


@on_x86
@pytest.mark.parametrize(
    ("cpu", "path"), [("qemu64", 0), ("Haswell", 0), ("max,-xsave", 0), ("Broadwell", 1)]
)
def test_older_cpus_under_qemu(everywhere, cpu, path):
    assert run_emulated(everywhere, "x86_64", ["qemu-x86_64", "-cpu", cpu], "-DHAS_PATHS") == path


@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_the_baseline_under_qemu(tmp_path, representation):
    options = {"curve": "brainpoolP256r1", "name": "k", "representation": representation, "target": "x86-64"}
    compile_only(FREESTANDING, **options).write(tmp_path)
    run_emulated(tmp_path, "x86_64", ["qemu-x86_64", "-cpu", "qemu64"])


@pytest.mark.parametrize(
    "search",
    [None, "--phi 32", *swept("--repr mont", "--phi 64", "--phi 52", "--phi 0", "--repr mont --phi 32")],
)
def test_aarch64_under_qemu(tmp_path, search):
    params = search and tmp_path / "set.json"
    if search:
        params.write_text(run_cli("search", "--field", "brainpoolP256r1", "--json", *search.split()))
    only = search and FREESTANDING
    compile_only(only, curve="brainpoolP256r1", name="k", target="aarch64", params=params).write(tmp_path)
    run_emulated(tmp_path, "aarch64", ["qemu-aarch64"])


def test_functions_that_take_a_scalar_wipe_their_stack(everywhere, tmp_path):
    run("cc", "-O1", f"-I{everywhere}", SOURCES / "wipe.c", everywhere / "k.o", "-o", tmp_path / "wipe")
    states, depths = zip(*(line.split() for line in run(tmp_path / "wipe").splitlines()), strict=True)
    assert states == ("clean",) * 6 + ("residue",)
    functions = json.loads((everywhere / "k.json").read_text())["functions"]
    names = "scalarmult", "scalarmult_base", "scalarmult_batch", "scalarmult_many", "ecdh", "pow"
    for name, depth in zip(names, depths, strict=False):
        assert int(depth) <= functions[name]["stack_bytes"] + 64


@pytest.mark.parametrize(
    ("representation", "target"),
    grid(
        ["pmns", "mont"], HOST_TARGETS[:2], sweep=lambda *row: row in (("pmns", "x86-64"), ("mont", "avx2"))
    ),
)
def test_no_branch_or_address_depends_on_a_secret(tmp_path, representation, target):
    require(target)
    needed = {"scalarmult", "scalarmult_base", "scalarmult_batch", "x25519"}
    compile_only(needed, curve="Curve25519", name="k", representation=representation, target=target).write(
        tmp_path
    )
    run("cc", "-O1", f"-I{tmp_path}", SOURCES / "undefined.c", tmp_path / "k.o", "-o", tmp_path / "undefined")
    run("valgrind", "-q", "--error-exitcode=1", tmp_path / "undefined")


def instructions(build, name):
    body = build.files["k.s"].decode().split(f"\n{name}:")[1].split(".Lfunc_end")[0]
    return [line for line in body.splitlines() if re.match(r"\t[a-z]", line)]


def test_ifma_products_are_short():
    build = compile_only(
        {"mul"}, field="brainpoolP256r1", name="k", representation="pmns", target="avx512-ifma", emit=["asm"]
    )
    one, eight = instructions(build, "k_mul"), instructions(build, "k_x8_mul")
    assert len(one) <= 100 and any("vpmadd52" in line for line in one)
    report = run(LLVM / "llvm-mca", "-mtriple=x86_64", "-mcpu=icelake-server", input="\n".join(eight))
    modelled = int(re.search(r"Total Cycles: +(\d+)", report)[1]) / 100 / 8
    print(f"{len(one)} instructions for one lane; {modelled:.1f} modelled cycles a product for eight")
    assert modelled <= 18


@pytest.mark.parametrize("target", ["avx2", "avx512-ifma", "aarch64"])
def test_floating_point_can_be_forbidden(target):
    def uses_doubles(allowed):
        options = {"representation": "pmns", "target": target, "floating_point": allowed, "emit": ["llvm"]}
        return b"double" in compile_only({"mul", "add"}, field="JubJub", name="k", **options).files["k.ll"]

    assert uses_doubles(True) and not uses_doubles(False)


@pytest.mark.parametrize(
    ("example", "options", "printed"),
    [
        (
            "brainpool-ecdh",
            "--curve brainpoolP256r1 --with group --target native --name bp",
            "Both sides have the same 32 bytes",
        ),
        (
            "jubjub-batch",
            "--curve JubJub --target native --name jubjub",
            "Point 42 is not on the curve.\n99 of 100",
        ),
        (
            "jubjub-doubling",
            "double.txt --field JubJub --repr pmns --target native --name jubjub",
            "OpenSSL agrees",
        ),
    ],
)
def test_examples(tmp_path, monkeypatch, example, options, printed):
    monkeypatch.chdir(ROOT / "examples" / example)
    run_cli("compile", *options.split(), "-o", tmp_path)
    run(
        "cc",
        "-Wall",
        "-Werror",
        f"-I{tmp_path}",
        "main.c",
        *tmp_path.glob("*.o"),
        "-lcrypto",
        "-o",
        tmp_path / "main",
    )
    assert printed in run(tmp_path / "main")


def test_upper_halves_are_cleared_on_the_way_out_only():
    built = compile_only({"mul"}, field="JubJub", target="avx2", name="k", emit=["asm"])
    bodies = dict(re.findall(r"^(\w[\w.]*):\n(.*?)\.cfi_endproc", built.files["k.s"].decode(), re.M | re.S))
    assert bodies["k_x8_mul"].count("vzeroupper") == 1
    assert bodies["k_x8_mul"].rindex("call") < bodies["k_x8_mul"].index("vzeroupper")
    (inner,) = (body for name, body in bodies.items() if name.endswith("x8_mul.group"))
    assert "ymm" in inner and "vzeroupper" not in inner
