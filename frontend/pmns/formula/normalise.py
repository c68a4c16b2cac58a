"""Blank out all but the statements. Every character keeps its offset, so messages point at the original."""

import re
from typing import NamedTuple

from pmns.base.textfile import plain
from pmns.formula import latex, procedures, python
from pmns.formula.source import Source, blank

_FENCE = re.compile(r"^[ \t]*(?:```|~~~)\w*[ \t]*$", re.MULTILINE)
# Prose is recognised by its opening words, never by failing to parse: a damaged assignment must not vanish.
_PROSE = r"""
    (?: (?P<citation> [Ss]ource\b ) | Cost: | Explicit\ formulas\b | (?:Strongly\ )?[Uu]nified\b
      | The\ ["“][^"”\n]*["”] )
    (?! [ \t]* (?: :?= | [-+*/^(),←] | <- ) )
"""
_SKIPPED = re.compile(
    rf"""
      \#.*
    | ^[ \t]* (?: // (?![ \t]*[0-9]+[ \t]*$) | % ) .*   # a lone `// 2` continues a Python expression
    | (?<=;) [ \t]* //.*
    | /\* (?s:.*?) \*/ | "{{3}} (?s:.*?) "{{3}} | ^[ \t]* '{{3}} (?s:.*?) '{{3}}
    | (?P<unclosed> /\* | "{{3}} | ^[ \t]* '{{3}} )
    | (?<!\\\n) ^[ \t]* (?:[-*•◦][ \t]*)?
        (?: (?P<prose> {_PROSE} .* ) | (?P<assumptions> Assumptions?: [^#\n]* ) )
    """,
    re.MULTILINE | re.VERBOSE,
)
# The database's citations mention `Z1=1`; any other equals sign in prose may be a joined line.
_ASSIGNMENT_IN_PROSE = re.compile(r"\bZ[12] ?= ?1\b|(=|←|<-)")
# Where statements begin with a keyword or a sentence, a citation may quote any equation.
_STATEMENT_IN_CITATION = re.compile(r"\bZ[12] ?= ?1\b|(?:\bcompute|\bassume|[.:])[ \t]+\w+[ \t]*(=)")
_DATABASE_FORM = re.compile(r"^[ \t]*+(?:compute[ \t]+\w|[-*•◦]?[ \t]*Explicit formulas:)", re.MULTILINE)


class Text(NamedTuple):
    statements: str
    is_latex: bool


def normalise(source: Source) -> Text:
    text = python.strip(source, _FENCE.sub(lambda fence: blank(fence[0]), plain(source.text)))
    in_citation = _STATEMENT_IN_CITATION if _DATABASE_FORM.search(text) else _ASSIGNMENT_IN_PROSE

    def rewrite(match: re.Match[str]) -> str:
        if match["unclosed"]:
            raise source.error(match.start(), "this comment is never closed", "Close it, or use # comments.")
        if match["assumptions"]:
            label, _, equations = match[0].partition(":")
            return "assume".rjust(len(label)) + " " + re.sub(r"\band\b", ",  ", equations)
        for sign in (in_citation if match["citation"] else _ASSIGNMENT_IN_PROSE).finditer(
            match["prose"] or ""
        ):
            if sign[1]:
                raise procedures.joined_line(source, match.start("prose") + sign.start(1))
        return blank(match[0])

    text = _SKIPPED.sub(rewrite, text)
    is_latex = latex.is_used(text)
    return Text(procedures.strip(source, latex.strip(text) if is_latex else text), is_latex)
