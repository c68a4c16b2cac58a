"""Compressed points of G2, byte by byte. Like `compression`, it shares nothing with `curves.encodings`."""

from pmns.abi.textbook import G2, G2Affine, G2Point
from pmns.check.compression import flips, little

NAMES = ("sec1", "zcash-bls", "pasta", "arkworks")
_BIG_ENDIAN = ("sec1", "zcash-bls")


def write(g2: G2, point: G2Point) -> bytes:
    """Empty for the point at infinity, where the encoding has none of a point's length."""
    p, bits = g2.p, g2.p.bit_length()
    (x0, x1), (y0, y1) = point or ((0, 0), (0, 0))
    low, larger, odd = little(x0, bits, 0), 2 * (y1 or y0) > p, (y0 or y1) % 2
    match g2.encoding:
        case "sec1" if point:
            return bytes([2 + odd]) + (low + little(x1, bits, 0))[::-1]
        case "zcash-bls":
            return (low + little(x1, bits, 0x80 | 0x40 * (point is None) | 0x20 * larger))[::-1]
        case "pasta":
            return low + little(x1, bits + 1, 0x80 * odd)
        case "arkworks":
            return low + little(x1, bits + 2, 0x80 * larger | 0x40 * (point is None))
    return b""


def read(g2: G2, data: bytes) -> list[G2Point]:
    """The point that `write` turns into `data`, if there is one."""
    p, bits = g2.p, g2.p.bit_length()
    whole = int.from_bytes(data, "big" if g2.encoding in _BIG_ENDIAN else "little")
    x1, x0 = divmod(whole, 256 ** ((bits + 7) // 8))
    candidates: list[G2Point] = [None, *g2.with_x((x0 % p, x1 % 2**bits % p))]
    return [point for point in candidates if write(g2, point) == data]


def sign_boundaries(g2: G2) -> list[G2Affine]:
    """Points in whose y one coefficient is 0, so that the other decides; or is just below p/2."""
    near, half = range(min(g2.p // 2, 64)), g2.p // 2
    searches = (
        ((half - step, 0) for step in near),
        ((0, half - step) for step in near),
        ((half + 1 + step, half) for step in near),
    )
    return [point for ys in searches for point in next(filter(None, map(g2.with_y, ys)), [])[:1]]


def near_misses(g2: G2, point: G2Affine) -> list[bytes]:
    """Strings that a careless reader takes for points, and a few that are."""
    p, ((x0, x1), y), model = g2.p, point, write(g2, point)
    top = 0 if g2.encoding in _BIG_ENDIAN else len(model) - 1
    infinity = write(g2, None) or write(g2, ((0, 0), (0, 0)))
    found = [b"\xff" * len(model)]
    for data in (model, infinity, bytes(len(model))):
        found += flips(data, top)
    # Infinity with a stray bit in each coefficient; then small and unreduced coefficients.
    found += [flips(infinity, at)[1] for at in (1, len(model) - 2)]
    limit, small = 2 ** p.bit_length(), [*range(3), *range(p, p + 3)]
    xs = [*((a, b) for a in small for b in small), (x0 + p, x1), (x0, x1 + p), (x0 + limit, x1)]
    found += [write(g2, (x, y)) for x in xs if x[0] < 256 ** ((p.bit_length() + 7) // 8) and x[1] < limit]
    return list(dict.fromkeys(found))
