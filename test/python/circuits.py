"""Builds Cox-Rower circuits, and simulates them on raw words."""

import runpy
import sys
from unittest import mock

import pmns
from harness import ROOT
from pmns.base import schema
from pmns.cox_rower import simulation
from pmns.cox_rower.manifest import Circuit
from pmns.representations import files

EXAMPLE = ROOT / "examples/rns-ladder/hardware.py"
with mock.patch.object(sys, "path", [str(EXAMPLE.parent), *sys.path]):
    example = runpy.run_path(str(EXAMPLE))
prime = example["prime"]
SMALL = (65533 * 65525) ** 2 - 2
"""A prime of 64 bits that suits both forms."""
FORMS = ("rns", "sbmm")


def circuit(formulas=(), **options):
    return pmns.compile(formulas, target="cox-rower", **{"name": "f", **options})


class Raw:
    def __init__(self, build):
        self.verilog = build.files[f"{build.name}.v"]
        self.manifest = schema.from_json(build.manifest, Circuit, "the manifest")
        self.system = files.from_json(self.manifest.parameters, int(self.manifest.p))

    def on_words(self, trials):
        return simulation.on_words(self.verilog, self.manifest, trials)

    def on_integers(self, trials):
        """Each element is one integer, or K and R."""
        return [*map(self.manifest.integers, self.on_words([*map(self.manifest.residues, trials)]))]
