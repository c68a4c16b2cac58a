"""Times a product for each size of socle and each place of the reduction, to set search/paff.py's table."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from pmns.compiler.build import build
from pmns.compiler.request import make_request
from pmns.ir import targets
from pmns.representations.systems import PAFF

LARGE, SMALL, GOLDILOCKS = 4086122041, 637116481, 2**64 - 2**32 + 1
FUNCTIONS = frozenset({"from_bytes", "mul", "x8_from_bytes", "x8_mul"})
DEPTHS = (0, 1, 2, 3)
MAX_SOCLE = 32
# The target, p, the degree, the word, and how many inputs go at once.
CASES = (
    ("avx512-ifma", LARGE, 32, 52, 1),
    ("avx512-ifma", LARGE, 64, 52, 1),
    ("avx512-ifma", LARGE, 12, 52, 8),
    ("avx512", LARGE, 64, 32, 1),
    ("avx512", SMALL, 64, 32, 1),
    ("avx512", LARGE, 12, 32, 8),
    ("avx2", LARGE, 64, 32, 1),
    ("avx2", LARGE, 12, 32, 8),
    ("x86-64", LARGE, 32, 32, 1),
    ("avx2", GOLDILOCKS, 32, 64, 1),
)


def nanoseconds(target: str, p: int, m: int, word: int, count: int, socle: int, place: str) -> float:
    request = make_request(field=p, degree=m, name="k", target=target)
    system = PAFF(p, m, request.nonresidue, word, socle, place).checked()
    with tempfile.TemporaryDirectory() as scratch:
        build(replace(request, pinned=system, only=FUNCTIONS)).write(scratch)
        source, program = Path(__file__).with_suffix(".c"), f"{scratch}/time"
        subprocess.run(["cc", "-O2", f"-I{scratch}", source, f"{scratch}/k.o", "-o", program], check=True)
        return float(subprocess.check_output([program]).split()[count == 8])


def cell(case: tuple[str, int, int, int, int], depth: int) -> str:
    socle = -(-case[2] // 2**depth)
    if socle > MAX_SOCLE:
        return ""
    places = ("end", "socle") if depth else ("end",)
    return f"{socle}: " + " / ".join(f"{nanoseconds(*case, socle, place):.0f}" for place in places)


def main() -> None:
    print("The socle, then nanoseconds for a product reduced at the end / in the socle.\n")
    print(f"| Target | p | m | Inputs | {' | '.join(f'Depth {depth}' for depth in DEPTHS)} |")
    print("|---" * (4 + len(DEPTHS)) + "|")
    runnable = [target.name for target in targets.runnable()]
    for case in CASES:
        target, p, m, _, count = case
        if target in runnable:
            print(
                f"| {target} | {p} | {m} | {count} | {' | '.join(cell(case, depth) for depth in DEPTHS)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
