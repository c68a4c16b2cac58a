"""`--target c32` and `c64`: the file, its header, and the commands that read them."""

import json
import re

import pmns
import pytest
from harness import BASELINE, FIELD, RING, ROOT, compile_only, run, run_cli, swept
from pmns import cli, curves
from pmns.trace import Element, kernel
from portable import TRAPS, WARNINGS

DOUBLING = ROOT / "examples/jubjub-doubling/double.txt"
MOST_LINES = 5000
SHORT_CURVES = [each.name for each in curves.catalogue() if 250 <= each.p.bit_length() <= 256]


def require_no_warning(directory, *flags):
    for compiler in ("gcc", "clang-19"):
        run(compiler, *WARNINGS, *flags, "-c", *directory.glob("*.c"), cwd=directory)


def require_values(directory, monkeypatch, compiler, *flags):
    monkeypatch.setenv("CC", compiler)
    monkeypatch.setenv("CFLAGS", " ".join([*WARNINGS, *flags, *TRAPS]))
    (report,) = json.loads(run_cli("check", "--json", directory))["objects"]
    results = {row["check"]: row["result"] for row in report["rows"]}
    assert (results["values"], results["constant time"]) == ("pass", "unproved")


@pytest.fixture(scope="module")
def p256():
    return pmns.compile(curve="P-256", name="k", target="c64")


def test_a_curve_is_short_and_compiles_with_no_warning(p256, tmp_path):
    assert sorted(p256.files) == ["k.c", "k.h", "k.json"]
    lines = p256.files["k.c"].decode("ascii").splitlines()
    assert len(lines) < MOST_LINES and max(map(len, lines)) <= 120
    p256.write(tmp_path)
    require_no_warning(tmp_path, "-fsyntax-only")


def test_the_header_declares_what_an_objects_does_and_warns_of_the_compiler():
    def declarations(text):
        return re.sub(r"/\*.*?\*/", "", text, flags=re.S).split()

    ours, theirs = (
        compile_only(FIELD, field="P-256", name="k", target=target).files["k.h"].decode()
        for target in ("c32", BASELINE)
    )
    assert declarations(ours) == declarations(theirs)
    warning = "constant time depends on your C compiler"
    assert warning in ours and warning not in theirs and "Stack: at most" not in ours


def test_each_step_on_elements_states_its_bounds(p256):
    steps = re.findall(r"(.*)\nstatic void (fe_\w+)", p256.files["k.c"].decode())
    assert {"fe_mul", "fe_square", "fe_add"} <= {name for _, name in steps}
    assert all(re.fullmatch(r" \* \w+: value in \[0, 1.00 p\], limbs in .* \*/", line) for line, _ in steps)


@pytest.mark.parametrize(
    ("target", "compiler", "options"),
    [
        (
            "c32",
            "gcc",
            {"field": "JubJub", "representation": "pmns", "formulas": DOUBLING, "only": [*RING, "double"]},
        ),
        ("c64", "clang-19", {"curve": "brainpoolP160r1", "only": ["scalarmult", "scalarmult_base", "sqrt"]}),
    ],
    ids=["pmns", "curve"],
)
def test_values_with_no_undefined_behaviour(tmp_path, monkeypatch, target, compiler, options):
    pmns.compile(target=target, **options).write(tmp_path)
    require_values(tmp_path, monkeypatch, compiler, "-O0")


@pytest.mark.sweep
@pytest.mark.parametrize(("target", "compiler"), [("c32", "clang-19"), ("c64", "gcc")])
@pytest.mark.parametrize(
    "options",
    [
        {"curve": "P-256", "features": ["ecdsa", "msm"]},
        {"curve": "BN254", "features": ["pairing"]},
        *({"curve": name} for name in ("Curve25519", "Ed25519", "secp256k1", "P-384", "P-521")),
        *({"curve": "brainpoolP160r1", "representation": name} for name in ("pmns", "rns")),
        {"field": "P-256", "representation": "pmns", "randomize": 2},
        *({"field": p, "features": ["ntt"]} for p in ("BLS12-381.order", 2013265921, "2^64 - 2^32 + 1")),
        *({"field": p, "degree": m} for p, m in ((2013265921, 4), (4086122041, 32), ("2^64 - 2^32 + 1", 5))),
        {"field": "BLS12-381", "degree": 2},
        {"field": "2^1279 - 1"},
    ],
    ids=lambda options: "-".join(str(value)[:16] for value in options.values()),
)
def test_every_kind_of_file(tmp_path, monkeypatch, target, compiler, options):
    pmns.compile(target=target, name="k", **options).write(tmp_path)
    require_values(tmp_path, monkeypatch, compiler, "-O1")


@pytest.mark.sweep
@pytest.mark.parametrize("name", SHORT_CURVES)
def test_every_256_bit_curve_is_short(name):
    assert pmns.compile(curve=name, name="k", target="c32").files["k.c"].count(b"\n") < MOST_LINES


@pytest.mark.sweep
@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2", "-O3"])
@pytest.mark.parametrize("target", ["c32", "c64"])
def test_no_warning_at_any_level(tmp_path, target, level):
    pmns.compile(curve="P-256", features=["ecdsa", "msm"], target=target).write(tmp_path)
    require_no_warning(tmp_path, level)


@pytest.mark.parametrize("name", ["fe", *swept("do", "k", "words", "the", "to", "wipe")])
def test_users_names_hide_nothing(tmp_path, monkeypatch, name):
    @kernel
    def result(u64: Element, at: Element, fe_add: Element, to_size: Element, k_1: Element) -> Element:
        return u64 * at + fe_add - to_size * k_1

    monkeypatch.setenv("CFLAGS", "-O0 -Wall -Werror")
    only = ["result", "mul", "pow", "vec_bytes"]
    library = pmns.compile(field=101, kernels=[result], name=name, target="c32", only=only).load()
    assert library.function("result")(2, 3, 4, 5, 6) == (6 + 4 - 30) % 101


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--os", "windows"], "writes C for every system: leave out --os"),
        *((["--emit", each], f"--emit {each} needs machine code") for each in ("so", "asm", "llvm")),
        (["--tune"], "--tune times machine code"),
    ],
)
def test_what_needs_machine_code_is_refused(tmp_path, capsys, flags, message):
    assert (
        cli.main(["compile", "--field", "101", "--target", "c64", "-o", str(tmp_path / "out"), *flags]) == 2
    )
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    compile_only(RING, field=2**89 - 1, name="k", target="c32").write(tmp_path)
    return tmp_path


def test_a_directory_loads_unless_its_source_has_changed(small):
    assert pmns.load(small / "k.json").function("mul")(2**88, 6) == 3
    (small / "k.c").write_text((small / "k.c").read_text() + "\n")
    with pytest.raises(pmns.InputError, match=r"k\.c: it is not the object of k\.json"):
        pmns.load(small / "k.json")


def test_other_line_ends_are_checked_all_the_same(small):
    source = (small / "k.c").read_bytes()
    (small / "k.c").write_bytes(b"\xef\xbb\xbf" + source.replace(b"\n", b" \r\n"))
    assert re.search("values +c32 +pass", run_cli("check", small))


def test_the_check_fails_a_dropped_carry(small, capsys):
    source = (small / "k.c").read_text()
    (small / "k.c").write_text(source.replace("*carry = upper >> 32;", "*carry = 0;"))
    assert cli.main(["check", str(small)]) == 1
    assert re.search("values +c32 +FAIL", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("CC", "no-such-cc", "no-such-cc cannot be started"),
        ("CC", "'cc", "CC or CFLAGS cannot be read"),
        ("CFLAGS", "-U__BYTE_ORDER__", "define PMNS_LITTLE_ENDIAN if this is one"),
        ("CFLAGS", "-U__BYTE_ORDER__ -D__BYTE_ORDER__=__ORDER_BIG_ENDIAN__", "is for little-endian machines"),
    ],
)
def test_a_compiler_that_cannot_serve_is_named(small, monkeypatch, capsys, variable, value, message):
    monkeypatch.setenv(variable, value)
    assert cli.main(["check", str(small)]) == 2
    assert message in capsys.readouterr().err


def test_a_compiler_with_no_extensions(small, monkeypatch):
    """The barriers are then volatile variables."""
    monkeypatch.setenv("CC", "clang-19")
    monkeypatch.setenv("CFLAGS", "-U__GNUC__ -U__clang__ -U__BYTE_ORDER__ -DPMNS_LITTLE_ENDIAN -O0")
    assert re.search("values +c32 +pass", run_cli("check", small))


def test_a_users_own_c_is_neither_replaced_nor_checked(small, capsys):
    for name in ("main.c", "main.json"):
        (small / name).write_text("mine")
    command = ["compile", "--field", "101", "--only", "add", "--target", "c32", "-o", str(small), "--name"]
    assert cli.main([*command, "main"]) == 2
    assert "main.c is not a file of pmns" in capsys.readouterr().err
    assert [path.read_text() for path in small.glob("main.*")] == ["mine"] * 2
    assert cli.main([*command, "k"]) == 0 and cli.main(["check", str(small)]) == 0
