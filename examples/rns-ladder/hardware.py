"""Builds a product and a whole ladder as Cox-Rower circuits, in both RNS forms, beside the paper's.

.venv/bin/python examples/rns-ladder/hardware.py [192] [384] [512]

It needs Yosys, and Verilator or Icarus Verilog. All three sizes take about five minutes.
"""

import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import pmns
from ladder import multiply
from pmns.trace import Element, Kernel, Public, Secret, kernel, repeat, select, swap

Point = tuple[Element, Element]

# For each size, a first base of moduli 2^width - c whose product M makes M^2 - 2 a prime.
BASES = {
    192: (16, (29, 33, 67, 99, 153, 195)),
    384: (32, (63, 159, 191, 297, 309, 335)),
    512: (32, (15, 77, 101, 255, 287, 327, 363, 375)),
}
# Bigou and Tisserand, "Single base modular multiplication for efficient hardware RNS implementations of ECC",
# Table 4, Kintex 7: the cycles, LUTs, flip-flops and DSP blocks of one product.
PAPER = {
    192: {"rns": (50, 5075, 2759, 36), "sbmm": (58, 3599, 1867, 18)},
    384: {"rns": (50, 9841, 5884, 84), "sbmm": (58, 6691, 3889, 41)},
    512: {"rns": (58, 13021, 7814, 112), "sbmm": (66, 8757, 5076, 56)},
}
# How many LUTs each cell of the 7 series takes. Memories and shift registers are made of them too.
LUTS = {f"LUT{inputs}": 1 for inputs in range(1, 7)} | {"INV": 1, "SRL16E": 1, "SRLC32E": 1}
LUTS |= {"RAM32M": 4, "RAM64M": 4, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4}
LUTS |= {"RAM64X1D": 2, "RAM128X1D": 4}
NOTE = """
Our cycles come from simulation, and our areas from Yosys for the Xilinx 7 series, with no block RAM and
before placement. The paper's come from another synthesiser, ISE 14.6. No board ran these circuits."""


def prime(bits: int) -> int:
    width, offsets = BASES[bits]
    return math.prod(2**width - c for c in offsets) ** 2 - 2


def ladder_kernel(bits: int, a: int, b: int) -> Kernel:
    """(X : Z) of [k]P on y^2 = x^3 + ax + b, from the x of P."""

    def step(one: Point, other: Point, x: Element) -> tuple[Point, Point]:
        """Twice the first, and the sum, as in step.txt."""
        (x1, z1), (x2, z2) = one, other
        cross, xs, zs = z1 * x2 + z2 * x1, 2 * x1 * x2, 2 * z1 * z2
        z3 = cross**2 - xs * zs
        x3 = xs * cross + zs * (a * cross + b * zs) - x * z3
        e, f, g = z1**2, 2 * x1 * z1, x1**2
        h, i = -4 * b * e, a * e
        return (f * h + (g - i) ** 2, 2 * f * (g + i) - e * h), (x3, z3)

    @kernel
    def ladder(k: Annotated[Secret, bits], x: Element) -> Point:
        def turn(i: Public, points: tuple[Point, Point]) -> tuple[Point, Point]:
            # One swap undoes the last round's and makes this one's.
            return step(*swap(k.bits(bits - i) ^ k.bits(bits - 1 - i), *points), x)

        low, high = repeat(bits, turn, ((Element.of(1), Element.of(0)), (x, Element.of(1))))
        return select(k.bits(0), high, low)

    return ladder


def area(build: pmns.Build) -> tuple[int, int, int]:
    """LUTs, flip-flops and DSP blocks."""
    script = f"synth_xilinx -family xc7 -top {build.name} -flatten -nobram -noiopad; tee -o cells stat -json"
    with tempfile.TemporaryDirectory() as scratch:
        build.write(scratch)
        subprocess.run(["yosys", "-qq", "-p", script, f"{build.name}.v"], cwd=scratch, check=True)
        cells = json.loads(Path(scratch, "cells").read_text())["design"]["num_cells_by_type"]
    flip_flops = sum(cells.pop(name, 0) for name in ("FDRE", "FDSE"))
    luts, blocks = sum(size * cells.pop(name, 0) for name, size in LUTS.items()), cells.pop("DSP48E1", 0)
    if unknown := cells.keys() - {"BUFG", "CARRY4", "MUXF7", "MUXF8"}:
        sys.exit(f"Yosys used cells that are not counted: {', '.join(sorted(unknown))}")
    return luts, flip_flops, blocks


def row(title: str, *cells: object) -> None:
    print(f"{title:14}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def compare(bits: int) -> None:
    p, rng = prime(bits), random.Random(bits)
    k, a, x, y = (rng.randrange(p) for _ in range(4))
    ladder = ladder_kernel(bits, a, (y * y - x**3 - a * x) % p)
    print(f"\n{bits} bits: ours (the paper's)")
    row("", "Rowers", "cycles", "LUTs", "flip-flops", "DSP blocks")
    for name, theirs in PAPER[bits].items():
        build = pmns.compile(field=p, representation=name, target="cox-rower")
        if build.simulate([(x, y)]) != [(x * y % p,)]:
            sys.exit(f"{name}: the product is wrong")
        ours = build.manifest["cycles"], *area(build)
        cells = (f"{mine} ({paper})" for mine, paper in zip(ours, theirs, strict=True))
        row(f"{name} product", build.manifest["rowers"], *cells)
    for name in PAPER[bits]:
        build = pmns.compile(kernels=[ladder], field=p, representation=name, target="cox-rower")
        ((numerator, denominator),) = build.simulate([(k, x)])
        if numerator * pow(denominator, -1, p) % p != multiply(k, x, y, a, p):
            sys.exit(f"{name}: the ladder is wrong")
        row(f"{name} ladder", build.manifest["rowers"], build.manifest["cycles"], *area(build))


if __name__ == "__main__":
    sizes = sys.argv[1:] or [*map(str, BASES)]
    if not set(sizes) <= set(map(str, BASES)):
        sys.exit(f"the sizes are {', '.join(map(str, BASES))}")
    if not shutil.which("yosys"):
        sys.exit("synthesis takes Yosys: install the package yosys")
    for size in sizes:
        compare(int(size))
    print(NOTE)
