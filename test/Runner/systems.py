"""Repeats the functions of a lit test for each of its number systems, as input for --split-input-file.

A line `// SYSTEM: why` begins the aliases of one system, and `// FUNCTIONS` begins what all systems share.
A system leaves out each function that needs an alias which only other systems define. Lines keep their
numbers within each piece.

In an alias of a bound, a hexadecimal entry claims to be the largest that `verify-bounds` accepts.
With --past, each such entry in turn grows by one, and each function that states the bound expects an error.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ALIAS = re.compile(r"[#!]\w+\b(?![.<])")
DEFINITION = re.compile(r"^([#!]\w+) = .*(?:\n +.*)*", re.MULTILINE)
FUNCTION = re.compile(r"^func\.func.*?^}", re.MULTILINE | re.DOTALL)
LIMIT = re.compile(r"0x[0-9a-f]+")


def blank(text: str) -> str:
    return "\n" * text.count("\n")


def past_limits(aliases: str, functions: list[str]) -> Iterator[str]:
    for definition in DEFINITION.finditer(aliases):
        if "#modarith<ints" not in definition[0]:
            continue
        for limit in LIMIT.finditer(aliases, *definition.span()):
            raised = f"{aliases[: limit.start()]}{int(limit[0], 16) + 1}{aliases[limit.end() :]}"
            users = [each for each in functions if definition[1] in ALIAS.findall(each)]
            if not users:
                sys.exit(f"no function states {definition[0]}")
            # The op that meets the limit is a function's first.
            yield from (
                raised + each.replace("{\n", "{\n// expected-error @below {{may overflow}}\n", 1)
                for each in users
            )


def pieces(text: str, only: str, past: bool) -> Iterator[str]:
    head, shared = re.split(r"^(?=// FUNCTIONS)", text, flags=re.MULTILINE)
    systems = re.split(r"^(?=// SYSTEM:)", head, flags=re.MULTILINE)[1:]
    everywhere = {name for system in systems for name in DEFINITION.findall(system)}
    common = shared[: shared.index("\nfunc.func") + 1]
    for system in filter(re.compile(only).search, systems):
        missing = everywhere - set(DEFINITION.findall(system))
        kept = [each for each in FUNCTION.findall(shared) if missing.isdisjoint(ALIAS.findall(each))]
        if past:
            yield from past_limits(system + common, kept)
        else:
            start = head.index(system)
            body = FUNCTION.sub(
                lambda each, kept=kept: each[0] if each[0] in kept else blank(each[0]), shared
            )
            yield blank(head[:start]) + system + blank(head[start + len(system) :]) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("only", nargs="?", default="", help="a pattern that a system's lines must contain")
    parser.add_argument("--past", action="store_true", help="go one past each limit")
    options = parser.parse_args()
    found = list(pieces(options.file.read_text(), options.only, options.past))
    if not found:
        sys.exit("no system matches")
    print("\n// -----".join(found))


if __name__ == "__main__":
    main()
