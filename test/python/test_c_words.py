"""Random programs of `word` and `arith` ops give the same as C and as machine code.

They reach what no lowering makes: every width, loads that a store overtakes, and loops that swap values.
"""

import ctypes
import platform
import random

import pytest
from harness import BASELINE, swept
from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.calls.c_compiler import compile_source
from pmns.ir import pipelines
from pmns.ir.attributes import context
from portable import TRAPS

WORDS = 12
EDGES = (0, 1, 2, 2**31, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1, 2**64 - 1)
PLAIN = "addi", "subi", "muli", "andi", "ori", "xori"
ORDERS = "minui", "maxui", "minsi", "maxsi"
TESTS = "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"
PAIR = """func.func private @pair(%p: !word.ptr, %a: i64) -> (i64, !word.ptr, i64) {
  %old = word.load %p align 8 : i64
  word.store %a, %p align 8 : i64
  return %old, %p, %a : i64, !word.ptr, i64
}"""


def word(rng):
    return rng.choice((*EDGES, *(rng.getrandbits(64) for _ in range(6))))


class Program:
    """A function of WORDS words in memory. Each of its steps gives some new i64 values."""

    def __init__(self, rng):
        self.rng, self.lines, self.known, self.depth = rng, [], [], 0
        for _ in range(4):
            self.known += self.load()
        self.steps(40)
        for k, value in enumerate(self.known[-WORDS // 2 :]):
            self.lines.append(f"word.store {value}, {self.at(self.constant(8 * k))} align 8 : i64")

    def op(self, text, count=1):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{count} = {text}")
        return f"{name}#0" if count == 1 else [f"{name}#{k}" for k in range(count)]

    def constant(self, value, bits=64):
        return self.op(f"arith.constant {value % 2**bits} : i{bits}")

    def some(self, count):
        return [self.value() for _ in range(count)]

    def value(self, bits=64):
        if self.rng.random() < 0.15:
            return self.constant(word(self.rng) << 64 | word(self.rng), bits)
        found = self.rng.choice(self.known[-self.rng.choice((2, 8)) :])
        if bits == 128:
            return self.op(
                f"word.mul_wide {self.rng.choice(('', 'signed'))} {found}, {self.value()} : i64 -> i128"
            )
        return found if bits == 64 else self.op(f"arith.trunci {found} : i64 to i{bits}")

    def widen(self, value, bits):
        if bits == 128:
            high = self.op(f"arith.shrui {value}, {self.constant(64, 128)} : i128")
            return [self.op(f"arith.trunci {each} : i128 to i64") for each in (value, high)]
        extend = self.rng.choice(("extui", "extsi"))
        return [value if bits == 64 else self.op(f"arith.{extend} {value} : i{bits} to i64")]

    def at(self, offset):
        return self.op(f"word.offset %memory, {offset}")

    def place(self, aligned):
        """With room for two words. It may be reached by a step back."""
        if not self.known or self.rng.random() < 0.6:
            return self.at(self.constant(self.rng.randrange(0, 8 * WORDS - 16, 8 if aligned else 1)))
        index = self.op(f"arith.andi {self.value()}, {self.constant(7)} : i64")
        back = self.op(f"arith.subi {index}, {self.constant(8)} : i64")
        step = self.op(f"arith.muli {back}, {self.constant(8 if aligned else 3)} : i64")
        return self.op(f"word.offset {self.at(self.constant(72))}, {step}")

    def access(self):
        bits, alignment = self.rng.choice(
            ((64, 8), (64, 8), (64, 8), (128, 8), (64, 1), (32, 1), (16, 1), (8, 1))
        )
        return bits, f"{self.place(alignment == 8)} align {alignment} : i{bits}"

    def load(self):
        bits, where = self.access()
        return self.widen(self.op(f"word.load {where}"), bits)

    def store(self):
        bits, where = self.access()
        self.lines.append(f"word.store {self.value(bits)}, {where}")
        return []

    def arithmetic(self):
        bits = self.rng.choice((1, 7, 32, 33, 64, 64, 64, 128, 128))
        name = self.rng.choice(PLAIN if bits == 128 else (*PLAIN, *ORDERS))
        return self.widen(self.op(f"arith.{name} {self.value(bits)}, {self.value(bits)} : i{bits}"), bits)

    def shift(self):
        bits = self.rng.choice((8, 32, 64, 64, 128))
        amount = self.constant(self.rng.choice((1, bits // 2, bits - 1, self.rng.randrange(bits))), bits)
        if bits < 128 and self.rng.random() < 0.5:
            amount = self.op(f"arith.andi {self.value(bits)}, {self.constant(bits - 1, bits)} : i{bits}")
        name = self.rng.choice(("shli", "shrui", "shrsi"))
        return self.widen(self.op(f"arith.{name} {self.value(bits)}, {amount} : i{bits}"), bits)

    def divide(self):
        """The divisor is neither 0 nor -1."""
        bits, name = self.rng.choice((8, 32, 64)), self.rng.choice(("divui", "divsi", "remui", "remsi"))
        odd = self.op(f"arith.ori {self.value(bits)}, {self.constant(1, bits)} : i{bits}")
        divisor = self.op(f"arith.andi {odd}, {self.constant(-3, bits)} : i{bits}")
        return self.widen(self.op(f"arith.{name} {self.value(bits)}, {divisor} : i{bits}"), bits)

    def condition(self):
        bits = self.rng.choice((8, 32, 64))
        return self.op(
            f"arith.cmpi {self.rng.choice(TESTS)}, {self.value(bits)}, {self.value(bits)} : i{bits}"
        )

    def choose(self):
        bit, (a, b, c) = self.condition(), self.some(3)
        mask = self.op(f"arith.extsi {bit} : i1 to i64")
        wide = self.op(f"word.select {mask} : i64, [{self.value(128)}], [{self.value(128)}] : i128")
        swapped = self.op(f"word.select {mask} : i64, [{a}, {b}], [{b}, {c}] : i64, i64", 2)
        return [self.op(f"arith.select {bit}, {a}, {c} : i64"), *self.widen(wide, 128), *swapped]

    def extended(self):
        bits, name = self.rng.choice((16, 33, 64)), self.rng.choice(("addui", "mului", "mulsi"))
        operands = f"{self.value(bits)}, {self.value(bits)} : i{bits}{', i1' * (name == 'addui')}"
        low, high = self.op(f"arith.{name}_extended {operands}", 2)
        return self.widen(low, bits) + self.widen(high, 1 if name == "addui" else bits)

    def special(self):
        a, b, c = self.some(3)
        bits = self.rng.choice((16, 32, 64))
        short = [self.op(f"arith.andi {each}, {self.constant(2**63 - 1)} : i64") for each in (a, b)]
        return [
            self.op(f"word.mul_wide {self.rng.choice(('', 'signed'))} {a}, {b} : i64 -> i64"),
            self.op(f"word.madd52 {self.rng.choice(('', 'high'))} {a}, {b}, {c} : i64"),
            self.op(f"word.subtract_once {', '.join(short)} : i64"),
            *self.widen(self.op(f"word.byte_swap {self.value(bits)} : i{bits}"), bits),
        ]

    def chain(self):
        size = self.rng.randint(2, 5)
        lhs, rhs = (", ".join(self.some(self.rng.randint(least, size))) for least in (0, 1))
        forms = f"add_carry [{lhs}], [{rhs}]", f"sub_borrow [{lhs}], [{rhs}]"
        text = self.rng.choice((*forms, f"mac_row [{lhs}] + [{rhs}] * {self.value()}"))
        return self.op(f"word.{text} : {', '.join(['i64'] * size)}", size)

    def call(self):
        signature = "(!word.ptr, i64) -> (i64, !word.ptr, i64)"
        old, again, same = self.op(f"func.call @pair({self.place(True)}, {self.value()}) : {signature}", 3)
        return [old, same, self.op(f"word.load {again} align 8 : i64")]

    def region(self, arguments=()):
        outer = self.known
        self.known, self.depth = [*outer, *arguments], self.depth + 1
        self.steps(3)
        yielded = self.rng.sample([*arguments[1:], *self.some(3)], 3)
        self.lines += [f"scf.yield {', '.join(yielded)} : i64, i64, i64", "}"]
        self.known, self.depth = outer, self.depth - 1

    def loop(self):
        names = [f"%a{len(self.lines)}_{k}" for k in range(4)]
        end = self.op(f"arith.shrsi {self.value()}, {self.constant(61)} : i64")
        start, step = self.constant(self.rng.randint(-2, 1)), self.constant(self.rng.randint(1, 2))
        carried = ", ".join(f"{name} = {value}" for name, value in zip(names[1:], self.some(3), strict=True))
        head = f"scf.for {names[0]} = {start} to {end} step {step} iter_args({carried})"
        results = self.op(f"{head} -> (i64, i64, i64) : i64 {{", 3)
        self.region(names)
        return results

    def branch(self):
        results = self.op(f"scf.if {self.condition()} -> (i64, i64, i64) {{", 3)
        self.region()
        self.lines.append("else {")
        self.region()
        return results

    def steps(self, count):
        kinds = [self.load, self.store, self.arithmetic, self.shift] * 2
        kinds += [self.divide, self.choose, self.extended, self.special, self.chain, self.call]
        for _ in range(count):
            made = self.rng.choice(kinds + [self.loop, self.branch] * (self.depth < 2))()
            self.known = [*self.known, *made]


def load(text, names, target):
    module = ir.Module.parse(text, context())
    exports = [(f"k_{name}", [name], False) for name in names]
    if target == BASELINE:
        pipelines.run(module, f"limb-to-llvm{{target={target}}}")
        return _pmns.Image(_pmns.emit([module.operation], platform.machine(), "k", exports)["object"])
    prototypes = {f"k_{name}": (f"void k_{name}(void *memory)", ["memory"]) for name in names}
    source = _pmns.emit([module.operation], target, "k", exports, prototypes=prototypes)["object"]
    return _pmns.Image(compile_source("k", b"#include <stddef.h>\n#include <stdint.h>\n" + source, b""))


@pytest.mark.parametrize("seed", [0, *swept(*range(1, 40))])
def test_random_programs(seed, monkeypatch):
    monkeypatch.setenv("CFLAGS", " ".join(["-O0", *TRAPS]) if seed % 2 == 0 else "")
    rng, names = random.Random(seed), [f"f{k}" for k in range(8)]
    bodies = ("\n".join(Program(rng).lines) for _ in names)
    functions = [
        f"func.func @{n}(%memory: !word.ptr) {{\n{b}\nreturn }}" for n, b in zip(names, bodies, strict=True)
    ]
    images = [load("\n".join([PAIR, *functions]), names, target) for target in (BASELINE, "c32", "c64")]
    for name, text in zip(names, functions, strict=True):
        for _ in range(100):
            given = [word(rng) for _ in range(WORDS)]
            memories = [(ctypes.c_uint64 * WORDS)(*given) for _ in images]
            for image, memory in zip(images, memories, strict=True):
                ctypes.CFUNCTYPE(None, ctypes.c_void_p)(image.look_up(f"k_{name}"))(memory)
            expected, *found = map(list, memories)
            assert found == [expected] * 2 and expected != given, text


@pytest.mark.parametrize("type", ["f64", "vector<2xi64>", "i192"])
def test_a_type_that_c_lacks_is_refused(type):
    body = f"%a = word.load %p align 8 : {type}\nword.store %a, %p align 8 : {type}"
    with pytest.raises(RuntimeError, match=r"'word\.load' has no form in C"):
        load(f"func.func @f(%p: !word.ptr) {{\n{body}\nreturn }}", ["f"], "c64")


def test_a_note_stays_in_its_comment(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0 -Wall -Werror")
    notes = r'modarith.notes = ["*/ wrong /* ??/\0A#error \\", 7], modarith.title = "a b;"'
    body = "%a = arith.constant 5 : i64\nword.store %a, %p align 8 : i64"
    image = load(f"func.func @f(%p: !word.ptr) attributes {{{notes}}} {{\n{body}\nreturn }}", ["f"], "c32")
    memory = ctypes.c_uint64()
    ctypes.CFUNCTYPE(None, ctypes.c_void_p)(image.look_up("k_f"))(ctypes.byref(memory))
    assert memory.value == 5
