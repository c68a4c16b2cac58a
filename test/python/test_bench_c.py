"""The benchmark of `--target c32` and `c64`, and fiat-crypto as a peer."""

import csv
import json
import platform
import subprocess

import pytest
from harness import run_cli, swept
from pmns import cli
from pmns.bench import peers, problems, rows, theirs
from pmns.compiler.request import make_request
from pmns.ir import targets

PRODUCT = ("bench", "--field", "2^127-1", "--repr", "mont", "--row", "product", "--seconds", "0")


@pytest.fixture(autouse=True)
def plain_compiler(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.delenv("CFLAGS", raising=False)


def test_c_is_timed_as_its_compiler_made_it_and_every_format_names_that(monkeypatch, tmp_path):
    log, wrapper = tmp_path / "log", tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CC", str(wrapper))
    monkeypatch.setenv("CFLAGS", "-O1 -flto")
    printed = run_cli(*PRODUCT, "--target", "c32,c64", "--peers", "gmp", "-o", tmp_path)
    result = json.loads((tmp_path / "bench.json").read_text())
    version = subprocess.check_output(["cc", "--version"], text=True).splitlines()[0]
    program, *flags = result["c_compiler"]["command"]
    assert (result["format"], result["c_compiler"]["version"], program) == (2, version, str(wrapper))
    compilations = [
        line.partition(" -c ")[0].split() for line in log.read_text().splitlines() if " -c " in line
    ]
    assert "-O1" in flags and compilations == [flags] * 3  # The probe, and each target.
    (table,) = result["tables"]
    assert [row["name"] for row in table["rows"]] == ["GMP", "mont c32", "mont c64"] and table[
        "results_agree"
    ]
    for row in table["rows"][1:]:
        assert row["ratios"]["product"]["GMP"] and not row["modelled_cycles"] and not row["limits"]
    notes = [record["note"] for record in csv.DictReader((tmp_path / "bench.csv").read_text().splitlines())]
    assert not notes[0] and all(version in text and " ".join(flags) in text for text in (printed, *notes[1:]))


def test_machine_code_needs_no_cc_and_names_none(monkeypatch):
    monkeypatch.setenv("CC", "false")
    assert "c_compiler" not in json.loads(run_cli(*PRODUCT, "--peers", "", "--json"))


@pytest.mark.parametrize(
    ("variables", "more", "cause"),
    [
        ({}, ["--check-model"], "C is not modelled"),
        ({"CC": "no-such-compiler"}, [], "no-such-compiler cannot be started"),
        ({"CC": "true"}, [], "it wrote no object"),
        ({"CFLAGS": "-fno-such-flag"}, [], "-fno-such-flag"),
        *swept(({"CFLAGS": "-fsanitize=undefined"}, [], "cannot be loaded: it needs the symbol")),
    ],
)
def test_what_cannot_work_is_named(variables, more, cause, monkeypatch, capsys):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert cli.main([*PRODUCT, "--target", "c64", "--peers", "", *more]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
def test_no_peer_is_held_to_avx2_for_c(monkeypatch):
    monkeypatch.setattr(targets, "runnable", lambda: targets.paths("auto"))
    builds = peers.for_targets(peers.named(["fiat-crypto"]), ["c64", "avx2"])
    assert [peer.label for peer in builds] == ["fiat-crypto (AVX2)", "fiat-crypto"]


@pytest.mark.parametrize("target", ["c32", *swept("c64")])
def test_a_formula_is_run_and_explained_as_c(target, tmp_path):
    (formula := tmp_path / "f.txt").write_text("inputs A, B\noutputs X\nX = A*B - A\n")
    options = formula, "--field", "2^127-1", "--repr", "mont", "--target", target
    assert run_cli("run", *options, f"A={2**126}", "B=9") == f"X = {8 * 2**126 % (2**127 - 1)}\n"
    assert run_cli("explain", *options).startswith(f"{target} x1: Montgomery")


@pytest.mark.sweep
def test_every_module_of_fiat_crypto_is_right_in_every_loop_and_build():
    (peer,) = peers.named(["fiat-crypto"])
    if not peer.drivers():
        pytest.skip(f"needs the peer {peer.name}: {peer.remedy}")
    assert len(peer.drivers()) == 2
    orders = (f"{name}.order" for name in ("P-256", "P-384", "secp256k1", "SM2", "Ed25519"))
    others = "P-224", "P-256", "P-384", "P-521", "SM2", "2^216*3^137-1", "2^448-2^224-1", "2^130-5"
    modules = dict.fromkeys((*orders, *others), 1) | {"2^255-19": 2, "secp256k1": 2, "bp256": 0, "101": 0}
    for field, count in modules.items():
        operands = problems.Operands(make_request(field=field))
        for driver in peer.drivers():
            entries = theirs.products(operands, (*rows.PRODUCTS, *rows.SUMS), driver)
            assert [right for *_, right in entries] == [True] * (count * 3 * 2), field
