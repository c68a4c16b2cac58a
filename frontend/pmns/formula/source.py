"""A formula file's text, and messages that point into it."""

import re
from bisect import bisect_right
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.textfile import printable, read_text

MAX_CHARACTERS = 1 << 20
NOWHERE = -1
"""The offset of something that came from the command line."""

_CONTEXT = 60


def blank(text: str) -> str:
    """Spaces in place of the text, on the same lines."""
    return re.sub(r"[^\n]", " ", text)


class Source:
    """The text as the user sees it. All stages refer to it by character offset."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_three_operand = path.suffix.lower() == ".op3"
        self.text = re.sub("[\v\f\x85\u2028\u2029]", "\n", read_text(path))
        if len(self.text) > MAX_CHARACTERS:
            raise self.error(
                NOWHERE, f"{len(self.text)} characters are over the limit of {MAX_CHARACTERS}", "Split it up."
            )
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def error(self, offset: int, cause: str, suggestion: str) -> InputError:
        """`file:line:column: cause`, the source line, a caret and the suggestion."""
        name = printable(str(self.path))
        if offset == NOWHERE:
            return InputError(f"{name}: {cause}\n{suggestion}")
        line, column = self.position(offset)
        before = self.text[offset - column + 1 : offset].lstrip()
        after = self.text[offset:].partition("\n")[0].rstrip()
        before = before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}"
        after = after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}..."
        excerpt = f"    {printable(before + after)}\n    {' ' * len(before)}^"
        return InputError(f"{name}:{line}:{column}: {cause}\n{excerpt}\n{suggestion}")
