"""Lazy limbs that are reduced by the prime's form, on operands at the edge of every bound."""

import itertools
import json
import math
import platform
import shutil
from random import Random

import pmns
import pytest
from flint import fmpz
from fuzzing import RandomFormula, compare
from harness import HOST_TARGETS, NATIVE, RING, both, load, run_cli, swept
from pmns.base.errors import InputError
from pmns.check.storage import Storage
from pmns.curves import parse_modulus
from pmns.ir.attributes import derive
from pmns.representations import files, solinas
from pmns.trace import Element, kernel

NAMED = ["2^255 - 19", "secp256k1", "P-256", "P-384", "P-521", "Curve448"]
UNUSED = [
    "2^61 - 1",
    "2^130 - 5",
    "2^174 - 3",  # Its last limb is full at radix 29,
    "2^233 - 3",  # and here it has one bit.
    "2^207 - 91",
    "2^192 - 2^64 - 1",
    "2^224 - 2^96 + 1",
    "2^256 - 2^224 - 2^96 + 2^64 - 1",
]
LARGER = ["2^261 - 223", "2^336 - 3", "2^607 - 1", "2^322 - 2^161 - 1"]


def stress(a, b, room, most):
    """Fills the columns in each way, upwards and downwards, and then the limbs."""
    root, grown = math.isqrt(room), a
    for _ in range(30):
        grown = grown + grown - b
    return (
        room * (a * b),
        (root * a) * (room // root * b),
        (root * a) ** 2,
        (1 - room) * b**2 - a * b,
        most * (a - b),
        (7 * a) * b + (3 * a) * (a + b),
        (-a - b) * grown,
    )


def check(system, target="native"):
    room = derive(system.attribute)["room"]
    most = 511 if system.radix == 52 else int(2 ** min(18, system.radix - 8) / (1 + 2**-6))

    @kernel
    def formula(a: Element, b: Element) -> tuple[(Element,) * 7]:
        return stress(a, b, room, most)

    library = load(RING | {"formula"}, field=system.p, kernels=[formula], pinned=system, target=target)
    form, rng = system.form(), Random(1)
    corners = form.corners()
    pairs = [
        *itertools.product(corners, corners),
        *((form.extreme(rng), form.extreme(rng)) for _ in range(200)),
    ]
    for f in both(library):
        storage = Storage(system, f.count, library.manifest["paths"][0][f"x{f.count}"]["lanes"], False)
        for chunk in f.chunks(pairs):
            x, y, *results = (f.new() for _ in range(14))
            x.raw, y.raw = (storage.write(side) for side in zip(*chunk, strict=True))
            f.formula(*results[:7], x, y)
            for name, result in zip(("add", "sub", "mul"), results[7:], strict=False):
                getattr(f, name)(result, x, y)
            f.sqr(results[10], x)
            f.neg(results[11], x)
            values = [(*form.coefficients(a), *form.coefficients(b)) for a, b in chunk]
            got = zip(*(map(form.coefficients, storage.read(each.raw)) for each in results), strict=True)
            for (a, b), lane in zip(values, got, strict=True):
                wanted = (*stress(a, b, room, most), a + b, a - b, a * b, a * a, -a)
                assert list(lane) == [[each % system.p] for each in wanted]
            firsts = [a for a, _ in values]
            assert f.get(x) == firsts
            assert [form.coefficients(each) for each in storage.read(f.put(firsts).raw)] == [
                [a] for a in firsts
            ]


def systems(p):
    return [*solinas.candidates(p, 32)[:1], *solinas.candidates(p, 52)]


@pytest.mark.parametrize("name", NAMED)
def test_the_primes_of_curves(name):
    p = parse_modulus(name)
    assert len(solinas.candidates(p, 32)) == 2
    for system in (*solinas.candidates(p, 32), *solinas.candidates(p, 52)):
        check(system)


@pytest.mark.parametrize("name", [*UNUSED, *swept(*LARGER)])
def test_other_primes_of_the_same_shapes(name):
    assert systems(parse_modulus(name))
    for system in systems(parse_modulus(name)):
        check(system)


def is_accepted(p, radix):
    try:
        return solinas.Solinas(p, radix, -(-p.bit_length() // radix)).checked()
    except InputError:
        return None


def largest_c(bits, radix):
    """A set for the longest c of random bits that is accepted."""
    rng = Random(bits)
    for length in range(2 * radix + 2, 0, -1):
        for _ in range(bits):
            p = 2**bits - (rng.getrandbits(length) | 1 << length - 1 | 1)
            if fmpz(p).is_probable_prime() and (system := is_accepted(p, radix)):
                return system
    raise AssertionError("no prime was accepted")


@pytest.mark.parametrize(
    ("bits", "radix"), [(255, 29), (261, 29), (250, 26), (381, 28), (255, 52), (300, 52)]
)
def test_the_largest_c(bits, radix):
    system = largest_c(bits, radix)
    assert (2**bits - system.p).bit_length() > 40
    check(system)


@pytest.mark.parametrize("target", [name for name in HOST_TARGETS if name != NATIVE[-1]])
def test_each_target(target):
    """Each kind of AVX-512 takes the limbs that suit its multiplier."""
    for system in (*systems(parse_modulus("secp256k1")), *systems(parse_modulus("P-256"))):
        if not target.startswith("avx512") or (system.radix == 52) == ("ifma" in target):
            check(system, target)


@pytest.mark.parametrize(
    ("target", "name", "radix"),
    [
        ("aarch64", "secp256k1", 29),
        ("aarch64", "P-384", 28),
        ("avx512", "P-256", 29),
        ("avx512-ifma", "2^255 - 19", 52),
    ],
)
def test_the_machine_code_of_other_cpus(tmp_path, target, name, radix):
    if platform.machine() != "x86_64" or (target == "aarch64" and not shutil.which("qemu-aarch64")):
        pytest.skip("needs an emulator")
    p, rng = parse_modulus(name), Random(radix)
    formulas = [RandomFormula.make(rng, p) for _ in range(2)]
    compare(tmp_path, rng, p, formulas, emulated=True, target=target, pinned=is_accepted(p, radix))


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(300))
def test_random_forms(seed):
    rng = Random(seed)
    while True:
        bits, radix = rng.randrange(50, 700), rng.choice([*range(24, 31), 52, 52])
        c = rng.getrandbits(rng.choice((1, 1, 8, 30, 58))) * rng.choice((1, -1)) | 1
        c += sum(rng.choice((1, -1)) << rng.randrange(bits) for _ in range(rng.randrange(4)))
        if c > 0 and fmpz(2**bits - c).is_probable_prime() and (system := is_accepted(2**bits - c, radix)):
            return check(system)


def test_a_set_is_found_and_read_back():
    found = json.loads(run_cli("search", "--field", "2^255 - 19", "--repr", "solinas", "--phi", 32, "--json"))
    assert files.from_json(found, 2**255 - 19) == solinas.Solinas(2**255 - 19, 29, 9)


def test_a_prime_of_no_form_is_refused():
    with pytest.raises(InputError, match=r"--repr solinas needs a prime 2\^k - c"):
        pmns.compile(field="brainpoolP256r1", representation="solinas")
