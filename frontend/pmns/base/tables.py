"""Tables as aligned text, CSV, LaTeX or Markdown. Cells are plain text in every format."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pmns.base.errors import InputError
from pmns.base.textfile import printable

Cells = list[list[str]]
"""The header, then the rows."""

_NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?[x%]?")
_FORMULA = re.compile(r"(?![-+](\d+(\.\d+)?(e[-+]?\d+)?%?)?\Z)\s*[-+=@－＋＝＠]")
"""What a spreadsheet would run: a cell that starts so, and is no signed number or lone sign."""
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "µ": r"$\mu$",
    "μ": r"$\mu$",
    "γ": r"$\gamma$",
    "δ": r"$\delta$",
    "ρ": r"$\rho$",
    "φ": r"$\varphi$",
    "×": r"$\times$",
}


def _tabulate(cells: Cells, style: str, escape: Callable[[str], str] = str, *, ruled: bool = True) -> str:
    """A column that holds a number is aligned on the right. Every cell stays as it is spelled."""
    from tabulate import tabulate  # It is slow to import.

    numeric = [any(map(_NUMBER.fullmatch, column[1:])) for column in zip(*cells, strict=True)]
    # tabulate gives some control characters a meaning, and cannot align a table with no rows.
    header, *rows = ([escape(printable(" ".join(cell.splitlines()))) for cell in row] for row in cells)
    return tabulate(
        (rows or [[""] * len(header)]) if ruled else [header, *rows],
        header if ruled else (),
        style,
        colalign=["right" if right else "left" for right in numeric],
        disable_numparse=True,
        preserve_whitespace=True,
    )


def _inert(cell: str) -> str:
    """An apostrophe before it makes a spreadsheet show as text what it would run as a formula."""
    # With "\n" as the line end, `csv` would not quote a lone "\r", which starts a row when it is read.
    return "'" * bool(_FORMULA.match(cell)) + re.sub("\r\n?", "\n", cell)


def _csv(cells: Cells) -> str:
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(map(_inert, row) for row in cells)
    return out.getvalue().removesuffix("\n")


def escape_latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in text)
    # `--` would become a dash, and a leading `[` or `*` an argument of the `\\` before it.
    return re.sub(r"^(?=[\[*])|(?<=-)(?=-)", "{}", escaped)


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


_RENDERERS: dict[str, Callable[[Cells], str]] = {
    "text": partial(_tabulate, style="plain", ruled=False),
    "csv": _csv,
    "latex": partial(_tabulate, style="latex_raw", escape=escape_latex),
    "markdown": partial(_tabulate, style="pipe", escape=escape_markdown),
}
FORMATS = tuple(_RENDERERS)


def render(header: Sequence[object], rows: Iterable[Sequence[object]], format: str = "text") -> str:
    """The table, without a final newline. A cell is shown by `str`, and None is left empty."""
    if format not in _RENDERERS:
        raise InputError(f"unknown table format {format!r}; choose from {', '.join(FORMATS)}")
    cells = [["" if cell is None else str(cell) for cell in row] for row in (header, *rows)]
    if any(len(row) != len(header) for row in cells):
        raise ValueError(f"every row needs {len(header)} cells")
    return _RENDERERS[format](cells)
