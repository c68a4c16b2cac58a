"""The formula reader, against Python's own parser and FLINT's field arithmetic."""

import random
import re
from pathlib import Path

import pytest
from flint import fmpz_mod_ctx
from pmns import formula
from pmns.base.errors import InputError
from shared_data import SHARED, needs_shared

P = 2**127 - 1
FIELD = fmpz_mod_ctx(P)
POINT = {"constants": {"a": -3}, "inputs": ["X1", "Y1", "Z1"], "outputs": ["X3", "Y3", "Z3"]}
rng = random.Random(1)


def run(loaded, arguments):
    """The outputs by name. Checks the invariants of the steps on the way."""
    values, used = [], set(loaded.results)
    for index, step in enumerate(loaded.steps):
        assert (step.op == "input") == (index < len(loaded.inputs))
        assert all(0 <= i < index for i in step.operands) and step.line > 0 and step.column > 0
        assert not step.operands or any(loaded.steps[i].op != "constant" for i in step.operands)
        used.update(step.operands)
        match step.op, *(values[i] for i in step.operands):
            case ("input",):
                value = arguments[loaded.inputs[step.value]]
            case ("constant",):
                value = step.value
                assert 0 <= value < P
            case "add", x, y:
                value = x + y
            case "sub", x, y:
                value = x - y
            case "mul", x, y:
                value = x * y
            case "neg", x:
                value = -x
            case "inv", x:
                value = pow(x, P - 2, P)
            case "pow", x if step.value >= 2:
                value = pow(x, step.value, P)
            case _:
                pytest.fail(f"malformed {step}")
        values.append(value % P)
    assert used >= set(range(len(loaded.inputs), len(values)))
    return {name: values[index] for name, index in zip(loaded.outputs, loaded.results, strict=True)}


def oracle(text, arguments):
    """Every name's final value when Python runs the text on field elements."""
    names = {name: FIELD(value) for name, value in arguments.items()}
    exec(
        re.sub(r"(?<![\w^])(?<!\^-)\d+", r"_field(\g<0>)", text).replace("^", "**"), {"_field": FIELD}, names
    )
    return {name: int(value) for name, value in names.items()}


def sample(names):
    return {name: rng.randrange(P) for name in names}


@pytest.fixture
def load(tmp_path):
    def read(text, name="f.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return formula.load(tmp_path / name, P, **options)

    return read


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("r = 2x y(x+1)(y-1) - 3 x^2 y", "2*x*y*(x+1)*(y-1) - 3*x^2*y"),
        ("r = -x^2 - -y + x*-y", "0 - x*x + y - x*y"),
        ("r = x/y*x/2/3", "x*x/(6*y)"),
        ("r = x^-1 + y^(-2) + x^0 + y^1 + x^(2*3)", "1/x + 1/(y*y) + 1 + y + x^6"),
        ("r = 0x1f*x + 1_000 + (2^3 - 1)/7*y", "31*x + 1000 + y"),
        ("r = x + y/0 + 0^-1", "x"),
        ("r = x² · y⁻¹ − 3×x¹⁰ ÷ 2", "x*x/y - 3*x^10/2"),
        ("λ₁ ← 𝑥 – 𝑦\nr\u00a0＝\u200b λ₁²", "(x-y)^2"),
        (r"$r \gets \frac{x^{2} + 1}{2y} \left(x \times y\right)$", "(x*x+1)*x/2"),
        ("\\begin{align*}\n\\lambda_{1} &= x \\cdot y, \\\\\nr &= 3\\,\\lambda_1.\n\\end{align*}", "3*x*y"),
        ("% note\n/* two\nlines */ t := x*y; // product\nr := t^2;", "(x*y)^2"),
        ("function f(x, y)\n  r := x*y;\n  return r;\nend function;", "x*y"),
        ('```python\ndef f(x, y):\n  """r = 1"""\n  r = x**2  # y\n  return (r)\n```', "x*x"),
        ("r = x\nr += y\nr *= x + 1\nr -= 2\nr /= y + 1", "((x+y)*(x+1) - 2)/(y+1)"),
        ("x, y = y, x + y\nr = x - 2*y", "y - 2*(x+y)"),
        ("r = (x\n + y) * \\\n x +\n y", "(x+y)*x + y"),
        ("r = (x*y % p + pow(x, p-2, p) + pow(y, -1, p)) mod p", "x*y + 1/x + 1/y"),
        (f"q = 2^127 - 1\nr = x*y % q + y % {P}", "x*y + y"),
        ("1. t = x*y\n2: r = t + x", "x*y + x"),
        ("t = x*y, r = t + x.", "x*y + x"),
        ("t = x # note\u2028r = t*y", "x*y"),
        ("source = x\ninputs = y\nCost := 2\ncompute = source*inputs*Cost\nr = compute", "2*x*y"),
        ("source 2008 Someone, plus Z1=1\nparameter k\nassume k 2=6\ncompute r = x 2 y k", "6*x*y"),
        ('The "m" formulas:\n* Assumptions: u=1 and 2*v=u.\n* Cost: 1M + 1*v.\nr = x*u+y*v', "x + y/2"),
    ],
)
def test_notations(load, text, meaning):
    arguments = sample("xy")
    loaded = load(text, inputs=["x", "y"], outputs=["r"])
    assert run(loaded, arguments) == {"r": oracle(f"r = {meaning}", arguments)["r"]}


def test_random_text_is_refused_or_means_what_it_does_in_python(load):
    pieces = ["x", "y", "2", "3", "+", "-", "*", "/", "^2", "^-1", "(", ")"]
    noise = [*"\n=,;.%{}[]\\$&#²λ_:\"'", "pow", "assume", "inputs", "return", "\\frac", "p", "0x"]
    compared, generator = 0, random.Random(2)
    for turn in range(5000):
        words = generator.choices(pieces * 2 + noise * (turn % 3 == 0), k=generator.randrange(1, 9))
        text, arguments = "r = " + " ".join(words), sample("xy")
        try:
            got = run(load(text, inputs=["x", "y"], outputs=["r"]), arguments)
        except InputError:
            continue
        if set(words) <= set(pieces):
            try:
                expected = oracle(text, arguments)["r"]
            except (SyntaxError, TypeError, ZeroDivisionError):  # juxtaposition, or 1/0
                continue
            assert got == {"r": expected}, text
            compared += 1
    assert compared > 200


@pytest.mark.parametrize(
    ("text", "inputs", "outputs"),
    [
        ("X3 = X2*Y1 + Z1\nY3 = X3*X1\nT3 = Y3^2\nZ3 = T3*Y2", "X1 Y1 Z1 X2 Y2", "X3 Y3 Z3"),
        ("T3 = T1*X1\nZ3 = T3^2\nX3 = Z1", "X1 Z1 T1", "X3 Z3 T3"),
        ("Z4 = Z1^4\nZ3 = Z4\nX3 = X1\nW = X1^2", "X1 Z1", "X3 Z3 W"),
        ("Z5 = X3\nX5 = X2\nZ4 = X1\nX4 = Z4", "X1 X2 X3", "X4 Z4 X5 Z5"),
        ("t = v*u10\ns = t + u9\nr = t", "u9 u10 v", "s r"),
        ("inputs: v, u, idle\noutputs r u\nr = u*v", "v u idle", "r u"),
        ("assume Z1 = Z2\nX3 = Z2*X1", "X1 Z2", "X3"),
        ("assume Z1 = Z2\nX3 = Z2*Z1", "Z1", "X3"),
        ("assume Z1 = Z2\nassume Z2 = 1\nX3 = X1*Z1", "X1", "X3"),
    ],
)
def test_arguments(load, text, inputs, outputs):
    loaded = load(text)
    assert (" ".join(loaded.inputs), " ".join(loaded.outputs)) == (inputs, outputs)
    said = f"Inferred the inputs {inputs.replace(' ', ', ')}." in loaded.notes
    assert said == ("inputs" not in text)


def test_flags_override_the_file_and_match_subscripts(load):
    loaded = load(
        "inputs u\noutputs v\nX_{3} = X_1 - Y₁", "é dbl-2.x.txt", inputs=["Y1", "X1"], outputs=["X3"]
    )
    assert (loaded.name, loaded.inputs, loaded.notes) == ("__dbl_2_x", ("Y1", "X1"), ())
    assert run(loaded, {"X1": 5, "Y1": 3}) == {"X3": 2}
    assert (loaded.steps[-1].line, loaded.steps[-1].column) == (3, 13)


def test_assumed_inputs_that_are_listed_are_ignored(load):
    loaded = load("assume Z1 = 1, Z2 = Z3\nX3 = X1*Z1 + Z2 + Z3", inputs=["X1", "Z1", "Z2", "Z3"])
    assert run(loaded, {"X1": 5, "Z1": 99, "Z2": 7, "Z3": 99}) == {"X3": 19}
    assert "Assumed `Z1 = 1`, so the argument Z1 is ignored." in loaded.notes
    assert run(load("assume Z1 = Z2\nX3 = Z1^2", inputs=["Z2"]), {"Z2": 3}) == {"X3": 9}


def test_constants(load):
    solved = load("assume 4 a24 = a+2\nassume -c/2 = a^2\nX3 = a24*X1 + c", constants={"a": 10})
    assert run(solved, {"X1": 100}) == {"X3": 100}
    assert run(load("appliesto jacobian-3\nX3 = a*X1"), {"X1": 1}) == {"X3": P - 3}
    derived = load("X3 = a24*X1\nZ3 = b4*k", "f.op3", constants={"a": 10, "b": 5, "k": 2, "d": 9})
    assert run(derived, {"X1": 1}) == {"X3": 3, "Z3": 40}
    assert "Took a24 = (a+2)/4, by the database's convention." in derived.notes
    shadowed = load("b = b*X1\nX3 = b + 1", constants={"b": 2})
    assert run(shadowed, {"X1": 5}) == {"X3": 11}
    assert "Line 1 assigns b" in shadowed.notes[-1]


REFUSALS = [
    ("", "1:1", "no formula"),
    ("r = (x+y)2", "1:10", r"write \^2"),
    ("r = x 2", "1:7", r"write \^2"),
    ("r = x/y x", "1:9", "ambiguous"),
    ("r = 1/2x", "1:8", "ambiguous"),
    ("r = x^2^3", "1:8", "ambiguous"),
    ("r = x²^3", "1:7", "ambiguous"),
    ("r = x^y", "1:7", "exponent: `y` is no fixed integer"),
    ("r = x^(1/2)", "1:6", "not an integer"),
    ("r = x^(2^9000)", "1:6", "8192 bits"),
    ("r = x^*2", "1:7", "expected an exponent"),
    ("r = x*(y\ns = x", "1:7", "never closed"),
    ("r = x)", "1:6", "closes nothing"),
    ("r = x +", "1:8", "expected a name"),
    ("r = s = x", "1:7", "end of the statement"),
    ("r, s = x", "1:9", "2 values"),
    ("r = x\n + y", "2:2", "To continue a line"),
    ("r = x\ns x*y", "2:1", "not an assignment"),
    ("error: not sure how to handle x", "1:1", "without .op3"),
    ("r == x", "1:3", "Write = to assign"),
    ("r = x // 2", "1:7", "Write / to divide"),
    ("r = (x\n// 2\n)", "2:1", "Write / to divide"),
    ("r = x\nr &= y", "2:3", "no meaning"),
    ("r = x[0]", "1:6", "no arrays"),
    ("r = х", "1:5", r"U\+0445"),
    ("r = x\u200by", "1:6", r"U\+200B"),
    ("r = x div y", "1:7", "not part of"),
    ("r = 1.5*x", "1:5", "not an integer"),
    ("r = 1e3", "1:5", "not an integer"),
    ("r = 017*x", "1:5", "leading zeros"),
    ("r = x % 2", "1:9", "only modulo"),
    ("r = x % q", "1:9", "must be the field's prime"),
    ("p = 7\nr = x^(p-2)", "2:8", "must be the field's prime"),
    ("r = pow(x)", "1:10", r"pow\(x, e\)"),
    ("r = sqrt(x)", "1:5", "no square root"),
    ("r = f(x, y)", "1:8", "no functions"),
    (r"r = \frac(x)(y)", "1:10", "expected `{`"),
    ("r = x /* note", "1:7", "comment is never closed"),
    ("Cost: 1M. r = x", "1:13", "may hold an assignment"),
    ("r = x\nreturn r\nr = y", "3:1", "follows `return`"),
    ("r = x\nreturn r x", "2:10", "list of names"),
    ("inputs x\ninputs y\nr = x", "2:1", "earlier line"),
    ("inputs x, x\nr = x", "1:11", "twice"),
    ("inputs x, c\nr = x", "1:11", "makes it a constant"),
    ("outputs R\nr = x", "1:9", "Did you mean `r`"),
    ("inputs speed\nr = sped", "2:5", "Did you mean `speed`"),
    ("X3 = X12", "1:6", r"write X1\^2"),
    ("X3 = X1Y2", "1:6", r"write X1\*Y2"),
    ("X3 = X1 + X_1", "1:6", "Did you mean `X_1`"),
    ("X3 = X1*w", "1:9", "--const w="),
    ("X3 = a*X1", "1:6", r"--const a=\.\.\. or --curve"),
    ("X3 = a24*X1", "1:6", r"a24 = \(a\+2\)/4"),
    ("parameter w\nr = w*x", "2:5", "--const w="),
    ("r = t^2\nt = x", "1:5", "before line 2 assigns it"),
    ("assume c = -3\nr = x", "1:8", "false for c = 5"),
    ("assume a = 0\nappliesto jacobian-3\nr = x", "2:1", "`a = -3` is false for a = 0"),
    ("assume b4 = 4 b\nr = x", "1:8", r"--const b=\.\.\. or --curve"),
    ("assume i^2 = -1\nr = x", "1:8", "cannot solve"),
    ("assume x\nr = x", "1:9", "is an equation"),
    ("assume k = 5 % q\nr = x", "1:16", "cannot name the prime"),
    ("r = x\nassume r = 1", "2:8", "put them first"),
    ("assume c = 5\n" * 65, "65:8", "64 assumptions"),
    ("r = " + "x" * 65, "1:5", "64 characters"),
    ("r = " + "9" * 5000, "1:5", "8192 bits"),
    ("r = " + "(" * 2000 + "x" + ")" * 2000, "1:106", "limit of 100"),
    ("r = " + "pow(" * 2000 + "x" + ",2)" * 2000, "1:409", "limit of 100"),
    ("r = 3^(2^8000)\n" * 3, "3:6", "20000 operations"),
    (";" * 200_001, "1:200001", "200000 tokens"),
]


@pytest.mark.parametrize(("text", "place", "cause"), REFUSALS, ids=[ascii(row[0][:24]) for row in REFUSALS])
def test_refusals(load, text, place, cause):
    with pytest.raises(InputError, match=f"(?s)f.txt:{place}: .*{cause}") as caught:
        load(text, constants={"c": 5})
    _, excerpt, caret, suggestion = str(caught.value).split("\n")
    line, column = map(int, place.split(":"))
    character = text.split("\n")[line - 1][column - 1 : column]
    assert excerpt[len(caret) - 1 : len(caret)] == (character if character.isprintable() else "?")
    assert caret.strip() == "^" and suggestion and len(excerpt) < 140


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("r = x", {"inputs": ["x", "y;"]}, "`y;` in --inputs is not a name"),
        ("r = x", {"outputs": []}, "lists no name"),
        ("r = x", {"outputs": ["r", "r"]}, "twice"),
        ("X3 = b4*X1", {}, r"--const b=\.\.\. or --curve to derive it"),
        ("#" * (2**20 + 1), {}, "limit of 1048576"),
    ],
    ids=range(5),
)
def test_other_refusals(load, text, options, cause):
    with pytest.raises(InputError, match=f"(?s)f.op3:.*{cause}"):
        load(text, "f.op3", **options)


def test_a_superscript_after_a_hex_number(load):
    assert run(load("r = x*0x1f²"), {"x": 2}) == {"r": 2 * 31**2}


def test_long_and_deep_formulas(load):
    assert run(load("r = " + "+".join("x" * 20_000)), {"x": 3}) == {"r": 60_000}
    assert run(load("r = x\n" + "r = r + x\n" * 5000), {"x": 1}) == {"r": 5001}
    assert run(load("r = " + "2*(" * 100 + "x" + ")" * 100), {"x": 1}) == {"r": 2**100}
    assert run(load("r = " + "-" * 5001 + "x"), {"x": 1}) == {"r": P - 1}


def test_the_manual_example(load):
    manual = (Path(__file__).resolve().parents[2] / "docs/formulas.md").read_text(encoding="utf-8")
    text, arguments = manual.split("```")[1].partition("\n")[2], sample(["X1", "Z1"])
    expected = oracle(text[text.index("\nS ") :], arguments | {"a24": 121666})
    assert run(load(text, constants={"a": 486662}), arguments) == {n: expected[n] for n in ("X3", "Z3")}


@needs_shared
def test_shared_inputs():
    arguments = sample(POINT["inputs"])
    expected = oracle((SHARED / "inputs/same/clean.txt").read_text(), arguments | POINT["constants"])
    for options in (POINT, {"constants": POINT["constants"]}):
        for path in (SHARED / "inputs/same").iterdir():
            got = run(formula.load(path, P, **options), arguments)
            assert got == {name: expected[name] for name in POINT["outputs"]}, path
        for path in (SHARED / "inputs/refuse").iterdir():
            with pytest.raises(InputError, match=rf"{path.name}:\d+:\d+: .+\n.+\n +\^\n."):
                formula.load(path, P, **options)


@needs_shared
def test_explicit_formulas_database():
    paths, broken = sorted((SHARED / "data/efd").glob("*/*/*/*.op3")), set()
    for path in paths:
        suffix = path.parts[-3].partition("-")[2]
        a, b, d = -int(suffix) if suffix else 10, 7, 9
        constants = {"a": a, "d": d} if "twisted" in path.parts else {"a": a, "b": b}
        source = formula.load(path.with_suffix(""), P, constants=constants)
        indices = {"ladder": "45", "diffadd": "5"}.get(path.parts[-2], "3")
        axes = "XZ" if "xz" in path.parts else "XYZT" if "twisted" in path.parts else "XYZ"
        assert source.outputs == tuple(axis + index for index in indices for axis in axes), path
        if "error:" in path.read_text():
            with pytest.raises(InputError, match="not an assignment"):
                formula.load(path, P, constants=constants)
            broken.add(path.name)
            continue
        three_operand, arguments = formula.load(path, P, constants=constants), sample(source.inputs)
        derived = {"a24": 3, "b2": 2 * b, "b4": 4 * b, "k": 2 * d, "half": (P + 1) // 2}
        expected = oracle(path.read_text(), constants | derived | arguments)
        assert three_operand.inputs == source.inputs, path
        assert run(source, arguments) == run(three_operand, arguments), path
        assert run(source, arguments) == {name: expected[name] for name in source.outputs}, path
    assert len(paths) > 150 and broken == {"add-1986-cc.op3", "add-1986-cc-2.op3"}


@pytest.mark.parametrize(
    ("before", "after"),
    [("x*sqr(", ")"), ("x^(", ")"), ("x % (", ")"), (r"x*\frac{", "}{x}"), ("x == 1 and x << inv(", ")")],
)
def test_the_deepest_nesting_fits_the_stack(tmp_path, before, after):
    (tmp_path / "f.txt").write_text(f"y = {before * 101}x{after * 101}")
    with pytest.raises(InputError, match="nested deeper than the limit of 100"):
        formula.load(tmp_path / "f.txt", P)
