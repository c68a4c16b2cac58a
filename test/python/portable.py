"""Runs the C of `--target c32` and `c64` on other machines, with the interface of `bochs.Machine`."""

import hashlib
import re
import shutil
import struct
import subprocess
from typing import NamedTuple

from bochs import ARGUMENTS, SOURCES
from harness import run
from pmns.abi.manifest import Manifest

WARNINGS = "-std=c99 -Wall -Wextra -pedantic -Wshadow -Wconversion -Wcast-align -Wundef -Werror".split()  # noqa: SIM905
TRAPS = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
RETURNED = 16

NODE = """
const fs = require('fs'), script = fs.readFileSync(0);
const code = new WebAssembly.Module(fs.readFileSync('program'));
const {memory, play, __heap_base} = new WebAssembly.Instance(code).exports;
memory.grow((script.length >> 16) + 1);
const view = new Uint8Array(memory.buffer, __heap_base.value, script.length);
view.set(script);
play(view.byteOffset);
process.stdout.write(view);
"""


class Toolchain(NamedTuple):
    compiler: list[str]
    linker: list[str]
    runner: list[str]


def _cross(triple, emulator, clang):
    compiler = ["clang-19", f"--target={triple}"] if clang else [f"{triple}-gcc"]
    return Toolchain(compiler, [f"{triple}-gcc", "-static"], [emulator, "./program"])


_WASM = ["clang-19", "--target=wasm32"]
_EXPORTS = "-Wl,--no-entry,--export=play,--export=__heap_base,-z,stack-size=1048576"
TOOLCHAINS = {
    "gcc": Toolchain(["gcc"], ["gcc"], ["./program"]),
    "clang": Toolchain(["clang-19"], ["clang-19"], ["./program"]),
    "wasm": Toolchain(_WASM, [*_WASM, "-nostdlib", "-ffreestanding", _EXPORTS], ["node", "-e", NODE]),
    "riscv64-gcc": _cross("riscv64-linux-gnu", "qemu-riscv64", clang=False),
    "riscv64-clang": _cross("riscv64-linux-gnu", "qemu-riscv64", clang=True),
    "arm-gcc": _cross("arm-linux-gnueabihf", "qemu-arm", clang=False),
    "arm-clang": _cross("arm-linux-gnueabihf", "qemu-arm", clang=True),
}


def _dispatcher(manifest):
    lines = ['#include "k.h"', "uint64_t dispatch(uint64_t function, uint8_t *memory, const uint64_t *a) {"]
    forms = {"size": "(size_t)a[{0}]", "mask": "(int)a[{0}]"}
    for number, (name, entry) in enumerate(manifest.functions.items(), 1):
        each = (forms.get(p.kind, "a[{0}] ? (void *)(memory + a[{0}]) : NULL") for p in entry.parameters)
        call = f"k_{name}({', '.join(form.format(i) for i, form in enumerate(each))})"
        lines.append(f"if (function == {number}) return {call}{', 0' * (entry.returns == 'void')};")
    return "\n".join([*lines, "return 0; }"])


class Machine:
    """Builds a program from a build named k. It then collects data and calls, and runs them all.

    The address 0 is a null pointer. `sanitiser` is for one that has a library of its own.
    """

    def __init__(self, directory, built, toolchain, *flags, sanitiser=()):
        self.directory, self.manifest = directory, Manifest.from_json(built.manifest)
        compiler, linker, self.runner = TOOLCHAINS[toolchain]
        built.write(directory)
        (directory / "dispatch.c").write_text(_dispatcher(self.manifest))
        run(*compiler, *WARNINGS, "-ffreestanding", *flags, *sanitiser, "-c", "k.c", cwd=directory)
        run(*linker, *sanitiser, SOURCES / "script.c", "dispatch.c", "k.o", "-o", "program", cwd=directory)
        self.reset()

    def reset(self):
        self.memory, self.calls, self.reads = bytearray(64), [], []

    @property
    def undefined(self):
        return run("llvm-nm-19", "--undefined-only", "--just-symbol-name", self.directory / "k.o").split()

    def put(self, data, skew=0):
        self.memory += bytes((skew - len(self.memory)) % 64) + data
        return len(self.memory) - len(data)

    def _add(self, *words):
        self.calls += [*words, *[0] * (1 + ARGUMENTS - len(words))]

    def call(self, name, *arguments):
        self._add(1 + [*self.manifest.functions].index(name.removeprefix("k_")), *arguments)

    def read(self, address, size):
        self._add(0, copy := self.put(bytes(size)), address, size)
        self.reads.append(slice(copy, copy + size))
        return len(self.reads) - 1

    def read_returned(self, size=4):
        return self.read(RETURNED, size)

    def _script(self):
        start = self.put(struct.pack(f"<{len(self.calls)}Q", *self.calls))
        return struct.pack("<2Q", len(self.calls) // (1 + ARGUMENTS), start) + self.memory[16:]

    def run(self, _target=None):
        done = subprocess.run(self.runner, input=self._script(), cwd=self.directory, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        found = [done.stdout[each] for each in self.reads]
        self.reset()
        return found

    def trace(self):
        """How many blocks QEMU ran, and a digest of their addresses. A block ends at any branch."""
        emulator, program = self.runner
        (self.directory / "script").write_bytes(self._script())
        self.reset()
        count, digest = 0, hashlib.sha256()
        with open(self.directory / "script") as script:
            options = {"stdin": script, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "env": {}}
            command = [shutil.which(emulator), "-d", "exec,nochain", program]
            with subprocess.Popen(command, cwd=self.directory, **options) as process:
                while lines := process.stderr.readlines(1 << 20):
                    addresses = re.findall(rb"\[\w+/(\w+)/", b"".join(lines))
                    count += len(addresses)
                    digest.update(b"".join(addresses))
        assert process.returncode == 0
        return count, digest.hexdigest()
