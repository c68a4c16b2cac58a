"""The lazy RNS, with words and integers at the ends of their bounds."""

import itertools
import json
from functools import partial
from random import Random

import pytest
from flint import fmpz
from harness import RING, both, compile_only, load, run_cli
from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.check.directory import check_object
from pmns.check.storage import Storage
from pmns.compiler.finder import find_system
from pmns.curves import parse_modulus
from pmns.representations import lazy_bases, rns
from pmns.trace import Element, Field, kernel, repeat
from test_curves import check_curve
from test_field import check_ring

IFMA = "avx512-ifma"
BLS12_381 = parse_modulus("BLS12-381")
Six = tuple[Element, Element, Element, Element, Element, Element]


def lazy(p, n, width):
    return rns.LazyRNS(p, width, *lazy_bases.offsets(p, n, width)).checked()


def tightest(n, width):
    """About the largest prime that such bases take: a reduced element is nearly a quarter of M2."""
    start = 2 ** (n * width) * 999 // (4000 * (n + 1))
    return lazy(next(p for p in itertools.count(start | 1, 2) if fmpz(p).is_probable_prime()), n, width)


def strenuous(a, b, c, d, loop):
    """Each result spends the room of one bound. The ops are the same on integers."""
    doubled = a * b
    for _ in range(9):  # A low word has room for 2^10 products.
        doubled = doubled + doubled

    def grow(_, state):
        """Its refreshes are absorbed, and its reductions inlined and scheduled."""
        x, y = state
        t, u = x * y, x * x
        return 3 * (t - u) - 2 * x, t + u + 2 * y

    grown = sum(loop(16, grow, (a, d)))
    return (
        (a + b + c) * (b + c + d) - (a + b + c + d) * (a - b - c - d),
        doubled + c * d,
        -doubled - doubled - doubled - a * c,
        6 * (a * b) - 4 * (c * d) + 9 * (a * d) - 6 * (b * c) - a * a + 2 * (b * d),
        (100 * a - 77 * b) * (-200 * c),
        grown,
    )


@kernel
def formula(a: Element, b: Element, c: Element, d: Element) -> Six:
    return strenuous(a, b, c, d, repeat)


def unrolled(p, count, body, state):
    for i in range(count):
        state = [each % p for each in body(i, state)]
    return state


def check_edges(system, target, rows=60):
    p, form, rng = system.p, system.form(), Random(1)
    library = load(
        {"formula", "to_bytes", "add", "sub", "mul"}, field=p, kernels=[formula], pinned=system, target=target
    )
    corners = form.corners()
    cases = [[each] * 4 for each in corners]
    cases += [[rng.choice(corners) if i % 2 else form.extreme(rng) for _ in range(4)] for i in range(rows)]
    for f in both(library):
        shape = library.manifest["paths"][0][f"x{f.count}"]
        storage = Storage(system, f.count, shape["lanes"], shape["packed"])
        for chunk in f.chunks(cases):
            operands, results = [f.new() for _ in range(4)], [f.new() for _ in range(9)]
            for operand, column in zip(operands, zip(*chunk, strict=True), strict=True):
                operand[: storage.size] = storage.write(column)
            f.formula(*results[:6], *operands)
            for name, result in zip(("add", "sub", "mul"), results[6:], strict=True):
                getattr(f, name)(result, *operands[:2])
            stored = [storage.read(bytes(result)) for result in results]
            for lane, case in enumerate(chunk):
                a, b, c, d = (form.coefficients(words)[0] for words in case)
                wanted = (*strenuous(a, b, c, d, partial(unrolled, p)), a + b, a - b, a * b)
                assert [form.coefficients(words[lane]) for words in stored] == [[v % p] for v in wanted]
            assert f.get(operands[0]) == [form.coefficients(case[0])[0] for case in chunk]


@pytest.mark.parametrize(
    ("make", "target"),
    [
        pytest.param(lambda: lazy(BLS12_381, 8, 50), IFMA, id="BLS12-381, 50 bits"),
        pytest.param(lambda: lazy(BLS12_381, 8, 49), "x86-64", id="BLS12-381, 49 bits"),
        pytest.param(lambda: tightest(3, 50), IFMA, id="no room, 50 bits"),
        pytest.param(lambda: tightest(2, 49), "native", id="no room, 49 bits"),
        pytest.param(lambda: lazy(3, 1, 40), IFMA, id="3"),
        pytest.param(lambda: tightest(9, 47), IFMA, id="two registers to a base", marks=pytest.mark.sweep),
        pytest.param(lambda: tightest(16, 50), "x86-64", id="the longest", marks=pytest.mark.sweep),
    ],
)
def test_operands_at_the_ends_of_the_bounds(make, target):
    check_edges(make(), target)


@pytest.mark.parametrize("name", ["BN254", "BN462"])
def test_packed_in_registers_with_spare_words(name):
    p = parse_modulus(name)
    check_ring(load(RING, field=p, pinned=rns.lazy_candidates(p)[0], target=IFMA), rounds=2)


def test_scalar_multiplication():
    system = rns.lazy_candidates(parse_modulus("brainpoolP160r1"))[0]
    check_curve("brainpoolP160r1", pinned=system, target=IFMA)


def test_a_search_gives_a_file_that_compiles_and_passes_the_check(tmp_path):
    found = run_cli("search", "--field", "2^127 - 1", "--repr", "rns", "--extensions", "lazy", "--json")
    (path := tmp_path / "set.json").write_text(found)
    record = json.loads(found)
    moduli = [2 ** record["width"] - c for c in record["first"] + record["second"]]
    assert record["extensions"] == ["lazy"] and all(fmpz(m).is_prime() for m in moduli)
    for target in ("native", IFMA, "aarch64"):
        built = compile_only(RING | {"equal"}, field="2^127 - 1", params=path, target=target, name="f")
        assert built.manifest["paths"][0]["x1"]["parameters"] == record
        report = check_object(Manifest.from_json(built.manifest), built.files["f.o"])
        assert {row.result for row in report.rows} <= {"pass", "not run"}, report.rows


def test_a_prime_that_is_among_the_candidate_moduli():
    p = 2**40 - 213
    assert fmpz(p).is_prime() and p % 4 == 3
    system = lazy(p, 2, 40)
    assert 213 not in system.first + system.second


@pytest.mark.parametrize(
    ("field", "options", "message"),
    [
        ("2^1279 - 1", {}, "up to 791 bits, not 1279"),
        ("P-256", {"phi_bits": 32}, "multiplier of 52 bits or more"),
    ],
)
def test_a_search_that_cannot_succeed_says_why(field, options, message):
    with pytest.raises(InputError, match=message):
        find_system(field, "rns", extensions=["lazy"], **options)


def test_auto_gives_it_a_curves_long_functions_and_keeps_the_field_in_limbs():
    (path,) = compile_only({"compress"}, curve="BLS12-381", target=IFMA).manifest["paths"]
    assert path["x1"]["parameters"]["representation"] == "mont"
    assert path["abreast"]["packed"] and path["abreast"]["parameters"]["extensions"] == ["lazy"]
    assert "scalarmult_subgroup" in path["abreast"]["functions"]


@pytest.mark.sweep
def test_a_lazy_field_beside_a_canonical_one():
    other = Field(2**1279 - 1)  # Too long for a lazy system.

    @kernel
    def both_fields(a: Element) -> Element:
        x = Element.reduce(a.decode(), other)
        return Element.reduce((x * x - 5).decode().bits(0, 120)) * a

    p = 2**127 - 1
    options = {"kernels": [both_fields], "other_fields": {other: "rns"}, "pinned": rns.lazy_candidates(p)[0]}
    for f in both(load({"from_bytes", "to_bytes", "both_fields"}, field=p, target=IFMA, **options)):
        for values in f.chunks([0, 1, 3, p - 1, p // 2]):
            assert f.apply("both_fields", values) == [(a * a - 5) % other.p % 2**120 * a % p for a in values]
