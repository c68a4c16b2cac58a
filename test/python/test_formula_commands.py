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
