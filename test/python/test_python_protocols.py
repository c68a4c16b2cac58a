"""Scalars, opaque points and ECDSA from Python."""

import random

import numpy as np
import pmns
import pytest
from curve_oracle import INFINITY, INVALID, OK, Oracle
from ecdsa_oracle import Textbook
from protocol_builds import CURVES, P, build

CURVE = CURVES["weierstrass"]
N, G, BOOK = CURVE.order, CURVE.generator, Textbook(CURVE)
OFF = (G[0], G[1] + 1)


@pytest.fixture(scope="module")
def library():
    return build("weierstrass").load()


def test_scalars_are_ints_modulo_the_order(library):
    mul, root = library.function("sc_mul"), library.function("sc_sqrt")
    assert mul(-2, N + 3) == N - 6 and library.function("sc_pow")(3, 2**70) == pow(3, 2**70, N)
    assert root(4) in (2, N - 2) and root(next(a for a in range(N) if pow(a, N // 2, N) > 1)) is None
    assert mul.batch(np.arange(-10, 10), 5000).tolist() == [a * 5000 % N for a in range(-10, 10)]
    assert library.function("sc_to_bytes")(-1) == (N - 1).to_bytes(2, "big")
    library["sc_inv"](result := library.scalar(), library.scalar(-2))
    assert library.residue(result) == pow(-2, -1, N)


@pytest.mark.parametrize(("name", "modulus"), [("from_bytes_wide", P), ("sc_from_bytes_wide", N)])
def test_wide_reduction_takes_any_length(library, name, modulus):
    wide, strings = library.function(name), [random.Random(n).randbytes(n) for n in range(19)]
    expected = [int.from_bytes(each, "big") % modulus for each in strings]
    assert list(map(wide, strings)) == wide.batch(strings).tolist() == expected
    assert wide(7**99) == 7**99 % modulus
    assert wide.batch([b""] * 3).tolist() == [0] * 3


def test_the_data(library):
    assert library.data == {"modulus": P, "order": N, "generator": G}
    built = build("weierstrass")
    damaged = built.manifest | {"curve": built.manifest["curve"] | {"order": "-7"}}
    with pytest.raises(pmns.InputError, match="out of range"):
        _ = pmns.Library(built.files["f.o"], damaged).data


def test_signing_and_verifying(library):
    sign, verify = library.function("ecdsa_sign"), library.function("ecdsa_verify_vartime")
    assert (sign.inputs, verify.inputs) == (("key", "nonce", "digest"), ("sig", "point", "digest"))
    key = BOOK.public_key(77)
    for digest in (b"", b"\x01", b"\x00\x01", bytes(range(200, 240))):
        r, s = sign(77, 2**140 + 5, digest)
        assert (OK, (r, s)) == BOOK.sign(77, 2**140 + 5, digest)
        assert verify((r, s), key, digest) is verify((r << 16 | s).to_bytes(4, "big"), key, digest) is True
        assert verify((r, s), key, b"\x7f" + digest) is False
        assert [verify((r, s), each, digest) for each in (None, OFF, G)] == [False] * 3
    assert sign(77, 3 * N, b"no k") is None


def test_batches_of_signatures(library):
    sign, verify = library.function("ecdsa_sign"), library.function("ecdsa_verify_vartime")
    keys, nonces, digests = [*range(19)], [*range(N - 9, N + 10)], [bytes([i] * 5) for i in range(19)]
    sigs, status = sign.batch(keys, nonces, digests)
    expected = list(map(BOOK.sign, keys, nonces, digests))
    assert list(zip(status, map(tuple, sigs), strict=True)) == expected and {*status} == {
        OK,
        INFINITY,
        INVALID,
    }
    points = list(map(BOOK.public_key, keys))
    good = verify.batch(sigs, points, digests)
    assert good.dtype == bool and good.tolist() == [each == OK for each in status]
    assert verify.batch(sigs, points, digests[3]).nonzero()[0].tolist() == [3]
    rows = np.frombuffer(b"".join(digests), np.uint8).reshape(19, 5)
    packed, _ = sign.batch_bytes(
        5, np.random.default_rng(0).integers(256, size=(19, 18), dtype=np.uint8), rows
    )
    assert verify.batch_bytes(packed, b"".join(c.to_bytes(3, "big") for c in points[5]), rows).all()
    assert verify.batch([], [], []).shape == (0,)


@pytest.mark.parametrize(
    ("name", "way", "arguments", "message"),
    [
        ("sc_neg", "__call__", [b"\xff\xff"], "a is not below the order"),
        ("sc_neg", "__call__", [bytes(3)], "a must have 2 bytes, not 3"),
        ("sc_neg", "batch", [[1, b"\xff\xff"]], r"a\[1\] is not below the order"),
        ("from_bytes_wide", "__call__", [-1], "in must be non-negative"),
        ("ecdsa_sign", "__call__", [N, 1, b""], "the key must be from 1 to the order - 1"),
        ("ecdsa_sign", "__call__", [1, bytes(2), b""], "nonce must have 18 bytes, not 2"),
        ("ecdsa_sign", "__call__", [1, 1, 5], "digest takes bytes, not int"),
        ("ecdsa_sign", "__call__", [1, 1, "text"], "digest takes bytes, not str"),
        ("ecdsa_sign", "batch", [1, 1, [b"a", b"b"]], "each item needs a nonce of its own"),
        ("ecdsa_sign", "batch", [1, [1, 2], [b"a", b"bc"]], "must have one length, not 1 and 2"),
        ("ecdsa_sign", "batch", [1, [1, 2], np.arange(2)], r"shape \(count, length\)"),
        ("ecdsa_verify_vartime", "__call__", [None, G, b""], r"sig must be a pair \(r, s\)"),
        ("ecdsa_verify_vartime", "__call__", [(-1, 1), G, b""], r"sig must be from 0 to 2\^16 - 1"),
        ("ge_neg", "__call__", [OFF], "a is not a point of the curve"),
        ("ge_from_bytes", "__call__", [OFF], "the point is not valid"),
        ("ge_equal", "batch", [[G, G], [G, OFF]], r"b\[1\] is not a point of the curve"),
    ],
)
def test_wrong_arguments(library, name, way, arguments, message):
    with pytest.raises(pmns.InputError, match=message):
        getattr(library.function(name), way)(*arguments)


def test_points(library):
    call, double = library.function, BOOK.add(G, G)
    assert call("ge_add")(G, G) == call("ge_double")(G) == call("ge_mul")(2, G) == double
    assert call("ge_add")(None, G) == call("ge_mul_base")(N + 1) == call("ge_select")(None, G, 1) == G
    assert call("ge_sub")(G, G) is call("ge_identity")() is call("ge_from_bytes")(None) is None
    assert call("ge_is_identity")(bytes(6)) is True and call("ge_equal")(G, double) is False
    assert call("ge_mul2_vartime")(3, 5, double) == BOOK.public_key(13)
    sums, status = call("ge_add").batch([G, None, OFF, BOOK.public_key(N - 1)], [G] * 4)
    assert sums.tolist() == [[*double], [*G], [0, 0], [0, 0]] and [*status] == [OK, OK, INVALID, INFINITY]
    total, step = library.point(), library.point(G)
    assert library.coordinates(total) is None
    for _ in range(5):
        library["ge_add"](total, total, step)
    assert library.coordinates(total) == BOOK.public_key(5)
    with pytest.raises(pmns.InputError, match="this is not an N_ge"):
        library.coordinates(library.scalar())


def test_none_is_never_taken_for_a_point():
    """(0, 0) is a point of a Montgomery curve, and no Edwards point at infinity is the identity."""
    curve, library = CURVES["montgomery"], build("montgomery", only=("ge_add",)).load()
    add, point = library.function("ge_add"), curve.generator
    assert add(None, point) == point and add((0, 0), point) == Oracle(curve).add((0, 0), point)
    assert add((0, 0), None) == (0, 0) and add((0, 0), (0, 0)) is None
    edwards = build("edwards", only=("ge_neg",)).load()
    assert edwards.coordinates(edwards.point()) == edwards.function("ge_neg")((0, 1)) == (0, 1)
    for call in (lambda: add.batch([None], [point]), lambda: edwards.function("ge_neg")(None)):
        with pytest.raises(pmns.InputError, match=r"a must be a pair \(x, y\)"):
            call()
    with pytest.raises(pmns.InputError, match="this object lacks sc_from_bytes"):
        edwards.scalar(1)


def test_an_object_with_no_group():
    library = pmns.compile(field=101, target="native", only="add").load()
    assert library.data == {}
    with pytest.raises(pmns.InputError, match="has no N_ge: compile it with `--with group`"):
        library.point()
