"""Reduce a Python file with one function to its statements, keeping every offset.

Python's own parser says what is an import, a docstring or an annotation, and where each statement ends.
The arithmetic is left to the formula parser, so that `^` is a power as in Sage. Nothing is executed.
"""

import ast
import re
import warnings
from bisect import bisect_left
from itertools import accumulate

from pmns.formula.source import Source, blank

# A statement becomes one line, or a continuation that begins with `%` or `//` would be taken for a comment.
_LINE_BREAKS = re.compile(r"#.*|\\?\n")
_HEADER_MARKS = re.compile(r"->[ (]*\)?|(?<=[(,])\s*+[*/]\s*+(?:,|(?=\)))")
_FOREIGN = {
    ast.If: "Choose between values with `a if x == y else b`, which takes constant time.",
    ast.For: "Write the rounds out, or trace the function with pmns.trace.",
    ast.While: "Write the rounds out, or trace the function with pmns.trace.",
    ast.FunctionDef: "Keep one function per file.",
    **dict.fromkeys((ast.ClassDef, ast.Try, ast.With, ast.Raise), "A formula is assignments and a return."),
}


def strip(source: Source, text: str) -> str:
    """The text unchanged, unless it is Python that defines a function."""
    if not re.search(r"^[ \t]*def\b", text, re.MULTILINE):
        return text
    for prefix in ("", "if 1:\n"):  # The second reads a listing that is indented as a whole.
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(prefix + text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        if prefix and isinstance(body[0], ast.If):
            body = [*body[0].body, *body[1:]]
        return _File(source, text, prefix.count("\n")).strip(body)
    return text


class _File:
    def __init__(self, source: Source, text: str, added_lines: int) -> None:
        self._source = source
        self._characters = list(text)
        # `ast` counts in UTF-8 bytes from the start of a line.
        self._bytes_before = list(accumulate((len(character.encode()) for character in text), initial=0))
        self._line_starts = [0] * added_lines + [0, *(match.end() for match in re.finditer("\n", text))]

    def strip(self, body: list[ast.stmt]) -> str:
        function = next((node for node in body if isinstance(node, ast.FunctionDef)), None)
        for node in body:
            if node is function:
                self._function(function)
            elif function and _is_trial(node, function):
                self._erase(*self._span(node))
            else:
                self._statement(node)
        return "".join(self._characters)

    def _function(self, function: ast.FunctionDef) -> None:
        for decorator in function.decorator_list:
            cause = "a decorator may change what the function computes"
            raise self._source.error(self._span(decorator)[0], cause, "Remove it.")
        arguments = function.args
        for rest in filter(None, (arguments.vararg, arguments.kwarg)):
            cause = "a formula takes a fixed number of arguments"
            raise self._source.error(self._span(rest)[0], cause, "Name each of them.")
        for argument in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs):
            start, stop = self._span(argument)
            self._erase(start + len(argument.arg), stop)
        start, stop = self._span(function)[0], self._span(function.body[0])[0]
        if function.returns:
            self._erase(*self._span(function.returns))
        self._blank(_LINE_BREAKS, start, stop)
        self._blank(_HEADER_MARKS, start, stop)
        self._characters[stop - 1] = ";"  # The body may begin on the header's line.
        for node in function.body:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        start, stop = self._span(node)
        if advice := _FOREIGN.get(type(node)):
            word = re.split(r"\W", self._source.text[start : start + 8])[0]
            cause = "this is a second function" if word == "def" else f"a formula has no `{word}` statement"
            raise self._source.error(start, cause, advice)
        is_docstring = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
        if is_docstring or isinstance(node, ast.Import | ast.ImportFrom | ast.Assert | ast.Pass | ast.Global):
            self._erase(start, stop)
            return
        if isinstance(node, ast.AnnAssign) and node.value:
            target_end, annotation_end = self._span(node.target)[1], self._span(node.annotation)[1]
            self._erase(target_end, annotation_end)
        self._blank(_LINE_BREAKS, start, stop)

    def _blank(self, pattern: re.Pattern[str], start: int, stop: int) -> None:
        code = "".join(self._characters[start:stop])
        self._characters[start:stop] = pattern.sub(lambda match: " " * len(match[0]), code)

    def _erase(self, start: int, stop: int) -> None:
        self._characters[start:stop] = blank("".join(self._characters[start:stop]))

    def _span(self, node: ast.stmt | ast.expr | ast.arg) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, byte: int) -> int:
        return bisect_left(self._bytes_before, self._bytes_before[self._line_starts[line - 1]] + byte)


def _is_trial(node: ast.stmt, function: ast.FunctionDef) -> bool:
    """Whether a statement at the top level only tries the function out."""
    if isinstance(node, ast.If):
        return isinstance(node.test, ast.Compare) and getattr(node.test.left, "id", "") == "__name__"
    called = node.value.func if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
    return getattr(called, "id", "") in ("print", function.name)
