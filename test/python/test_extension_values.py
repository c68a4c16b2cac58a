"""Compiled extension fields against FLINT."""

import itertools
import random
import subprocess
from pathlib import Path

import extension_oracle as oracle
import harness
import pmns
import pytest
from extension_oracle import BABY_BEAR, GOLDILOCKS, LARGE, PRODUCTS, SMALL, both
from harness import BYTES, HOST_TARGETS, RING, ROOT, load, swept
from pmns.library import invert, power, power_plans
from pmns.representations import binomials
from pmns.representations.paff import PAFF
from pmns.trace import Element, kernel

sweep = pytest.mark.sweep
EXAMPLE = ROOT / "examples/extension-field"
TABLE_1_DEGREES = (4, 6, 8, 16, 32, 64, 128)
# The largest primes, of those that are 1 modulo 12, on either side of each multiplier's limits.
BELOW_2_32, ABOVE_2_32, BELOW_2_50, ABOVE_2_50, BELOW_2_64 = (
    next(p for p in itertools.count(start, step) if p % 12 == 1 and binomials.fmpz(p).is_prime())
    for start, step in ((2**32, -1), (2**32, 1), (2**50, -1), (2**50, 1), (2**64, -1))
)


@pytest.fixture
def rng():
    return random.Random(5)


@pytest.mark.parametrize("p", [LARGE, SMALL])
@pytest.mark.parametrize("m", TABLE_1_DEGREES)
def test_products_of_table_1(p, m, rng):
    for f in both(load(PRODUCTS, field=p, degree=m)):
        oracle.check_ring(f, rng)


@pytest.mark.parametrize(("p", "m"), [(LARGE, 6), (LARGE, 32), (GOLDILOCKS, 2), (BELOW_2_50, 3), (13, 4)])
def test_whole_interface(p, m, rng):
    oracle.check_interface(load(oracle.INTERFACE, field=p, degree=m), rng, brief=m > 16)


@sweep
@pytest.mark.parametrize("p", [LARGE, SMALL])
@pytest.mark.parametrize("m", TABLE_1_DEGREES)
def test_whole_interface_of_table_1(p, m, rng):
    oracle.check_interface(load(field=p, degree=m), rng, brief=m > 16)


@sweep
@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize(
    ("p", "m"),
    [
        (3, 2),
        (257, 16),
        (1033, 6),
        (BABY_BEAR, 5),
        (BELOW_2_32, 18),
        (ABOVE_2_32, 4),
        (BELOW_2_50, 9),
        (BELOW_2_64, 12),
    ],
)
def test_whole_interface_on_every_target(p, m, target, rng):
    oracle.check_interface(load(field=p, degree=m, target=target), rng)


@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize(("p", "m"), [(BELOW_2_32, 18), (SMALL, 4)])
def test_products_on_every_target(p, m, target, rng):
    for f in both(load(PRODUCTS, field=p, degree=m, target=target)):
        oracle.check_ring(f, rng)


@pytest.mark.parametrize(
    ("p", "m"),
    [
        (ABOVE_2_32, 12),
        (BELOW_2_50, 27),
        (ABOVE_2_50, 3),
        (BELOW_2_64, 9),
        (GOLDILOCKS, 5),
        *swept((GOLDILOCKS, 64), (BELOW_2_64, 128), (BELOW_2_50, 108)),
    ],
)
def test_products_at_the_limits_of_a_word(p, m, rng):
    for f in both(load(PRODUCTS, field=p, degree=m)):
        oracle.check_ring(f, rng)


def test_a_large_nonresidue(rng):
    b = next(b for b in range(LARGE - 1, 0, -1) if pow(b, LARGE // 2, LARGE) != 1)
    for f in both(load(PRODUCTS, field=LARGE, degree=8, nonresidue=b)):
        oracle.check_ring(f, rng)


@pytest.mark.parametrize("place", ["end", "socle"])
@pytest.mark.parametrize(("p", "word"), [(BELOW_2_32, 32), (LARGE, 52), (BELOW_2_64, 64)])
def test_both_placements_of_the_reduction(p, word, place, rng):
    system = PAFF(p, 6, binomials.nonresidue(p, 6), word, 2, place).checked()
    for f in both(load(PRODUCTS, field=p, degree=6, pinned=system)):
        oracle.check_ring(f, rng)


@pytest.mark.parametrize(("p", "m"), [(3, 2), *swept((7, 3), (5, 4))])
def test_a_tiny_field_exhaustively(p, m):
    library = load(oracle.INTERFACE, field=p, degree=m)
    for f in both(library):
        every = [f.field(list(c)) for c in itertools.product(range(p), repeat=m)]
        held = [(xs, f.put(xs)) for xs in f.chunks(every)]
        result = f.new()
        for y in every if f.count == 8 or len(every) < 100 else every[::17]:
            other = f.put([y] * f.count)
            for xs, element in held:
                f.mul(result, element, other)
                assert f.get(result) == [x * y for x in xs]
        oracle.check_inverses(f, every)
        oracle.check_roots(f, every)
        for xs, element in held:
            assert f.apply("frobenius", xs) == [x**p for x in xs]
            for e in range(2 * p**m) if len(every) < 100 else (0, p**m - 1, p**m, 65535):
                assert f.power("pow", element, [e] * f.count, 2) == [x**e if e else f.field(1) for x in xs]


@pytest.mark.parametrize("method", power_plans.METHODS)
def test_every_method_of_exponentiation(method, rng):
    library = load(BYTES | {"pow", "pow_vartime"}, field=SMALL, degree=4, pow_method=method)
    assert library.manifest["powers"]["pow"]["method"] == method
    for f in both(library):
        oracle.check_powers(f, rng, ("pow", "pow_vartime"))


@pytest.mark.parametrize("p", [3, BABY_BEAR, BELOW_2_32, BELOW_2_50, BELOW_2_64])
def test_a_prime_field(p, rng):
    for f in harness.both(load(RING | {"inv"}, field=p, representation="paff")):
        for chunk in f.chunks(
            zip([p - 1, *harness.samples(rng, p, 40)], [p - 1, *harness.samples(rng, p, 40)], strict=True)
        ):
            xs, ys = zip(*chunk, strict=True)
            assert f.apply("mul", xs, ys) == [x * y % p for x, y in chunk]
            assert f.apply("sub", xs, ys) == [(x - y) % p for x, y in chunk]
            assert f.apply("inv", xs) == [pow(x, p - 2, p) for x in xs]


def _strain(a, b, c):
    """Signed sums of products, long sums, and constants small and large."""
    wide = a * b - 7 * (b * c) - c * c + 3 * (a * c)
    tall = 8 * (8 * (8 * (a - b) - c) + wide)
    return wide * tall + 123456789 * c - 5, (a + b + c + a) * (b + b + c + a) - tall


@pytest.mark.parametrize(
    ("p", "m", "target"),
    [
        (LARGE, 32, "native"),
        (BELOW_2_32, 3, "avx2"),
        (BELOW_2_50, 4, "native"),
        (BELOW_2_64, 2, "native"),
        (13, 4, "avx2"),
    ],
)
def test_a_kernel_that_strains_the_budget(p, m, target, rng):
    long = 3**200

    @kernel
    def strain(a: Element, b: Element, c: Element) -> tuple[Element, Element, Element]:
        return *_strain(a, b, c), power(a, long) * invert(b).frobenius(m - 1)

    for f in both(load(BYTES | {"strain"}, field=p, degree=m, kernels=[strain], target=target)):
        values = f.samples(rng, 3)
        triples = [*itertools.product(values[:2], repeat=3), *(rng.choices(values, k=3) for _ in range(16))]
        for chunk in f.chunks(triples):
            results = [f.new() for _ in range(3)]
            f.strain(*results, *map(f.put, zip(*chunk, strict=True)))
            want = [
                (*_strain(a, b, c), a**long * (b if b.is_zero() else 1 / b).frobenius(m - 1))
                for a, b, c in chunk
            ]
            assert list(zip(*map(f.get, results), strict=True)) == want


def test_the_example_doubles_on_its_curve(tmp_path: Path):
    formula = EXAMPLE / "weierstrass_double.txt"
    pmns.compile([formula], field=GOLDILOCKS, degree=5, name="gf", target="native").write(tmp_path)
    program = tmp_path / "double"
    subprocess.run(
        ["cc", "-Wall", "-Werror", f"-I{tmp_path}", EXAMPLE / "main.c", tmp_path / "gf.o", "-o", program],
        check=True,
    )
    printed, verdict = subprocess.check_output([program], text=True).splitlines()

    field = oracle.flint_field(GOLDILOCKS, 5, binomials.nonresidue(GOLDILOCKS, 5))
    x = next(
        x for x in (field([c, 1]) for c in itertools.count(1)) if (x**3 - 3 * x + field.gen()).is_square()
    )
    for _ in range(100):
        x = (3 * x * x - 3) ** 2 / (4 * (x**3 - 3 * x + field.gen())) - 2 * x
    assert [int(word, 16) for word in printed.split()[-5:]] == x.to_list()
    assert verdict == "on the curve"


def _primes_of(bits):
    """The least and the largest of that length that are 1 modulo 4."""
    ends = range(2 ** (bits - 1) + 1, 2**bits, 4), range(2**bits - 3, 2 ** (bits - 1), -4)
    return [next(p for p in end if binomials.fmpz(p).is_prime()) for end in ends]


def check_largest_words(p, m, target, rng):
    """Writes lazy elements as large as the manifest allows, which no short chain of calls would reach."""

    @kernel
    def strain(a: Element, b: Element, c: Element) -> tuple[Element, Element, Element]:
        return *_strain(a, b, c), (a * b).frobenius().times_base(a + a + b + c)

    library = load(BYTES | {"strain"}, field=p, degree=m, kernels=[strain], target=target)
    for f in both(library):
        path = library.manifest["paths"][0][f"x{f.count}"]
        top, size = (
            int(path["parameters"]["reduced_below"]) - 1,
            16 if path["parameters"]["word"] == 64 else 8,
        )
        patterns = [[top] * m, [0] * m]
        if f.count == 1:
            patterns += [
                [top * ((i // run + k) % 2) for i in range(m)] for run in (m // 2, m // 4) for k in (0, 1)
            ]
            patterns += [[top - rng.randrange(3) for _ in range(m)]]
        for triple in itertools.product(patterns, repeat=3):
            operands, results = [f.new() for _ in triple], [f.new() for _ in range(3)]
            for element, words in zip(operands, triple, strict=True):
                element.raw = (b"".join(word.to_bytes(size, "little") for word in words) * f.size)[: f.size]
            f.strain(*results, *operands)
            a, b, c = map(f.field, triple)
            want = *_strain(a, b, c), (a * b).frobenius() * int((a + a + b + c).to_list()[0])
            assert [f.get(result) for result in results] == [[value] * f.count for value in want]


@pytest.mark.parametrize(
    ("bits", "m", "target"),
    [
        (24, 4, "avx2"),
        (26, 4, "avx2"),
        (32, 8, "avx2"),
        (32, 32, "native"),
        (46, 4, "native"),
        (58, 4, "native"),
    ],
)
def test_the_largest_words_that_the_bounds_allow(bits, m, target, rng):
    for p in _primes_of(bits):
        check_largest_words(p, m, target, rng)


@sweep
@pytest.mark.parametrize(
    ("bits", "m", "target"),
    [
        (bits, m, target)
        for target, m, most in (
            ("avx2", 4, 64),
            ("avx2", 32, 32),
            ("avx512-ifma", 4, 50),
            ("avx512-ifma", 32, 50),
        )
        for bits in range(5, most + 1)
    ],
)
def test_the_largest_words_for_every_length_of_p(bits, m, target, rng):
    check_largest_words(_primes_of(bits)[bits % 2], m, target, rng)


@sweep
@pytest.mark.parametrize("target", ["avx2", "avx512-ifma"])
@pytest.mark.parametrize("bits", range(5, 65))
def test_digits_for_every_length_of_p(bits, target, rng):
    for f in both(load(BYTES | {"pow"}, field=_primes_of(bits)[0], degree=4, target=target)):
        oracle.check_powers(f, rng)
