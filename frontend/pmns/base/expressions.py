"""The grammar of arithmetic, for the numbers in flags and for formulas. It gives postfix order.

    sum       product (("+" | "-") product)*  |  product ("<<" | ">>") factor
    product   factor (("*" | "/" | "//") factor)*
    factor    ("+" | "-")* primary ("^" ("+" | "-")? primary)?
    primary   "(" sum ")"  |  "{" sum "}"  |  word

`numbers` evaluates the result exactly. `formula` adds to the grammar, and evaluates in a field.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import ClassVar

from pmns.base.integers import Integers
from pmns.base.postfix import Action, Expression, Item, Token

_ACTIONS: dict[str, list[Action]] = {
    "+": ["add"],
    "-": ["sub"],
    "*": ["mul"],
    "/": ["inv", "mul"],
    "==": ["sub", "is_zero"],
    "!=": ["sub", "is_zero", "not"],
    "not": ["not"],
    "and": ["and"],
    "or": ["or"],
    "select": ["select"],
    "inv": ["inv"],
    "neg": ["neg"],
}


class Cursor:
    """A position in tokens, of which the last is never passed."""

    def __init__(self, tokens: list[Token]) -> None:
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

    def looks_at(self, *kinds: str) -> bool:
        return all(self.peek(ahead).kind == kind for ahead, kind in enumerate(kinds))


class Parser(Cursor, ABC):
    """Each rule appends its items. A subclass says what a word is, and words the errors.

    What a subclass does around a rule is a context manager, which adds no frame to the recursion.
    """

    MAX_NESTING: ClassVar[int]
    TOO_DEEP: ClassVar[str]
    """The advice for an expression that is nested deeper."""

    def __init__(self, tokens: list[Token], p: int) -> None:
        super().__init__(tokens)
        self.integers = Integers(p)
        self._depth = 0
        self._items: Expression = []

    @abstractmethod
    def _error(self, token: Token, cause: str, advice: str) -> Exception: ...

    @abstractmethod
    def _word(self) -> None:
        """Reads a primary that is not in brackets."""

    @abstractmethod
    def _close(self, closer: str) -> None:
        """Reads the end of what is in brackets."""

    @abstractmethod
    def _exponent(self) -> AbstractContextManager[None]:
        """Surrounds the reading of an exponent, after its sign."""

    @abstractmethod
    def _integer(self, items: Expression, operator: Token, role: str) -> tuple[int, Expression]:
        """What `Integers.fold` gives. `role` names the items in an error."""

    @abstractmethod
    def _floor_divide(self, operator: Token, dividend: Expression, divisor: Expression) -> None: ...

    def _apply(self, kind: str, token: Token) -> None:
        self._items += [Item(action, token) for action in _ACTIONS[kind]]

    def _cut(self, start: int) -> Expression:
        items = self._items[start:]
        del self._items[start:]
        return items

    @contextmanager
    def _nested(self) -> Iterator[None]:
        """Every nested expression comes through here, so that this bounds the recursion."""
        if self._depth > self.MAX_NESTING:
            cause = f"the expression is nested deeper than the limit of {self.MAX_NESTING}"
            raise self._error(self.peek(), cause, self.TOO_DEEP)
        self._depth += 1
        yield
        self._depth -= 1

    def _value(self) -> None:
        """The rule that binds least."""
        with self._nested():
            self._sum()

    def _sum(self) -> None:
        start, is_sum = len(self._items), False
        self._product()
        while sign := self.take("+", "-"):
            self._product()
            self._apply(sign.kind, sign)
            is_sum = True
        if shift := self.take("<<", ">>"):
            self._shift(shift, start, is_sum)

    def _shift(self, shift: Token, start: int, is_sum: bool) -> None:
        operand = len(self._items)
        self._items.append(Item("number", shift, 2))
        self._factor()
        count = self._power(shift, operand + 1)
        # C and Python read 1<<255 - 19 as 1<<236; Go and most people do not.
        if is_sum or self.peek().kind in (*"+-*/%", "//", "<<", ">>"):
            cause = f"the reach of {shift.kind} is ambiguous"
            raise self._error(shift, cause, "Use parentheses, as in (1 << 255) - 19.")
        if count < 0:
            raise self._error(shift, "cannot read a shift", "A shift count is not negative.")
        self._integer(self._items[operand:], shift, "a shift")  # It may be too large.
        if shift.kind == "<<":
            self._apply("*", shift)
        else:
            divisor = self._cut(operand)
            self._floor_divide(shift, self._cut(start), divisor)

    def _product(self) -> None:
        start = len(self._items)
        self._factor()
        previous = "*"
        while operator := self._operator(previous):
            previous, operand = operator.kind, len(self._items)
            self._factor()
            if operator.kind == "//":
                divisor = self._cut(operand)
                self._floor_divide(operator, self._cut(start), divisor)
            else:
                self._apply(operator.kind, operator)

    def _operator(self, previous: str) -> Token | None:
        """What joins the next factor to a product, whose last operator was of the `previous` kind."""
        return self.take("*", "/", "//")

    def _factor(self) -> None:
        signs = []
        while sign := self.take("+", "-"):
            signs.append(sign)
        self._primary()
        if caret := self.take("^"):
            start, sign = len(self._items), self.take("+", "-")
            with self._exponent():
                self._primary()
            if sign and sign.kind == "-":
                self._items.append(Item("neg", sign))
            self._power(caret, start)
            if self.peek().kind == "^":
                raise self._error(self.peek(), "a power of a power is ambiguous", "Write (a^b)^c or a^(b^c).")
        if sum(sign.kind == "-" for sign in signs) % 2:
            self._apply("neg", signs[0])

    def _power(self, operator: Token, start: int) -> int:
        """Raises a value to the exponent that the items from `start` on spell, and returns that."""
        value, remarks = self._integer(self._cut(start), operator, "an exponent")
        self._items += remarks
        if value < 0:
            self._items.append(Item("inv", operator))
        self._items.append(Item("pow", operator, abs(value)))
        return value

    def _primary(self) -> None:
        if bracket := self.take("(", "{"):
            self._value()
            self._close(")" if bracket.kind == "(" else "}")
        else:
            self._word()
