"""What `--target cox-rower` writes, how its ports behave, and what it refuses."""

import json
import math
import re
import shutil
import subprocess
from typing import Annotated

import pmns
import pytest
from circuits import FORMS, SMALL, Raw, circuit, example, prime
from harness import grid, run, run_cli, swept
from pmns import InputError, cli
from pmns.cox_rower import benches, names
from pmns.representations import rns, sbmm
from pmns.trace import Array, Element, Public, Secret, kernel, repeat, select

TARGET = ("--target", "cox-rower")


@pytest.fixture
def formula(tmp_path):
    (path := tmp_path / "dot.txt").write_text("r = x*y + 3*z\n")
    return path


def icarus(directory, *sources):
    run("iverilog", "-o", "bench", *sources, cwd=directory)
    return subprocess.run(["vvp", "bench"], cwd=directory, capture_output=True, text=True)


def ladder(p, bits, form):
    return circuit(kernels=[example["ladder_kernel"](bits, 2, 3)], field=p, representation=form)


@pytest.mark.parametrize("form", FORMS)
def test_the_files_and_a_testbench_that_can_fail(tmp_path, formula, form):
    printed = run_cli(
        "compile", formula, "--field", SMALL, "--repr", form, *TARGET, "-o", out := tmp_path / "o"
    )
    assert sorted(path.name for path in out.iterdir()) == ["dot.json", "dot.v", "dot_tb.v"]
    manifest = json.loads((out / "dot.json").read_text())
    assert manifest["format"] == 1 and f"x, y, z -> r in {manifest['cycles']} cycles" in printed
    assert f"PASS: 6 trials, {manifest['cycles']} cycles" in icarus(out, "dot.v", "dot_tb.v").stdout
    verilog = (out / "dot.v").read_text()
    assert verilog.count("initial steps[") == manifest["memory_words"]["microcode"]
    for right, wrong in (
        ("product <= a * b", "product <= a * b + 1"),
        ("busy <= fetch", "busy <= fetch | finishing"),
    ):
        (out / "wrong.v").write_text(verilog.replace(right, wrong))
        done = icarus(out, "wrong.v", "dot_tb.v")
        assert done.returncode and "FAIL" in done.stdout and "PASS" not in done.stdout


def test_the_recorded_command_makes_the_same_files(tmp_path, formula, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built = circuit(formula, field=SMALL)
    run_cli(*built.manifest["command"][1:], "-o", "again")
    assert {path.name: path.read_bytes() for path in (tmp_path / "again").iterdir()} == built.files


def test_the_emitted_plan_and_the_manifests_parameters_give_the_same_circuit(tmp_path, formula):
    built = circuit(formula, field=SMALL, emit="mlir")
    built.write(tmp_path)
    (tmp_path / "set.json").write_text(json.dumps(built.manifest["parameters"]))
    for again in (circuit(tmp_path / "f.mlir"), circuit(formula, params=tmp_path / "set.json")):
        assert again.files["f.v"].partition(b"\nmodule")[2] == built.files["f.v"].partition(b"\nmodule")[2]


@pytest.mark.parametrize(("bits", "form"), grid((64, 192, 384, 512), FORMS, sweep=lambda bits, _: bits > 64))
def test_verilator_finds_nothing_to_warn_of(tmp_path, bits, form):
    p = SMALL if bits == 64 else prime(bits)
    for built in (circuit(field=p, representation=form), ladder(p, bits, form)):
        built.write(tmp_path)
        run("verilator", "--lint-only", "-Wall", "f.v", cwd=tmp_path)
        run("verilator", "--lint-only", "--timing", "f.v", "f_tb.v", cwd=tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("form", FORMS)
def test_verilator_runs_the_testbench_of_a_ladder(tmp_path, form):
    ladder(prime(512), 512, form).write(tmp_path)
    run("verilator", "--binary", "--top-module", "f_tb", "f.v", "f_tb.v", cwd=tmp_path)
    assert "PASS: 2 trials" in run(tmp_path / "obj_dir/Vf_tb")


def test_two_circuits_share_a_design(tmp_path):
    for form in FORMS:
        circuit(field=SMALL, representation=form, name=form).write(tmp_path)
    run("iverilog", "-o", "both", "rns.v", "sbmm.v", cwd=tmp_path)


MEDDLING = """
      start = 1; tick; start = 0; repeat (trial) tick; restart;
      if (busy) $fatal(1, "a reset must stop it");
      for (i = 0; i < INPUT_WORDS; i = i + 1) put(i, saved[i]);
      start = 1; tick;
      while (busy) begin
        put($unsigned($random) % INPUT_WORDS, $random);
        if (data_out !== 0) $fatal(1, "the port shows a word of the run");
      end
      start = 0;
"""


def test_a_run_can_be_reset_at_any_cycle_and_ignores_the_host(monkeypatch):
    @kernel
    def squares(k: Annotated[Secret, 8], x: Element) -> Element:
        return repeat(2, lambda i, value: select(k.bits(i), value * x, value), x)

    def replay(*arguments, plain=benches.replay):
        text = plain(*arguments).replace("put(i, word);", "put(i, word); saved[i] = word;")
        return text.replace("      run;\n", MEDDLING).replace("] word;", "] word, saved[0:INPUT_WORDS-1];")

    monkeypatch.setattr(benches, "replay", replay)
    built = circuit(kernels=[squares], field=101)
    rows = [(trial % 4, trial + 2) for trial in range(built.manifest["cycles"] + 1)]
    assert built.simulate(rows) == [(pow(x, 1 + k.bit_count(), 101),) for k, x in rows]


@pytest.mark.parametrize("form", FORMS)
def test_the_manifest_says_how_to_convert(form):
    built = circuit(field=SMALL, representation=form)
    conversion, x = built.manifest["conversion"], SMALL - 12345678901234
    first, second = ([*map(int, conversion[key])] for key in ("first_base", "second_base"))
    m1 = math.prod(first)
    k = round((x - SMALL) / m1)
    integers = [x * m1 % SMALL] if form == "rns" else [k, x - SMALL - k * m1]
    assert sum(a * int(b) for a, b in zip(integers, conversion["weights"], strict=True)) % SMALL == x
    assert Raw(built).manifest.to_words([x, x]) == [each % m for each in integers for m in first + second] * 2


@pytest.mark.parametrize("simulator", ["iverilog", *swept("verilator")])
def test_run_takes_either_simulator(formula, monkeypatch, simulator):
    monkeypatch.setattr(shutil, "which", lambda name: name == simulator)
    assert run_cli("run", formula, "--field", "P-256", *TARGET, "x=2", "y=-1", "z=5") == "r = 13\n"


def test_run_names_the_packages(formula, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(formula.parent))
    assert cli.main(["run", str(formula), "--field", "101", *TARGET, "x=2", "y=3", "z=5"]) == 2
    assert "install the package iverilog or verilator" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("trials", "simulator", "message"),
    [
        ([(1,)], None, "an int for each input: k, x"),
        ([1, 2], None, "an int for each input: k, x"),
        ([(256, 1)], None, r"k must be in \[0, 2\^8\)"),
        ([(-1, 1)], None, r"k must be in \[0, 2\^8\)"),
        ([(1, "2")], None, "x must be an int, not str"),
        ([(1, 2)], "spice", "must be iverilog or verilator"),
    ],
)
def test_bad_trials(trials, simulator, message):
    with pytest.raises(InputError, match=message):
        ladder(101, 8, "rns").simulate(trials, simulator)


@kernel
def nested(x: Element) -> Element:
    return repeat(2, lambda _, outer: repeat(3, lambda _, inner: inner**2, outer) + x, x)


@kernel
def counted(n: Public, x: Element) -> Element:
    return repeat(n, lambda _, value: value**2, x)


@kernel
def endless(x: Element) -> Element:
    return repeat(2**40, lambda _, value: value**2, x)


@kernel
def summed(k: Annotated[Secret, 8], x: Element) -> Element:
    return select((k + k.bits(4, 8)).bits(7), x, x * x)


@kernel
def leaked(k: Annotated[Secret, 8], x: Element) -> tuple[Element, Annotated[Secret, 8]]:
    return x, k


@kernel
def tabled(k: Annotated[Secret, 8], x: Element) -> Element:
    table = Array.elements(2)
    table[0], table[1] = x, x * x
    return table[k.bits(0)]


@kernel
def long(x: Element) -> Element:
    for _ in range(1500):
        x *= x
    return x


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernels": [nested]}, r"files.py:\d+: .* scf.for: .* cannot be nested"),
        ({"kernels": [counted]}, "so that its cycles are fixed"),
        ({"kernels": [endless]}, "up to 1048576 rounds, not 1099511627776"),
        ({"kernels": [summed]}, "modarith.int_add: .* reads only bits"),
        ({"kernels": [leaked]}, "its results are elements"),
        ({"kernels": [tabled]}, "it has no arrays"),
        ({"kernels": [long], "field": prime(192)}, "up to 65536 steps"),
        ({"kernels": [nested, counted]}, "one formula or kernel, not 2"),
        ({"field": None, "curve": "P-256"}, "none of a curve's functions"),
        *(({"representation": each}, f"takes rns and sbmm, not {each}") for each in ("mont", "pmns")),
        ({"representation": "sbmm", "field": 101}, r"needs a prime M\^2 - 2"),
        (
            {"params": rns.smallest(SMALL, 28, ("mixed_radix", "kawamura"))},
            "extensions are bajard_imbert and",
        ),
        ({"params": rns.lazy_candidates(SMALL)[0]}, "those of a lazy system are not"),
        ({"degree": 2}, "works in a prime field"),
        ({"emit": "so"}, "leave out --emit so"),
        ({"os": "linux"}, "leave out --os"),
        ({"only": ["mul"]}, "leave out --only"),
        ({"tune": True}, "leave out --tune"),
        ({"features": "ntt"}, "leave out --with"),
        ({"pipeline": "plan"}, "leave out --pipeline"),
        ({"name": "wire"}, "wire is a reserved word"),
        ({"name": "start"}, "start is one of the circuit's ports"),
    ],
)
def test_what_the_core_lacks_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        circuit(**{"field": SMALL, **options})


@pytest.mark.parametrize("field", ["P-256", 101])
def test_an_inverse_is_refused_where_it_is_written(tmp_path, field):
    (path := tmp_path / "f.txt").write_text("s = x + 1\nr = 1/s\n")
    if field == 101:  # A short power needs no table.
        assert circuit(path, field=field).simulate([(1,)]) == [(51,)]
    else:
        with pytest.raises(InputError, match=r"f\.txt:2:.* cannot run .* an inverse"):
            circuit(path, field=field)


def test_a_circuit_is_taken_for_no_object(tmp_path, formula, capsys):
    (built := circuit(field=SMALL)).write(tmp_path)
    for command in (["check", tmp_path], ["prove", tmp_path], ["explain", formula, "--field", 101, *TARGET]):
        assert cli.main([*map(str, command)]) == 2
        assert ("writes Verilog" if len(command) > 2 else "holds a circuit") in capsys.readouterr().err
    for load in (built.load, lambda: pmns.load(tmp_path / "f.json")):
        with pytest.raises(InputError, match="this is a circuit"):
            load()
    with pytest.raises(InputError, match="only for --target cox-rower"):
        pmns.compile(params=sbmm.with_extra_channel(SMALL, 6))
    with pytest.raises(InputError, match="is no circuit"):
        pmns.compile(field=101, target="native", only=["mul"]).simulate([(1, 2)])


def test_the_users_own_verilog_is_spared(tmp_path):
    built = circuit(field=101)
    for _ in range(2):
        built.write(tmp_path)
    (tmp_path / "f_tb.v").write_text("module mine; endmodule\n")
    with pytest.raises(InputError, match=r"f_tb\.v is not a file of pmns"):
        built.write(tmp_path)


def test_the_users_text_stays_in_comments(tmp_path):
    (path := tmp_path / "or.txt").write_text("verilator = synopsys * λ\n", encoding="utf-8")
    built = circuit(path, field=101, name=None)
    assert built.name == "ffor"
    path = path.rename(tmp_path / "a\n`include *\\.txt")
    for each in (built, circuit(path, field=101)):
        each.write(tmp_path)
        run("verilator", "--lint-only", "-Wall", f"{each.name}.v", cwd=tmp_path)


@pytest.mark.sweep
def test_each_word_of_the_verilog_is_a_good_name_or_is_refused(tmp_path):
    built = circuit(field=101)
    words = {
        *re.findall(
            r"\b[a-z]\w*", re.sub("//.*", "", "".join(each.decode() for each in built.files.values()))
        )
    }
    for name in sorted(word for word in words if not names.fault(word) and not re.search(r"\d", word)):
        circuit(field=101, name=name).write(tmp_path)
        run("verilator", "--lint-only", "--timing", f"{name}.v", f"{name}_tb.v", cwd=tmp_path)
        run("verilator", "--lint-only", "-Wall", f"{name}.v", cwd=tmp_path)
        assert "PASS" in icarus(tmp_path, f"{name}.v", f"{name}_tb.v").stdout
