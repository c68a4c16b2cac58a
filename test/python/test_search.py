"""The parameter search, and pinned parameters."""

import json

import pytest
from flint import fmpz_mat, fmpz_poly
from harness import RING, load, run_cli
from pmns.base.errors import InputError
from pmns.curves import parse_modulus
from pmns.representations import files
from pmns.representations.pmns import lattice, search
from shared_data import SHARED, needs_shared
from test_field import check_ring

# n and delta from Dosso, Duquesne, El Mrabet and Gautier, "PMNS arithmetic for elliptic curve cryptography".
PUBLISHED = {
    "brainpoolP256r1": (5, 7),
    "brainpoolP384r1": (7, 1),
    "brainpoolP512r1": (9, 0),
    "BLS12-381": (7, 2),
    "KSS16-330": (6, 2),
    "BN-462": (8, 0),
    "JubJub": (5, 13),
}


def check_system(found, p):
    """Rechecks the lattice, and the bound on a product, from the JSON alone."""
    gamma, n, phi = int(found["gamma"]), found["n"], 2 ** found["phi_bits"]
    g, bounds = [list(map(int, row)) for row in found["G"]], list(map(int, found["bounds"]))
    for row in (found["E"], *g):
        assert sum(c * pow(gamma, i, p) for i, c in enumerate(row)) % p == 0
    assert abs(fmpz_mat(g).det()) == p and int(found["rho"]) == max(bounds) + 1
    square, product = (fmpz_poly(bounds) ** 2).coeffs(), [0] * n
    for k, size in enumerate(square):
        for j, c in enumerate((fmpz_poly([0] * k + [1]) % fmpz_poly(found["E"])).coeffs()):
            product[j] += abs(c) * size
    for j in range(n):
        column = sum(abs(row[j]) for row in g)
        assert ((found["delta"] + 1) ** 2 * product[j] + column * phi // 2) // phi <= bounds[j]


@pytest.mark.parametrize("name", PUBLISHED)
def test_no_more_coefficients_than_published(name):
    n, delta = PUBLISHED[name]
    found = json.loads(run_cli("search", "--field", name, "--delta", delta, "--json"))
    assert found["n"] <= n and found["delta"] >= delta
    check_system(found, parse_modulus(name))


def test_the_families_are_irreducible():
    all_one, half = (1,) * 7, (1, 0, 0, 1, 0, 0, 1)
    assert {all_one, half, (1, -1, 1, -1, 1, -1, 1), (-2, 0, 0, 0, 0, 0, 1)} <= set(search.families(6))
    assert not {(-4, 0, 0, 0, 0, 0, 1), (1, 0, 1, 0, 1, 0, 1)} & set(search.families(6))
    assert not {(1,) * 6, (1, 1, 0, 0, 0, 1)} & set(search.families(5))


def test_improving_a_basis_lowers_its_norm():
    p = parse_modulus("BLS12-381")
    system = search.smallest(p, 0)
    basis = lattice.reduced_basis(p, system.gamma, system.n)
    assert lattice.norm(lattice.improve(basis)) < lattice.norm(basis)


@pytest.mark.parametrize("options", [("--phi", 64), ("--phi", 32), ("--repr", "mont", "--phi", 52)])
def test_a_found_set_can_be_pinned(tmp_path, options):
    path = tmp_path / "set.json"
    path.write_text(run_cli("search", "--field", "2^127 - 1", "--json", *options))
    library = load(RING, field="2^127 - 1", params=path)
    assert library.manifest["paths"][0]["x8"]["parameters"] == json.loads(path.read_text())
    check_ring(library)


@needs_shared
@pytest.mark.parametrize("name", PUBLISHED)
def test_published_sets_can_be_pinned(name):
    path = SHARED / "papers/published-pmns.json"
    library = load(RING, field=name, params=path)
    record = next(record for record in json.loads(path.read_text()) if record["name"] == name)
    assert library.manifest["paths"][0]["x1"]["parameters"]["gamma"] == record["gamma"]
    check_ring(library)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 500}, r"fails at delta = 500: .*\(delta \+ 1\)\^2 .* phi = 2\^64; from B = 2\^\d"),
        ({"rho": "5"}, r"rho must be at least \d+ at delta = \d+, but is 5"),
        ({"gamma": "2"}, r"E\(gamma\) must be 0"),
        ({"gamma": 2.5}, "`gamma` must be an integer or a string"),
        ({"E": None}, "`E` must be a list"),
        ({"E": [1] * 258}, "`E` must be a list of at most 257"),
        ({"G": [[1, True]]}, r"`G\[0\]\[1\]` must be an integer"),
        ({"gamma": "2^"}, "`gamma` is not valid: .*a number is missing"),
        ({"representation": "mont"}, "lacks `radix`"),
        ({"n": 9}, "n is 9, but E has degree 5"),
        ({"p": "101"}, "no set is for p"),
        ({"format": 2}, "format 2 is not known"),
        ({"representation": "roman"}, "representation must be"),
    ],
)
def test_a_bad_set_is_refused(tmp_path, change, message):
    p, path = parse_modulus("JubJub"), tmp_path / "set.json"
    path.write_text(json.dumps({**search.smallest(p).to_json(), **change}))
    with pytest.raises(InputError, match=f"set.json: .*{message}"):
        files.load(path, p)


def test_a_published_set_may_spell_its_numbers_freely_and_carry_other_keys():
    p = 2**127 - 1
    system = search.smallest(p, 64, 1)
    spelled = {"p": "2^127 - 1", "gamma": hex(system.gamma + p), "E": list(map(str, system.e)), "name": [0.5]}
    found = files.from_json([{"p": 7}, {**spelled, "rho": 1.5, "delta_published": "1"}], p)
    assert (found.gamma, found.e, found.delta) == (system.gamma, system.e, 1)
    assert {type(each) for each in (found.gamma, found.phi_bits, *found.e)} == {int}
    assert files.from_json({**spelled, "delta": None, "delta_published": "unknown"}, p).delta >= 1


def test_the_released_home_of_rns():
    from pmns.search import rns

    single = rns.find_prime(64, 32)
    assert rns.recover(single.p) == single and single.representation == "sbmm"
    assert rns.smallest(single.p, single.width).representation == "rns"
