"""The benchmark's rows for pairings. Nothing here depends on how long anything takes."""

import ctypes
import json
from dataclasses import replace

import pytest
from harness import run_cli
from pmns import curves
from pmns.bench import Settings, heats, ours, peers, report, rows, sheets, theirs
from pmns.bench.drivers import BATCH
from pmns.bench.pairing_problems import PairingProblems
from pmns.bench.race import Contender, Race, Timer
from pmns.curves.pairings import pairing_of
from tiny_pairings import TINY

BN = next(tiny for tiny in TINY if tiny.family == "bn")
BLS12 = next(tiny for tiny in TINY if tiny.family == "bls12")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path / "cache"))


def raced(tiny, keys, directory):
    (heat,) = heats(
        Settings((), curves=[str(tiny.write(directory))], rows=keys, representations=["mont"], seconds=0)
    )
    return heat.run(Settings((), representations=["mont"], seconds=0), lambda _: None)


def test_every_row_of_a_curve_from_a_file_is_checked_and_timed(tmp_path):
    options = "--row with-pairing --repr mont --peers gmp --seconds 0 --json"
    result = json.loads(run_cli("bench", "--curve", BLS12.write(tmp_path), *options.split()))
    assert result["format"] == 2 and all(table["results_agree"] for table in result["tables"])
    timed = [key for table in result["tables"] for row in table["rows"] for key in row["time"]]
    assert timed == [row.key for row in rows.WITH_PAIRING]
    (sheet,) = (sheet for sheet in result["summary"] if sheet["key"] == "pairings")
    assert len(sheet["rows"]) == len(timed)


@pytest.mark.parametrize(("key", "place"), [("fp2-product", 2), ("fp12-product-x8", 35), ("pairing", 1)])
def test_a_wrong_result_of_ours_is_caught(key, place, monkeypatch, tmp_path):
    """The last call takes one of its operands from the first."""
    calls = ours._Calls

    def spoiled(library, row, arguments):
        *right, last = arguments
        return calls(library, row, [*right, (*last[:place], right[0][place == 1], *last[place + 1 :])])

    monkeypatch.setattr(ours, "_Calls", spoiled)
    assert [row.key for row in raced(BN, [key], tmp_path).ours[0].wrong] == [key]


def test_a_check_that_accepts_everything_is_caught(tmp_path):
    problems = PairingProblems(pairing_of(curves.load(BN.write(tmp_path))))
    accepts = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(lambda *_: 1)
    assert not ours.curve_trial(problems, {"pairing_check": accepts}, rows.PAIRING_CHECK)[1]


class Scripted:
    """A driver whose library gives these results."""

    def __init__(self, results):
        self._results = results

    def setting(self, job, name, method):
        return lambda: method == 0

    def has(self, function):
        return False

    def time(self, function, out, *_):
        out.raw = self._results
        return 1.0


@pytest.mark.parametrize("tiny", [BN, BLS12], ids=["bn", "bls12"])
def test_a_peer_may_give_one_other_power_on_bn_curves_only(tiny, monkeypatch, tmp_path):
    monkeypatch.setattr(theirs, "_catalogued", lambda curve: curve)
    problems = PairingProblems(pairing_of(curves.load(str(tiny.write(tmp_path)))))

    def passes(row, results):
        ((_, _, right),) = theirs.pairings(problems, [row], Scripted(results))
        return right

    z = tiny.seed
    same, other, square = map(problems._values, (1, 12 * z**3 + 6 * z**2 + 2 * z, 2))
    assert [passes(rows.PAIRING, each) for each in (same, other, square)] == [True, tiny is BN, False]
    assert not passes(rows.PAIRING, same[: len(same) // 2] + other[len(same) // 2 :])
    assert passes(rows.PAIRING_CHECK, b"\1\0" * (BATCH // 2)) and not passes(
        rows.PAIRING_CHECK, b"\1" * BATCH
    )


def test_the_rows_come_only_when_they_are_asked_for():
    def planned(**given):
        found = heats(Settings(peers.PEERS, targets=["native"], **given))
        return len(found), [(h.subject, len(h.rows), len(h.requests)) for h in found if h.group == "pairing"]

    assert planned(thorough=False) == (11, []) and planned(curves=["BN254"]) == (2, [])
    both = [(name, count, 1) for name in ("BLS12-381", "BN254") for count in (4, 2, 5)]
    assert planned(thorough=False, features=["pairing"]) == (17, both)
    assert planned(rows=["with-pairing"]) == (6, both)
    assert planned(rows=["g2", "pairing"], curves=["BN254", "alt_bn128"]) == (1, [("BN254", 2, 1)])


def test_the_tables_give_each_peer_measured_and_modelled():
    def entrant(name, seconds, **traits):
        timers = {row: [Timer(None, 1, seconds)] for row in served} if seconds else {}
        return Contender(name, timers=timers, **traits)

    served = rows.G2, rows.PAIRING
    steady = entrant("steady", 6.0, modelled={rows.PAIRING: {"a": 900.0, "b": 1000.0}})
    leaky = entrant("leaky", 3.0, constant_time=False)
    own = entrant("auto avx2", 2.0, representation="auto", target="avx2")
    lacking = replace(own, name="auto wide", timers={}, modelled={rows.PAIRING: {"a": 300.0, "c": 1.0}})
    race = Race("c", "pairing", "c", served, [steady, leaky, own, lacking])
    found = {sheet.key: sheet for sheet in sheets.summary([race])}
    assert found["pairings"].header[2:] == ["ours", "steady", "leaky, variable time"]
    assert [row[2:] for row in found["pairings"].rows] == [[2e6, 3.0, 1.5]] * 2
    assert found["modelled-ratios"].rows == [["pairing, single", "auto wide", "steady", "a", 3.0]]
    assert (race.rival(rows.G2), race.rival(rows.PAIRING)) == (steady, leaky)
    assert "leaky, variable time" in report.Report([race], {}).screen("text", modelled=False)
