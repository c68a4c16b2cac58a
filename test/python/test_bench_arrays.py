"""The benchmark's rows on arrays. Nothing here depends on how long anything takes."""

import ctypes
import json
from functools import cache, reduce
from types import SimpleNamespace

import pytest
from flint import fmpz_mod_poly_ctx
from harness import load, run_cli, swept
from pmns import curves
from pmns.bench import Settings, heats, ours, peers, rows, sheets, theirs
from pmns.bench.array_problems import MsmProblem, NttProblem
from pmns.bench.batches import Batches
from pmns.bench.race import Contender, Race, Timer
from pmns.bench.schedule import BABY_BEAR
from pmns.calls import runners

BLS = curves.load("BLS12-381")


def integers(text, length):
    return [int.from_bytes(text[i : i + length], "big") for i in range(0, len(text), length)]


@pytest.mark.parametrize(("p", "generator"), [(BABY_BEAR, 31), (BLS.order, 7), (257, 3)])
@pytest.mark.parametrize("count", [1, 2, 256])
def test_a_transforms_answer_is_the_polynomials_values(p, generator, count):
    problem, root = NttProblem(p, count), pow(generator, (p - 1) // count, p)
    polynomial = fmpz_mod_poly_ctx(p)(integers(problem.coefficients, problem.length))
    assert integers(problem.values, problem.length) == [polynomial(pow(root, k, p)) for k in range(count)]


@pytest.mark.parametrize(("name", "count"), [("bp160", 0), ("bp160", 9), ("JubJub", 2)])
def test_a_sums_answer_is_that_of_its_terms(name, count):
    problem = MsmProblem(curve := curves.load(name), count)
    length = len(problem.sum) // 2
    coordinates = integers(problem.points, length)
    points = zip(coordinates[::2], coordinates[1::2], strict=True)
    terms = list(map(curve.multiply, integers(problem.scalars, length), points))
    total = reduce(curve.add, terms) if terms else (0, 0)
    assert len(terms) == count and tuple(integers(problem.sum, length)) == total


def test_the_points_of_a_sum_all_differ_even_up_to_sign():
    coordinates = integers(MsmProblem(BLS, 1000).points, 48)
    assert len(set(coordinates[::2])) == 1000
    assert all(map(BLS.contains, zip(coordinates[::2], coordinates[1::2], strict=True)))


@pytest.mark.parametrize("p", [BABY_BEAR, 2**32 - 5])
def test_numpy_is_right_up_to_32_bits_and_a_wrong_batch_of_ours_is_caught(p):
    batches = Batches(p, 1000)
    (numpy,) = batches.contenders(peers.PEERS, rows.FROM_NUMPY)
    assert list(numpy.timers) == list(rows.FROM_NUMPY) and not numpy.wrong
    library = SimpleNamespace(function=lambda _: SimpleNamespace(batch=lambda x, y, threads: x * y % p))
    assert [batches.trial(library, row)[1] for row in rows.FROM_NUMPY] == [True, False]


def test_a_transform_or_a_sum_of_ours_that_does_no_work_is_caught():
    nothing = ctypes.CFUNCTYPE(None)(lambda: None)
    library = {
        **dict.fromkeys(("vec_bytes", "ntt_table_bytes", "msm_scratch_bytes"), lambda count: 4 * count),
        **dict.fromkeys(("vec_from_bytes", "vec_to_bytes"), lambda r, a, n: ctypes.memmove(r, a, 4 * n)),
        **dict.fromkeys(("ntt", "ntt_prepare", "msm_vartime"), nothing),
    }
    assert [ours.ntt_trial(NttProblem(BABY_BEAR, n), library, rows.NTT)[1] for n in (1, 2)] == [True, False]
    assert not ours.msm_trial(MsmProblem(BLS, 0), library, rows.MSM)[1]


def test_each_method_of_a_peer_is_checked():
    problem = NttProblem(BABY_BEAR, 4)

    def call(function, *arguments, returns):
        if function == "ntt_method":
            return [b"right", b"reversed", None][arguments[0]]
        out, _, method = arguments
        out.raw = problem.values[:: 1 - 2 * method]

    driver = SimpleNamespace(setting=lambda *_: lambda: True, call=call)
    found = [(timer.method, right) for _, timer, right in theirs.transforms(problem, [rows.NTT], driver)]
    assert found == [("right", True), ("reversed", False)]


def test_the_rows_come_only_when_they_are_asked_for():
    def planned(**given):
        found = heats(Settings(peers.PEERS, thorough=False, **given))
        return [(h.subject, h.count, *(row.key for row in h.rows)) for h in found if h.group == "arrays"]

    assert planned(rows=["with-arrays"]) == [
        ("BabyBear, 2^20", 1 << 20, "numpy-product", "numpy-power"),
        ("BLS12-381's scalars, 2^16", 1 << 16, "ntt", "ntt-cold"),
        ("BabyBear, 2^16", 1 << 16, "ntt", "ntt-cold"),
        ("BLS12-381, 2^14", 1 << 14, "msm"),
        ("BLS12-381, 2^18", 1 << 18, "msm"),
    ]
    assert planned(curves=["bp160"]) == []
    assert planned(curves=["BN254"], features=["msm"], log_sizes=[3]) == [("BN254, 2^3", 8, "msm")]
    goldilocks = planned(fields=["2^64 - 2^32 + 1"], features=["arrays"])
    assert goldilocks == [("2^64 - 2^32 + 1, 2^16", 1 << 16, "ntt", "ntt-cold")]


@pytest.mark.parametrize(
    ("subject", "keys"),
    [
        ("--field=12289", ["numpy-product", "numpy-power", "ntt", "ntt-cold"]),
        *swept(("--curve=BN254", ["ntt", "ntt-cold", "msm"])),
    ],
)
def test_every_row_is_checked_and_timed(subject, keys, tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path))
    monkeypatch.delattr(runners, "Calls")  # The loop in Python must not be what is timed.
    options = "--row with-arrays --log-size 7 --seconds 0 --json"
    result = json.loads(run_cli("bench", subject, *options.split()))
    assert result["format"] == 2 and all(table["results_agree"] for table in result["tables"])
    assert [key for table in result["tables"] for key in table["rows"][-1]["time"]] == keys
    (sheet,) = (sheet for sheet in result["summary"] if sheet["key"] == "arrays")
    assert [line[-1] for line in sheet["rows"]] == ["NumPy" if "numpy" in key else None for key in keys]


@pytest.mark.parametrize(("widens", "cycles"), [(False, 1500), (True, 300)])
def test_a_modelled_ratio_takes_the_peers_model_or_else_scales_its_measured_time(widens, cycles):
    def timers(*times):
        return {rows.NTT: [Timer(None, 1, best, f"method {best}") for best in times]}

    field = [
        Contender("peer", timers=timers(9.0, 3.0), widens=widens, modelled={rows.NTT: {"there": 300}}),
        Contender("auto avx2", "auto", "avx2", timers=timers(2.0), modelled={rows.NTT: {"here": 1000}}),
        Contender("auto avx512-ifma", "auto", "avx512-ifma", modelled={rows.NTT: {"there": 250}}),
    ]
    race = Race("p", "arrays", "p", [rows.NTT], field, own_model="here")
    found = {sheet.key: sheet.rows for sheet in sheets.summary([race])}
    assert found["arrays"] == [["p", "NTT, µs", 2e6, 3e6, 1.5, "peer, method 3.0"]]
    ((*_, model, own, _, peer, gain, _),) = found["modelled-arrays"]
    assert (model, own, peer, gain) == ("there", 250, cycles, cycles / 250)


def test_a_long_sum_is_scaled_from_a_modelled_one_as_its_measured_time_grows():
    def race(log, peer, own, **cycles):
        def modelled(model):
            return {rows.MSM: {model: cycles[model]}} if cycles else {}

        field = [
            Contender("peer", timers={rows.MSM: [Timer(None, 1, peer)]}),
            Contender("a", "auto", timers={rows.MSM: [Timer(None, 1, own)]}, modelled=modelled("here")),
            Contender("b", "auto", modelled=modelled("there")),
        ]
        return Race(f"c, 2^{log}", "arrays", "c", [rows.MSM], field, own_model="here")

    summary = sheets.summary([race(14, 2.0, 1.0, here=100, there=50), race(18, 30.0, 10.0)])
    ((_, long),) = (sheet.rows for sheet in summary if sheet.key == "modelled-arrays")
    assert long[4:8] == [500, "peer", 3000, 6] and long[8].endswith("scaled from c, 2^14")


def installed(name):
    (peer,) = peers.named([name])
    return peer.drivers() or pytest.skip(f"needs the peer {name}: {peer.remedy}")


@cache
def compiled(row, **subject):
    return load({row.function, *row.helpers}, features=[row.key], **subject)


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "p"), [("ark-poly", BLS.order), ("Plonky3", BABY_BEAR)], ids=["ark", "p3"])
@pytest.mark.parametrize("log", range(21))
def test_a_transform_agrees_with_the_peer_at_each_size(name, p, log):
    drivers, problem = installed(name), NttProblem(p, 1 << log)
    verdicts = [right for driver in drivers for *_, right in theirs.transforms(problem, [rows.NTT], driver)]
    assert verdicts and all(verdicts)
    assert ours.ntt_trial(problem, compiled(rows.NTT, field=p), rows.NTT)[1]


@pytest.mark.sweep
@pytest.mark.parametrize("count", sorted({(1 << k) + step for k in range(16) for step in (-1, 1)}))
def test_a_sum_agrees_with_blst_at_odd_lengths(count):
    drivers, problem = installed("blst"), MsmProblem(BLS, count)
    assert [right for driver in drivers for *_, right in theirs.msm(problem, driver)] == [True]
    assert ours.msm_trial(problem, compiled(rows.MSM, curve="BLS12-381"), rows.MSM)[1]
