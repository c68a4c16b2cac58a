"""Both RNS forms, with operands placed at the edges of their bounds."""

import itertools
import json
import math
import random
import re
import struct
import sys
from dataclasses import replace

import pmns
import pytest
from curve_oracle import write_record
from flint import fmpz
from harness import (
    FIELD,
    HOST_TARGETS,
    MAIN_TARGETS,
    RING,
    ROOT,
    both,
    compile_only,
    grid,
    load,
    run,
    run_cli,
    swept,
)
from pmns._mlir import ir
from pmns._mlir.passmanager import PassManager
from pmns.base.errors import InputError
from pmns.curves import Curve
from pmns.ir.attributes import context
from pmns.ir.operations import walk
from pmns.representations import rns, sbmm
from pmns.trace import Element, kernel
from test_bounds import stress
from test_curves import check_curve
from test_field import BP256, check_field, check_ring

PAIRS = list(itertools.product(("bajard_imbert", "kawamura", "mixed_radix"), rns.EXTENSIONS[1:]))
# The first bases of Bigou and Tisserand's sizes, as the c of each 2^w - c.
SINGLE_BASES = {16: (29, 33, 67, 99, 153, 195), 32: (143, 227, 235, 399), 64: (307, 321)}


def single_base(width):
    return sbmm.recover(math.prod(2**width - c for c in SINGLE_BASES[width]) ** 2 - 2)


class Residues:
    """Reads and writes the signed integers, one or (K, R), behind each lane's element."""

    def __init__(self, lanes, system):
        self.lanes, self.system = lanes, system
        shape = lanes.library.manifest["paths"][0][f"x{lanes.count}"]
        self.side, self.bounds = shape["lanes"], list(map(int, shape["parameters"]["bounds"]))
        bases = [[2**system.width - c for c in base] for base in (system.first, system.second)]
        self.first, self.whole = math.prod(bases[0]), math.prod(bases[0] + bases[1])
        self.places, self.stride, self.integers = [], 0, 1 if system.extensions else 2
        for part, size in enumerate([len(system.first), len(system.second)] * self.integers):
            self.places += [(part // 2, self.stride + j, m) for j, m in enumerate(bases[part % 2])]
            self.stride += -(-size // 8) * 8 if shape["packed"] else size

    def _offset(self, lane, word):
        return 8 * (((lane // self.side) * self.stride + word) * self.side + lane % self.side)

    def put(self, rows):
        element = self.lanes.new()
        for (lane, row), (which, word, m) in itertools.product(enumerate(rows), self.places):
            struct.pack_into("Q", element, self._offset(lane, word), row[which] % m)
        return element

    def get(self, element, lane):
        """Fails unless every channel is canonical and they all hold one integer within the bounds."""
        row = [0] * self.integers
        for which, word, m in self.places:
            (residue,) = struct.unpack_from("Q", element, self._offset(lane, word))
            assert residue < m
            row[which] += residue * (self.whole // m) * pow(self.whole // m, -1, m)
        row = [(v + self.whole // 2) % self.whole - self.whole // 2 for v in row]
        assert all(low <= v <= high for v, (low, high) in zip(row, self.ranges(), strict=True))
        return self.value(row)

    def ranges(self):
        return (
            [(-self.bounds[1], self.bounds[0])] if self.system.extensions else [(-b, b) for b in self.bounds]
        )

    def value(self, row):
        p = self.system.p
        return (
            row[0] * pow(self.first, -1, p) % p
            if self.system.extensions
            else (row[0] * self.first + row[1]) % p
        )


def check_edges(system, target, doublings):
    """The doublings should be enough to make the planner reduce their sum."""

    @kernel
    def formula(a: Element, b: Element) -> tuple[Element, Element, Element, Element, Element]:
        return stress(a, b, 5, doublings)

    p = system.p
    for f in both(load(RING | {"formula"}, field=p, kernels=[formula], pinned=system, target=target)):
        words = Residues(f, system)
        # Small values, and those around M1/2, make an extension's estimate fall on the wrong side.
        special = [0, 1, -1, 2] + (
            [] if system.extensions else [words.first // 2, words.first // 2 + 1, -(words.first // 2)]
        )
        rows = list(itertools.product(*([*special, low, high] for low, high in words.ranges())))
        pairs = list(itertools.product(rows, repeat=2))
        for chunk in f.chunks(
            pairs
            if len(pairs) < 100
            else [*zip(rows, rows, strict=True), *random.Random(1).sample(pairs, 120)]
        ):
            x, y = (words.put(side) for side in zip(*chunk, strict=True))
            results = [f.new() for _ in range(8)]
            f.formula(*results[:5], x, y)
            for name, result in zip(("add", "sub", "mul"), results[5:], strict=True):
                getattr(f, name)(result, x, y)
            values = [tuple(map(words.value, pair)) for pair in chunk]
            for lane, (a, b) in enumerate(values):
                assert [words.get(r, lane) for r in results] == [
                    v % p for v in (*stress(a, b, 5, doublings), a + b, a - b, a * b)
                ]
            assert f.get(x) == [a for a, _ in values]


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_the_field_on_every_target(target):
    library = load(FIELD, field=BP256, representation="rns", target=target)
    check_ring(library, rounds=3)
    check_field(library, rounds=1)


def tightest(width, extensions):
    """The largest prime that three channels take, at the edge of the extensions' conditions."""
    template = rns.smallest(2**61 - 1 if width == 28 else 2**107 - 1, width, extensions)

    def accepted(p):
        try:
            return replace(template, p=p).checked()
        except InputError as error:
            return "shares a factor" in str(error) and accepted(p - 2)

    low, high = template.p // 2, 2 ** (3 * width)
    while high - low > 1 << width:
        middle = (low + high) // 2
        low, high = (middle, high) if accepted(2 * middle + 1) else (low, middle)
    return accepted(next(p for p in itertools.count(2 * low + 1, -2) if fmpz(p).is_prime()))


@pytest.mark.parametrize(
    ("extensions", "width"),
    grid(PAIRS, [52, 28], sweep=lambda pair, width: width == 28 and pair not in PAIRS[::4]),
    ids=lambda value: "-".join(value) if isinstance(value, tuple) else None,
)
def test_each_extension_at_the_edge_of_its_condition(extensions, width):
    system = tightest(width, extensions)
    assert system.n == 3
    has_little_room = extensions[0] == "bajard_imbert" or extensions[1] == "shenoy_kumaresan"
    check_edges(system, "native", 8 if has_little_room else width)


@pytest.mark.parametrize(
    ("extensions", "message"),
    [
        ("kawamura,bajard_imbert", "the second extension must be exact"),
        ("shenoy_kumaresan,kawamura", "needs a spare modulus"),
        ("kawamura", "must be two of"),
    ],
)
def test_an_extension_that_cannot_be_exact_is_refused(extensions, message):
    with pytest.raises(InputError, match=message):
        rns.candidates(BP256, 64, tuple(extensions.split(",")))


QUICK = {(64, "x86-64"), (52, "avx2"), (52, "avx512-ifma"), (52, "aarch64"), (64, "aarch64")}


@pytest.mark.parametrize(
    ("width", "target"), grid([16, 32, 52, 64], HOST_TARGETS, sweep=lambda *row: row not in QUICK)
)
def test_split_and_compress(width, target):
    check_edges(sbmm.find_prime(208, 52) if width == 52 else single_base(width), target, 70)


def test_sbmm_has_the_whole_interface():
    library = load(FIELD, field=single_base(32).p, representation="sbmm")
    check_ring(library)
    check_field(library)
    for f in both(library):
        for small in f.chunks(range(200)):
            assert f.apply("mul", small, [1] * f.count) == small


def test_sbmm_finds_a_prime_and_recovers_its_base(tmp_path):
    (path := tmp_path / "set.json").write_text(run_cli("search", "--repr", "sbmm", "--bits", 256, "--json"))
    found = json.loads(path.read_text())
    p = int(found["p"])
    assert p.bit_length() == 256 and fmpz(p).is_prime()
    assert p == math.prod(2 ** found["width"] - c for c in found["first"]) ** 2 - 2
    assert sbmm.recover(p).to_json() == found
    check_ring(load(RING, field=p, params=path), rounds=2)
    with pytest.raises(InputError, match="pmns search --repr sbmm --bits 256"):
        pmns.compile(field=BP256, representation="sbmm")


@pytest.mark.parametrize("name", ["brainpoolP160r1", *swept("brainpoolP256r1")])
def test_scalar_multiplication(name):
    check_curve(name, representation="rns")


def test_a_curve_over_an_sbmm_prime(tmp_path):
    """y^2 = x^3 + x has p + 1 points, as p = 3 modulo 4."""
    p = sbmm.find_prime(64, 32).p
    order = int(max(prime for prime, _ in fmpz(p + 1).factor()))
    curve = Curve("", "weierstrass", p, 1, 0, order, (p + 1) // order, None, "sec1", None)
    points = ((x, pow(x**3 + x, (p + 1) // 4, p)) for x in itertools.count(2))
    generator = next(
        g for point in points if curve.contains(point) and (g := curve.multiply(curve.cofactor, point))
    )
    spec = write_record(tmp_path, "Weierstrass", p, {"a": 1, "b": 0}, order, curve.cofactor, generator)
    check_curve(spec, representation="sbmm")


@pytest.mark.sweep
def test_the_ladder_example():
    printed = run(sys.executable, ROOT / "examples/rns-ladder/ladder.py", 192)
    # Table 7 counts 13 reductions in a step, with each sum of products fused.
    assert len(re.findall(r"\(\d+\) +1[23] and \d+ inserted; the ladder is right", printed)) == 2


def test_the_proof_runs_the_op_verifiers_on_what_was_planned():
    """Another product's quotient is within every bound: only the verifier of `rns.divide` objects to it."""

    @kernel
    def fifth(x: Element) -> Element:
        return x**5

    built = compile_only({"fifth"}, kernels=[fifth], field=2**61 - 1, representation="rns", target="x86-64")
    module = ir.Module.parse(built.ir("planned", "fifth"), context())
    first, second, *_ = (op for op in walk(module.operation) if op.name == "rns.divide")
    second.operands[1] = first.operands[1]
    manager = PassManager.parse("builtin.module(verify-bounds)", context())
    manager.enable_verifier(False)
    with pytest.raises(ir.MLIRError, match="divides exactly only"):
        manager.run(module.operation)
