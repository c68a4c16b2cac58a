"""The CMake function under other platforms' toolchains."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness import run, swept
from test_cmake import PMNS, compiles, configure, project

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")
LLVM = Path("/usr/lib/llvm-19/bin")

CHOICES = {
    "Linux x86_64": "linux auto",
    "Linux x86_64 TARGET=avx2": "linux avx2",
    "Linux x86_64 TARGET=c64": "c64",
    "Linux x86_64 CMAKE_SIZEOF_VOID_P=4": "c32",
    "Linux aarch64 TARGET=native": "linux aarch64",
    "Linux aarch64_be": "c64",
    "Linux riscv64": "c64",
    "Linux riscv64 CMAKE_C_COMPILER_ID=IAR": "c32",
    "Generic aarch64": "c64",
    "Generic aarch64 TARGET=aarch64": "linux aarch64",
    "Windows AMD64": "windows auto",
    "Windows AMD64 MSVC=1 CMAKE_C_COMPILER_ARCHITECTURE_ID=ARM64": "c32",
    "Darwin arm64": "macos aarch64",
    "Darwin arm64 CMAKE_OSX_ARCHITECTURES=x86_64": "macos auto",
    "Darwin arm64 CMAKE_OSX_ARCHITECTURES=arm64;x86_64 TARGET=avx2": "macos aarch64;avx2",
    "Darwin arm64 CMAKE_OSX_ARCHITECTURES=arm64;x86_64 TARGET=aarch64": "macos aarch64;auto",
    "Darwin arm64 CMAKE_OSX_ARCHITECTURES=x86_64;i386": "c32",
    "iOS arm64": "c64",
}
"""From the system, the processor and other variables, on an x86-64 host with a 64-bit GCC."""


def test_the_choice_of_system_and_target(tmp_path):
    lines = [f'include("{Path(run(PMNS, "--cmake-dir").strip(), "pmnsPlatform.cmake")}")']
    for index, given in enumerate(CHOICES):
        system, processor, *more = given.split()
        variables = {
            "CMAKE_HOST_SYSTEM_PROCESSOR": "x86_64",
            "CMAKE_SYSTEM_NAME": system,
            "CMAKE_SYSTEM_PROCESSOR": processor,
            "APPLE": int(system in ("Darwin", "iOS")),
            "WIN32": int(system == "Windows"),
            "CMAKE_SIZEOF_VOID_P": 8,
            "CMAKE_C_COMPILER_ID": "GNU",
            "TARGET": "auto",
        } | dict(each.split("=") for each in more)
        lines += [f"function(case{index})", *(f'set({key} "{value}")' for key, value in variables.items())]
        lines += ['_pmns_platform(targets os "${TARGET}" C)', 'message(STATUS "${os} ${targets}")']
        lines += ["endfunction()", f"case{index}()"]
    (tmp_path / "choose.cmake").write_text("\n".join(["cmake_minimum_required(VERSION 3.18)", *lines]))
    printed = [line.split()[1:] for line in run("cmake", "-P", tmp_path / "choose.cmake").splitlines()]
    found = [targets if targets.startswith("c") else f"{system} {targets}" for system, targets in printed]
    assert dict(zip(CHOICES, found, strict=True)) == CHOICES


def test_c_must_be_among_the_languages(tmp_path):
    done = configure(project(tmp_path, "NONE", "pmns_add_library(k FIELD 7 TARGET c32)"))
    assert done.returncode and "add C to the languages" in " ".join(done.stderr.split())


SQUARE = """#include "k.h"

int square_is_right(void) {
  static uint8_t bytes[K_BYTES];
  static k_fe x[2];
  bytes[K_BYTES - 17] = 1;
  if (k_from_bytes(&x[0], bytes) || k_from_bytes(&x[1], bytes))
    return 0;
  k_mul(&x[0], &x[0], &x[1]);
  k_to_bytes(bytes, &x[0]);
  return bytes[K_BYTES - 1] == 38 && bytes[0] == 0; /* 2^256 */
}

int main(void) { return !square_is_right(); }
"""


def built(directory, toolchain, target="", kind="executable(main"):
    (directory / "main.c").write_text(SQUARE)
    (directory / "toolchain.cmake").write_text("".join(f"set({k} {v})\n" for k, v in toolchain.items()))
    body = f"""pmns_add_library(k FIELD "2^255 - 19" ONLY mul sqr {target})
        add_{kind} main.c)
        target_link_libraries(main k)"""
    done = configure(project(directory, "C", body), "-GNinja", "-DCMAKE_TOOLCHAIN_FILE=toolchain.cmake")
    assert done.returncode == 0, done.stderr
    assert compiles(directory) and not compiles(directory)
    return directory / "build"


def gnu(system, processor, prefix):
    return {
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_SYSTEM_PROCESSOR": processor,
        "CMAKE_C_COMPILER": f"{prefix}-gcc",
    }


CROSS = {
    "here": ({}, "", "k.c", "c64"),
    "windows": (gnu("Windows", "AMD64", "x86_64-w64-mingw32"), "wine", "k.obj", "auto"),
    "riscv64": (
        gnu("Linux", "riscv64", "riscv64-linux-gnu"),
        "qemu-riscv64 -L /usr/riscv64-linux-gnu",
        "k.c",
        "c64",
    ),
    "armhf": (
        gnu("Linux", "arm", "arm-linux-gnueabihf"),
        "qemu-arm -L /usr/arm-linux-gnueabihf",
        "k.c",
        "c32",
    ),
}
"""The toolchain, what runs its programs, and the file and the target that it must get."""


@pytest.mark.parametrize("name", ["here", *swept("windows", "riscv64", "armhf")])
def test_a_program_runs(tmp_path, tmp_path_factory, name):
    toolchain, runner, file, target = CROSS[name]
    for program in [toolchain.get("CMAKE_C_COMPILER", "cc"), *runner.split()[:1]]:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    build = built(tmp_path, toolchain, "" if toolchain else f"TARGET {target}")
    options = json.loads((build / "pmns/k/k.json").read_text())["options"]
    assert (options["target"], options["only"]) == (target, ["from_bytes", "mul", "sqr", "to_bytes"])
    assert (build / "pmns/k" / file).exists()
    wine = {"WINEPREFIX": str(tmp_path_factory.getbasetemp() / "wine"), "WINEDEBUG": "-all"}
    run(*runner.split(), *build.glob("main*"), env=os.environ | wine)


@pytest.mark.sweep
@pytest.mark.parametrize("architectures", ["arm64", "x86_64", "arm64 x86_64"])
def test_a_library_links_for_macos(tmp_path, architectures):
    """There is no SDK here, so it uses no library, and nothing runs it."""
    (tmp_path / "lipo").symlink_to(LLVM / "llvm-lipo")  # Clang joins its own objects with it.
    toolchain = {
        "CMAKE_SYSTEM_NAME": "Darwin",
        "CMAKE_SYSTEM_VERSION": "20",
        "CMAKE_OSX_ARCHITECTURES": f'"{architectures.replace(" ", ";")}" CACHE STRING ""',
        "CMAKE_OSX_SYSROOT": f'{tmp_path} CACHE PATH ""',
        "CMAKE_C_COMPILER": LLVM / "clang",
        "CMAKE_C_COMPILER_TARGET": "x86_64-apple-macos11",
        "CMAKE_C_FLAGS_INIT": f'"-ffreestanding -fno-stack-protector -B{tmp_path}"',
        "CMAKE_SHARED_LINKER_FLAGS_INIT": '"-fuse-ld=lld -nostdlib"',
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "CMAKE_INSTALL_NAME_TOOL": LLVM / "llvm-install-name-tool",
        "CMAKE_C_CREATE_STATIC_LIBRARY": f'"{LLVM}/llvm-libtool-darwin -static -o <TARGET> <OBJECTS>"',
    }
    build = built(tmp_path, toolchain, kind="library(main SHARED")
    assert sorted(run(LLVM / "llvm-lipo", "-archs", build / "libmain.dylib").split()) == architectures.split()
    for each in architectures.split():
        assert "T _k_mul" in run(LLVM / "llvm-nm", f"--arch={each}", build / "libmain.dylib")
    if " " in architectures:
        for each in architectures.split():
            words = [f"--target={each}-apple-macos11", "-ffreestanding", "-M", build / "pmns/k/k.h"]
            assert f"/{each}/k.h" in run(LLVM / "clang", *words)
