"""No wrong routine is proved. Each verdict on a changed one is put to the CPU."""

import ctypes
import operator
import random
import re
import struct
import subprocess
from collections import Counter

import pytest
from harness import RING, Lanes, require, swept
from mutants import CLEAR_OVERFLOW, READS_CARRY, Subject, assemble
from pmns.abi.manifest import Manifest
from pmns.calls.loader import Library
from pmns.prove import statements
from pmns.prove.encodings.draws import Region
from pmns.prove.layouts import layout
from pmns.prove.machine.listing import Listing
from pmns.prove.verdicts import PROVED, Prover

OPERATIONS = {"add": operator.add, "sub": operator.sub, "neg": operator.neg, "mul": operator.mul}
OPERATIONS["sqr"] = lambda x: x * x
REGISTER = re.compile(r"%(r(?:[a-d]x|[sd]i|\d+)\b|[xyz]mm\d+)")


def dropped_carry(lines, i, body, rng):
    if READS_CARRY.match(lines[i]):
        return i, f"{CLEAR_OVERFLOW if 'adox' in lines[i] else 'clc'}; {lines[i]}"
    if re.match(r"\tvps(rl|ra)q\t\$", lines[i]):
        return i, re.sub(r"vps..q\t\$\d+", "vpsrlq $64", lines[i])
    return None


def changed_constant(lines, i, body, rng):
    if found := re.search(r"(\.L[\w.]+)(\+\d+)?\(%rip\)", lines[i]):
        i = lines.index(f"{found[1]}:") + 1 + int(found[2] or 0) // 8
        found = re.match(r"\t\.(?:quad|long|byte)\t(-?\w+)", lines[i])
    elif (
        "rsp" in lines[i]
        or re.match(r"\t(v?p?s[har]|vround)", lines[i])
        or not (found := re.search(r"\$(-?\d+)", lines[i]))
    ):
        return None
    if not found:
        return None
    value = int(found[1], 0)
    return i, lines[i].replace(found[1], str(value ^ 1 << rng.randrange(max(value.bit_length() - 1, 1))), 1)


def swapped_register(lines, i, body, rng):
    if not (own := list(REGISTER.finditer(lines[i]))) or re.match(r"\t(push|pop|\.)", lines[i]):
        return None
    old = rng.choice(own)
    others = {each for j in body for each in REGISTER.findall(lines[j]) if each[0] == old[1][0]} - {old[1]}
    return i, lines[i][: old.start(1)] + rng.choice(sorted(others) or [old[1]]) + lines[i][old.end(1) :]


def wrong_shift(lines, i, body, rng):
    if not (found := re.match(r"\t(sh[lr]d?q|sarq|vps(?:ll|rl|ra)[dq])\t\$(\d+)", lines[i])):
        return None
    logical = lines[i].replace("sar", "shr").replace("vpsra", "vpsrl")
    moved = lines[i].replace(f"${found[2]}", f"${int(found[2]) + rng.choice((-1, 1))}", 1)
    return i, rng.choice([moved, logical]) if logical != lines[i] else moved


def missing_subtraction(lines, i, body, rng):
    return (
        (i, "")
        if re.match(r"\t(sub|sbb|cmov|vpsub|vsub)", lines[i]) and "rsp" not in lines[i].split(",")[-1]
        else None
    )


KINDS = (dropped_carry, changed_constant, swapped_register, wrong_shift, missing_subtraction)


class Bench:
    """Runs an exported function on raw words. The true object's to_bytes says what they stand for."""

    def __init__(self, subject, name):
        described = Manifest.from_json(subject.manifest)
        own = [each for module in described.modules for each in statements.of_module(described, module)]
        self.statement = next(each for each in own if each.symbol == f"f_{name}")
        self.name, self.p, self.manifest = name, subject.p, subject.manifest
        self.true = Lanes(subject.load(), self.statement.count)
        self.encoding, self.places = self.statement.encoding(0), layout(self.statement, 0, "").lanes
        self.region = Region(self.encoding, self.statement.cases[0][0])
        self.formats = [
            {"double": "<d", "signed": "<q", "unsigned": "<Q"}[w.kind] for w in self.encoding.words
        ]

    def is_wrong(self, code, lanes_of_operands):
        operands, result = [self.true.new() for _ in lanes_of_operands], self.true.new()
        for element, lanes in zip(operands, lanes_of_operands, strict=True):
            for (part,), words in zip(self.places, lanes, strict=True):
                for kind, (_, offset), word in zip(self.formats, part, words, strict=False):
                    struct.pack_into(kind, element, offset, word)
        code(result, *operands)
        for (part,) in self.places:
            words = [
                struct.unpack_from(kind, result, at)[0]
                for kind, (_, at) in zip(self.formats, part, strict=True)
            ]
            if any(word != word // 1 for word in words) or self.region.fault([*map(int, words)]):
                return True
        wanted = map(OPERATIONS[self.name.removeprefix("x8_")], *map(self.true.get, operands))
        return self.true.get(result) != [each % self.p for each in wanted]

    def draw(self, rng):
        style = rng.choice(("runs", "runs", "ends", "uniform"))
        return [
            [self.region.draw(style, rng) for _ in self.places]
            for _ in range(self.statement.meaning.operands)
        ]

    def judge(self, code, rng, tries):
        verdict = Prover(Listing(code)).decide(self.statement)
        if verdict.result == "not proved":
            assert "no model" not in verdict.reason
            print(f"not proved: {verdict.reason}: {verdict.instruction}")
            return verdict
        library = Library(code, self.manifest)
        if verdict.result == "proved":
            assert not any(self.is_wrong(library[self.name], self.draw(rng)) for _ in range(tries))
            return verdict
        operands = self.draw(rng)
        for name, words in verdict.operands.items():
            operands["ab".index(name[0])][int(name.partition("lane ")[2] or 0)] = words
        assert self.is_wrong(library[self.name], operands)
        return verdict


def mutate(subject, count, rng, tries):
    """The verdicts on so many different mutants, by their kinds."""
    names = [
        prefix + name for prefix in ("", "x8_") for name in ("mul", "sqr", "mul", "sqr", "add", "sub", "neg")
    ]
    benches, seen, found = {name: Bench(subject, name) for name in names}, set(), Counter()
    for attempt in range(1000 * count):
        name, kind = rng.choice(names), KINDS[attempt % len(KINDS)]
        body = subject.body(f"f_{name}")
        change = kind(subject.lines, rng.choice(body), body, rng)
        is_common = sum(n for (own, _), n in found.items() if own == kind.__name__) > 0.3 * count
        if not change or change in seen or change[1] == subject.lines[change[0]] or is_common:
            continue
        seen.add(change)
        try:
            code = assemble([*subject.lines[: change[0]], change[1], *subject.lines[change[0] + 1 :]])
        except subprocess.CalledProcessError:
            continue
        verdict = benches[name].judge(code, rng, tries)
        if verdict.result == "proved":
            print(f"still right: {name}: {subject.lines[change[0]].strip()} -> {change[1].strip()}")
        found[kind.__name__, verdict.result] += 1
        if found.total() == count:
            break
    return found


SUBJECTS = [
    ("P-256", "x86-64", "mont"),
    ("P-256", "avx2", "mont"),
    ("BLS12-381", "avx2", "mont"),
    ("brainpoolP256r1", "avx512-ifma", "mont"),
    ("Curve25519", "avx2", "solinas"),
    ("secp256k1", "avx512-ifma", "solinas"),
    ("brainpoolP256r1", "x86-64", "pmns"),
    ("P-256", "avx2", "pmns"),
]


@pytest.mark.parametrize(
    ("field", "target", "representation", "count"),
    [("2^127 - 25", "avx2", "mont", 25), *swept(*((*each, 120) for each in SUBJECTS))],
)
def test_no_wrong_mutant_is_proved(field, target, representation, count):
    require(target)
    found = mutate(Subject(field, target, RING, representation), count, random.Random(1), tries=10 * count)
    print(dict(found))
    assert found.total() == count and len({kind for kind, _ in found}) >= 4
    assert sum(n for (_, result), n in found.items() if result == "refuted") > count // 2


def survives(true, changed, subject, count):
    """Whether so many random pairs of operands give the same products."""
    rng, size = random.Random(3), 8 * subject.words
    one, other = ctypes.create_string_buffer(size), ctypes.create_string_buffer(size)
    for _ in range(count):
        operands = [rng.randrange(subject.p).to_bytes(size, "little") for _ in range(2)]
        true(one, *operands)
        changed(other, *operands)
        if one.raw != other.raw:
            return False
    return True


@pytest.mark.parametrize("count", [3000, *swept(1_000_000)])
def test_a_carry_that_random_operands_never_reach_is_found(count, tmp_path):
    require("x86-64")
    subject = Subject("P-256", "x86-64", RING | {"inv", "sqrt"})
    bench, true = Bench(subject, "mul"), subject.load()["mul"]
    mutants = [each for each in subject.mutants() if each.function == "mul"][:: 1 if count > 3000 else 4]
    rare = [each for each in mutants if survives(true, subject.load(each)["mul"], subject, count)]
    wrong = subject.search(rare, tmp_path, 20_000)
    verdicts = [bench.judge(subject.assemble(each), random.Random(0), 0) for each in wrong]
    print(len(mutants), len(rare), Counter(verdict.result for verdict in verdicts))
    assert all(verdict.result != "proved" and verdict.instruction for verdict in verdicts)
    assert any(verdict.result == "refuted" for verdict in verdicts)


@pytest.mark.sweep
@pytest.mark.parametrize("field", ["P-256", "BLS12-381", "secp256k1"])
def test_a_lost_carry_is_proved_harmless_only_if_no_search_finds_harm(field, tmp_path):
    require("avx2")
    subject = Subject(field, "avx2", RING | {"inv", "sqrt"})
    own = {name: Bench(subject, name).statement for name in ("mul", "sqr")}
    mutants = subject.mutants()
    proved = {m for m in mutants if Prover(Listing(subject.assemble(m))).decide(own[m.function]) == PROVED}
    wrong = {*subject.search(mutants, tmp_path, 200_000)}
    print(len(mutants), len(wrong), len(proved))
    assert len(wrong) > len(mutants) // 2 and not wrong & proved
