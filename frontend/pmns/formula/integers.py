"""The exact values of expressions that hold only numbers, for exponents, `//` and shifts.

An exponent is an integer, not a field element. So after `c = (p - 3)/4`, the power `x^c` needs the quotient
of integers, while `c*x` needs its residue. This module keeps the first, and `steps` the second.
"""

from fractions import Fraction
from typing import NamedTuple

from pmns.base import numbers
from pmns.formula.postfix import Expression, Item
from pmns.formula.tokens import Token


class NotExact(Exception):
    def __init__(self, token: Token, unknown: str = "", reason: str = "") -> None:
        self.token = token
        self.unknown = unknown
        """The name without an integer value that the token is, or depends on; or else there is a reason."""
        self.reason = reason


class Exact(NamedTuple):
    value: Fraction
    uses_prime: bool = False


class Integers:
    """The names that have an exact value at the statement being parsed."""

    def __init__(self, p: int) -> None:
        self._names: dict[str, Exact | NotExact] = {}
        self._prime = Exact(Fraction(p), uses_prime=True)

    def define(self, name: str, value: int) -> None:
        self._names[name] = Exact(Fraction(value))

    def assign(self, targets: list[Token], expressions: list[Expression]) -> None:
        values: list[Exact | NotExact] = []
        for expression in expressions:
            try:
                values.append(self._evaluate(expression))
            except NotExact as failure:
                values.append(failure.with_traceback(None))
        self._names.update(zip((target.text for target in targets), values, strict=True))

    def fold(self, expression: Expression) -> tuple[int, Expression]:
        """The integer value, and the remarks that stand for the expression from now on. Raises NotExact."""
        value, uses_prime = self._evaluate(expression)
        if value.denominator != 1:
            raise NotExact(expression[-1].token, reason="it is not an integer")
        named = {item.token.text: item.token for item in expression if item.action in ("name", "mention")}
        remarks = [Item("mention", token) for token in named.values()]
        if uses_prime:
            place = named.get("p") or next(iter(named.values()))
            remarks.append(Item("modulus", place._replace(text="p")))
        return value.numerator, remarks

    def _evaluate(self, expression: Expression) -> Exact:
        stack: list[Fraction] = []
        uses_prime = False
        for action, token, value in expression:
            try:
                if action == "name":
                    exact = self._read(token)
                    stack.append(exact.value)
                    uses_prime |= exact.uses_prime
                elif action == "number":
                    stack.append(Fraction(value))
                elif action in ("add", "sub", "mul"):
                    y, x = stack.pop(), stack.pop()
                    stack.append(
                        numbers.bounded(x * y if action == "mul" else x + y if action == "add" else x - y)
                    )
                elif action == "neg":
                    stack[-1] = -stack[-1]
                elif action in ("inv", "pow"):
                    stack[-1] = numbers.power(stack[-1], Fraction(value if action == "pow" else -1))
                elif action not in ("mention", "modulus"):
                    raise NotExact(token, reason=f"`{token.text}` works on field elements")
                uses_prime |= action == "modulus"
            except numbers.NumberError as error:
                raise NotExact(token, reason=str(error)) from None
        return Exact(stack[0], uses_prime)

    def _read(self, token: Token) -> Exact:
        found = self._names.get(token.text)
        if token.text == "p":  # `steps` checks that it is the prime, whatever the file has assigned.
            return found._replace(uses_prime=True) if isinstance(found, Exact) else self._prime
        if isinstance(found, Exact):
            return found
        raise NotExact(token, found.unknown, found.reason) if found else NotExact(token, token.text)
