"""The named ways of compressing a point, as data.

A compressed point is one integer. Its low bits are one coordinate: y on an Edwards curve, and x on any other.
Above them lie the sign of the other coordinate and some flags. Over GF(p^2), c1 takes the place of x, and c0
lies below it in whole bytes.
"""

from dataclasses import dataclass
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.curves.curve import Curve, Encoding, Form
from pmns.curves.twist import AnyCurve


@dataclass(frozen=True)
class Scheme:
    name: Encoding
    forms: tuple[Form, ...]
    little: bool
    by_size: bool
    """Whether the sign is "above (p-1)/2" rather than "odd"."""
    spare_bits: int
    """How many of the top bits the coordinate must leave free."""
    sign_depth: int = 1
    """Which bit is the sign, counting from 1 at the top."""
    flags: int = 0
    """The bits of the top byte that every affine point sets."""
    infinity: int | None = None
    """The top byte of the point at infinity, whose other bytes are zero."""


SCHEMES = (
    Scheme("sec1", ("weierstrass", "montgomery"), False, False, spare_bits=8, sign_depth=8, flags=0x02),
    Scheme("zcash-bls", ("weierstrass",), False, True, spare_bits=3, sign_depth=3, flags=0x80, infinity=0xC0),
    Scheme("pasta", ("weierstrass",), True, False, spare_bits=1, infinity=0x00),
    Scheme("arkworks", ("weierstrass",), True, True, spare_bits=2, infinity=0x40),
    Scheme("edwards", ("edwards",), True, False, spare_bits=1),
    Scheme("arkworks", ("edwards",), True, True, spare_bits=1),
    Scheme("circom", ("edwards",), True, True, spare_bits=1),
)


class Layout(NamedTuple):
    """A scheme at one curve's size. `flags` and `infinity` are whole integers."""

    size: int
    little: bool
    by_size: bool
    sign_bit: int
    flags: int
    infinity: int | None


def names(form: Form) -> list[Encoding]:
    """The encodings that a curve of this form can have. The first is the usual one."""
    return [scheme.name for scheme in SCHEMES if form in scheme.forms]


def _scheme(curve: AnyCurve) -> Scheme:
    for scheme in SCHEMES:
        if scheme.name == curve.encoding and curve.form in scheme.forms:
            return scheme
    raise InputError(
        f"{quote(curve.encoding)} is no encoding for a curve in {curve.form.title()} form: "
        f"use {' or '.join(names(curve.form))}"
    )


def layout(curve: AnyCurve) -> Layout:
    scheme = _scheme(curve)
    bits = curve.p.bit_length()
    size = (bits + scheme.spare_bits + 7) // 8 + (curve.field.degree - 1) * ((bits + 7) // 8)
    top_byte = 8 * (size - 1)
    return Layout(
        size=size,
        little=scheme.little,
        by_size=scheme.by_size,
        sign_bit=8 * size - scheme.sign_depth,
        flags=scheme.flags << top_byte,
        infinity=None if scheme.infinity is None else scheme.infinity << top_byte,
    )


def require_fitting(curve: Curve) -> None:
    """Refuses an encoding that is for another form, or that would not tell the curve's points apart."""
    scheme, p = _scheme(curve), curve.p
    if scheme.infinity == scheme.flags and pow(curve.b, p // 2, p) != p - 1:
        raise InputError(
            f"the encoding {scheme.name} writes infinity as x = 0, but this curve has a point with x = 0"
        )
    # Big-endian libraries put their flags in the coordinate's own bytes, and have no form with one more.
    free = -p.bit_length() % 8
    if not scheme.little and free < scheme.spare_bits < 8:
        raise InputError(
            f"the encoding {scheme.name} needs {scheme.spare_bits} free bits in the top byte of x, "
            f"and a prime of {p.bit_length()} bits leaves {free}"
        )


def describe(curve: AnyCurve) -> str:
    """The encoding's name and its bytes, in enough detail to read a point by hand."""
    scheme = _scheme(curve)
    kept, signed = ("y", "x") if curve.form == "edwards" else ("x", "y")
    size = layout(curve).size
    order, byte = ("little", size - 1) if scheme.little else ("big", 0)
    sign = 0x100 >> scheme.sign_depth
    condition = f"{signed} > (p-1)/2" if scheme.by_size else f"{signed} is odd"
    if curve.field.degree > 1:
        kept = f"x.c1 * 2^{(curve.p.bit_length() + 7) // 8 * 8} + x.c0"
        first, second = ("y.c1", "y.c0") if scheme.by_size else ("y.c0", "y.c1")
        test = condition.removeprefix(signed)
        condition = f"{first}{test},\nor if {first} = 0 and {second}{test}"
    always = f"{scheme.flags:#04x} set, and " if scheme.flags else ""
    text = (
        f"The encoding is {scheme.name}: {kept} in {size} {order}-endian bytes, "
        f"of which byte {byte} has {always}{sign:#04x} set if {condition}."
    )
    if scheme.infinity is None:
        return text
    rest = f"{scheme.infinity:#04x} in that byte and zero elsewhere" if scheme.infinity else "all zero"
    return f"{text}\nInfinity is {rest}."
