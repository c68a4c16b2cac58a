"""The same input gives the same files: from the header's command, with any cache, and from a tuning."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pmns
import pytest
from harness import NATIVE, run, run_cli, swept
from pmns import cli
from pmns.compiler import tuner
from pmns.ir import targets
from pmns.representations import files
from pmns.representations.pmns.search import of_degree

PMNS = Path(sys.executable).parent / "pmns"
TOY = {
    "name": "toy */ curve",
    "field": {"type": "Prime", "p": "0x3fb"},
    "form": "Weierstrass",
    "cofactor": "0x1",
}


def contents(directory):
    return {p.relative_to(directory): p.read_bytes() for p in Path(directory).rglob("*") if p.is_file()}


def recorded_command(header):
    return shlex.split(re.search(r"^ \*   pmns (compile .*) -o DIR$", header.read_text(), re.M)[1])


@pytest.fixture(scope="module")
def toy_curve():
    """The first curve y^2 = x^3 + x + b of prime order over GF(1019)."""
    p = 1019
    for b in range(1, p):
        order = 1 + sum((pow(x**3 + x + b, p // 2, p) + 1) % p for x in range(p))
        if all(order % d for d in range(2, 40)):
            return json.dumps(
                {**TOY, "params": {"a": {"raw": "0x1"}, "b": {"raw": hex(b)}}, "order": hex(order)}
            )


def test_a_cold_and_a_warm_cache_give_the_same_files(tmp_path):
    """Only primes of over 768 bits have their search cached."""
    options = ["--field", "2^800 - 105", "--repr", "pmns", "--target", "x86-64", "--emit", "rust,mlir"]
    options += ["--os", "linux"]
    entries = []
    for seed, side in enumerate(("cold", "warm")):
        environment = {**os.environ, "PMNS_CACHE": str(tmp_path / "cache"), "PYTHONHASHSEED": str(seed)}
        run(PMNS, "compile", *options, "-o", tmp_path / side, env=environment)
        entries.append({path: path.stat().st_ino for path in (tmp_path / "cache").rglob("*.json")})
    assert entries[0] and entries[0] == entries[1]  # The second run wrote nothing: it read.
    assert contents(tmp_path / "cold") == contents(tmp_path / "warm")


def test_the_header_gives_a_command_that_repeats_the_build(tmp_path, monkeypatch, toy_curve):
    (home := tmp_path / "private").mkdir()
    (home / "-it's $odd.txt").write_text("r = c*x + a*y - e\n")
    (home / "curve.json").write_text(toy_curve)
    (home / "set.json").write_text(run_cli("search", "--field", "1019", "--json"))
    options = ["--curve", f"{home}/curve.json:toy */ curve", "--params", home / "set.json", "--no-float"]
    options += [
        "--const",
        "e=1/2",
        "--const",
        "c=p-3",
        "--inputs",
        "y,x",
        "--target",
        "native",
        "--name",
        "k",
    ]
    run_cli("compile", home / "-it's $odd.txt", *options, "-o", tmp_path / "first")
    first = contents(tmp_path / "first")
    assert not any(
        word in content for content in first.values() for word in (b"private", b"first", b"native")
    )
    run("cc", "-fsyntax-only", "-Wall", "-Werror", tmp_path / "first/k.h")

    monkeypatch.chdir(home)
    exact = json.loads(first[Path("k.json")])["command"][1:]
    assert recorded_command(tmp_path / "first/k.h") == [word.replace("*/", "*_") for word in exact]
    run_cli(*exact, "--emit", "asm", "-o", tmp_path / "second")
    assert first.items() <= contents(tmp_path / "second").items()


def test_each_function_has_its_words_and_its_stack(tmp_path, toy_curve):
    (tmp_path / "curve.json").write_text(toy_curve)
    build = pmns.compile(curve=str(tmp_path / "curve.json"), name="k", target="x86-64")
    header = build.files["k.h"].decode()
    for entry in build.manifest["functions"].values():
        comment = header[: header.index(entry["prototype"])].rpartition("\n\n")[2]
        assert f"Stack: at most {entry['stack_bytes']} bytes" in comment and comment.count("\n") >= 4
    assert "Sizes: out[count][4], status[count][1], scalar[2], points[count][4]." in header


@pytest.mark.parametrize(
    "options",
    [
        ["f.txt", "--field", "2^89 - 1"],
        ["--curve", "curve.json", "--target", NATIVE[0]],
        *swept(["--field", "2^31 - 1", "--degree", "6", "--target", "native"]),
    ],
)
def test_a_tuned_build_repeats_without_timing(tmp_path, monkeypatch, options, toy_curve):
    """The trials run, but the last candidate is declared the fastest, so that the choice is known."""
    monkeypatch.chdir(tmp_path)
    Path("f.txt").write_text("inputs x, y\nr = x*y + y^2\n")
    Path("curve.json").write_text(toy_curve)

    def race(trials):
        for trial in trials:
            trial.call()
        return [100.0 - index for index in range(len(trials))]

    monkeypatch.setattr(tuner, "race", race)
    assert "as measured" in run_cli("compile", *options, "--name", "k", "--tune", "-o", ".")
    tuned = {name: Path(name).read_bytes() for name in ("k.o", "k.h", "k.json")}
    manifest = json.loads(tuned["k.json"])
    timings = manifest["tuning"]["timings"]
    (path,) = (path for path in manifest["paths"] if path["target"] == timings[0]["target"])
    chosen = files.from_json(path["x1"]["parameters"], int(manifest["p"]))
    assert len(timings) > 3 and timings[0]["candidate"].startswith(f"{chosen};")
    assert cli.main(["check", "."]) == 0

    monkeypatch.delattr(tuner, "race")
    run_cli(*recorded_command(Path("k.h")), "-o", "again")
    assert {str(name): content for name, content in contents("again").items()} == tuned


@pytest.mark.skipif(NATIVE[0] != "x86-64", reason="needs paths that share their scalar instructions")
def test_paths_may_have_different_systems_of_one_size(tmp_path):
    options = {"field": 2**89 - 1, "only": "mul"}
    manifest = pmns.compile(**options, representation="mont").manifest
    manifest["tuning"] = {"format": 1, "cpu": "", "timings": []}
    for path, system in zip(manifest["paths"][1:3], of_degree(2**89 - 1, 3, 64), strict=False):
        path["x1"]["parameters"] = system.to_json()
    (tmp_path / "fp.json").write_text(json.dumps(manifest))
    build = pmns.compile(**options, tuned=tmp_path / "fp.json")
    assert {"avx2.pmns3x1", "avx2.pmns3x1_1"} <= {module.label for module in build.modules}
    assert build.load().function("mul")(2**88, 6) == 3


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tuned")
    pmns.compile(field=101, target="native", representation="pmns", tune=True, only="mul").write(directory)
    pmns.compile(field=101, target="native", name="plain", only="mul").write(directory)
    (directory / "set.json").write_text(json.dumps(pmns.find_system(101).to_json()))
    for name, change in (
        ("cut", lambda manifest: manifest.pop("paths")),
        ("later", lambda manifest: manifest["tuning"].update(format=2)),
        ("unsound", lambda manifest: manifest["paths"][0]["x1"]["parameters"].update(gamma="1")),
    ):
        change(manifest := json.loads((directory / "fp.json").read_text()))
        (directory / f"{name}.json").write_text(json.dumps(manifest))
    return directory


def test_real_timings_are_recorded_fastest_first(tuned):
    record = json.loads((tuned / "fp.json").read_text())["tuning"]
    for lanes in (1, 8):
        times = [row["nanoseconds"] for row in record["timings"] if row["lanes"] == lanes]
        assert len(times) > 1 and times == sorted(times) and times[0] > 0


FOREIGN = next(t.name for t in targets.TARGETS if t.architecture != targets.runnable()[0].architecture)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--tuned fp.json --field 103", "no set is for p = 103"),
        ("--tuned fp.json --repr mont", "the set is for --repr pmns"),
        ("--tuned fp.json --degree 2", "another --degree"),
        ("--tuned fp.json --repr pmns --randomize 2", "another --randomize"),
        (f"--tuned fp.json --target {FOREIGN}", "was tuned for"),
        ("--tuned fp.json --params set.json", "use one"),
        ("--tuned fp.json --tune", "nothing to choose with --tuned"),
        ("--tuned plain.json", "records no tuning"),
        ("--tuned cut.json", "not a manifest"),
        ("--tuned later.json", "format 1 only"),
        ("--tuned unsound.json", "unsound.json: "),
        ("--tune --params set.json", "nothing to choose with --params"),
        (f"--tune --target {FOREIGN}", "cannot run"),
    ],
)
def test_refusal(tuned, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tuned)
    assert cli.main(["compile", "--field", "101", "--target", "native", *arguments.split(), "-o", "out"]) == 2
    assert message in capsys.readouterr().err and not (tuned / "out").exists()
