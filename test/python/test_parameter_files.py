"""`--params` in both forms: JSON, and system attributes."""

import csv
import json

import pytest
from flint import fmpz_mat
from harness import RING, load, run_cli
from pmns import cli, find_system
from pmns.base.errors import InputError
from pmns.bench import prime_of_size
from pmns.curves import parse_modulus
from pmns.ir.attributes import attribute
from pmns.representations import files, sbmm
from pmns.representations.pmns import PMNS, SPLIT, large, lattice, search
from test_field import check_ring
from test_search import check_system

P = 2**127 - 1
SMALL = "#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>"
MONT = "#mont.system<p = 101, radix = 64, limbs = 1>"


@pytest.mark.parametrize(
    ("field", "representation", "options"),
    [
        (P, "mont", {}),
        (P, "mont", {"phi_bits": 32}),
        ("2^255 - 19", "solinas", {}),
        ("2^255 - 19", "solinas", {"phi_bits": 32}),
        (P, "pmns", {}),
        (P, "pmns", {"phi_bits": 0}),
        ("P-256", "pmns", {"phi_bits": 50}),
        ("2^128 - 173", "pmns", {"phi_bits": 50}),
        (P, "rns", {}),
        (P, "rns", {"extensions": ["mixed_radix", "shenoy_kumaresan"]}),
        (P, "rns", {"extensions": ["lazy"]}),
        (None, "sbmm", {}),
        (2**31 - 1, "paff", {"degree": 18}),
        (2**61 - 1, "paff", {}),
    ],
)
def test_an_attribute_gives_back_its_system(field, representation, options):
    system = find_system(field or sbmm.find_prime(64, 32).p, representation, **options)
    assert files.from_attribute(attribute(system.attribute)) == system


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        SMALL.replace("gamma = 7", "gamma = -12").replace(">", ", random_bits = 2, delta = 1>"),
        "#mont.system<p = 0x65, radix = 26, limbs = 2>",
        "#paff.system<p = 13, degree = 4, nonresidue = 2, word = 64, socle = 1, reduce = socle>",
    ],
)
def test_a_written_attribute_is_kept(text):
    assert attribute(files.from_attribute(attribute(text)).attribute) == attribute(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("set.mlir", SMALL),
        ("set", f"\ufeff// {MONT}\r\n#pmns = {SMALL}\r\n".replace(" G", " // a -> b\r\n G")),
        ("set.json", f"{SMALL}\n"),
        ("f.mlir", f'func.func private @f(!pmns.poly<{SMALL}>) attributes {{a = "{MONT}", b = {SMALL}}}'),
    ],
)
def test_a_file_may_hold_an_attribute(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert [entry.name for entry in files.entries(tmp_path / name)] in (["1"], ["pmns"])
    assert attribute(files.load(tmp_path / name).attribute) == attribute(SMALL)


def test_a_set_is_picked_by_its_name_its_place_or_its_prime(tmp_path):
    small, mont = (files.from_attribute(attribute(text)) for text in (SMALL, MONT))
    (tmp_path / "two.mlir").write_text(f"#a = {SMALL}\n#b = {MONT}\n")
    (tmp_path / "two.json").write_text(json.dumps([{**small.to_json(), "name": "Toy: 19"}, mont.to_json()]))
    assert files.load(f"{tmp_path}/two.mlir:b") == files.load(f"{tmp_path}/two.json:2") == mont
    assert files.load(f"{tmp_path}/two.json:toy: 19") == files.load(tmp_path / "two.mlir", 19) == small
    assert files.file_of(f"{tmp_path}/two.json:2") == tmp_path / "two.json"
    assert files.without_directory(f"{tmp_path}/two.json:a/b") == "two.json:a/b"
    with pytest.raises(InputError, match="no set named `b` is for p = 19"):
        files.load(f"{tmp_path}/two.mlir:b", 19)


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        ("a.mlir", f"#a = {SMALL}\n#b = {MONT}", "a.mlir: it has sets for 2 primes: .* one of `a`, `b`"),
        ("a.mlir:c", f"#a = {SMALL}\n#b = {MONT}", "a.mlir: no set is named `c`; it has `a`, `b`"),
        ("a.mlir", "module {}", "a.mlir: it states no number system"),
        ("a.mlir", f"// One\n\n{SMALL.replace('= 7', '= 8')}", r"a.mlir:3: E\(gamma\) must be 0"),
        ("a.mlir", SMALL[:-1], "a.mlir:1: "),
        ("a.mlir", "#toy.system<p = 3>", "a.mlir:1: .*dialect"),
        ("a.mlir", MONT.replace("101", "7" * 2501), "a.mlir:1: a number has more than 2500 digits"),
        ("a.mlir", MONT.replace("101", "105"), "a.mlir: p must be an odd prime, but 105 is divisible by 3"),
        ("a.json", "[]", "a.json: the list has no parameter set"),
        ("a.json", "// A set\n{}", "a.json:1:1: not valid JSON: JSON has no comments"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, spec, text, message):
    files.file_of(tmp_path / spec).write_text(text)
    with pytest.raises(InputError, match=message):
        files.load(tmp_path / spec)


def short_forms(system, **more):
    """The set with no G, as an attribute and as JSON."""
    given = {"p": system.p, "gamma": system.gamma, "E": list(system.e), **more}
    text = f"#pmns.system<{', '.join(f'{key} = {value}' for key, value in given.items())}>"
    return files.from_attribute(attribute(text)), files.from_json(given, system.p)


@pytest.mark.parametrize(
    ("field", "phi_bits"),
    [("3", 64), ("JubJub", 64), ("BLS12-381", 52), ("2^255 - 19", 32), ("2^521 - 1", 64), ("P-256", 0)],
)
def test_both_short_forms_give_one_basis_of_the_whole_lattice(field, phi_bits):
    searched = find_system(field, "pmns", phi_bits=phi_bits)
    written, stored = short_forms(searched, **{"phi_bits": phi_bits} if phi_bits != 64 else {})
    assert written == stored and (written.phi_bits, written.gamma) == (phi_bits, searched.gamma)
    assert written.delta >= searched.delta
    if phi_bits:
        check_system(written.to_json(), searched.p)
    assert abs(fmpz_mat(written.g).det()) == searched.p
    assert short_forms(searched, phi_bits=phi_bits, delta=0)[0].g == written.g


@pytest.mark.parametrize("field", ["2^255 - 19", "P-256", "secp256k1", "brainpoolP256r1", "5*2^248 - 1"])
def test_a_set_in_split_doubles_may_leave_out_its_basis(field):
    for searched in search.candidates(parse_modulus(field), SPLIT, 12):
        more = {"phi_bits": searched.phi_bits, "split_bits": searched.split_bits}
        written, stored = short_forms(searched, **more, **{"wrap": searched.wrap} if searched.wrap else {})
        assert written == stored and written.delta >= searched.delta * 19 // 20


@pytest.mark.parametrize(("field", "phi"), [("JubJub", 64), ("P-256", SPLIT), ("brainpoolP256r1", SPLIT)])
def test_a_found_basis_computes_right(field, phi, tmp_path):
    record = search.candidates(parse_modulus(field), phi, 12)[0].to_json()
    del record["G"], record["delta"]
    (path := tmp_path / "set.json").write_text(json.dumps(record))
    check_ring(load(RING, field=field, params=path, target="avx2" if phi == SPLIT else "native"))


def test_a_long_prime_may_leave_out_its_basis():
    p, e = 2**1279 - 1, (-3, *[0] * 28, 1)
    system = files.from_json({"p": p, "gamma": large.root(p, e), "E": e}, p)
    check_system(system.to_json(), p)


def test_a_released_file_keeps_a_delta_that_only_the_searchs_basis_has():
    p, gamma, e = prime_of_size(123), 2401752431722187513779223990869125470, (-2, 0, 0, 1)
    old = PMNS.derived(p, gamma, e, lattice.improve(lattice.reduced_basis(p, gamma, len(e) - 1)), 64, None)
    assert PMNS.derived(p, gamma, e, (), 64, None).delta < old.delta
    assert files.from_json({"p": p, "gamma": gamma, "E": e, "delta": old.delta}, p) == old


def test_search_describes_and_converts_a_file(tmp_path, capsys):
    (two := tmp_path / "two.mlir").write_text(f"#a = {SMALL}\n#b = {MONT}\n")
    systems = [entry.system() for entry in files.entries(two)]
    for flag in ("--json", "--mlir"):
        (copy := tmp_path / "copy").write_text(run_cli("search", "--params", two, flag))
        assert [entry.system() for entry in files.entries(copy)] == systems
    assert json.loads(run_cli("search", "--params", f"{two}:b", "--json")) == systems[1].to_json()
    a, b = csv.DictReader(run_cli("search", "--params", two, "--format", "csv").splitlines())
    assert (a["field"], a["ρ for G"], a["radix"], b["ρ for G"], b["radix"]) == ("a", "7", "", "", "64")
    assert cli.main(["search", "--params", str(two), "--phi", "52"]) == 2
    assert "--params gives whole sets, so it takes no --phi" in capsys.readouterr().err
