"""The keys that a manifest records for a number system. A parameter file may leave out those that follow."""

from typing import Any

from pmns import representations
from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.schema import Big, Record
from pmns.base.textfile import quote


class _Heading(Record):
    representation: str
    format: int
    p: Big


def require_keys(record: dict[str, Any], subject: str, place: str) -> None:
    """Names the first key that is missing or of another type. The record lies at `place` in `subject`."""
    name = schema.from_json(record, _Heading, subject, place).representation
    if name not in representations.NAMES:
        raise InputError(
            f"{subject} is malformed: {quote(f'{place}.representation')} cannot be {quote(name)}"
        )
    schema.from_json(record, representations.named(name).recorded, subject, place)
