"""The vectors of EIP-2537, EIP-197 and the IRTF's draft on pairing-friendly curves. test_g2.py has G2's."""

import json

import pmns
import pytest
from flint import fmpz_mod_poly_ctx, fq_default_ctx
from harness import swept
from pairing_builds import generators, loaded
from shared_data import SHARED, needs_shared

pytestmark = needs_shared

VECTORS = SHARED / "data/vectors"
NEEDED = {
    "BLS12-381": frozenset({"pairing", "pairing_check"}),
    "BN254": frozenset({"pairing_check"}),
    "BN-462": frozenset({"pairing"}),
}
BUILDS = [
    ("native", "auto"),
    *(pytest.param((target, "auto"), marks=pytest.mark.sweep) for target in ("x86-64", "avx512-ifma")),
    *(pytest.param(("native", name), marks=pytest.mark.sweep) for name in ("pmns", "rns")),
]


@pytest.fixture(params=BUILDS, ids="-".join)
def library_of(request):
    return lambda curve: loaded(curve, NEEDED[curve], *request.param)[1]


def vectors(name):
    found = json.loads((VECTORS / f"{name}.json").read_text())
    assert found
    return found


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


class Malformed(Exception):
    """What a precompile refuses before it has a point: a wrong length, or padding that is not zero."""


def unpadded(data):
    """EIP-2537 gives each coefficient 64 bytes, in our order."""
    if any(any(word[:16]) for word in pieces(data, 64)):
        raise Malformed
    return b"".join(word[16:] for word in pieces(data, 64))


def eip_2537(library, data):
    if not data or len(data) % 384:
        raise Malformed
    pairs = [unpadded(pair) for pair in pieces(data, 384)]
    return library.function("pairing_check")([x[:96] for x in pairs], [x[96:] for x in pairs])


def test_eip_2537(library_of):
    for vector in vectors("eip-2537/pairing_check_bls"):
        got = eip_2537(library_of("BLS12-381"), bytes.fromhex(vector["Input"]))
        assert got == int(vector["Expected"], 16), vector["Name"]


def test_the_refusals_of_eip_2537(library_of):
    """The compiled code must refuse all but wrong lengths and padding, which never reach it."""
    library = library_of("BLS12-381")
    for vector in vectors("eip-2537/fail-pairing_check_bls"):
        data, error = bytes.fromhex(vector["Input"]), vector["ExpectedError"]
        if "length" in error or "top bytes" in error:
            with pytest.raises(Malformed):
                eip_2537(library, data)
            continue
        with pytest.raises(pmns.InputError, match="a point is not valid"):
            eip_2537(library, data)
        if len(data) == 384:
            with pytest.raises(pmns.InputError, match="a point is not valid"):
                library.function("pairing")(unpadded(data[:128]), unpadded(data[128:]))


def test_eip_197(library_of):
    """Its elements of GF(p^2) have c1 first."""
    check = library_of("BN254").function("pairing_check")
    for vector in vectors("eip-196-197/bn256Pairing"):
        pairs = [pieces(pair, 32) for pair in pieces(bytes.fromhex(vector["Input"]), 192)]
        ps, qs = ([b"".join(pair[i] for i in order) for pair in pairs] for order in ((0, 1), (3, 2, 5, 4)))
        assert check(ps, qs) == int(vector["Expected"], 16), vector["Name"]
        if any(map(any, qs)):
            with pytest.raises(pmns.InputError, match="point is not valid"):
                check(ps, [b"".join(pair[2:]) for pair in pairs])


def cube(p, gt):
    """In the tower of BLS12-381, where u = w^6 - 1 and so w^12 = 2 w^6 - 2."""
    w = fq_default_ctx(modulus=fmpz_mod_poly_ctx(p)([2, *[0] * 5, -2, *[0] * 5, 1])).gen()
    powers = (0, 2, 4, 1, 3, 5)
    value = sum((c0 + c1 * (w**6 - 1)) * w**i for i, (c0, c1) in zip(powers, pieces(gt, 2), strict=True))
    a = [int(c) for c in (value**3).to_list()]
    return [c % p for i in powers for c in (a[i] + a[i + 6], a[i + 6])]


@pytest.mark.parametrize("curve", ["BLS12-381", *swept("BN-462")])
def test_the_irtf_draft(library_of, curve):
    def numbers(texts):
        return tuple(int(text, 16) for text in texts)

    library, vector = library_of(curve), vectors("irtf-pairings")[curve]
    first, second, value = numbers(vector["P"]), tuple(map(numbers, vector["Q"])), list(numbers(vector["e"]))
    assert generators(library) == (first, second)
    expected = cube(int(library.manifest["p"]), value) if curve == "BLS12-381" else value
    assert list(library.function("pairing")(first, second)) == expected
