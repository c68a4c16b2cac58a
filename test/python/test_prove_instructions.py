"""The prover's model of each instruction, against the CPU or an emulator."""

import ctypes
import random
import subprocess

import bochs
import instruction_samples as samples
import pytest
import qemu
from harness import NATIVE, swept
from pmns._mlir._mlir_libs import _pmns
from pmns.prove import doubles
from pmns.prove.errors import Stuck
from pmns.prove.evaluation import evaluate
from pmns.prove.machine import aarch64, neon, x86_64, x86_vectors
from pmns.prove.machine.listing import Listing
from pmns.prove.machine.memory import Region
from pmns.prove.terms import in_order

MNEMONICS = {
    "x86-64": {*x86_64.MODELS, *x86_vectors.MODELS},
    "aarch64": {*aarch64.MODELS, *aarch64.MEMORY, *neon.MODELS, *neon.SHUFFLES},
}


class Native:
    """This CPU, with the interface of `bochs.Machine`."""

    def __init__(self, code):
        self.image, self.kept, self.printed = _pmns.Image(code), [], []

    def put(self, data):
        self.kept.append(buffer := ctypes.create_string_buffer(len(data) + 64))
        address = ctypes.addressof(buffer) + -ctypes.addressof(buffer) % 64
        ctypes.memmove(address, data, len(data))
        return address

    def call(self, name, *arguments):
        ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self.image.look_up(name))(*arguments)

    def read(self, address, size):
        self.printed.append(ctypes.string_at(address, size))

    def run(self, _target):
        return self.printed


def assembled(group, text):
    command = [
        "llvm-mc-19",
        f"-triple={'aarch64' if group == 'aarch64' else 'x86_64'}-linux",
        "-filetype=obj",
    ]
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout


def modelled(listing, symbol):
    """Each byte that the function writes, as a word's term and a place in it."""
    m = (aarch64 if listing.architecture == "aarch64" else x86_64).MACHINE(listing)
    g, out = m.g, Region(range(samples.OUT_BYTES), writable=True)
    words = [g.input(i, 0, 2**64 - 1) for i in range(samples.DOUBLES)]
    words += [g.double(g.input(i, -(2**53), 2**53), 0) for i in range(samples.DOUBLES, samples.WORDS)]
    m.memory.regions |= {
        "in": Region(range(8 * len(words)), {8 * i: x for i, x in enumerate(words)}),
        "out": out,
    }
    m.call(symbol, "system", [g.address("out", 0), g.address("in", 0)])
    places = [(at, 1) for at in range(32, 37)] + [(at, 8) for at in out.cells if at != 32]
    return {place: m.memory.load(g.address("out", place[0]), place[1])[0] for place in places}


def is_known(value):
    return all(term.op not in ("unknown", "address") for term in in_order([value]))


def operands(rng, index):
    def word():
        edge = rng.choice((0, 1, 2**31, 2**32 - 1, 2**52 - 1, 2**63, 2**63 - 1, 2**64 - 1, 2**64 - 2**32))
        return rng.getrandbits(64) if index == 0 or rng.random() < 0.3 else edge

    integers = [word() for _ in range(samples.DOUBLES)]
    reals = [
        rng.choice((1, -1)) * rng.getrandbits(rng.choice((4, 12, 53)))
        for _ in range(samples.WORDS - samples.DOUBLES)
    ]
    return integers + reals


def compare(group, snippets, directory, cases):
    """The mnemonics that were compared in a form whose results are all known."""
    text = samples.assembly(group, snippets)
    code = assembled(group, text)
    if group == "aarch64":
        machine = qemu.Machine(directory, code)
    elif ("avx512-ifma" if group == "avx512" else "avx2") in NATIVE:
        machine = Native(code)
    else:
        machine = bochs.Machine(directory, text)
    listing, rng, runs, compared = Listing(code), random.Random(2), [], set()
    given = [operands(rng, index) for index in range(cases)]
    packed = [
        [*words[: samples.DOUBLES], *(doubles.pattern(x, 0) for x in words[samples.DOUBLES :])]
        for words in given
    ]
    inputs = [machine.put(b"".join(x.to_bytes(8, "little") for x in words)) for words in packed]
    out = machine.put(bytes(samples.OUT_BYTES))
    for number, snippet in enumerate(snippets):
        try:
            results = modelled(listing, f"t{number}")
        except Stuck:
            continue
        known = {place: value for place, value in results.items() if is_known(value)}
        if all(place in known for place in results if place[1] == 8):
            place = listing.symbols[f"t{number}"]
            while place:
                compared.add(listing.at(place).text.split()[0])
                place = listing.at(place).next
        for words, address in zip(given, inputs, strict=True):
            machine.call(f"t{number}", out, address)
            machine.read(out, samples.OUT_BYTES)
            runs.append((snippet, words, known))
    wrong = {}
    for (snippet, words, known), actual in zip(runs, machine.run("avx512-ifma"), strict=True):
        order = in_order(known.values())
        value = evaluate(order, lambda leaf, words=words: words[leaf.args[0]])
        assert all(t.low <= value(t) <= t.high and value(t) % (1 << t.zeros) == 0 for t in order), snippet
        for (at, size), term in known.items():
            found = int.from_bytes(actual[at : at + size], "little")
            is_minus_zero = found == 1 << 63 and any(each.op == "double" for each in in_order([term]))
            if found != value(term) and not (is_minus_zero and value(term) == 0):
                wrong[snippet] = f"byte {at} is {found:#x}, not {value(term):#x}"
    assert not wrong
    return compared


@pytest.mark.parametrize("groups", [["x86-64", "avx512"], ["aarch64"]], ids=["x86-64", "aarch64"])
@pytest.mark.parametrize("cases", [2, *swept(40)])
def test_every_model_agrees_with_the_machine(groups, cases, tmp_path):
    compared = set()
    for group in groups:
        compared |= compare(group, samples.snippets(group), tmp_path, cases)
    assert not MNEMONICS[groups[0]] - compared


def test_a_wrong_model_is_noticed(monkeypatch, tmp_path):
    monkeypatch.setitem(aarch64.MODELS, "adcs", aarch64.MODELS["adds"])
    with pytest.raises(AssertionError, match="adcs x2, x3, x4"):
        compare("aarch64", ["adcs x2, x3, x4"], tmp_path, 12)


@pytest.mark.parametrize(
    ("snippet", "reason"),
    [
        ("popcnt rax, rdx", "no model"),
        ("vroundpd ymm4, ymm5, 4", "no model"),
        ("mov rax, qword ptr fs:[0]", "no model"),
        ("shl rax, cl", "how far it shifts depends on the operands"),
        ("jb 1f; not rax; 1:", "whether it branches depends on the operands"),
        ("jmp rax", "an address in a register"),
        ("mov rax, [rsi + rdx]", "not a fixed distance"),
        ("mov [rsi], rax", "it writes to in"),
        ("mov [rdi + 316], rax", "it reaches outside out"),
        ("mov [rsp + 8], rax", "it reaches outside the stack"),
        ("mov rax, [rip + table + 60]", "not among the object's constants"),
        ("movabs rax, offset table", "a linker will change it"),
        ("not rbx", "without restoring rbx"),
        ("push rax", "an address that no call left"),
    ],
)
def test_what_cannot_be_followed_stops_the_run(snippet, reason):
    listing = Listing(assembled("x86-64", samples.assembly("x86-64", [snippet])))
    with pytest.raises(Stuck, match=reason):
        modelled(listing, "t0")
