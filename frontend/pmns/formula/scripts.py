"""Join subscripts and primes to their name, on whichever side of a power they stand: `X^2_1` is `X_1^2`."""

import re
from collections import deque
from collections.abc import Set
from itertools import pairwise

from pmns.base.integers import may_end_in_subscript
from pmns.base.postfix import Token
from pmns.base.textfile import quote
from pmns.formula import names, tokens
from pmns.formula.source import Source
from pmns.formula.tokens import ENDS_VALUE

_SUBSCRIPTED = rf".{names.SUBSCRIPT}$"
_POWER_LAST = "Put a subscript on a name, before the power: X_1^2."


def attach(source: Source, scanned: list[Token], given: Set[str], is_latex: bool) -> list[Token]:
    """The tokens with no loose subscript or prime. `given` holds the names that flags define."""
    operands = {
        token.text
        for before, token in pairwise([scanned[-1], *scanned])
        if token.spelling.startswith("_") and before.kind not in (*ENDS_VALUE, "prime")
    }
    joined = _Joiner(source, scanned, operands | set(given), is_latex).run()
    _check_distinct(source, joined)
    return joined


class _Joiner:
    def __init__(self, source: Source, scanned: list[Token], variables: Set[str], is_latex: bool) -> None:
        self._source = source
        self._pending = deque(scanned)
        self._variables = variables
        """Among them are the names, such as `_t`, that only look like subscripts."""
        self._is_latex = is_latex

    def run(self) -> list[Token]:
        done = []
        while self._pending:
            if self._is_subscript() or self._pending[0].kind == "prime":
                what = "prime" if self._pending[0].kind == "prime" else "subscript"
                raise self._source.error(
                    self._pending[0].offset, f"this {what} is not on a name", _POWER_LAST
                )
            token = self._pending.popleft()
            if token.kind == "name":
                done += self._with_scripts(token)
            elif token.kind == "^":
                done += [token, *self._exponent(token)]
            else:
                done.append(token)
        return done

    def _with_scripts(self, name: Token) -> list[Token]:
        """The name, then its power if it has one."""
        spelling, primes = name.spelling, ""
        power: list[Token] = []
        while True:
            if self._pending[0].kind == "prime" and not power:
                primes += self._pending.popleft().text
            elif self._pending[0].kind == "^" and not power:
                caret = self._pending.popleft()
                power = [caret, *self._exponent(caret)]
            elif self._is_subscript():
                if re.search(_SUBSCRIPTED, spelling):
                    cause = f"{quote(spelling)} has a subscript already"
                    raise self._source.error(self._pending[0].offset, cause, "Write both in one: X_{1,2}.")
                spelling += self._subscript()
            else:
                break
        if spelling.endswith("_") and (self._is_latex or self._pending[0].kind == "{"):
            raise tokens.unreadable_subscript(self._source, spelling, name.offset)
        if spelling + primes != name.spelling:
            name = tokens.name(self._source, spelling + primes, name.offset, name.apart)
        return [name, *power]

    def _is_subscript(self) -> bool:
        token = self._pending[0]
        if token.kind != "name" or not re.match(names.SUBSCRIPT, token.spelling):
            return False
        if not token.spelling.startswith("_"):
            return True
        is_spaced = self._source.text[token.offset - 1].isspace()
        is_a_word = is_spaced and not self._is_latex and token.spelling[1].isalpha()
        return not is_a_word and token.text not in self._variables

    def _subscript(self) -> str:
        """Takes a subscript. In `X^2_1Y_1` the scanner has run the next factor into it."""
        token = self._pending.popleft()
        rest = re.sub(names.SUBSCRIPT, "", token.spelling, count=1)
        script = token.spelling.removesuffix(rest)
        if rest and script[-1].isalpha() and not re.match(_SUBSCRIPTED, rest):
            advice = "Put the whole subscript in braces, or write * after it."
            raise self._source.error(token.offset, "it is ambiguous where this subscript ends", advice)
        if rest:
            self._pending.appendleft(tokens.name(self._source, rest, token.offset + len(script)))
        return script

    def _exponent(self, caret: Token) -> list[Token]:
        """Takes a numeric or bracketed exponent, and leaves a subscript after it as the next token."""
        taken = [self._pending.popleft()] if self._pending[0].kind in ("+", "-") else []
        first = self._pending[0]
        if first.kind == "number":
            self._pending.popleft()
            digits, _, script = first.text.partition("_")
            if not may_end_in_subscript(first.text):
                return [*taken, first]
            if caret.text == "**" or len(script) > 2:
                raise self._source.error(
                    first.offset,
                    f"it is ambiguous whether {quote(first.text)} is one number or ends in a subscript",
                    f"Drop the underscore from a number. {_POWER_LAST}",
                )
            self._pending.appendleft(tokens.name(self._source, f"_{{{script}}}", first.offset + len(digits)))
            return [*taken, first._replace(text=digits)]
        if first.kind == "name":
            return [*taken, self._pending.popleft()]
        depth = 0
        while (depth or self._pending[0] is first) and len(self._pending) > 1:
            depth += (self._pending[0].kind in ("(", "{")) - (self._pending[0].kind in (")", "}"))
            if depth <= 0 and self._pending[0] is first:
                break
            taken.append(self._pending.popleft())
        return taken


def _check_distinct(source: Source, joined: list[Token]) -> None:
    first: dict[str, Token] = {}
    for token in {token.spelling: token for token in joined if token.kind == "name"}.values():
        other = first.setdefault(token.text, token)
        if names.is_coined(other.spelling) != names.is_coined(token.spelling):
            cause = f"{quote(other.spelling)} and {quote(token.spelling)} would both be called `{token.text}`"
            raise source.error(token.offset, cause, "Rename one of them, or spell them alike.")
