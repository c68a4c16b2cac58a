"""Parse expressions into postfix order."""

from typing import get_args

from pmns.base import numbers
from pmns.base.textfile import quote
from pmns.formula.cursor import Cursor
from pmns.formula.integers import Integers, NotExact
from pmns.formula.postfix import Action, Expression, Item, Test
from pmns.formula.source import Source
from pmns.formula.tokens import Token
from pmns.formula.words import FUNCTIONS

MAX_OPERATIONS = 20_000
MAX_NESTING = 100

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


class ExpressionParser(Cursor):
    """Reads expressions and counts their operations."""

    def __init__(self, source: Source, tokens: list[Token], p: int, degree: int) -> None:
        super().__init__(source, tokens)
        self.integers = Integers(p)
        self.conditions: set[str] = set()
        """The names that hold the result of a test, at the statement being parsed."""
        self.order: int = p**degree
        self._p = p
        self._operations = 0
        self._depth = 0
        self._items: Expression = []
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
            return numbers.literal(token.text)
        except numbers.NumberError as error:
            raise self.source.error(token.offset, str(error), "Write numbers as 31 or 0x1f.") from None

    def _apply(self, kind: str, token: Token) -> None:
        self._count(token, 1)
        self._items += [Item(action, token) for action in _ACTIONS[kind]]

    def _count(self, token: Token, operations: int) -> None:
        self._operations += operations
        if self._operations > MAX_OPERATIONS:
            raise self.source.error(
                token.offset,
                f"the formula is over the limit of {MAX_OPERATIONS} operations",
                "Split it into several files. A power x^e counts as log2(e) operations.",
            )

    def _value(self) -> None:
        """Every nested expression comes through here, so that this bounds the recursion."""
        if self._depth > MAX_NESTING:
            cause = f"the expression is nested deeper than the limit of {MAX_NESTING}"
            raise self.source.error(self.peek().offset, cause, "Assign a part of it to a name.")
        self._depth += 1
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
        self._depth -= 1

    def _connectives(self) -> None:
        first = self.peek().kind
        while word := self.take("and", "or"):
            if word.kind != first:
                raise self.source.error(word.offset, "AND beside OR is ambiguous", "Use parentheses.")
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
            raise self.source.error(token.offset, cause, "A condition is a test, such as x == y or x != 0.")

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
        self._power(shift, operand + 1)
        # C and Python read 1<<255 - 19 as 1<<236; Go and most people do not.
        if is_sum or self.peek().kind in (*"+-*/%", "//", "<<", ">>"):
            cause = f"the reach of {shift.kind} is ambiguous"
            raise self.source.error(shift.offset, cause, "Use parentheses, as in (1 << 255) - 19.")
        self._integer(self._items[operand:], shift, "a shift", "A shift count is not negative.")
        if shift.kind == "<<":
            self._apply("*", shift)
        else:
            self._floor_divide(shift, start, operand)

    def _product(self) -> None:
        start = len(self._items)
        self._factor()
        previous = "*"
        while True:
            if operator := self.take("*", "/", "%", "//"):
                previous = operator.kind
            elif self.peek().kind in _BEGINS_FACTOR:
                operator = self.peek()
                self._check_juxtaposition(previous)
            else:
                return
            if previous == "%":
                self._modulus(operator)
                continue
            operand = len(self._items)
            self._factor()
            if previous == "//":
                self._floor_divide(operator, start, operand)
            else:
                self._apply(previous, operator)

    def _check_juxtaposition(self, previous: str) -> None:
        token = self.peek()
        if previous != "*":
            raise self.source.error(
                token.offset,
                f"it is ambiguous whether this factor comes under the `{previous}`",
                f"Use parentheses: (a{previous}b)*c or a{previous}(b*c).",
            )
        if token.kind == "number" and not (self._trailing_numbers and self.peek(-1).kind == "name"):
            digits = token.text[:20]
            raise self.source.error(
                token.offset,
                f"the number {quote(token.text)} follows a value without an operator",
                f"If it was a superscript, write ^{digits}; for a product, write *{digits}.",
            )

    def _floor_divide(self, operator: Token, start: int, operand: int) -> None:
        advice = "Write / to divide in the field, or # to begin a comment."
        role = f"an operand of `{operator.text}`"
        divisor, right = self._integer(self._cut(operand), operator, role, advice)
        dividend, left = self._integer(self._cut(start), operator, role, advice)
        if divisor == 0:
            raise self.source.error(operator.offset, "this divides an integer by zero", advice)
        self._items += [*left, *right, Item("number", operator, dividend // divisor)]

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
                raise self.source.error(token.offset, cause, advice)
            self._items += remarks
        self._items.append(Item("reduced", operator))

    def _factor(self) -> None:
        signs = []
        while sign := self.take("+", "-"):
            signs.append(sign)
        self._primary()
        if caret := self.take("^"):
            start, counted, sign = len(self._items), self._operations, self.take("+", "-")
            self._check_exponent()
            self._primary()
            if sign and sign.kind == "-":
                self._items.append(Item("neg", sign))
            self._operations = counted
            self._power(caret, start)
            if self.peek().kind == "^":
                cause = "a power of a power is ambiguous"
                raise self.source.error(self.peek().offset, cause, "Write (a^b)^c or a^(b^c).")
        if sum(sign.kind == "-" for sign in signs) % 2:
            self._apply("neg", signs[0])

    def _check_exponent(self) -> None:
        if self.peek().kind not in _BEGINS_FACTOR:
            raise self.unexpected("an exponent", "Write a power as x^2 or x**2.")
        if self.looks_at("{", "(", "number", ")", "}"):
            cause = "a raised number in parentheses is ambiguous: papers use it as an index"
            raise self.source.error(self.peek().offset, cause, "Write x^2 for a power, or x_2 for an index.")

    def _primary(self) -> None:
        if bracket := self.take("(", "{"):
            self._value()
            if bar := self.take("over"):
                self._value()
                self._apply("/", bar)
            closer = ")" if bracket.kind == "(" else "}"
            advice = "A formula has no functions of its own, and a list is a whole side of an assignment."
            self.expect(closer, f"an operator or `{closer}`", advice)
        elif token := self.take("number"):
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
                raise self.source.error(token.offset, cause, "A formula is straight-line arithmetic.")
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
            self._count(token, exponent.bit_length() - 1)
            self._items.append(Item("pow" if function == "square" else "is_square", token, exponent))
        if function in ("pow", "inv") and self.take(","):
            self._modulus(token)
        self.expect(")", "`)`", _USAGE[function])

    def _power(self, operator: Token, start: int) -> None:
        """Raises a value to the exponent that the items from `start` on spell."""
        value, remarks = self._integer(self._cut(start), operator, "an exponent", _EXPONENT)
        self._count(operator, max(1, value.bit_length() - 1))
        self._items += remarks
        if value < 0:
            self._items.append(Item("inv", operator))
        self._items.append(Item("pow", operator, abs(value)))

    def _integer(self, items: Expression, operator: Token, role: str, advice: str) -> tuple[int, Expression]:
        try:
            return self.integers.fold(items)
        except NotExact as failure:
            name, unknown = failure.token.text, failure.unknown
            reason = f"`{name}` is" if name == unknown else f"`{name}` depends on `{unknown}`, which is"
            cause = f"cannot read {role}: {f'{reason} no fixed integer' if unknown else failure.reason}"
            place = failure.token if unknown and operator.kind not in ("//", ">>") else operator
            raise self.source.error(place.offset, cause, advice) from None

    def _cut(self, start: int) -> Expression:
        items = self._items[start:]
        del self._items[start:]
        return items
