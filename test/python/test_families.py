"""What is derived from a BLS12 or BN curve: its seed, tower, twist and G2."""

from dataclasses import replace

import pytest
from pmns.base.errors import InputError
from pmns.curves import load
from pmns.curves.pairings import pairing_of
from tiny_pairings import MINUTE, TINY

STANDARD = {
    "BLS12-381": ("bls12", -0xD201000000010000, -1, 1, "M"),
    "BLS12-377": ("bls12", 0x8508C00000000001, -5, 0, "D"),
    "BN254": ("bn", 4965661367192848881, -1, 9, "D"),
    "BN-462": ("bn", 2**114 + 2**101 - 2**14 - 1, -1, 2, "D"),
}


def assert_derived(curve, expected):
    pairing = pairing_of(curve)
    assert (
        pairing.family,
        pairing.seed,
        pairing.field.nonresidue - pairing.curve.p,
        pairing.xi[0],
        pairing.twist,
    ) == expected
    g2 = pairing.g2
    xi, (x, y) = g2.element(pairing.xi), g2.generator
    assert g2.b == (curve.b * xi if pairing.twist == "M" else curve.b / xi)
    assert g2.contains((x, y)) and g2.multiply(curve.order, (x, y)) is None
    assert g2.multiply(curve.p, (x, y)) == (g2.psi[0] * x.frobenius(), g2.psi[1] * y.frobenius())


@pytest.mark.parametrize("name", STANDARD)
def test_the_catalogue_has_the_standard_towers(name):
    assert_derived(load(name), STANDARD[name])
    anonymous = replace(load(name), name="mine", generator=None)
    assert pairing_of(anonymous).g2.generator == pairing_of(load(name)).g2.generator


@pytest.mark.parametrize("tiny", TINY + MINUTE, ids=lambda tiny: tiny.name)
def test_a_file_needs_no_seed(tiny, tmp_path):
    assert_derived(load(tiny.write(tmp_path)), tuple(tiny))


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("secp256k1", {}, "its embedding degree is above 64, and theirs is 12"),
        ("Ed25519", {}, "it is in Edwards form"),
        ("BLS12-381", {"a": 1}, "a is not 0, so it is only isogenous"),
        ("BN254", {"order": 7}, "seed 4965661367192848881, .* one of its twists"),
        ("secp256k1", {"p": 41, "order": 13}, "embedding degree is 12, but no seed"),
    ],
)
def test_other_curves_are_refused_with_the_reason(name, changes, reason):
    with pytest.raises(InputError, match=reason):
        pairing_of(replace(load(name), **changes))
