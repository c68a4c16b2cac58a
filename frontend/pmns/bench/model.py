"""Modelled cycles, for code that this CPU cannot run: llvm-mca's figure for each block, times its count."""

import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from pmns.abi.manifest import Manifest
from pmns.bench import rows
from pmns.bench.drivers import BATCH
from pmns.bench.flow import Block, Flow, Lost
from pmns.bench.limits import PRODUCT
from pmns.bench.rows import Row
from pmns.compiler.choice import choose
from pmns.compiler.request import Request

PROGRAMS = (*(f"llvm-mca-{version}" for version in range(25, 16, -1)), "llvm-mca")
CPUS = {
    "x86-64": ("skylake",),
    "avx2": ("skylake",),
    "avx512": ("skylake-avx512",),
    "avx512-ifma": ("icelake-server", "znver4"),
}
LEAST_INSTRUCTIONS, ITERATIONS = 600, 6
"""A block is repeated until the filling of the pipeline no longer shows."""
COVERED = 0.99
"""The blocks that run this share of the instructions are modelled, and stand for the rest."""


def _block_cycles(program: str, cpu: str, blocks: Sequence[Block]) -> list[float] | None:
    lines, runs = [".intel_syntax noprefix"], []
    for block in blocks:
        # llvm-mca gives a call 100 cycles, and a return a false dependency. Here both cost a jump.
        body = [re.sub(r"^(call.*|ret|j\w+ .*)$", "jmp next", text) for text in block.instructions]
        copies = -(-LEAST_INSTRUCTIONS // len(body))
        lines += ["# LLVM-MCA-BEGIN", *body * copies, "# LLVM-MCA-END"]
        runs.append(copies * ITERATIONS)
    views = "--all-views=false", "--summary-view"
    command = [program, "-mtriple=x86_64", f"-mcpu={cpu}", f"--iterations={ITERATIONS}", *views]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    totals = re.findall(r"Total Cycles:\s*(\d+)", done.stdout)
    if done.returncode or len(totals) != len(blocks) or re.search("error|not a recognized", done.stderr):
        return None
    return [int(total) / count for total, count in zip(totals, runs, strict=True)]


def _hot(counts: Mapping[Block, int]) -> tuple[list[Block], float]:
    """Also their share of the instructions."""
    weights = Counter({block: count * len(block.instructions) for block, count in counts.items()})
    found, covered, total = [], 0, weights.total()
    for block, weight in weights.most_common():
        if covered < COVERED * total:
            found.append(block)
            covered += weight
    return found, covered / total


def _by_mca(code: bytes, manifest: Manifest, served: Sequence[Row]) -> dict[Row, dict[str, float]]:
    program, cpus = next(filter(shutil.which, PROGRAMS), None), CPUS.get(manifest.paths[0].target)
    if program is None or cpus is None:
        return {}
    flow, counts = Flow(code), {}
    for row in served:
        entry = manifest.functions[row.function]
        batch = entry.batch_of is not None
        size = BATCH if batch else manifest.sizes.bytes
        arguments = [size if each.kind == "size" else i << 32 for i, each in enumerate(entry.parameters, 1)]
        with suppress(Lost):
            ran = flow.run(f"{manifest.name}_{row.function}", arguments, entry.stack_bytes // 16 * 16)
            counts[row] = ran, *_hot(ran), BATCH if batch else row.width
    blocks = list(dict.fromkeys(block for _, hot, *_ in counts.values() for block in hot))
    found: dict[Row, dict[str, float]] = {}
    for cpu in cpus if blocks else ():
        if figures := _block_cycles(program, cpu, blocks):
            each = dict(zip(blocks, figures, strict=True))
            for row, (ran, hot, share, results) in counts.items():
                total = sum(ran[block] * each[block] for block in hot)
                found.setdefault(row, {})[f"llvm-mca {cpu}"] = total / share / results
    return found


def cycles(
    request: Request, code: bytes, manifest: Manifest, served: Sequence[Row]
) -> dict[Row, dict[str, float]]:
    """For one result. Where llvm-mca cannot serve, products still get the compiler's own estimate."""
    found = _by_mca(code, manifest, [row for row in served if row not in (rows.LATENCY, rows.POWER_VARTIME)])
    if left := [row for row in served if row in (rows.PRODUCT, rows.PRODUCT_X8) and row not in found]:
        choices = choose(replace(request, kernels=(PRODUCT,)))[0].choices
        found |= {row: {"cost model": choices[row.width].cycles} for row in left}
    return found
