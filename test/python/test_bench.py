"""The benchmark's harness. Nothing here depends on how long anything takes."""

import csv
import io
import json
import platform
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from harness import run_cli
from pmns import cli, curves, representations
from pmns.base.errors import InputError
from pmns.bench import Settings, heats, lineup, ours, peers, problems, recipes, report, rows, schedule, sheets
from pmns.bench.race import Contender, Race, Screen, Timer
from pmns.ir import targets
from pmns.representations import sbmm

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
        assert set(products[name]["time"]) == {"product", "product-x8", "latency", "add", "add-x8"}
    assert (
        {"single", "batch", "fixed-base"}
        <= set(multiples["auto"]["time"])
        == set(multiples["OpenSSL"]["time"])
    )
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
    names = {r["contender"].split()[0] for r in records}
    assert {"auto", "mont", "pmns", "rns"} <= names <= {"auto", *representations.NAMES} - {"sbmm", "paff"}
    assert {(r["contender"].split()[0], r["row"], r["source"]) for r in records} == {
        (name, row.key, "measured") for name in names for row in rows.FORMULAS
    }
    (plot,) = out.glob("*.svg")
    assert "f on (1<<127)-1" in "".join(ElementTree.parse(plot).getroot().itertext())
    assert r"(1\textless{}\textless{}127)" in (out / "bench.tex").read_text()
    assert r"(1\<\<127)" in (out / "bench.md").read_text()


def test_a_representation_for_special_primes_is_raced_on_them():
    (table,) = bench("--field", sbmm.find_prime(96, 52).p, "--row", "product", "--peers", "")["tables"]
    assert by_name(table)["sbmm"]["time"] and table["results_agree"]


def test_the_default_is_one_screen_and_the_rest_goes_to_files(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(schedule, "CURVES", {"brainpoolP160r1": "bp160"})
    monkeypatch.setattr(lineup, "_representations", lambda *given, of=lineup._representations: of(*given)[:2])
    for more in ([], ["--target", "native", "-o", str(tmp_path)]):
        assert cli.main(["bench", "--seconds", "0", *more]) == 0
        printed = capsys.readouterr()
        title, header, line = printed.out.strip().splitlines()
        assert "--repr auto" in title and header.split()[:4] == ["fixed", "base", "single", "batch"]
        name, *figures, rival = line.split()
        assert (name, rival) == ("brainpoolP160r1", "OpenSSL") and len(list(map(float, figures))) == 6
        assert printed.err.count("compiling") == (4 if more else 1)
    keys = {sheet["key"] for sheet in json.loads((tmp_path / "bench.json").read_text())["summary"]}
    assert {"auto", "lanes", "claims", "curves", "representations", "headline"} <= keys


def test_a_peer_is_not_blamed_for_another_generator(tmp_path):
    curve = curves.find("bp160").curve
    x, y = curve.multiply(2, curve.generator)
    record = {
        "field": {"type": "Prime", "p": curve.p},
        "form": "Weierstrass",
        "params": {"a": curve.a, "b": curve.b},
        "generator": {"x": x, "y": y},
        "order": curve.order,
        "cofactor": 1,
    }
    (file := tmp_path / "other.json").write_text(json.dumps(record))
    (table,) = bench("--curve", file, "--row", "fixed-base,single", "--repr", "mont")["tables"]
    found = by_name(table)
    assert set(found["mont"]["time"]) == {"fixed-base", "single"} and set(found["OpenSSL"]["time"]) == {
        "single"
    }


def test_a_compressed_point_keeps_y_and_the_parity_of_x():
    products = b"".join(bytes([7, i, 9, i]) for i in range(64))
    found = problems.Multiples(b"", b"", products).with_parity_of_x().products
    assert found == b"".join(bytes([0, i % 2, 9, i]) for i in range(64))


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
    assert (found["Local"]["wrong"], found["Local"]["time"]) == (
        ["product", "product-x8", "add", "add-x8"],
        {},
    )
    assert found["mont"]["time"] and not found["mont"]["ratios"]["product"]


@pytest.mark.parametrize(
    ("subject", "row", "substitute"),
    [
        ("--field=2^127-1", "product-x8", "x8_add"),
        ("--field=2^127-1", "add", "sub"),
        ("--curve=bp160", "single", "point_add"),
        ("--curve=bp160", "fixed-base", "scalarmult_base"),
    ],
)
def test_a_wrong_result_of_ours_is_caught(subject, row, substitute, monkeypatch, capsys):
    calls = ours._Calls

    def swapped(library, row, arguments):
        if substitute == "point_add":
            arguments = [(out, point, point) for out, _, point in arguments]
        if substitute == "scalarmult_base":
            arguments = [(out, arguments[0][1]) for out, _ in arguments]
        return calls(library, replace(row, function=substitute), arguments)

    monkeypatch.setattr(ours, "HELPERS", ours.HELPERS | {substitute})
    monkeypatch.setattr(ours, "_Calls", swapped)
    assert cli.main(["bench", subject, "--row", row, "--repr", "mont", "--peers", "", *QUICK]) == 1
    assert f"WRONG RESULT: {row}" in capsys.readouterr().out


def test_a_failed_build_leaves_nothing(cache):
    with pytest.raises(InputError, match=r"(?s)cannot install Local: cc failed:.*missing\.c"):
        local_peer(failing_peer).install(print)
    assert not list((cache / "peers").iterdir())


BUILDS = []


def local_library(job):
    BUILDS.append(job.tuning)
    job.run("cc", "-c", "-fPIC", recipes.SOURCES / "c/gmp.c", "-o", job.home / "library.o")


def linked_peer(job):
    job.run("cc", "-shared", job.kept(local_library) / "library.o", "-lgmp", "-o", job.home / "cc.so")


def test_a_library_is_built_once_for_each_tuning_whatever_its_driver():
    first = local_peer(linked_peer)
    variants = first, replace(first, source="c/openssl.c"), replace(first, held=True)
    BUILDS.clear()
    for peer in variants:
        assert not peer.drivers()
        peer.install(print)
        assert peer.drivers()
    assert BUILDS == [[recipes.NATIVE], [recipes.NATIVE, "-mno-avx512f"]]


@x86_only
@pytest.mark.parametrize(
    ("best", "names", "builds"),
    [
        ("avx2", ["avx2", "avx512-ifma"], ["dalek"]),
        ("avx512-ifma", ["native"], ["dalek"]),
        ("avx512-ifma", ["aarch64"], ["dalek"]),
        ("avx512-ifma", ["avx2", "x86-64"], ["dalek (AVX2)"]),
        ("avx512-ifma", ["avx512-ifma", "avx2"], ["dalek (AVX2)", "dalek"]),
    ],
)
def test_a_peer_is_held_to_avx2_when_we_are(best, names, builds, monkeypatch):
    ladder = targets.paths("auto")
    monkeypatch.setattr(targets, "runnable", lambda: ladder[: ladder.index(targets.BY_NAME[best]) + 1])
    assert [peer.label for peer in peers.for_targets(peers.named(["dalek", "gmp"]), names)] == [
        *builds,
        "GMP",
    ]


def timed(name, times, **traits):
    return Contender(name, timers={row: [Timer(None, 1, best)] for row, best in times.items()}, **traits)


def own(representation, times, target="avx2"):
    traits = {"representation": representation, "target": target, "uses_avx512": target != "avx2"}
    return timed(f"{representation} {target}", times, **traits)


def test_each_target_has_its_table_of_curves_against_its_own_peers():
    served = rows.FIXED_BASE, rows.SINGLE, rows.BATCH

    def times(*seconds):
        return dict(zip(served, seconds, strict=True))

    field = [
        timed("wide", times(9.0, 3.0, 3.0), uses_avx512=True),
        timed("held", times(9.0, 6.0, 6.0)),
        timed("table", {rows.FIXED_BASE: 2.0}),
        timed("leaky", times(0.1, 0.1, 0.1), constant_time=False),
        own("auto", times(1.0, 4.0, 2.0)),
        own("auto", times(1.0, 2.0, 0.5), "avx512-ifma"),
    ]
    race = Race("c", "main", "c", served, field, screen=Screen("C", *served))
    assert [sheet.rows for sheet in sheets.summary([race]) if sheet.key == "curves"] == [
        [["C", 2.0, 1.5, 3.0, 1e6, 4e6, 2e6, "table, held, held"]],
        [["C", 2.0, 1.5, 6.0, 1e6, 2e6, 5e5, "table, wide, wide"]],
    ]


@pytest.mark.parametrize(
    ("add_x8", "claims"),
    [
        (
            0.5,
            [
                ["holds in all 4", "c, product, avx2, against mont", "+8.0%"],
                ["holds in all 2", "c, add-x8, avx2", "-50.0%"],
            ],
        ),
        (
            1.2,
            [
                ["FAILS in 1 of 4", "c, add-x8, avx2, against mont", "+140.0%"],
                ["FAILS in 1 of 2", "c, add-x8, avx2", "+20.0%"],
            ],
        ),
    ],
)
def test_the_claims_about_auto_name_the_rows_that_break_them(add_x8, claims):
    best = {rows.PRODUCT: 5.0, rows.PRODUCT_X8: 2.0, rows.ADD: 1.0, rows.ADD_X8: 0.5}
    field = [own("auto", best | {rows.PRODUCT: 5.4, rows.ADD_X8: add_x8}), own("mont", best)]
    (sheet,) = (s for s in sheets.summary([Race("c", "main", "c", list(best), field)]) if s.key == "claims")
    assert [row[1:] for row in sheet.rows] == claims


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


def test_the_default_has_its_curves_and_compiles_each_once():
    planned = heats(Settings(peers.PEERS, thorough=False))
    usual = ["single", "batch", "fixed-base"]
    assert {heat.screen.label: [row.key for row in heat.rows] for heat in planned} == {
        **dict.fromkeys(["P-256", "P-384", "P-521", "secp256k1", "Ed25519", "JubJub"], usual),
        **{f"brainpoolP{bits}r1": usual for bits in (256, 384, 512)},
        "X25519": ["x25519", "x25519-batch"],
        "BLS12-381, in the subgroup": ["subgroup", "subgroup-batch", "fixed-base"],
    }
    assert [(r.representation, r.target) for heat in planned for r in heat.requests] == [
        ("auto", "native")
    ] * 11
    in_full = [heat.rows[0].key for heat in heats(Settings(peers.PEERS))]
    assert in_full == [*["product", "single"] * 4, "x25519", *["product", "single"] * 6]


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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--peers nettle", "`nettle`"),
        ("--row fastest", "`fastest`"),
        ("--field 101 --row batch", "here the rows are product, product-x8, latency"),
        ("--field 101 --repr fast", "`fast`"),
        ("--field 101 --repr sbmm", "M^2 - 2"),
        ("--field 101 --seconds nan", "--seconds"),
        ("--field 257 --degree 16 --repr mont", "paff"),
        ("--curve bp256 --degree 2", "--degree goes with --field"),
        ("--curve bp160 --row subgroup --peers gmp", "no function scalarmult_subgroup"),
        ("--curve bp160 --row pairing", "pairings need a BLS12 or BN curve"),
        ("--curve Ed25519 --row sign", "needs a Weierstrass curve"),
        ("--field 101 --with msm", "--with msm goes with --curve"),
        ("--field 101 --with ntt", "--log-size of 2 or less"),
        ("--row ntt --log-size 25", "from 0 to 24"),
        ("--field 101 --log-size 2", "--log-size is for the rows on arrays"),
        ("--with group", "`group`"),
        ("--field 101 --with pairing", "--with pairing goes with --curve"),
        ("--sizes 3", "--sizes"),
        ("f.txt", "needs --field or --curve"),
        (f"--field 101 -o {__file__}/out", "is a file"),
    ],
)
def test_bad_input_is_named(arguments, cause, capsys):
    assert cli.main(["bench", *QUICK, *arguments.split()]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
