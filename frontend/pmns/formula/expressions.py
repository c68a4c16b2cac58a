"""What formulas add to arithmetic: names, juxtaposition, remainders, functions and conditions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from pmns.base.errors import InputError
from pmns.base.expressions import Parser
from pmns.base.integers import MAX_VALUE_BITS, NotExact, NumberError, literal
from pmns.base.postfix import Expression, Item, Test, Token
from pmns.base.textfile import quote
from pmns.formula.source import Source
from pmns.formula.words import FUNCTIONS

MAX_OPERATIONS = 20_000

# Juxtaposition would turn `a div b` into a product of three names.
_FOREIGN_WORDS = {"and", "div", "else", "for", "if", "not", "or", "return", "then", "while", "xor"}
_BEGINS_FACTOR = ("name", "function", "number", "(", "{", "frac")
_USAGE = {
    "pow": "Write pow(x, e) or pow(x, e, p).",
    "inv": "Write inv0(x) or inv(x, p).",
    "square": "Write sqr(x).",
    "cmov": "Write CMOV(a, b, c), which is b if c holds and a if not.",
    "is_square": "Write is_square(x).",
}
_EXPONENT = "An exponent is an integer: it may use numbers, p, and names that the file assigns from those."


class ExpressionParser(Parser):
    """Reads expressions and counts their operations."""

    MAX_NESTING = 100
    TOO_DEEP = "Assign a part of it to a name."

    def __init__(self, source: Source, tokens: list[Token], p: int, degree: int) -> None:
        super().__init__(tokens, p)
        self.source = source
        self.conditions: set[str] = set()
        """The names that hold the result of a test, at the statement being parsed."""
        self.order: int = p**degree
        self._p = p
        self._operations = 0
        self._trailing_numbers = False

    def expression(self, *, trailing_numbers: bool = False) -> Expression:
        """Reads one expression. `trailing_numbers` allows the database's product `Z1 2 Z2`."""
        self._items, self._trailing_numbers = [], trailing_numbers
        self._value()
        return self._items

    def update(self, target: Token, sign: Token) -> Expression:
        """Reads what follows a sign such as `+=`, and gives the new value of the target."""
        self._items, self._trailing_numbers = [Item("name", target)], False
        if sign.kind == "%=":
            self._modulus(sign)
        elif sign.kind == "**=":
            self._value()
            self._power(sign, 1)
        else:
            self._value()
            self._apply(sign.kind[0], sign)
        return self._items

    def is_condition(self, expression: Expression) -> bool:
        action, token, _ = expression[-1]
        return action in get_args(Test) or (action == "name" and token.text in self.conditions)

    def number(self, token: Token) -> int:
        try:
            return literal(token.text)
        except NumberError as error:
            raise self._error(token, str(error), "Write numbers as 31 or 0x1f.") from None

    def expect(self, kind: str, what: str, suggestion: str) -> Token:
        if self.peek().kind != kind:
            raise self.unexpected(what, suggestion)
        return self.advance()

    def unexpected(self, what: str, suggestion: str) -> InputError:
        token = self.peek()
        found = "the end of the statement" if token.kind in ("end", "eof") else quote(token.text)
        return self._error(token, f"expected {what}, found {found}", suggestion)

    def at_tuple(self) -> bool:
        """Whether a bracket opens here that holds a list, as in `(x, y)` or `(X : Y : Z)`."""
        depth, ahead = int(self.peek().kind in ("(", "{")), 1
        while depth:  # Brackets are balanced.
            kind = self.peek(ahead).kind
            if depth == 1 and kind in (",", ":"):
                return True
            depth, ahead = depth + (kind in ("(", "{")) - (kind in (")", "}")), ahead + 1
        return False

    def _error(self, token: Token, cause: str, advice: str) -> InputError:
        return self.source.error(token.offset, cause, advice)

    def _apply(self, kind: str, token: Token) -> None:
        self._count(token, 1)
        super()._apply(kind, token)

    def _count(self, token: Token, operations: int) -> None:
        self._operations += operations
        if self._operations > MAX_OPERATIONS:
            raise self._error(
                token,
                f"the formula is over the limit of {MAX_OPERATIONS} operations",
                "Split it into several files. A power x^e counts as log2(e) operations.",
            )

    def _value(self) -> None:
        with self._nested():
            start = len(self._items)
            self._comparison()
            self._connectives()
            if keyword := self.take("if"):
                chosen = self._cut(start)
                self._comparison()
                self._connectives()
                self._require_condition(keyword)
                condition = self._cut(start)
                self.expect("else", "`else`", "Write a if x == y else b.")
                self._value()
                self._items += chosen + condition
                self._apply("select", keyword)

    def _connectives(self) -> None:
        first = self.peek().kind
        while word := self.take("and", "or"):
            if word.kind != first:
                raise self._error(word, "AND beside OR is ambiguous", "Use parentheses.")
            self._require_condition(word)
            self._comparison()
            self._require_condition(word)
            self._apply(word.kind, word)

    def _comparison(self) -> None:
        negation = self.take("not")
        self._sum()
        if sign := self.take("==", "!="):
            self._sum()
            self._apply(sign.kind, sign)
        if negation:
            self._require_condition(negation)
            self._apply("not", negation)

    def _require_condition(self, token: Token) -> None:
        if not self.is_condition(self._items):
            cause = f"`{token.text}` needs a condition, and is given a field element"
            raise self._error(token, cause, "A condition is a test, such as x == y or x != 0.")

    def _operator(self, previous: str) -> Token | None:
        while sign := self.take("%"):
            self._modulus(sign)
            previous = "%"
        return super()._operator(previous) or self._juxtaposition(previous)

    def _juxtaposition(self, previous: str) -> Token | None:
        token = self.peek()
        if token.kind not in _BEGINS_FACTOR:
            return None
        if previous != "*":
            raise self._error(
                token,
                f"it is ambiguous whether this factor comes under the `{previous}`",
                f"Use parentheses: (a{previous}b)*c or a{previous}(b*c).",
            )
        if token.kind == "number" and not (self._trailing_numbers and self.peek(-1).kind == "name"):
            digits = token.text[:20]
            raise self._error(
                token,
                f"the number {quote(token.text)} follows a value without an operator",
                f"If it was a superscript, write ^{digits}; for a product, write *{digits}.",
            )
        return token._replace(kind="*")

    def _floor_divide(self, operator: Token, dividend: Expression, divisor: Expression) -> None:
        advice = "Write / to divide in the field, or # to begin a comment."
        role = f"an operand of `{operator.text}`"
        below, right = self._integer(divisor, operator, role, advice)
        above, left = self._integer(dividend, operator, role, advice)
        if below == 0:
            raise self._error(operator, "this divides an integer by zero", advice)
        self._items += [*left, *right, Item("number", operator, above // below)]

    def _modulus(self, operator: Token) -> None:
        token, start = self.peek(), len(self._items)
        advice = "Remove it: all arithmetic is modulo p already."
        if token.kind in ("name", "number", "(", "{"):
            self._primary()
        modulus = self._cut(start)
        if len(modulus) == 1 and modulus[0].action == "name":
            self._items.append(Item("modulus", modulus[0].token))
        else:
            value, remarks = self._integer(modulus, token, "a modulus", advice) if modulus else (0, [])
            if value != self._p:
                cause = "a remainder can be taken only modulo the field's prime"
                raise self._error(token, cause, advice)
            self._items += remarks
        self._items.append(Item("reduced", operator))

    @contextmanager
    def _exponent(self) -> Iterator[None]:
        if self.peek().kind not in _BEGINS_FACTOR:
            raise self.unexpected("an exponent", "Write a power as x^2 or x**2.")
        if self.looks_at("{", "(", "number", ")", "}"):
            cause = "a raised number in parentheses is ambiguous: papers use it as an index"
            raise self._error(self.peek(), cause, "Write x^2 for a power, or x_2 for an index.")
        counted = self._operations
        yield
        self._operations = counted

    def _close(self, closer: str) -> None:
        if bar := self.take("over"):
            self._value()
            self._apply("/", bar)
        advice = "A formula has no functions of its own, and a list is a whole side of an assignment."
        self.expect(closer, f"an operator or `{closer}`", advice)

    def _word(self) -> None:
        if token := self.take("number"):
            self._items.append(Item("number", token, self.number(token)))
        elif token := self.take("frac"):
            for _ in range(2):
                is_one_character = self.peek().kind in ("name", "number") and len(self.peek().text) == 1
                if self.peek().kind != "{" and not is_one_character:
                    raise self.unexpected("`{`", "Write \\frac{a}{b}.")
                self._primary()
            self._apply("/", token)
        elif token := self.take("function"):
            self._call(token)
        else:
            token = self.expect("name", "a name, a number or `(`", "Supply the missing operand.")
            if token.text in _FOREIGN_WORDS:
                cause = f"`{token.text}` is not part of the formula language"
                raise self._error(token, cause, "A formula is straight-line arithmetic.")
            self._items.append(Item("name", token, self.peek().kind == "("))

    def _call(self, token: Token) -> None:
        function = FUNCTIONS[token.text]
        self.advance()
        self._value()
        start = len(self._items)
        for _ in range({"pow": 1, "cmov": 2}.get(function, 0)):
            self.expect(",", "`,`", _USAGE[function])
            self._value()
        if function == "pow":
            self._power(token, start)
        elif function == "cmov":
            self._require_condition(token)
            self._apply("select", token)
        elif function == "inv":
            self._apply("inv", token)
        else:
            exponent = 2 if function == "square" else (self.order - 1) // 2
            if exponent.bit_length() > MAX_VALUE_BITS:
                cause = f"`{token.text}` is a power whose exponent is over the limit of {MAX_VALUE_BITS} bits"
                raise self._error(token, cause, "Use the status of the C function sqrt.")
            self._count(token, exponent.bit_length() - 1)
            self._items.append(Item("pow" if function == "square" else "is_square", token, exponent))
        if function in ("pow", "inv") and self.take(","):
            self._modulus(token)
        self.expect(")", "`)`", _USAGE[function])

    def _power(self, operator: Token, start: int) -> int:
        exponent = super()._power(operator, start)
        self._count(operator, max(1, exponent.bit_length() - 1))
        return exponent

    def _integer(
        self, items: Expression, operator: Token, role: str, advice: str = _EXPONENT
    ) -> tuple[int, Expression]:
        try:
            return self.integers.fold(items)
        except NotExact as failure:
            name, unknown = failure.token.text, failure.unknown
            reason = f"`{name}` is" if name == unknown else f"`{name}` depends on `{unknown}`, which is"
            cause = f"cannot read {role}: {f'{reason} no fixed integer' if unknown else failure.reason}"
            place = failure.token if unknown and operator.kind not in ("//", ">>") else operator
            raise self._error(place, cause, advice) from None
