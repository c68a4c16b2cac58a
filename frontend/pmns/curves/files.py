"""Curve files: which arguments name one, and which reader a file's content needs."""

import os
import re
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.textfile import decode_text, parse_json, printable, read_bytes
from pmns.curves import records
from pmns.curves.curve import Curve
from pmns.curves.known import is_known

_JSON = re.compile(r"(.*\.json)(?::(.*))?", re.IGNORECASE | re.DOTALL)
# A SEQUENCE with a length that is not text, an OID or a NULL. `openssl ecparam -text` puts lines before it.
_DER = re.compile(
    rb"(?:[ -~]*\n)*+(0(?:[\x81\x82]|.[\x02\x30].[\x00-\x06])|\x06[^\x00]|\x05\x00\Z)", re.DOTALL
)
_PEM = re.compile(r"^\s*-----BEGIN ", re.MULTILINE)


def names_file(spec: str) -> bool:
    """Whether `spec` has the shape `FILE.json`, `FILE.json:NAME`, `FILE.pem` or `FILE.der`."""
    return _JSON.fullmatch(spec) is not None or spec.lower().endswith((".pem", ".der"))


def file_of(spec: str) -> Path | None:
    """The file that `--curve spec` reads. It may have any name that is not in the catalogue."""
    if match := _JSON.fullmatch(spec):
        return Path(match[1])
    if names_file(spec) or (not is_known(spec) and ("/" in spec or os.path.isfile(spec))):
        return Path(spec)
    return None


def without_directory(spec: str) -> str:
    """A `spec` that names a file, as it would be given beside that file."""
    match = _JSON.fullmatch(spec)
    name = Path(match[1] if match else spec).name
    if match and match[2] is not None:
        return f"{name}:{match[2]}"
    return f"./{name}" if is_known(name) else name


def load_file(spec: str) -> Curve:
    """The validated curve of a `spec` for which `file_of` gives a file."""
    path, match = file_of(spec), _JSON.fullmatch(spec)
    assert path
    data, place, pick = read_bytes(path), printable(str(path)), match[2] if match else None
    if der := _DER.match(data):
        return _load_parameters(data[der.start(1) :], path, pick)
    try:
        text = decode_text(data, place)
    except InputError:
        if match:
            raise
        text = ""  # The message would show a byte of what may be a key.
    if not text.lstrip().startswith(("{", "[")):
        if _PEM.search(text):
            return _load_parameters(text, path, pick)
        if not match:
            cause = "is no curve file" if data.strip() else "is empty"
            raise InputError(f"{place}: the file {cause}: expected JSON, DER, or PEM with a -----BEGIN line")
    return records.load(parse_json(text, place), path, pick)


def _load_parameters(content: bytes | str, path: Path, pick: str | None) -> Curve:
    from pmns.curves import parameters  # The ASN.1 library is slow to import.

    try:
        if pick is not None:
            raise InputError("EC parameters are one curve, so there is none to pick by name")
        name = records.harmless(path.stem)
        if isinstance(content, str):
            return parameters.from_pem(content, name)
        return parameters.from_der(content, name)
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None
