"""What is peculiar to verifying in lanes: counts, neighbours, and the scalars at which additions go wrong."""

import itertools
import random
import shutil
from dataclasses import replace

import pytest
import qemu
from curve_oracle import INVALID, OK, write_curve
from ecdsa_oracle import ecdsa_on
from harness import HOST_TARGETS, compile_only, fenced, swept
from pmns import curves
from pmns.abi.ecdsa_batch import GROUPS
from pmns.curves import samples
from test_curves import tiny_curve

BATCH = "ecdsa_verify_batch_vartime"


def forgeries(book, multiple, triples):
    """For each (u, v, key), a case whose sum is u G + v (key G), and its status. `multiple` gives k G."""
    n = book.curve.order
    for u, v, key in triples:
        total = multiple((u + v * key) % n)
        r = (total[0] if total else multiple(2 * u % n or 1)[0]) % n  # Infinity must not pass for a doubling.
        s = r * pow(v, -1, n) % n
        yield ((r, s), multiple(key), book.digest_of(u * s % n)), OK if total and r else INVALID


def check(api, rows):
    cases, statuses = zip(*rows, strict=True)
    assert api.verify(cases) == list(statuses)


def small_curve(directory, p, a, b, order, cofactor, **options):
    """Also what gives k G."""
    curve = curves.Curve("small", "weierstrass", p, a, b, order, cofactor, None, "sec1", None)
    generator = samples.subgroup_point(curve, random.Random(1))
    api, book = ecdsa_on(write_curve(directory, replace(curve, generator=generator)), **options)
    return api, book, [None, *itertools.accumulate([generator] * (order - 1), book.add)].__getitem__


@pytest.mark.parametrize(
    ("p", "a", "b", "n", "cofactor"),
    [
        *swept((127, 1, 7, 109, 1)),
        (67, 0, 7, 79, 1),  # With an endomorphism.
        *swept((163, 1, 6, 43, 4)),
    ],
)
def test_every_pair_of_scalars(tmp_path, p, a, b, n, cofactor):
    """These orders are long enough for a comb and for incomplete additions."""
    api, book, multiple = small_curve(tmp_path, p, a, b, n, cofactor)
    check(api, forgeries(book, multiple, itertools.product(range(n), range(1, n), (1, 2, n - 3))))


def every_scalar(n, scalars, rng):
    """Each as u and as v; then with u G equal to v A, and opposite to it."""
    for k in scalars:
        other, key = rng.randrange(1, n), rng.randrange(1, n)
        yield from ((k, other, key), (other, k, key), (k * key % n, k, key), (-k * key % n, k, key))


@pytest.mark.parametrize(
    "options",
    [
        {},
        *swept(
            *(
                {"representation": representation, "target": target}
                for representation in ("mont", "pmns", "rns")
                for target in HOST_TARGETS
            )
        ),
    ],
    ids=lambda options: "-".join(options.values()),
)
def test_every_scalar_of_several_windows(tmp_path, options):
    api, book, multiple = small_curve(tmp_path, 4051, 1, 5, 4019, 1, **options)
    check(api, forgeries(book, multiple, every_scalar(4019, range(1, 4019), random.Random(1))))


@pytest.mark.parametrize(
    ("name", "reach"),
    [
        ("P-256", 40),
        *swept(
            *(
                (name, 600)
                for name in ("P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1", "BLS12-381")
            )
        ),
    ],
)
def test_scalars_near_the_order(name, reach):
    """A last digit d meets a doubling at 2d from a multiple of the order, and no digit has over 8 bits."""
    (api, book), rng = ecdsa_on(name), random.Random(1)
    n = book.curve.order

    def multiple(k):
        status, point = api("scalarmult_base", api.scalar(k))
        return (
            None if status else tuple(int.from_bytes(point[i : i + api.size], "big") for i in (0, api.size))
        )

    check(api, forgeries(book, multiple, every_scalar(n, [*range(1, reach), *range(n - reach, n)], rng)))


@pytest.mark.parametrize("target", HOST_TARGETS)
def test_every_count_with_bad_neighbours(tmp_path, target):
    """Each array ends at an unreadable page. A bad s must not spoil the inversion that it shares."""
    api, book, multiple = small_curve(tmp_path, 4051, 1, 5, 4019, 1, target=target)
    rng, n, most = random.Random(1), 4019, 2 * 8 * GROUPS + 9
    triples = [[rng.randrange(1, n) for _ in range(3)] for _ in range(most)]
    rows = []
    for ((r, s), (x, y), digest), status in forgeries(book, multiple, triples):
        spoilt = [((r, 0), (x, y)), ((r, n), (x, y)), ((0, s), (x, y)), ((r, s), (x, 0)), ((r, s), None)]
        signature, point, status = (
            (*rng.choice(spoilt), INVALID) if rng.random() < 0.4 else ((r, s), (x, y), status)
        )
        rows.append((api.pack(signature), api.encode(point), digest, bytes([status])))
    assert api.library[BATCH](None, None, None, None, 2, 0) == 0
    for count in range(1, most + 1):
        *arrays, want = map(b"".join, zip(*rows[-count:], strict=True))
        status = fenced(b"\xaa" * count)
        assert api.library[BATCH](status, *map(fenced, arrays), 2, count) == want.count(INVALID)
        assert status.raw == want


@pytest.mark.sweep
@pytest.mark.skipif(not shutil.which("qemu-aarch64"), reason="needs QEMU")
@pytest.mark.parametrize("representation", ["auto", "pmns"])
def test_aarch64(tmp_path, representation):
    name, rng = "brainpoolP192r1", random.Random(1)
    (api, book), options = ecdsa_on(name), {"target": "aarch64", "representation": representation}
    built = compile_only([BATCH], curve=name, features=["ecdsa"], name="k", **options)
    triples = every_scalar(book.curve.order, range(1, 11), rng)
    cases, statuses = zip(*list(forgeries(book, book.public_key, triples))[1:], strict=True)
    signatures, points, digests = zip(*cases, strict=True)
    machine = qemu.Machine(tmp_path, built.files["k.o"])
    columns = [b"\xaa" * len(cases)], map(api.pack, signatures), map(api.encode, points), digests
    status, *arrays = (machine.put(b"".join(column), 1) for column in columns)
    machine.call(f"k_{BATCH}", status, *arrays, len(digests[0]), len(cases))
    machine.read(status, len(cases))
    assert machine.run("aarch64") == [bytes(statuses)]


def test_the_header_gives_each_item_a_digest(tmp_path):
    spec, _ = tiny_curve(tmp_path, "Weierstrass", 13, 0, 2)
    header = compile_only([BATCH], curve=spec, features=["ecdsa"], name="k", target="native").files["k.h"]
    assert b"points[count][2], digests[count][len]." in header
