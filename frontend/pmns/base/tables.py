"""Tables as aligned text, CSV, LaTeX or Markdown. Cells are plain text in every format."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from pmns.base.errors import InputError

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


def _numeric(cells: Cells) -> list[bool]:
    """For each column, whether it holds a number, and so is aligned on the right."""
    return [any(_NUMBER.fullmatch(cell) for cell in column[1:]) for column in zip(*cells, strict=True)]


def _escaped(cells: Cells, escape: Callable[[str], str]) -> Cells:
    return [[escape(" ".join(cell.splitlines())) for cell in row] for row in cells]


def _padded(cells: Cells, numeric: Sequence[bool], least: int = 0) -> Cells:
    widths = [max(least, *map(len, column)) for column in zip(*cells, strict=True)]
    return [
        [
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ]
        for row in cells
    ]


def _text(cells: Cells) -> str:
    return "\n".join("  ".join(row).rstrip() for row in _padded(_escaped(cells, str), _numeric(cells)))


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


def _latex(cells: Cells) -> str:
    numeric = _numeric(cells)
    header, *rows = (" & ".join(row) + r" \\" for row in _padded(_escaped(cells, escape_latex), numeric))
    begin = r"\begin{tabular}{" + "".join("lr"[right] for right in numeric) + "}"
    return "\n".join([begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def _markdown(cells: Cells) -> str:
    numeric = _numeric(cells)
    header, *rows = _padded(_escaped(cells, escape_markdown), numeric, least=3)
    rule = ["-" * (len(cell) - 1) + "-:"[right] for cell, right in zip(header, numeric, strict=True)]
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, rule, *rows))


_RENDERERS = {"text": _text, "csv": _csv, "latex": _latex, "markdown": _markdown}
FORMATS = tuple(_RENDERERS)


def render(header: Sequence[object], rows: Iterable[Sequence[object]], format: str = "text") -> str:
    """The table, without a final newline. A cell is shown by `str`, and None is left empty."""
    if format not in _RENDERERS:
        raise InputError(f"unknown table format {format!r}; choose from {', '.join(FORMATS)}")
    cells = [["" if cell is None else str(cell) for cell in row] for row in (header, *rows)]
    if any(len(row) != len(header) for row in cells):
        raise ValueError(f"every row needs {len(header)} cells")
    return _RENDERERS[format](cells)
