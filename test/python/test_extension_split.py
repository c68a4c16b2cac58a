"""Extension fields that are held as coefficients in a system for GF(p), against FLINT."""

import itertools
import random
from dataclasses import replace

import extension_oracle as oracle
import flint
import pytest
from extension_oracle import BABY_BEAR, GOLDILOCKS, PRODUCTS, both
from harness import BYTES, HOST_TARGETS, NATIVE, build_and_load, compile_only, load, run_cli, swept
from pmns.compiler import abreast
from pmns.compiler.cost import Pricer
from pmns.curves import parse_modulus
from pmns.library import power, power_plans
from pmns.representations import binomials
from pmns.trace import Element, kernel, repeat

sweep = pytest.mark.sweep
MERSENNE, BLS = 2**127 - 1, parse_modulus("BLS12-381")
# Each has binomials of the degrees 2 to 6 and 12. The first is just past one word, and the second fills two.
ABOVE_2_64, BELOW_2_128 = (
    next(p for p in itertools.count(start, step) if p % 60 == 1 and flint.fmpz(p).is_prime())
    for start, step in ((2**64, 1), (2**128, -1))
)


@pytest.fixture
def rng():
    return random.Random(14)


def large_nonresidue(p, m):
    primes = binomials.prime_factors(m)
    return next(b for b in itertools.count(p // 3) if all(pow(b, (p - 1) // r, p) != 1 for r in primes))


def products(p, m, representation, karatsuba, large, target, marks=()):
    name = f"{p.bit_length()}^{m}-{representation}-{'karatsuba' if karatsuba else 'schoolbook'}"
    return pytest.param(
        p, m, representation, karatsuba, large, target, marks=marks, id=f"{name}{'-large' * large}-{target}"
    )


@pytest.mark.parametrize(
    ("p", "m", "representation", "karatsuba", "large", "target"),
    [
        products(BELOW_2_128, 2, "mont", 2, True, "native"),
        products(BELOW_2_128, 3, "pmns", 2, False, "native"),
        products(ABOVE_2_64, 4, "rns", 0, False, "native"),
        products(ABOVE_2_64, 5, "mont", 0, True, "x86-64"),
        products(MERSENNE, 6, "solinas", 2, False, "native"),
        *(
            products(p, m, representation, karatsuba, (m + karatsuba // 2 + i) % 2 == 1, target, sweep)
            for m in (2, 3, 4, 5, 6, 12)
            for representation in ("mont", "solinas", "pmns", "rns")
            for karatsuba in (0, 2)
            for p in [BELOW_2_128]
            for i, target in enumerate(
                each for each in HOST_TARGETS if each in ("avx2", "avx512-ifma", "aarch64")
            )
        ),
    ],
)
def test_products(p, m, representation, karatsuba, large, target, rng, monkeypatch, tmp_path):
    """`pmns check` adds operands whose stored words are extreme."""
    monkeypatch.setattr(Pricer, "cheapest", lambda _, variant, *rest: replace(variant, karatsuba=karatsuba))
    options = {"representation": representation, "nonresidue": large_nonresidue(p, m) if large else None}
    built, library = build_and_load(PRODUCTS, (), target, field=p, degree=m, **options)
    for f in both(library):
        oracle.check_ring(f, rng)
    built.write(tmp_path)
    run_cli("check", tmp_path)


@pytest.mark.parametrize(
    ("p", "m", "representation"),
    [
        (MERSENNE, 2, "auto"),
        (GOLDILOCKS, 3, "mont"),
        *swept((BLS, 2, "auto"), (BABY_BEAR, 4, "pmns"), (2**255 - 19, 12, "auto")),
        *swept(
            *(
                (BELOW_2_128, m, representation)
                for m in (2, 3, 4, 5, 6, 12)
                for representation in ("mont", "pmns", "rns")
            )
        ),
    ],
)
def test_whole_interface(p, m, representation, rng):
    oracle.check_interface(load(oracle.INTERFACE, field=p, degree=m, representation=representation), rng)


@pytest.mark.parametrize(
    ("p", "m"),
    [
        (BABY_BEAR, 2),
        (61, 4),
        (61, 5),
        (7, 6),
        *swept((241, 8), (19, 9), (11, 10), (23, 11), (37, 12)),
    ],
)
def test_inverses_and_roots_in_every_subfield(p, m, rng):
    """A root takes another way wherever a part over a subfield is 0, which small primes make common."""
    library = load(BYTES | {"inv", "sqrt"}, field=p, degree=m, representation="mont", target="x86-64")
    f, _ = both(library)
    sparse = [
        f.field([rng.randrange(p) * (i % step == start) for i in range(m)])
        for step in range(1, m + 1)
        for start in range(step)
        for _ in range(6)
    ]
    values = [*f.samples(rng, 100), *sparse]
    oracle.check_inverses(f, values)
    oracle.check_roots(f, values + [x * x for x in values])


@pytest.mark.parametrize(("p", "m"), [(3, 2), *swept((7, 3), (5, 4))])
def test_a_tiny_field_exhaustively(p, m):
    functions = BYTES | {"inv", "sqrt", "pow"}
    for f in both(load(functions, field=p, degree=m, representation="mont", pow_method="frobenius")):
        every = [f.field(list(c)) for c in itertools.product(range(p), repeat=m)]
        oracle.check_inverses(f, every)
        oracle.check_roots(f, every)
        for xs in f.chunks(every[:24]):
            for e in (*range(2 * p**m), *range(65500, 65536)):
                assert f.power("pow", f.put(xs), [e] * f.count, 2) == [x**e if e else f.field(1) for x in xs]


@pytest.mark.parametrize(
    ("p", "method"),
    [
        (257, "right-to-left"),
        *itertools.product((ABOVE_2_64, BELOW_2_128), power_plans.METHODS),
    ],
)
def test_digits_at_their_carries(p, method, rng):
    """Carries are nearest to their bound if p is just above a power of 2, and digits if it is just below."""
    f, _ = both(
        load(BYTES | {"pow"}, field=p, degree=2, representation="mont", pow_method=method, target="x86-64")
    )
    x, length = f.samples(rng, 1)[-1] + f.field([1, 1]), 4 * f.width + 1
    tops = [256**n for n in range(length + 1)]
    near = [top // multiple * multiple for top in tops for multiple in (1, p, p**2 - 1, p**2)]
    for e in {e + offset for e in near for offset in (-1, 0, 1) if 0 < e + offset < tops[-1]}:
        for base in (x, f.field(0)):
            assert f.power("pow", f.put([base]), [e], length) == [base**e], e


def test_public_powers_use_the_frobenius_map(rng):
    p = ABOVE_2_64
    exponents = p, p**2 + 3 * p + 1, (p**3 - 1) // 2, 3**120

    @kernel
    def powers(x: Element) -> tuple[Element, Element, Element, Element]:
        return tuple(power(x, e) for e in exponents)

    @kernel
    def conjugate(x: Element) -> Element:
        return power(x, p)

    built = compile_only(
        BYTES | {"powers", "conjugate"},
        field=p,
        degree=3,
        kernels=[powers, conjugate],
        representation="mont",
        target="x86-64",
    )
    assert "fp_conjugate: (0) from (x) in 1 Frobenius maps" in built.summary.replace(built.name, "fp", 9)
    for x in (f := both(built.load())[0]).samples(rng, 3):
        f.powers(*(results := [f.new() for _ in exponents]), f.put([x]))
        assert [f.get(each)[0] for each in results] == [x**e for e in exponents]


@kernel
def rounds(a: Element, b: Element) -> tuple[Element, Element]:
    return repeat(8, lambda _, pair: (pair[0] * pair[1] + 1, pair[1] ** 2 - pair[0]), (a, b))


@pytest.mark.skipif("avx2" not in NATIVE, reason="needs vectors")
def test_the_coefficients_of_one_input_go_side_by_side(monkeypatch, rng, tmp_path):
    monkeypatch.setattr(abreast, "MARGIN", 1000)
    options = {"field": BELOW_2_128, "degree": 3, "kernels": [rounds], "representation": "mont"}
    built, library = build_and_load(BYTES | {"rounds"}, (), "avx2", **options)
    assert built.manifest["paths"][0]["abreast"]["functions"] == ["rounds"]
    f, _ = both(library)
    values = f.samples(rng, 8)
    for x, y in zip(values, reversed(values), strict=True):
        f.rounds(a := f.put([x]), b := f.put([y]), a, b)
        for _ in range(8):
            x, y = x * y + 1, y * y - x
        assert (f.get(a), f.get(b)) == ([x], [y])
    built.write(tmp_path)
    run_cli("check", tmp_path)
