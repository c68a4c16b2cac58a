"""Large primes: looped products, Toeplitz splitting, the long search and its cache."""

import itertools
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pmns
import pytest
from harness import HOST_TARGETS, MAIN_TARGETS, RING, both, load, swept
from pmns.bench import prime_of_size
from pmns.representations import files
from pmns.representations.pmns import PMNS, large, lattice, search
from test_bounds import FMA_TARGET, Words, check_extremes, extremes
from test_field import BP256, check_field, check_ring

# n at phi = 2^64 and 2^52, from Table VI of "A software comparison of RNS and PMNS", where delta = 5.
TABLE_VI = {
    401: (8, 11),
    807: (17, 25),
    1214: (26, 40),
    1621: (35, 56),
    2029: (44, 65),
    2436: (54, 78),
    2844: (64, 94),
    3251: (74, 107),
}


@pytest.fixture(autouse=True)
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("phi", [64, 52])
@pytest.mark.parametrize("bits", [*list(TABLE_VI)[:2], *swept(*list(TABLE_VI)[2:])])
def test_no_more_coefficients_than_published(bits, phi):
    system = search.smallest(prime_of_size(bits), phi, 5)
    print(f"{bits} bits: {system}")
    assert system.n <= TABLE_VI[bits][phi == 52] and system.delta >= 5


def system_with(e, phi):
    """For the first seeded prime, of 33 bits a coefficient, at which E has a root."""
    n = len(e) - 1
    p, gamma = next(
        (p, g) for bits in itertools.count(33 * n) if (g := large.root(p := prime_of_size(bits), e))
    )
    return PMNS.derived(p, gamma, e, lattice.reduced_basis(p, gamma, n), phi, None)


@pytest.mark.parametrize(
    ("n", "linear", "phi"),
    [
        (13, 0, 64),  # One split, unrolled, of odd size.
        (13, 0, 52),
        (23, -1, 64),  # A looped convolution.
        (23, -1, 52),
        *swept((43, 0, 64)),  # One split, looped.
        *swept((59, -1, 52)),  # Packed tiles.
        *swept((59, 0, 52)),
        *swept((85, 0, 64)),  # Two splits.
    ],
)
def test_long_products_at_their_bounds(n, linear, phi):
    system = system_with((linear or -2, linear, *[0] * (n - 2), 1), phi)
    check_extremes(system, "native" if phi == 64 else FMA_TARGET)


@pytest.mark.sweep
@pytest.mark.parametrize(("bits", "target"), [(2844, "x86-64"), (3251, "avx512-ifma")])
def test_the_longest_polynomials(bits, target):
    """Their bases are so skewed that the exact reduction, not the product, limits the budget."""
    check_ring(load(RING, field=prime_of_size(bits), representation="pmns", target=target), rounds=1)


@pytest.mark.parametrize("target", [*swept(HOST_TARGETS[0]), *MAIN_TARGETS[1:]])
def test_rns_tiles(target):
    check_ring(
        load(
            RING, field=prime_of_size(3000 if "ifma" in target else 1650), representation="rns", target=target
        ),
        rounds=2,
    )


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("representation", "bits"), [("mont", 4096), ("rns", 4096), ("auto", 3251), ("pmns", 2029)]
)
def test_the_whole_interface(representation, bits):
    library = load(field=prime_of_size(bits), representation=representation)
    check_ring(library, rounds=2)
    check_field(library, rounds=1)


def test_a_prime_past_the_limit_is_refused():
    with pytest.raises(pmns.InputError, match="4096"):
        pmns.compile(field="2^4253 - 1")


def test_the_cache_is_used_and_damage_is_ignored(tmp_path, monkeypatch):
    p = prime_of_size(807)
    cold = large.smallest(p, 64, 1)
    (entry,) = (tmp_path / "cache/search").iterdir()
    good = entry.read_text()
    for damaged in ("", "[1, 2]", good[:-30], good.replace("[[", "[[1")):
        entry.write_text(damaged)
        assert large.smallest(p, 64, 1) == cold
    monkeypatch.setattr(large, "_lattices", None)
    assert large.smallest(p, 64, 1) == cold


def test_a_long_search_shows_progress_and_stops_on_ctrl_c(tmp_path):
    command = [
        Path(sys.executable).parent / "pmns",
        "search",
        "--field",
        "2^3217 - 1",
        "--phi",
        "52",
        "--delta",
        "9",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "searching for a PMNS" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()  # The read ends only when the workers have.
    assert process.returncode == 130 and not (tmp_path / "cache").exists()


@pytest.mark.parametrize("target", HOST_TARGETS)
def test_randomisation(target):
    rng, bits = random.Random(1), 3
    library = load(RING | {"randomize"}, field=BP256, representation="pmns", randomize=bits, target=target)
    size = library.manifest["sizes"]["random_bytes"]
    for f in both(library):
        found = library.manifest["paths"][0][f"x{f.count}"]["parameters"]
        system = files.from_json(found, BP256)
        g = system.g
        assert system.random_bits == bits
        words = Words(f, system)
        # The last choices push a coefficient as far as they can.
        choices = {tuple(rng.randrange(1 << bits) for _ in g) for _ in range(20)}
        choices |= {tuple(7 * (row[j] * sign > 0) for row in g) for j in range(system.n) for sign in (1, -1)}
        for row in extremes(system, rng)[:4]:
            forms = set()
            for z in choices:
                element = words.put([row] * f.count)
                noise = bytes(digit | rng.randrange(32) << bits for digit in z).ljust(size, b"\xff")
                f.randomize(element, element, noise * f.count)
                forms.add(tuple(words.get(element)[-1]))
                f.sqr(element, element)
                assert f.get(element) == [words.value(row) ** 2 % BP256] * f.count
            assert len(forms) == len(choices) and {words.value(form) for form in forms} == {words.value(row)}


def test_randomisation_needs_pmns():
    with pytest.raises(pmns.InputError, match="needs --repr pmns"):
        pmns.compile(field=101, randomize=2)
