"""The field interface, against Python's integers."""

import ctypes
import itertools
import random

import pytest
from harness import FIELD, HOST_TARGETS, MAIN_TARGETS, RING, both, fenced, load, mask, samples
from pmns.curves import parse_modulus
from pmns.representations import mont
from pmns.representations.pmns import search

BP256 = parse_modulus("brainpoolP256r1")
SECP256K1 = 2**256 - 2**32 - 977
CONFIGURATIONS = [(r, t) for r in ("pmns", "mont") for t in HOST_TARGETS]


def check_ring(library, rounds=8):
    rng = random.Random(1)
    for f in both(library):
        p = f.p
        for a, b in [([p - 1] * f.count,) * 2] + [
            (samples(rng, p, f.count), samples(rng, p, f.count)) for _ in range(rounds)
        ]:
            for name, operation in (("add", int.__add__), ("sub", int.__sub__), ("mul", int.__mul__)):
                assert f.apply(name, a, b) == [operation(x, y) % p for x, y in zip(a, b, strict=True)], name
            assert f.apply("sqr", a) == [x * x % p for x in a]
            assert f.apply("neg", a) == [-x % p for x in a]
        a = [rng.randrange(1, p) for _ in range(f.count)]
        x = f.put(a)
        for _ in range(100):
            f.add(x, x, x)
        for _ in range(10):
            f.mul(x, x, x)
        assert f.get(x) == [pow(value << 100, 1 << 10, p) for value in a]


def check_field(library, rounds=3):
    rng = random.Random(2)
    for f, _ in itertools.product(both(library), range(rounds)):
        p = f.p
        a, b = samples(rng, p, f.count), samples(rng, p, f.count)
        x, y, r = f.put(a), f.put(b), f.new()
        assert f.apply("inv", a) == [pow(v, -1, p) if v else 0 for v in a]

        nonsquares = [pow(v, p // 2, p) == p - 1 for v in a]
        assert f.sqrt(r, x) == mask(nonsquares)
        assert [v * v % p for v in f.get(r)] == [
            0 if bad else v for v, bad in zip(a, nonsquares, strict=True)
        ]

        length = rng.choice([0, 1, 5, f.width + 1])
        exponents = [rng.getrandbits(8 * length) for _ in a]
        f.pow(r, x, b"".join(e.to_bytes(length, "big") for e in exponents), length)
        assert f.get(r) == [pow(v, e, p) for v, e in zip(a, exponents, strict=True)]

        assert f.equal(x, y) == mask(u == v for u, v in zip(a, b, strict=True))
        assert f.is_zero(x) == mask(v == 0 for v in a)
        f.mul(r, x, y)
        f.add(r, r, f.put([-u * v % p for u, v in zip(a, b, strict=True)]))
        assert f.is_zero(r) == mask([1] * f.count), "a computed zero"

        take = rng.getrandbits(f.count)
        f.select(r, x, y, take)
        assert f.get(r) == [(a, b)[take >> i & 1][i] for i in range(f.count)]


@pytest.mark.parametrize(("representation", "target"), CONFIGURATIONS)
def test_every_target(representation, target):
    library = load(FIELD, field=BP256, representation=representation, target=target)
    check_ring(library)
    check_field(library)


@pytest.mark.parametrize("target", MAIN_TARGETS)
@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_small_field_exhaustively(representation, target):
    p = 41
    for f in both(load(FIELD, field=p, representation=representation, target=target)):
        for pairs in f.chunks(itertools.product(range(p), repeat=2)):
            a, b = zip(*pairs, strict=True)
            assert f.apply("add", a, b) == [(x + y) % p for x, y in pairs]
            assert f.apply("sub", a, b) == [(x - y) % p for x, y in pairs]
            assert f.apply("mul", a, b) == [x * y % p for x, y in pairs]
            assert f.equal(f.put(a), f.put(b)) == mask(x == y for x, y in pairs)
        squares = {x * x % p for x in range(p)}
        for a in f.chunks(range(p)):
            assert f.apply("sqr", a) == [x * x % p for x in a]
            assert f.apply("inv", a) == [pow(x, p - 2, p) for x in a]
            assert [r * r % p for r in f.apply("sqrt", a)] == [x if x in squares else 0 for x in a]


@pytest.mark.parametrize("representation", ["pmns", "mont"])
@pytest.mark.parametrize(
    "p",
    [3, 13, 65537, 15 * 2**27 + 1, 2**64 - 2**32 + 1, 2**224 - 2**96 + 1, SECP256K1, 2**511 + 111],
    ids=hex,
)
def test_awkward_primes(p, representation):
    """They fill their top word, or need Tonelli-Shanks, or are tiny."""
    library = load(FIELD, field=p, representation=representation)
    check_ring(library)
    check_field(library)


@pytest.mark.parametrize("target", HOST_TARGETS[:2])
@pytest.mark.parametrize(
    "p", [2**384 - 317, 2**512 - 569, 2**521 - 1, 2**576 - 789, 2**640 - 305], ids=int.bit_length
)
def test_full_words_at_each_limit_of_the_registers(p, target):
    check_ring(load(RING, field=p, target=target, pinned=mont.candidates(p, 64)[0]), rounds=40)


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_without_floating_point(target):
    library = load(RING, field=BP256, pinned=search.smallest(BP256, 32), target=target, floating_point=False)
    check_ring(library)


@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_a_second_encoding_is_refused(representation):
    p = 2**255 - 19
    for f in both(load(RING, field=p, representation=representation)):
        for bad in (p, p + 1, 2**255, 2**256 - 1):
            values = [7] * (f.count - 1) + [bad]
            element = f.put([1] * f.count)
            assert f.from_bytes(element, fenced(f.encode(values))) == 1 << (f.count - 1)
            assert f.get(element) == [*values[:-1], 0]


@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_encodings_keep_leading_zeros_and_stay_in_their_buffers(representation):
    for f in both(load(RING, field=2**521 - 1, representation=representation)):
        element, out = f.new(), fenced(b"\xff" * (66 * f.count))
        f.from_bytes(element, fenced(f.encode([5] * f.count)))
        f.to_bytes(out, element)
        assert out.raw == (bytes(65) + b"\5") * f.count
        f.neg(element, f.put([0] * f.count))
        f.to_bytes(out, element)
        assert out.raw == bytes(66 * f.count), "-0"


@pytest.mark.parametrize(("representation", "target"), [*CONFIGURATIONS[1::2], ("auto", "auto")])
def test_batch_inverse(representation, target):
    rng, p = random.Random(3), BP256
    library = load(RING | {"batch_inv"}, field=p, representation=representation, target=target)
    for f, count in itertools.product(both(library), (0, 1, 3, 257)):
        rows = [samples(rng, p, f.count) for _ in range(count)]
        array = f.new(count + 1)
        slots = [(ctypes.c_char * f.size).from_buffer(array, i * f.size) for i in range(count + 1)]
        for slot, row in zip(slots, [*rows, [9] * f.count], strict=True):
            f.from_bytes(slot, f.encode(row))
        if count > 1:
            f.add(slots[1], f.put([p - 1] * f.count), f.put([1] * f.count))
            rows[1] = [0] * f.count
        f.batch_inv(array, array, count)
        inverses = [[pow(v, -1, p) if v else 0 for v in row] for row in rows]
        assert [f.get(slot) for slot in slots] == [*inverses, [9] * f.count]


def test_one_lane_takes_any_nonzero_int_as_true():
    f, _ = both(load(RING | {"select"}, field=101))
    for take in (2, 256, -1, -(2**31)):
        result = f.new()
        f.select(result, f.put([3]), f.put([4]), take)
        assert f.get(result) == [4]


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_large_montgomery(target):
    p = 2**1279 - 1
    for system in {mont.candidates(p, 64)[0], mont.candidates(p, 52 if "ifma" in target else 32)[0]}:
        check_ring(load(RING, field=p, pinned=system, target=target), rounds=3)
