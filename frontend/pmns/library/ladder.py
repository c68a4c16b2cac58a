"""X25519 and X448, as RFC 7748 defines them."""

from pmns.base.numbers import inverse
from pmns.curves import Curve
from pmns.library.field import element_bytes, invert
from pmns.library.points import INFINITY, write_integer
from pmns.trace import Bytes, Element, Public, Secret, repeat, swap

Pair = tuple[Element, Element]
State = tuple[Pair, Pair, Secret, Secret]


def diffie_hellman(curve: Curve, out: Bytes, scalar: Bytes, coordinate: Bytes) -> Secret:
    """The status is INFINITY if the result is all zero, which section 6 lets a caller refuse."""
    size, bits = element_bytes(curve.p), curve.p.bit_length()
    k = scalar.read(size, little=True).bits(0, bits) & -curve.cofactor | 1 << (bits - 1)
    u = Element.encode(coordinate.read(size, little=True))  # Drops bit 255, and reduces.
    a24 = (curve.a - 2) * inverse(4, curve.p)

    def step(_: Public, state: State) -> State:
        low, high, rest, swapped = state
        bit = rest.bits(bits - 1)
        (x2, z2), (x3, z3) = swap(swapped ^ bit, low, high)
        a, b = x2 + z2, x2 - z2
        da, cb = (x3 - z3) * a, (x3 + z3) * b
        aa, bb = a**2, b**2
        e = aa - bb
        return (aa * bb, e * (aa + a24 * e)), ((da + cb) ** 2, u * (da - cb) ** 2), rest << 1, bit

    one, zero = Element.of(1), Element.of(0)
    # The last bit of k is clear, so no swap is left to undo.
    (x, z), *_ = repeat(bits, step, ((one, zero), (u, one), k, Secret.constant(0, 1)))
    result = (x * invert(z)).decode()
    status = result.is_zero().bits(0, 8) & INFINITY
    write_integer(out, result, status, size, little=True)
    return status
