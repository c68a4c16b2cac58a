"""x86-64 objects whose product or square has lost one carry."""

import ctypes
import itertools
import json
import re
import subprocess
from typing import NamedTuple

from harness import ROOT, compile_only, run
from pmns.calls.loader import Library

READS_CARRY = re.compile(r"\t(adc|adox|sbb|set(b|ae)\t|cmov(b|ae)[lq]\t)")
CLEAR_OVERFLOW = "leaq -128(%rsp), %rsp; setb -1(%rsp); addb $255, -1(%rsp); leaq 128(%rsp), %rsp"


class Mutant(NamedTuple):
    function: str
    line: int
    text: str


def assemble(lines):
    command = ["llvm-mc-19", "-filetype=obj", "-o", "-"]
    return subprocess.run(command, input="\n".join(lines).encode(), capture_output=True, check=True).stdout


class Subject:
    """A field, as assembly."""

    def __init__(self, field, target, only=None, representation="mont"):
        built = compile_only(
            only, field=field, representation=representation, target=target, name="f", emit=["asm"]
        )
        self.manifest, self.lines = built.manifest, built.files["f.s"].decode().splitlines()
        self.manifest.pop("object_sha256", None)  # It is the values that must give a mutant away.
        self.p, self.words = int(self.manifest["p"]), self.manifest["sizes"]["fe"] // 8

    def body(self, function):
        """The numbers of its lines, or of those of the function that it only hands over to."""
        start = self.lines.index(f"{function}:")
        end = next(i for i in range(start, len(self.lines)) if self.lines[i].startswith(".Lfunc_end"))
        callees = re.findall(r"\t(?:jmp|callq)\t(?:\.L(?=f_))?(\w[\w.]*)", "\n".join(self.lines[start:end]))
        return self.body(*callees) if callees else range(start, end)

    def mutants(self):
        return [
            Mutant(name, i, " ".join(self.lines[i].split()))
            for name in ("mul", "sqr")
            for i in self.body(f"f_{name}")
            if READS_CARRY.match(self.lines[i])
        ]

    def assemble(self, mutant=None):
        """The mutant's instruction finds its flag clear, and the other flags as they were."""
        lines = list(self.lines)
        if mutant:
            lines.insert(mutant.line, CLEAR_OVERFLOW if mutant.text.startswith("adox") else "clc")
        return assemble(lines)

    def write(self, directory, mutant=None):
        (directory / "f.json").write_text(json.dumps(self.manifest))
        (directory / "f.o").write_bytes(self.assemble(mutant))

    def load(self, mutant=None):
        return Library(self.assemble(mutant), self.manifest)

    def search(self, mutants, scratch, rounds):
        """Those for which c/carry_search.c finds operands with a wrong result."""

        def address(function):
            return ctypes.cast(function, ctypes.c_void_p).value

        run(
            "cc",
            "-O2",
            "-shared",
            "-fPIC",
            ROOT / "test/python/c/carry_search.c",
            "-o",
            scratch / "search.so",
        )
        searcher, original = ctypes.CDLL(str(scratch / "search.so")), self.load()
        p = ctypes.create_string_buffer(self.p.to_bytes(8 * self.words, "little"))
        functions = (address(original[name]) for name in ("mul", "sqr", "inv", "sqrt"))
        field, wrong = (ctypes.c_size_t * 6)(self.words, ctypes.addressof(p), *functions), []
        for name, search in (("mul", searcher.search_products), ("sqr", searcher.search_squares)):
            group = [mutant for mutant in mutants if mutant.function == name]
            codes, found = [self.load(mutant)[name] for mutant in group], (ctypes.c_uint8 * len(group))()
            addresses = (ctypes.c_size_t * len(group))(*map(address, codes))
            search(field, addresses, ctypes.c_size_t(len(group)), ctypes.c_size_t(rounds), found)
            wrong += itertools.compress(group, found)
        return wrong
