"""`--params` in both forms: JSON, and system attributes."""

import json

import pytest
from pmns import find_system
from pmns.base.errors import InputError
from pmns.ir.attributes import attribute
from pmns.representations import files, sbmm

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
