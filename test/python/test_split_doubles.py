"""PMNS in split doubles, and non-monic E, at the edge of their bounds and in every rounding mode."""

import ctypes
import json
import platform
import random
import shutil
from dataclasses import replace

import pytest
from flint import fmpz
from fuzzing import RandomFormula, compare
from harness import HOST_TARGETS, NATIVE, RING, both, compile_only, load, run_cli, swept
from pmns.base.errors import InputError
from pmns.curves import parse_modulus
from pmns.representations import files
from pmns.representations.pmns import PMNS, SPLIT, search, special
from pmns.trace import Element, kernel
from test_bounds import BP256, FMA_TARGET, Words, check_extremes, check_in_modes, extremes, rounding
from test_field import check_ring

pytestmark = pytest.mark.skipif(NATIVE == ["x86-64"], reason="this CPU has no FMA")
MODES = range(4)


def offered(name, n):
    return next(
        s for s in search.candidates(parse_modulus(name), SPLIT, 32) if s.n == n and s.wrap != "table"
    )


def tabled(name, n):
    return next(s for s in search.of_degree(parse_modulus(name), n, SPLIT) if s.wrap == "table")


def dense(name, n):
    return next(s for s in search.of_degree(parse_modulus(name), n, SPLIT) if s.phi_bits)


def linear(name, e, phi=SPLIT):
    return next(s for s in search.of_degree(parse_modulus(name), len(e) - 1, phi) if s.e == e)


def binomial(a, n, b):
    return (-b, *[0] * (n - 1), a)


SYSTEMS = {
    "a binomial": lambda: offered("brainpoolP256r1", 6),
    "a trinomial": lambda: offered("JubJub", 6),
    "a dense E": lambda: dense("secp256k1", 6),
    "room to spare": lambda: offered("brainpoolP256r1", 7),
    "carries within a product": lambda: offered("BLS12-381", 9),
    "two words": lambda: search.smallest(2**61 - 31, SPLIT),
    "a tiny prime": lambda: search.smallest(3, SPLIT),
    "folded, monic": lambda: linear("2^255 - 19", binomial(1, 6, 152)),
    "folded, not monic": lambda: linear("2^255 - 19", binomial(8, 6, 19)),
    "folded by a pivot": lambda: linear("5*2^248 - 1", binomial(20, 6, 1)),
    "folded, many terms": lambda: search.of_degree(parse_modulus("P-256"), 8, SPLIT)[0],
    "a table": lambda: tabled("brainpoolP256r1", 6),
    "a table of carried words": lambda: tabled("brainpoolP384r1", 8),
    "a table with a full first row": lambda: tabled("BLS12-381", 8),
    "a table of two words": lambda: tabled(str(near(lambda k: 11**25 + 2 * k)), 2),
    "wrapped down": lambda: offered("secp256k1", 6),
    "wrapped down, with no room": lambda: offered("P-384", 8),
    "wrapped up": lambda: offered("P-256", 6),
    "wrapped up, a word at a time": lambda: offered("2^256 - 2^224 - 2^96 + 2^64 - 1", 6),
    "folded, a power of three": lambda: offered("2*3^131 - 1", 5),
}
LONG = {
    "512 bits": lambda: offered("brainpoolP512r1", 12),
    "a long table": lambda: tabled("brainpoolP512r1", 11),
    "an odd degree": lambda: offered("brainpoolP512r1", 13),
    "768 bits": lambda: search.smallest(2**767 + 2**400 + 89, SPLIT),
    "P-521": lambda: offered("P-521", 11),
    "P-521, not wrapped": lambda: offered("P-521", 12),
    "Curve448": lambda: offered("Curve448", 10),
}


@pytest.mark.parametrize("name", [*SYSTEMS, *swept(*LONG)])
def test_extremes_in_every_rounding_mode(name):
    system = (SYSTEMS | LONG)[name]()
    assert system.split_bits
    check_in_modes(system, MODES)


def sums(a, b):
    """More products, and larger multiples of them, than the low parts have room for."""
    total = a * b
    for k in range(1, 20):
        total = total + (a * b if k % 2 else a * a) + (a + k) * b
    return total, *(k * (a * b) + b * b for k in (3, 7, 8, 9, 31, 1000))


@pytest.mark.parametrize(
    "name",
    [
        "a binomial",
        "room to spare",
        "carries within a product",
        "folded, monic",
        "a table",
        "a table of carried words",
        "a table with a full first row",
    ],
)
def test_long_sums_of_products(name):
    @kernel
    def formula(a: Element, b: Element) -> tuple[(Element,) * 7]:
        return sums(a, b)

    system = SYSTEMS[name]()
    f = both(load({"formula"}, field=system.p, kernels=[formula], pinned=system, target=FMA_TARGET))[1]
    words, rows, rng = Words(f, system), extremes(system, random.Random(2)), random.Random(3)
    for mode in MODES:
        for left in f.chunks(rows):
            for right in (left, rng.choices(rows, k=8)):
                results = [f.new() for _ in range(7)]
                with rounding(mode):
                    f.formula(*results, words.put(left), words.put(right))
                got = zip(*([words.value(row) for row in words.get(each)] for each in results), strict=True)
                for a, b, lane in zip(left, right, got, strict=True):
                    assert list(lane) == [v % system.p for v in sums(words.value(a), words.value(b))]


@pytest.mark.parametrize(
    "name", ["a binomial", "room to spare", "carries within a product", "a table", "a table of carried words"]
)
def test_a_sum_of_products_has_one_reduction(tmp_path, name):
    (tmp_path / "dot.txt").write_text("inputs a, b, c, d\noutputs r\nr = a*b - c*d\n")
    system = SYSTEMS[name]()
    built = compile_only({"dot"}, [tmp_path / "dot.txt"], field=system.p, pinned=system, target=FMA_TARGET)
    assert built.summary.count("dot: 2 products, 1 product reduction") == 2


def near(form):
    """The first prime of a form, which no curve uses."""
    return next(p for p in map(form, range(1, 10**4)) if fmpz(p).is_probable_prime())


@pytest.mark.parametrize(
    ("form", "wrap"),
    [
        (lambda k: 2**192 - 2**47 + 2 * k - 1, "down"),
        (lambda k: 2**240 + k * 2**130 - 2**40 + 1, "down"),
        (lambda k: 2**235 - 2**225 - (2**46 - k) * 2**94 + 1, "up"),
        (lambda k: 2**260 - 2**250 + k * 2**132 - 1, "up"),
    ],
)
def test_other_primes_of_the_same_shapes(form, wrap):
    p = near(form)
    trials = (trial for n in range(4, 9) for trial in search.of_degree(p, n, SPLIT))
    check_in_modes(next(system for system in trials if system.wrap == wrap), MODES)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "bits", [*range(20, 200, 19), 96, 97, 144, 191, 192, 240, 287, 288, 289, 336, 384, 432]
)
def test_every_offer_for_primes_of_many_sizes(bits):
    rng = random.Random(bits)
    low, high, sparse = (rng.getrandbits(bits - 3), rng.getrandbits(bits - 3), rng.getrandbits(bits // 8))
    for start in (2 ** (bits - 1) + low, 2**bits - high, 2**bits - sparse):
        p = near(lambda k, start=start: (start | 1) - 2 * k)
        offers = search.candidates(p, SPLIT, 32)
        assert offers
        for system in offers[:2]:
            check_in_modes(system, (rng.randrange(1, 4),))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads MXCSR")
@pytest.mark.parametrize("name", ["a binomial", "folded by a pivot", "a table"])
def test_no_double_is_subnormal(name):
    system, libm, state = SYSTEMS[name](), ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)()
    library = load(RING, field=system.p, pinned=system, target=FMA_TARGET)
    assert libm.fegetenv(state) == 0
    state[7] &= ~0x3F
    assert libm.fesetenv(state) == 0
    check_ring(library)
    assert libm.fegetenv(state) == 0
    assert state[7] & 0x3F == 0x20  # Inexact, and no other exception.


@pytest.mark.parametrize("target", HOST_TARGETS[2:3])
def test_eight_lanes(target):
    check_extremes(SYSTEMS["carries within a product"](), target)


KINDS = ("a trinomial", "folded by a pivot", "wrapped up", "a table")


def fuzz(directory, name, target, seed):
    emulated = target not in NATIVE
    if emulated and target == "aarch64" and not shutil.which("qemu-aarch64"):
        pytest.skip("needs qemu-aarch64")
    system, rng = SYSTEMS[name](), random.Random(seed)
    formulas = [RandomFormula.make(rng, system.p) for _ in range(3)]
    compare(directory, rng, system.p, formulas, emulated=emulated, target=target, pinned=system)


@pytest.mark.parametrize("name", KINDS)
def test_random_formulas_on_neon(tmp_path, name):
    fuzz(tmp_path, name, "aarch64", 0)


@pytest.mark.sweep
@pytest.mark.parametrize("target", [*HOST_TARGETS[1:3], "aarch64"])
@pytest.mark.parametrize("name", SYSTEMS)
def test_random_formulas(tmp_path, name, target):
    fuzz(tmp_path, name, target, f"{name} {target}")


def test_products_of_whole_polynomials():
    system = SYSTEMS["room to spare"]()
    system = PMNS.derived(system.p, system.gamma, system.e, system.g, 45, None, 0, 45)
    passes = "canonicalize,cse,canonicalize,type-pointers,modarith-to-pmns{toeplitz=false},plan-reductions"
    check_ring(load(RING, field=system.p, pinned=system, target=FMA_TARGET, pipeline=passes))


def test_the_offers_take_half_the_coefficients_unless_doubles_are_forbidden():
    def batch(**options):
        built = compile_only({"mul"}, field=BP256, representation="pmns", target="avx2", **options)
        return built.manifest["paths"][0]["x8"]["parameters"]

    assert batch()["n"] == 6 and batch()["split_bits"]
    assert "split_bits" not in batch(floating_point=False)


@pytest.mark.parametrize("name", ["JubJub", "5*2^248 - 1", "P-256", "BLS12-381"])
def test_a_found_set_reads_back(name):
    record = json.loads(run_cli("search", "--field", name, "--phi", SPLIT, "--json"))
    system = files.from_json(record, parse_modulus(name))
    assert system.split_bits and system.to_json() == record
    assert "chosen" in run_cli("search", "--field", name, "--phi", SPLIT, "--rejected")
    with pytest.raises(InputError, match="split_bits must be from 16 to 50, not 51"):
        replace(system, split_bits=51).checked()


@pytest.mark.parametrize(
    ("name", "e", "gamma"),
    [
        ("5*2^248 - 1", binomial(40, 5, 1), 2**49),
        ("5*2^248 - 1", binomial(5, 5, 4), 2**50),
        ("27*2^500 - 1", binomial(27, 10, 1), 2**50),
        ("2^255 - 19", binomial(8, 7, 19), 2**36),
        ("2^216*3^137 - 1", binomial(9, 9, 1), 2**24 * 3**15),
        (str((2**191 + 1) // 3), binomial(8, 4, -1), 2**47),
    ],
)
def test_a_binomial_is_found_from_the_form_of_the_prime(name, e, gamma):
    assert (e, gamma) in special.polynomials(parse_modulus(name), len(e) - 1)
    system = linear(name, e, 64)
    assert sum(entry != 0 for row in system.g for entry in row) <= 2 * system.n + 2
    check_extremes(system, "native")


@pytest.mark.parametrize(
    ("phi", "e"), [(52, binomial(20, 6, 1)), (32, binomial(10, 13, 1)), (0, binomial(10, 13, 1))]
)
def test_every_arithmetic_takes_a_leading_coefficient(phi, e):
    check_extremes(linear("5*2^248 - 1", e, phi), FMA_TARGET)


def test_a_general_prime_has_no_binomial():
    assert not any(special.polynomials(BP256, n) for n in range(2, 30))
