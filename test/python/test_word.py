"""The word dialect's carry chains mean the same on every target, in shapes that no lowering makes too."""

import ctypes
import itertools
import platform
import random

import pytest
from harness import NATIVE
from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns._mlir.passmanager import PassManager
from pmns.ir.attributes import context

EDGES = (0, 1, 2**63, 2**64 - 1, 2**64 - 1)


def words(first, count):
    return "[" + ", ".join(f"%w{first + k}" for k in range(count)) + "]"


def split(value, count):
    return [value >> 64 * k & 2**64 - 1 for k in range(count)]


def join(digits):
    return sum(digit << 64 * k for k, digit in enumerate(digits))


def draw(rng, count):
    return [rng.choice((*EDGES, rng.getrandbits(64))) for _ in range(count)]


def compiled(target, count, op, results=0, before=""):
    """A function of a list of words. Word k is `%wk`, at `%atk`. The results replace the first words."""
    lines = [before]
    for k in range(count):
        lines += [f"%c{k} = arith.constant {8 * k} : i64", f"%at{k} = word.offset %memory, %c{k}"]
        lines.append(f"%w{k} = word.load %at{k} align 8 : i64")
    lines.append(f"%r:{results} = {op} : {', '.join(['i64'] * results)}" if results else op)
    lines += [f"word.store %r#{k}, %at{k} align 8 : i64" for k in range(results)]
    module = ir.Module.parse("\n".join(["func.func @f(%memory: !word.ptr) {", *lines, "return }"]), context())
    PassManager.parse(f"builtin.module(limb-to-llvm{{target={target}}})", context()).run(module.operation)
    image = _pmns.Image(
        _pmns.emit([module.operation], platform.machine(), "k", [("g", ["f"], False)])["object"]
    )

    def call(digits):
        memory = (ctypes.c_uint64 * count)(*digits)
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(image.look_up("g"))(memory)
        return list(memory)[: results or count]

    return call


@pytest.mark.parametrize("target", NATIVE[:2])
@pytest.mark.parametrize("length", [1, 3, 5, 8, 9])
@pytest.mark.parametrize("in_memory", [False, True])
def test_a_row(target, length, in_memory):
    rng = random.Random(length)
    for extra, held in itertools.product(range(4), (0, length - 1, length, length + 1, length + 2)):
        size = length + extra
        if held > size:
            continue
        row = f"%at{size} length {length}" if in_memory else words(size, length)
        op = f"word.mac_row {words(0, held)} + {row} * %w{size + length}"
        call = compiled(target, size + length + 1, op, size)
        for _ in range(50):
            given = draw(rng, size + length + 1)
            assert call(given) == split(join(given[:held]) + join(given[size:-1]) * given[-1], size), op


@pytest.mark.parametrize("target", NATIVE[:2])
@pytest.mark.parametrize("length", [1, 2, 13])
def test_a_row_in_place(target, length):
    rng, size = random.Random(length), length + 2
    op = f"word.mac_row_in_place %at0 + %at{size} length {length} * %w{size + length}"
    call = compiled(target, size + length + 1, op)
    for _ in range(200):
        given = draw(rng, size + length + 1)
        assert (
            call(given) == split(join(given[:size]) + join(given[size:-1]) * given[-1], size) + given[size:]
        )


@pytest.mark.parametrize("target", NATIVE[:2])
@pytest.mark.parametrize("n", [2, 4, 5, 6, 7, 9])
def test_finishing_a_square(target, n):
    rng, held = random.Random(n), 2 * n - 2
    call = compiled(target, held + n, f"word.finish_square {words(0, held)} of %at{held}", 2 * n)
    for _ in range(300):
        given = draw(rng, held + n)
        diagonal = sum(word**2 << 128 * i for i, word in enumerate(given[held:]))
        assert call(given) == split((join(given[:held]) << 65) + diagonal, 2 * n)


@pytest.mark.parametrize(("n", "held"), [(1, 1), (4, 5), (5, 5), (6, 7), (9, 9), (11, 12)])
def test_reduce_once(n, held):
    rng = random.Random(n)
    p = rng.getrandbits(64 * n) | 1 << 64 * n - 1
    p >>= held == n
    table = f"%p = word.table dense<{split(p, n)}> : tensor<{n}xi64>"
    call = compiled(NATIVE[0], held, f"word.reduce_once {words(0, held)} mod %p", n, table)
    for value in (0, p - 1, p, p + 1, 2 * p - 1, *(rng.randrange(2 * p) for _ in range(50))):
        assert call(split(value, held)) == split(value % p, n)


@pytest.mark.parametrize(("op", "sign"), [("add_carry", 1), ("sub_borrow", -1)])
@pytest.mark.parametrize(("left", "right", "size"), [(3, 1, 4), (0, 2, 2), (2, 2, 4)])
def test_sums_of_unequal_lengths(op, sign, left, right, size):
    rng = random.Random(size)
    call = compiled(NATIVE[0], left + right, f"word.{op} {words(0, left)}, {words(left, right)}", size)
    for _ in range(100):
        given = draw(rng, left + right)
        assert call(given) == split(join(given[:left]) + sign * join(given[left:]), size)
