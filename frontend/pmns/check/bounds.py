"""Derives each number system's bounds again, and compares them with the manifest's."""

import json
from typing import Any

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.representations import files


def rederive(record: dict[str, Any], p: int | None) -> tuple[str, list[str]]:
    """A description of the system, and what is wrong with the record of it. A p of None is any."""
    try:
        system = files.from_json(record, p or files.field_of(record).p)
    except InputError as error:
        return "refused", [str(error)]
    return str(system), [
        f"{key} is {quote(json.dumps(record.get(key)))}, but derives as {quote(json.dumps(value))}"
        for key, value in system.to_json().items()
        if record.get(key) != value
    ]
