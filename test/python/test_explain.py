"""pmns explain, and the tables of pmns search."""

import csv
import json
import math
import shutil

import pytest
from harness import ROOT, compile_only, run, run_cli
from pmns import cli
from pmns.representations import sbmm

JACOBIAN = ROOT / "examples/extension-field/weierstrass_double.txt"
DOUBLES = ("--field", "secp256k1", "--repr", "pmns", "--target", "avx2", "--x8")
MERSENNE = ("--field", "2^127 - 1", "--repr", "pmns", "--target", "x86-64")


def rows(*arguments):
    return list(csv.DictReader(run_cli(*arguments, "--format", "csv").splitlines()))


def table(name, *arguments):
    return rows("explain", *arguments, "--show", name)


def limits(*arguments):
    return {row["largest"].split(":")[0]: row["size"] for row in table("limits", *arguments)}


@pytest.fixture
def write(tmp_path):
    def written(text, name="f.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


def test_each_line_has_the_weight_that_counting_gives(write):
    formula = write("inputs x, y\noutputs z, w\ns = x + y\nt = 2*x - y\n\nz = s*t\nw = t + s\n")
    s, t, z, w = table("budget", formula, *DOUBLES)
    assert [(row["line"], row["source"]) for row in (s, z)] == [("3", "s = x + y"), ("6", "z = s*t")]
    assert [s["result"], t["result"], z["product"], w["result"]] == ["2.0", "3.0", "6.0", "5.0"]
    assert [row["inserted"] for row in (s, t, z, w)] == ["", "", "", "exact_reduce"]
    assert w["result limit"] == "1"


@pytest.mark.parametrize("options", [DOUBLES, MERSENNE], ids=["doubles", "scalar"])
def test_the_measured_budget_is_delta(options):
    delta = int(table("parameters", *options)[0]["δ"])
    assert (
        (delta + 1) ** 2 <= int(limits(*options)["product that needs one reduction only"]) < (delta + 2) ** 2
    )


def test_one_past_the_limit_brings_a_reduction_and_its_reason(write):
    pinned = write(
        run_cli("search", "--field", "secp256k1", "--phi", "0", "--delta", "3", "--json"), "set.json"
    )
    options = (*DOUBLES, "--params", pinned)
    most = int(limits(*options)["factor, beside a reduced one"])

    def inserted(size):
        return table("inserted", write(f"inputs x, y\nu = x + y\nt = {size - 2}*x + u\nz = t*y\n"), *options)

    assert inserted(most) == []
    (row,) = inserted(most + 1)
    assert (row["line"], row["op"], row["for"]) == ("3", "pmns.exact_reduce", "line 4")
    assert float(row["before"]) == most + 1
    assert "pmns.toeplitz_mul" in row["reason"]


@pytest.mark.parametrize(
    ("options", "width", "reduction"),
    [
        ({"field": "P-256", "repr": "pmns", "target": "avx2"}, "x8", "pmns.exact_reduce"),
        ({"field": "P-256", "repr": "pmns", "target": "avx512-ifma"}, "x1", "pmns.exact_reduce"),
        ({"field": "P-256", "repr": "mont", "target": "avx2"}, "x8", "mont.fold"),
        ({"field": "P-256", "repr": "mont", "target": "avx512-ifma"}, "x8", "mont.fold"),
        ({"field": "P-256", "repr": "mont", "target": "x86-64"}, "x1", None),
        ({"field": "2^127 - 1", "repr": "rns", "target": "x86-64"}, "x1", "rns.refresh"),
        ({"field": None, "repr": "sbmm", "target": "x86-64"}, "x1", "rns.compress"),
        ({"field": "4086122041", "repr": "paff", "degree": 4, "target": "avx2"}, "x1", "paff.correct"),
    ],
    ids=lambda value: f"{value['repr']}-{value['target']}" if isinstance(value, dict) else "",
)
def test_every_representation_is_explained_as_it_is_compiled(options, width, reduction):
    options = {**options, "field": options["field"] or str(sbmm.find_prime(128, 64).p)}
    flags = [JACOBIAN, *(f"--{key}={value}" for key, value in options.items()), *["--x8"] * (width == "x8")]
    built = compile_only({"neg"}, [JACOBIAN], name="f", representation=options.pop("repr"), **options)
    compiled = json.loads(built.files["f.json"])["paths"][0][width]
    plan = compiled["kernels"]["weierstrass_double"]

    inserted = table("inserted", *flags)
    ops = [row["op"] for row in inserted]
    assert ops.count(reduction) == plan["inserted_reductions"] >= bool(reduction)
    assert ops.count("mont.carry") == plan["inserted_carries"]
    assert all(row["reason"] and row["for"].startswith(("line ", "output ")) for row in inserted)

    values = [row for row in table("values", *flags) if row["size"]]
    shrunk = {row["of"] for row in values if row["op"] in ops}
    for row in values:
        assert float(row["size"]) < float(row["limit"].rstrip("+")) + 1 or row["value"] in shrunk, row
    assert {row["size"] for row in values if row["op"] == "argument"} == {"1.0"}
    assert [row["line"] for row in table("budget", *flags)] == [str(line) for line in range(4, 11)]

    cycles = [float(row["modelled cycles"]) for row in table("candidates", *flags)]
    assert cycles == sorted(cycles)
    assert cycles[0] == pytest.approx(compiled["modelled_cycles"], abs=0.6)


def test_an_mlir_file_with_a_loop_and_a_call(write):
    source = write(
        f"""!f = !modarith.elem<{2**127 - 1}>
        func.func private @times9(%a: !f) -> !f {{
          %r = modarith.scale %a by 9 : !f
          return %r : !f
        }}
        func.func @loop(%a: !f, %b: !f) -> (!f, !f) {{
          %one = arith.constant 1 : i64
          %end = arith.constant 9 : i64
          %r:2 = scf.for %i = %one to %end step %one iter_args(%x = %a, %y = %b) -> (!f, !f) : i64 {{
            %m = modarith.mul %x, %y : !f
            %s = modarith.scale %m by 4 : !f
            scf.yield %s, %m : !f, !f
          }}
          %z = func.call @times9(%r#0) : (!f) -> !f
          return %z, %r#1 : !f, !f
        }}""",
        "loop.mlir",
    )
    inserted = table("inserted", source, *MERSENNE)
    assert [(row["line"], row["for"]) for row in inserted] == [("14", "output y0")]
    values = table("values", source, *MERSENNE)
    carried = [row["bound"] for row in values if row["op"] == "scf.for"]
    assert [row["bound"] for row in values[2:4]] == carried
    assert carried[0] != carried[1]
    assert table("budget", source, *MERSENNE)[0]["source"] == "%r = modarith.scale %a by 9 : !f"


def test_the_search_says_why_each_degree_lost():
    found = table("search", JACOBIAN, *DOUBLES)
    (chosen,) = (row for row in found if row["outcome"] == "chosen")
    assert chosen["E"] == table("parameters", JACOBIAN, *DOUBLES)[0]["E"]
    priced = [row for row in found if row["outcome"].startswith("priced")]
    assert len(priced) == len(table("candidates", JACOBIAN, *DOUBLES)) - 1
    found = rows("search", "--field", "P-256", "--phi", 0, "--rejected")
    too_short = [
        row["outcome"] for row in found if (row["log2 φ"], row["n"]) == ("0", "10") and "X" in row["E"]
    ]
    assert len(too_short) == 4
    assert all("but must stay below 2^53" in outcome for outcome in too_short)


def test_search_lists_what_misses_delta():
    found = rows("search", "--field", "JubJub", "--delta", "19", "--rejected")
    short = [row for row in found if row["outcome"] == "δ is below 19"]
    assert {row["n"] for row in short} == {"5"}
    assert (
        max(int(row["δ"]) for row in short)
        == json.loads(run_cli("search", "--field", "JubJub", "--json"))["delta"]
    )
    assert [row["n"] for row in found if row["outcome"] == "chosen"] == ["6"]


def test_a_table_of_primes_has_the_numbers_of_each_search():
    fields = ["2^127 - 1", "BLS12-381"]
    found = rows("search", *(f"--field={field}" for field in fields), "--delta", "3")
    for field, row in zip(fields, found, strict=True):
        system = json.loads(run_cli("search", "--field", field, "--delta", "3", "--json"))
        assert (row["field"], int(row["n"]), int(row["δ"])) == (field, system["n"], system["delta"])
        assert float(row["log2 ρ"]) == pytest.approx(math.log2(int(system["rho"])), abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "column", "value"),
    [
        ("--field P-256 --repr mont", "limbs", "4"),
        ("--field P-256 --repr rns", "extensions", "bajard_imbert then kawamura"),
        ("--bits 128 --repr sbmm", "bits", "128"),
        ("--field 101 --degree 4", "nonresidue", "2"),
        ("--bits 256 --repr paff", "bits", "28"),
    ],
)
def test_search_has_a_table_for_every_representation(arguments, column, value):
    assert rows("search", *arguments.split())[0][column] == value


AWKWARD = 'z_1 = x*y # 50% & "more" \\N &amp; <b>'


def test_source_text_stays_text_in_tables(write):
    source = write(AWKWARD)
    assert table("budget", source, *MERSENNE)[0]["source"] == AWKWARD
    latex = run_cli("explain", source, *MERSENNE, "--format", "latex")
    assert latex.count(r"\begin{tabular}") == latex.count(r"\end{tabular}") == 4
    assert r"z\_1 = x*y \# 50\% \&" in latex
    assert latex.isascii()


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_the_dataflow(write):
    source = write(f"inputs x, y\noutputs w\n{AWKWARD}\nw = z_1 - x\n")
    drawn = json.loads(run("dot", "-Tjson", input=run_cli("explain", source, *MERSENNE, "--format", "dot")))
    texts = [[op["text"] for op in each["_ldraw_"] if op["op"] == "T"] for each in drawn["objects"]]
    assert [f"3: {AWKWARD}"] in texts
    assert sorted((texts[edge["tail"]][0], texts[edge["head"]][0]) for edge in drawn["edges"]) == [
        ("modarith.sub", "pmns.exact_reduce"),
        ("pmns.exact_reduce", "w"),
        ("pmns.internal_reduce", "modarith.sub"),
        ("pmns.toeplitz_mul", "pmns.internal_reduce"),
        ("x", "modarith.sub"),
        ("x", "pmns.toeplitz_mul"),
        ("y", "pmns.toeplitz_mul"),
    ]
    assert next(text for text in texts if text[0] == "modarith.sub")[1] == "size 1.5, limit 1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("explain F --field 101 --format pdf", "--format must be one of"),
        ("explain F --field 101 --show budgets", "--show must be one of"),
        ("explain F --field 101 --format csv --show budget,limits", "holds one table"),
        ("explain F --field 101 --format dot --show budget", "no --show"),
        ("explain --field 101 --format dot", "give a FORMULA"),
        ("explain --field 101 --show inserted", "needs a FORMULA"),
        ("explain F", "either --field or --curve"),
        ("explain missing.txt --field 101", "no such file"),
        ("search --field 101 --format dot", "--format must be one of"),
        ("search --field 101 --field 103 --json", "print one set"),
        ("search --field 101 --rejected --mlir", "print one set"),
        ("search --field 101 --rejected --repr mont", "--rejected goes with --repr pmns"),
        ("search --field 101 --field 100", "100"),
    ],
)
def test_bad_input_prints_only_its_cause(arguments, cause, capsys):
    assert cli.main([str(JACOBIAN) if word == "F" else word for word in arguments.split()]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert cause in printed.err
