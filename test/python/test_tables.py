import csv
import io

import pytest
from harness import run_cli
from pmns.base.errors import InputError
from pmns.base.tables import FORMATS, render


def test_text_aligns_numbers_on_the_right():
    assert render(["name", "ns"], [["a", 1.5], ["longer", 120], ["none", None]], "text").splitlines() == [
        "name     ns",
        "a       1.5",
        "longer  120",
        "none",
    ]


def test_csv_reads_back():
    rows = [['say "a, b"', "two\nlines"], ["", "2^255 - 19"]]
    assert list(csv.reader(io.StringIO(render(["x", "y"], rows, "csv")))) == [["x", "y"], *rows]


@pytest.mark.parametrize(
    "cell", ["=1+1", "+ x*y", "-Y1", "- 2", "-2+3", "-2x", "@SUM(A1)", " =A1", "\t=A1", "＝A1"]
)
def test_csv_keeps_a_formula_as_text(cell):
    assert list(csv.reader(io.StringIO(render([cell], [[cell]], "csv")))) == [[f"'{cell}"]] * 2


def test_csv_keeps_numbers_as_numbers_and_a_cell_in_its_row():
    text = render(["a", "b", "c"], [[-3, "+1.5e-07", "x\r=A1"]], "csv")
    assert list(csv.reader(io.StringIO(text, newline="")))[1:] == [["-3", "+1.5e-07", "x\n=A1"]]


def test_a_continued_line_of_a_formula_stays_text(tmp_path):
    (tmp_path / "f.txt").write_text("y = x*x \\\n  - x*z \\\n  + z*z\n")
    printed = run_cli("explain", tmp_path / "f.txt", "--field", 103, "--format", "csv")
    cells = [cell for row in csv.reader(io.StringIO(printed)) for cell in row]
    assert any(cell.startswith("'- x*z") for cell in cells) and "'+ z*z" in cells


def test_latex_keeps_text_as_text():
    lines = render(["a_b", "µs"], [[r"[2^8] & 5% \input{x} --repr", 3]], "latex").splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[2].split() == [r"a\_b", "&", r"$\mu$s", r"\\"]
    assert (
        lines[4].lstrip().startswith(r"{}[2\textasciicircum{}8] \& 5\% \textbackslash{}input\{x\} -{}-repr &")
    )


def test_markdown_keeps_text_as_text():
    assert render(["a|b", "n"], [["*x*\n<b>", 7]], "markdown").splitlines() == [
        r"| a\|b        |   n |",
        r"|:------------|----:|",
        r"| \*x\* \<b\> |   7 |",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_may_be_empty_but_not_ragged(format):
    assert "only" in render(["only"], [], format)
    with pytest.raises(ValueError, match="2 cells"):
        render(["a", "b"], [[1]], format)


def test_an_unknown_format_is_named():
    with pytest.raises(InputError, match="'html'"):
        render(["a"], [], "html")


@pytest.mark.parametrize("format", ["text", "latex", "markdown"])
def test_cells_are_not_read_as_numbers_rules_or_colours(format):
    text = render(["a", "b"], [["1.50", "1e3"], ["\x01", "007"], ["\x1b[31m", "True"]], format)
    assert all(cell in text for cell in ("1.50", "1e3", "007", "31m", "True"))
    assert all(line.isprintable() for line in text.split("\n"))


def test_an_empty_latex_table_has_its_columns():
    assert render(["a", "b"], [], "latex").startswith(r"\begin{tabular}{ll}")
