"""JSON values as typed records. msgspec checks them, and this module words its complaints."""

import re
from typing import Any, Self, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from pmns.base.errors import InputError
from pmns.base.textfile import MAX_JSON_DIGITS, quote

T = TypeVar("T")

_WORDS = {
    "int": "an integer",
    "float": "a number",
    "str": "a string",
    "bool": "true or false",
    "object": "an object",
    "array": "a list",
    "null": "null",
    "big": "an integer in a string",
}


class Big(int):
    """An integer that JSON holds as a decimal string, because many readers would round a number."""

    @classmethod
    def read(cls, value: object) -> Self:
        if isinstance(value, str) and re.fullmatch(f"-?[0-9]{{1,{MAX_JSON_DIGITS}}}", value):
            return cls(value)
        raise ValueError("Expected `big`")


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A JSON object, with its keys in order. One with a default is optional, and unknown ones are ignored."""


def to_json(record: Record) -> dict[str, Any]:
    content: dict[str, Any] = msgspec.to_builtins(record, enc_hook=str)
    return content


def from_json(value: object, kind: type[T], subject: str, place: str = "") -> T:
    """An InputError names the first key that is missing or mistyped. `value` lies at `place` in `subject`."""
    try:
        return msgspec.convert(value, kind, dec_hook=lambda own, held: own.read(held))
    except UnicodeError:
        raise InputError(f"{subject} is malformed: it holds half of a surrogate pair") from None
    except msgspec.ValidationError as error:
        cause, path = re.split(r" - at `\$(?=[^`]*`\Z)|\Z", str(error))[:2]
    if inside := re.match(r"\.(\w+)\[\.\.\.\]", path):  # msgspec does not say which entry of a mapping.
        assert isinstance(value, dict)
        hint = get_type_hints(kind)[inside[1]]
        entry = next(get_args(each)[1] for each in (hint, *get_args(hint)) if get_origin(each) is dict)
        for key, each in value[inside[1]].items():
            from_json(each, entry, subject, f"{place}.{inside[1]}.{key}")
    place = (place + path.removesuffix("`")).lstrip(".")
    if missing := re.fullmatch("Object missing required field `(.*)`", cause):
        raise lacks(subject, f"{place}.{missing[1]}".lstrip("."))
    raise InputError(f"{subject} is malformed: {quote(place) if place else 'it'} {_fault(cause)}")


def lacks(subject: str, place: str) -> InputError:
    return InputError(f"{subject} lacks {quote(place)}")


def _fault(cause: str) -> str:
    if expected := re.match(r"Expected `([a-z |]+)`(?: of length ([<>= ]*\d+))?", cause):
        kinds = " or ".join(_WORDS.get(kind, kind) for kind in expected[1].split(" | "))
        length = (expected[2] or "").replace("<=", "at most").replace(">=", "at least")
        return f"must be {kinds}" + (f" of {length}" if length else "")
    if unknown := re.fullmatch("Invalid (?:enum )?value '(.*)'", cause):
        return f"cannot be {quote(unknown[1])}"
    return f"is not valid: {quote(cause)}"
