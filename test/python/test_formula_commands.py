"""Formula files through the command line, with values from the compiled object."""

import pytest
from harness import run_cli
from pmns import cli

# x-only doubling that wants (a - 2)/4, and the same that wants (a + 2)/4.
SQUARES = "S = (X1 + Z1)^2\nD = (X1 - Z1)^2\nX3 = S*D\nE = S - D\n"
RFC_DOUBLING = SQUARES + "Z3 = E*(S + a24*E)\n"
DATABASE_DOUBLING = SQUARES + "Z3 = E*(D + a24*E)\n"
TWICE_THE_BASE_POINT = f"X3 = {(9**2 - 1) ** 2}\nZ3 = {4 * 9 * (9**2 + 486662 * 9 + 1)}\n"


@pytest.fixture
def write(tmp_path):
    def file(text, name="f.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return file


def test_the_hint_for_a24_gives_both_conventions(write, capsys):
    command = ["run", write(RFC_DOUBLING), "--curve", "Curve25519", "X1=9", "Z1=1"]
    assert cli.main(command) == 2
    hint = capsys.readouterr().err
    assert "the database's `a24 = (a+2)/4` (--const a24=121666)" in hint
    assert "RFC 7748's `a24 = (a-2)/4` (--const a24=121665)" in hint
    assert run_cli(*command, "--const", "a24=121665") == TWICE_THE_BASE_POINT
    write("a24 = (a-2)/4\n" + RFC_DOUBLING)
    assert run_cli(*command) == TWICE_THE_BASE_POINT
    assert capsys.readouterr().err == ""


def test_a_default_of_a_three_operand_file_is_noted(write, capsys, tmp_path):
    path = write(DATABASE_DOUBLING, "f.op3")
    options = ["--field", "2^255 - 19", "--const", "a=486662"]
    notes = [
        "f.op3: Took a24 = (a+2)/4, by the database's convention.",
        "f.op3: For RFC 7748's a24 = (a-2)/4, give --const a24=121665",
    ]
    assert run_cli("run", path, *options, "X1=9", "Z1=1") == TWICE_THE_BASE_POINT
    assert capsys.readouterr().err.splitlines() == [f"pmns: note: {note}" for note in notes]
    assert run_cli("run", path, *options, "--const", "a24=121666", "X1=9", "Z1=1") == TWICE_THE_BASE_POINT
    assert capsys.readouterr().err == ""
    summary = run_cli("compile", path, "--field", 103, "--const", "a=6", "--target", "native", "-o", tmp_path)
    assert notes[0] in summary.splitlines()


@pytest.mark.parametrize(
    ("text", "values", "printed"),
    [
        ("r = X^2_1 - Z^2_1", "X_1=3 Z_1=2", "r = 5"),
        ("r = X²₁ - Z^{2}_{1}", "X_1=3 Z₁=2", "r = 5"),
        ("source 2031 Nobody, who sets s/t = m\ncompute X3 = X1^2", "X1=3", "X3 = 9"),
        ("X3 = X1*ZZ1\nY3 = Y1*ZZZ1", "X1=2 Y1=3 ZZ1=4 ZZZ1=8", "X3 = 8, Y3 = 24"),
        ("r = x*y (mod p)", "x=5 y=30", "r = 47"),
        ("r = pow(x, (p + 1) // 4, p)", "x=4", "r = 2"),
        ("Z_3 = 2Y_1Z_1", "Y_1=3 Z_1=5", "Z_3 = 30"),
        ("1. u ← X1 · X2   2. v ← Y1 · Y2", "X1=2 X2=3 Y1=4 Y2=5", "u = 6, v = 20"),
        ("1. t = x + 1\n2. t = inv0(t)", "x=1", "t = 52"),
        ("def f(x, z):\n    return x*z, x + z", "x=3 z=5", "out1 = 15, out2 = 8"),
        ("r = x'^2 + 1", "x'=3", "r = 10"),
        ("r = CMOV(x, 7, x == y)\ns = CMOV(x, 7, x != y)", "x=3 y=3", "r = 7, s = 3"),
        ("r = is_square(x)\ns = is_square(-x)\nt = is_square(x - 4)", "x=4", "r = 1, s = 0, t = 1"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_ordinary_notation_runs(write, text, values, printed):
    assert run_cli("run", write(text), "--field", 103, *values.split()).splitlines() == printed.split(", ")


def test_every_element_of_the_prime_field_is_a_square_in_its_quadratic_extension(write):
    assert run_cli("run", write("r = is_square(x)"), "--field", 103, "--degree", 2, "x=-1,0") == "r = 1,0\n"


def test_two_spellings_of_one_input_are_refused(write, capsys):
    assert cli.main(["run", write("r = X_1^2"), "--field", "103", "X1=2", "X_1=3"]) == 2
    assert "`X_1` is given twice" in capsys.readouterr().err
