"""A position in a formula's tokens."""

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.formula.source import Source
from pmns.formula.tokens import Token


class Cursor:
    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self.source = source
        self._tokens = tokens
        self._index = 0

    def peek(self, ahead: int = 0) -> Token:
        try:
            return self._tokens[self._index + ahead]
        except IndexError:
            return self._tokens[-1]

    def advance(self) -> Token:
        token = self.peek()
        self._index += 1
        return token

    def take(self, *kinds: str) -> Token | None:
        return self.advance() if self.peek().kind in kinds else None

    def expect(self, kind: str, what: str, suggestion: str) -> Token:
        if self.peek().kind != kind:
            raise self.unexpected(what, suggestion)
        return self.advance()

    def unexpected(self, what: str, suggestion: str) -> InputError:
        token = self.peek()
        found = "the end of the statement" if token.kind in ("end", "eof") else quote(token.text)
        return self.source.error(token.offset, f"expected {what}, found {found}", suggestion)

    def looks_at(self, *kinds: str) -> bool:
        return all(self.peek(ahead).kind == kind for ahead, kind in enumerate(kinds))

    def at_tuple(self) -> bool:
        """Whether a bracket opens here that holds a list, as in `(x, y)` or `(X : Y : Z)`."""
        depth, ahead = int(self.peek().kind in ("(", "{")), 1
        while depth:  # Brackets are balanced.
            kind = self.peek(ahead).kind
            if depth == 1 and kind in (",", ":"):
                return True
            depth, ahead = depth + (kind in ("(", "{")) - (kind in (")", "}")), ahead + 1
        return False
