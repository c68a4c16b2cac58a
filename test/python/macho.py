"""Links a Mach-O object as for a Mac, and wraps the linked image in an ELF object, which can run here."""

import re

from harness import run

ARCHITECTURES = {"x86_64": "x86_64", "aarch64": "arm64"}


def link(directory, architecture, *arguments):
    """The path of a library, which may need nothing from the system."""
    flags = "-arch", ARCHITECTURES[architecture], "-platform_version", "macos", "11.0", "11.0"
    run("ld64.lld-19", *flags, "-dylib", "-fatal_warnings", *arguments, "-o", directory / "k.dylib")
    return directory / "k.dylib"


def as_elf(directory, architecture, code):
    """The library's segments, laid out as macOS would map them, with a symbol for each export."""
    (directory / "mac.o").write_bytes(code)
    library = link(directory, architecture, "-dead_strip", directory / "mac.o")
    fixups = run("llvm-objdump-19", "--macho", "--rebase", "--bind", "--lazy-bind", library)
    assert "0x" not in fixups, "the loader would have to change the image"
    segment = r"vmaddr (\w+)\s+vmsize (\w+)\s+fileoff (\d+)\s+filesize (\d+)"
    lines = ['.section .image, "awx"', ".balign 4096", "mapped:"]
    for address, size, start, length in re.findall(segment, run("llvm-objdump-19", "--macho", "-p", library)):
        lines += [f".org {address}", *[f'.incbin "{library}", {start}, {length}'] * (length != "0")]
        lines.append(f".org {address} + {size}")
    for address, _, name in map(str.split, run("llvm-nm-19", "--extern-only", library).splitlines()):
        lines += [f".globl {name[1:]}", f".set {name[1:]}, mapped + 0x{address}"]
    command = "llvm-mc-19", f"-triple={architecture}-linux-gnu", "-filetype=obj", "-o", directory / "elf.o"
    run(*command, input="\n".join([*lines, ""]))
    return (directory / "elf.o").read_bytes()
