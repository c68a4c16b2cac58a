"""rho and delta by the papers' definitions, against the papers' own tables."""

import csv
import json

import pytest
from harness import ROOT, run_cli
from pmns import find_system
from pmns.representations import files
from pmns.representations.pmns import large
from shared_data import SHARED, needs_shared


def test_the_published_example_has_its_printed_figures():
    path = ROOT / "examples/published/brainpoolP256r1.mlir"
    assert "by the papers, for LLL: ρ = 5798424837117361, δ = 7\n" in run_cli("search", "--params", path)
    words = "explain", "--field", "brainpoolP256r1", "--params", path, "--show", "parameters"
    (row,) = csv.DictReader(run_cli(*words, "--format", "csv").splitlines())
    assert (row["ρ for LLL"], row["δ for LLL"]) == ("5798424837117361", "7") and int(row["δ"]) >= 11


@needs_shared
def test_the_sets_for_elliptic_curves():
    """Dosso, Duquesne, El Mrabet and Gautier. Their norms went through doubles."""
    path = SHARED / "papers/published-pmns.json"
    rows = csv.DictReader(run_cli("search", "--params", path, "--format", "csv").splitlines())
    for printed, row in zip(json.loads(path.read_text()), rows, strict=True):
        rho = int(printed["rho_published"])
        # That of brainpoolP512r1 is a copy of the one before, and BN-462 breaks the paper's own inequality.
        assert (abs(int(row["ρ for LLL"]) - rho) <= rho >> 52) == (printed["name"] != "brainpoolP512r1")
        assert row["δ for LLL"] == ("none" if row["field"] == "BN-462" else str(printed["delta_published"]))


@pytest.mark.parametrize(
    ("e", "phi_bits", "rho", "delta"),
    [
        ((-2, 0, 0, 0, 0, 1), 64, "2^54", 6),  # Printed as 53 bits, which no such M reaches.
        ((-2, 0, 0, 0, 0, 0, 1), 52, "2^46", 0),
        ((-1, -1, 0, 0, 0, 1), 64, "2^54", 6),
        ((-1, -1, 0, 0, 0, 0, 1), 52, "2^46", 0),
    ],
)
def test_the_sets_of_small_memory(e, phi_bits, rho, delta):
    """Table 2 of Dosso, Robert and Véron."""
    p = 103349220827586647386838057192180105918374329459686284788246894917634728462183
    system = files.from_json({"p": p, "gamma": large.root(p, e), "E": e, "phi_bits": phi_bits}, p)
    assert system.published()["M"] == {"ρ": rho, "δ": delta}


def test_delta_is_the_largest_that_the_inequality_allows():
    system = find_system("BN254", phi_bits=52)
    rho, delta = system.published()["G"].values()
    assert rho == max(sum(map(abs, column)) for column in zip(*system.g, strict=True)) - 1
    assert 2 * system.w * (rho - 1) * (delta + 1) ** 2 <= 2**52 < 2 * system.w * (rho - 1) * (delta + 2) ** 2


def test_sets_outside_the_definitions_have_no_figures():
    assert not find_system("P-256", phi_bits=0).published() and not find_system("P-256", "mont").published()
