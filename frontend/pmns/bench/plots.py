"""Bar charts, as SVG that needs no script and no font of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from pmns.base import machine
from pmns.bench import sheets
from pmns.bench.race import Contender, Race
from pmns.bench.sheets import Sheet

OURS, PEER, VARIABLE_TIME, SLOWER = "#0072b2", "#707070", "#c4c4c4", "#d55e00"
RATIO_SHEETS = ("headline", "more", "variable-time", "sizes", "extension-flint", "extension-gmp", "assembly")
MARGIN, LINE, BARS, LETTER = 20, 20, 260, 7.2
"""In pixels. A letter's width is a generous guess, since the viewer chooses the font."""


@dataclass(frozen=True)
class Panel:
    title: str
    bars: Sequence[tuple[str, float, str]]
    """A label, a value and a colour."""


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def _bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y - 12:.0f}" width="{width:.1f}" height="15" fill="{colour}"/>'


def _panel(panel: Panel, x: float, y: float, indent: float, mark: float, most: float) -> list[str]:
    scale = BARS / max(most, *(value for _, value, _ in panel.bars))
    parts = [_text(x, y, panel.title, 'font-weight="bold"')]
    for i, (label, value, colour) in enumerate(panel.bars, 1):
        parts += [
            _text(x + indent - 8, y + i * LINE, label, 'text-anchor="end"'),
            _bar(x + indent, y + i * LINE, value * scale, colour),
            _text(x + indent + max(value, mark) * scale + 6, y + i * LINE, sheets.figure(value)),
        ]
    if mark:
        line = f"M{x + indent + mark * scale:.1f} {y + 4}v{LINE * len(panel.bars) + 4}"
        parts.append(f'<path d="{line}" stroke="#222" stroke-dasharray="3 2"/>')
    return parts


def _draw(title: str, panels: Sequence[Panel], legend: dict[str, str], mark: float = 0) -> str | None:
    """Two panels side by side, from zero. With a `mark` they share a scale, and have a line there."""
    panels = [panel for panel in panels if panel.bars]
    if not panels:
        return None
    indent = LETTER * max(len(label) for panel in panels for label, *_ in panel.bars) + 12
    column = max(indent + BARS + 80, *(1.1 * LETTER * len(panel.title) + MARGIN for panel in panels))
    most = mark and max(mark, *(value for panel in panels for _, value, _ in panel.bars))
    parts = [_text(MARGIN, 30, title, 'font-size="15" font-weight="bold"')]
    parts.append(
        _text(
            MARGIN,
            50,
            f"Measured on {machine.cpu_name()}" + "; the dashed line is a tie" * bool(mark),
            'fill="#555"',
        )
    )
    x, y = float(MARGIN), 108
    for colour, meaning in legend.items():
        if any(colour == used for panel in panels for *_, used in panel.bars):
            parts += [_bar(x, 75, 15, colour), _text(x + 21, 75, meaning)]
            x += LETTER * len(meaning) + 40
    for start in range(0, len(panels), 2):
        pair = panels[start : start + 2]
        for i, panel in enumerate(pair):
            parts += _panel(panel, MARGIN + i * column, y, indent, mark, most)
        y += LINE * (max(len(panel.bars) for panel in pair) + 2)
    width = round(max(column * min(2, len(panels)), 1.3 * LETTER * len(title), x) + MARGIN)
    size = f'width="{width}" height="{y - LINE}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {y - LINE}"'
    head += ' font-family="sans-serif" font-size="12" fill="#222">'
    return "\n".join(
        [head, f"<title>{escape(title)}</title>", f'<rect {size} fill="white"/>', *parts, "</svg>\n"]
    )


def of_race(race: Race) -> str | None:
    def colour(contender: Contender) -> str:
        if not contender.is_peer:
            return OURS
        return VARIABLE_TIME if sheets.remark(race, contender).startswith("variable time") else PEER

    panels = []
    for row in race.rows:
        name, scale = sheets.unit(row)
        bars = [(each.name, t * scale, colour(each)) for each in race.contenders if (t := each.seconds(row))]
        panels.append(Panel(f"{row.label} ({name})", sorted(bars, key=lambda bar: bar[1])))
    legend = {OURS: "pmns", PEER: "peer", VARIABLE_TIME: "variable-time peer"}
    return _draw(f"{race.title}; shorter is faster", panels, legend)


def of_sheet(sheet: Sheet) -> str | None:
    """None unless its cells are speeds relative to a peer."""
    if sheet.key not in RATIO_SHEETS:
        return None
    labels = 2 if sheet.header[1] == "ours" else 1
    panels = [
        Panel(
            ", ".join(map(str, row[:labels])),
            [
                (subject, value, OURS if value >= 1 else SLOWER)
                for subject, value in zip(sheet.header, row, strict=True)
                if isinstance(value, float)
            ],
        )
        for row in sheet.rows
    ]
    return _draw(sheet.title, panels, {OURS: "pmns is faster", SLOWER: "the peer is faster"}, mark=1)
