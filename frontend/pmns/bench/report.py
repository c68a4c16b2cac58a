"""A finished benchmark in each of its formats."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from pmns import __version__
from pmns.base import machine, tables
from pmns.bench import plots, sheets
from pmns.bench.race import Contender, Race, ratio
from pmns.bench.sheets import NOT_MEASURED, Sheet
from pmns.bench.toolchain import Toolchain

FORMAT = 2
SUFFIXES = {"text": "txt", "csv": "csv", "latex": "tex", "markdown": "md", "json": "json"}
CSV_HEADER = (
    "subject",
    "row",
    "contender",
    "role",
    "source",
    "value",
    "unit",
    "fastest_peer_over_this",
    "note",
)


def render_sheet(sheet: Sheet, format: str) -> str:
    table = tables.render(sheet.header, sheet.cells, format)
    if format == "latex":
        caption = rf"\caption{{{tables.escape_latex(sheet.title)}}}"
        return "\n".join([r"\begin{table}", r"\centering", caption, table, r"\end{table}", "\n"])
    return (
        f"### {tables.escape_markdown(sheet.title)}\n\n{table}\n\n"
        if format == "markdown"
        else f"{sheet.title}\n{table}\n\n"
    )


def _contender(race: Race, contender: Contender) -> dict[str, Any]:
    timed = {row: seconds for row in race.rows if (seconds := contender.seconds(row))}
    return {
        "name": contender.name,
        "role": "peer" if contender.is_peer else "ours",
        "note": sheets.remark(race, contender),
        "wrong": [row.key for row in contender.wrong],
        "time": {row.key: seconds * 1e9 for row, seconds in timed.items()},
        "ratios": {
            row.key: {
                peer.name: found
                for peer in race.seen_by(contender).peers
                if (found := ratio(peer, contender, row))
            }
            for row in timed
            if not contender.is_peer
        },
        "baseline": contender.baseline and contender.baseline.name,
        "baseline_ratios": {row.key: gain for row in timed if (gain := contender.gain(row))},
        "difference": contender.difference and contender.difference.where,
        "parameters": contender.system and contender.system.to_json(),
        "limits": {
            row.key: {"word_products": limit.word_products, "share": limit.seconds / timed[row]}
            for row, limit in contender.limits.items()
            if row in timed
        },
        "modelled_cycles": {row.key: models for row, models in contender.modelled.items()},
    }


@dataclass(frozen=True)
class Report:
    races: Sequence[Race]
    peers: Mapping[str, str | None]
    """Each one's package and version, or None if it is not installed."""
    toolchain: Toolchain | None = None
    """If C of ours was raced."""

    def summary(self) -> list[Sheet]:
        versions = [[name, found or f"{NOT_MEASURED}: not installed"] for name, found in self.peers.items()]
        setting = [["CPU", machine.cpu_name()], ["pmns", __version__], *versions]
        if self.toolchain:
            setting += [["C compiler", self.toolchain.version], ["C command", self.toolchain.line]]
        return [Sheet("setting", "What was raced", ["", "version"], setting), *sheets.summary(self.races)]

    def screen(self, format: str, modelled: bool) -> str:
        """The tables of curves, ECDSA, pairings, arrays or the paper alone, or with the modelled cycles."""
        keys = ["curves", "ecdsa", "pairings", "arrays", "model-errors"]
        keys += ["setting"] * bool(self.toolchain)
        keys += ["modelled", "modelled-ratios", "modelled-arrays"] * modelled
        if any(race.empty_call for race in self.races):
            keys = ["setting", "parameters", "paper", *["modelled"] * modelled]
        return "".join(
            render_sheet(
                replace(sheet, title=f"{sheet.title}, on {machine.cpu_name()}")
                if sheet.key == "curves"
                else sheet,
                format,
            )
            for sheet in self.summary()
            if sheet.key in keys
        )

    def _json(self) -> str:
        races = [
            {
                "title": race.title,
                "subject": race.subject,
                "unit": "ns",
                "clock_ghz": race.cycles(1e-9),
                "results_agree": race.results_agree,
                "rows": [_contender(race, contender) for contender in race.contenders],
            }
            for race in self.races
        ]
        about = {"format": FORMAT, "pmns": __version__, "cpu": machine.cpu_name(), "peers": self.peers}
        if self.toolchain:
            about["c_compiler"] = asdict(self.toolchain)
        summary = [vars(sheet) for sheet in sheets.summary(self.races)]
        return json.dumps({**about, "tables": races, "summary": summary}, indent=1) + "\n"

    def _records(self) -> Iterator[list[object]]:
        for race in self.races:
            for row in race.rows:
                for each in race.contenders:
                    start = [race.subject, row.key, each.name, "peer" if each.is_peer else "ours"]
                    note = sheets.remark(race, each)
                    if each.is_source and self.toolchain:
                        note += f"; compiled by {self.toolchain.version}, as {self.toolchain.line}"
                    if seconds := each.seconds(row):
                        speed = ratio(race.seen_by(each).rival(row), each, row)
                        yield [
                            *start,
                            "measured",
                            f"{seconds * 1e9:.2f}",
                            "ns",
                            speed and f"{speed:.3f}",
                            note,
                        ]
                    elif row not in each.modelled:
                        yield [*start, NOT_MEASURED, None, None, None, note]
                    for model, cycles in each.modelled.get(row, {}).items():
                        yield [*start, f"modelled: {model}", f"{cycles:.1f}", "cycles", None, note]

    def render(self, format: str, with_races: bool = True) -> str:
        if format == "json":
            return self._json()
        if format == "csv":
            return tables.render(CSV_HEADER, self._records(), "csv") + "\n"
        details = map(sheets.detail, self.races if with_races else ())
        return "".join(render_sheet(sheet, format) for sheet in (*details, *self.summary()))

    def files(self) -> dict[str, bytes]:
        found = {f"bench.{suffix}": self.render(format) for format, suffix in SUFFIXES.items()}
        drawn = [(sheet.key, plots.of_sheet(sheet)) for sheet in sheets.summary(self.races)]
        drawn += [(f"{race.subject}-{race.rows[0].key}", plots.of_race(race)) for race in self.races]
        for title, picture in drawn:
            name = stem = re.sub("[^a-z0-9]+", "-", title.lower())[:80].strip("-")
            for copy in range(2, len(drawn) + 2):
                name = f"{stem}-{copy}" if f"{name}.svg" in found else name
            if picture:
                found[f"{name}.svg"] = picture
        return {name: text.encode() for name, text in found.items()}
