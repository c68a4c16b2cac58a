"""Writes out a lit test whose functions come in many sizes, or have attributes too long to list.

| In the test | Means |
|---|---|
| `${expression}` | The value of a Python expression |
| `// LET name = expression` | A name for the lines below it, up to the end of a repeated part |
| `// FOR names IN expression` | All up to the next `FOR` is repeated, its functions and aliases numbered |
| `... // EACH name IN expression` | This line is repeated |

A comment that is indented by three spaces continues the one before it. Expressions may use the functions
below, `random`, which is seeded, and any `name=expression` that follows the file on the command line.
"""

import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

DEFINED = re.compile(r"^(?:(!\w+) = |func\.func (?:private )?(@\w+))", re.MULTILINE)


def words(value: int, count: int = 0, radix: int = 64) -> list[int]:
    """Lowest first. With no count, as many as the value takes."""
    return [value >> radix * k & (1 << radix) - 1 for k in range(count or -(-value.bit_length() // radix))]


def names(stem: str, count: int, suffix: str = "") -> str:
    """As `%a0, %a1`."""
    return ", ".join(f"{stem}{k}{suffix}" for k in range(count))


def repeat(text: str, count: int) -> str:
    return ", ".join([text] * count)


def matrix(height: int, width: int, entry: Callable[[int, int], float]) -> list[list[float]]:
    return [[entry(i, j) for j in range(width)] for i in range(height)]


def inside(index: int, size: int) -> int:
    """An entry of a pattern, which is -1 outside the array."""
    return index if 0 <= index < size else -1


def scopes(head: str, scope: dict) -> list[dict]:
    """One for each value in `names IN expression`."""
    listed, expression = head.split(" IN ", 1)
    keys = listed.split(", ")
    rows = eval(expression, dict(scope))
    return [scope | dict(zip(keys, row if len(keys) > 1 else [row], strict=True)) for row in rows]


def expand(text: str, scope: dict) -> str:
    lines = []
    for line in text.splitlines():
        code, _, comment = line.partition("//")
        if comment.startswith(" LET "):
            name, expression = comment.removeprefix(" LET ").split(" = ", 1)
            scope[name] = eval(expression, scope)
        elif code:
            each = scopes(comment.removeprefix(" EACH "), scope) if comment.startswith(" EACH ") else [scope]
            lines += [re.sub(r"\$\{(.*?)\}", lambda m, s=s: str(eval(m[1], s)), code) for s in each]
    return "\n".join(lines) + "\n"


def numbered(text: str, number: int) -> str:
    defined = {alias or function for alias, function in DEFINED.findall(text)}
    return re.sub(r"[!@][\w.]+", lambda m: f"{m[0]}_{number}" if m[0] in defined else m[0], text)


def main(path: str, *settings: str) -> None:
    scope = {each.__name__: each for each in (words, names, repeat, matrix, inside)} | {
        "random": random.Random(0)
    }
    scope |= {name: eval(value) for name, value in (setting.split("=", 1) for setting in settings)}
    start, *blocks = re.split(
        r"^// FOR ", re.sub(r"\n//   +", " ", Path(path).read_text()), flags=re.MULTILINE
    )
    pieces = [expand(start, scope)]
    for block in blocks:
        head, body = block.split("\n", 1)
        for each in scopes(head, scope):
            pieces.append(numbered(expand(body, each), len(pieces)))
    print(*pieces, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
