"""Compiles objects and calls them on Python integers."""

import contextlib
import ctypes
import io
import itertools
import mmap
import platform
import subprocess
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import retarget
from pmns import cli
from pmns.compiler.build import build
from pmns.compiler.request import make_request
from pmns.ir import targets
from shared_data import SHARED

ROOT = Path(__file__).resolve().parents[2]
NATIVE = [target.name for target in targets.runnable()]
TRAP = SHARED / "tools/ifma_trap.c"
TRAPPED = NATIVE[-1] == "avx512" and TRAP.exists()
RETARGETED = "avx2" in NATIVE and not TRAPPED
HOST_TARGETS = [target.name for target in targets.TARGETS if target.architecture == platform.machine()]
SOURCE_TARGETS = [name for name, target in targets.BY_NAME.items() if target.is_source]
BYTES = frozenset({"from_bytes", "to_bytes"})
RING = BYTES | {"add", "sub", "neg", "mul", "sqr"}
FIELD = RING | {"inv", "sqrt", "pow", "equal", "is_zero", "select"}
BASELINE = HOST_TARGETS[0]
"""For tests of an algorithm on one input: it has the fewest systems to price, and no third variant."""


def swept(*rows):
    """Cases of `parametrize` that run only with --sweep."""
    return [pytest.param(*row if type(row) is tuple else [row], marks=pytest.mark.sweep) for row in rows]


def grid(*axes, sweep):
    """Every combination, as cases of `parametrize`. Those for which `sweep` is true run only with --sweep."""
    return [swept(row)[0] if sweep(*row) else row for row in itertools.product(*axes)]


MAIN_TARGETS = [swept(name)[0] if name == "avx512" else name for name in HOST_TARGETS]
"""For slow tests: AVX-512 without IFMA, which differs least from the others, waits for --sweep."""


def execution_levels():
    def level(name):
        if name in NATIVE or TRAPPED:
            return "natively" if name in NATIVE else "through the trap"
        return "compiled again for AVX2" if RETARGETED else "not at all"

    return ", ".join(f"{name} {level(name)}" for name in HOST_TARGETS)


@cache
def _install_trap():
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", TRAP, "-o", f"{scratch}/trap.so"], check=True)
        ctypes.CDLL(f"{scratch}/trap.so")
    # The loader may now take the last path for runnable.
    targets.runnable().append(targets.IFMA)


def require(target):
    """Skips the test unless code for `target` can run in this process."""
    if target == "avx512-ifma" and TRAPPED:
        _install_trap()
    elif target not in ("auto", "native", *NATIVE, *SOURCE_TARGETS):
        pytest.skip(f"this CPU cannot run {target}")


def compile_only(only=None, formulas=(), pinned=None, **options):
    """`only` names the functions to build, each for one lane and eight; `pinned` is a system."""
    request = make_request(formulas, **options)
    wanted = only and frozenset({*only, *(f"x8_{name}" for name in only)})
    return build(replace(request, only=wanted, pinned=pinned or request.pinned))


def build_and_load(only, formulas, target, **options):
    """The real build, and a library that runs here."""
    if RETARGETED and target.startswith("avx512") and target not in NATIVE:
        built = compile_only(only, formulas, target=target, emit=["llvm"], **options)
        return built, retarget.for_avx2(built).load()
    require(target)
    built = compile_only(only, formulas, target=target, **options)
    return built, built.load()


def load(only=None, formulas=(), *, target="native", **options):
    return build_and_load(only, formulas, target, **options)[1]


def fenced(data):
    """A buffer that holds `data` and ends at an unreadable page."""
    page = mmap.PAGESIZE
    size = -(-len(data) // page) * page
    area = mmap.mmap(-1, size + page)
    buffer = (ctypes.c_char * len(data)).from_buffer(area, size - len(data))
    buffer.raw = data
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(ctypes.addressof(buffer) + len(data)), page, 0) == 0
    return buffer


class Lanes:
    """The one-lane or eight-lane functions of a library, on lists of integers."""

    def __init__(self, library, count):
        self.library, self.count, self.p = library, count, int(library.manifest["p"])
        self.width = library.manifest["sizes"]["bytes"]
        self.size = library.manifest["sizes"]["x8_fe" if count == 8 else "fe"]

    def __getattr__(self, name):
        setattr(self, name, function := self.library["x8_" * (self.count == 8) + name])
        return function

    def new(self, elements=1):
        """Aligned for a word and no more."""
        raw = ctypes.create_string_buffer(elements * self.size + 128)
        return (ctypes.c_char * (elements * self.size)).from_buffer(raw, -ctypes.addressof(raw) % 64 + 8)

    def encode(self, values):
        return b"".join(value.to_bytes(self.width, "big") for value in values)

    def put(self, values):
        element = self.new()
        assert self.from_bytes(element, self.encode(values)) == 0
        return element

    def get(self, element):
        out = ctypes.create_string_buffer(self.count * self.width)
        self.to_bytes(out, element)
        return [int.from_bytes(out[i : i + self.width], "big") for i in range(0, len(out), self.width)]

    def apply(self, name, *operands):
        result = self.new()
        getattr(self, name)(result, *map(self.put, operands))
        return self.get(result)

    def chunks(self, items):
        """The items, `count` at a time; the last chunk is filled from the start."""
        items = list(items)
        for start in range(0, len(items), self.count):
            yield [items[(start + i) % len(items)] for i in range(self.count)]


def both(library):
    return Lanes(library, 1), Lanes(library, 8)


def samples(rng, p, count):
    top = 1 << (p.bit_length() - 1)
    edges = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1, top, top - 1]
    return [rng.choice(edges) % p if rng.random() < 0.4 else rng.randrange(p) for _ in range(count)]


def mask(flags):
    return sum(bool(flag) << i for i, flag in enumerate(flags))


def run_cli(*arguments):
    """What `pmns` prints. It must succeed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert cli.main([str(argument) for argument in arguments]) == 0
    return printed.getvalue()


def run(*command, **options):
    """The output of a program that must succeed."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def linked_bytes(path):
    """What an ELF object adds to a program that keeps all of it: code, constants and tables for unwinding."""
    run("ld.lld-19", "-e", "0", path, "-o", program := path.with_suffix(".linked"))
    return sum(map(int, run("llvm-size-19", "-B", program).splitlines()[1].split()[:2]))
