"""Primes that fit a word: in 32-bit lanes, in 64-bit lanes, and as compact coefficients."""

import itertools
import platform
import struct
from random import Random

import bochs
import pytest
import qemu
from harness import HOST_TARGETS, RING, both, compile_only, load, swept
from pmns.representations.mont import Montgomery
from pmns.trace import Array, Element, Field, Secret, kernel, repeat, select
from vec_calls import Vectors

BABYBEAR, GOLDILOCKS = 15 * 2**27 + 1, 2**64 - 2**32 + 1
IN_HALF_A_WORD = (3, 3329, 2**30 - 35, 2**30 + 3, BABYBEAR, 2**31 - 1, 2**31 + 11, 2**32 - 5)
"""Each further spare bit lets more sums and products go uncorrected."""
IN_A_WORD = (2**32 + 15, 2**62 - 57, 2**63 - 25, 2**63 + 29, GOLDILOCKS, 2**64 - 59)
ARRAYS = {"vec_bytes", "vec_from_bytes", "vec_to_bytes"}


def formulas(a, b):
    """Lazy factors, sums and differences of products, and multiples."""
    c, d = a + b, a - b
    return c * d * c, a * a + b * b + a * b + c * d + d * d, 7 * (a * b) - c * c - 3 * a, -(c**7) + 5 * d


@kernel
def strain(a: Element, b: Element) -> tuple[Element, Element, Element, Element]:
    return formulas(a, b)


def extreme_pairs(p, radix):
    """Elements that are extreme as they are held, and as integers."""
    edges = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1, 1 << p.bit_length() - 1, 2**32 - 1, 2**32]
    values = sorted({edge * factor % p for edge in edges for factor in (1, pow(2, -radix, p))})
    rng = Random(p)
    return [*itertools.product(values, repeat=2), *((rng.randrange(p), rng.randrange(p)) for _ in range(99))]


USUAL = [
    *(
        (p, target)
        for p in (BABYBEAR, 2**32 - 5, GOLDILOCKS)
        for target in HOST_TARGETS
        if target != "avx512"
    ),
    *((p, "native") for p in (3, 2**30 - 35, 2**31 + 11, 2**63 - 25)),
]
EVERY = [*USUAL, *swept(*sorted({*itertools.product(IN_HALF_A_WORD + IN_A_WORD, HOST_TARGETS)} - {*USUAL}))]


@pytest.mark.parametrize(("p", "target"), EVERY)
def test_formulas_on_extreme_operands(p, target):
    only = ARRAYS | {"vec_strain"}
    v = Vectors(load(only, field=p, kernels=[strain], target=target, representation="mont"))
    radix = 32 if p < 2**32 else 64
    assert v.bytes(1024) == 1024 * radix // 8
    pairs = extreme_pairs(p, radix)
    results = [v.blank(len(pairs)) for _ in range(4)]
    v.strain(*results, *map(v.put, zip(*pairs, strict=True)), len(pairs))
    found = zip(*(v.get(each, len(pairs)) for each in results), strict=True)
    assert [*found] == [tuple(value % p for value in formulas(a, b)) for a, b in pairs]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")
@pytest.mark.parametrize(
    ("p", "target"),
    [
        (BABYBEAR, "aarch64"),
        (BABYBEAR, "avx512"),
        *swept(*itertools.product((3, 2**32 - 5, 2**63 - 25, GOLDILOCKS), ("aarch64", "avx512"))),
    ],
)
def test_machine_code_in_an_emulator(tmp_path, p, target):
    only = {"vec_from_u64", "vec_to_u64", "vec_strain"}
    files = compile_only(only, field=p, kernels=[strain], target=target, name="k", emit=["asm"]).files
    arm = target == "aarch64"
    machine = qemu.Machine(tmp_path, files["k.o"]) if arm else bochs.Machine(tmp_path, files["k.s"])
    pairs = extreme_pairs(p, 32 if p < 2**32 else 64)
    count, layout = len(pairs), struct.Struct(f"<{len(pairs)}Q")
    a, b, words, *results = (machine.put(bytes(layout.size + 128)) for _ in range(7))
    for vector, values in zip((a, b), zip(*pairs, strict=True), strict=True):
        machine.call("k_vec_from_u64", vector, machine.put(layout.pack(*values)), count)
    machine.call("k_vec_strain", *results, a, b, count)
    for result in results:
        machine.call("k_vec_to_u64", words, result, count)
        machine.read(words, layout.size)
    found = zip(*map(layout.unpack, machine.run(target)), strict=True)
    assert [*found] == [tuple(value % p for value in formulas(a, b)) for a, b in pairs]


@kernel
def choosing(a: Element, b: Element) -> tuple[Element, Element]:
    """Whatever mixes elements with secrets, whose words are twice as wide."""
    integer, table = a.decode(), Array.elements(16)

    def fill(i, power):
        table[i] = power
        return power * b

    repeat(16, fill, Element.of(1))
    constant = Array.constants([3, 1, 4, 1, 5])[integer.bits(4, 2)]
    square = Element.reduce(integer.bits(0, 64) * integer.bits(0, 64) + Secret.constant(9, 64))
    return table[integer.bits(0, 4)] + constant, select(integer.bits(1), square, b)


@pytest.mark.parametrize("target", HOST_TARGETS)
def test_secrets_beside_elements_in_32_bit_lanes(target):
    p, rng = 2**32 - 5, Random(1)
    v = Vectors(load(ARRAYS | {"vec_choosing"}, field=p, kernels=[choosing], target=target))
    xs, ys = [*range(64), p - 1], [rng.randrange(p) for _ in range(65)]
    v.choosing(first := v.blank(65), second := v.blank(65), v.put(xs), v.put(ys), 65)
    pairs = [*zip(xs, ys, strict=True)]
    assert v.get(first, 65) == [(y ** (x % 16) + [3, 1, 4, 1][x >> 4 & 3]) % p for x, y in pairs]
    assert v.get(second, 65) == [(x * x + 9) % p if x & 2 else y for x, y in pairs]


@kernel
def through_an_extension(a: Element, b: Element) -> Element:
    x = Element.from_coefficients([a, b, a, b], Field(BABYBEAR, 4, 11))
    return (x * x).coefficients()[0]


def test_an_extension_of_the_same_prime_shares_the_lanes():
    v = Vectors(load(ARRAYS | {"vec_through_an_extension"}, field=BABYBEAR, kernels=[through_an_extension]))
    assert v.bytes(1024) == 4096
    xs, ys = zip(*extreme_pairs(BABYBEAR, 32), strict=True)
    expected = [(12 * a * a + 22 * b * b) % BABYBEAR for a, b in zip(xs, ys, strict=True)]
    assert v.apply("through_an_extension", xs, ys) == expected


@pytest.mark.parametrize("p", [BABYBEAR, 2**32 - 5])
def test_a_pinned_system_of_32_bits_serves_one_input_too(p):
    library = load(RING | {"strain"}, field=p, kernels=[strain], pinned=Montgomery(p, 32, 1))
    for f in both(library):
        for pairs in f.chunks(extreme_pairs(p, 32)):
            f.strain(*(results := [f.new() for _ in range(4)]), *map(f.put, zip(*pairs, strict=True)))
            expected = [tuple(value % p for value in formulas(a, b)) for a, b in pairs]
            assert [*zip(*map(f.get, results), strict=True)] == expected


@pytest.mark.parametrize(
    ("p", "degree", "representation", "size"),
    [
        (3329, 1, "auto", 4),
        (2**61 - 1, 1, "auto", 8),
        (BABYBEAR, 4, "auto", 16),
        (GOLDILOCKS, 2, "paff", 16),
        *swept((BABYBEAR, 4, "mont", 16), (BABYBEAR, 20, "auto", 80), (GOLDILOCKS, 5, "auto", 40)),
    ],
)
def test_every_path_takes_a_word_for_each_coefficient(p, degree, representation, size):
    built = compile_only({"vec_bytes"}, field=p, degree=degree, representation=representation)
    for path in built.manifest["paths"]:
        if "vec" in path:
            assert path["vec"]["element_bytes"] == size and f"{path['target']} vec" in built.summary
        else:
            held = path["x8"]["parameters"]
            assert held["n"] == 1 and degree * (4 if held["radix"] == 32 else 8) == size
    assert Vectors(built.load()).bytes(1024) == 1024 * size


@pytest.mark.parametrize(
    ("p", "degree", "target"),
    [
        (BABYBEAR, 4, HOST_TARGETS[-1]),
        (GOLDILOCKS, 2, "native"),
        (BABYBEAR, 16, "native"),
        *swept(*itertools.product([BABYBEAR, 2**32 - 5, 2**48 - 59], [2], HOST_TARGETS)),
    ],
)
def test_compact_coefficients(p, degree, target):
    """A product's lazy coefficients may be too long for their words."""
    only = ARRAYS | {"vec_strain"}
    v = Vectors(load(only, field=p, degree=degree, kernels=[strain], target=target, representation="paff"))
    assert v.bytes(1024) == 1024 * degree * (4 if p < 2**32 else 8)
    rng = Random(2)
    xs, ys = (v.field.samples(rng, 41) for _ in range(2))

    def plain(elements):
        return [tuple(int(part) for part in each.to_list()) for each in elements]

    v.strain(*(results := [v.blank(41) for _ in range(4)]), v.put(plain(xs)), v.put(plain(ys)), 41)
    expected = zip(*map(formulas, xs, ys), strict=True)
    assert [v.get(each, 41) for each in results] == [*map(plain, expected)]
