"""Points as bytes: reading, checking, writing and compressing them."""

from typing import NamedTuple

from pmns.base.numbers import inverse
from pmns.curves import Curve, encodings
from pmns.library.field import canonical_element, element_bytes, invert, read_element, square_root
from pmns.trace import Array, Bytes, Element, Secret, each, function, select

OK, INFINITY, INVALID = 0, 1, 2


class Affine(NamedTuple):
    x: Element
    y: Element


def status_of(valid: Secret, infinite: Secret | None = None) -> Secret:
    """OK, INFINITY or INVALID, as a byte."""
    good = Secret.constant(OK, 8) if infinite is None else infinite.bits(0, 8)
    return select(valid, good, good.like(INVALID))


def _y_squared(curve: Curve, x: Element) -> Element:
    if curve.form == "montgomery":
        return (x**2 * (x + curve.a) + x) * inverse(curve.b, curve.p)
    return x * (x**2 + curve.a) + curve.b


def _is_on(curve: Curve, point: Affine) -> Secret:
    x, y = point
    if curve.form == "edwards":
        return (curve.a * x**2 + y**2).equals(1 + curve.b * (x**2 * y**2))
    return (y**2).equals(_y_squared(curve, x))


@function
def read_point(curve: Curve, source: Bytes) -> tuple[Affine, Secret]:
    """x || y, and whether both are below p and the point is on the curve."""
    x, x_valid = read_element(source)
    y, y_valid = read_element(source.skip(element_bytes(curve.p)))
    return Affine(x, y), x_valid & y_valid & _is_on(curve, Affine(x, y))


def write_integer(out: Bytes, value: Secret, status: Secret, size: int, *, little: bool = False) -> None:
    """Writes zeros unless the status is OK."""
    out.write(select(status.is_zero(), value, value.like(0)), size, little=little)


@function
def write_point(curve: Curve, out: Bytes, point: Affine, status: Secret) -> None:
    size, coordinates = element_bytes(curve.p), Array.elements(2)
    coordinates[0], coordinates[1] = point
    each(2, lambda i: write_integer(out.skip(i * size), coordinates[i].decode(), status, size))


def compressed_bytes(curve: Curve) -> int:
    return encodings.layout(curve).size


def _sign(curve: Curve, value: Element) -> Secret:
    if encodings.layout(curve).by_size:
        return ~value.decode().is_below(curve.p // 2 + 1)
    return value.decode().bits(0)


def compress(curve: Curve, out: Bytes, source: Bytes) -> Secret:
    layout = encodings.layout(curve)
    point, valid = read_point(curve, source)
    kept, dropped = reversed(point) if curve.form == "edwards" else point
    width = 8 * layout.size
    packed = kept.decode().bits(0, width) | _sign(curve, dropped).bits(-layout.sign_bit, width) | layout.flags
    status = status_of(valid)
    write_integer(out, packed, status, layout.size, little=layout.little)
    return status


def decompress(curve: Curve, out: Bytes, source: Bytes) -> Secret:
    """Accepts one encoding of each point, and no other."""
    layout = encodings.layout(curve)
    packed = source.read(layout.size, little=layout.little)
    sign = packed.bits(layout.sign_bit)
    kept, valid = canonical_element(packed.bits(0, layout.sign_bit))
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
