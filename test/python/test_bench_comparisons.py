"""Parameter sets, pipelines, candidates and files side by side. No test here depends on a time."""

import csv
import json
import platform
import shutil

import pytest
from harness import ROOT, run_cli
from pmns import cli, find_system
from pmns.bench import Settings, formulas, heats, ours, peers, recipes, rows, sheets, stamps
from pmns.bench.race import Contender, Difference, Race, Timer
from shared_data import SHARED, needs_shared

x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
P = "2^127-1"
PUBLISHED = ROOT / "examples/published/brainpoolP256r1.mlir"
STEPS = """
from pmns.ir.operations import walk

def look(module):
    names = {op.name for op in walk(module.operation)}
    print(sorted(name for name in names if name.startswith("pmns.")), file=open("seen", "a"))
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/experiment/sum-of-products.mlir", "sum.mlir")
    (tmp_path / "sum_of_products.txt").write_text("inputs a, b, c, d\noutputs r\nr = a*b + c*d\n")
    (tmp_path / "steps.py").write_text(STEPS)
    for name, system in (("wide", find_system(P)), ("narrow", find_system(P, phi_bits=32))):
        (tmp_path / f"{name}.json").write_text(json.dumps(system.to_json()))
    return tmp_path


def bench(capsys, *arguments, status=0):
    assert cli.main(["bench", "--seconds", "0", "--peers", "", "--json", *map(str, arguments)]) == status
    printed = capsys.readouterr()
    return json.loads(printed.out), printed.err


def by_label(table):
    return {row["name"].rpartition(" ")[0]: row for row in table["rows"] if row["role"] == "ours"}


def lineups(**given):
    found = heats(Settings((), **given))
    return [(heat.lineup.baseline, [each.label for each in heat.lineup.entrants]) for heat in found]


def planned(name="planned.mlir", source="sum.mlir", edit=("", "")):
    text = run_cli("explain", source, "--format", "mlir")
    assert edit[0] in text
    with open(name, "w") as file:
        file.write(text.replace(*edit))
    return name


def test_sets_are_checked_and_set_against_the_standard_choice(capsys, workspace):
    (workspace / "short.mlir").write_text(find_system(P, phi_bits=32).attribute)
    result, _ = bench(capsys, "--params", "wide.json", "--params", "short.mlir", "--row", "product")
    (table,) = result["tables"]
    found = by_label(table)
    assert list(found) == ["auto", "wide.json", "short.mlir"] and table["results_agree"]
    assert result["format"] == 2 and found["auto"]["parameters"] is None
    for label, file in (("wide.json", "wide.json"), ("short.mlir", "narrow.json")):
        assert found[label]["parameters"] == json.loads((workspace / file).read_text())
        assert found[label]["note"] == f"x1: pmns n = {found[label]['parameters']['n']}"
        assert found[label]["baseline"] == found["auto"]["name"]
        gain = found["auto"]["time"]["product"] / found[label]["time"]["product"]
        assert found[label]["baseline_ratios"] == {"product": pytest.approx(gain)}
    assert not {"auto", "claims"} & {sheet["key"] for sheet in result["summary"]}


def test_a_set_with_a_wrong_result_gets_no_time(capsys, monkeypatch):
    def spoilt(field, library, row, trial=ours.field_trial):
        timer, right = trial(field, library, row)
        return timer, right and "pmns" not in json.dumps(library.manifest["paths"])

    monkeypatch.setattr(ours, "field_trial", spoilt)
    result, errors = bench(capsys, "--params", "wide.json", "--repr", "mont", "--row", "product", status=1)
    found = by_label(result["tables"][0])
    assert found["mont"]["time"] and not found["wide.json"]["time"] and "wide.json" in errors


def test_each_pipeline_builds_its_own_contender(capsys, workspace):
    steps = ["simplify,convert,steps.py:look,place,expand", "plan{toeplitz=false},steps.py:look"]
    words = (word for each in steps for word in ("--pipeline", each))
    result, _ = bench(capsys, "sum_of_products.txt", "--params", "wide.json", "--row", "formula", *words)
    found = by_label(result["tables"][0])
    assert list(found) == ["auto", "wide.json", *(f"wide.json, {each}" for each in steps)]
    assert all(row["baseline_ratios"]["formula"] for row in found.values())
    first, second = (workspace / "seen").read_text().splitlines()
    assert "pmns.toeplitz_mul" in first and "pmns.toeplitz_mul" not in second and "pmns.poly_mul" in second


def test_the_candidates_are_those_that_explain_ranks(capsys):
    result, _ = bench(capsys, "--field", P, "--candidates", "2", "--row", "product,product-x8")
    found = by_label(result["tables"][0])
    for width, row, flags in ((1, "product", []), (8, "product-x8", ["--x8"])):
        ranked = run_cli("explain", "--field", P, "--show", "candidates", "--format", "csv", *flags)
        for rank, each in enumerate(list(csv.DictReader(ranked.splitlines()))[:2], 1):
            own = found.pop(f"x{width} candidate {rank}")
            assert (
                own["note"]
                == f"{each['system']}; {each['shape']}; priced at {each['modelled cycles']} cycles"
            )
            assert list(own["baseline_ratios"]) == [row] and own["parameters"]
    assert list(found) == ["auto"]


def test_who_enters(workspace):
    sets = [{"name": "a", **find_system(P).to_json()}, find_system(P, "mont").to_json()]
    (workspace / "sets.json").write_text(json.dumps([*sets, find_system(2**61 - 1).to_json()]))
    (workspace / "paff.json").write_text(json.dumps(find_system(257, degree=4).to_json()))
    (workspace / "other").mkdir()
    shutil.copy("sum.mlir", "other/sum.mlir")
    both = "auto", ["auto", "sets.json:a", "sets.json:2"]
    assert lineups(params=["sets.json"]) == [both, ("auto", ["auto", "sets.json"])]
    assert lineups(params=["sets.json"], fields=[P, "101"]) == [both, ("auto", ["auto"])]
    assert lineups(params=["sets.json:a"], representations=["mont", "rns"]) == [
        ("mont", ["mont", "rns", "sets.json:a"])
    ]
    assert lineups(params=["paff.json"]) == [("auto", ["auto", "paff.json"])]
    assert heats(Settings((), params=["paff.json"]))[0].subject == "GF(257^4)"
    assert lineups(fields=[P], pipelines=["plan"], representations=["pmns", "mont"]) == [
        ("pmns", ["pmns", "pmns, plan", "mont", "mont, plan"])
    ]
    assert lineups(formulas=["sum.mlir"] * 2) == [("sum.mlir (2)", ["sum.mlir", "sum.mlir (2)"])]
    assert lineups(formulas=["other/sum.mlir", "sum.mlir"]) == [("sum.mlir", ["other/sum.mlir", "sum.mlir"])]
    assert lineups(formulas=["sum.mlir"], params=["wide.json"]) == [("sum.mlir", ["sum.mlir", "wide.json"])]
    assert lineups(formulas=[planned()]) == [(None, ["planned.mlir"])]
    ((baseline, labels),) = lineups(formulas=["sum.mlir"])
    assert baseline is None and labels[:2] == ["sum.mlir", "auto"] and "mont" in labels


def test_only_versions_of_one_formula_share_a_race(workspace):
    (workspace / "square.txt").write_text("inputs a\noutputs r\nr = a^2\n")
    one = {"representations": ["mont"], "fields": [P]}
    assert lineups(formulas=["sum_of_products.txt"] * 2, **one) == [(None, ["mont"])] * 2
    assert lineups(formulas=["square.txt", "sum.mlir", "sum_of_products.txt"]) == [
        (None, lineups(formulas=["square.txt"], fields=[P])[0][1]),
        ("sum_of_products.txt, auto", ["sum.mlir", "sum_of_products.txt, auto"]),
    ]


def test_files_of_every_stage_are_set_against_the_last(capsys):
    result, _ = bench(capsys, planned(), "sum_of_products.txt", "sum.mlir")
    (table,) = result["tables"]
    found = by_label(table)
    assert list(found) == ["planned.mlir", "sum_of_products.txt, auto", "sum.mlir"] and table["results_agree"]
    assert found["planned.mlir"]["parameters"] == found["sum.mlir"]["parameters"]
    assert found["sum.mlir"]["parameters"]["gamma"] == "38685626227668133590597632"
    for row in found.values():
        assert row["baseline"] == found["sum.mlir"]["name"]
        assert list(row["baseline_ratios"]) == ["formula", "formula-x8"]


@pytest.mark.parametrize(("function", "status"), [("sum_of_products", 1), ("difference", 0)])
def test_files_with_different_values_are_flagged(function, status, capsys, workspace):
    text = (workspace / "sum.mlir").read_text().replace("modarith.add", "modarith.sub")
    (workspace / "edited.mlir").write_text(text.replace("@sum_of_products", f"@{function}"))
    result, errors = bench(capsys, "edited.mlir", "sum.mlir", "--row", "formula", status=status)
    (table,) = result["tables"]
    edited, original = table["rows"]
    assert edited["difference"] == "for x0=1 x1=1 x2=1 x3=1, y0 is 0 and not 2"
    assert edited["note"] == f"DIFFERENT VALUES: {edited['difference']}" and edited["difference"] in errors
    assert edited["time"] and not edited["baseline_ratios"] and not edited["wrong"]
    assert not table["results_agree"] and original["difference"] is None


def test_a_lone_file_is_checked_against_its_meaning(capsys, monkeypatch):
    calls = ours._Calls
    monkeypatch.setattr(ours, "_Calls", lambda *given: calls(*given[:2], [(*c[:-1], c[1]) for c in given[2]]))
    result, _ = bench(capsys, planned(), "--row", "formula", status=1)
    assert result["tables"][0]["rows"][0]["wrong"] == ["formula"]


def test_a_planned_file_that_overflows_is_refused(capsys):
    edited = planned(edit=("modarith.add", "modarith.scale %1 by 99999 : !pmns.wide<#pmns> //"))
    assert cli.main(["bench", edited, "sum.mlir", "--seconds", "0"]) == 2
    printed = capsys.readouterr()
    assert "may overflow" in printed.err.splitlines()[-1] and not printed.out


def test_files_too_long_to_interpret_are_still_compared(capsys, monkeypatch, workspace):
    monkeypatch.setattr(formulas, "MAX_STEPS", 1)
    edited = planned(edit=("modarith.add", "modarith.sub"))
    result, _ = bench(capsys, edited, "sum.mlir", "--row", "formula", status=1)
    assert result["tables"][0]["rows"][0]["difference"].endswith("y0 is 0 and not 2")


def test_a_file_over_an_extension_is_checked(capsys, workspace):
    (workspace / "f.txt").write_text("inputs a, b\noutputs r\nr = a*b + a\n")
    for name in ("paff", "mont"):
        flags = "--field", "1021", "--degree", "3", "--repr", name, "--format", "mlir"
        (workspace / f"{name}.mlir").write_text(run_cli("explain", "f.txt", *flags))
    (table,) = bench(capsys, "paff.mlir", "mont.mlir", "f.txt", "--row", "formula")[0]["tables"]
    assert table["subject"] == "f on 1021^3" and all(row["baseline_ratios"] for row in table["rows"])


def test_the_ratio_follows_each_time():
    def own(name, seconds, **traits):
        return Contender(name, "pmns", "avx2", timers={rows.FORMULA: [Timer(None, 1, seconds)]}, **traits)

    old = own("old avx2", 8e-9)
    old.baseline = old
    others = (
        own("new avx2", 2e-9, baseline=old),
        own("odd", 1e-9, baseline=old, difference=Difference("x", True)),
    )
    sheet = sheets.detail(Race("f", "formula", "f", [rows.FORMULA], [*others, old], baseline="old"))
    assert sheet.header == ["", "formula, ns", "ratio", ""] and "the time of old over" in sheet.title
    assert [row[1:3] for row in sheet.cells] == [["2.00", "4.00"], ["1.00", None], ["8.00", "1.00"]]


@x86_only
def test_one_command_gives_a_row_of_the_papers_table(workspace):
    printed = run_cli("bench", "--params", PUBLISHED, "--paper", "--seconds", "0", "-o", "out")
    result = json.loads((workspace / "out/bench.json").read_text())
    tables = {sheet["key"]: sheet for sheet in result["summary"]}
    *contenders, empty = tables["paper"]["rows"]
    assert [row[1].split()[0] for row in contenders[:2]] == ["auto", PUBLISHED.name]
    assert [row[1] for row in contenders[2:]] == [
        "OpenSSL",
        "OpenSSL BN_mod_mul",
        "GMP",
        "GMP mpn_tdiv_qr",
        "GMP mpz_mod",
    ]
    assert all(isinstance(cycles, float) for row in contenders for cycles in row[2:])
    assert empty[1] == "an empty call" and result["tables"][0]["results_agree"]
    (figures,) = (
        dict(zip(tables["parameters"]["header"], row, strict=True)) for row in tables["parameters"]["rows"]
    )
    assert (figures["E"], figures["ρ for LLL"], figures["δ for LLL"]) == ("X^5 - 5", "5798424837117361", "7")
    assert len(printed.strip().split("\n\n")) == 3 and "an empty call" in printed


@needs_shared
def test_each_published_set_has_its_race():
    path = SHARED / "papers/published-pmns.json"
    found = heats(Settings((), params=[str(path)], paper=True))
    assert [(heat.subject, heat.requests[1].pinned.n) for heat in found] == [
        (each["name"], each["n"]) for each in json.loads(path.read_text())
    ]


@x86_only
def test_a_single_call_that_does_no_work_is_caught(capsys, monkeypatch, workspace):
    source = (recipes.SOURCES / "c/gmp-mpn.c").read_text().replace("{ multiply(x[1], x[0]); }", "{}")
    (workspace / "idle.c").write_text(source.replace("driver.h", str(recipes.SOURCES / "c/driver.h")))
    idle = peers.Peer("Idle", str(workspace / "idle.c"), "idle", ("product",), False, link="-lgmp")
    monkeypatch.setattr(peers, "PEERS", (idle,))
    monkeypatch.setattr(rows, "CALL", rows.Row("call", "", "add"))
    monkeypatch.setattr(rows, "PAPER", (rows.CALL, rows.PRODUCT))
    result, _ = bench(capsys, "--field", P, "--repr", "mont", "--paper", "--peers", "idle", status=1)
    assert [row["wrong"] for row in result["tables"][0]["rows"]] == [["call"], ["call"]]


def test_a_coarse_counter_is_read_between_its_steps():
    assert stamps.step_of([25, 26, 51, 52, 52, 78, 78, 104, 130, 9000]) == 25
    assert stamps.step_of([*range(30, 90), 9000]) == 1
    assert stamps.least([52, 78, 78, 78, 104, 9000], 26) == 71.5
    assert stamps.least([52, 54, 55, 60, 9000], 1) == 52


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--params missing.json", "missing.json"),
        ("--field 101 --params wide.json", "wide.json: none of its sets is for a field that is being timed"),
        ("--params wide.json:b", "no set is named `b`"),
        ("--field 101 --pipeline plan,no-such-pass --row product", "no-such-pass"),
        ("--field 101 --pipeline ,", "--pipeline is empty"),
        ("--field 101 --candidates 0", "--candidates must be 1 or more"),
        ("--paper", "give --params or --field"),
        ("sum.mlir --paper", "--paper times products"),
        ("sum.mlir --field 101", "but --field gives GF(101)"),
        ("sum.mlir --degree 2", "but --degree is 2"),
        ("planned.mlir --repr mont", "--repr mont contradicts"),
        ("planned.mlir --params wide.json", "--params contradicts"),
        ("planned.mlir --candidates 2", "planned.mlir is planned, so it has no --candidates"),
        ("--params bench.json -o .", "would replace the input"),
    ],
)
def test_bad_input_is_named(arguments, cause, capsys):
    shutil.copy("wide.json", "bench.json")
    if "planned" in arguments:
        planned()
    assert cli.main(["bench", "--seconds", "0", "--peers", "", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
