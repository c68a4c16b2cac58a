"""Elliptic curves over prime fields, from the catalogue or from a file."""

from pmns.base.errors import InputError
from pmns.curves.curve import Curve, Point
from pmns.curves.files import file_of, load_file, names_file, without_directory
from pmns.curves.known import Entry, catalogue, find

__all__ = [
    "Curve",
    "Entry",
    "Point",
    "catalogue",
    "file_of",
    "find",
    "load",
    "names_file",
    "without_directory",
]


def load(spec: str) -> Curve:
    """The curve that a catalogue name, a JSON, PEM or DER file, or `FILE.json:NAME` stands for."""
    if file_of(spec):
        return load_file(spec)
    entry = find(spec)
    if entry.curve is None:
        raise InputError(f"the catalogue has only the field of {entry.name}: use --field {entry.name}")
    return entry.curve
