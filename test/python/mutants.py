"""x86-64 objects whose product or square has lost one carry."""

import json
import re
import subprocess
from typing import NamedTuple

from harness import compile_only

READS_CARRY = re.compile(r"\t(adc|adox|sbb|set(b|ae)\t|cmov(b|ae)[lq]\t)")
CLEAR_OVERFLOW = "leaq -128(%rsp), %rsp; pushfq; andq $~0x800, (%rsp); popfq; leaq 128(%rsp), %rsp"


class Mutant(NamedTuple):
    function: str
    line: int
    text: str


class Subject:
    """A field on full words, as assembly."""

    def __init__(self, field, target, only=None):
        built = compile_only(only, field=field, representation="mont", target=target, name="f", emit=["asm"])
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

    def write(self, directory, mutant=None):
        """The mutant's instruction finds its flag clear, and the other flags as they were."""
        lines = list(self.lines)
        if mutant:
            lines.insert(mutant.line, CLEAR_OVERFLOW if mutant.text.startswith("adox") else "clc")
        directory.mkdir(exist_ok=True)
        (directory / "f.json").write_text(json.dumps(self.manifest))
        command = ["llvm-mc-19", "-filetype=obj", "-o", directory / "f.o"]
        subprocess.run(command, input="\n".join(lines).encode(), check=True)
