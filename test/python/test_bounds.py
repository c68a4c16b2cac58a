"""Operands at the very edge of the proved bounds, written straight into an element's words."""

import ctypes
import itertools
import platform
import random
import struct
from contextlib import contextmanager
from functools import cache, cached_property

import pytest
from flint import fmpz, fmpz_mat
from harness import HOST_TARGETS, NATIVE, RING, both, grid, load
from pmns.curves import parse_modulus
from pmns.representations import mont
from pmns.representations.pmns import PMNS, search
from pmns.trace import Element, kernel

BP256 = parse_modulus("brainpoolP256r1")
LIBM = ctypes.CDLL("libm.so.6")
FMA_TARGET = NATIVE[-1] if len(NATIVE) > 1 else HOST_TARGETS[-1]


class Words:
    """Reads and writes the words of each lane's element."""

    def __init__(self, lanes, system):
        self.lanes, self.system, self._values = lanes, system, {}
        shape = lanes.library.manifest["paths"][0][f"x{lanes.count}"]
        self.side = shape["lanes"]
        self.stride = -(-system.n // 8) * 8 if shape["packed"] else system.n
        self.code = "d" if system.uses_doubles else "q" if isinstance(system, PMNS) else "Q"

    @cached_property
    def _weights(self):
        s = self.system
        lowest = -s.n if s.wrap == "up" else 0
        return [pow(s.gamma, lowest + j, s.p) * pow(2, -s.phi_bits, s.p) * s.e[-1] % s.p for j in range(s.n)]

    def _offset(self, lane, j):
        return 8 * (((lane // self.side) * self.stride + j) * self.side + lane % self.side)

    def put(self, rows):
        element = self.lanes.new()
        for lane, row in enumerate(rows):
            for j, word in enumerate(row):
                struct.pack_into(self.code, element, self._offset(lane, j), word)
        return element

    def get(self, element):
        words, side = struct.unpack(f"{len(element) // 8}{self.code}", element), self.side
        starts = (self._offset(lane, 0) // 8 for lane in range(self.lanes.count))
        return [words[start : start + self.system.n * side : side] for start in starts]

    def value(self, row):
        if (row := tuple(row)) not in self._values:
            self._values[row] = self._value(row)
        return self._values[row]

    def _value(self, row):
        s = self.system
        if isinstance(s, PMNS):
            assert all(
                word == int(word) and abs(word) <= bound for word, bound in zip(row, s.bounds, strict=True)
            )
            return sum(int(word) * weight for word, weight in zip(row, self._weights, strict=True)) % s.p
        integer = sum(word << (s.radix * j) for j, word in enumerate(row))
        assert max(row) < 1 << s.radix and integer < (s.p if s.radix == 64 else 2 * s.p)
        return integer * pow(2, -s.radix * s.n, s.p) % s.p


def extremes(system, rng):
    if isinstance(system, PMNS):
        signs = [[1] * system.n, [-1] * system.n, [(-1) ** j for j in range(system.n)]]
        signs += [[rng.choice((1, -1, 1, -1, 0)) for _ in range(system.n)] for _ in range(9)]
        rows = [[sign * bound for sign, bound in zip(row, system.bounds, strict=True)] for row in signs]
        # Where a tiny product is rounded away from zero, a low part gains all that it can.
        return rows + (signs[:5] if system.split_bits else [])
    limit, radix = system.p if system.radix == 64 else 2 * system.p, system.radix
    top = radix * ((limit.bit_length() - 1) // radix)
    values = [
        0,
        1,
        limit - 1,
        system.p - 1,
        system.p % limit,
        (limit >> top << top) - 1,
        (1 << top) - 1,
        1 << top,
    ]
    values += [
        sum(rng.choice((0, 1, 2**radix - 1)) << (radix * j) for j in range(system.n)) % limit
        for _ in range(4)
    ]
    return [[value >> (radix * j) & (2**radix - 1) for j in range(system.n)] for value in values]


def stress(a, b, k, doublings):
    """Spends the whole budget k, and then more."""
    grown = a
    for _ in range(doublings):
        grown = grown + grown + b
    return (k * a) * (k * b), (k * a - b) ** 2, a * b - 7 * b**2 + k * a**2, grown, (-a - b) * grown


def budget(system):
    return system.delta + 1 if isinstance(system, PMNS) else 2


def overflowing(system):
    """How many doublings would overflow a word, with some to spare."""
    if isinstance(system, PMNS):
        return (53 if system.uses_doubles else 64) - max(system.bounds).bit_length() + 6
    return 64 - system.radix + 6


@contextmanager
def rounding(mode):
    assert LIBM.fesetround(mode << (10 if platform.machine() == "x86_64" else 22)) == 0
    try:
        yield
    finally:
        LIBM.fesetround(0)


def check_extremes(system, target, modes=(0,)):
    """In each of these rounding modes."""
    k, doublings = budget(system), overflowing(system)

    @kernel
    def formula(a: Element, b: Element) -> tuple[Element, Element, Element, Element, Element]:
        return stress(a, b, k, doublings)

    @cache
    def wanted(a, b):
        return tuple(v % system.p for v in (*stress(a, b, k, doublings), a + b, a - b, a * b, a * a, -a))

    rows = extremes(system, random.Random(1))
    for f in both(load(RING | {"formula"}, field=system.p, kernels=[formula], pinned=system, target=target)):
        words = Words(f, system)
        for pairs in f.chunks(itertools.product(rows, repeat=2)):
            x, y = (words.put(side) for side in zip(*pairs, strict=True))
            values = [(words.value(a), words.value(b)) for a, b in pairs]
            for mode in modes:
                results = [f.new() for _ in range(10)]
                with rounding(mode):
                    f.formula(*results[:5], x, y)
                    for name, result in zip(("add", "sub", "mul"), results[5:], strict=False):
                        getattr(f, name)(result, x, y)
                    f.sqr(results[8], x)
                    f.neg(results[9], x)
                    assert f.get(x) == [a for a, _ in values]
                got = zip(*(map(words.value, words.get(result)) for result in results), strict=True)
                assert list(got) == [wanted(a, b) for a, b in values]


def is_repeat(multiplier, target):
    """Whether the target adds no instruction that such a system uses."""
    return (target == "avx512-ifma" and multiplier != 52) or (target == "avx512" and multiplier == 64)


@pytest.mark.parametrize(("phi", "target"), grid([64, 52, 50, 32, 0], HOST_TARGETS, sweep=is_repeat))
def test_pmns(phi, target):
    if phi in (0, 50, 52) and target == "x86-64":
        pytest.skip("the baseline has no FMA")
    check_extremes(search.smallest(BP256, phi), target)


@pytest.mark.parametrize(
    ("name", "phi"), [("BN-462", 64), ("brainpoolP512r1", 64), ("brainpoolP384r1", 52), ("3", 52)]
)
def test_pmns_with_no_room_to_spare(name, phi):
    check_extremes(search.smallest(parse_modulus(name), phi), "native" if phi == 64 else FMA_TARGET)


def test_the_matrix_of_one_polynomial_is_a_basis():
    """The multiples X^i M of a lattice vector M span a sublattice."""
    s = search.smallest(BP256, 64, 3)

    def multiples(m):
        rows = [m]
        while len(rows) < s.n:
            rows.append(
                tuple(low - rows[-1][-1] * e for low, e in zip((0, *rows[-1]), s.e[:-1], strict=False))
            )
        return tuple(rows)

    sums = [
        tuple(map(sum, zip(*chosen, strict=True)))
        for r in (1, 2, 3)
        for chosen in itertools.combinations(s.g, r)
    ]
    basis = next(g for g in map(multiples, sums) if (det := fmpz_mat(g).det()) % 2 and abs(det) > s.p)
    check_extremes(PMNS.derived(s.p, s.gamma, s.e, basis, 64, None), "native")


@pytest.mark.parametrize(("multiplier", "target"), grid([64, 52, 32], HOST_TARGETS, sweep=is_repeat))
@pytest.mark.parametrize("p", [2**256 - 2**32 - 977, 2**258 - 87, 5], ids=int.bit_length)
def test_montgomery(p, multiplier, target):
    check_extremes(mont.candidates(p, multiplier)[0], target)


@pytest.mark.parametrize("target", HOST_TARGETS[:2])
@pytest.mark.parametrize("bits", [64 * words - spare for words in (3, 6, 9, 10) for spare in (0, 1)])
def test_full_words(bits, target):
    p = next(p for p in range(2**bits - 1, 0, -2) if fmpz(p).is_probable_prime())
    check_extremes(mont.candidates(p, 64)[0], target)


@pytest.mark.parametrize(
    ("name", "multiplier"),
    grid(
        ["2^255 - 19", "P-256", "P-384", "P-521", "Curve448", "2^192 - 2^64 - 1"],
        [64, 52, 32],
        # test_laziness.py has these two at their extremes too.
        sweep=lambda name, multiplier: name in ("P-384", "P-521") and multiplier != 64,
    ),
)
def test_sparse_primes(name, multiplier):
    check_extremes(mont.candidates(parse_modulus(name), multiplier)[0], "native")


@pytest.mark.parametrize(
    ("name", "phi", "n", "gamma"),
    [
        ("2^255 - 19", 64, 5, 2**51),
        ("P-256", 52, 8, 2**32),
        ("secp256k1", 52, 8, 2**32),
        ("P-384", 64, 12, 2**32),
    ],
)
def test_special_primes_get_a_linear_reduction(name, phi, n, gamma):
    system = next(s for s in search.candidates(parse_modulus(name), phi, 28) if (s.n, s.gamma) == (n, gamma))
    assert sum(entry != 0 for row in system.g for entry in row) <= 2 * n + 4
    check_extremes(system, "native" if phi == 64 else FMA_TARGET)


def check_in_modes(system, modes):
    check_extremes(system, FMA_TARGET, modes)


@pytest.mark.parametrize("phi", [52, 0])
def test_any_rounding_mode(phi):
    check_in_modes(search.smallest(BP256, phi), (1, 2, 3))
