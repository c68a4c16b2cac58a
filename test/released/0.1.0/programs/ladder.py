"""Runs the ladder of step.txt in both RNS forms, and sets our counts beside the paper's.

.venv/bin/python examples/rns-ladder/ladder.py [BITS...]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import pmns
from pmns.curves import Curve
from pmns.loader import Library
from pmns.search import rns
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


def ladder(library: Library, k: int, x: int) -> int:
    """The x of [k]P. The scalar is public here: a secret one needs `swap` in a traced kernel."""
    points = [[library.element(1), library.element(0)], [library.element(x), library.element(1)]]
    difference = library.element(x)
    for bit in map(int, f"{k:b}"):
        doubled, other = points[bit], points[1 - bit]
        library["step"](*other, *doubled, *doubled, *other, difference)
    numerator, denominator = map(library.integer, points[0])
    p = int(library.manifest["p"])
    return numerator * pow(denominator, -1, p) % p


def compare(bits: int) -> None:
    single = rns.find_prime(bits, 32)
    p, n, rng = single.p, 2 * single.n, random.Random(bits)
    k, a, x, y = (rng.randrange(p) for _ in range(4))
    curve = Curve("random", "weierstrass", p, a, (y * y - x**3 - a * x) % p, 0, 0, (x, y), "sec1", None)
    want = curve.multiply(k, curve.generator)
    print(f"\n{p.bit_length()} bits, n = {n}: ours (the paper's)")
    print(f"{'':6}{'one product':>16}{'ladder step':>18}{'constants':>16}  reductions in a step")
    for system in (rns.smallest(p, single.width), single):
        with tempfile.NamedTemporaryFile("w", suffix=".json") as params:
            json.dump(system.to_json(), params)
            params.flush()
            library = pmns.compile(
                [Path(__file__).parent / "step.txt"],
                kernels=[product],
                field=p,
                constants=curve.constants,
                params=params.name,
                target="native",
            ).load()
        if want is None or ladder(library, k, x) != want[0]:
            sys.exit(f"{system.representation}: the ladder is wrong")
        one, step = (library.manifest["paths"][0]["x1"]["kernels"][name] for name in ("product", "step"))
        ours = one["word_products"], step["word_products"], one["constant_words"]
        theirs = (
            square * n * n + linear * n + constant
            for square, linear, constant in PAPER[system.representation]
        )
        cells = [f"{mine} ({paper:.0f})" for mine, paper in zip(ours, theirs, strict=True)]
        print(
            f"{system.representation:6}{cells[0]:>16}{cells[1]:>18}{cells[2]:>16}"
            f"  {step['product_reductions']} and {step['inserted_reductions']} inserted; the ladder is right"
        )


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["192", "384", "512"]):
        compare(size)
    print(NOTE)
