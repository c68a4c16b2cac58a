"""The cores that can be modelled, and what an instruction costs on each. c/core.h uses both.

An instruction's latency and ports are those of llvm-mca's tables, but for the corrections here.
"""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from pmns.base.errors import InputError

PROGRAMS = (*(f"llvm-mca-{version}" for version in range(25, 16, -1)), "llvm-mca")
MAX_USES = 8
"""As in c/core.h."""
_LOAD_PORTS, _STORE_PORTS = 24, 28
"""Their first bits in a mask. The lower ones are llvm-mca's."""
_LONGEST_FOLDED_LOAD = 7
"""The most that the tables add to an instruction's latency for an operand in memory."""
_EXECUTION_PORT = re.compile(r"(Port)[0156]$|(ALU|BRU)\d$|(FP)U?[0-3]$")
_MOVE = re.compile(
    r"(push|pop|v?mov(abs|zx|[dq]|dq[au]\d*|[au]p[sd]|s[sd])?|vp?broadcast\w+|vmovddup) [^{]*$"
)


class Correction(NamedTuple):
    instructions: str
    """A pattern that their text starts with."""
    latency: int
    ports: tuple[str, ...] | None = None
    """For each cycle of a port that it takes, a pattern for the ports that will do."""


@dataclass(frozen=True)
class Core:
    name: str
    """LLVM's."""
    width: int
    """The operations that it dispatches in a cycle."""
    window: int
    """The instructions in flight. Its registers for renaming run out before its reorder buffer does."""
    queues: tuple[int, int]
    """How many scalar and vector operations can wait for a port.

    AMD's cores have a scalar queue for each port, and stop when one is full. Their 24 is fitted to Zen 2.
    """
    decoded: int
    """The size of its cache of decoded instructions."""
    loads: tuple[int, int]
    """The ports, and the bytes that each takes in a cycle."""
    stores: tuple[int, int]
    corrections: tuple[Correction, ...] = ()
    halves: bool = False
    """Whether it works on 512 bits in two halves."""


_SKYLAKE = Core("skylake", 4, 168, (58, 58), 1536, (2, 64), (1, 64))
# The tables double the rate of IFMA at 512 bits. As LLVM has it for the next core, only port 0 does that.
_ICE_LAKE = Core(
    "icelake-server",
    5,
    224,
    (80, 80),
    2304,
    (2, 64),
    (2, 32),
    (Correction("vpmadd52.uq zmm", 4, ("Port0",)),),
)
# The tables have the latency of the low word.
_ZEN_2 = Core("znver2", 5, 160, (24, 36), 4096, (2, 32), (1, 32), (Correction("mulx ", 4),))
# The tables give a sum with a carry all four ports at once, and `mul` its port for three cycles.
_CARRIES = Correction("(adc|adcx|adox|sbb) ", 1, ("ALU",)), Correction("mul ", 3, ("ALU1",))
_ZEN_3 = Core("znver3", 6, 160, (24, 64), 4096, (2, 32), (2, 16), _CARRIES)
_VECTORS = (
    # The tables have this if an operand is in memory, and otherwise a half or a quarter of the rate.
    Correction("vpmadd52.uq ", 4, ("FP[03]",)),
    # They give one cycle to most moves across lanes or between kinds of register, and four to valignq.
    Correction(
        r"vperm|vp?broadcast\w+ [^[]*$|vmov[dq] |v(extract|insert|shuf)[if]|vp(cmp|test)\w+ k|kmov", 4
    ),
)
_ZEN_4 = replace(
    _ZEN_3, name="znver4", window=192, decoded=6912, corrections=_CARRIES + _VECTORS, halves=True
)
CORES = {
    core.name: core
    for core in (_SKYLAKE, replace(_SKYLAKE, name="skylake-avx512"), _ICE_LAKE, _ZEN_2, _ZEN_3, _ZEN_4)
}
_FOR_TARGET = {
    "x86-64": ("skylake",),
    "avx2": ("skylake",),
    "avx512": ("skylake-avx512",),
    "avx512-ifma": ("icelake-server", "znver4"),
}


class Form(NamedTuple):
    """Instructions of one cost."""

    text: str
    """Of one of them, in Intel's syntax."""
    loaded: int
    stored: int
    """In bytes."""
    is_free: bool
    """Whether renaming does all of it, as for a copy of a register or the idiom for zero."""


def for_target(name: str) -> list[Core]:
    return [CORES[core] for core in _FOR_TARGET.get(name, ())]


@cache
def program() -> str | None:
    return next(filter(shutil.which, PROGRAMS), None)


@cache
def this_core() -> Core:
    if (mca := program()) is None:
        raise InputError("--check-model needs llvm-mca")
    about = subprocess.run([mca, "--version"], capture_output=True, text=True, check=False).stdout
    name = about.partition("Host CPU:")[2].partition("\n")[0].strip()
    if name not in CORES:
        raise InputError(
            f"--check-model needs one of {', '.join(CORES)}, and this CPU is {name or 'unknown'}"
        )
    return CORES[name]


def _uses(pressure: Mapping[int, float]) -> Iterator[int]:
    """llvm-mca spreads each use evenly over the ports that will do. This peels those layers off again."""
    left = dict(pressure)
    while left:
        least = min(left.values())
        yield from [sum(1 << port for port in left)] * round(least * len(left))
        left = {port: share - least for port, share in left.items() if share > least + 0.01}


def _tables(core: Core, texts: Sequence[str]) -> tuple[list[str], list[tuple[int, list[int]]]] | None:
    """The names of the ports, and each instruction's latency and uses of the ports that execute."""
    command = [program() or "", "-mtriple=x86_64", f"-mcpu={core.name}", "--instruction-tables", "--json"]
    source = "\n".join([".intel_syntax noprefix", *texts])
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode or re.search("error|not a recognized", done.stderr):
        return None
    report = json.loads(done.stdout)
    names, (region,) = report["TargetInfo"]["Resources"], report["CodeRegions"]
    latencies = [entry["Latency"] for entry in region["InstructionInfoView"]["InstructionList"]]
    pressures: list[dict[int | None, dict[int, float]]] = [{} for _ in range(len(latencies) + 1)]
    for entry in region["ResourcePressureView"]["ResourcePressureInfo"]:
        if kind := _EXECUTION_PORT.search(names[port := entry["ResourceIndex"]]):
            pressures[entry["InstructionIndex"]].setdefault(kind.lastindex, {})[port] = entry["ResourceUsage"]
    uses = [[use for pressure in kinds.values() for use in _uses(pressure)] for kinds in pressures]
    return (names, list(zip(latencies, uses, strict=False))) if len(latencies) == len(texts) else None


def _memory_uses(ports: tuple[int, int], first: int, size: int) -> list[int]:
    return [(1 << ports[0]) - 1 << first] * -(-size // ports[1])


def costs(core: Core, forms: Sequence[Form]) -> list[int] | None:
    """The words of c/core.h's `Cost` for each form. None if llvm-mca lacks the core or an instruction."""
    probes = "mov rax, qword ptr [rax]", "movdqa xmm0, xmmword ptr [rax]"
    if program() is None or (tables := _tables(core, [*probes, *(form.text for form in forms)])) is None:
        return None
    names, entries = tables

    def ports(pattern: str) -> int:
        return sum(1 << i for i, name in enumerate(names) if re.search(pattern, name))

    words = []
    for form, (latency, work) in zip(forms, entries[len(probes) :], strict=True):
        vector = bool(re.search(r"\b[xyz]mm\d|\bk\d", form.text))
        # Intel's cores take a cycle longer over a wide load.
        load = entries[vector][0] + bool(ports("Port") and re.search(r"[yz]mm\d", form.text))
        latency = max(1, latency - min(load, _LONGEST_FOLDED_LOAD)) if form.loaded else latency
        for fix in (fix for fix in core.corrections if re.match(fix.instructions, form.text)):
            latency, work = fix.latency, work if fix.ports is None else list(map(ports, fix.ports))
        if "zmm" in form.text:  # Intel's port 1 is then closed to vectors.
            work = [use & ~ports("Port1") or use for use in work] * (1 + (core.halves and len(work) == 1))
        if form.is_free or ((form.loaded or form.stored) and _MOVE.match(form.text)):
            latency, work = 0, []
        slots = 1 + bool(re.match("mulx? ", form.text) or (form.loaded and form.stored))
        words += [slots, vector, latency, load, load + 2 * vector]
        loads = _memory_uses(core.loads, _LOAD_PORTS, form.loaded)
        for uses in loads, work, _memory_uses(core.stores, _STORE_PORTS, form.stored):
            words += [*uses[: MAX_USES - 1], *[0] * MAX_USES][:MAX_USES]
    return words
