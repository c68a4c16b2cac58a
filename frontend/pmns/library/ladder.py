"""X25519 and X448, as RFC 7748 defines them."""

from pmns.base.numbers import inverse
from pmns.curves import Curve
from pmns.library.field import element_bytes, invert
from pmns.library.points import INFINITY
from pmns.trace import Array, Bytes, Element, Public, Secret, repeat, select

PIECE_BITS = 32
"""The ladder shifts its scalar a piece at a time, which is one word."""

Pair = tuple[Element, Element]
State = tuple[Pair, Pair, Secret]


def _twice(curve: Curve, aa: Element, bb: Element) -> Pair:
    """From (X + Z)^2 and (X - Z)^2."""
    e = aa - bb
    factor = aa + e * ((curve.a - 2) * inverse(4, curve.p))
    return aa * bb, e * factor


def climb(curve: Curve, scalar: Bytes, coordinate: Bytes) -> Pair:
    """X and Z of the product of a point by a clamped scalar, whose top bit is set.

    The two points differ by the given one. A step doubles one of them, and adds them, which it can do in
    either order. So it needs no swap: it keeps the last double and the last sum, and doubles the sum if this
    bit of the scalar differs from the one before. The cofactor's bits are clear, and need only doublings.
    """
    size, bits = element_bytes(curve.p), curve.p.bit_length()
    low = curve.cofactor.bit_length() - 1
    k = scalar.read(size, little=True).bits(low, bits - low) | 1 << (bits - low - 1)
    u = Element.encode(coordinate.read(size, little=True))  # Drops bit 255, and reduces.
    changes, pieces = k ^ k >> 1, Array.secrets(-(-k.width // PIECE_BITS), PIECE_BITS)
    for i in range(pieces.count):
        pieces[i] = changes.bits(k.width - (i + 1) * PIECE_BITS, PIECE_BITS)

    def step(_: Public, state: State) -> State:
        (x2, z2), (x3, z3), rest = state
        a, b, c, d = x2 + z2, x2 - z2, x3 + z3, x3 - z3
        plus, minus = select(rest.bits(PIECE_BITS - 1), (c, d), (a, b))
        da, cb, aa, bb = d * a, c * b, plus**2, minus**2
        difference, x = (da - cb) ** 2, (da + cb) ** 2
        return _twice(curve, aa, bb), (x, u * difference), rest << 1

    def piece(i: Public, points: tuple[Pair, Pair]) -> tuple[Pair, Pair]:
        return repeat((k.width - i * PIECE_BITS).at_most(PIECE_BITS), step, (*points, pieces[i]))[:2]

    def double(_: Public, point: Pair) -> Pair:
        return _twice(curve, (point[0] + point[1]) ** 2, (point[0] - point[1]) ** 2)

    one, zero = Element.of(1), Element.of(0)
    doubled, summed = repeat(pieces.count, piece, ((one, zero), (u, one)))
    return repeat(low, double, select(k.bits(0), summed, doubled))


def write_secret(curve: Curve, out: Bytes, u: Element) -> Secret:
    """The status is INFINITY if the result is all zero, which section 6 lets a caller refuse."""
    result = u.decode()
    status = result.is_zero().bits(0, 8) & INFINITY
    out.write(result, element_bytes(curve.p), little=True)
    return status


def diffie_hellman(curve: Curve, out: Bytes, scalar: Bytes, coordinate: Bytes) -> Secret:
    x, z = climb(curve, scalar, coordinate)
    return write_secret(curve, out, x * invert(z))
