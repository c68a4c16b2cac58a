"""Runs a Windows object under Wine, with the interface of `bochs.Machine`."""

import os
import re
import subprocess
from contextlib import contextmanager

import qemu
from bochs import SOURCES
from harness import run

COMPILER = "x86_64-w64-mingw32-gcc"


@contextmanager
def installation(directory):
    """The environment of a Wine that keeps its files in `directory`."""
    unwanted = "mscoree,mshtml,winemenubuilder.exe="
    own = {"WINEPREFIX": str(directory), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": unwanted}
    try:
        yield os.environ | own
    finally:
        subprocess.run(["wineserver", "-k"], env=os.environ | own, check=False)


def status(program, environment, *arguments):
    """What it prints goes to a file beside it, for Wine's servers outlive it and would hold a pipe open."""
    with open(program.with_name("printed"), "w") as file:
        command = ["wine", program, *arguments]
        return subprocess.run(command, env=environment, stdout=file, stderr=file, timeout=1800).returncode


class Machine(qemu.Machine):
    """c/windows.c says what else it requires of each call."""

    def __init__(self, directory, code, environment, stepping=False):
        super().__init__(directory, code)
        self.environment, self.stepping, self.steps = environment, stepping, 0

    def run(self, _target):
        self.write_list()
        sources = SOURCES / "windows.c", SOURCES / "windows.S", "list.s", "code.o"
        run(COMPILER, "-O1", "-Wall", "-Werror", *sources, "-o", "a.exe", cwd=self.directory)
        status(self.directory / "a.exe", self.environment, *["step"] * self.stepping)
        printed = (self.directory / "printed").read_text()
        finished = re.search(r"finished after (\d+) steps", printed)
        assert finished, f"it stopped early: {printed[-300:]}"
        self.steps = int(finished[1])
        return qemu.printed_bytes(printed)
