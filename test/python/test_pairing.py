"""The values of the pairing: against an oracle, in each representation, and on each target."""

import json
import platform
import shutil
from random import Random

import bochs
import pmns
import pytest
import qemu
from harness import BASELINE, HOST_TARGETS, grid, linked_bytes, swept
from pairing_builds import PAIRINGS, cases_of, compiled, generators, loaded, name_of, spec
from pairing_oracle import Oracle
from pmns import curves
from pmns.abi.manifest import Manifest, PairingEntry
from pmns.abi.textbook import AtePairing
from pmns.check.calls import Caller
from pmns.check.cases import Mismatch, Suite
from pmns.curves.pairings import pairing_of
from pmns.trace import Secret
from tiny_pairings import MINUTE, TINY

ONE = (1, *[0] * 11)
SINGLE = frozenset({"pairing"})
BOTH_FORMS = frozenset({"pairing_subgroup", "pairing_subgroup_batch"})
REPRESENTATIONS = ("mont", "pmns", "rns", "auto")
BLS, BN = TINY[0], TINY[4]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")


def multiples(library, oracle, a, b):
    first, second = generators(library)
    curve = Manifest.from_json(library.manifest).curve.over(oracle.p)
    return curve.multiply(a, first), oracle.g2_multiple(b, second)


@pytest.mark.parametrize("tiny", [*TINY[:2], *swept(*TINY[2:6]), *TINY[6:]], ids=name_of)
def test_a_tiny_curve_against_the_oracle(tiny):
    """The default four have, in each family, both signs of seed and both twists."""
    library, oracle, rng = loaded(tiny, SINGLE, BASELINE, "mont")[1], Oracle(tiny), Random(0)
    entry = library.manifest["pairing"]
    assert (entry["family"], entry["seed"], entry["twist"]) == (tiny.family, str(tiny.seed), tiny.twist)
    assert (entry["beta"], entry["xi"]) == (str(tiny.beta), [str(tiny.xi), "1"])
    for _ in range(4):
        pair = multiples(library, oracle, rng.randrange(1, tiny.order), rng.randrange(1, tiny.order))
        assert library.function("pairing")(*pair) == oracle.pairing(*pair) != ONE


@pytest.mark.parametrize("tiny", [MINUTE[2], *swept(*MINUTE[:2], MINUTE[3])], ids=name_of)
def test_every_pair_of_a_minute_curve(tiny):
    library, oracle, r = loaded(tiny, SINGLE, BASELINE, "mont")[1], Oracle(tiny), tiny.order
    ps, qs = zip(*(multiples(library, oracle, k, k) for k in range(r)), strict=True)
    base, pairing = oracle.nested(oracle.pairing(ps[1], qs[1])), library.function("pairing")
    powers = [oracle.flat(oracle.power(base, k)) for k in range(r)]
    assert len(set(powers)) == r
    assert all(pairing(ps[a], qs[b]) == powers[a * b % r] for a in range(r) for b in range(r))


@pytest.mark.parametrize("tiny", [*TINY, *MINUTE], ids=name_of)
def test_the_reference_of_pmns_check_agrees_with_the_oracle(tiny):
    curve = curves.load(spec(tiny))
    reference = AtePairing(curve, PairingEntry.of(pairing_of(curve)))
    pair = reference.curve.generator, reference.g2.generator
    assert tuple(reference.coefficients(reference(*pair))) == Oracle(tiny).pairing(*pair)


QUICK = [(BLS, "avx2", "pmns"), (BN, "x86-64", "rns"), (BN, "avx512-ifma", "mont"), (BN, "aarch64", "mont")]
MATRIX = grid((BLS, BN), HOST_TARGETS, REPRESENTATIONS, sweep=lambda *row: row not in QUICK)


@pytest.mark.parametrize(("tiny", "target", "representation"), MATRIX, ids=name_of)
def test_bilinearity(tiny, target, representation):
    library, oracle, rng = loaded(tiny, BOTH_FORMS, target, representation)[1], Oracle(tiny), Random(1)
    pairing = library.function("pairing_subgroup")
    base = oracle.nested(pairing(*generators(library)))
    assert base != oracle.one and oracle.power(base, tiny.order) == oracle.one
    logarithms = [
        (0, 5),
        (5, 0),
        *((rng.randrange(tiny.order), rng.randrange(tiny.order)) for _ in range(17)),
    ]
    pairs = [multiples(library, oracle, a, b) for a, b in logarithms]
    expected = [oracle.flat(oracle.power(base, a * b % tiny.order)) for a, b in logarithms]
    assert [pairing(*pair) for pair in pairs] == expected
    values, statuses = pairing.batch(*zip(*pairs, strict=True))
    assert list(map(tuple, values.tolist())) == expected and not statuses.any()


def few(suites, largest):
    """Emulators are slow: some cases of each function, with no more than `largest` items."""
    for function, cases in suites:
        small = [case for case in cases if not isinstance(case.inputs[-1], int) or case.inputs[-1] <= largest]
        if function.startswith(("pairing", "g2_", "scalarmult")) and small:
            yield Suite(function, small[:: -(-len(small) // 8)] + small[-1:])


@pytest.mark.skipif(not shutil.which("qemu-aarch64"), reason="needs qemu-aarch64")
@pytest.mark.parametrize(
    ("curve", "only", "representation"),
    [
        (BN, BOTH_FORMS, "auto"),
        *swept(*((BLS, PAIRINGS, name) for name in REPRESENTATIONS), ("BLS12-381", None, "auto")),
    ],
    ids=name_of,
)
def test_aarch64_under_qemu(tmp_path, curve, only, representation):
    build = compiled(curve, only, target="aarch64", representation=representation)
    manifest, suites = cases_of(build)
    assert bochs.check(qemu.Machine(tmp_path, build.files["k.o"]), manifest, few(suites, 9), None) > 12


@on_x86
@pytest.mark.parametrize(
    ("curve", "only", "target", "representation"),
    [
        (BN, BOTH_FORMS, "avx512-ifma", "auto"),
        *swept(*((BLS, PAIRINGS, target, name) for target in bochs.CPUS for name in REPRESENTATIONS[:3])),
        *swept(("BLS12-381", BOTH_FORMS, "avx512-ifma", "auto")),
    ],
    ids=name_of,
)
def test_avx512_under_bochs(tmp_path, curve, only, target, representation):
    build = compiled(curve, only, target=target, representation=representation, emit=["asm"])
    manifest, suites = cases_of(build)
    assert bochs.check(bochs.Machine(tmp_path, build.files["k.s"]), manifest, few(suites, 9), target) > 12


@on_x86
@pytest.mark.parametrize("target", ["avx512-ifma", *swept("x86-64", "avx2", "avx512")])
def test_a_whole_object_is_small_and_right(tmp_path, target):
    """Only a whole one shares its constants in a table, and may give up those of its generators."""
    build, library = loaded("BLS12-381", None, target)
    build.write(tmp_path)
    assert linked_bytes(tmp_path / "k.o") < 600_000 and len(build.files["k.o"]) < 860_000
    manifest, suites = cases_of(build)
    chosen = [suite for suite in suites if manifest.functions[suite.function].group != "field"]
    assert {"scalarmult_base", "g2_scalarmult_base", "g2_point_add", *PAIRINGS} <= {
        suite.function for suite in chosen
    }
    for suite in few(chosen, 4):
        Caller(library, manifest, 1).run(suite)


def agrees_with_the_textbook(build, library):
    manifest, suites = cases_of(build)
    own = [suite for suite in suites if manifest.functions[suite.function].group == "pairing"]
    assert {suite.function for suite in own} == manifest.group("pairing").keys()
    for suite in own:
        Caller(library, manifest, 1).run(suite)


@pytest.mark.parametrize(
    ("name", "mutant", "wrongly"),
    [
        ("in_subgroup", lambda *_: Secret.constant(1, 1), r"\), not \(-1\)"),
        ("product", lambda _, last: last, r", (17|33|67)\)"),
    ],
    ids=["no check of subgroups", "only the last pairs count"],
)
def test_the_cases_catch_a_mutant_of_pairing_check(monkeypatch, name, mutant, wrongly):
    monkeypatch.setattr(f"pmns.abi.pairing.{name}", mutant)
    build = compiled(BN, {"pairing_check"}, target=BASELINE, representation="mont")
    with pytest.raises(Mismatch, match=wrongly):
        agrees_with_the_textbook(build, build.load())


def test_bls12_377():
    """It has the other tower, with u^2 = -5 and v^3 = u, a positive seed and a D twist."""
    agrees_with_the_textbook(*loaded("BLS12-377", SINGLE, BASELINE, "mont"))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("curve", "target", "representation"),
    [
        *(("BLS12-381", target, name) for target in HOST_TARGETS[1::2] for name in REPRESENTATIONS[:3]),
        *((curve, target, "auto") for curve in ("BLS12-381", "BN254") for target in HOST_TARGETS),
    ],
)
def test_a_real_curve_against_the_textbook(curve, target, representation):
    only = PAIRINGS if representation == "auto" else BOTH_FORMS
    agrees_with_the_textbook(*loaded(curve, only, target, representation))


@pytest.mark.sweep
def test_a_curve_file_gives_the_catalogues_object(tmp_path):
    """Nothing comes from the curve's name."""
    curve, only = curves.load("BN254"), frozenset({"pairing_check"})
    record = {
        "name": "mine",
        "field": {"type": "Prime", "p": hex(curve.p)},
        "form": "Weierstrass",
        "params": {"a": {"raw": "0x0"}, "b": {"raw": hex(curve.b)}},
        "generator": {axis: {"raw": hex(c)} for axis, c in zip("xy", curve.generator, strict=True)},
        "order": hex(curve.order),
        "cofactor": "0x1",
    }
    (tmp_path / "mine.json").write_text(json.dumps(record))
    ours, theirs = (loaded(each, only)[0] for each in (str(tmp_path / "mine.json"), "BN254"))
    assert ours.manifest["pairing"] == theirs.manifest["pairing"]
    assert ours.files["k.o"] == theirs.files["k.o"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"curve": "P-256"}, "need a BLS12 or BN curve, and P-256 is neither: its embedding degree is above"),
        ({"curve": "secp256k1"}, "is neither: its embedding degree"),
        ({"curve": "JubJub"}, "is neither: it is in Edwards form"),
        ({"field": "BLS12-381"}, "--with pairing needs --curve"),
        (
            {"curve": "BN254", "features": ["pairings"]},
            "cannot add `pairings`: it takes group, ecdsa, pairing",
        ),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pmns.InputError, match=message):
        pmns.compile(**{"features": "pairing", **options})
