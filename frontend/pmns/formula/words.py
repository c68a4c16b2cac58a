"""Decide what each word is: a variable, a function, a keyword, or a product such as `2Y_1Z_1`."""

import re
from collections.abc import Callable, Iterator, Set
from itertools import accumulate, groupby, pairwise

from pmns.base.postfix import Token
from pmns.base.textfile import quote
from pmns.formula import conventions, names
from pmns.formula.source import Source

FUNCTIONS = {
    "pow": "pow",
    **dict.fromkeys(("inv0", "inv", "inverse", "invert", "modinv", "inverse_mod", "mod_inverse"), "inv"),
    **dict.fromkeys(("sqr", "square"), "square"),
    **dict.fromkeys(("CMOV", "cmov"), "cmov"),
    "is_square": "is_square",
}
_KEYWORDS = ("and", "or", "not", "if", "else", "AND", "OR", "NOT")
# Typed as `Y_1`, `Y₁`, `Y_n` or `y_P`. In `x1n` or `Y1Z1` a digit is no sign that a name ends.
_INDEXED = re.compile(r"_\{?[0-9]|[₀-₉]|[XYZT]_[a-z]|[xyzt]_[A-Z]")


def declared(tokens: list[Token], outside: Set[str]) -> set[str]:
    """The names that are assigned or listed, in the file or `outside` it. Each of them is one variable."""
    found = {*outside, *(name.text for name, sign in pairwise(tokens) if sign.kind == "=")}
    for _, group in groupby(tokens, lambda token: token.kind == "end"):
        statement = list(group)
        first = statement[0].text.lower()
        if first not in ("assume", "return"):
            for token in statement:
                if token.kind.endswith("=") and first != "def":
                    break
                found.add(token.text)
    return found


def resolve(
    source: Source, tokens: list[Token], outside: Set[str], is_latex: bool, choices: list[str]
) -> list[Token]:
    """The tokens, in which every `name` is one variable or the keyword that begins a statement."""
    variables = declared(tokens, outside)
    uncalled = {token.text for token, after in pairwise(tokens) if after.kind != "("}
    alone = {
        token.text for token in tokens if token.kind == "name" and re.fullmatch(names.ATOM, token.spelling)
    }
    splitter = _Splitter(source, variables | alone, is_latex, choices)
    resolved = []
    for before, token, after in zip([tokens[-1], *tokens], tokens, [*tokens[1:], tokens[-1]], strict=False):
        is_free = token.kind == "name" and before.kind not in ("end", "eof") and token.text not in variables
        is_call = token.kind == "name" and token.text in FUNCTIONS and after.kind == "("
        if is_call and (token.text == "pow" or (is_free and token.text not in uncalled)):
            resolved.append(token._replace(kind="function"))
        elif is_free and token.text in _KEYWORDS:
            resolved.append(token._replace(kind=token.text.lower()))
        elif is_free and re.match(names.TEXT_FONT, token.spelling):
            advice = "Remove it; if it is an input, list it on an `inputs` line."
            raise source.error(token.offset, f"{quote(token.text)} is set as text, and has no value", advice)
        else:
            resolved += splitter.factors(token) if is_free else [token]
    return _respell(resolved, outside)


class _Splitter:
    def __init__(self, source: Source, known: Set[str], is_latex: bool, choices: list[str]) -> None:
        self._source = source
        self._known = known
        self._is_latex = is_latex
        self._choices = choices
        self._splits: dict[str, list[str]] = {}

    def factors(self, token: Token) -> Iterator[Token]:
        """The factors of a word that nothing defines; the word itself if it is not typeset as a product."""
        if token.spelling not in self._splits:
            self._splits[token.spelling] = parts = self._split(token)
            if len(parts) > 1:
                self._choices.append(f"Read {token.spelling} as {'*'.join(parts)}.")
        parts = self._splits[token.spelling]
        for part, offset in zip(parts, accumulate(map(len, parts), initial=token.offset), strict=False):
            yield Token("name", names.identifier(part), min(offset, len(self._source.text) - 1), part)

    def _split(self, token: Token) -> list[str]:
        word = token.spelling
        atoms = [match[0] for match in re.finditer(names.ATOM, word)]
        is_typeset = self._is_latex or _INDEXED.search(word) or not (word.isascii() and word.isidentifier())
        if not is_typeset or "".join(atoms) != word or len(atoms) == 1:
            return [word]
        ways = self._ways(atoms, self._is_evident)
        if len(ways) > 1:
            first, second = ("*".join(way) for way in ways)
            cause = f"it is ambiguous whether {quote(word)} is {quote(first)} or {quote(second)}"
            raise self._source.error(token.offset, cause, "Write * between the factors.")
        indexed = [bool(_INDEXED.search(atom)) for atom in atoms]
        if ways:
            return ways[0]
        return atoms if all(indexed) or (self._is_latex and any(indexed[:-1])) else [word]

    def _is_evident(self, atoms: list[str]) -> bool:
        """Whether these atoms are one factor. Outside LaTeX, `bar_1` is a name, whatever a and b are."""
        spelling = "".join(atoms)
        name = names.identifier(spelling)
        if name in self._known or names.without_underscore(name) in self._known:
            return True
        is_marked = len(atoms) == 1 and not (spelling.isascii() and spelling.isalnum())
        return is_marked and (self._is_latex or conventions.coordinate(name) is not None)

    @staticmethod
    def _ways(atoms: list[str], is_factor: Callable[[list[str]], bool]) -> list[list[str]]:
        """Up to two ways to group the atoms into factors."""
        prefixes: list[list[list[str]]] = [[[]]]
        for stop in range(1, len(atoms) + 1):
            starts = (start for start in range(stop) if prefixes[start] and is_factor(atoms[start:stop]))
            prefixes.append([[*way, "".join(atoms[i:stop])] for i in starts for way in prefixes[i]][:2])
        return prefixes[-1]


def _respell(tokens: list[Token], outside: Set[str]) -> list[Token]:
    """Renames `X_1` to `X1` if that is how it is known `outside` and the file has no `X1` of its own."""
    used = {token.text for token in tokens if token.kind == "name"}
    renamed = {}
    for name in used - outside:
        if (joined := names.without_underscore(name)) in outside and joined not in used:
            renamed[name] = joined
    return [token._replace(text=renamed[token.text]) if token.text in renamed else token for token in tokens]
