#!/usr/bin/env python3
"""Writes this directory's pages from the TableGen files. Run it after changing one."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INCLUDE = ROOT / "include"
SOURCES = sorted([*INCLUDE.rglob("*.td"), *(ROOT / "lib").rglob("*.td")], key=lambda path: path.parts[-2:])
NOTICE = "<!-- Written by docs/reference/generate.py. Edit the TableGen files instead. -->"


def find_tblgen() -> Path | None:
    found = shutil.which("mlir-tblgen-19") or shutil.which("mlir-tblgen")
    return Path(found).resolve() if found else None


def _tidy(text: str) -> str:
    """mlir-tblgen writes for MLIR's own site. This makes it plain Markdown."""
    sources = "".join(path.read_text() for path in SOURCES)

    def summary(match: re.Match[str]) -> str:
        # A summary gets a capital, which would turn the variable w into W.
        lower = match[1][0].lower() + match[1][1:]
        return lower if f'"{lower}"' in sources else match[1]

    text = re.sub(r"^(<!--.*|\[TOC\]|Effects: `MemoryEffects::Effect\{\}`)$", "", text, flags=re.M)
    text = re.sub(r"(?<!#)(#{2,4} .*)", r"\n\n\1\n", text)
    text = re.sub(r"^_(.+)_$", summary, text, flags=re.M)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +$", "", text, flags=re.M)).strip()


def pages(tblgen: Path) -> dict[str, str]:
    def run(source: Path, *flags: str) -> str:
        command = [str(tblgen), f"-I{INCLUDE}", f"-I{tblgen.parents[1] / 'include'}", *flags, str(source)]
        return _tidy(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)

    found, index = {}, ["# Reference", "", "| Page | Subject |", "|---|---|"]
    for source in (path for path in SOURCES if path.stem == path.parent.name):
        name = source.stem.lower()
        text = run(source, "-gen-dialect-doc", f"-dialect={name}")
        title, _, subject, rest = text.split("\n", 3)
        found[f"{name}.md"] = f"{title}\n\n{subject}.\n\n{rest.lstrip()}"
        index.append(f"| [`{name}`]({name}.md) | {subject} |")
    passes = (run(path, "-gen-pass-doc") for path in SOURCES if path.name == "Passes.td")
    found["passes.md"] = "\n\n".join(["# Passes", *passes])
    index.append("| [Passes](passes.md) | Each pass of [`pmns-opt`](../pmns-opt.md), with its options |")
    found["README.md"] = "\n".join(index)
    return {name: f"{NOTICE}\n\n{text}\n" for name, text in found.items()}


if __name__ == "__main__":
    written = pages(find_tblgen() or sys.exit("mlir-tblgen 19 is missing: Debian has it in mlir-19-tools"))
    for stale in HERE.glob("*.md"):
        if stale.name not in written:
            stale.unlink()
    for name, text in written.items():
        (HERE / name).write_text(text)
