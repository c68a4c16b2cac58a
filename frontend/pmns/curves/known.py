"""The catalogue of named curves and fields."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from pmns.base.errors import InputError
from pmns.base.numbers import parse_integer
from pmns.base.textfile import quote
from pmns.curves import encodings
from pmns.curves.curve import Curve, Encoding
from pmns.curves.names import name_key, suggestion


@dataclass(frozen=True)
class Entry:
    """A named field, with its curve if the catalogue has one."""

    name: str
    aliases: tuple[str, ...]
    p: int
    curve: Curve | None
    oid: str | None = None
    lends_encoding: bool = False
    """Whether a JSON file with this curve's equation, and no `encoding`, gets this curve's."""
    g2_generator: tuple[int, ...] | None = None
    """On a curve with a pairing: the coefficients of x and then of y, lowest degree first."""


@cache
def catalogue() -> tuple[Entry, ...]:
    """Every entry. The test suite validates them, so loading does not."""
    tables = tomllib.loads(files("pmns.curves").joinpath("catalogue.toml").read_text(encoding="utf-8"))
    return tuple(_entry(name, table) for name, table in tables.items())


def _by_key() -> dict[str, Entry]:
    return {name_key(name): entry for entry in catalogue() for name in (entry.name, *entry.aliases)}


def is_known(name: str) -> bool:
    return name_key(name) in _by_key()


def find(name: str) -> Entry:
    """The entry with this name or alias."""
    if entry := _by_key().get(name_key(name)):
        return entry
    hint = suggestion(
        name, {each: entry.name for entry in catalogue() for each in (entry.name, *entry.aliases)}
    )
    raise InputError(
        f"the catalogue has no curve or field {quote(name)}.{hint} "
        "`pmns curves` lists the names; any other curve can be given as FILE.json, FILE.pem or FILE.der."
    )


def same_equation(curve: Curve) -> Entry | None:
    """The entry that is this curve in the same coordinates, whatever its name and generator."""
    for entry in catalogue():
        known = entry.curve
        if known and (known.form, known.p, known.a, known.b) == (curve.form, curve.p, curve.a, curve.b):
            return entry
    return None


def implied_encoding(curve: Curve) -> Encoding:
    """The encoding of a curve whose JSON names none."""
    entry = same_equation(curve)
    if entry and entry.curve and entry.lends_encoding:
        return entry.curve.encoding
    return encodings.names(curve.form)[0]


def _entry(name: str, table: Mapping[str, Any]) -> Entry:
    def number(key: str) -> int:
        value = table[key]
        return value if isinstance(value, int) else parse_integer(value, f"{name}.{key}")

    p, curve = number("p"), None
    if "form" in table:
        edwards = table["form"] == "edwards"
        curve = Curve(
            name=name,
            form=table["form"],
            p=p,
            a=number("a") % p,
            b=number("d" if edwards else "b") % p,
            order=number("n"),
            cofactor=number("h"),
            generator=(number("x") % p, number("y") % p),
            encoding=table.get("encoding", encodings.names(table["form"])[0]),
            rfc7748=table.get("rfc7748"),
        )
    aliases = tuple(table.get("aliases", ()))
    g2 = tuple(map(number, ("g2_x0", "g2_x1", "g2_y0", "g2_y1"))) if "g2_x0" in table else None
    return Entry(name, aliases, p, curve, table.get("oid"), table.get("lends_encoding", False), g2)
