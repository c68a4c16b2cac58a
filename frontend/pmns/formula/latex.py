"""Blank out the LaTeX that only arranges a formula on the page, keeping every offset."""

import re

from pmns.formula.source import blank

_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTION = r"(?:\[[^\]\n]{0,80}\])?"
_MARKUP = re.compile(
    rf"""
      \\(?:label|tag|caption|Comment|COMMENT|tcp|tcc|[hv]space|[hv]?phantom|intertext|documentclass|usepackage
        |Kw(?:In|Out|Data|Result)) \*? {_OPTION} {_ARGUMENT}
    | \\(?:Require|REQUIRE|Ensure|ENSURE)\b (?: (?!\\(?:State|STATE)\b) . )*
    | \\(?:notag|displaystyle|textstyle|hfill|hline|centering|item|End(?:Function|Procedure))(?![A-Za-z])
    | \{{\}} | ~
    | (?P<row> \\\\ \*? (?: \[ -?[0-9.]+[a-z]{{2}} \] )? | \\(?:State|STATE)x?\b
        | \\begin\{{(?:array|tabular|align(?:ed)?at\*?|IEEEeqnarray\*?|multicols)\}} {_OPTION} {_ARGUMENT}
        | \\begin\{{[a-z]+\*?\}} \[ [A-Za-z0-9!]+ \] )
    | \\(?:Function|Procedure) \{{ [^{{}}]* \}} (?P<parameters> {_ARGUMENT} )
    | \\(?P<return> Return|RETURN|KwRet ) (?![A-Za-z])
    | \\text(?:bf|it|sc) \{{ (?P<heading> [A-Za-z]+: ) [ ]* \}}
    """,
    re.VERBOSE,
)
_PERCENT = re.compile(r"%(?:[ \t]*(?P<word>\w+)[ \t]*(?:(?P<operator>[-+*/)}\\$;,])|$))?")


def is_used(text: str) -> bool:
    return bool(re.search(r"\\[A-Za-z\\(\[]|\$|[_^]\{", text))


def strip(text: str) -> str:
    # `&` sets columns, and so counts as a wide gap. Outside LaTeX, `x &= y` is a bitwise and.
    return _MARKUP.sub(_rewrite, _without_comments(text)).replace("&", "\t")


def _without_comments(text: str) -> str:
    """A `%` begins a comment, unless what follows could be a modulus."""
    moduli = {"p", *re.findall(r"\b(\w++)[ \t&]*:?=", text)}

    def cut(line: str) -> str:
        for match in _PERCENT.finditer(line):
            word = match["word"] or ""
            if not (match["operator"] or word in moduli or word.isdigit()):
                return line[: match.start()].ljust(len(line))
        return line

    return "\n".join(map(cut, text.split("\n")))


def _rewrite(match: re.Match[str]) -> str:
    width = len(match[0])
    if match["row"]:
        return "\\\\" + blank(match[0][2:])
    if match["parameters"]:
        return f"def f({match['parameters'][1:-1]})".rjust(width)
    if match["return"]:
        return "return".ljust(width)
    if match["heading"]:
        return match["heading"].ljust(width)
    return blank(match[0])
