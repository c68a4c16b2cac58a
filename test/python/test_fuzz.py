"""The differential fuzzer. A seed fixes the prime, the representation, the target and the formulas.

PMNS_FUZZ_SEED moves the long run to other seeds.
"""

import itertools
import os
import platform
import random
import re
import shutil

import bochs
import pytest
from flint import fmpz
from fuzzing import RandomFormula, Ring, compare, interpret, random_extension, random_prime, random_value
from harness import HOST_TARGETS, NATIVE, SOURCE_TARGETS, swept
from pmns import formula
from pmns.base.errors import InputError
from pmns.base.reference import ReferenceField
from pmns.compiler.request import REPRESENTATIONS
from pmns.formula.model import evaluate
from pmns.ir import targets
from pmns.representations import sbmm
from portable import TRAPS, WARNINGS

FIRST_SEED = int(os.environ.get("PMNS_FUZZ_SEED", "100"))


def fuzz(directory, seed, kernels, *, long=False, among=targets.TARGETS):
    rng, target = random.Random(seed), among[seed % len(among)]
    emulated = target.architecture == "aarch64" != platform.machine()
    if emulated and not shutil.which("qemu-aarch64"):
        pytest.skip("needs qemu-aarch64")
    emulated |= target.name in bochs.CPUS and target.name in HOST_TARGETS and target.name not in NATIVE
    p = random_prime(rng)
    options = {
        "target": target.name,
        "representation": rng.choice([*REPRESENTATIONS, "pmns"]),
        "floating_point": rng.random() < 0.7,
    }
    if options["representation"] == "paff":
        p, options["degree"] = random_extension(rng)
    if options["representation"] == "sbmm":
        p = sbmm.find_prime(max(p.bit_length(), 64), rng.choice((32, 52, 64))).p
    if options["representation"] == "solinas":
        top = 1 << max(p.bit_length(), 128)
        p = next(top - c for c in range(1, top, 2) if fmpz(top - c).is_probable_prime())
    print(f"p = {p}, {options}, formulas in {directory}")
    formulas = [RandomFormula.make(rng, p) for _ in range(kernels)]
    return interpret(compare(directory, rng, p, formulas, emulated=emulated, **options), seed, long=long)


@pytest.mark.parametrize("seed", [*range(5), *swept(*range(5, 10))])
def test_a_few_kernels(tmp_path, seed):
    assert fuzz(tmp_path, seed, 2).total() > 0


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 40))
def test_kernels_as_c(tmp_path, seed, monkeypatch):
    monkeypatch.setenv("CFLAGS", " ".join(["-O0", *WARNINGS, *TRAPS]))
    assert fuzz(tmp_path, seed, 4, among=[targets.BY_NAME[name] for name in SOURCE_TARGETS]).total() > 0


@pytest.mark.parametrize("p", [2**192 - 237, 2**256 - 2**32 - 977, 2**512 - 569], ids=int.bit_length)
def test_squares_on_aarch64_just_below_a_power_of_the_word(tmp_path, p):
    """A row of the reduction has a product that reaches past the sum. 0.1.0 got these wrong."""
    emulated = platform.machine() != "aarch64"
    if emulated and not shutil.which("qemu-aarch64"):
        pytest.skip("needs qemu-aarch64")
    square = RandomFormula(["u"], ["t"], [("t", ("^", "u", 2))])
    compare(
        tmp_path, random.Random(0), p, [square], emulated=emulated, target="aarch64", representation="mont"
    )


@pytest.mark.parametrize("target", HOST_TARGETS[:2])
@pytest.mark.parametrize(
    "bits",
    [323, *swept(*(64 * n - spare for n in range(3, 11) for spare in (0, 1)))],
)
def test_carry_chains_leave_enough_registers(tmp_path, bits, target):
    """LLVM gives up on assembly that needs nearly all of them, though only in some surroundings."""
    rng = random.Random(bits)
    p = next(
        p
        for p in itertools.count(rng.getrandbits(bits) | 1 << bits - 1 | 1, 2)
        if fmpz(p).is_probable_prime()
    )
    formulas = [RandomFormula.make(rng, p) for _ in range(60)]
    compare(tmp_path, rng, p, formulas, emulated=False, target=target, representation="mont")


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 250))
def test_five_thousand_kernels(tmp_path, seed, record_property):
    tally = fuzz(tmp_path, seed, 20, long=True)
    for outcome, count in tally.items():
        record_property(outcome, count)
    assert tally.total() > 0


def mutate(rng, text):
    noise = [*"\n\r\t\0 =,;.:%{}()[]\\$&#^*/-+_\"'²₁λ←\u200b\ufeff\u2028", "**", "//", "/*", "0x", "1e3", "p"]
    noise += [
        "pow(",
        "assume ",
        "inputs ",
        "return ",
        "def f(",
        "\\frac",
        "compute ",
        "appliesto ",
        "9" * 5000,
    ]
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        other = rng.randrange(len(text) + 1)
        insertion = rng.choice(
            ("", rng.choice(noise), rng.choice(noise), text[other : other + rng.randint(1, 20)])
        )
        text = text[:start] + insertion + text[start + rng.choice((0, 0, 1, 5)) :]
    return text


@pytest.mark.parametrize("count", [300, *swept(10_000)])
def test_the_parser_reads_every_spelling_and_survives_damage(tmp_path, count):
    rng, path, p = random.Random(count), tmp_path / "f.txt", 2**61 - 1
    field, refused = ReferenceField(p), 0
    for _ in range(count):
        made = RandomFormula.make(rng, p)
        text, arguments = made.text(rng), [random_value(rng, p) for _ in made.inputs]
        path.write_bytes(text.encode(rng.choice(("utf-8", "utf-8-sig", "utf-16", "utf-32"))))
        read = formula.load(path, p)
        got = evaluate(read.steps, read.results, list(map(field.of, arguments)), field.of)
        assert got == list(map(field.of, made.evaluate([[value] for value in arguments], Ring(p)))), text
        for _ in range(4):
            path.write_bytes(mutate(rng, text).encode())
            try:
                formula.load(path, p)
            except InputError as error:
                assert re.match(rf"{re.escape(str(path))}:\d+", str(error)), error
                refused += 1
    assert count < refused < 4 * count
