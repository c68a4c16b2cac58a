"""The instruction sets, and which of them this machine has."""

import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pmns.base.errors import InputError


@dataclass(frozen=True)
class Target:
    name: str
    architecture: str
    lanes: int
    """64-bit lanes in a vector worth using; 1 if there is none."""
    flags: frozenset[str] = frozenset()
    """What /proc/cpuinfo must list."""

    @property
    def triple(self) -> str:
        return f"{self.architecture}-unknown-linux-gnu"

    @property
    def has_fma(self) -> bool:
        return self.lanes > 1

    @property
    def scalar(self) -> "Target":
        """The least target with the same scalar instructions, so that paths can share their code."""
        return AVX2 if self.lanes == 8 else self


X86_64 = Target("x86-64", "x86_64", 1)
AVX2 = Target("avx2", "x86_64", 4, frozenset({"avx2", "fma", "bmi2", "adx"}))
AVX512 = Target("avx512", "x86_64", 8, AVX2.flags | {"avx512f", "avx512dq", "avx512bw", "avx512vl"})
IFMA = Target("avx512-ifma", "x86_64", 8, AVX512.flags | {"avx512ifma"})
AARCH64 = Target("aarch64", "aarch64", 2)

TARGETS = (X86_64, AVX2, AVX512, IFMA, AARCH64)
"""Those of one architecture come in the order of the paths in runtime/cpu.ll."""
NAMES = ("auto", "native", *(target.name for target in TARGETS))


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
    if name not in NAMES:
        raise InputError(f"unknown target {name!r}: choose from {', '.join(NAMES)}")
    if name == "auto":
        return _host_targets()
    return runnable()[-1:] if name == "native" else [target for target in TARGETS if target.name == name]
