"""Python's calls of functions that take whole arrays."""

from itertools import accumulate
from random import Random
from typing import Annotated

import numpy as np
import pmns
import pytest
from curve_oracle import write_curve
from harness import samples
from pairing_builds import generators, spec
from pmns.abi.textbook import G2
from pmns.trace import Element, Out, Public, Scratch, Secrets, Vector, each, kernel
from protocol_builds import CURVES
from tiny_pairings import TINY

P = 7681
TRANSFORMS = ["ntt", "intt", "ntt_negacyclic", "intt_negacyclic"]


@kernel
def sums(r: Out[Vector], low: Out[Annotated[Secrets, 8]], a: Vector, x: Element, s: Scratch) -> Element:
    rows = s.rows(a.count + 1)
    rows[0] = x
    each(a.count, lambda i: rows.__setitem__(i + 1, rows[i] + a[i]))
    each(a.count, lambda i: r.__setitem__(i, rows[i]))
    each(r.groups, lambda g: low.store(g, r.load(g).decode().bits(0, 8)))
    return rows[a.count]


@kernel
def place(r: Out[Vector], a: Annotated[Vector, "n"], n: Public, at: Public) -> None:
    each(n, lambda i: r.__setitem__(at + i, a[i]))


@pytest.fixture(scope="module")
def call():
    only = [*TRANSFORMS, "vec_dot", "sums", "place"]
    options = {"features": "ntt", "kernels": [sums, place], "target": "native", "only": only}
    return pmns.compile(field=P, **options).load().function


@pytest.mark.parametrize("n", [0, 1, 2, 8, 64])
@pytest.mark.parametrize("negacyclic", [False, True])
def test_transforms_along_the_last_axis(call, n, negacyclic):
    forward, inverse = map(call, TRANSFORMS[2 * negacyclic :][:2])
    rows = [samples(Random(i), P, n) for i in range(6)]
    points = [pow(17, (P - 1) * (2 * k + negacyclic) // (2 * n), P) for k in range(n)]
    expected = [[sum(c * pow(x, j, P) for j, c in enumerate(row)) % P for x in points] for row in rows]
    assert forward(rows[0]).tolist() == expected[0] and forward(rows[0]).dtype == np.uint64
    array = np.asfortranarray(np.array(rows, "u2").reshape(2, 3, n))
    assert forward(array, out=array) is array and array.reshape(6, n).tolist() == expected
    assert inverse(array.astype(int) - P, dtype="u4").reshape(6, n).tolist() == rows
    encoded = inverse.batch_bytes(array.astype(">u2", order="C").reshape(6, n, 1).view(np.uint8))
    assert encoded.view(">u2").reshape(6, n).tolist() == rows


@pytest.mark.parametrize("count", [0, 1, 7, 9, 33])
def test_dot_products_and_kernels(call, count):
    a, b = samples(Random(1), P, count), samples(Random(2), P, count)
    assert call("vec_dot")(a, np.array(b, int) - P) == sum(x * y for x, y in zip(a, b, strict=True)) % P
    *before, last = (each % P for each in accumulate(a, initial=-2))
    total, r, low = call("sums")(a, x=-2, dtype="u2")
    assert (total, r.tolist(), low.tolist()) == (last, before, [each % 256 for each in before])
    assert r.dtype == np.uint16 and call("place").inputs == ("a", "at", "count")
    assert call("place")(a, 2, count + 3).tolist() == [0, 0, *a, 0]
    rows = np.array(a, ">u2").reshape(count, 1).view(np.uint8)
    total, r, _ = call("sums").batch_bytes(rows, -2)
    assert total == last.to_bytes(2) and r.view(">u2").ravel().tolist() == before


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (
            lambda f: f("nonsense"),
            "among .*vec_dot, ntt, intt, ntt_negacyclic, intt_negacyclic, sums, place$",
        ),
        (lambda f: f("ntt_prepare"), "works on arrays"),
        (lambda f: f("ntt")([1, 2, 3]), "a power of two up to 512, .* not 3"),
        (lambda f: f("intt")(range(1024)), "up to 512"),
        (lambda f: f("intt_negacyclic")(range(512)), "up to 256"),
        (lambda f: f("ntt")(5), "not one value"),
        (lambda f: f("ntt")([[1, 2], [3, b"\xff\xff"]]), r"a\[1, 1\] is not below p"),
        (lambda f: f("vec_dot")([1, 2], [3]), "a has 2, b has 1"),
        (lambda f: f("vec_dot")([1, 2], 3), "b must be a list or an array with one axis"),
        (lambda f: f("vec_dot")([1, 2], [3, b"\xff\xff"]), r"b\[1\] is not below p"),
        (lambda f: f("place")([1, 2], 3, 4), "an index was outside its array"),
        (lambda f: f("place")([1, 2], 3, 2**63), "no memory holds"),
    ],
)
def test_a_bad_call_is_refused(call, attempt, message):
    with pytest.raises(pmns.InputError, match=message):
        attempt(call)


def test_a_sum_of_multiples(tmp_path):
    curve = CURVES["weierstrass"]
    built = pmns.compile(
        curve=write_curve(tmp_path, curve), features="msm", target="native", only=["msm_vartime"]
    )
    msm, g = built.load().function("msm_vartime"), curve.generator
    points = [curve.multiply(i, g) for i in range(1, 34)]
    for count in (0, 1, 7, 9, 33):
        scalars = samples(Random(count), 2**16, count)
        expected = curve.multiply(sum(i * k for i, k in enumerate(scalars, 1)), g)
        rows = np.array(scalars, ">u2").reshape(count, 1).view(np.uint8)
        assert msm(scalars, points[:count]) == msm(rows, np.array(points)[:count]) == expected
    assert msm([5, 2], [None, g]) == points[1] and msm([1, curve.order - 1], [g, g]) is None
    for arguments, message in ((([1], [(1, 1)]), "a point is not valid"), (([1], []), "points has 0")):
        with pytest.raises(pmns.InputError, match=message):
            msm(*arguments)


@pytest.mark.sweep
def test_a_sum_of_multiples_in_g2():
    options = {"features": ["pairing", "msm"], "target": "native", "only": ["g2_msm_vartime"]}
    library = pmns.compile(curve=spec(TINY[0]), **options).load()
    manifest, q = library._manifest, generators(library)[1]
    law, msm = G2(manifest.curve.over(manifest.p), manifest.pairing), library.function("g2_msm_vartime")
    assert msm([9, 3, 4], [None, q, law.multiply(5, q)]) == law.multiply(23, q)
