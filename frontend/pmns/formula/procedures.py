"""Blank out the English around the steps of a procedure, as in RFC 9380, keeping every offset."""

import re

from pmns.base.errors import InputError
from pmns.formula.source import Source, blank

_HEADING = re.compile(
    r"""
      ^[ \t]* (?: Steps | Constants | Procedure | Operations ) : [ \t]*$
    | ^[ \t]* Parameters: [ \t]*
        (?: \n (?P<indent>[ \t]*) [-*•][ ] .* (?: \n (?P=indent) [ ]{2} [^=\n]+ $ )* )+
    | ^[ \t]* (?: Algorithm [ ]+ [0-9]+ \b | (?: Require | Ensure ) : (?!=) ) .*
    """,
    re.MULTILINE | re.VERBOSE,
)
_ARGUMENTS = re.compile(
    r"^(?P<indent>[ \t]*)(?:in|out)puts?[ \t]*:(?!=)(?P<rest>.*)", re.MULTILINE | re.IGNORECASE
)
_ENGLISH = re.compile(
    r"""
      \b (?: an | and | elements? | if | in | is | of | on
        | otherwise | points? | such | the | where | with ) [ ]
    | (?: ^ | [,)] ) [ ]* \b [Aa] [ ] [a-z]{3}
    | ∈ | \\in\b | = | , [ ]* where$ | , [ ]* [a-z]+ [ ] [a-z]{3} [^,]* \.$
    """,
    re.VERBOSE,
)
# The names at the front of a description: `u, an element`, `x, y in F`, `(x, y) such that`.
_LIST = re.compile(
    r"""
    [ \t$]* (?: \( [^()=]* \)
        | [\w\\{}'′]++ (?: [ $]* (?: ,?[ ]*\band\b | , ) [ $]* [\w\\{}'′]++ )*? )
    (?= [ $]* (?:
          , [ ]* (?: an? | the | its | two | [a-z]{4,} ) [ ] (?! (?:and|in|on|such)\b | \\in\b ) \w
        | ,? [ ]* (?: ∈ | \\in\b | \b (?:in|on|such|where|with) \b )
        | \.? $ ) )
    (?! .* \band [ ] \w+ , )   # `u, an element of F, and v, another` goes on with the list
    """,
    re.VERBOSE,
)
_NEW_SENTENCE = re.compile(r"[.;][ \t]+\w+[ \t]*(=|←|<-)")


def strip(source: Source, text: str) -> str:
    """Removes headings, and cuts `Input: u, an element of F.` down to its list of names."""

    def heading(match: re.Match[str]) -> str:
        _check_not_joined(source, match[0], match.start())
        return blank(match[0])

    text = _HEADING.sub(heading, text)
    pieces, done = [], 0
    for match in _ARGUMENTS.finditer(text):
        if match.start() >= done and _ENGLISH.search(match["rest"].partition(";")[0].rstrip()):
            start, stop = match.start("rest"), _end_of_sentence(text, match)
            _check_not_joined(source, text[start:stop], start)
            # A list that is not at the front, as in `a point P = (X : Y : Z)`, is left to be inferred.
            listed = _LIST.match(match["rest"].rstrip())
            kept = text[match.start() : start] + _with_commas(listed[0]) if listed else ""
            pieces += [text[done : match.start()], kept, blank(text[match.start() + len(kept) : stop])]
            done = stop
    return "".join([*pieces, text[done:]])


def joined_line(source: Source, offset: int) -> InputError:
    advice = "Move the assignment to its own line, or begin the line with #."
    return source.error(offset, "this line of prose may hold an assignment", advice)


def _with_commas(names: str) -> str:
    return re.sub(r"(?:,[ ]*)?\band\b", lambda word: ",".ljust(len(word[0])), names)


def _end_of_sentence(text: str, match: re.Match[str]) -> int:
    """A description runs on over deeper lines until its full stop, but never over a line of arithmetic."""
    stop, line = match.end(), match[0]
    deeper = re.compile(rf"\n{match['indent']}[ \t]+(?=\S)(?![0-9]+[.:)]|(?i:return|(?:in|out)puts?)\b).*")
    while not line.rstrip().endswith(".") and (found := deeper.match(text, stop)):
        line = found[0]
        if re.search("=|←|<-|\\\\", line) and not re.search(r"\b(?:is|in|otherwise|such|the|where)\b", line):
            break
        stop = found.end()
    return stop


def _check_not_joined(source: Source, prose: str, offset: int) -> None:
    if sign := _NEW_SENTENCE.search(prose):
        raise joined_line(source, offset + sign.start(1))
