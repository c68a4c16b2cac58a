"""`.mlir` files that name their own field and number system, in `modarith` or planned."""

import json
import random
import re
from pathlib import Path

import pmns
import pytest
from harness import NATIVE, run, run_cli, samples, swept
from offers import OPT
from pmns import cli
from pmns.base.fields import Field
from pmns.base.reference import flint_field
from pmns.representations import files

P = 2**127 - 1
SMALL = 2**31 - 1
FORMULA = "inputs x, y, z\noutputs r, s\nr = x*y + 3*z^2 - 5\ns = (r - x)*(y + z) - y\n"
SYSTEM = pmns.find_system(P, "pmns", delta=2)
NARROW = pmns.find_system(P, "pmns", delta=3, phi_bits=52)
SCALAR = ["--target", "x86-64"]


def meaning(x, y, z):
    r = x * y + 3 * z * z - 5
    return r, (r - x) * (y + z) - y


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f.txt").write_text(FORMULA)
    for name, system in (("system", SYSTEM), ("narrow", NARROW)):
        Path(f"{name}.json").write_text(json.dumps(system.to_json()))


def printed(*flags, source="f.txt", name="f.mlir"):
    Path(name).write_text(text := run_cli("explain", source, "--format", "mlir", *flags))
    return text


def refusal(capsys, *arguments):
    assert cli.main([str(each) for each in arguments]) == 2
    assert not Path("out").exists()
    return capsys.readouterr().err


def systems(build):
    paths = build.manifest["paths"]
    return {files.from_json(path[x]["parameters"], P) for path in paths for x in ("x1", "x8")}


def require_right(build, p=P, expected=meaning):
    rng, f = random.Random(15), build.load().function("f")
    rows = [samples(rng, p, 3) for _ in range(24)]
    wanted = [tuple(value % p for value in expected(*row)) for row in rows]
    assert [f(*row) for row in rows] == wanted
    assert list(zip(*(each.tolist() for each in f.batch(*zip(*rows, strict=True))), strict=True)) == wanted


REPRESENTATIONS = {
    "mont": (P, ["--repr", "mont"]),
    "mont in lanes": (P, ["--repr", "mont", "--x8"]),
    "solinas": (P, ["--repr", "solinas"]),
    "solinas in lanes": (P, ["--repr", "solinas", "--x8"]),
    "pmns": (P, ["--params", "system.json"]),
    "pmns on 52 bits": (P, ["--params", "narrow.json"]),
    "pmns in lanes": (P, ["--repr", "pmns", "--x8"]),
    "rns": (P, ["--repr", "rns"]),
    "rns in lanes": (P, ["--repr", "rns", "--x8"]),
}


@pytest.mark.parametrize("name", REPRESENTATIONS)
@pytest.mark.parametrize("target", [NATIVE[-1], *swept(*NATIVE[:-1])])
def test_what_explain_prints_compiles_with_no_flag(name, target):
    p, flags = REPRESENTATIONS[name]
    target = "avx2" if "narrow.json" in flags and target == "x86-64" else target  # It needs FMA.
    text = printed("--field", p, "--target", target, *flags)
    build = pmns.compile("f.mlir", target=target, only=["f"])
    assert "f.mlir: planned" in build.summary and "(r, s) from (x, y, z)" in build.summary
    assert [system.attribute in text for system in systems(build)] == [True]
    require_right(build)


@pytest.mark.parametrize("representation", ["pmns", "mont", "rns"])
@pytest.mark.parametrize("steps", ["--modarith-to-{} --plan-reductions", "--{}-plan"])
def test_what_pmns_opt_prints_compiles(representation, steps):
    printed("--field", P, "--repr", representation, *SCALAR, "--stage", "modarith", name="source.mlir")
    Path("f.mlir").write_text(run(OPT, "source.mlir", *steps.format(representation).split()))
    require_right(pmns.compile("f.mlir", target=NATIVE[-1], only=["f"]))


@pytest.mark.parametrize(
    ("p", "degree", "representation"), [(SMALL, 3, "paff"), (P, 2, "mont"), (P, 2, "pmns")]
)
def test_a_planned_file_keeps_its_extension(p, degree, representation):
    printed("--field", p, "--degree", degree, "--repr", representation)
    build = pmns.compile("f.mlir", target=NATIVE[-1], only=["f"])
    build.write("out")
    assert "in place of FLINT: f." in run_cli("check", "out")
    field = flint_field(Field(p, degree, int(build.manifest["nonresidue"]) % p))
    rng, f = random.Random(degree), build.load().function("f")
    for _ in range(8):
        row = [samples(rng, p, degree) for _ in range(3)]
        assert [field(list(each)) for each in f(*row)] == list(meaning(*map(field, row)))


def test_an_edit_is_what_runs():
    text = printed("--params", "system.json", *SCALAR)
    edited, count = re.subn(r"(modarith.scale %\d+ by) 3", r"\1 2", text)
    assert count == 1
    Path("f.mlir").write_text(edited)

    def changed(x, y, z):
        r = x * y + 2 * z * z - 5
        return r, (r - x) * (y + z) - y

    require_right(pmns.compile("f.mlir", target=NATIVE[-1], only=["f"]), expected=changed)
    assert run_cli("run", "f.mlir", "x=2", "y=3", "z=4") == "r = 33\ns = 214\n"


WASTEFUL = """\
!e = !pmns.poly<{0}>
!w = !pmns.wide<{0}>
func.func @f(%a: !e, %b: !e) -> !e {{
  %v = pmns.toeplitz_mul %a, %b : !e -> !w
  %c = pmns.internal_reduce %v : !w -> !e
  %d = modarith.scale %c by {1} : !e
  %e = pmns.exact_reduce %d : !e -> !e
  %r = pmns.exact_reduce %e : !e -> !e
  return %r : !e
}}
"""


def test_reductions_stay_where_they_are_written():
    Path("f.mlir").write_text(WASTEFUL.format(SYSTEM.attribute, 2))
    build = pmns.compile("f.mlir", target="x86-64", only=["f"])
    assert build.ir("planned", "f").count("pmns.exact_reduce") >= 2
    replanned = pmns.compile("f.mlir", target="x86-64", only=["f"], pipeline="encoded-to-modarith,plan")
    counts = [each.manifest["paths"][0]["x1"]["kernels"]["f"]["word_products"] for each in (build, replanned)]
    assert counts[0] > counts[1]
    assert [each.load().function("f")(3, 5) for each in (build, replanned)] == [30, 30]
    assert run_cli("explain", "f.mlir", *SCALAR, "--show", "values").count("exact_reduce") == 2


@pytest.mark.parametrize("command", ["compile -o out", "run x0=1 x1=2", "explain", "bench"])
def test_an_overflow_is_refused_with_the_op_and_the_inequality(command, capsys):
    Path("f.mlir").write_text(WASTEFUL.format(SYSTEM.attribute, 2**30))
    word, *rest = command.split()
    said = refusal(capsys, word, "f.mlir", *rest)
    assert re.search(r"f\.mlir:6:\d+: 'modarith.scale' op .*2\^[\d.]+.* 2\^[\d.]+", said), said


def test_the_formula_can_state_no_bound(capsys):
    loose = "-> (!e {{modarith.bound = #modarith<ints [{1}, {1}, {1}, 0]>}}) {{"
    Path("f.mlir").write_text(WASTEFUL.replace("-> !e {{", loose).format(SYSTEM.attribute, 2))
    assert "f.mlir:3:1: 'func.func' op is public, so result 0" in refusal(
        capsys, "run", "f.mlir", "x0=1", "x1=1"
    )


def test_a_result_that_is_not_reduced_is_refused_unless_a_pipeline_mends_it(capsys):
    text = WASTEFUL.format(SYSTEM.attribute, 9)
    Path("f.mlir").write_text(re.sub(r".*exact_reduce.*\n", "", text).replace("return %r", "return %d"))
    said = refusal(capsys, "compile", "f.mlir", "-o", "out")
    assert re.search(r"f\.mlir:7:\d+: 'func.return' op operand 0 must be reduced .* but has only", said), said
    assert run_cli("run", "f.mlir", "--pipeline", "plan-reductions", "x0=2", "x1=3") == "y0 = 54\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--field 101", r"f.mlir works in GF\(.*\), but --field gives GF\(101\)"),
        ("--curve P-256", "but --curve gives"),
        ("--degree 2", "but --degree is 2"),
        ("--repr mont", "planned for PMNS .* which --repr mont contradicts"),
        ("--params system.json", "which --params contradicts"),
        ("--tune", "which --tune contradicts"),
        ("--no-float", "which --no-float contradicts"),
        ("--target x86-64", r"--target x86-64 \(it has no FMA\) contradicts"),
        ("--randomize 2", "--randomize 2 needs"),
        ("--inputs a,b", "--inputs must give 3 different names"),
        ("--pipeline plan", "already planned"),
    ],
)
def test_a_flag_that_contradicts_a_planned_file_is_an_error(flags, message, capsys):
    printed("--params", "narrow.json", "--target", "avx2")
    assert re.search(message, refusal(capsys, "compile", "f.mlir", "-o", "out", *flags.split()))


def test_flags_that_agree_with_a_planned_file_change_nothing():
    printed("--params", "system.json", *SCALAR)
    options = {"target": "x86-64", "only": ["f"]}
    agreeing = pmns.compile("f.mlir", field=P, representation="pmns", params="system.json", **options)
    assert agreeing.files["f.o"] == pmns.compile("f.mlir", **options).files["f.o"]


def test_a_modarith_file_keeps_its_system_unless_a_flag_overrides_it():
    printed("--params", "narrow.json", "--target", "avx2", "--stage", "modarith")
    options = {"target": "avx2", "only": ["f"]}
    own = pmns.compile("f.mlir", **options)
    assert systems(own) == {NARROW} and "f.mlir: its own number system is used" in own.summary
    pinned = pmns.compile("f.mlir", params="system.json", **options)
    assert systems(pinned) == {SYSTEM} and f"--params overrides its number system, {NARROW}" in pinned.summary
    named = pmns.compile("f.mlir", representation="mont", **options)
    assert {each.representation for each in systems(named)} == {"mont"}
    assert "--repr mont overrides its number system" in named.summary
    assert "--repr auto overrides" in pmns.compile("f.mlir", representation="auto", **options).summary
    for option, flag in (({"target": "x86-64"}, "no FMA)"), ({"floating_point": False}, "--no-float")):
        plain = pmns.compile("f.mlir", **options | option)
        assert not any(each.uses_doubles for each in systems(plain)) and f"{flag} overrides" in plain.summary


@pytest.mark.skipif("x86-64" not in NATIVE, reason="needs the paths of x86-64")
def test_every_path_of_an_object_is_checked_against_the_file():
    printed("--params", "narrow.json", "--target", "avx2")
    said = run_cli("compile", "f.mlir", "-o", "out")
    assert "the x86-64 path has no FMA, so it has a number system and a plan of its own" in said
    assert "Compared with the interpreter, in place of FLINT: f." in run_cli("check", "out")


@pytest.mark.parametrize(
    ("before", "after", "status", "message"),
    [
        ("modarith.sub", "modarith.add", 1, "FAIL"),
        ("modarith.sub", "modarith.sob", 2, "f.json: the manifest's program .f. is not valid"),
        (str(P), "101", 2, "does not have its function's parameters"),
    ],
)
def test_the_check_holds_an_object_to_its_program(before, after, status, message, capsys):
    printed("--params", "system.json", *SCALAR)
    pmns.compile("f.mlir", target="x86-64", only=["f", "from_bytes", "to_bytes"]).write("out")
    manifest = json.loads(Path("out/f.json").read_text())
    manifest["programs"]["f"] = manifest["programs"]["f"].replace(before, after)
    Path("out/f.json").write_text(json.dumps(manifest))
    assert cli.main(["check", "out"]) == status
    assert re.search(message, "".join(capsys.readouterr()))


def test_a_long_program_is_only_compared_between_lanes():
    Path("f.mlir").write_text(f"""
        !f = !modarith.elem<{SMALL}>
        func.func @f(%a: !f) -> !f {{
          %c0 = arith.constant 0 : i64
          %c1 = arith.constant 1 : i64
          %end = arith.constant 100000 : i64
          %r = scf.for %i = %c0 to %end step %c1 iter_args(%v = %a) -> (!f) : i64 {{
            %w = modarith.square %v : !f
            scf.yield %w : !f
          }}
          return %r : !f
        }}""")
    pmns.compile("f.mlir", target="native", only=["f", "x8_f"]).write("out")
    assert "having no formula: f." in run_cli("check", "out")


def test_a_formula_that_is_left_out_is_not_in_the_manifest():
    printed("--params", "system.json", *SCALAR, name="g.mlir")
    pmns.compile(["f.txt", "g.mlir"], target="x86-64", only=["mul"]).write("out")
    assert run_cli("check", "out").endswith("f: passed\n")


def test_the_recorded_command_repeats_the_object():
    printed("--params", "system.json", *SCALAR)
    run_cli("compile", "f.mlir", *SCALAR, "-o", "out")
    run_cli(*json.loads(Path("out/f.json").read_text())["command"][1:], "-o", "again")
    assert Path("again/f.o").read_bytes() == Path("out/f.o").read_bytes()


def test_a_planned_file_shares_an_object_with_a_formula():
    printed("--params", "system.json", *SCALAR)
    Path("g.txt").write_text("r = x^3 + 1\n")
    build = pmns.compile(["f.mlir", "g.txt"], target=NATIVE[-1], only=["f", "g"])
    assert systems(build) == {SYSTEM} and build.load().function("g")(4) == 65
    require_right(build)


def test_two_planned_systems_cannot_share_an_object(capsys):
    printed("--params", "system.json", *SCALAR)
    printed("--field", P, "--repr", "mont", *SCALAR, name="g.mlir")
    said = refusal(capsys, "compile", "f.mlir", "g.mlir", "-o", "out")
    assert "f.mlir and g.mlir state two number systems" in said


def test_a_second_field_keeps_its_system():
    Path("source.mlir").write_text(f"""
        !f = !modarith.elem<{P}>
        !g = !modarith.elem<{SMALL}>
        func.func @f(%a: !f) -> !f {{
          %n = modarith.decode %a : !f -> !modarith.secret<127>
          %low = modarith.bits %n from 0 : !modarith.secret<127> -> !modarith.secret<31>
          %b = modarith.encode %low : !modarith.secret<31> -> !g
          %c = modarith.square %b : !g
          %m = modarith.decode %c : !g -> !modarith.secret<31>
          %wide = modarith.bits %m from 0 : !modarith.secret<31> -> !modarith.secret<127>
          %d = modarith.encode %wide : !modarith.secret<127> -> !f
          %r = modarith.mul %d, %a : !f
          return %r : !f
        }}""")
    text = printed("--params", "system.json", *SCALAR, source="source.mlir")
    build = pmns.compile("f.mlir", target=NATIVE[-1], only=["f"])
    (other,) = build.manifest["paths"][0]["x8"]["other_fields"]
    assert files.from_json(other, SMALL).attribute in text
    assert build.load().function("f")(3**70) == pow(3**70 % 2**31, 2, SMALL) * 3**70 % P


def test_loops_and_calls_survive_the_round_trip():
    Path("f.txt").write_text("r = x^1000003 / y\n")
    text = printed("--params", "system.json", *SCALAR)
    assert "call @" in text
    f = pmns.compile("f.mlir", target=NATIVE[-1], only=["f"]).load().function("f")
    assert f(3, 7) == pow(3, 1000003, P) * pow(7, -1, P) % P


@pytest.mark.parametrize(
    ("passes", "message"),
    [
        ("--pmns-to-limb", "at the limb level no bound can be proved"),
        ("--pmns-to-limb --limb-to-llvm", "at the llvm level no bound can be proved"),
    ],
)
def test_ir_below_the_proof_is_refused(passes, message, capsys):
    printed("--params", "system.json", *SCALAR, name="planned.mlir")
    Path("f.mlir").write_text(run(OPT, "planned.mlir", *passes.split()))
    assert message in refusal(capsys, "compile", "f.mlir", "-o", "out")
