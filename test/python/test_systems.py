"""Objects for Linux, macOS and Windows, as linkers and `pmns check` see them. test_windows.py has Wine."""

import json
import random
import re
from dataclasses import replace
from functools import cache

import bochs
import macho
import pmns
import pytest
import qemu
from harness import HOST_TARGETS, NATIVE, compile_only, grid, run, run_cli, swept
from pmns._mlir._mlir_libs import _pmns
from pmns.abi.manifest import Manifest
from pmns.check import secrets, timing
from pmns.check.code import Code
from pmns.check.execution import Tests as Cases
from pmns.cli import main
from pmns.compiler import choice
from pmns.compiler.build import build
from pmns.compiler.request import make_request
from test_constant_time import TRIPLES, assemble
from test_object import on_x86
from test_wiping import large

pytestmark = on_x86
FOREIGN = [("windows", "x86_64"), ("macos", "x86_64"), ("macos", "aarch64")]
ALL = [("linux", "x86_64"), ("linux", "aarch64"), *FOREIGN]
SOME = frozenset({"from_bytes", "to_bytes", "mul", "sqr", "pow", "select", "inv"})
"""One wipes, one takes an int, and for eight inputs they work in doubles."""
WIDE = [(320, 197), (448, 203), (512, 569), (576, 789), (640, 305)]
"""Each gives a prime, 2^bits - less."""


def target_of(architecture, on_x86_64="auto"):
    return on_x86_64 if architecture == "x86_64" else architecture


@cache
def small(os, architecture, name="k"):
    options = {
        "name": name,
        "os": os,
        "target": target_of(architecture, "avx2"),
        "representation": "pmns",
        "emit": ["asm"],
    }
    return compile_only(SOME, field=2**89 - 1 if name == "k" else 2**61 - 1, **options)


def code_of(built):
    return built.files[Manifest.from_json(built.manifest).code_file]


def link(directory, os, architecture, source, *inputs, linker="ld.lld-19"):
    """A program that starts at `start`, with no library, and with only what that reaches."""
    triple = f"--target={architecture}-{TRIPLES[os]}"
    warnings = "-Wall", "-Wextra", "-pedantic", "-Werror"
    flags = triple, *warnings, "-O1", "-ffreestanding", "-I.", "-c", "-o", "main.o"
    run("clang-19", *flags, "-xc", "-", input=source, cwd=directory)
    objects = [directory / name for name in ("main.o", *inputs)]
    if os == "macos":
        return macho.link(directory, architecture, "-dead_strip", "-exported_symbol", "_start", *objects)
    program = directory / "program"
    if os == "windows":
        flags = "/entry:start", "/subsystem:console", "/nodefaultlib", "/opt:ref", "/wx"
        run("lld-link-19", *flags, *objects, f"/out:{program}")
    else:
        run(linker, "--gc-sections", "--fatal-warnings", "-e", "start", *objects, "-o", program)
    return program


def total_size(path):
    return sum(map(int, re.findall(r"^[._]\S+ +(\d+)", run("llvm-size-19", "-A", path), re.M)))


def calling(*prefixes):
    """A program that multiplies and squares in each of these objects."""
    headers = "".join(f'#include "{each}.h"\nstatic {each}_fe {each};\n' for each in prefixes)
    calls = "".join(f"{x}_mul(&{x}, &{x}, &{x}); {x}_sqr(&{x}, &{x});" for x in prefixes)
    return f"{headers}void start(void) {{ {calls} }}\n"


@pytest.mark.parametrize(
    ("curve", "platform"),
    grid(["brainpoolP384r1", "P-384"], ALL, sweep=lambda *row: row != ("P-384", ALL[0])),
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_a_program_carries_only_what_it_calls(tmp_path, curve, platform):
    built = pmns.compile(curve=curve, name="k", os=platform[0], target=target_of(platform[1]))
    built.write(tmp_path)
    file = Manifest.from_json(built.manifest).code_file
    for linker in ["ld", "ld.lld-19"] if platform == ALL[0] else ["ld.lld-19"]:
        program = link(tmp_path, *platform, calling("k"), file, linker=linker)
        print(curve, *platform, linker, total_size(program), "of", total_size(tmp_path / file))
        assert 1000 < total_size(program) < 20_000 and total_size(tmp_path / file) > 150_000


@pytest.mark.parametrize(("os", "architecture"), FOREIGN)
def test_two_archives_link_with_no_library_and_lose_what_is_not_called(tmp_path, os, architecture):
    for name in ("k", "other"):
        built = small(os, architecture, name)
        built.write(tmp_path)
        file = Manifest.from_json(built.manifest).code_file
        assert run("llvm-nm-19", "-u", tmp_path / file) == ""
        (tmp_path / f"{name}.a").write_bytes(_pmns.archive("kernel.o", code_of(built)))
    program = link(tmp_path, os, architecture, calling("k", "other"), "k.a", "other.a")
    text = int(re.search(r"text +(\d+)", run("llvm-size-19", "-A", program))[1])
    assert 100 < text < total_size(tmp_path / file) / 4
    index = (tmp_path / "k.a").read_bytes()[:200]
    assert (b"__.SYMDEF" in index) == (os == "macos")


def test_each_system_has_its_marks(tmp_path):
    def dump(os, architecture, *flags):
        (tmp_path / "k.o").write_bytes(code_of(small(os, architecture)))
        return run("llvm-objdump-19", *flags, tmp_path / "k.o")

    assert "0x00004800 @feat.00" in dump("windows", "x86_64", "-t")  # /guard:cf and /guard:ehcont.
    assert re.search(r"LC_VERSION_MIN_MACOSX\n.*\n +version 10.12", dump("macos", "x86_64", "-p"))
    assert "minos 11.0" in dump("macos", "aarch64", "-p")
    for function in Code(code_of(small("macos", "aarch64"))).functions:
        text = "\n".join(each.text for each in function.instructions)
        assert not re.search(r"\b[xw]18\b|paciasp", text)
        assert re.search(r"^(mov|add) x29, sp", text, re.M) or not re.search("^bl ", text, re.M)


def test_windows_has_no_red_zone():
    def uses_it(os):
        built = compile_only({"mul"}, field="P-384", os=os, target="x86-64", representation="mont")
        functions = Code(code_of(built)).functions
        return any("ptr [rsp - " in each.text for function in functions for each in function.instructions)

    assert uses_it("linux") and not uses_it("windows")


def test_windows_can_tell_every_epilogue():
    """test_windows.py unwinds from each instruction, but only on the paths that this CPU has."""
    built = compile_only({"add"}, field="JubJub", name="k", os="windows", target="avx512-ifma")
    text = "\n".join(
        each.text for function in Code(code_of(built)).functions for each in function.instructions
    )
    assert re.search(r"vzeroupper\n(.*rsp.*\n)?pop", text) and not re.search("pop.*\nvzeroupper", text)


@pytest.mark.parametrize(
    ("os", "architecture", "anchor", "plant", "problem"),
    [
        ("windows", "x86_64", r"\nk_select:\n.*", "testl %r9d, %r9d\nje 1f\n1:", "the branch depends"),
        ("windows", "x86_64", r"\tvzeroall", "movq (%rax), %xmm5", "may leave a secret in zmm5"),
        ("macos", "x86_64", r"\tv?mulpd\t.*, %ymm(\d+)", r"vsqrtpd %ymm\1, %ymm\1", "variable latency"),
        ("macos", "aarch64", r"\t[su]mulh\t(x\d+).*", r"udiv xzr, \1, \1", "variable latency"),
    ],
)
def test_the_check_passes_and_finds_a_planted_leak(
    tmp_path, capsys, os, architecture, anchor, plant, problem
):
    built = small(os, architecture)
    built.write(tmp_path)
    if "may leave" not in problem:  # Once for each platform.
        (report,) = json.loads(run_cli("check", tmp_path, "--json"))["objects"]
        results = {row["check"]: row["result"] for row in report["rows"]}
        ran = "pass" if built.manifest["paths"][0]["target"] in NATIVE else "not run"
        assert results == {"bounds": "pass", "values": ran, "constant time": "pass", "wiping": "pass"}
        assert (f"code is for {os}. It ran on linux" in "".join(report["notes"])) == (ran == "pass")
    planted = re.sub(anchor, lambda line: f"{line[0]}\n{line.expand(plant)}", built.files["k.s"].decode())
    (tmp_path / Manifest.from_json(built.manifest).code_file).write_bytes(assemble(architecture, planted, os))
    assert main(["check", str(tmp_path)]) == 1
    assert problem in capsys.readouterr().out


def function_f(architecture, os, body):
    name, dialect = "_f" if os == "macos" else "f", ".intel_syntax noprefix" * (architecture == "x86_64")
    return Code(
        assemble(architecture, "\n".join([dialect, f".globl {name}", f"{name}:", *body, "ret", ""]), os)
    )


@pytest.mark.parametrize(
    ("os", "architecture", "body", "index", "count"),
    [
        ("windows", "x86_64", ["mov rax, [rcx]"], 0, 4),
        ("windows", "x86_64", ["mov rax, [r9]"], 3, 4),
        ("windows", "x86_64", ["mov rax, [rsp + 48]", "mov rax, [rax]"], 5, 7),
        ("macos", "x86_64", ["mov rax, [rcx]"], 3, 4),
        ("macos", "aarch64", ["ldr x0, [sp, #8]", "ldr x0, [x0]"], 10, 12),  # After two ints in one word.
    ],
)
def test_the_check_knows_where_each_argument_is(os, architecture, body, index, count):
    code, kinds = function_f(architecture, os, body), ["mask"] * count
    assert len(timing.check(code, {"f": kinds}, {}).problems) == 1
    kinds[index] = "element"
    assert timing.check(code, {"f": kinds}, {}).problems == []


@pytest.mark.parametrize(
    ("change", "is_known"), [("nop", True), ("add rax, 8", False), ("mov eax, ecx", False)]
)
def test_the_check_follows_the_size_of_a_probed_frame(change, is_known):
    body = ["mov eax, 8192", "call g", "sub rsp, rax", "add rsp, 8192", "ret", ".globl g", "g:", change]
    problems = timing.check(function_f("x86_64", "windows", body), {"f": [], "g": []}, {}).problems
    assert ["not known to be restored" in each for each in problems] == [True] * (not is_known)


@pytest.mark.parametrize(("os", "architecture"), [FOREIGN[0], *swept(*FOREIGN[1:])])
def test_a_frame_of_many_pages_is_followed_and_wiped(os, architecture):
    target = target_of(architecture, "avx2")
    built = compile_only({"large"}, kernels=[large], field=2**127 - 1, name="k", os=os, target=target)
    assert built.manifest["functions"]["large"]["stack_bytes"] > 2**23
    manifest = Manifest.from_json(built.manifest)
    rows = secrets.rows(manifest, secrets.constant_time(manifest, Code(code_of(built))))
    assert [row.result for row in rows] == ["pass", "pass"]


@pytest.mark.parametrize(("os", "architecture"), FOREIGN)
def test_a_damaged_object_is_read_or_refused(os, architecture):
    rng, refused = random.Random(1), 0
    content = code_of(
        compile_only({"sqr", "pow"}, field=101, os=os, target=target_of(architecture, "x86-64"))
    )
    for _ in range(60):
        damaged = bytearray(content)
        for _ in range(3):  # The tables are at the ends.
            damaged[rng.randrange(-600, 600)] = rng.randrange(256)
        try:
            _pmns.disassemble(bytes(damaged))
        except ValueError:
            refused += 1
    assert 0 < refused < 60


def run_linked(directory, built, architecture):
    """Tests the library that ld64.lld makes of it, on each path that can run."""
    wrapped = macho.as_elf(directory, architecture, built.files["k.o"])
    manifest = Manifest.from_json(built.manifest)
    manifest.options.os = "linux"
    cases = Cases(manifest, wrapped, seed=1)
    if architecture == "aarch64":
        assert bochs.check(qemu.Machine(directory, wrapped), manifest, cases.suites, None) > 100
    for index, path in enumerate(manifest.paths):
        if path.target in NATIVE:
            count, problems = cases.run(index)
            assert count > 100 and problems == []


def test_a_linked_arm64_library_is_right(tmp_path):
    run_linked(tmp_path, small("macos", "aarch64"), "aarch64")


@pytest.mark.sweep
@pytest.mark.parametrize("architecture", macho.ARCHITECTURES)
@pytest.mark.parametrize(
    "options",
    [
        {"curve": "brainpoolP384r1"},
        {"curve": "P-256", "features": ["ecdsa"]},
        {"curve": "Curve25519", "representation": "pmns"},
        {"field": "2^1279 - 1", "representation": "mont"},
    ],
    ids=lambda options: options.get("curve") or options["field"],
)
def test_whole_linked_libraries_for_macos_are_right(tmp_path, options, architecture):
    built = pmns.compile(name="k", os="macos", target=target_of(architecture), **options)
    built.write(tmp_path)
    assert "FAIL" not in run_cli("check", tmp_path)
    run_linked(tmp_path, built, architecture)


@pytest.mark.sweep
@pytest.mark.parametrize("os", ["windows", "macos"])
@pytest.mark.parametrize(
    "options",
    [
        {"curve": "BLS12-381", "features": ["pairing", "msm"], "target": "native"},
        {"field": "2^31 - 2^27 + 1", "features": ["ntt"]},
        *({"field": 2**bits - less, "only": sorted(SOME), "representation": "mont"} for bits, less in WIDE),
    ],
    ids=lambda options: str(options.get("curve") or options["field"])[:12],
)
def test_the_check_passes_for_other_families_and_sizes(tmp_path, options, os):
    """Carry chains take nearly every register, and each system leaves them others."""
    pmns.compile(os=os, **options).write(tmp_path)
    assert "It ran on linux" in run_cli("check", tmp_path)


def test_macos_never_chooses_avx512(tmp_path):
    built = pmns.compile(field=101, name="k", os="macos", only=["mul"])
    assert [path["target"] for path in built.manifest["paths"]] == HOST_TARGETS[:2]
    assert b"0 x86-64, 1 avx2. It is" in built.files["k.h"]
    assert built.load().function("mul")(100, 3) == 98
    (tmp_path / "k.o").write_bytes(built.files["k.o"])
    assert "zmm" not in run("llvm-objdump-19", "-d", tmp_path / "k.o")


@pytest.mark.sweep
def test_a_cpu_that_has_more_takes_the_best_path_that_there_is(tmp_path):
    """With the paths that macOS has, in the format that Bochs runs."""
    request = replace(make_request(field=101, name="k", os="macos", emit=["asm"]), only=frozenset({"mul"}))
    built = build(replace(request, os="linux"), choice.choose(request))
    machine = bochs.Machine(tmp_path, built.files["k.s"])
    machine.call("k_path")
    machine.read_returned()
    assert machine.run("avx512-ifma") == [(1).to_bytes(4, "little")]


def test_the_system_is_recorded_and_its_object_is_found(tmp_path):
    options = (
        "compile",
        "--field",
        "101",
        "--target",
        "x86-64",
        "--only",
        "mul",
        "--name",
        "k",
        "-o",
        tmp_path,
    )
    run_cli(*options)
    linux = json.loads((tmp_path / "k.json").read_text())
    assert "--os" not in linux["command"] and "os" not in linux["options"]
    assert "wrote k.obj, k.h, k.json" in run_cli(*options, "--os", "windows")
    record = json.loads((tmp_path / "k.json").read_text())
    assert record["options"]["os"] == "windows"
    run_cli(*record["command"][1:], "-o", tmp_path / "again")
    assert (tmp_path / "again/k.obj").read_bytes() == (tmp_path / "k.obj").read_bytes()
    assert pmns.load(tmp_path / "k.json").function("mul")(100, 3) == 98
    assert run_cli("check", tmp_path).count("k: passed") == 1  # The k.o beside it is of an earlier build.


def test_an_object_of_another_system_than_its_manifest_is_refused(tmp_path, capsys):
    small("macos", "x86_64").write(tmp_path)
    (tmp_path / "k.o").write_bytes(code_of(small("windows", "x86_64")))
    assert main(["check", str(tmp_path)]) == 2
    assert "is for windows, and its manifest for macos" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--os plan9", "--os must be one of linux, macos, windows, not `plan9`"),
        ("--os windows --target aarch64", "--os windows is only for x86_64, not aarch64"),
        ("--os macos --emit so", "--emit so makes a library for Linux"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, capsys, options, message):
    assert main(["compile", "--field", "101", *options.split(), "-o", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.sweep
def test_tuning_serves_another_system():
    built = pmns.compile(field=2**61 - 1, os="windows", target="native", only=["mul"], tune=True)
    assert built.manifest["tuning"] and built.load().function("mul")(-1 % (2**61 - 1), 2) == 2**61 - 3
