"""Full 64-bit words: reductions by the prime's form, and lazy ops, on operands at the edge of every bound."""

import ctypes
import itertools
from random import Random

import pytest
from flint import fmpz, fmpz_mod_ctx
from harness import NATIVE, RING, compile_only, swept
from pmns.abi.manifest import Manifest
from pmns.check.directory import check_object
from pmns.check.storage import Storage
from pmns.curves import parse_modulus
from pmns.representations import mont, solinas
from pmns.trace import Element, kernel, repeat

NAMED = ["2^255 - 19", "secp256k1", "P-384", "P-521", "Curve448"]
UNUSED = [
    "2^61 - 1",
    "2^64 - 2^32 + 1",
    "2^130 - 5",
    "2^192 - 2^64 - 1",
    "2^224 - 2^96 + 1",
    "2^254 - 245",
    "2^256 - 189",
    "2^640 - 305",
]
SCALAR_TARGETS = NATIVE[:2]


def longest_c(bits):
    """The prime 2^bits - c with the largest c that is accepted."""
    start = 2**bits - 2 ** (bits // 2 + 1) + 1
    return next(p for p in itertools.count(start, 2) if fmpz(p).is_probable_prime())


def stress(a, b):
    """Sums that may be left lazy, of operands and of products, which have other bounds."""
    ab, bb = a * b, b**2
    return (
        (a + b) ** 2,
        (ab + bb) * (ab - bb),
        (2 * ab) * (3 * bb - a) - (a - b) * (2 * b),
        ((a + b) - ab) * (ab + ab + bb),
        121665 * (a + b) - (2**31 - 1) * ab,
        (-7 * (ab + bb)) * (5 * ab - 4 * bb - bb),
        (ab * ab) ** 2 * bb,
    )


def check(system, target):
    """Part of the formula is also in a long loop, where short products are inlined."""

    def again(pair):
        return stress(*pair)[1:3]

    @kernel
    def formula(a: Element, b: Element) -> tuple[(Element,) * 9]:
        return *stress(a, b), *repeat(32, lambda _, pair: again(pair), (a, b))

    built = compile_only(
        RING | {"formula"}, field=system.p, kernels=[formula], pinned=system, target=target, name="f"
    )
    report = check_object(Manifest.from_json(built.manifest), built.files["f.o"])
    assert not [row for row in report.rows if row.result == "FAIL"]

    form, rng, library = system.form(), Random(1), built.load()
    storage, size = Storage(system, 1, 1, False), 8 * system.n
    corners = form.corners()
    for pair in [
        *itertools.product(corners, corners),
        *((form.extreme(rng), form.extreme(rng)) for _ in range(60)),
    ]:
        results = [ctypes.create_string_buffer(size) for _ in range(9)]
        library["formula"](*results, *(storage.write([words]) for words in pair))
        a, b = (fmpz_mod_ctx(system.p)(*form.coefficients(words)) for words in pair)
        looped = (a, b)
        for _ in range(32):
            looped = again(looped)
        got = [form.coefficients(*storage.read(each.raw)) for each in results]
        assert got == [[int(each)] for each in (*stress(a, b), *looped)], pair


def by_form(p):
    (system,) = solinas.candidates(p, 64)
    return system


@pytest.mark.parametrize("name", [*NAMED, *UNUSED, *swept("2^127 - 1", "2^322 - 2^161 - 1", "2^511 - 187")])
def test_primes_of_each_shape(name):
    check(by_form(parse_modulus(name)), SCALAR_TARGETS[-1])


@pytest.mark.parametrize("name", ["2^255 - 19", "P-384"])
def test_with_one_carry_chain(name):
    check(by_form(parse_modulus(name)), SCALAR_TARGETS[0])


@pytest.mark.parametrize("bits", [191, 256, 265])
def test_the_longest_c(bits):
    check(by_form(longest_c(bits)), SCALAR_TARGETS[-1])
    assert not solinas.candidates(longest_c(bits) - 2 ** (bits // 2 + 1), 64)


@pytest.mark.sweep
@pytest.mark.parametrize("target", SCALAR_TARGETS)
@pytest.mark.parametrize("bits", [*range(62, 600, 13), 128, 320, 384, 448, 512, 576])
def test_every_size(bits, target):
    nearest = next(p for p in itertools.count(2**bits - 1, -2) if fmpz(p).is_probable_prime())
    for p in (nearest, longest_c(bits)):
        for system in (*solinas.candidates(p, 64), *mont.candidates(p, 64)):
            check(system, target)


@pytest.mark.parametrize("name", ["P-256", "brainpoolP384r1", "JubJub", "BN254", "BLS12-381"])
def test_montgomerys_lazy_ops(name):
    check(mont.candidates(parse_modulus(name), 64)[0], SCALAR_TARGETS[-1])
