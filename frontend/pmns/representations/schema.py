"""The types of a parameter file's entries. Keys that a schema does not name are ignored."""

import re
from typing import Annotated, Self, TypeVar

import msgspec

from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.numbers import parse_integer

MAX_ENTRIES = 257

T = TypeVar("T")
Entries = Annotated[list[T], msgspec.Meta(min_length=1, max_length=MAX_ENTRIES)]


class Integer(int):
    """A JSON integer, or a string that spells one as `--field` may. Take `int` of it before keeping it."""

    @classmethod
    def read(cls, value: object) -> Self:
        if isinstance(value, str):
            try:
                return cls(value if re.fullmatch(r"-?[0-9]{1,2000}", value) else parse_integer(value, "it"))
            except InputError as error:  # msgspec adds the key to a ValueError.
                raise ValueError(str(error).removeprefix("it: ")) from None
        if isinstance(value, int) and not isinstance(value, bool):
            return cls(value)
        raise ValueError("Expected `int | str`")


def parse(record: object, kind: type[T]) -> T:
    return schema.from_json(record, kind, "the set")
