"""`pmns prove`: what it proves, and what it says when it cannot."""

import copy
import json
import random
import re

import pmns
import pytest
from flint import fmpz
from harness import RING, ROOT, compile_only, run_cli, swept
from mutants import Subject, assemble
from pmns.abi.manifest import Manifest
from pmns.cli import main
from pmns.compiler import manifest as manifests
from pmns.curves.known import catalogue
from pmns.prove.algebra import ranges
from pmns.prove.directory import prove_object
from pmns.prove.machine.listing import Listing
from pmns.representations import sbmm

DOUBLING = [ROOT / "examples/jubjub-doubling/double.txt"]
SMALL = 2**127 - 25


def report_of(built, change=None):
    record = built.manifest
    if change:
        change(record)
    described = Manifest.from_json(record)
    return prove_object(described, built.files[described.code_file])


def verdicts(report):
    return [(row.statement.symbol, row.verdict) for section in report.sections for row in section.rows]


def assert_proved(built):
    """The exported functions on every path, and each outlined routine."""
    report, manifest = report_of(built), built.manifest
    assert [each for each in verdicts(report) if each[1].result != "proved"] == []
    exported = sum(len(row.statement.paths) for section in report.sections for row in section.rows)
    assert exported >= 10 * len(manifest["paths"]) and report.passed
    return report


@pytest.mark.parametrize(
    ("field", "representation", "target", "os"),
    [
        (SMALL, "mont", "x86-64", "windows"),
        (SMALL, "mont", "avx2", "macos"),
        (SMALL, "mont", "avx512-ifma", "linux"),
        (SMALL, "mont", "aarch64", "macos"),
        (2**130 - 5, "solinas", "avx2", "linux"),
        (SMALL, "pmns", "x86-64", "linux"),
        (SMALL, "pmns", "avx2", "linux"),
        (SMALL, "pmns", "avx512-ifma", "linux"),
        (2**64 - 59, "rns", "avx512-ifma", "linux"),
        (2013265921, "mont", "avx2", "linux"),
        *swept(
            *(
                (2**64 - c, "mont", target, "linux")
                for c in (59, 2**32 - 1)
                for target in ("auto", "aarch64")
            ),
            *(("JubJub", each, "aarch64", "linux") for each in ("mont", "pmns", "rns")),
            *(("JubJub", each, "auto", os) for each in ("pmns", "rns") for os in ("linux", "windows")),
        ),
    ],
)
def test_each_representation_is_proved_on_any_host(field, representation, target, os):
    options = {"field": field, "representation": representation, "target": target, "os": os}
    assert_proved(compile_only(RING | {"double"}, DOUBLING, **options))


CURVES = [entry.name for entry in catalogue() if entry.curve]


@pytest.mark.sweep
@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize(
    ("representation", "target"),
    [("mont", "auto"), ("pmns", "x86-64"), ("auto", "auto"), ("auto", "aarch64")],
)
def test_every_curve_of_the_catalogue_is_proved(curve, representation, target):
    report = assert_proved(pmns.compile(curve=curve, name="f", representation=representation, target=target))
    print(report.count())


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("curve", "feature"),
    [("P-256", "ecdsa"), ("Ed25519", "msm"), ("BN254", "pairing"), ("BLS12-381", "pairing")],
)
def test_scalars_towers_and_arrays_are_proved(curve, feature):
    assert_proved(pmns.compile(curve=curve, name="f", features=[feature]))


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(100))
def test_random_primes_are_proved(seed):
    rng, bits, p = random.Random(seed), 64 + (521 - 64) * seed // 99, 0
    while not fmpz(p).is_probable_prime():
        p = rng.getrandbits(bits) | 1 << bits - 1
    assert_proved(pmns.compile(DOUBLING, field=p, name="f"))


def test_no_outlined_product_is_left_out(lazy):
    symbols = Listing(lazy.files["f.o"]).symbols
    outlined = {name for name in symbols if re.fullmatch(r"(mul|product|square|fold|redc)[_.\d]*", name)}
    assert len(outlined) >= 3 and outlined <= dict(verdicts(report_of(lazy))).keys()


def test_the_products_behind_a_rust_crate_are_proved():
    built = pmns.compile(field=SMALL, target="x86-64", name="f", emit="rust")
    assert {"f_words_mul", "f_words_sqr"} <= dict(verdicts(assert_proved(built))).keys()


def test_an_extension_is_proved_coefficient_by_coefficient():
    assert_proved(compile_only(RING, field=SMALL, degree=2, representation="mont", target="x86-64"))


@pytest.mark.parametrize(("p", "target"), [(2**61 - 1, "x86-64"), *swept((2**31 - 1, "auto"))])
def test_paff_is_never_refuted_and_its_sums_are_proved(p, target):
    built = compile_only(RING, field=p, degree=3, representation="paff", target=target, name="f")
    found = verdicts(report_of(built))
    assert all(verdict.result != "refuted" for _, verdict in found)
    assert {verdict.result for symbol, verdict in found if symbol[-3:] in ("add", "sub", "neg")} == {"proved"}


@pytest.fixture(scope="module")
def lazy():
    return compile_only(
        RING | {"double"}, DOUBLING, field=SMALL, representation="mont", target="avx2", name="f"
    )


def test_the_table_and_the_json_state_each_routine(lazy, tmp_path):
    lazy.write(tmp_path)
    table, record = run_cli("prove", tmp_path), json.loads(run_cli("prove", tmp_path, "--json"))
    assert re.search(r"^f_mul +r = a\*b +\[0, p\) +\[0, p\) +1 +proved$", table, re.M)
    assert "\nNot covered:\n  other exported functions" in table
    (own,) = record["objects"]
    assert table.endswith(f"f: {own['routines']} of {own['routines']} routines proved (100%)\n")
    assert record["format"] == 1 and record["passed"] and "f_to_bytes" in own["other_functions"]
    module = next(each for each in own["modules"] if {"path": "avx2", "use": "x1"} in each["serves"])
    routine = next(each for each in module["routines"] if each["symbol"] == "f_sub")
    assert (routine["statement"], routine["result"]) == ("r = a - b", "proved")
    assert module["bounds"][routine["cases"][0]["r"]]["limits"] == {"the integer": ["0", str(SMALL - 1)]}
    assert any(not each["exported"] for module in own["modules"] for each in module["routines"])


def outlined_product(record):
    routines = [
        (module, each) for module in record["modules"] if module["lanes"] > 1 for each in module["routines"]
    ]
    return next(each for each in routines if [step[0] for step in each[1]["steps"]] == ["mul"])


def with_another_case(record, index, change):
    """Like the one with the largest result, but for the most that one value's integer may be."""
    module, routine = outlined_product(record)
    case = list(max(routine["cases"], key=lambda each: int(module["bounds"][each[-1]][0])))
    above, *rest = module["bounds"][case[index]]
    case[index] = len(module["bounds"])
    module["bounds"].append([str(change(int(above))), *rest])
    routine["cases"].append(case)


def widen_an_operand(record):
    with_another_case(record, 0, lambda above: 4 * above)


def narrow_the_result(record):
    with_another_case(record, -1, lambda above: above // 2)


def change_the_meaning(record):
    outlined_product(record)[1]["steps"][0][0] = "add"


@pytest.mark.parametrize("change", [widen_an_operand, narrow_the_result, change_the_meaning])
def test_a_false_statement_is_refuted(lazy, change):
    failed = [each for each in verdicts(report_of(lazy, change)) if each[1].result != "proved"]
    assert [(symbol, verdict.result) for symbol, verdict in failed] == [
        (outlined_product(lazy.manifest)[1]["symbol"], "refuted")
    ]


@pytest.fixture(scope="module")
def subject():
    return Subject(SMALL, "x86-64", {"add", "to_bytes"})


def proved_with(subject, lines, directory, capsys):
    subject.write(directory)
    (directory / "f.o").write_bytes(assemble(lines))
    return main(["prove", str(directory)]), capsys.readouterr().out


def test_a_refutation_names_the_instruction_and_gives_operands(subject, tmp_path, capsys):
    lines = list(subject.lines)
    lines.insert(next(i for i in subject.body("f_add") if "adcq" in lines[i]), "clc")
    status, table = proved_with(subject, lines, tmp_path, capsys)
    assert status == 1 and re.search(r"routines proved \(\d+%\), \d REFUTED\n$", table)
    explained = table.partition("f_add is refuted:\n")[2].partition("\n\n")[0]
    assert re.search(
        r"fails at f_add\+0x\w+: add r\w+, qword ptr \[r\w+\]\n  a carry or some bits", explained
    )
    a, b = (int(re.search(rf"^    {name}: (\w+)", explained, re.M)[1], 16) for name in "ab")
    assert a + b >= 2**64


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("popcntq %rdx, %r11", "the prover has no model of this instruction"),
        ("movq $0, 8(%rdi)", "r may depend on an operand that the result may have overwritten"),
        ("retq", "it leaves the word at byte 0 of r unwritten"),
    ],
)
def test_what_cannot_be_justified_is_not_proved(subject, tmp_path, capsys, code, reason):
    lines = list(subject.lines)
    lines.insert(subject.body("f_add")[1], code)
    status, table = proved_with(subject, lines, tmp_path, capsys)
    assert status == 1 and "NOT PROVED" in table and "f_add is not proved:" in table and reason in table


def test_a_proof_gives_up_at_its_limit_of_work(lazy, monkeypatch):
    monkeypatch.setattr(ranges, "MAX_WORK", 3)
    verdict = dict(verdicts(report_of(lazy)))["f_mul"]
    assert (verdict.result, verdict.reason) == ("not proved", "its proof would take too long")


def test_a_system_that_the_prover_lacks_is_not_proved():
    system = sbmm.find_prime(64, 32)
    report = report_of(compile_only({"mul"}, pinned=system, field=system.p, target="x86-64", name="f"))
    assert not report.passed and {verdict.result for _, verdict in verdicts(report)} == {"not proved"}
    assert "does not know what" in str(report) and report.to_json()["not_proved"] == report.count()


def test_c_an_old_manifest_and_no_routines_are_not_proved(lazy, tmp_path, capsys):
    compile_only({"mul"}, field=SMALL, target="c64", name="c").write(tmp_path)
    compile_only({"equal"}, field=2**31 - 1, target="x86-64", name="e").write(tmp_path)
    lazy.write(tmp_path)
    (tmp_path / "f.json").write_text(json.dumps({k: v for k, v in lazy.manifest.items() if k != "modules"}))
    assert main(["prove", str(tmp_path)]) == 1
    assert re.fullmatch(
        "c: NOT PROVED: it is C.*\n\ne: NOT PROVED: it has no arithmetic.*\n\nf: NOT PROVED: .*again\n",
        capsys.readouterr().out,
    )


def test_routines_never_make_a_manifest_too_long_to_load(lazy, monkeypatch):
    monkeypatch.setattr(manifests, "MAX_MANIFEST_BYTES", len(lazy.files["f.json"]) - 1)
    shorter = json.loads(manifests.render(Manifest.from_json(lazy.manifest)))
    assert shorter == {key: value for key, value in lazy.manifest.items() if key != "modules"}


def test_another_object_is_refused(lazy, subject, tmp_path, capsys):
    lazy.write(tmp_path)
    (tmp_path / "f.o").write_bytes(subject.assemble())
    assert main(["prove", str(tmp_path)]) == 2
    assert "come from different compilations" in capsys.readouterr().err
    assert main(["prove", str(tmp_path / "missing")]) == 2


def places(value, path=()):
    """The way to each key, and to the first item of each list."""
    steps = list(value) if isinstance(value, dict) else [0] * bool(isinstance(value, list) and value)
    for step in steps:
        yield (*path, step)
        yield from places(value[step], (*path, step))


@pytest.mark.parametrize(
    ("representation", "target", "values"),
    [
        ("mont", "x86-64", [99]),
        *swept(
            *(
                (
                    each,
                    "avx2",
                    [None, 0, 1, -1, 3, 99, 10**30, "", "0", "-7", "2", "mul", "shuffle", True, [], {}],
                )
                for each in ("mont", "solinas", "pmns", "rns")
            )
        ),
    ],
)
def test_no_damage_to_the_statements_gives_a_traceback(representation, target, values, tmp_path, capsys):
    options = {"field": 2**127 - 1, "representation": representation, "target": target}
    built = compile_only({"double", "neg"}, DOUBLING, name="f", **options)
    built.write(tmp_path)
    record, statuses = built.manifest, set()
    index = max(range(len(record["modules"])), key=lambda i: len(record["modules"][i]["routines"]))
    for *path, key in places(record["modules"][index]):
        for value in values:
            holder = (damaged := copy.deepcopy(record))["modules"][index]
            for step in path:
                holder = holder[step]
            holder[key] = value
            (tmp_path / "f.json").write_text(json.dumps(damaged))
            statuses.add(status := main(["prove", str(tmp_path)]))
            assert capsys.readouterr().err.count("error") == (status == 2), (path, key, value)
    assert statuses >= {0, 2}
