"""Read text and JSON however an editor saved them, and quote them safely in messages."""

import json
import re
import unicodedata
from pathlib import Path

from pmns.base.errors import InputError

MAX_FILE_BYTES = 4 << 20
MAX_JSON_DEPTH = 64
MAX_JSON_DIGITS = 2500

_OPERATORS = {
    **dict.fromkeys("−‐‑‒–—﹣", "-"),
    **dict.fromkeys("·⋅∙×∗⨯✕", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("ˆ↑", "^"),
}
_INVISIBLE = "[\u200b-\u200f\u2060\ufeff]"
# Inside a word an invisible character is left for the reader to refuse: a space there would split the word.
_STRAY_INVISIBLE = re.compile(rf"(?<!\w){_INVISIBLE}|{_INVISIBLE}(?!\w)")
_JSON_TOKEN = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)(\s*+:)?|[\[\]{}]|[0-9]+|NaN|Infinity')

SUPERSCRIPT = "[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
FROM_SUPERSCRIPT = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, without a byte-order mark and with `\\n` line ends."""
    return decode_text(read_bytes(path, limit), printable(str(path)))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{printable(str(path))}: no such file") from None
    except IsADirectoryError:
        raise InputError(f"{printable(str(path))}: is a directory, not a file") from None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "not a valid path"
        raise InputError(f"{printable(str(path))}: cannot be read: {reason}") from None
    if len(data) > limit:
        raise InputError(f"{printable(str(path))}: the file is over the limit of {limit >> 20} MiB")
    return data


def decode_text(data: bytes, name: str) -> str:
    """What `read_text` makes of a file's bytes. `name` is for messages."""
    try:
        text = _unix_lines(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = _unix_lines(error.object[: error.start].decode(error.encoding)).count("\n") + 1
        cause = f"byte {error.object[error.start]:#04x} is not valid {error.encoding.upper()}"
        raise InputError(f"{name}:{line}: {cause}; save the file as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}:{line}: a NUL character; this is not a text file")
    return text.lstrip("\ufeff")


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> object:
    """The value in a JSON file. A repeated key is refused, since either value might be the one meant."""
    return parse_json(read_text(path, limit), printable(str(path)))


def parse_json(text: str, name: str) -> object:
    try:
        _screen_json(text)
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{name}:{error.lineno}:{error.colno}"
        raise InputError(f"{place}: not valid JSON: {_json_cause(error)}") from None


def plain(text: str) -> str:
    """`text` with typeset operators, spaces and letters in ASCII. Every character keeps its position."""
    if text.isascii():
        return text
    table = {ord(character): _plain_character(character) for character in set(text)}
    return _STRAY_INVISIBLE.sub(" ", text.translate(table))


def printable(text: str) -> str:
    """`text` with a stand-in for each character that a terminal would act on or could not show."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def quote(text: str) -> str:
    """A piece of the user's input as a message shows it: in backticks, and abridged if long."""
    return f"`{printable(text if len(text) <= 60 else f'{text[:36]}...{text[-20:]}')}`"


def _unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _plain_character(character: str) -> str:
    if unicodedata.category(character) == "Zs":
        return " "
    tag, _, code = unicodedata.decomposition(character).partition(" ")
    if tag in ("<font>", "<wide>"):
        return chr(int(code, 16))
    return _OPERATORS.get(character, character)


def _json_cause(error: json.JSONDecodeError) -> str:
    """Names the common slips, for which `json` says only what it expected."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not after:
        return "the file is empty"
    if after.startswith("```"):
        return "remove the Markdown fence around it"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and after.startswith(("]", "}")):
        return f"remove the comma before this {after[0]}"
    return error.msg


def _screen_json(text: str) -> None:
    """Refuses, with a position, what `json.loads` would accept wrongly or fail on without one."""
    keys: list[set[str]] = []
    for match in _JSON_TOKEN.finditer(text):
        token, fault = match[0], ""
        if token in ("[", "{"):
            keys.append(set())
            if len(keys) > MAX_JSON_DEPTH:
                fault = f"nested deeper than the limit of {MAX_JSON_DEPTH}"
        elif token in ("]", "}"):
            del keys[-1:]
        elif match[2] and keys:
            if match[1] in keys[-1]:
                fault = f"the key {quote(match[1])} appears twice in one object"
            keys[-1].add(match[1])
        elif token in ("NaN", "Infinity"):
            fault = f"{token} is not a number"
        elif not match[1] and len(token) > MAX_JSON_DIGITS:
            fault = f"a number of {len(token)} digits is over the limit of {MAX_JSON_DIGITS}"
        if fault:
            raise json.JSONDecodeError(fault, text, match.start())
