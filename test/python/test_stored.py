"""`pmns check` writes and reads the words of elements, in every representation."""

from random import Random

import pytest
from flint import fmpz
from harness import NATIVE, RING, ROOT, compile_only
from pmns.abi.manifest import Manifest
from pmns.base.reference import ReferenceField
from pmns.check import stored_cases
from pmns.check.calls import Caller
from pmns.check.cases import Case, Mismatch, Suite
from pmns.check.directory import check_object
from pmns.check.storage import Storage
from pmns.representations import mont, paff, rns, sbmm
from pmns.representations.pmns import search

P = 2**130 - 5
SYSTEMS = {
    "mont 64": lambda: mont.candidates(P, 64)[0],
    "mont 52": lambda: mont.candidates(P, 52)[0],
    "mont 32": lambda: mont.candidates(P, 32)[0],
    **{f"pmns {phi}": lambda phi=phi: search.smallest(P, phi) for phi in (64, 52, 50, 32, 0)},
    "pmns 50, a table": lambda: search.smallest(11**37 + 42, 50, 4),
    "pmns 50, wrapped up": lambda: search.smallest(2**256 - 2**224 + 2**192 + 2**96 - 1, 50),
    "pmns 50, dense": lambda: search.smallest(11**37 + 42, 50),
    **{f"rns {bits}": lambda bits=bits: rns.candidates(P, bits)[0] for bits in (52, 32)},
    "rns, lazy": lambda: rns.lazy_candidates(P)[0],
    "sbmm": lambda: sbmm.find_prime(128, 52),
    "paff 32": lambda: paff.for_multiplier(65537, 4, 3, 32),
    "paff 52": lambda: paff.for_multiplier(2**31 - 1, 9, 5, 52),
    "paff 64": lambda: paff.for_multiplier(2**64 - 59, 2, 2, 64),
}
every_system = pytest.mark.parametrize("system", SYSTEMS, indirect=True)


@pytest.fixture
def system(request):
    made = SYSTEMS[request.param]()
    if made.uses_doubles and NATIVE == ["x86-64"]:
        pytest.skip("this CPU has no FMA")
    return made


def build(system, only, formulas=()):
    return compile_only(only, formulas, field=system.p, params=system, target="native", name="f")


@every_system
def test_the_compilers_objects_pass_in_their_extreme_forms(system, monkeypatch):
    written, write = set(), Storage.write
    built = build(
        system, RING | {"double", "equal", "is_zero"}, [ROOT / "examples/jubjub-doubling/double.txt"]
    )
    report = check_object(Manifest.from_json(built.manifest), built.files["f.o"])
    assert [row.result for row in report.rows if row.check == "values"] == ["pass"], report.rows

    # The check runs in a child, so what reaches the object is watched here.
    monkeypatch.setattr(Storage, "write", lambda self, rows: written.update(rows) or write(self, rows))
    described = Manifest.from_json(built.manifest)
    field, form = described.reference_field(), system.form()
    (suite,) = (each for each in stored_cases.suites(field, form, Random(0)) if each.function == "neg")
    for count in (1, 8):
        written.clear()
        variant = described.paths[0].serving(count)
        storage = Storage(system, count, variant.lanes, variant.packed)
        Caller(built.load(), described, count, storage).run(suite)
        assert written >= set(form.corners())


@every_system
def test_extreme_forms_lie_on_the_bound(system):
    """Each is within it, and a corner leaves it if one word grows by one."""
    form, rng = system.form(), Random(1)
    forms = {*form.corners(), *(form.extreme(rng) for _ in range(300))}
    assert len(forms) > 100 and all(form.coefficients(words) is not None for words in forms)
    if isinstance(system, rns.LazyRNS):  # There a word may grow by its modulus, until it meets its bound.
        grown = [(words[0] + 2**system.width - system.first[0], *words[1:]) for words in form.corners()]
        assert any(form.coefficients(words) is None for words in grown)
    elif isinstance(system, rns.RNS):  # There it is the integer that has a bound.
        grown = [tuple(word + 1 for word in words) for words in form.corners() if words[0] != words[1]]
        assert sum(form.coefficients(words) is None for words in grown) >= 2
    else:
        assert any(form.coefficients((words[0] + 1, *words[1:])) is None for words in form.corners())


def test_a_result_that_is_right_but_unreduced_fails():
    """`select` copies words, so it hands back p, which `to_bytes` reads as 0."""
    system = SYSTEMS["mont 64"]()
    built, storage = build(system, {"from_bytes", "to_bytes", "select"}), Storage(system, 1, 1, False)
    operand = stored_cases.Stored(bytes(17))
    operand.words = storage.form.split(P)
    suite = Suite("select", [Case((operand, operand, 0), (bytes(17),))])
    with pytest.raises(Mismatch, match=r"^select\(0+ stored as \[0xf+b .*outside the reduced bound"):
        Caller(built.load(), Manifest.from_json(built.manifest), 1, storage).run(suite)


@pytest.mark.parametrize("p", [3, 257, 2**64 - 59, 2**64 + 13, 2**255 - 19, 2**521 - 1, 2**640 - 305])
def test_solved_operands_are_reduced_for_any_prime(p):
    assert fmpz(p).is_probable_prime()
    suites = stored_cases.suites(ReferenceField(p), mont.candidates(p, 64)[0].form(), Random(2))
    operands = [
        a for suite in suites if suite.function in ("mul", "sqr") for c in suite.cases for a in c.inputs
    ]
    assert len(operands) > 1000
    assert all(sum(word << 64 * j for j, word in enumerate(a.words)) < p for a in operands)
