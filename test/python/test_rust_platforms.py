"""One crate for every platform: what it holds, what its build script picks, and that the pick is right."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pmns
import pytest
from curve_oracle import write_curve
from harness import run, run_cli, swept
from pairing_builds import spec
from protocol_builds import CURVES
from test_array_calls import sums
from test_rust import cargo, needs_cargo, passed, pick
from test_variable_time import doubled_vartime
from tiny_pairings import TINY

__all__ = ["cargo"]
pytestmark = needs_cargo

OBJECTS = {
    "x86_64-unknown-linux-gnu": "x86_64-linux",
    "x86_64-unknown-linux-musl": "x86_64-linux",
    "x86_64-apple-darwin": "x86_64-macos",
    "x86_64-pc-windows-gnu": "x86_64-windows",
    "x86_64-pc-windows-msvc": "x86_64-windows",
    "aarch64-unknown-linux-gnu": "aarch64-linux",
    "aarch64-apple-darwin": "aarch64-macos",
}
NO_OBJECT = [
    *("x86_64-unknown-none", "x86_64-unknown-uefi", "x86_64-unknown-linux-gnux32", "x86_64-unknown-freebsd"),
    *("aarch64-unknown-none", "aarch64-apple-ios", "arm64e-apple-darwin", "aarch64-pc-windows-msvc"),
    *("i686-unknown-linux-gnu", "wasm32-unknown-unknown"),
]
LLVM = Path("/usr/lib/llvm-19/bin")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Its `Fe8` is smaller in C than on x86-64, and a batch of inverses goes wrong unless Rust knows that."""
    directory = tmp_path_factory.mktemp("small")
    options = ["--field", "2^255 - 19", "--only", "mul,x8_batch_inv,words_mul", "--emit", "rust"]
    assert "the crate lacks" not in run_cli("compile", *options, "-o", directory)
    return directory / "fp-rust"


@cache
def cargo_variables(triple):
    found = {"CARGO_PKG_NAME": "it", "TARGET": triple}
    for key, value in re.findall(r'(\w+)="(.*)"', run("rustc", "--print=cfg", "--target", triple)):
        name = f"CARGO_CFG_{key.upper()}"
        found[name] = f"{found[name]},{value}" if name in found else value
    return found


def chooser(crate, scratch):
    """Runs the build script as Cargo would without `cc`. It gives the code's name, or the refusal."""
    run("rustc", "--edition=2021", crate / "build.rs", "-o", scratch / "script")

    def choose(triple, **more):
        places = {"CARGO_MANIFEST_DIR": str(crate), "OUT_DIR": str(scratch)}
        environment = cargo_variables(triple) | places | more
        done = subprocess.run([scratch / "script"], env=environment, capture_output=True, text=True)
        return done.stderr if done.returncode else re.search("PMNS_CODE_IN_USE=(.*)", done.stdout)[1]

    return choose


def test_each_target_gets_its_object_or_the_c(small, tmp_path):
    choose = chooser(small, tmp_path)
    assert {triple: choose(triple) for triple in OBJECTS} == OBJECTS
    assert (tmp_path / "pmns_fp.lib").read_bytes() == (small / "lib/x86_64-windows.a").read_bytes()
    for triple in NO_OBJECT:
        assert "needs its default feature `cc`" in choose(triple), triple
    assert "little-endian" in choose("aarch64_be-unknown-linux-gnu")
    assert "must be c64 or c32" in choose("x86_64-unknown-linux-gnu", PMNS_CODE="c")


@pytest.mark.parametrize("code", ["c32", *swept("c64", "")])
def test_the_c_passes_the_crates_tests(small, cargo, code):
    tests = cargo(small, "test", "--lib", PMNS_CODE=code)
    assert {"field::products::one_lane", "field::a_batch_of_inverses_in_lanes"} <= passed(tests)
    assert "fp::tests::sums ... ok" in tests


TINIEST = {"field": 7, "representation": "mont", "only": "add", "with_forms": False, "emit": "rust"}


@pytest.mark.parametrize(
    ("options", "held"),
    [
        ({"target": "x86-64"}, "x86_64-linux, x86_64-macos, x86_64-windows"),
        ({"target": "aarch64", "os": "macos"}, "aarch64-macos"),
        ({"target": "native"}, "x86_64-linux"),
        ({"target": "c32"}, "c32"),
        ({"os": "linux"}, "x86_64-linux, aarch64-linux"),
        ({"os": "windows"}, "x86_64-windows"),
    ],
)
def test_a_target_or_a_system_narrows_the_crate(tmp_path, options, held):
    built = pmns.compile(**TINIEST, **options)
    assert built.summary.endswith(f"the crate holds {held}")
    (command,) = re.findall(r"//! pmns (compile .*) -o DIR", built.files["fp-rust/src/lib.rs"].decode())
    run_cli(*command.split(), "-o", tmp_path)
    crate = {name: content for name, content in built.files.items() if name.startswith("fp-rust/lib/")}
    assert crate == {name: (tmp_path / name).read_bytes() for name in crate}
    assert len(crate) == sum(path.is_file() for path in (tmp_path / "fp-rust/lib").rglob("*"))


def test_a_platform_that_was_left_out_says_why(tmp_path):
    built = pmns.compile(**TINIEST, pipeline="plan")
    assert "the crate lacks c32: --pipeline" in built.summary
    built.write(tmp_path)
    choose = chooser(tmp_path / "fp-rust", tmp_path)
    assert choose("x86_64-apple-darwin") == "x86_64-macos"
    refusal = choose("aarch64-apple-darwin")
    assert "it holds only x86_64-linux," in refusal and "aarch64 was left out: --pipeline" in refusal


WASI = """
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", args: process.argv.slice(2), returnOnExit: true });
const module_ = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[2]));
process.exitCode = wasi.start(new WebAssembly.Instance(module_, { wasi_snapshot_preview1: wasi.wasiImport }));
"""


RANDOM = """#include <stddef.h>
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, size_t count) { return SystemFunction036(bytes, count); }
"""
"""Rust's std seeds its hash tables with this function, which Wine 8 lacks."""


def under_qemu(processor, system):
    return {"LINKER": f"{system}-gcc", "RUNNER": f"qemu-{processor} -L /usr/{system}"}


RUNS = {
    "x86_64-unknown-linux-gnu": ("x86_64-linux", {}),
    "x86_64-unknown-linux-gnu c64": ("c64", {}),
    "x86_64-unknown-linux-gnu c32": ("c32", {}),
    "x86_64-pc-windows-gnu": ("x86_64-windows", {"RUNNER": "wine"}),
    "aarch64-unknown-linux-musl": ("aarch64-linux", {"LINKER": "rust-lld", "RUNNER": "qemu-aarch64"}),
    "riscv64gc-unknown-linux-gnu": ("c64", under_qemu("riscv64", "riscv64-linux-gnu")),
    "armv7-unknown-linux-gnueabihf": ("c32", under_qemu("arm", "arm-linux-gnueabihf")),
    "wasm32-wasip1": ("c32", {"RUNNER": "node --no-warnings {wasi}"}),
}
"""By Rust's target and any PMNS_CODE: the code that must be picked, and Cargo's settings for the target."""


def require_target(triple):
    if not Path(run("rustc", "--print=target-libdir", "--target", triple).strip()).exists():
        pytest.skip(f"Rust's library for {triple} is not installed")


@pytest.fixture(scope="module", params=["curve", "extension", "pairing", "wide"])
def whole(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("whole")
    (formula := directory / "f.txt").write_text("r = x*y + 3")
    options = {
        "curve": {
            "curve": write_curve(directory, CURVES["weierstrass"]),
            "features": ["ecdsa", "msm", "ntt"],
            "kernels": [sums, pick, doubled_vartime],
        },
        "extension": {"field": 2**64 - 2**32 + 1, "degree": 2, "features": ["ntt"]},
        "pairing": {"curve": spec(TINY[0]), "features": ["pairing"], "representation": "mont"},
        "wide": {"field": "P-256", "representation": "pmns", "randomize": 2},
    }[request.param]
    built = pmns.compile(formula, name="k", emit="rust", **options)
    assert "the crate lacks" not in built.summary
    built.write(directory)
    (directory / "wasi.js").write_text(WASI)
    (directory / "k-rust/tests").mkdir()
    (directory / "k-rust/tests/code.rs").write_text(
        '#[test]\nfn the_code() {\n    assert_eq!(pmns_k::CODE, env!("EXPECTED"));\n}\n'
    )
    return directory / "k-rust"


@pytest.mark.sweep
@pytest.mark.parametrize("where", RUNS)
def test_the_crates_tests_pass_on_each_platform(whole, cargo, tmp_path_factory, where):
    triple, _, forced = where.partition(" ")
    code, settings = RUNS[where]
    require_target(triple)
    for program in {each.split()[0] for each in settings.values()} - {"rust-lld"}:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    prefix = f"CARGO_TARGET_{triple.upper().replace('-', '_')}_"
    variables = {prefix + key: each.format(wasi=whole.parent / "wasi.js") for key, each in settings.items()}
    variables |= {"CC_wasm32_wasip1": "clang-19", "AR_wasm32_wasip1": str(LLVM / "llvm-ar")}
    variables |= {"WINEPREFIX": str(tmp_path_factory.getbasetemp() / "wine"), "WINEDEBUG": "-all"}
    if "windows" in triple:
        library = whole / "bcryptprimitives.dll"  # Tests run in the crate's directory.
        run("x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-o", library, input=RANDOM)
    printed = cargo(
        whole, "test", "--tests", "--target", triple, PMNS_CODE=forced, EXPECTED=code, **variables
    )
    assert "the_code ... ok" in printed
    assert {"field::products::eight_lanes", "vec::arithmetic", "formulas::kernel_f"} <= passed(printed)


USER = """#![no_std]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[no_mangle]
pub extern "C" fn cube(x: &pmns_fp::Fe) -> pmns_fp::Fe {
    x * x * x
}
"""
LINKERS = {
    "x86_64-apple-darwin": "ld64.lld -arch x86_64 -platform_version macos 11 11 -dylib -u _cube -o out",
    "aarch64-apple-darwin": "ld64.lld -arch arm64 -platform_version macos 11 11 -dylib -u _cube -o out",
    "x86_64-pc-windows-msvc": "lld-link /dll /noentry /nodefaultlib /export:cube /out:out",
    "thumbv7em-none-eabihf": "ld.lld --gc-sections -e cube -o out",
    "wasm32-unknown-unknown": "wasm-ld --no-entry --export=cube -o out",
}


@pytest.mark.sweep
@pytest.mark.parametrize("triple", LINKERS)
def test_a_user_without_std_links(small, cargo, tmp_path, triple):
    """These do not run here."""
    require_target(triple)
    (tmp_path / "lib.rs").write_text(USER)
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "user"\nversion = "0.1.0"\nedition = "2021"\n'
        '[lib]\npath = "lib.rs"\ncrate-type = ["staticlib"]\n[profile.release]\npanic = "abort"\nlto = true\n'
        f'[dependencies]\npmns-fp = {{ path = "{small}" }}\n'
    )
    tools = {"TARGET_CC": "clang-19", "TARGET_AR": str(LLVM / "llvm-ar")}
    cargo(tmp_path, "build", "--release", "--target", triple, "--target-dir", tmp_path, **tools)
    (archive,) = [path for path in (tmp_path / triple / "release").glob("*user.*") if path.suffix != ".d"]
    linker, *words = LINKERS[triple].split()
    run(LLVM / linker, *words, archive, cwd=tmp_path)
    assert os.path.getsize(tmp_path / "out") > 1000
