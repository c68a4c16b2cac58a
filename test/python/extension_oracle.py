"""Compiled extension fields beside FLINT's, on lists of coefficients."""

import ctypes
from functools import cache

import flint
from harness import Lanes, fenced, mask, samples

LARGE, SMALL, GOLDILOCKS, BABY_BEAR = 4086122041, 637116481, 2**64 - 2**32 + 1, 15 * 2**27 + 1
PRODUCTS = frozenset({"from_bytes", "to_bytes", "add", "sub", "neg", "mul", "sqr", "frobenius"})
INTERFACE = PRODUCTS | {
    *("equal", "is_zero", "select", "inv", "batch_inv", "sqrt"),
    *("pow", "pow_vartime", "pow_prepare", "pow_fixed"),
}


@cache
def flint_field(p, m, b):
    return flint.fq_default_ctx(
        modulus=flint.fmpz_mod_poly_ctx(p)([-b, *[0] * (m - 1), 1]), fq_type="FQ_NMOD" if p < 2**64 else "FQ"
    )


class Extension(Lanes):
    """The one-lane or eight-lane functions of a library, on FLINT's elements."""

    def __init__(self, library, count):
        super().__init__(library, count)
        self.m = library.manifest["degree"]
        self.field = flint_field(self.p, self.m, int(library.manifest["nonresidue"]))
        self.step = self.width // self.m

    def encode(self, values):
        lists = (value if isinstance(value, list) else value.to_list() for value in values)
        return fenced(
            b"".join(int(c).to_bytes(self.step, "big") for coefficients in lists for c in coefficients)
        )

    def get(self, element):
        out = fenced(bytes(self.count * self.width))
        self.to_bytes(out, element)
        words = [int.from_bytes(out[i : i + self.step], "big") for i in range(0, len(out), self.step)]
        assert max(words) < self.p
        return [self.field(words[i : i + self.m]) for i in range(0, len(words), self.m)]

    def samples(self, rng, count):
        """The extremes first. Karatsuba's differences are largest where runs of 0 and p - 1 alternate."""
        p, m = self.p, self.m
        lists = [[p - 1] * m, [0] * m, [1], [0] * (m - 1) + [p - 1]]
        runs = [m >> k for k in (1, 2, 3) if m >> k]
        lists += [[(p - 1) * ((i // run + phase) % 2) for i in range(m)] for run in runs for phase in (0, 1)]
        return [self.field(c) for c in lists + [samples(rng, p, m) for _ in range(count)]]

    def power(self, name, source, exponents, length):
        result = self.new()
        encoded = b"".join(e.to_bytes(length, "big") for e in exponents)
        getattr(self, name)(result, source, fenced(encoded) if length else None, length)
        return self.get(result)


def both(library):
    return Extension(library, 1), Extension(library, 8)


def check_products(f, pairs):
    for chunk in f.chunks(pairs):
        xs, ys = zip(*chunk, strict=True)
        assert f.apply("mul", xs, ys) == [x * y for x, y in chunk]
        assert f.apply("add", xs, ys) == [x + y for x, y in chunk]
        assert f.apply("sub", xs, ys) == [x - y for x, y in chunk]


def check_ring(f, rng):
    values = f.samples(rng, 6)
    check_products(
        f, [(x, y) for x in values for y in (values[0], x, rng.choice(values), rng.choice(values))]
    )
    for xs in f.chunks(values):
        assert f.apply("sqr", xs) == [x * x for x in xs]
        assert f.apply("neg", xs) == [-x for x in xs]
        assert f.apply("frobenius", xs) == [x**f.p for x in xs]
    # In place, so that lazy results are operands again.
    xs, ys = (next(f.chunks(rng.sample(values[4:], len(values) - 4))) for _ in range(2))
    a, b = f.put(xs), f.put(ys)
    for _ in range(20):
        f.mul(a, a, b), f.sub(b, b, a), f.sqr(b, b), f.add(a, a, a)
        pairs = [(2 * x * y, (y - x * y) ** 2) for x, y in zip(xs, ys, strict=True)]
        xs, ys = map(list, zip(*pairs, strict=True))
    assert (f.get(a), f.get(b)) == (xs, ys)


def check_inverses(f, values):
    for xs in f.chunks(values):
        assert f.apply("inv", xs) == [x if x.is_zero() else x.inverse() for x in xs]


def check_roots(f, values):
    for xs in f.chunks(values):
        root = f.new()
        assert f.sqrt(root, f.put(xs)) == mask(not x.is_square() for x in xs)
        assert [r * r for r in f.get(root)] == [x if x.is_square() else f.field(0) for x in xs]


def check_powers(f, rng, names=("pow",), brief=False):
    q, width = f.p**f.m, f.width
    edges = [
        (q - 1, width),
        (q - 2, width),
        (256**width - 1, width),
        (0, 0),
        (0, width),
        (1, 1),
        (f.p, f.step),
    ]
    lengths = [width] if brief else [1, 2, 5, width, width + 1, 2 * width + 4]
    cases = edges[: 3 if brief else None] + [(rng.getrandbits(8 * n), n) for n in lengths]
    values = f.samples(rng, 8)
    for e, length in cases:
        exponents = [e, e, e] + [rng.getrandbits(8 * length) for _ in range(5)]
        dense = [f.field([rng.randrange(f.p) for _ in range(f.m)]), values[1], values[0], *values[-5:]]
        for chunk in f.chunks(list(zip(dense, exponents, strict=True))[: max(f.count, 2)]):
            xs, es = zip(*chunk, strict=True)
            want = [x**n if n else f.field(1) for x, n in chunk]
            for name in names:
                source = f.put(xs)
                if name == "pow_fixed":
                    source, base = f.new(f.library.manifest["sizes"]["pow_table"]), source
                    f.pow_prepare(source, base)
                assert f.power(name, source, es, length) == want, (name, e, length)


def check_encodings(f):
    for position in (0, f.m - 1):
        for bad in (f.p, 256**f.step - 1):
            wrong = [1] * position + [bad] + [1] * (f.m - 1 - position)
            element = f.new()
            assert f.from_bytes(element, f.encode([wrong] + [[1] * f.m] * (f.count - 1))) == 1
            assert f.get(element) == [f.field(0)] + [f.field([1] * f.m)] * (f.count - 1)


def check_comparisons(f, rng):
    values = f.samples(rng, 4)
    for xs in f.chunks(values):
        ys = [rng.choice([x, x + f.field([0] * (f.m - 1) + [1])]) for x in xs]
        a, b, chosen, bits = f.put(xs), f.put(ys), f.new(), rng.getrandbits(f.count)
        assert f.is_zero(a) == mask(x.is_zero() for x in xs)
        assert f.equal(a, b) == mask(x == y for x, y in zip(xs, ys, strict=True))
        f.select(chosen, a, b, bits)
        assert f.get(chosen) == [(ys if bits >> i & 1 else xs)[i] for i in range(f.count)]
    chunks = list(f.chunks(values * 3))
    batch = f.new(len(chunks))
    batch.raw = b"".join(f.put(xs).raw for xs in chunks)
    f.batch_inv(batch, batch, len(chunks))
    for i, xs in enumerate(chunks):
        got = f.get(ctypes.byref(batch, i * f.size))
        assert got == [x if x.is_zero() else x.inverse() for x in xs]


def check_interface(library, rng, brief=False):
    for f in both(library):
        check_ring(f, rng)
        check_encodings(f)
        check_comparisons(f, rng)
        check_inverses(f, f.samples(rng, 3))
        values = f.samples(rng, 2)[-2 if brief else 0 :]
        check_roots(f, values + [x * x for x in values])
        check_powers(f, rng, ("pow", "pow_vartime", "pow_fixed"), brief)
