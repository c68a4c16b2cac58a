"""Points as bytes: reading, checking, writing and compressing them."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

from pmns.base.numbers import inverse
from pmns.curves import AnyCurve, encodings
from pmns.library.field import canonical_element, element_bytes, invert, read_element, square_root
from pmns.trace import Array, Bytes, Element, Field, Public, Secret, each, function, repeat, select

OK, INFINITY, INVALID = 0, 1, 2


class Affine(NamedTuple):
    x: Element
    y: Element


def status_of(valid: Secret, infinite: Secret | None = None) -> Secret:
    """OK, INFINITY or INVALID, as a byte."""
    good = Secret.constant(OK, 8) if infinite is None else infinite.bits(0, 8)
    return select(valid, good, good.like(INVALID))


def coordinate_bytes(curve: AnyCurve) -> int:
    return curve.field.degree * element_bytes(curve.p)


def reads_infinity(curve: AnyCurve) -> bool:
    """Whether its functions take all zero bytes for the point at infinity."""
    return curve.field.degree > 1


def _y_squared(curve: AnyCurve, x: Element) -> Element:
    if curve.form == "montgomery":
        return (x**2 * (x + curve.a) + x) * inverse(curve.b, curve.p)
    return x * (x**2 + curve.a) + curve.b


def _is_on(curve: AnyCurve, point: Affine) -> Secret:
    x, y = point
    if curve.form == "edwards":
        return (curve.a * x**2 + y**2).equals(1 + curve.b * (x**2 * y**2))
    return (y**2).equals(_y_squared(curve, x))


def _joined(field: Field, parts: Sequence[tuple[Element, Secret]]) -> tuple[Element, Secret]:
    """The element with these coefficients, and whether all are valid."""
    coefficients, valid = zip(*parts, strict=True)
    return Element.from_coefficients(coefficients, field), reduce(and_, valid)


@function
def _read_coordinate(field: Field, source: Bytes) -> tuple[Element, Secret]:
    return _joined(
        field, [read_element(source.skip(i * element_bytes(field.p))) for i in range(field.degree)]
    )


@function
def read_point(curve: AnyCurve, source: Bytes) -> tuple[Affine, Secret]:
    """x || y, and whether every coefficient is below p and the point is on the curve."""
    x, x_valid = _read_coordinate(curve.field, source)
    y, y_valid = _read_coordinate(curve.field, source.skip(coordinate_bytes(curve)))
    return Affine(x, y), x_valid & y_valid & _is_on(curve, Affine(x, y))


@function
def is_all_zeros(curve: AnyCurve, source: Bytes) -> Secret:
    """Whether a point's bytes are. That stands for infinity where (0, 0) is not on the curve."""
    size = element_bytes(curve.p)

    def step(i: Public, zero: Secret) -> Secret:
        return zero & source.skip(i * size).read(size).is_zero()

    return repeat(2 * curve.field.degree, step, Secret.constant(1, 1))


def write_integer(out: Bytes, value: Secret, status: Secret, size: int, *, little: bool = False) -> None:
    """Writes zeros unless the status is OK."""
    out.write(select(status.is_zero(), value, value.like(0)), size, little=little)


def write_elements(out: Bytes, elements: Sequence[Element], status: Secret) -> None:
    """Their coefficients in a row, or zeros unless the status is OK."""
    parts = [part for element in elements for part in element.coefficients()]
    size, stored = element_bytes(parts[0].field.p), Array.elements(len(parts))
    for i, part in enumerate(parts):
        stored[i] = part
    each(len(parts), lambda i: write_integer(out.skip(i * size), stored[i].decode(), status, size))


@function
def write_point(curve: AnyCurve, out: Bytes, point: Affine, status: Secret) -> None:
    write_elements(out, point, status)


def compressed_bytes(curve: AnyCurve) -> int:
    return encodings.layout(curve).size


def _sign(curve: AnyCurve, value: Element) -> Secret:
    """That of the first nonzero coefficient: from the top if signs go by size, and else from the bottom."""
    by_size, parts = encodings.layout(curve).by_size, [part.decode() for part in value.coefficients()]

    def of(part: Secret) -> Secret:
        return ~part.is_below(curve.p // 2 + 1) if by_size else part.bits(0)

    last, *others = parts if by_size else reversed(parts)
    return reduce(lambda sign, part: select(part.is_zero(), sign, of(part)), others, of(last))


def _offsets(curve: AnyCurve) -> range:
    """The bits of a compressed point at which the coefficients start."""
    return range(0, 8 * coordinate_bytes(curve), 8 * element_bytes(curve.p))


def compress(curve: AnyCurve, out: Bytes, source: Bytes) -> Secret:
    layout = encodings.layout(curve)
    point, valid = read_point(curve, source)
    kept, dropped = reversed(point) if curve.form == "edwards" else point
    width, status = 8 * layout.size, status_of(valid)
    packed = _sign(curve, dropped).bits(-layout.sign_bit, width) | layout.flags
    for offset, part in zip(_offsets(curve), kept.coefficients(), strict=True):
        packed |= part.decode().bits(-offset, width)
    if reads_infinity(curve):
        infinite = is_all_zeros(curve, source)
        packed = select(infinite, packed.like(layout.infinity or 0), packed)
        status = select(infinite, status.like(INFINITY if layout.infinity is None else OK), status)
    write_integer(out, packed, status, layout.size, little=layout.little)
    return status


def decompress(curve: AnyCurve, out: Bytes, source: Bytes) -> Secret:
    """Accepts one encoding of each point, and no other."""
    layout = encodings.layout(curve)
    packed = source.read(layout.size, little=layout.little)
    sign = packed.bits(layout.sign_bit)
    spans = pairwise([*_offsets(curve), layout.sign_bit])
    kept, valid = _joined(
        curve.field, [canonical_element(packed.bits(start, end - start)) for start, end in spans]
    )
    if curve.form == "edwards":
        root, _ = square_root((kept**2 - 1) * invert(curve.b * kept**2 - curve.a))
    else:
        root, _ = square_root(_y_squared(curve, kept))
    root = select(_sign(curve, root) ^ sign, -root, root)
    point = Affine(root, kept) if curve.form == "edwards" else Affine(kept, root)
    flags = (packed >> layout.sign_bit + 1).equals(layout.flags >> layout.sign_bit + 1)
    status = status_of(valid & flags & _is_on(curve, point) & ~(root.is_zero() & sign))
    if layout.infinity is not None:
        status = select(packed.equals(layout.infinity), status.like(INFINITY), status)
    write_point(curve, out, point, status)
    return status
