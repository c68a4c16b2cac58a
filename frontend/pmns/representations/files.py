"""Parameter files: what `pmns search --json` prints, a published set, or MLIR with system attributes."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from pmns import representations
from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.numbers import abridge, require_prime
from pmns.base.textfile import MAX_JSON_DIGITS, parse_json, printable, quote, read_text
from pmns.ir import attributes
from pmns.representations.schema import Integer, parse
from pmns.representations.system import FORMAT, System

Spec = str | os.PathLike[str]
"""A value of `--params`: `FILE`, or `FILE:NAME` for one set of several."""

MAX_LISTED = 8

_PICK = re.compile(r"(.*?\.(?:json|mlir)):(.*)", re.IGNORECASE | re.DOTALL)
_COMMENT_OR_STRING = re.compile(r'//.*|"(?:[^"\\\n]|\\.)*+"')
# MLIR drops an unused alias, and has no file of one attribute. So they are picked out for its parser.
_ATTRIBUTE = re.compile(r"(?:#([\w$.-]++)\s*+=\s*+)?(#\w++(?:\.system\s*+<[^<>]*+>?|<system<[^<>]*+>?>?))")
_LONG_NUMBER = re.compile(rf"(?<!\w)\w{{{MAX_JSON_DIGITS + 1}}}")


class _Prime(Struct):
    p: Integer


class _Heading(Struct):
    format: Integer = Integer(FORMAT)
    representation: str = "pmns"
    """A published set has no such key."""


class Entry(NamedTuple):
    """One set of a file. Only its prime has been read."""

    file: str
    name: str
    """Its key `name` or its alias, or else its place in the file, from 1."""
    p: int
    record: dict[str, Any]

    def system(self) -> System:
        """Checked."""
        try:
            require_prime(self.p, "p")
            return from_json(self.record, self.p)
        except InputError as error:
            raise InputError(f"{self.file}: {error}") from None


def _records(content: object) -> list[dict[str, Any]]:
    records: list[Any] = content if isinstance(content, list) else [content]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("expected a parameter set, or a list of them")
    return records


def from_json(content: object, p: int) -> System:
    record = next((record for record in _records(content) if parse(record, _Prime).p == p), None)
    if record is None:
        raise InputError(f"no set is for p = {abridge(p)}")
    heading = parse(record, _Heading)
    if heading.format != FORMAT:
        raise InputError(f"format {heading.format} is not known to this pmns, which reads format {FORMAT}")
    if heading.representation not in representations.NAMES:
        raise InputError(f"representation must be one of {', '.join(representations.NAMES)}")
    return representations.named(heading.representation).read(record, p)


def from_attribute(attribute: ir.Attribute) -> System:
    """The system whose `attribute` parses to this one."""
    record = attributes.stated(attribute)
    return from_json(record, field_of(record).p)


def field_of(record: dict[str, Any]) -> Field:
    """The prime field under a set."""
    return Field(int(parse(record, _Prime).p))


def _split(spec: Spec) -> tuple[Path, str | None]:
    match = None if os.path.exists(spec) else _PICK.fullmatch(os.fspath(spec))
    return (Path(match[1]), match[2]) if match else (Path(spec), None)


def file_of(spec: Spec) -> Path:
    return _split(spec)[0]


def without_directory(spec: Spec) -> str:
    """As it would be given beside its file."""
    path, name = _split(spec)
    return path.name if name is None else f"{path.name}:{name}"


def _stated_in(text: str, file: str) -> Iterator[dict[str, Any]]:
    """The record of each different system attribute in MLIR text."""
    code, seen = _COMMENT_OR_STRING.sub("", text), set()
    for match in _ATTRIBUTE.finditer(code):
        try:
            if _LONG_NUMBER.search(match[2]):
                raise InputError(f"a number has more than {MAX_JSON_DIGITS} digits")
            attribute = attributes.attribute(match[2])
        except InputError as error:
            line = code.count("\n", 0, match.start(2)) + 1
            raise InputError(f"{file}:{line}: {error}") from None
        if match[1] or attribute not in seen:
            seen.add(attribute)
            yield {**attributes.stated(attribute), "name": match[1]}


def _entries(path: Path) -> list[Entry]:
    text, file = read_text(path), printable(str(path))
    is_mlir = path.suffix.lower() == ".mlir"
    is_json = text.lstrip().startswith(("{", "[")) and not is_mlir
    stated = [] if is_json else list(_stated_in(text, file))
    if is_mlir and not stated:
        raise InputError(f"{file}: it states no number system, such as `#pmns.system<...>`")
    content, found = stated or parse_json(text, file), []
    try:
        for number, record in enumerate(_records(content), 1):
            name = record["name"] if isinstance(record.get("name"), str) else str(number)
            found.append(Entry(file, name, int(parse(record, _Prime).p), record))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if not found:
        raise InputError(f"{file}: the list has no parameter set")
    return found


def _names(entries: Sequence[Entry]) -> str:
    more = f" and {len(entries) - MAX_LISTED} more" if len(entries) > MAX_LISTED else ""
    return ", ".join(quote(entry.name) for entry in entries[:MAX_LISTED]) + more


def entries(spec: Spec, p: int | None = None) -> list[Entry]:
    """The sets that `spec` names, or those of them for p. There is at least one."""
    path, name = _split(spec)
    found = every = _entries(path)
    if name is not None:
        found = [each for each in every if each.name == name]
        found = found or [each for each in every if each.name.casefold() == name.casefold()]
        if not found:
            raise InputError(f"{every[0].file}: no set is named {quote(name)}; it has {_names(every)}")
    if p is not None and not (found := [each for each in found if each.p == p]):
        named = "" if name is None else f" named {quote(name)}"
        raise InputError(f"{every[0].file}: no set{named} is for p = {abridge(p)}")
    return found


def load(spec: Spec, p: int | None = None) -> System:
    """The first set for p, checked. Without p, the sets that `spec` names must all be for one prime."""
    found = entries(spec, p)
    if len(primes := {entry.p for entry in found}) > 1:
        raise InputError(
            f"{found[0].file}: it has sets for {len(primes)} primes: give --field or --curve, "
            f"or add `:NAME` to the file's name, with one of {_names(found)}"
        )
    return found[0].system()
