"""Choosing an extension field, refusing a wrong one, and the cost report."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import flint
import pytest
from extension_oracle import LARGE, SMALL, flint_field
from harness import ROOT, compile_only
from pmns import InputError
from pmns._mlir import ir
from pmns.base.fields import Field
from pmns.compiler.request import make_request
from pmns.ir.attributes import context
from pmns.library import exponentiation, power_plans
from pmns.library.field import program_over
from pmns.representations import binomials, files, paff
from pmns.trace import Array, Element

DOUBLE = ROOT / "examples/extension-field/weierstrass_double.txt"


def command(*words):
    done = subprocess.run(
        [Path(sys.executable).with_name("pmns"), *map(str, words)], capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_the_smallest_nonresidues_of_the_papers_primes():
    degrees = (4, 6, 8, 16, 32, 64, 128)
    assert [binomials.nonresidue(LARGE, m) for m in degrees] == [19, 37, 19, 19, 19, 19, 19]
    assert [binomials.nonresidue(SMALL, m) for m in degrees] == [31] * 7


@pytest.mark.parametrize("p", [3, 5, 7, 13, 31])
def test_the_type_takes_exactly_the_irreducible_binomials(p):
    ring = flint.fmpz_mod_poly_ctx(p)
    for m in range(2, 19):
        wanted = [b for b in range(p) if ring([-b, *[0] * (m - 1), 1]).is_irreducible()]
        taken = []
        for b in range(p):
            try:
                ir.Type.parse(f"!modarith.elem<{p}, degree = {m}, nonresidue = {b}>", context())
            except ir.MLIRError:
                continue
            taken.append(b)
        assert taken == wanted
        if wanted:
            assert binomials.nonresidue(p, m) == wanted[0]
        else:
            with pytest.raises(InputError, match="no binomial"):
                binomials.nonresidue(p, m)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 4, "nonresidue": 4}, r"X\^4 - 4 is reducible modulo 4086122041; the smallest b .* is 19"),
        ({"degree": 4, "nonresidue": 0}, "reducible"),
        ({"field": 13, "degree": 5}, "5 divides the degree but not p - 1; the nearest degrees .* 4 and 6"),
        ({"field": 3, "degree": 4}, "4 divides the degree but not p - 1; the nearest degree that works is 2"),
        ({"degree": 129}, "from 1 to 128, not 129"),
        ({"degree": 0}, "from 1 to 128, not 0"),
        ({"field": 2**89 - 1, "representation": "paff"}, r"below 2\^64, but p has 89 bits"),
        ({"nonresidue": 19}, "--nonresidue needs a --degree"),
        ({"degree": 16, "representation": "mont"}, "--repr mont takes a --degree up to 12, not 16"),
        ({"field": None, "curve": "P-256", "degree": 2}, "--degree goes with --field"),
        ({"degree": 4, "pow_method": "ladder"}, "--pow must be one of"),
        ({"pow_method": "frobenius"}, "--pow needs a --degree"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        make_request(**{"field": LARGE, **options})


@pytest.mark.parametrize("bits", [8, 64, 256, 1000, 4096, 8192])
def test_proposed_fields(bits):
    fields = paff.fields_of_size(bits)
    assert fields
    for p, m, b in fields:
        assert flint.fmpz(p).is_prime()
        assert bits <= (p**m).bit_length() < bits + 2 * p.bit_length()
        assert m == 1 or flint.fmpz_mod_poly_ctx(p)([-b, *[0] * (m - 1), 1]).is_irreducible()


def test_search_gives_sets_that_pin(tmp_path):
    status, text = command("search", "--repr", "paff", "--bits", 256, "--json")
    assert status == 0
    (path := tmp_path / "sets.json").write_text(text)
    record = json.loads(text)[1]
    p = int(record["p"])
    manifest = json.loads(compile_only({"mul"}, field=p, params=path, target="avx2").files["fp.json"])
    assert (manifest["degree"], manifest["nonresidue"]) == (8, record["nonresidue"])
    assert manifest["paths"][0]["x8"]["parameters"] == record == files.load(path, p).to_json()
    with pytest.raises(InputError, match="--params is for --degree 8"):
        make_request(field=p, params=path, degree=4)
    assert "--degree 6 --nonresidue 37" in command("search", "--field", LARGE, "--degree", 6)[1]
    for words in (("--bits", 9000), ("--bits", 256, "--degree", 4), ("--field", LARGE, "--phi", 0), ()):
        assert command("search", "--repr", "paff", *words)[0] == 2


def test_run_takes_and_prints_coefficients():
    field = flint_field(13, 4, 2)
    status, text = command("run", DOUBLE, "--field", 13, "--degree", 4, "X1=1,2,3,4", "Y1=0,-1", "Z1=5,0,7")
    z = 2 * field([0, -1]) * field([5, 0, 7])
    assert (status, text.splitlines()[-1]) == (0, f"Z3 = {','.join(map(str, z.to_list()))}")
    status, text = command("run", DOUBLE, "--field", 13, "--degree", 2, "X1=1,2,3", "Y1=1", "Z1=1")
    assert status == 2
    assert "3 coefficients are too many for degree 2" in text


def test_the_report_sets_our_counts_beside_table_1():
    summary = compile_only({"mul"}, field=LARGE, degree=32, target="avx2").summary
    row = next(line for line in summary.splitlines() if line.startswith("  frobenius"))
    assert "Table 1" in summary
    assert row.split()[1:4] == ["262/35/248", "at", "4"]
    assert row.endswith("190.7/32/155.6 at 6")


def executed(block):
    """How often each op runs, in loops of constant length."""
    counts = Counter()
    for op in block.operations:
        counts[op.name] += 1
        if op.name == "scf.for":
            turns = op.operands[1].owner.attributes["value"].value
            counts.update({name: turns * n for name, n in executed(op.regions[0].blocks[0]).items()})
    return counts


@pytest.mark.parametrize("method", power_plans.METHODS)
@pytest.mark.parametrize("m", [4, 8, 32])
@pytest.mark.parametrize("window", [1, 3, 5])
def test_the_reported_counts_are_those_of_the_code(method, m, window):
    plan, program = power_plans.count(method, LARGE, m, window), program_over(Field(LARGE, m, 19))

    def body(values):
        return [exponentiation.power_of_digits(Element(values[0]), Array.secrets(m, 32), plan).value]

    with program.building():
        counts = executed(program.define("power", [program.element], body).regions[0].blocks[0])
    names = ("modarith.mul", "modarith.square", "modarith.frobenius")
    assert [counts[name] for name in names] == [plan.products, plan.squares, plan.frobenius]
    assert counts["modarith.lookup"] << window == plan.scanned
