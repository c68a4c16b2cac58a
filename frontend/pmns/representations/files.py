"""Parameter files: what `pmns search --json` prints, or a published set."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.numbers import abridge
from pmns.base.textfile import read_json
from pmns.representations.schema import Integer, parse
from pmns.representations.system import FORMAT, System


class _Prime(Struct):
    p: Integer


class _Heading(Struct):
    format: Integer = Integer(FORMAT)
    representation: str = "pmns"
    """A published set has no such key."""


def from_json(content: object, p: int) -> System:
    records: list[Any] = content if isinstance(content, list) else [content]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("expected a parameter set, or a list of them")
    record = next((record for record in records if parse(record, _Prime).p == p), None)
    if record is None:
        raise InputError(f"no set is for p = {abridge(p)}")
    heading = parse(record, _Heading)
    if heading.format != FORMAT:
        raise InputError(f"format {heading.format} is not known to this pmns, which reads format {FORMAT}")
    if heading.representation not in representations.NAMES:
        raise InputError(f"representation must be one of {', '.join(representations.NAMES)}")
    return representations.named(heading.representation).read(record, p)


def field_of(record: dict[str, Any]) -> Field:
    """The prime field under a set."""
    return Field(int(parse(record, _Prime).p))


def load(path: Path, p: int) -> System:
    """The file's first set for p, checked."""
    content = read_json(path)
    try:
        return from_json(content, p)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
