"""Runs the ladder of step.txt in both RNS forms, and sets our counts beside the paper's.

.venv/bin/python examples/rns-ladder/ladder.py [BITS...]
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pmns
from pmns.trace import Element, kernel

# Tables 2 and 7, for n channels: modular products of words (EMM) in one multiplication and in a ladder
# step, and the stored words (EMW). Each is the coefficients of n^2, n and 1. SBMM's include Compress.
PAPER = {"rns": ((2, 4, 0), (26, 66, 0), (2, 10, 0)), "sbmm": ((1, 7, 0), (13, 100, 0), (0.5, 4, 2))}
NOTE = """
Ours are products of words counted in the IR. The paper's EMM also reduces its product, which in
software takes two or three more word products; a base extension pays that once for each channel."""


@kernel
def product(a: Element, b: Element) -> Element:
    return a * b


def ladder(library: pmns.Library, k: int, x: int) -> int:
    """The x of [k]P. The scalar is public here: a secret one needs `swap` in a traced kernel."""
    points = [[library.element(1), library.element(0)], [library.element(x), library.element(1)]]
    difference = library.element(x)
    for bit in map(int, f"{k:b}"):
        doubled, other = points[bit], points[1 - bit]
        library["step"](*other, *doubled, *doubled, *other, difference)
    numerator, denominator = map(library.integer, points[0])
    p = int(library.manifest["p"])
    return numerator * pow(denominator, -1, p) % p


def multiply(k: int, x: int, y: int, a: int, p: int) -> int:
    """The same x, by the affine group law."""

    def add(slope: int, u: int, v: int, other: int) -> tuple[int, int]:
        total = (slope * slope - u - other) % p
        return total, (slope * (u - total) - v) % p

    u, v = x, y
    for bit in f"{k:b}"[1:]:
        u, v = add((3 * u * u + a) * pow(2 * v, -1, p), u, v, u)
        if bit == "1":
            u, v = add((v - y) * pow(u - x, -1, p), u, v, x)
    return u


def single_base(bits: int) -> dict:
    """A prime that suits the single-base method, with its parameters."""
    command = [Path(sys.executable).with_name("pmns"), "search", "--repr=sbmm", f"--bits={bits}", "--phi=32"]
    return json.loads(subprocess.check_output([*command, "--json"]))


def two_bases(p: int, width: int) -> dict:
    """Parameters for the usual method, with moduli 2^width - offset that are as wide as the single base's."""
    count, offsets = p.bit_length() // width + 1, []
    for offset in range(1, 2 ** (width // 2), 2):
        if len(offsets) < 2 * count and all(math.gcd(2**width - offset, 2**width - c) == 1 for c in offsets):
            offsets.append(offset)
    bases = {"first": offsets[:count], "second": offsets[count:], "extensions": ["bajard_imbert", "kawamura"]}
    return {"representation": "rns", "p": str(p), "width": width, **bases}


def compare(bits: int) -> None:
    single = single_base(bits)
    p, n, rng = int(single["p"]), 2 * single["n"], random.Random(bits)
    k, a, x, y = (rng.randrange(p) for _ in range(4))
    print(f"\n{p.bit_length()} bits, n = {n}: ours (the paper's)")
    print(f"{'':6}{'one product':>16}{'ladder step':>18}{'constants':>16}  reductions in a step")
    for system in (two_bases(p, single["width"]), single):
        name = system["representation"]
        with tempfile.NamedTemporaryFile("w", suffix=".json") as params:
            json.dump(system, params)
            params.flush()
            library = pmns.compile(
                [Path(__file__).parent / "step.txt"],
                kernels=[product],
                field=p,
                constants={"a": a, "b": y * y - x**3 - a * x},
                params=params.name,
                target="native",
            ).load()
        if ladder(library, k, x) != multiply(k, x, y, a, p):
            sys.exit(f"{name}: the ladder is wrong")
        one, step = (library.manifest["paths"][0]["x1"]["kernels"][each] for each in ("product", "step"))
        ours = one["word_products"], step["word_products"], one["constant_words"]
        theirs = (square * n * n + linear * n + constant for square, linear, constant in PAPER[name])
        cells = [f"{mine} ({paper:.0f})" for mine, paper in zip(ours, theirs, strict=True)]
        print(
            f"{name:6}{cells[0]:>16}{cells[1]:>18}{cells[2]:>16}"
            f"  {step['product_reductions']} and {step['inserted_reductions']} inserted; the ladder is right"
        )


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["192", "384", "512"]):
        compare(size)
    print(NOTE)
