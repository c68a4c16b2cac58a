"""A twist's group law and compressed forms in plain integers, and an object's functions for G2."""

from curve_oracle import Api


class TwistOracle:
    """An element of GF(p)[u]/(u^2 - beta) is a pair, a point is a pair of those, and None is infinity."""

    def __init__(self, p, beta, b):
        self.p, self.beta, self.b = p, beta, tuple(b)

    def times(self, a, b):
        return (a[0] * b[0] + self.beta * a[1] * b[1]) % self.p, (a[0] * b[1] + a[1] * b[0]) % self.p

    def over(self, a, b):
        scale = pow(b[0] ** 2 - self.beta * b[1] ** 2, -1, self.p)
        return self.times(a, (b[0] * scale, -b[1] * scale))

    def minus(self, a, *others):
        return tuple((a[i] - sum(other[i] for other in others)) % self.p for i in (0, 1))

    def y_squared(self, x):
        return self.minus(self.times(x, self.times(x, x)), self.minus((0, 0), self.b))

    def contains(self, point):
        return point is None or self.times(point[1], point[1]) == self.y_squared(point[0])

    def points(self):
        """All the affine ones."""
        elements = [(c0, c1) for c0 in range(self.p) for c1 in range(self.p)]
        roots = {}
        for y in elements:
            roots.setdefault(self.times(y, y), []).append(y)
        return [(x, y) for x in elements for y in roots.get(self.y_squared(x), ())]

    def negate(self, point):
        return point and (point[0], self.minus((0, 0), point[1]))

    def add(self, first, second):
        if first is None or second is None:
            return first or second
        if first == self.negate(second):
            return None
        (x1, y1), (x2, y2) = first, second
        if x1 == x2:
            slope = self.over(self.times((3, 0), self.times(x1, x1)), self.times((2, 0), y1))
        else:
            slope = self.over(self.minus(y2, y1), self.minus(x2, x1))
        x3 = self.minus(self.times(slope, slope), x1, x2)
        return x3, self.minus(self.times(slope, self.minus(x1, x3)), y1)

    def multiply(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def compress(self, encoding, point):
        """None if the encoding has no string for the point."""
        bits = self.p.bit_length()
        size = (bits + 7) // 8
        (x0, x1), (y0, y1) = point or ((0, 0), (0, 0))
        larger = (y1, y0) > (-y1 % self.p, -y0 % self.p)
        odd = y0 % 2 if y0 else y1 % 2
        if encoding == "sec1":
            return point and bytes([2 + odd]) + x1.to_bytes(size, "big") + x0.to_bytes(size, "big")
        if encoding == "zcash-bls":
            data = bytearray(x1.to_bytes(size, "big") + x0.to_bytes(size, "big"))
            data[0] |= 0x80 | 0x20 * larger if point else 0xC0
        elif encoding == "arkworks":
            data = bytearray(x0.to_bytes(size, "little") + x1.to_bytes((bits + 9) // 8, "little"))
            data[-1] |= 0x80 * larger if point else 0x40
        else:
            data = bytearray(x0.to_bytes(size, "little") + x1.to_bytes((bits + 8) // 8, "little"))
            data[-1] |= 0x80 * odd
        return bytes(data)


class _Prefixed:
    def __init__(self, library):
        self._library, self.manifest = library, library.manifest

    def __getitem__(self, name):
        return self._library[f"g2_{name}"]


class G2Api(Api):
    """`size` is that of a whole coordinate."""

    def __init__(self, library):
        super().__init__(_Prefixed(library))
        self.width, self.size, self.packed = self.size, 2 * self.size, self.packed + self.size

    def encode(self, point):
        return b"".join(c.to_bytes(self.width, "big") for pair in point or [(0, 0)] * 2 for c in pair)
