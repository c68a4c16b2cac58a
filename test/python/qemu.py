"""Runs an aarch64 object under QEMU, with the interface of `bochs.Machine`."""

import re

from bochs import ARGUMENTS, SOURCES
from harness import run


def printed_bytes(text):
    return [bytes.fromhex(line) for line in re.findall(r"^=(.*)$", text, re.M)]


class Machine:
    """Collects data and calls as assembly, in which an address is an expression."""

    def __init__(self, directory, code):
        self.directory, self.image, self.calls, self.printed = directory, bytearray(), [], 0
        (directory / "code.o").write_bytes(code)

    def put(self, data, skew=0):
        self.image += bytes((skew - len(self.image)) % 64) + data
        return f"image + {len(self.image) - len(data)}"

    def call(self, name, *arguments):
        self.calls.append(", ".join(map(str, [name, *arguments, *[0] * (ARGUMENTS - len(arguments))])))

    def read(self, address, size):
        self.call("print", address, size)
        self.printed += 1
        return self.printed - 1

    def read_returned(self, size=4):
        return self.read("returned", size)

    def write_list(self):
        (self.directory / "image").write_bytes(self.image)
        rows = "".join(f".quad {call}\n" for call in [*self.calls, 0])
        text = f'.data\n.balign 64\n.globl list\nlist:\n{rows}.balign 64\nimage: .incbin "image"\n'
        (self.directory / "list.s").write_text(text)

    def run(self, _target):
        self.write_list()
        flags = [
            "--target=aarch64-linux-gnu",
            "-O1",
            "-ffreestanding",
            "-nostdlib",
            "-static",
            "-fuse-ld=lld-19",
        ]
        run("clang-19", *flags, SOURCES / "replay.c", "list.s", "code.o", cwd=self.directory)
        return printed_bytes(run("qemu-aarch64", self.directory / "a.out"))
