"""The group laws from the textbook, each in its own model, and an object's curve functions on integers."""

import ctypes
import json

from harness import fenced
from pmns.curves import Curve

OK, INFINITY, INVALID = range(3)


def _projective(pair, p):
    """A point of the projective line, normalised."""
    return (pair[0] * pow(pair[1], -1, p) % p, 1) if pair[1] % p else (1, 0)


class Oracle:
    """Edwards points live on P1 x P1, where Bernstein and Lange's two addition laws cover every case."""

    def __init__(self, curve):
        self.curve, self.p = curve, curve.p
        self.edwards = curve.form == "edwards"
        self.zero = ((0, 1), (1, 1)) if self.edwards else None

    def lift(self, point):
        return ((point[0], 1), (point[1], 1)) if self.edwards else point

    def affine(self, point):
        if not self.edwards:
            return point
        return (point[0][0], point[1][0]) if point[0][1] and point[1][1] else None

    def add(self, first, second):
        p, a, b = self.p, self.curve.a, self.curve.b
        if self.edwards:
            ((x1, z1), (y1, t1)), ((x2, z2), (y2, t2)) = first, second
            one, cross = z1 * z2 * t1 * t2, b * x1 * x2 * y1 * y2
            xs = [
                (x1 * y2 * z2 * t1 + x2 * y1 * z1 * t2, one + cross),
                (x1 * y1 * z2 * t2 + x2 * y2 * z1 * t1, a * x1 * x2 * t1 * t2 + y1 * y2 * z1 * z2),
            ]
            ys = [
                (y1 * y2 * z1 * z2 - a * x1 * x2 * t1 * t2, one - cross),
                (x1 * y1 * z2 * t2 - x2 * y2 * z1 * t1, x1 * y2 * z2 * t1 - x2 * y1 * z1 * t2),
            ]
            return tuple(_projective(next(v for v in laws if v[0] % p or v[1] % p), p) for laws in (xs, ys))
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and (y1 + y2) % p == 0:
            return None
        scale, a2, a4 = (b, a, 1) if self.curve.form == "montgomery" else (1, 0, a)
        rise, run = (3 * x1 * x1 + 2 * a2 * x1 + a4, 2 * scale * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x3 = (scale * slope * slope - a2 - x1 - x2) % p
        return x3, (slope * (x1 - x3) - y1) % p

    def multiply(self, k, point):
        total = self.zero
        for bit in f"{k:b}":
            total = self.add(total, total)
            total = self.add(total, self.lift(point)) if bit == "1" else total
        return self.affine(total)


class Api:
    def __init__(self, library):
        self.library, sizes = library, library.manifest["sizes"]
        self.size, self.scalar_size, self.packed = (
            sizes["bytes"],
            sizes["scalar_bytes"],
            sizes["compressed_bytes"],
        )
        self._functions = {}

    def encode(self, point):
        return b"".join(c.to_bytes(self.size, "big") for c in point or (0, 0))

    def scalar(self, k):
        return k.to_bytes(self.scalar_size, "big")

    def outcome(self, point):
        return INFINITY if point is None else OK, self.encode(point)

    @property
    def invalid(self):
        return INVALID, self.encode(None)

    def __call__(self, name, *inputs, size=None):
        out = ctypes.create_string_buffer(b"\xaa" * (size := size or 2 * self.size), size)
        function = self._functions.get(name) or self._functions.setdefault(name, self.library[name])
        return function(out, *inputs), out.raw

    def batch(self, scalars, points, name="scalarmult_batch"):
        """On buffers that end at an unmapped page."""
        count, size = len(points), 2 * self.size
        out, status = fenced(b"\xaa" * size * count), fenced(b"\xaa" * count)
        failures = self.library[name](out, status, fenced(b"".join(scalars)), fenced(b"".join(points)), count)
        assert failures == count - status.raw.count(OK)
        return [(status.raw[i], out[i * size : (i + 1) * size]) for i in range(count)]


def record(curve, /, **changes):
    """A curve in the std-curves schema."""

    def raw(values):
        return {name: {"raw": hex(value)} for name, value in values}

    return {
        "name": curve.name,
        "field": {"type": "Prime", "p": hex(curve.p), "bits": 1},
        "form": "TwistedEdwards" if curve.form == "edwards" else curve.form.title(),
        "params": raw(curve.constants.items()),
        "generator": raw(zip("xy", curve.generator, strict=True)),
        "order": hex(curve.order),
        "cofactor": hex(curve.cofactor),
    } | changes


def write_curve(directory, curve, **changes):
    (path := directory / "curve.json").write_text(json.dumps(record(curve, **changes)))
    return str(path)


def write_record(directory, form, p, coefficients, order, cofactor, generator):
    """The same from the numbers, with the schema's name for the form."""
    model = form.lower().removeprefix("twisted")
    return write_curve(
        directory, Curve("tiny", model, p, *coefficients.values(), order, cofactor, generator, "", None)
    )
