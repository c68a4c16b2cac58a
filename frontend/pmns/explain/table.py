"""A table with a title, and how its numbers are written."""

from collections.abc import Sequence
from typing import NamedTuple

from pmns.base import tables


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def figure(size: float | None) -> str | None:
    """To within 1%, as bounds are printed."""
    if size is None:
        return None
    return f"{size:.1f}" if size < 10 else f"{float(f'{size:.3g}'):.0f}" if size < 1e6 else f"{size:.1e}"


def render(shown: Sequence[Table], format: str) -> str:
    """One table is bare. Several have titles."""
    if len(shown) == 1:
        return tables.render(shown[0].header, shown[0].rows, format)
    mark = {"latex": "% {}\n", "markdown": "### {}\n\n"}.get(format, "{}\n")
    return "\n\n".join(
        mark.format(title) + (tables.render(header, rows, format) if rows or format != "text" else "none")
        for title, header, rows in shown
    )
