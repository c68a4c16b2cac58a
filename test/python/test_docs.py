"""Runs the snippets of README.md and docs/, and follows their links.

The fenced blocks of a page run in order, in a directory that holds a copy of examples/.

| Info string | The block |
|---|---|
| `sh` | runs under `bash -e`, with pmns on PATH |
| `python` | runs in the page's one namespace |
| `output` | must be the standard output of the last block that ran; `...` matches anything |
| with `file=NAME` | is written to that file, and not run |
| with `no-run` | is skipped, as is its `output` |
"""

import io
import os
import re
import runpy
import shutil
import subprocess
import sys
import textwrap
import types
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from pmns._mlir import ir
from pmns.ir.attributes import context
from pmns.ir.operations import walk

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OPTIONAL_PROGRAMS = ("cargo", "dot")
"""Where one is missing, a page is skipped from the first block that runs it."""
FENCE = re.compile(r"^ *(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<text>.*?)^ *(?P=fence) *$", re.M | re.S)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class Block(NamedTuple):
    line: int
    words: list[str]
    text: str


def blocks(markdown):
    return [
        Block(markdown.count("\n", 0, m.start()) + 1, m["info"].split(), textwrap.dedent(m["text"]))
        for m in FENCE.finditer(markdown)
    ]


def matches(expected, actual):
    """Trailing spaces do not count, and a line of only `...` also matches no line at all."""

    def tidy(text):
        return "".join(f"{line.rstrip()}\n" for line in text.strip("\n").splitlines())

    pieces = re.split(r"^ *\.\.\.\n|\.\.\.", tidy(expected), flags=re.M)
    # Each inner piece takes its first occurrence for good, which keeps the match linear.
    inner = "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces[1:-1])
    last = f".*{re.escape(pieces[-1])}" if len(pieces) > 1 else ""
    return re.fullmatch(re.escape(pieces[0]) + inner + last, tidy(actual), re.S) is not None


def run_shell(block, place):
    for program in OPTIONAL_PROGRAMS:
        if re.search(rf"(^|[|;&(])\s*{program}\s", block.text, re.M) and not shutil.which(program):
            pytest.skip(f"{place} needs {program}")
    command = ["bash", "-ec", block.text]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, f"{place} exits with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def run_python(block, page, namespace):
    code = compile("\n" * block.line + block.text, str(page), "exec")
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, namespace)
    return printed.getvalue()


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    directory = tmp_path / "work"
    shutil.copytree(ROOT / "examples", directory / "examples", ignore=shutil.ignore_patterns("target"))
    monkeypatch.chdir(directory)
    monkeypatch.syspath_prepend(directory)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setitem(sys.modules, "snippets", module := types.ModuleType("snippets"))

    def run(page):
        output, skipped = None, False
        for block in blocks(page.read_text()):
            place, language = f"{page.name}:{block.line}", "".join(block.words[:1])
            names = [word.removeprefix("file=") for word in block.words if word.startswith("file=")]
            if "no-run" in block.words:
                skipped = True
            elif names:
                Path(names[0]).parent.mkdir(parents=True, exist_ok=True)
                Path(names[0]).write_text(block.text)
            elif language == "sh":
                output, skipped = run_shell(block, place), False
            elif language == "python":
                output, skipped = run_python(block, page, vars(module)), False
            elif language == "output" and not skipped:
                assert output is not None, f"{place} is the output of nothing"
                assert matches(block.text, output), (
                    f"{place} shows:\n{block.text}but the output is:\n{output}"
                )

    return run


def anchors(page):
    """As GitHub makes them from headings."""
    found = set()
    for heading in re.findall(r"^#+ +(.*?) *$", FENCE.sub("", page.read_text()), re.M):
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        numbered = (f"{slug}-{count}" for count in range(1, len(found) + 1))
        found.add(next(name for name in (slug, *numbered) if name not in found))
    return found


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    broken = []
    for link in re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", prose):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(link)
    return broken


@every_page
def test_snippets_run(page, run_page):
    run_page(page)


@every_page
def test_links_resolve(page):
    assert broken_links(page) == []


DIALECTS = [
    page for page in PAGES if page.parent.name == "reference" and page.stem not in ("README", "passes")
]


@pytest.mark.parametrize("page", DIALECTS, ids=lambda page: page.stem)
def test_each_op_has_an_example_that_parses(page):
    introduction, *sections = re.split(r"^### ", page.read_text(), flags=re.M)
    ops = {found[1]: text for text in sections if (found := re.match(r"`([\w.]+)` \(", text))}
    assert ops
    for name, text in {None: introduction, **ops}.items():
        examples = [block.text for block in blocks(text) if block.words == ["mlir"]]
        modules = [ir.Module.parse(example, context()) for example in examples]
        used = {op.name for module in modules for op in walk(module.operation)}
        assert name is None or name in used, f"{name} has no example"


def test_the_reference_is_up_to_date():
    directory = ROOT / "docs/reference"
    generator = runpy.run_path(str(directory / "generate.py"))
    tblgen = generator["find_tblgen"]() or pytest.skip("needs mlir-tblgen")
    written = {page.name: page.read_text() for page in directory.glob("*.md")}
    assert written == generator["pages"](tblgen), "run docs/reference/generate.py"


@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [
        ("```sh\nfalse\ntrue\n```\n", "page.md:1 exits with 1"),
        ("```sh\necho a b\n```\n```output\na\n```\n", "page.md:4 shows"),
        ("```sh\necho a b\n```\n```output\n...a\n```\n", "page.md:4 shows"),
        ("```python\nx = 2\n```\n```python\nprint(x)\n```\n```output\n3\n```\n", "the output is:\n *2"),
        ("1. Item\n   ```text file=d/x\n   hi\n   ```\n```sh\ncat d/x\nexit 3\n```\n", "with 3:\n *hi"),
        ("```sh no-run\nfalse\n```\n```output\nx\n```\n```sh\nexit 4\n```\n", "page.md:7 exits with 4"),
        ("```output\n```\n", "the output of nothing"),
    ],
)
def test_a_wrong_page_fails(markdown, complaint, run_page, tmp_path):
    (page := tmp_path / "page.md").write_text(markdown)
    with pytest.raises(AssertionError, match=complaint):
        run_page(page)


def test_a_broken_link_is_found(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "# The `x` flag\n[a](#the-x-flag) [b](page.md#y) [c](gone.md) [d](https://example.org) `e[0](f)`\n"
    )
    assert broken_links(page) == ["page.md#y", "gone.md"]
