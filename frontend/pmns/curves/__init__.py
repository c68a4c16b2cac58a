"""Elliptic curves over prime fields, from the catalogue or from a file."""

import re

from pmns.base.errors import InputError
from pmns.base.numbers import hex_dump, parse_integer, require_prime
from pmns.base.textfile import plain
from pmns.curves.curve import Curve, Point
from pmns.curves.files import file_of, load_file, names_file, without_directory
from pmns.curves.known import Entry, catalogue, find
from pmns.curves.twist import AnyCurve, Twist

__all__ = [
    "AnyCurve",
    "Curve",
    "Entry",
    "Point",
    "Twist",
    "catalogue",
    "file_of",
    "find",
    "load",
    "names_file",
    "parse_modulus",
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


def parse_modulus(text: str) -> int:
    """The prime that a number, a curve or a curve's `.order` stands for."""
    spec = text.strip()
    if spec.lower().endswith(".order"):
        return load(spec[: -len(".order")]).order
    if names_file(spec):
        return load(spec).p
    if re.fullmatch(r"[A-Za-z][\w .-]*", plain(spec)) and hex_dump(plain(spec)) is None:
        return find(spec).p
    p = parse_integer(spec, "the prime")
    require_prime(p, "the modulus")
    return p
