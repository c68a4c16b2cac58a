"""Random primes and formulas, with their values in Python integers."""

import json
import subprocess
from collections import Counter
from dataclasses import dataclass

import bochs
from flint import fmpz
from harness import build_and_load, compile_only
from pmns._mlir import ir
from pmns.abi.manifest import Manifest
from pmns.check.calls import Caller
from pmns.check.cases import Case, Suite
from pmns.check.code import Code
from pmns.check.secrets import constant_time
from pmns.ir import pipelines
from pmns.ir.attributes import context
from pmns.ir.interpreter import Interpreter

CASES = 24


def random_prime(rng):
    """Sizes crowd around whole numbers of limbs, and values around the ends of their size."""
    radix = rng.choice((26, 29, 32, 52, 64, 64))
    near_limbs = radix * rng.randint(1, 400 // radix) + rng.randint(-4, 1)
    bits = rng.choice((rng.randint(2, 70), rng.randint(70, 330), near_limbs, near_limbs))
    bits = rng.randint(400, 640) if rng.random() < 0.04 else bits
    low, even = 1 << (bits - 1), 1 << rng.randint(1, max(1, bits - 12))
    start, step = rng.choice(
        [
            (rng.randrange(low, 2 * low) | 1, 2),
            (rng.randrange(low, 2 * low) | 1, 2),
            (2 * low - 1, -2),
            (low + 1, 2),
            (rng.randrange(low, 2 * low) // even * even + 1, even),
            (2 * low - even - 1, -even),
        ]
    )
    while start > 2 and not fmpz(start).is_probable_prime():
        start += step
    return max(start, 3)


def random_extension(rng):
    """A prime of one word and a degree that divides p - 1, so that some binomial is irreducible."""
    m = rng.choice((2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17))
    k = rng.choice((rng.getrandbits(rng.randint(1, 57)), (1 << rng.choice((15, 16, 31, 32, 61))) // (2 * m)))
    step = -1 if k > 1000 else 1
    while not fmpz(2 * m * k + 1).is_probable_prime():
        k += step
    return 2 * m * k + 1, m


def random_value(rng, p):
    if rng.random() < 0.5:
        return rng.randrange(p)
    power = 1 << rng.randint(0, p.bit_length())
    unit = pow(2, -rng.choice((26, 29, 52, 64)) * rng.randint(1, 10), p)
    return rng.choice((0, 1, -1, -2, p // 2, power, power - 1, -power, -unit, (power - 1) * unit)) % p


def random_tree(rng, p, names, depth):
    """A name, an integer, or (operator, operands...). Long sums and large multiples strain the bounds."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(names) if rng.random() < 0.93 else random_value(rng, p)

    def operand():
        return random_tree(rng, p, names, depth - 1)

    kind = rng.choices(("+", "-", "*", "^", "neg", "scale", "sum", "/"), (5, 5, 7, 2, 1, 3, 0.5, 0.1))[0]
    if kind == "scale":
        small, large = rng.randint(2, 20), rng.getrandbits(rng.randint(5, 66))
        return "*", rng.choice((small, small, large, 1 << rng.randint(1, 40), p - small % p)), operand()
    if kind == "sum":
        total = operand()
        for _ in range(rng.randint(3, 12)):
            total = rng.choice("++-"), total, rng.choice(names)
        return total
    if kind == "^":
        return kind, operand(), rng.choice((2, 2, 2, 2, 3, 4, 7))
    return (kind, operand()) if kind == "neg" else (kind, operand(), operand())


@dataclass(frozen=True)
class Ring:
    """GF(p)[X]/(X^m - b), on lists of coefficients."""

    p: int
    m: int = 1
    b: int = 0

    def random(self, rng):
        same = rng.random() < 0.3
        return (
            [random_value(rng, self.p)] * self.m
            if same
            else [random_value(rng, self.p) for _ in range(self.m)]
        )

    def encode(self, values):
        size = (self.p.bit_length() + 7) // 8
        return tuple(b"".join(c.to_bytes(size, "big") for c in value) for value in values)

    def multiply(self, x, y):
        m = self.m
        return [sum(x[i] * y[k - i] * (self.b if i > k else 1) for i in range(m)) % self.p for k in range(m)]

    def power(self, x, exponent):
        if self.m == 1:
            return [pow(x[0], exponent, self.p)]
        result = x
        for bit in f"{exponent:b}"[1:]:
            result = self.multiply(result, result)
            result = self.multiply(result, x) if bit == "1" else result
        return result

    def value_of(self, tree, values):
        if not isinstance(tree, tuple):
            return values[tree] if isinstance(tree, str) else [tree % self.p] + [0] * (self.m - 1)
        operator, x = tree[0], self.value_of(tree[1], values)
        if operator in ("neg", "^"):
            return self.power(x, tree[2]) if operator == "^" else [-c % self.p for c in x]
        y = self.value_of(tree[2], values)
        if operator in "*/":
            return self.multiply(x, y if operator == "*" else self.power(y, self.p**self.m - 2))
        return [(a + b if operator == "+" else a - b) % self.p for a, b in zip(x, y, strict=True)]


def spell(tree, rng, context=0):
    """One of the ways to write `tree`, with parentheses where the context needs them and sometimes more."""
    if not isinstance(tree, tuple):
        return rng.choice((str(tree), hex(tree))) if isinstance(tree, int) else tree
    operator, *operands = tree
    level = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}[operator]
    left = spell(operands[0], rng, level + (operator in ("neg", "^")))
    if operator == "neg":
        text = rng.choice("-−") + left
    elif operator == "^":
        e = operands[1]
        text = left + rng.choice((f"^{e}", f"**{e}", f"^{{{e}}}", "⁰¹²³⁴⁵⁶⁷"[e]))
    else:
        signs = {"+": ["+"], "-": ["-", "−"], "*": ["*", "·", "×", r"\cdot "], "/": ["/", "÷"]}[operator]
        space = rng.choice(("", " "))
        text = left + space + rng.choice(signs) + space + spell(operands[1], rng, level + 1)
    return f"({text})" if level < context or rng.random() < 0.05 else text


@dataclass
class RandomFormula:
    inputs: list
    outputs: list
    assignments: list

    @classmethod
    def make(cls, rng, p):
        inputs = list("uvwx"[: rng.randint(1, 4)])
        names, assignments = inputs.copy(), []
        for index in range(rng.randint(1, 4)):
            target = rng.choice(names) if rng.random() < 0.2 else f"t_{'abcd'[index]}"
            assignments.append((target, random_tree(rng, p, names + names[-2:] * 2, rng.randint(1, 3))))
            names.append(target)
        return cls(
            inputs, list(dict.fromkeys([names[-1], *rng.choices(names, k=rng.randint(0, 2))])), assignments
        )

    def text(self, rng):
        lines = [f"inputs {', '.join(self.inputs)}", f"outputs {', '.join(self.outputs)}"]
        for target, tree in self.assignments:
            ending = rng.choice(("", "", ";", " # r = 0", "; // r = 0"))
            lines.append(f"{target} {rng.choice(('=', '=', ':=', '←'))} {spell(tree, rng)}{ending}")
        return rng.choice(("\n", "\r\n")).join(lines)

    def evaluate(self, arguments, ring):
        values = dict(zip(self.inputs, arguments, strict=True))
        for target, tree in self.assignments:
            values[target] = ring.value_of(tree, values)
        return [values[name] for name in self.outputs]

    def suite(self, name, rng, ring):
        rows = [[ring.random(rng) for _ in self.inputs] for _ in range(CASES)]
        return Suite(name, [Case(ring.encode(row), ring.encode(self.evaluate(row, ring))) for row in rows])


_ARM_DRIVER = """
#include "f.h"
static void transfer(long number, long file, uint8_t *data, long size) {
  while (size > 0 || number == 93) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = file, x2 __asm__("x2") = size;
    register uint8_t *x1 __asm__("x1") = data;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    if (x0 <= 0)
      __builtin_trap();
    data += x0, size -= x0;
  }
}
static uint8_t bytes[8 * F_BYTES];
#define RUN(P, LANES, INPUTS, OUTPUTS, CALL)                                       \\
  for (int done = 0; done < CASES; done += LANES) {                                \\
    static P##fe e[INPUTS + OUTPUTS];                                              \\
    for (int i = 0; i < INPUTS; i++)                                               \\
      transfer(63, 0, bytes, LANES * F_BYTES), P##from_bytes(e + OUTPUTS + i, bytes); \\
    P##CALL;                                                                       \\
    for (int i = 0; i < OUTPUTS; i++)                                              \\
      P##to_bytes(bytes, e + i), transfer(64, 1, bytes, LANES * F_BYTES);          \\
  }
void _start(void) {
  RUNS
  transfer(93, 0, 0, 0);
}
"""


def _emulate(directory, suites):
    """Runs the aarch64 object `f.o` under QEMU."""
    runs, given, expected = [], b"", {}
    for name, cases in suites:
        inputs, outputs = len(cases[0].inputs), len(cases[0].outputs)
        call = f"{name}({', '.join(f'e + {i}' for i in range(inputs + outputs))})"
        for prefix, lanes in (("f_", 1), ("f_x8_", 8)):
            runs.append(f"RUN({prefix}, {lanes}, {inputs}, {outputs}, {call})")
            chunks = [cases[start : start + lanes] for start in range(0, CASES, lanes)]
            given += b"".join(case.inputs[i] for chunk in chunks for i in range(inputs) for case in chunk)
            answers = (case.outputs[i] for chunk in chunks for i in range(outputs) for case in chunk)
            expected[prefix + name] = b"".join(answers)
    (directory / "main.c").write_text(_ARM_DRIVER.replace("RUNS", "\n".join(runs)))
    flags = ["--target=aarch64-linux-gnu", "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld"]
    subprocess.run(["clang-19", *flags, f"-DCASES={CASES}", "main.c", "f.o"], cwd=directory, check=True)
    got = subprocess.run(
        ["qemu-aarch64", directory / "a.out"], input=given, capture_output=True, check=True
    ).stdout
    for name, answer in expected.items():
        assert got[: len(answer)] == answer, f"{name} is wrong"
        got = got[len(answer) :]


def interpret(built, seed, *, long):
    """Runs each function of each variant as it is planned. A long run goes down to `word`.

    Each value must keep to its proved bound, and the results must be those of the traced function. The tally
    has the values that were checked, by representation.
    """
    tally = Counter()
    for module in built.modules:
        variant, planned = module.variant, ir.Module.parse(module.traced, context())
        source = Interpreter(planned, lanes=variant.inputs)
        pipelines.run(planned, pipelines.spell(pipelines.passes(variant.pipeline_choice, through="outlined")))
        shape = {"lanes": variant.lanes, "packed": variant.packed, "target": variant.target.name}
        interpreter = Interpreter(planned, through="word" if long else None, **shape)
        for name in module.functions:
            found = interpreter.try_out(f"{module.label}.{name}", 8 if long else 3, seed, against=source)
            assert not found.skipped, name
            tally[f"values checked in {variant.system.representation}"] += found.checked
    return tally


def compare(directory, rng, p, formulas, *, emulated, **options):
    """Gives the formulas in one object, which must agree with Python and be constant-time."""
    paths = [directory / f"k{index}.txt" for index in range(len(formulas))]
    for path, formula in zip(paths, formulas, strict=True):
        path.write_bytes(formula.text(rng).encode())
    names, options = (
        {"from_bytes", "to_bytes", *(path.stem for path in paths)},
        {**options, "field": p, "name": "f"},
    )
    if emulated:
        built = compile_only(names, paths, emit=["asm"], **options)
    else:
        built, library = build_and_load(names, paths, **options)
    described = Manifest.from_json(json.loads(built.files["f.json"]))
    ring = Ring(p, described.degree, int(described.nonresidue or 0))
    suites = [formula.suite(path.stem, rng, ring) for path, formula in zip(paths, formulas, strict=True)]
    if emulated and options["target"] in bochs.CPUS:
        bochs.check(bochs.Machine(directory, built.files["f.s"]), described, suites, options["target"])
    elif emulated:
        built.write(directory)
        _emulate(directory, suites)
    else:
        for caller in (Caller(library, described, lanes) for lanes in (1, 8)):
            for suite in suites:
                caller.run(suite)
    assert described.is_source or constant_time(described, Code(built.files["f.o"])).problems == []
    return built
