"""Output is all or nothing, and no name can break the header."""

import errno
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import compile_only
from pmns.base.errors import InputError
from pmns.emit.files import write_all

OLD = {"f.o": b"old object", "f.h": b"old header"}
NEW = {"f.o": b"new object", "f.s": b"new listing", "f.h": b"new header" * 1000}


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def on_call(monkeypatch, owner, name, number, action):
    real, calls = getattr(owner, name), []

    def replacement(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        return real(*arguments)

    monkeypatch.setattr(owner, name, replacement)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_a_full_disk_leaves_the_earlier_files(tmp_path, monkeypatch, owner, name, number):
    write_all(tmp_path, OLD)
    on_call(monkeypatch, owner, name, number, fill_disk)
    with pytest.raises(InputError, match="No space left"):
        write_all(tmp_path, NEW)
    assert contents(tmp_path) == OLD


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize(("owner", "name", "left"), [(os, "fsync", OLD), (Path, "replace", NEW)])
def test_an_interrupt_leaves_one_whole_build(tmp_path, monkeypatch, owner, name, left, number):
    write_all(tmp_path, OLD)
    on_call(monkeypatch, owner, name, number, lambda: signal.raise_signal(signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            write_all(tmp_path, NEW)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert contents(tmp_path) == left


def test_a_write_that_the_system_cuts_short_leaves_nothing(tmp_path):
    script = "import sys, pmns.cli; sys.exit(pmns.cli.main())"
    options = ["compile", "--field", "7", "--repr", "mont", "--target", "x86-64", "-o", tmp_path / "a/b"]
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "File too large" in done.stderr and contents(tmp_path) == {}


@pytest.mark.parametrize(
    "stem", ["int", "a b", "3d", "λ'\"", "x\n#error injected\n", "??", "a\\", "x*", "*\\\n", "\udcff"]
)
def test_odd_names_leave_the_header_valid(tmp_path, stem):
    path = tmp_path / f"{stem}.txt"
    path.write_text(
        "inputs int, double, class, errno, __LINE__\noutputs int, NULL\nNULL = double*class\nint = errno"
    )
    built = compile_only(
        {"".join(c if c.isascii() and c.isalnum() else "_" for c in stem)}, [path], field=7, target="x86-64"
    )
    built.write(tmp_path)
    assert "in_int" in (tmp_path / f"{built.name}.h").read_text()
    for language in (["-xc", "-std=c99"], ["-xc++", "-std=c++11"]):
        flags = ["-Wall", "-Werror", "-pedantic", "-fsyntax-only", "-include", "errno.h"]
        subprocess.run(["cc", *language, *flags, f"{built.name}.h"], cwd=tmp_path, check=True)
