"""The exact values of expressions that hold only numbers: flags, and a formula's exponents, `//` and shifts.

An exponent is an integer, not a field element. So after `c = (p - 3)/4`, the power `x^c` needs the quotient
of integers, while `c*x` needs its residue. This module evaluates the first, and `formula.steps` the second.
"""

import re
from fractions import Fraction
from typing import NamedTuple

from pmns.base.postfix import Expression, Item, Token
from pmns.base.textfile import quote

MAX_VALUE_BITS = 8192

_TOO_LARGE = f"a value is over the limit of {MAX_VALUE_BITS} bits"


class NumberError(Exception):
    """Why a text is no number. The caller adds where the text came from."""


def literal(text: str) -> int:
    """The value of one unsigned decimal, `0x` or `0b` number. Raises NumberError."""
    if re.fullmatch(r"0[0-9_]+", text):
        raise NumberError(f"the base of {quote(text)} is unclear: drop the leading zeros, or begin with 0x")
    if not re.fullmatch(r"0[xX](_?[0-9a-fA-F])+|0[bB](_?[01])+|[0-9](_?[0-9])*", text):
        hint = "; a hex number begins with 0x" if re.fullmatch("[0-9a-fA-F]+", text) else ""
        raise NumberError(f"{quote(text)} is not a number{hint}")
    digits, _, base = text.partition("_")
    if (
        base in ("2", "8", "10", "16")
        and digits.isdigit()
        and len(digits) > 1
        and int(max(digits)) < int(base)
    ):
        raise NumberError(
            f"{quote(text)} may end in its base as a subscript: write 0b or 0x, or drop the `_`"
        )
    if text[0] != "0" and len(text.replace("_", "")) > MAX_VALUE_BITS // 3:
        raise NumberError(_TOO_LARGE)
    return int(bounded(Fraction(int(text, 0))))


def may_end_in_subscript(exponent: str) -> bool:
    """Whether the underscore of an exponent may be that of `X^2_1`, and not that of `65_537` or `1_024`."""
    return bool(re.fullmatch("[0-9]+_[0-9]{1,2}|[0-9]_[1-9][0-9]{2,}", exponent))


def bounded(value: Fraction) -> Fraction:
    """The value, if it is within the limit. Raises NumberError."""
    if _bits(value) > MAX_VALUE_BITS:
        raise NumberError(_TOO_LARGE)
    return value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: int) -> Fraction:
    """The exact power, which is not computed if it is over the limit. Raises NumberError."""
    if (_bits(base) - 1) * abs(exponent) > MAX_VALUE_BITS:
        raise NumberError(_TOO_LARGE)
    if base == 0 and exponent < 0:
        raise NumberError("it divides by zero")
    return bounded(base**exponent)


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
                values.append(self.evaluate(expression))
            except NotExact as failure:
                values.append(failure.with_traceback(None))
        self._names.update(zip((target.text for target in targets), values, strict=True))

    def fold(self, expression: Expression) -> tuple[int, Expression]:
        """The integer value, and the remarks that stand for the expression from now on. Raises NotExact."""
        value, uses_prime = self.evaluate(expression)
        if value.denominator != 1:
            raise NotExact(expression[-1].token, reason="it is not an integer")
        named = {item.token.text: item.token for item in expression if item.action in ("name", "mention")}
        remarks = [Item("mention", token) for token in named.values()]
        if uses_prime:
            place = named.get("p") or next(iter(named.values()))
            remarks.append(Item("modulus", place._replace(text="p")))
        return value.numerator, remarks

    def evaluate(self, expression: Expression) -> Exact:
        """Raises NotExact."""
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
                    stack.append(bounded(x * y if action == "mul" else x + y if action == "add" else x - y))
                elif action == "neg":
                    stack[-1] = -stack[-1]
                elif action in ("inv", "pow"):
                    stack[-1] = _power(stack[-1], value if action == "pow" else -1)
                elif action not in ("mention", "modulus"):
                    raise NotExact(token, reason=f"`{token.text}` works on field elements")
                uses_prime |= action == "modulus"
            except NumberError as error:
                raise NotExact(token, reason=str(error)) from None
        return Exact(stack[0], uses_prime)

    def _read(self, token: Token) -> Exact:
        found = self._names.get(token.text)
        if token.text == "p":  # `steps` checks that it is the prime, whatever the file has assigned.
            return found._replace(uses_prime=True) if isinstance(found, Exact) else self._prime
        if isinstance(found, Exact):
            return found
        raise NotExact(token, found.unknown, found.reason) if found else NotExact(token, token.text)
