"""Records a release for test_released.py: `python test/python/freeze.py test/released/VERSION`.

The directory must hold `sources`, as an earlier one does. A record is never changed afterwards.
"""

import gzip
import json
import os
import sys
from pathlib import Path

import offers
import pmns
from harness import run_cli

P = "2^61 - 1"
SBMM = json.loads(run_cli("search", "--repr", "sbmm", "--bits", 128, "--json"))["p"]
SEARCHES = {
    "pmns": ["--field", "2^127 - 1", "--delta", 1],
    "pmns-52": ["--field", "2^127 - 1", "--phi", 52],
    "pmns-doubles": ["--field", "2^127 - 1", "--phi", 0],
    "mont": ["--field", "2^127 - 1", "--repr", "mont"],
    "rns": ["--field", "2^127 - 1", "--repr", "rns"],
    "sbmm": ["--repr", "sbmm", "--bits", 128],
    "paff": ["--field", "2^31 - 2^27 + 1", "--degree", 4],
}
SOURCES = ["sources/step.txt", "sources/fourth.mlir"]
OBJECTS = {
    "field": {"formulas": SOURCES, "field": P, "only": ["mul", "step", "fourth"], "tune": True},
    "curve": {"curve": "sources/small.json", "target": "x86-64", "only": ["scalarmult", "decompress"]},
    "extension": {"field": "2^31 - 2^27 + 1", "degree": 4, "target": "x86-64", "only": ["mul", "frobenius"]},
}
STAGES = {
    "mont": {"field": P},
    "pmns": {"field": P},
    "rns": {"field": P},
    "sbmm": {"field": SBMM},
    "paff": {"field": "2^31 - 2^27 + 1", "degree": 2},
}


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode())


def main(directory):
    os.chdir(directory)
    for name, arguments in SEARCHES.items():
        write(f"parameters/{name}.json", run_cli("search", *arguments, "--json"))
    for name, options in OBJECTS.items():
        pmns.compile(name=name, **options).write("objects")
        Path(f"objects/{name}.h").unlink()
    for name, options in STAGES.items():
        built = pmns.compile(SOURCES[0], representation=name, target="x86-64", only=["step"], **options)
        (module,) = built.modules
        rest = list(module.variant.stages().values())
        for done, stage in enumerate(("modarith", "planned", "limb", "llvm")):
            passes = ",".join(rest[done:])
            write(f"stages/{name}.{stage}.mlir.gz", f"// {passes}\n{module.ir(stage)}")
        write(f"stages/{name}.json.gz", built.files[f"{built.name}.json"].decode())
    offered = {
        "c": {kind: offers.declarations(kind) for kind in offers.HEADERS},
        "flags": offers.flags(),
        "passes": offers.passes(),
        "curves": offers.curves(),
        "python": offers.python(),
    }
    write("offers.json", json.dumps(offered, indent=0) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
