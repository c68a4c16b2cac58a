"""Towers in the tracer, against FLINT's arithmetic in one polynomial ring."""

from dataclasses import replace
from random import Random

import pytest
from flint import fmpz_mod_poly_ctx, fq_default_ctx
from harness import compile_only, grid, load, samples
from pmns import InputError
from pmns.compiler.cost import Pricer
from pmns.curves import parse_modulus
from pmns.trace import Field, Kernel, Tower, function, repeat, select

P = 10647363907  # 1 + u is neither a square nor a cube, so w^6 = 1 + u is a root of (w^6 - 1)^2 + 1.
ORACLE = fq_default_ctx(modulus=fmpz_mod_poly_ctx(P)([2, 0, 0, 0, 0, 0, -2, 0, 0, 0, 0, 0, 1]))
W = ORACLE.gen()
U = W**6 - 1
BASIS = [W ** (i + 2 * j) * U**k for i in range(2) for j in range(3) for k in range(2)]


def fp12(fp2):
    return Tower(Tower(fp2, 3, (1, 1)), 2, (0, 1))


def from_flat(coefficients):
    return sum((c * each for c, each in zip(coefficients, BASIS, strict=True)), ORACLE(0))


@function
def times(a, b):
    return a * b


def traced(tower, a, b):
    c = b.flat()[0]
    sparse = tower.of(((c, 0, 0), (0, b.coefficients()[1].coefficients()[1])))
    return (
        times(a, b) - 3,
        a**2 + c * b,
        7 - a * sparse,
        a / b,
        a.frobenius() + b.frobenius(2) * tower.of((0, 1)) - a.frobenius(9),
        repeat(3, lambda _, x: times(x, a), tower.of(1)),
        select(a.equals(b), tower.of(5), -b),
    )


def expected(a, b):
    x, y = from_flat(a), from_flat(b)
    sparse = from_flat([c if i in (0, 8, 9) else 0 for i, c in enumerate(b)])
    return [
        x * y - 3,
        x**2 + b[0] * y,
        7 - x * sparse,
        y if y.is_zero() else x / y,
        x**P + y ** (P**2) * W - x ** (P**9),
        x**3,
        ORACLE(5) if x == y else -y,
    ]


def elements(count):
    return tuple((str(i), None) for i in range(count))


FP2 = {"tower": Tower(Field(P), 2, -1), "field": Field(P, 2, -1)}


@pytest.mark.parametrize(
    ("fp2", "karatsuba"),
    grid(FP2, [2, 6, 12, 0], sweep=lambda *row: row in (("tower", 12), ("tower", 0), ("field", 6))),
)
def test_arithmetic(monkeypatch, fp2, karatsuba):
    monkeypatch.setattr(Pricer, "cheapest", lambda _, variant, *rest: replace(variant, karatsuba=karatsuba))
    tower = fp12(FP2[fp2])

    def body(*values):
        results = traced(tower, tower.from_flat(values[:12]), tower.from_flat(values[12:]))
        return tuple(part for result in results for part in result.flat())

    kernel = Kernel("tower", elements(24), elements(7 * 12), body, "")
    run = load(
        ["tower", "from_bytes", "to_bytes"], field=P, kernels=[kernel], target="x86-64", representation="mont"
    ).function("tower")
    rng = Random(14)
    pairs = [(samples(rng, P, 12), samples(rng, P, 12)) for _ in range(8)]
    for a, b in [*pairs, ([P - 1] * 12, [P - 1] * 12), (pairs[0][0], [0] * 12)]:
        flat = run(*a, *b)
        assert [from_flat(flat[i : i + 12]) for i in range(0, len(flat), 12)] == expected(a, b)


@pytest.mark.parametrize(
    ("representation", "target", "karatsuba"), [("auto", "avx2", True), ("rns", "avx512-ifma", False)]
)
def test_the_cheaper_method_is_chosen_with_one_reduction_for_each_coefficient(
    representation, target, karatsuba
):
    tower = fp12(Field(parse_modulus("BLS12-381"), 2, -1))

    def body(*values):
        return (tower.from_flat(values[:12]) * tower.from_flat(values[12:])).flat()

    kernel = Kernel("product", elements(24), elements(12), body, "")
    built = compile_only(
        {"product"}, field="BLS12-381", kernels=[kernel], representation=representation, target=target
    )
    single, batch = (built.manifest["paths"][0][lanes]["kernels"]["product"] for lanes in ("x1", "x8"))
    assert (single["products"] == 54) == karatsuba
    assert single["product_reductions"] == batch["product_reductions"] == 12


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tower(Field(P), 2, 4), "4 is a square in GF"),
        (lambda: Tower(Field(P, 2, -1), 3, 8), "8 is a cube in GF"),
        (lambda: Tower(Tower(Field(P), 2, -1), 2, (0, 2)), r"\(0, 2\) is a square"),
        (lambda: Tower(Field(5), 3, 2), "2 is a cube"),
        (lambda: Tower(Field(P), 6, 2), "degree 2 or 3, not 6"),
        (lambda: Tower(Field(P, 2, -1), 3, ([1], 1)), "must be an int, or a tuple"),
        (lambda: fp12(Field(P, 2, -1)).of(Tower(Field(P), 2, -1).of(1)), "lacks that level"),
        (lambda: Tower(P, 2, -1), "on a Field or a Tower, not on int"),
        (lambda: Tower(Field(P), 2, (1, 1)), "2 coefficients are too many for degree 1"),
        (lambda: fp12(Field(P, 2, -1)).from_flat([1] * 6), "has 12 coefficients, not 6"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(InputError, match=message):
        make()
