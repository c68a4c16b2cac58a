"""Formulas against the group law: `pmns check-formula`, and the whole Explicit-Formulas Database."""

import json
from dataclasses import replace

import pytest
from harness import load
from pmns import curves, formula
from pmns.base.errors import InputError
from pmns.check import group_law
from pmns.cli import main
from shared_data import SHARED, needs_shared

CHORD = "s = (y2 - y1)/(x2 - x1)\nx3 = s^2 - x1 - x2\ny3 = s*(x1 - x3) - y1"
HOMOGENEOUS_CHORD = """
    u = Y2*Z1 - Y1*Z2; v = X2*Z1 - X1*Z2; w = u^2*Z1*Z2 - v^2*(X2*Z1 + X1*Z2)
    X3 = v*w; Y3 = u*(v^2*X1*Z2 - w) - v^3*Y1*Z2; Z3 = v^3*Z1*Z2"""
EDWARDS = "e = d*x1*x2*y1*y2\nx3 = (x1*y2 + x2*y1)/(1 + e)\ny3 = (y1*y2 - a*x1*x2)/(1 - e)"
DIFFERENTIAL = "X5 = Z1*(X2*X3 - Z2*Z3)^2\nZ5 = X1*(X2*Z3 - Z2*X3)^2"
NAMED_FREELY = """
    inputs U, V, Z; outputs u, v, z, t
    S = V^2 + U^2; D = V^2 - U^2; M = 2*U*V; J = 2*Z^2 - D
    u = M*J; v = D*S; z = D*J; t = M*S"""
IDENTITIES = ["both are the identity", "P is the identity", "Q is the identity"]


@pytest.fixture
def command(tmp_path, capsys):
    def run(text, curve, coordinates, operation, *more):
        (tmp_path / "f.txt").write_text(text)
        options = ["--curve", curve, "--coordinates", coordinates, "--operation", operation, *more]
        return main(["check-formula", str(tmp_path / "f.txt"), *options]), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("text", "setting", "wrong"),
    [
        (CHORD, "P-256 affine addition", ["P + P"]),
        (HOMOGENEOUS_CHORD, "secp256k1 projective addition", ["P + P", *IDENTITIES]),
        (EDWARDS, "JubJub affine addition", []),
        (NAMED_FREELY, "JubJub extended-1 doubling", []),
        (
            DIFFERENTIAL,
            "Curve25519 xz diffadd",
            ["P + P", IDENTITIES[0], "Q - P has x = 0", "Q - P has order 2"],
        ),
    ],
)
def test_the_exceptions_are_found(command, text, setting, wrong):
    status, output = command(text, *setting.split(), "--json")
    cases = json.loads(output)["cases"]
    assert status == 0 and [case["case"] for case in cases if case["result"] == "WRONG"] == wrong
    assert all(case["inputs"] for case in cases if case["result"] == "WRONG")
    status, output = command(text, *setting.split(), "--complete")
    assert status == bool(wrong) and output.endswith(f"{'; '.join(wrong) or 'every case tried'}\n")


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        (CHORD.replace("- y1", "+ y1"), "P-256 affine addition"),
        (CHORD, "Curve25519 affine addition"),
        (HOMOGENEOUS_CHORD, "P-256 jacobian addition"),
        (NAMED_FREELY.replace("t = M*S", "t = M*D"), "JubJub extended doubling"),
        ("X3 = 0*X1; Y3 = 0*Y1; Z3 = 0*Z1", "P-256 projective doubling"),
        ("X3 = X1; Y3 = Y1; Z3 = Z1", "P-256 projective scaling"),
    ],
)
def test_a_wrong_formula_fails(command, text, setting):
    status, output = command(text, *setting.split())
    assert status == 1 and "f.txt is not the" in output


@pytest.mark.parametrize(
    ("text", "setting", "message"),
    [
        (CHORD, "P-256 affine doubling", "are not 1 point"),
        (CHORD, "P-256 jacobian addition", "lack a Z"),
        (CHORD, "P-256 extended addition", "is a weierstrass curve"),
        (CHORD, "P-256 polar addition", "--coordinates must be"),
        (CHORD, "P-256 affine halving", "--operation must be"),
        (CHORD, "secp256k1 jacobian-3 addition", "a = -3"),
    ],
)
def test_bad_input(command, text, setting, message):
    status, output = command(text, *setting.split())
    assert status == 2 and message in output


def scaled_edwards():
    """JubJub with x halved, so that a is not -1."""
    curve = curves.load("JubJub")
    return replace(curve, a=4 * curve.a % curve.p, b=4 * curve.b % curve.p, generator=None)


DATABASE = {
    "shortw/jacobian": "brainpoolP160r1",
    "shortw/jacobian-0": "BLS12-381",
    "shortw/jacobian-3": "P-256",
    "shortw/projective": "brainpoolP160r1",
    "shortw/projective-3": "P-256",
    "shortw/xz": "brainpoolP384r1",
    "montgom/xz": "Curve25519",
    "twisted/extended": None,
    "twisted/extended-1": "JubJub",
}
BROKEN = {"shortw/projective": "add-1986-cc.op3", "shortw/jacobian": "add-1986-cc-2.op3"}


def compiled(library, source):
    def run(values):
        results = [library.element() for _ in source.outputs]
        library[source.name](*results, *map(library.element, values))
        return list(map(library.integer, results))

    return run


@needs_shared
@pytest.mark.parametrize("suffix", ["", ".op3"], ids=["source", "op3"])
@pytest.mark.parametrize(
    "folder", [pytest.param(name, marks=[pytest.mark.sweep] * (name != "montgom/xz")) for name in DATABASE]
)
def test_the_database_compiles_and_follows_the_group_law(folder, suffix):
    curve = curves.load(DATABASE[folder]) if DATABASE[folder] else scaled_edwards()
    paths = sorted(path.with_suffix(suffix) for path in (SHARED / "data/efd" / folder).glob("*/*.op3"))
    if suffix and (name := BROKEN.get(folder.rstrip("-03"))):
        paths.remove(broken := SHARED / "data/efd" / folder / "addition" / name)
        with pytest.raises(InputError, match="not an assignment"):
            load(None, [broken], field=curve.p, constants=curve.constants)
    sources = [formula.load(path, curve.p, constants=curve.constants) for path in paths]
    only = {"from_bytes", "to_bytes", *(source.name for source in sources)}
    library = load(only, paths, field=curve.p, constants=curve.constants, target="native")
    verdicts = {}
    for source in sources:
        setting = source, curve, folder.partition("/")[2], source.path.parent.name
        verdicts[source.path] = verdict = group_law.check(*setting, compiled(library, source))
        assert verdict.is_generic, source.path
    additions = [verdict for path, verdict in verdicts.items() if path.parent.name in ("addition", "diffadd")]
    print(f" {folder}{suffix}: {len(verdicts)} formulas", end="")
    assert any("P + P" in verdict.failures for verdict in additions)
