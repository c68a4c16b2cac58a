"""Products and inverses of secret integers, and lookups by them."""

import ctypes
import math
import random
from typing import Annotated

import pytest
from harness import HOST_TARGETS, grid, load
from pmns.trace import Array, Secret, kernel


def on_eight(body, bits, target, field=2**61 - 1):
    """`body` as a function from rows of two integers to their results."""
    size = -(-bits // 8)
    Word = Annotated[Secret, 8 * size]

    @kernel
    def apply(a: Word, b: Word) -> Word:
        return body(a.bits(0, bits), b.bits(0, bits)).bits(0, 8 * size)

    library = load({"apply"}, kernels=[apply], field=field, representation="mont", target=target)

    def call(rows):
        columns = [b"".join(row[i].to_bytes(size, "big") for row in (rows * 8)[:8]) for i in (0, 1)]
        out, single = ctypes.create_string_buffer(8 * size), ctypes.create_string_buffer(size)
        library["x8_apply"](out, *columns)
        library["apply"](single, *columns)
        assert single.raw == out[:size]
        return [int.from_bytes(out[i * size : (i + 1) * size], "big") for i in range(len(rows))]

    return lambda rows: [value for i in range(0, len(rows), 8) for value in call(rows[i : i + 8])]


@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize("bits", [1, 25, 64, 250, 777])
def test_products_wrap(bits, target):
    rng = random.Random(bits)
    values = [0, 1, 2**bits - 1, 2 ** (bits - 1), *(rng.getrandbits(bits) for _ in range(4))]
    rows = [(a, b) for a in values for b in values]
    assert on_eight(Secret.__mul__, bits, target)(rows) == [a * b % 2**bits for a, b in rows]


def slow_inputs(modulus, rng):
    """The values that take the most divsteps in a short search."""

    def steps(g):
        delta, f, count = 0.5, modulus, 0
        while g:
            delta, f, g = (
                (1 - delta, g, (g - f) // 2) if delta > 0 and g & 1 else (1 + delta, f, (g + g % 2 * f) // 2)
            )
            count += 1
        return count

    return sorted((rng.randrange(modulus) for _ in range(100)), key=steps)[-8:]


MODULI = [
    *(3, 1021, 4095, 2**26 - 5, 2**28 - 57, 2**52 - 47, 2**58 - 27, 2**60 + 33),
    *(2**234 - 83, 2**235 - 15, 3**151, 2**255 - 19, 2**521 - 1),
]
"""At 28, 58 and 235 bits the last limb is as full as it gets. At 26, 52 and 234 no divstep is spare."""


def is_repeat(modulus, target):
    """AVX-512 has the limbs of AVX2."""
    return target == "avx512" or (target == "avx512-ifma" and modulus.bit_length() not in (10, 58, 235))


@pytest.mark.parametrize(
    ("modulus", "target"),
    grid(MODULI, HOST_TARGETS, sweep=is_repeat),
    ids=lambda value: value.bit_length() if isinstance(value, int) else value,
)
def test_inverses(modulus, target):
    rng, bits = random.Random(1), modulus.bit_length()
    edges = [
        sign * (1 << shift) + offset for sign in (1, -1) for shift in range(bits) for offset in (-1, 0, 1)
    ]
    edges = [value % limit for value in edges for limit in (modulus, 2**bits)]
    values = range(2**bits) if bits <= 12 else edges + slow_inputs(modulus, rng)
    values = [value for value in values if value == 0 or math.gcd(value, modulus) == 1]
    invert = on_eight(lambda a, _: a.inverse_modulo(modulus), bits, target)
    assert invert([(value, 0) for value in values]) == [value and pow(value, -1, modulus) for value in values]


@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize("p", [2**61 - 1, 2**127 - 1, 2**192 - 237, 2**384 - 317], ids=int.bit_length)
def test_lookups(p, target):
    """Short and long tables, whose entries fill vectors or do not. An index past the end gives 0."""
    rng, counts, size = random.Random(1), (1, 3, 8, 20, 24, 64), -(-p.bit_length() // 8)
    tables = [[rng.randrange(p) for _ in range(count)] for count in counts]

    def look_up(index, _):
        return sum(Array.constants(table)[index.bits(0, 32)] for table in tables).decode()

    indices = [*range(66), 2**31, 2**31 + 1, 2**32 - 8, 2**32 - 1]
    want = [sum(table[i] for table in tables if i < len(table)) % p for i in indices]
    assert on_eight(look_up, 8 * size, target, p)([(i, 0) for i in indices]) == want
