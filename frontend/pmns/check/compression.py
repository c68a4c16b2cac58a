"""Compressed points, byte by byte as each specification has them.

This shares nothing with `curves.encodings`, from which the code is made, so that a slip in either shows.
"""

from pmns.curves import Curve, Point, samples
from pmns.curves.samples import Affine


def little(value: int, bits: int, last: int) -> bytes:
    """`value` in as many bytes as hold `bits` bits, with `last` added to the last."""
    data = value.to_bytes((bits + 7) // 8, "little")
    return data[:-1] + bytes([data[-1] | last])


def flips(data: bytes, at: int) -> list[bytes]:
    """`data` as it is, and with each bit of one byte flipped."""
    return [data, *(data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :] for bit in range(8))]


def write(curve: Curve, point: Point) -> bytes:
    """Empty for the point at infinity, where the encoding has none of a point's length."""
    p, bits = curve.p, curve.p.bit_length()
    (x, y), size = point or (0, 0), (bits + 7) // 8
    match curve.encoding, curve.form == "edwards":
        case "sec1", False if point:
            return bytes([2 + y % 2]) + x.to_bytes(size, "big")
        case "zcash-bls", False:
            return little(x, bits, 0x80 | 0x40 * (point is None) | 0x20 * (2 * y > p))[::-1]
        case "pasta", False:
            return little(x, bits + 1, 0x80 * (y % 2))
        case "arkworks", False:
            return little(x, bits + 2, 0x80 * (2 * y > p) | 0x40 * (point is None))
        case "edwards", True if point:
            return little(y, bits + 1, 0x80 * (x % 2))
        case "arkworks" | "circom", True if point:
            return little(y, bits + 1, 0x80 * (2 * x > p))
    return b""


def _is_big_endian(curve: Curve) -> bool:
    return curve.encoding in ("sec1", "zcash-bls")


def read(curve: Curve, data: bytes) -> list[Point]:
    """The point that `write` turns into `data`, if there is one."""
    kept = int.from_bytes(data, "big" if _is_big_endian(curve) else "little") % 2 ** curve.p.bit_length()
    lift = samples.with_y if curve.form == "edwards" else samples.with_x
    candidates: list[Point] = [None, *lift(curve, kept % curve.p)]
    return [point for point in candidates if write(curve, point) == data]


def sign_boundaries(curve: Curve) -> list[Affine]:
    """Points whose signed coordinate is 0, or the nearest to (p-1)/2 from below that a point has."""
    lift = samples.with_x if curve.form == "edwards" else samples.with_y
    below = (lift(curve, value) for value in range(curve.p // 2, 0, -1))
    return [*lift(curve, 0), *next(filter(None, below), [])]


def near_misses(curve: Curve, point: Affine) -> list[bytes]:
    """Strings that a careless reader takes for points, and a few that are."""
    p, (x, y) = curve.p, point
    model = write(curve, point)
    size, top = len(model), 0 if _is_big_endian(curve) else len(model) - 1
    found = [b"\xff" * size]
    # The bare flags are the point at infinity or a coordinate of 0. Where a point's sign is that of 0,
    # the other sign is not canonical.
    flags = [write(curve, None) or write(curve, (0, 0)), bytes(size)]
    for data in (model, *flags, *(write(curve, each) for each in sign_boundaries(curve)[:1])):
        found += flips(data, top)
    # Small coordinates, with and without a point, and the same ones unreduced.
    for kept in (*range(min(p, 8)), *range(p, min(p + 8, 2 ** p.bit_length()))):
        found.append(write(curve, (x, kept) if curve.form == "edwards" else (kept, y)))
    return list(dict.fromkeys(found))
