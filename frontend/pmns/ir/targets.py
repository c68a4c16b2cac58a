"""The instruction sets, and which of them this machine has."""

import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError


@dataclass(frozen=True)
class Target:
    """A row of the table in lib/Target/Targets.cpp."""

    name: str
    architecture: str
    triple: str
    scalar_name: str
    flags: frozenset[str]
    """What /proc/cpuinfo must list."""
    lanes: int
    """64-bit lanes in a vector worth using; 1 if there is none."""
    registers: int
    """How many vector registers there are."""
    has_fma: bool
    has_multiplier52: bool
    """Whether vectors have a multiply-add of 52-bit words."""
    has_multiplier64: bool
    """Whether vectors have a product of whole 64-bit words."""
    has_two_carry_chains: bool
    has_memory_operands: bool
    """Whether arithmetic may read one operand from memory."""
    is_source: bool
    """Whether it writes C, and no machine code."""

    @property
    def scalar(self) -> "Target":
        """The least target with the same scalar instructions, so that paths can share their code."""
        return BY_NAME[self.scalar_name]

    @property
    def register_bytes(self) -> int:
        """Of its widest vectors. Every target has those of 16."""
        return max(16, 8 * self.lanes)

    def least_with(self, register_bytes: int) -> "Target":
        """The least target of its architecture that has such vectors."""
        akin = (each for each in TARGETS if each.architecture == self.architecture)
        return next(each for each in akin if each.register_bytes >= register_bytes)


BY_NAME = {row["name"]: Target(**row) for row in _pmns.targets()}
TARGETS = tuple(target for target in BY_NAME.values() if not target.is_source)
"""Those that give machine code. Those of one architecture come from the least to the best."""
X86_64, AVX2, AVX512, IFMA = (BY_NAME[name] for name in ("x86-64", "avx2", "avx512", "avx512-ifma"))
NAMES = ("auto", "native", *BY_NAME)
"""Those that give code for a processor."""
COX_ROWER = "cox-rower"


def _host_targets() -> list[Target]:
    found = [target for target in TARGETS if target.architecture == platform.machine()]
    if not found:
        raise InputError(f"no target runs on {platform.machine()}: name one with --target")
    return found


@cache
def runnable() -> list[Target]:
    """The targets whose code runs here, the best last."""
    cpuinfo = Path("/proc/cpuinfo")
    flags = set(cpuinfo.read_text().split()) if cpuinfo.exists() else set()
    return [target for target in _host_targets() if target.flags <= flags]


def paths(name: str) -> list[Target]:
    """The paths of an object compiled with `--target name`."""
    if name == COX_ROWER:
        raise InputError(f"--target {name} writes Verilog: only `pmns compile` and `pmns run` take it")
    if name not in NAMES:
        raise InputError(f"unknown target {name!r}: choose from {', '.join(NAMES)}")
    if name == "auto":
        return _host_targets()
    return runnable()[-1:] if name == "native" else [BY_NAME[name]]
