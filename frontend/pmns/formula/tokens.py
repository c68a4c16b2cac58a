"""Split a formula into tokens, giving each Python, Magma, LaTeX and Unicode spelling one form."""

import re

from pmns.base.errors import InputError
from pmns.base.postfix import Token
from pmns.base.textfile import quote
from pmns.formula import names
from pmns.formula.source import Source

MAX_TOKENS = 200_000
MAX_NAME_LENGTH = 64

UPDATES = ("+=", "-=", "*=", "/=", "%=", "**=")
ENDS_VALUE = ("name", "number", ")", "}", "]")


_SYNONYMS = {
    spelling: kind
    for kind, spellings in {
        "=": r":= ← ⟵ ≔ ≡ <- \gets \leftarrow \longleftarrow \coloneqq \equiv",
        "*": r"\cdot \times \ast",
        "/": r"\div",
        "^": "**",
        "%": r"mod \mod \bmod \pmod",
        "!=": r"≠ \ne \neq",
        "(": r"\{ \left[",
        ")": r"\} \right]",
        "frac": r"\frac \dfrac \tfrac \cfrac",
        "over": r"\over",
        "end": r"; \[ \]",
    }.items()
    for spelling in spellings.split()
}
_OPERATORS = {*"+-*/^%=(){}[],:.", "//", "<<", ">>", "==", "!=", *UPDATES}
_TOKEN = rf"""
      \\left\[ | \\right\]
    | (?P<space> [ \t$]+ | \\[ \t]*\n | \\[,;:!\ ()] | \\(?:left|right)\.
        | \\(?:left|right|[bB]igg?[lr]?|q?quad|nonumber)(?![A-Za-z]) )
    | (?P<newline> \n | \\\\ | \\(?:begin|end)\{{[A-Za-z]+\*?\}} | \.(?=[ \t$]*(?:\n|\Z|\\\\)) )
    | (?P<prime> {names.PRIMES} | \^\\prime | \^\{{(?:[ ]*\\prime)+[ ]*\}}? )
    | (?P<name> {names.NAME} )
    | (?P<float> [0-9]+(?:\.[0-9]+|[eE][-+]?[0-9]+) )
    | (?P<number> 0[A-Za-z][A-Za-z0-9_]* | [0-9](?:_?[0-9])* )
    | (?P<superscript> {names.raised_or_lowered("<super>")} )
    | (?P<fraction> \\[dt]?frac[ ]*[0-9][ ]*[0-9] )
    | \\[A-Za-z]+ | \\. | \*\*=? | // | << | >> | <- | [-+*/:%=!]= | .
    """
"""Left for `re` to compile on first use, for that is slow, and many commands read no formula."""
_GAP = re.compile(r"[ $]{2}|\t|quad")
NO_SQUARE_ROOT = "A formula has no square root. Write it as a power, or give its value with --const."
_ADVICE = {
    **dict.fromkeys("[]", "Group with parentheses; there are no arrays."),
    **dict.fromkeys("<>≤≥", "Field elements have no order; compare them with == or !=."),
    **dict.fromkeys(("\\sqrt", "√"), NO_SQUARE_ROOT),
    "\x1b": "It begins a terminal's colour code. Save the text without colours.",
    ".": "Write * for a product; there are no methods or decimal fractions.",
}


def scan(source: Source, text: str) -> list[Token]:
    """The tokens of the normalised text, still with each `newline` and `prime`, closed by `end`."""
    tokens, counted, apart = [], 0, False
    for match in re.finditer(_TOKEN, text, re.VERBOSE):
        if match.lastgroup == "space":
            apart = apart or bool(_GAP.search(match[0]))
            continue
        for token in _convert(source, match):
            tokens.append(token._replace(apart=True) if apart else token)
            counted, apart = counted + (token.kind != "newline"), False
        if counted > MAX_TOKENS:
            raise source.error(
                match.start(), f"the file is over the limit of {MAX_TOKENS} tokens", "Split it."
            )
    return [*tokens, Token("end", "", len(text.rstrip()))]


def name(source: Source, spelling: str, offset: int, apart: bool = False) -> Token:
    text = names.identifier(spelling)
    if len(text) > MAX_NAME_LENGTH:
        raise source.error(
            offset, f"this name is over the limit of {MAX_NAME_LENGTH} characters", "Shorten it."
        )
    if not (text.isascii() and text.isidentifier()) and not text.isdigit():  # `scripts` joins a lone `₁`.
        raise unreadable_subscript(source, spelling, offset)
    return Token("name", text, offset, spelling, apart)


def unreadable_subscript(source: Source, spelling: str, offset: int) -> InputError:
    advice = "A subscript holds letters, digits, commas, + and -."
    return source.error(offset, f"cannot read the subscript of {quote(spelling)}", advice)


def meaningless(source: Source, spelling: str, offset: int) -> InputError:
    code = "" if spelling.isascii() and spelling.isprintable() else f" (U+{ord(spelling[-1]):04X})"
    advice = _ADVICE.get(spelling, "The operators are + - * / and ^; a comment begins with #.")
    return source.error(offset, f"{quote(spelling)}{code} has no meaning in a formula", advice)


def _implied(source: Source, offset: int, *words: str) -> list[Token]:
    return [
        name(source, word, offset)
        if word.isalpha()
        else Token("number" if word.isdigit() else word, word, offset)
        for word in words
    ]


def _convert(source: Source, match: re.Match[str]) -> list[Token]:
    kind, spelling, offset = match.lastgroup, match[0], match.start()
    if kind == "name":
        token = name(source, spelling, offset)
        return [token._replace(kind="%") if token.text == "mod" else token]
    if kind == "prime":
        prime = Token(kind, "'" * spelling.count("\\prime") or spelling, offset)
        goes_on = spelling.count("{") > spelling.count("}")  # x^{\prime 2}
        return [prime, *_implied(source, offset, "^", "{")] if goes_on else [prime]
    if kind == "superscript":
        return _implied(source, offset, "^", "{", *re.findall("[0-9]+|.", names.on_the_line(spelling)), "}")
    if kind == "fraction":
        numerator, denominator = re.findall("[0-9]", spelling)
        return _implied(source, offset, "(", numerator, "/", denominator, ")")
    if kind == "float":
        cause = f"{quote(spelling)} is not an integer"
        raise source.error(offset, cause, "Write a fraction such as 3/2, or a product with *.")
    if kind or spelling in _SYNONYMS or spelling in _OPERATORS:
        return [Token(kind or _SYNONYMS.get(spelling, spelling), spelling, offset)]
    raise meaningless(source, spelling, offset)
