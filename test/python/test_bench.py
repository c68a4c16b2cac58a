"""The benchmark's harness. Nothing here depends on how long anything takes."""

import csv
import io
import json
import platform
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from harness import run_cli
from pmns import cli
from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.bench import Settings, heats, model, ours, peers, recipes, report, rows, sheets
from pmns.bench.flow import Flow
from pmns.bench.race import Contender, Race, Timer
from pmns.compiler.build import build
from pmns.compiler.request import make_request
from pmns.ir import targets

x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
QUICK = ("--seconds", "0", "--target", "native")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def bench(*arguments):
    return json.loads(run_cli("bench", *QUICK, "--json", *arguments))


def by_name(table):
    return {row["name"].split()[0]: row for row in table["rows"]}


def test_a_curve_is_checked_and_timed_and_nothing_is_installed(cache):
    result = bench("--curve", "brainpoolP160r1", "--repr", "auto,pmns")
    products, multiples = map(by_name, result["tables"])
    assert result["format"] == 2 and all(table["results_agree"] for table in result["tables"])
    for name in ("OpenSSL", "GMP", "auto", "pmns"):
        assert set(products[name]["time"]) == {"product", "product-x8", "latency"}
    assert {"single", "batch"} <= set(multiples["auto"]["time"]) == set(multiples["OpenSSL"]["time"])
    assert multiples["Botan"]["note"] == "not measured: not installed" and not multiples["Botan"]["time"]
    assert not (cache / "peers").exists()
    assert [row[0] for row in result["summary"][-1]["rows"]] == [
        "product, one lane",
        "product, eight lanes",
        "scalar multiplication, single",
        "scalar multiplication, batch",
    ]


def test_x25519_agrees_with_openssl():
    (table,) = bench("--curve", "X25519", "--row", "x25519,x25519-batch", "--repr", "mont")["tables"]
    assert table["results_agree"] and "OpenSSL" in by_name(table)["mont"]["ratios"]["x25519"]


def test_an_extension_field_has_its_powers():
    (table,) = bench("--field", "4086122041", "--degree", "4")["tables"]
    found = by_name(table)
    assert table["results_agree"] and set(found["GMP"]["time"]) == {row.key for row in rows.POWERS}
    assert set(found["auto"]["time"]) == {row.key for row in (*rows.PRODUCTS, rows.INVERSE, *rows.POWERS)}


def test_a_formula_is_timed_in_every_representation_and_written_in_every_format(tmp_path):
    (formula := tmp_path / "f.txt").write_text("inputs A, B, C, D, E\noutputs X, Y\nX = A*B + k*C\nY = D/E\n")
    run_cli(
        "bench", formula, "--field", "(1<<127)-1", "--const", "k=3", *QUICK, "-o", out := tmp_path / "out"
    )
    records = list(csv.DictReader(io.StringIO((out / "bench.csv").read_text())))
    assert {(r["contender"].split()[0], r["row"], r["source"]) for r in records} == {
        (name, row.key, "measured") for name in ("auto", "mont", "pmns", "rns") for row in rows.FORMULAS
    }
    (plot,) = out.glob("*.svg")
    assert "f on (1<<127)-1" in "".join(ElementTree.parse(plot).getroot().itertext())
    assert r"(1\textless{}\textless{}127)" in (out / "bench.tex").read_text()
    assert r"(1\<\<127)" in (out / "bench.md").read_text()


def test_sizes_are_set_against_gmp():
    summary = bench("--sizes", "130", "200", "--row", "product", "--peers", "gmp")["summary"]
    (sheet,) = (sheet for sheet in summary if sheet["key"] == "sizes")
    assert sheet["header"][2:] == ["130 bits", "200 bits"]
    assert [row[1].split()[0] for row in sheet["rows"]] == ["auto", "pmns", "rns"]


def wrong_peer(job):
    """GMP's driver, with one bit of its last chain flipped."""
    source = (recipes.SOURCES / "c/gmp.c").read_text()
    broken = source.replace(
        "multiply(value, x[chain], one);", "multiply(value, x[chain], one); *value ^= chain == 3;"
    )
    (job.scratch / "wrong.c").write_text(broken)
    job.run("cc", "-shared", "-fPIC", f"-I{recipes.SOURCES}/c", "wrong.c", "-lgmp", "-o", job.home / "cc.so")


def failing_peer(job):
    (job.home / "cc.so").write_text("half a driver")
    job.run("cc", "missing.c")


def local_peer(recipe):
    return peers.Peer("Local", "c/gmp.c", "local", ("product",), True, "1.0", recipe)


def test_a_peer_with_a_wrong_result_is_caught_and_not_timed(monkeypatch, capsys):
    monkeypatch.setattr(peers, "PEERS", (local_peer(wrong_peer),))
    assert cli.main(["bench", "--install", "--field", "2^127-1", "--repr", "mont", "--json", *QUICK]) == 1
    printed = capsys.readouterr()
    (table,) = json.loads(printed.out)["tables"]
    found = by_name(table)
    assert not table["results_agree"] and "Local gave a wrong result" in printed.err
    assert (found["Local"]["wrong"], found["Local"]["time"]) == (["product", "product-x8"], {})
    assert found["mont"]["time"] and not found["mont"]["ratios"]["product"]


@pytest.mark.parametrize(
    ("subject", "row", "substitute"),
    [("--field=2^127-1", "product-x8", "x8_add"), ("--curve=bp160", "single", "point_add")],
)
def test_a_wrong_result_of_ours_is_caught(subject, row, substitute, monkeypatch, capsys):
    calls = ours._Calls

    def swapped(library, row, arguments):
        if substitute == "point_add":
            arguments = [(out, point, point) for out, _, point in arguments]
        return calls(library, replace(row, function=substitute), arguments)

    monkeypatch.setattr(ours, "HELPERS", ours.HELPERS | {substitute})
    monkeypatch.setattr(ours, "_Calls", swapped)
    assert cli.main(["bench", subject, "--row", row, "--repr", "mont", "--peers", "", *QUICK]) == 1
    assert f"WRONG RESULT: {row}" in capsys.readouterr().out


def test_a_failed_build_leaves_nothing(cache):
    with pytest.raises(InputError, match=r"(?s)cannot install Local: cc failed:.*missing\.c"):
        local_peer(failing_peer).install(print)
    assert not list((cache / "peers").iterdir())


def test_the_headline_counts_variable_time_peers_for_products_only():
    def entrant(name, seconds, **traits):
        timers = {row: [Timer(None, 1, best) for best in (9 * seconds, seconds)] for row in rows.HEADLINE}
        return Contender(name, timers=timers, **traits)

    field = [
        entrant("slow", 8.0),
        entrant("steady", 6.0),
        entrant("leaky", 3.0, constant_time=False),
        entrant("broken", 1.0, wrong=[rows.SINGLE]),
        entrant("pmns avx2", 1.6, representation="pmns", target="avx2"),
        entrant("auto avx2", 2.0, representation="auto", target="avx2"),
    ]
    races = [Race("c", "main", "c", rows.HEADLINE, field)]
    found = {sheet.key: [row[-1] for row in sheet.rows] for sheet in sheets.summary(races)}
    assert found["headline"] == [1.5, 1.5, 3.0, 3.0]
    assert found["variable-time"] == [1.5, 1.5]
    assert found["fastest-peer"] == ["leaky", "steady", "steady"]
    assert found["auto"] == ["+25.0% pmns"] * 4
    assert "headline.svg" in report.Report(races, {}).files()


def test_the_full_benchmark_has_its_curves():
    planned = [(heat.subject, heat.rows[0].key) for heat in heats(Settings(peers.PEERS))]
    curves = ["bp256", "bp384", "bp512", "JubJub", "BLS12-381 G1"]
    main = [(curve, row) for curve in curves for row in ("product", "single")]
    assert planned == [*main, ("P-256", "single"), ("Curve25519", "x25519")]


@x86_only
def test_the_limit_counts_the_words_of_a_montgomery_product():
    (table,) = bench("--field", "bp384", "--repr", "mont", "--row", "product", "--peers", "")["tables"]
    assert by_name(table)["mont"]["limits"]["product"]["word_products"] == 2 * 6 * 6 + 6


def test_code_for_another_cpu_is_modelled_and_says_so():
    other = "aarch64" if platform.machine() == "x86_64" else "avx2"
    (table,) = bench("--field", "2^127-1", "--repr", "mont", "--peers", "", "--target", other)["tables"]
    (row,) = table["rows"]
    assert row["note"].startswith(f"not measured: this CPU lacks {other}") and not row["time"]
    assert set(row["modelled_cycles"]) == {"product", "product-x8"}


def compiled_for_ifma(names, **subject):
    request = make_request(name="k", target=targets.IFMA.name, representation="mont", **subject)
    files = build(replace(request, only=frozenset(names))).files
    return request, files["k.o"], Manifest.from_json(json.loads(files["k.json"]))


def test_the_flow_follows_loops_and_calls():
    """A power does the same work for each byte of the exponent, and at least eight products of it."""
    _, code, _ = compiled_for_ifma({"pow"}, field="bp256")

    def multiplies(length):
        counts = Flow(code).run("k_pow", [1 << 32, 2 << 32, 3 << 32, length], 4096)
        return sum(n * text.startswith("mulx") for block, n in counts.items() for text in block.instructions)

    first, second, third = map(multiplies, (10, 11, 31))
    assert third - second == 20 * (second - first)
    assert 8 * 26 <= second - first <= 16 * 36


@pytest.mark.skipif(not any(map(shutil.which, model.PROGRAMS[:-1])), reason="needs llvm-mca 17 or later")
def test_llvm_mca_models_products_and_scalar_multiplications():
    served = (rows.PRODUCT_X8, rows.BATCH)
    found = model.cycles(*compiled_for_ifma({row.function for row in served}, curve="bp160"), served)
    for name in ("llvm-mca icelake-server", "llvm-mca znver4"):
        # 160 doublings take from 7 to 10 products each; the additions and the rest take as much again.
        assert 1000 < found[rows.BATCH][name] / found[rows.PRODUCT_X8][name] < 6000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--peers nettle", "`nettle`"),
        ("--row fastest", "`fastest`"),
        ("--field 101 --row batch", "here the rows are product, product-x8, latency"),
        ("--field 101 --repr fast", "`fast`"),
        ("--field 101 --repr sbmm", "M^2 - 2"),
        ("--field 101 --seconds nan", "--seconds"),
        ("--field 101 --degree 2 --repr mont", "paff"),
        ("--curve bp256 --degree 2", "--degree goes with --field"),
        ("--curve bp160 --row subgroup --peers gmp", "no function scalarmult_subgroup"),
        ("--sizes 3", "--sizes"),
        ("f.txt", "needs --field or --curve"),
        (f"--field 101 -o {__file__}/out", "is a file"),
    ],
)
def test_bad_input_is_named(arguments, cause, capsys):
    assert cli.main(["bench", *QUICK, *arguments.split()]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
