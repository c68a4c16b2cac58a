"""Notation from papers, RFC 9380 and Python files, against Python's own integers."""

import itertools
import random
import re

import pytest
from flint import fmpz_mod_ctx, fq_default_ctx
from pmns import formula
from pmns.base.errors import InputError
from pmns.base.numbers import parse_integer, parse_residue
from pmns.formula.model import evaluate

P = 2**127 - 1


def run(loaded, *arguments, p=P):
    field = fmpz_mod_ctx(p)
    assert len(arguments) == len(loaded.inputs)
    return [int(value) for value in evaluate(loaded.steps, loaded.results, [*map(field, arguments)], field)]


def sample(count):
    rng = random.Random(count)
    return [rng.randrange(1, P) for _ in range(count)]


def inv(value, p=P):
    return pow(value, p - 2, p)


@pytest.fixture
def load(tmp_path):
    def read(text, p=P, **options):
        (tmp_path / "f.txt").write_text(text, encoding="utf-8")
        return formula.load(tmp_path / "f.txt", p, **options)

    return read


def check(loaded, inputs, meaning):
    """The inputs are those listed, and the outputs are a Python expression in them."""
    assert loaded.inputs == tuple(inputs.split())
    arguments = sample(len(loaded.inputs))
    expected = eval(f"[{meaning}]", {"inv": inv, "p": P, **dict(zip(loaded.inputs, arguments, strict=True))})
    assert run(loaded, *arguments) == [value % P for value in expected]


POWERS = {"^2": 2, "^{2}": 2, "^(2)": 2, "²": 2, "^{12}": 12, "^12": 12, "¹²": 12, "^-1": -1, "^{-3}": -3}
POWERS |= {"⁻¹": -1, "^{p-2}": -1, "ᵖ⁻²": -1, "^{2^{2}}": 4}
SUBSCRIPTS = {"_1": "X_1", "_{1}": "X_1", "₁": "X1", "_12": "X_12", "_{12}": "X_12", "₁₂": "X12", "_0": "X_0"}
SUBSCRIPTS |= {"_i": "X_i", "ᵢ": "X_i", "_{in}": "X_in", r"_\alpha ": "X_alpha", r"_{\mathrm{new}}": "X_new"}
SUBSCRIPTS |= {"_{1,2}": "X_1_2", "_{i+1}": "X_i_plus_1", "ᵢ₊₁": "X_i_plus_1"}


@pytest.mark.parametrize("subscript", SUBSCRIPTS, ids=ascii)
def test_a_subscript_and_a_power_in_either_order(load, subscript):
    for (power, exponent), prime in itertools.product(POWERS.items(), ("", "'")):
        name = SUBSCRIPTS[subscript] + "_prime" * len(prime)
        for scripts in (prime + power + subscript, subscript + prime + power, prime + subscript + power):
            loaded = load(f"r = 3 X{scripts} - y", inputs=[name, "y"])
            check(loaded, f"{name} y", f"3*pow({name}, {exponent}, p) - y")


PAPERS = [
    ("r = X^2_1 - Z^{2}_{1}", "X_1 Z_1", "X_1**2 - Z_1**2"),
    ("r = X^2_1Y^3_1Z_1^4", "X_1 Y_1 Z_1", "X_1**2 * Y_1**3 * Z_1**4"),
    ("r = x^2_Py_P", "x_P y_P", "x_P**2 * y_P"),
    (r"$r = X^2 _1 + X^{3}{}_1$", "X_1", "X_1**2 + X_1**3"),
    ("r = x^1_024 + x**65_537 + 1_000", "x", "pow(x, 1024, p) + pow(x, 65537, p) + 1000"),
    ("_t = x + 1\nr = x^2 _t + (x + 2)_t", "x", "(x*x + x + 2)*(x + 1)"),
    ("r = 2Y_1Z_1^2", "Y_1 Z_1", "2*Y_1*Z_1**2"),
    ("r = u_1v_2 - u_2v_{1}", "u_1 u_2 v_1 v_2", "u_1*v_2 - u_2*v_1"),
    ("r = 3X₁² + aZ₁⁴", "X1 Z1", "3*X1**2 + 5*Z1**4"),
    ("ZZ_1 = Z_1^2\nr = aX_1ZZ_1", "X_1 Z_1", "5*X_1*Z_1**2"),
    ("X_1Y_1 = X_1 + Y_1\nr = 2X_1Y_1", "X_1 Y_1", "2*(X_1 + Y_1)"),
    ("r = aar_1 + r_2", "aar_1 r_2", "aar_1 + r_2"),
    (r"r = \frac{3x^2 + ay}{2xy} + y", "x y", "(3*x*x + 5*y)*inv(2*x*y) + y"),
    (r"\mathit{xy} = x + y, r = \mathit{xy} \cdot x", "x y", "(x + y)*x"),
    ("r = 4X_nZ_n + x_Py_P", "X_n Z_n x_P y_P", "4*X_n*Z_n + x_P*y_P"),
    ("r = Z_1[(X_1 - Z_1)X_1 + 1]^2", "X_1 Z_1", "Z_1*((X_1 - Z_1)*X_1 + 1)**2"),
    ("λ = x + 1\nr = λx", "x", "(x + 1)*x"),
    (r"r = \lambda_x + x_\lambda", "lambda_x x_lambda", "lambda_x + x_lambda"),
    (
        r"r = x'^2 + x′ x'' - x^{\prime 3}x^\prime",
        "x_prime x_prime_prime",
        "x_prime**2 + x_prime*x_prime_prime - x_prime**4",
    ),
    (r"r = \bar{x}_1 \hat y - \bar{x_1}^2", "x_1_bar y_hat", "x_1_bar*y_hat - x_1_bar**2"),
    (r"r = \frac12 x + \frac1y + {x \over y + 1}", "x y", "x*inv(2) + inv(y) + x*inv(y + 1)"),
    (
        r"r = 2[x + y]^2 + x\left[x - 1\right] + \{x + 3\}{(y + 1)}^2",
        "x y",
        "2*(x+y)**2 + x*(x-1) + (x+3)*(y+1)**2",
    ),
    ("r = x*y (mod p)", "x y", "x*y"),
    ("r ≡ x/y (mod 2^127 − 1)", "x y", "x*inv(y)"),
    (r"t \equiv x^2 \pmod{p}, r = t \ (\text{mod } p)", "x", "x*x"),
    (r"r = x^{\frac{p+1}{4}} + x^{2(p - 1)}", "x", "pow(x, (p+1)//4, p) + 1"),
    (r"\(t = x^2\) \quad\text{and}\quad \(r = t + x\).", "x", "x*x + x"),
    ("t = x^2. r = t + x,     (7)", "x", "x*x + x"),
    ("s = x^2     t = y^2\nu = s + t   r = u*s", "x y", "(x*x + y*y)*x*x"),
    (
        r"""\begin{alignat}{2}
        A &= X_1^2, &\qquad B &= Y_1^2 \label{eq:b=1} \\[2pt]  % two squarings
        r &= \left(A + B \right. \notag \\
          &\quad \left. + 1\right)
             - AB \\ &\quad + \displaystyle\frac{A}{2}. \tag{4}
        \end{alignat}""",
        "X_1 Y_1",
        "X_1**2 + Y_1**2 + 1 - (X_1*Y_1)**2 + X_1**2*inv(2)",
    ),
    (
        r"""\begin{algorithm}[H]\caption{A step with $a = 5$}
        \begin{algorithmic}[1]
        \Require $P = (X_1 : Z_1)$ on $E$
        \State $t_0 \gets X_1Z_1$ \Comment{one product}
        \State $(X_3, Z_3) \gets (at_0, t_0 + Z_1)$
        \State \Return $(Z_3 : X_3)$
        \end{algorithmic}\end{algorithm}""",
        "X_1 Z_1",
        "X_1*Z_1 + Z_1, 5*X_1*Z_1",
    ),
    (r"\Function{Step}{$y, x$} \State \textbf{return} $x - y$ \EndFunction", "y x", "x - y"),
]
STEPS = [
    ("1. u ← X1 · X2   2. v ← Y1 · Y2", "X1 Y1 X2 Y2", "X1*X2, Y1*Y2"),
    ("1. t = x + 1  2. t = t*y\n3. t = t + 2 4. t = t^2", "x y", "((x + 1)*y + 2)**2"),
    (
        "1. t = x + 1  4. t = t^2\n2. t = t*y    5. t = t - x\n3. t = t + 2\nreturn t",
        "x y",
        "((x+1)*y + 2)**2 - x",
    ),
    ("1: t = x + 1; 2: t = 2 t;\n3: return t", "x", "2*x + 2"),
    ("Step 1: t = x + 1\nStep 2: t = t^2", "x", "(x + 1)**2"),
    ("(1) t = x + 1\n(2) t = t^2", "x", "(x + 1)**2"),
    ("1) t = (x + 1)   2) t = t^2", "x", "(x + 1)**2"),
    ("2. t = x + 1\n1. t = t^2", "x", "(x + 1)**2"),
    ("1. t = x + 1\n2. t = inv0(t) + inv0(x - x) + sqr(x)", "x", "inv(x + 1) + x*x"),
    ("inv = x + 1\nr = inv(x + 2)", "x", "(x + 1)*(x + 2)"),
    ("Input: v, an element of F.\nOutput: w, its double.\n1. w = 2 * v", "v", "2*v"),
    ("Input: v and u, elements of F, where u != 0.\n1. return v / u", "v u", "v*inv(u)"),
    (
        "Input: (t, s), a point on\n       the curve.\nOutput: (n, m) such that\n"
        "  n / m is its slope.\n1. m = s\n2. n = t",
        "t s",
        "t, s",
    ),
    ("Algorithm 2: Twice\nInput: a point P = (X1 : Z1) on E.\n1. X3 = 2 X1\n2. Z3 = Z1", "X1 Z1", "2*X1, Z1"),
    ("inputs: y, x; r = x - y", "y x", "x - y"),
    ("Output: v, u in F\nu = x^2\nv = x^3", "x", "x**3, x**2"),
    ("Output: w, v, and u, elements of F.\nu = x^2\nv = x^3\nw = 1", "x", "1, x**3, x**2"),
    ("Output: u, an element of F, and v, its cube.\nu = x^2\nv = x^6", "x", "x**2, x**6"),
    ("Input: y, x ∈ F\nr = x - y", "y x", "x - y"),
    (
        "c = (p - 3) / 4\nd1 = 2*c + 1\nr = x^c + x^d1 * c",
        "x",
        "pow(x, (p-3)//4, p) + pow(x, (p-1)//2, p)*((p-3)//4)",
    ),
    ("e = p + 2\nr = x^e", "x", "x**3"),
    ("source 2031 Nobody, with u/v = w and a=-3\ncompute X3 = X1^2", "X1", "X1**2"),
    ("Source: 2031 Nobody, with u/v = w.\nExplicit formulas:\nX3 = X1^2", "X1", "X1**2"),
    (
        "ZZZ3 = ZZZ1*Y2\nZZ3 = ZZ1*X2\nX3 = X1*ZZ3\nY3 = Y1",
        "X1 Y1 ZZ1 ZZZ1 X2 Y2",
        "X1*ZZ1*X2, Y1, ZZ1*X2, ZZZ1*Y2",
    ),
    ("ZZ3 = Z1^2\nX3 = X1*ZZ3\nZ3 = Z1", "X1 Z1", "X1*Z1**2, Z1"),
]


@pytest.mark.parametrize(("text", "inputs", "meaning"), PAPERS + STEPS, ids=lambda text: ascii(text[:24]))
def test_notation(load, text, inputs, meaning):
    check(load(text, constants={"a": 5}), inputs, meaning)


def test_a_product_that_was_split_is_noted(load):
    assert load("Z_3 = 2Y_1Z_1 + Y_1Z_1").choices == ("Read Y_1Z_1 as Y_1*Z_1.",)


def test_flags_take_names_as_the_file_spells_them(load):
    loaded = load("y' = a' x'₁ + λ", constants={"a'": 3}, inputs=[r"\lambda", "x₁'"], outputs=["y′"])
    assert (loaded.inputs, loaded.outputs) == (("lambda", "x1_prime"), ("y_prime",))
    assert run(loaded, 1, 10) == [31]


ROOT_OF_RATIO = """
root_of_ratio(n, m)

Parameters:
- F, a field whose order q
  leaves 3 when divided by 4.

Input: n and m, two elements of F.
Output: (ok, w), where
  ok = True and w^2 = n / m if the ratio is a square, and
  ok = False and w = 0 otherwise.

Constants:
1. c1 = (q + 1) / 4     # Integer arithmetic

Steps:
1. tv1 = n * inv0(m)
2. tv2 = tv1^c1
3.  e1 = is_square(tv1) AND NOT m == 0
4.  e2 = (tv2^2 != tv1) OR (m == 0)
5. tv2 = CMOV(tv2, 0, e2)
6. return (e1, tv2)
"""


def test_a_procedure_on_every_input_of_a_small_field(load):
    p = 19
    loaded, squares = load(ROOT_OF_RATIO, p), {x * x % p for x in range(p)}
    assert (loaded.inputs, loaded.outputs) == (("n", "m"), ("ok", "w"))
    assert loaded.choices == ("Took q as the order of the field, by RFC 9380's convention.",)
    for n, m in itertools.product(range(p), repeat=2):
        ratio = n * inv(m, p) % p
        assert run(loaded, n, m, p=p) == ([1, ratio**5 % p] if m and ratio in squares else [0, 0])


def test_tests_hold_in_an_extension_field(load):
    field = fq_default_ctx(7, 2)
    elements = [field([low, high]) for low in range(7) for high in range(7)]
    loaded = load("f(x)\nreturn is_square(x), x == 3, x^(q - 2) * x", 7, degree=2)
    for x in elements:
        expected = [any(y * y == x for y in elements), x == field(3), not x.is_zero()]
        assert evaluate(loaded.steps, loaded.results, [x], field) == [field(int(bit)) for bit in expected]


FUNCTIONS = {
    "expressions": "def f(x, z):\n    return x*z, x + z",
    "one line": "def f(x, z): return (x*z % p, x, x, 1)",
    "list": "def f(x, z):\n    out1 = x - z\n    return [-out1, out1 * z,]",
    "integers": "def f(x, z):\n    return pow(x, (p + 1) // 4, p), z * ((p + 1) >> 1), x << 3, -7 // 2",
    "updates": "def f(x, z):\n    x **= 3\n    x %= p\n    (x, z) = (z, p - x)\n    return x, z",
    "chain": "def f(x, z):\n    x = t = x*z\n    x += 1\n    return x, t",
    "choices": "def f(x, z):\n    e = x != z\n"
    "    return x if e and not z == 0 else z, 1 if x == z else 2 if e else 3",
    "constants": "Q = (1 << 127) - 1\nE = Q - 2\ndef f(x, z):\n    return pow(x, E, Q) * z % Q",
    "whole file": '''#!/usr/bin/env python3
\'\'\'Slope λ = x/z.\'\'\'
from __future__ import annotations
import math

p: int = 2**127 - 1


def f(
    x: "Élément",  # the numerator
    /,
    z: int,
    *,
    k: int = 3 * 4,
) -> tuple[int, ...]:
    r"""Gives (x, z), where x = k/z."""
    assert z % p != 0, "z is zero"
    t: int = (
        (x + k)  # a comment
        % p * pow(z, -1, p)
    )
    return (
        t % p,
        (t - x) % p,
    )


print(f(1, 2))
if __name__ == "__main__":
    for i in range(2):
        f(i, 1)
''',
}


@pytest.mark.parametrize("text", FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_python_function_gives_what_python_gives(load, text):
    exec(text, names := {"p": P, "__name__": "formula"})
    arguments = sample(2)
    expected = names["f"](*arguments)
    expected = [value % P for value in ([expected] if isinstance(expected, int) else expected)]
    for spelled in (text, text.replace("\n", "\r\n"), re.sub("(?m)^", "  ", text), f"```python\n{text}\n```"):
        loaded = load(spelled)
        assert loaded.inputs == ("x", "z") and run(loaded, *arguments) == expected


def test_the_arguments_of_a_python_function(load):
    text = "def f(P, Q, p, a=7):\n X2, Z2 = Q\n X1, Z1 = P\n t = X1*Z2\n return (t - a*X2) % p, t, Z1"
    loaded = load(text)
    check(loaded, "X1 Z1 X2 Z2", "X1*Z2 - 7*X2, X1*Z2, Z1")
    assert loaded.outputs == ("out1", "t", "Z1")
    assert loaded.choices == (
        "Took the default `a = 7` as a constant.",
        "Took the parameter p as the field's prime, so it is no argument.",
    )
    check(load(text, constants={"a": 2}), "X1 Z1 X2 Z2", "X1*Z2 - 2*X2, X1*Z2, Z1")
    assert load("outputs u, v\nreturn x + 1, x^2").outputs == ("u", "v")


REFUSALS = [
    ("r = (x + y)^2_1", "1:14", "subscript is not on a name"),
    ("r = (x + y)_1", "1:12", "subscript is not on a name"),
    ("r = 2^2_1", "1:8", "subscript is not on a name"),
    ("r = x + 101₂", "1:12", "subscript is not on a name"),
    ("r = x + 101_2", "1:9", "base as a subscript"),
    ("r = x**2_1", "1:8", "one number or ends in a subscript"),
    ("r = x^2_100", "1:7", "one number or ends in a subscript"),
    ("r = x^2_in", "1:8", "where this subscript ends"),
    ("r = X_1^2_2", "1:10", "has a subscript already"),
    ("r = X₁_2", "1:7", "has a subscript already"),
    ("r = x_{i*j}", "1:5", "cannot read the subscript"),
    ("r = x₍₁₎", "1:5", "cannot read the subscript"),
    ("r = x^{(2)}", "1:7", "as an index"),
    ("r = x⁽²⁾", "1:6", "as an index"),
    ("r = (x + y)'", "1:12", "prime is not on a name"),
    ("r = x^2'", "1:8", "prime is not on a name"),
    ("x_prime = 2\nr = x'", "2:5", "both be called `x_prime`"),
    ("t12 = x\nr = t1₂", "2:5", "both be called `t12`"),
    ("r = 1/X_1Y_1", "1:10", "comes under the `/`"),
    ("inputs u, uv, v, vX_1, X_1\nr = uvX_1", "2:5", r"`u\*vX_1` or `uv\*X_1`"),
    ("r = x + y     (3)", "1:15", "number of the equation"),
    (r"r = x \quad \text{doubling}", "1:13", "set as text"),
    (r"r = \sqrt{x}", "1:5", "no square root"),
    ("\x1b[32mr = x\x1b[0m", "1:1", r"U\+001B.*colour code"),
    ("r = x[i + 1]", "1:6", "no arrays"),
    ("r = [2]x", "1:5", "no meaning"),
    ("r = x*y (mod n)", "1:14", "must be the field's prime"),
    ("r = x*y (mod 2^61 - 1)", "1:9", "only modulo"),
    ("t = x   t = t*y\nt = t^2   r = t", "1:9", "across or down"),
    ("1. t = x   3. t = t*y\n2. t = t^2   3. r = t", "2:14", "order of the steps"),
    ("1. t = x   3. t = t*y\nu = t\n2. t = t^2   4. r = t", "3:1", "order of the steps"),
    ("1. t = x +\n2. r = t", "2:1", "operand or that of the next step"),
    ("1. t = x *   2. r = t", "1:14", "operand or that of the next step"),
    ("1. t = x\n2. If t == 0, set t = 1", "2:4", "CMOV"),
    ("1. r = CMOV(x, y, c)", "1:8", "needs a condition"),
    ("e = x == y\ne = e + 1\nr = NOT e", "3:5", "needs a condition"),
    ("r = x == 0 AND y == 0 OR x == y", "1:23", "AND beside OR"),
    ("1. r = sgn0(x) == 1", "1:8", "no function `sgn0`"),
    ("r = 1 if x < y else 0", "1:12", "no order"),
    ("assume Z1 = (X1 == 0)\nr = x", "1:17", "cannot hold `==`"),
    ("c = (q - 3)/4\nr = x^c", "2:7", "depends on `q`"),
    ("c = 3\nc = c*y\nr = x^c", "3:7", "depends on `y`"),
    ("c = (p - 1)/4\nr = x^c", "2:6", "not an integer"),
    ("c = 200 % p\nr = x^c", "2:6", "works on field elements"),
    ("p = 11\nc = p - 2\nr = x^c", "3:7", "must be the field's prime"),
    ("inputs x, p\nr = x % p", "2:9", "must be the field's prime"),
    ("r = x*(p + 1) // 2", "1:15", "no fixed integer"),
    ("r = x * (1 // 0)", "1:12", "by zero"),
    ("r = x >> 1", "1:7", "no fixed integer"),
    ("r = x^(1 << 8 - 1)", "1:10", "reach of <<"),
    ("r = x << -1", "1:7", "not negative"),
    ("r = x\nr ^= 1", "2:1", "not an assignment"),
    ("Input: x, an element of F. t = x^2\nr = x", "1:30", "may hold an assignment"),
    ("source 2031 Nobody compute t = x\ncompute r = x", "1:30", "may hold an assignment"),
    ("source 2031 Nobody t = x\nr = x", "1:22", "may hold an assignment"),
    ("outputs u, v\nu = x\nv = y\nreturn v, u", "4:1", "earlier line"),
    ("def f(x):\n  if x == 0:\n    return 1\n  return x", "2:3", "no `if` statement"),
    ("def f(x):\n  for i in range(3):\n    x = x*x\n  return x", "2:3", "no `for` statement"),
    ("def g(x):\n  return x*x\ndef f(x):\n  return g(x)", "3:1", "second function"),
    ("@twice\ndef f(x):\n  return x*x", "1:2", "decorator"),
    ("def f(*x):\n  return x*x", "1:8", "fixed number"),
    ("k = 3\ndef f(x, k):\n  return k*x", "2:10", "assigns it too"),
    ("def f(P):\n  t = 2*P\n  x, y = P\n  return t*x", "3:10", "used before"),
    ("def f(x):\n  return x.square()", "2:11", "no methods"),
    ("r = " + "x^{" * 2000 + "2" + "}" * 2000, "1:308", "limit of 100"),
    ("r = " + "x if x == y else " * 2000 + "y", "1:1722", "limit of 100"),
]


@pytest.mark.parametrize(("text", "place", "cause"), REFUSALS, ids=[ascii(row[0][:28]) for row in REFUSALS])
def test_refusals(load, text, place, cause):
    with pytest.raises(InputError, match=f"(?s)f.txt:{place}: .*{cause}"):
        load(text)


def test_a_constant_from_a_flag_is_no_exponent(load):
    with pytest.raises(InputError, match="`e` is no fixed integer"):
        load("r = x^e", constants={"e": 3})


def test_numbers_in_flags():
    assert parse_residue("(p + 1) // 4", 103, "c") == 26
    assert parse_integer("-7 // 2 + 2^1_024", "n") == -7 // 2 + 2**1024
    for text in ("2^2_1", "2**3_12", "1011_2", "17_16"):
        with pytest.raises(InputError, match="subscript"):
            parse_integer(text, "n")


def test_random_markup_is_read_or_refused_with_a_place(load):
    pieces = [
        *"xy12+-*/^_'=,.:;%&$(){}[]\n²₁",
        "  ",
        "X_1",
        "1. ",
        "t = ",
        "==",
        "//",
        "<<",
        " if ",
        " else ",
    ]
    pieces += [r"\\", r"\frac", r"\bar", r"^{\prime", "CMOV(", "pow(", "\nreturn ", "\nInput: ", " mod ", "p"]
    rng, read = random.Random(3), 0
    for _ in range(4000):
        text = rng.choice(["", "r = ", "1. r = x", "def f(x, y):\n  return x"])
        text += "".join(rng.choices(pieces, k=rng.randrange(1, 7)))
        try:
            loaded = load(text)
        except InputError as error:
            assert re.search(r"f\.txt:\d+:\d+: ", str(error)), text
        else:
            read += 1
            assert all(name.isascii() and name.isidentifier() for name in loaded.inputs + loaded.outputs), (
                text
            )
    assert read > 100
