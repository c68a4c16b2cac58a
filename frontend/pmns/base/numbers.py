"""Integers, primes and residues as people spell them."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.textfile import FROM_SUPERSCRIPT, SUPERSCRIPT, plain, quote

MAX_MODULUS_BITS = 4096
MAX_VALUE_BITS = 8192
MAX_TEXT_LENGTH = 10_000
MAX_NESTING = 32

_TOO_LARGE = f"a value is over the limit of {MAX_VALUE_BITS} bits"
_SPELLINGS = (
    (r"\*\*", "^"),
    (r"\\cdot|\\times", "*"),
    (r"\^\s*\{([^{}]*)\}", r"^(\1)"),
)


class NumberError(Exception):
    """Why a text is no number. The caller adds where the text came from."""


def parse_integer(text: str, what: str) -> int:
    """The value of a decimal or hex number or of an expression. `what` names the text in messages."""
    try:
        return _whole(evaluate(text, {}), "the value")
    except NumberError as error:
        raise InputError(f"{what}: cannot read {quote(text)}: {error}") from None


def parse_residue(text: str, p: int, what: str) -> int:
    """The value in [0, p) of an integer or a fraction, which may mention `p`."""
    try:
        value = evaluate(text, {"p": p})
    except NumberError as error:
        raise InputError(f"{what}: cannot read {quote(text)}: {error}") from None
    if value.denominator % p == 0:
        raise InputError(f"{what}: the denominator of {quote(text)} is 0 modulo the prime")
    return value.numerator * inverse(value.denominator, p) % p


def require_prime(p: int, what: str) -> None:
    """Refuses all but an odd prime of at most MAX_MODULUS_BITS bits, by the Baillie-PSW test."""
    if p.bit_length() > MAX_MODULUS_BITS:
        raise InputError(f"{what} has {p.bit_length()} bits; the limit for a prime is {MAX_MODULUS_BITS}")
    if p < 3:
        raise InputError(f"{what} must be an odd prime, 3 or more, not {abridge(p)}")
    if not fmpz(p).is_probable_prime():
        factor = next((f for f in range(2, 1000) if p % f == 0), None)
        reason = f"is divisible by {factor}" if factor else "is composite"
        raise InputError(f"{what} must be an odd prime, but {abridge(p)} {reason}")


def inverse(value: int, p: int) -> int:
    """The inverse modulo the prime p, with 1/0 = 0. FLINT is faster than Python, but aborts on 0."""
    return int(pow(fmpz(value), -1, p)) if value % p else 0


def abridge(value: int) -> str:
    """An integer of any size as a message shows it."""
    if value.bit_length() <= 64:
        return str(value)
    digits = f"{value:#x}"
    return f"{digits[:12]}...{digits[-8:]} ({value.bit_length()} bits)"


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


def evaluate(text: str, names: Mapping[str, int]) -> Fraction:
    """The exact value of a number or an expression in `names`. Raises NumberError."""
    if len(text) > MAX_TEXT_LENGTH:
        raise NumberError(f"{len(text)} characters are over the limit of {MAX_TEXT_LENGTH}")
    text = plain(text).strip()
    dumped = hex_dump(text)
    if dumped is not None:
        return bounded(Fraction(dumped))
    if re.fullmatch(r"-?[0-9]+([\s,]+[0-9]+)+", text):
        raise NumberError("groups of digits may be decimal or hex: join them, and begin hex with 0x")
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = re.sub(SUPERSCRIPT, lambda match: f"^({match[0].translate(FROM_SUPERSCRIPT)})", text)
    return _Expression(text, names).value()


def hex_dump(text: str) -> int | None:
    """The value of hex digits in groups, if they cannot be a decimal number, a float or a name."""
    match = re.fullmatch(r"(-?)(0[xX])?([0-9a-fA-F\s:]+)", text)
    groups = match[3].replace(":", " ").split() if match else []
    if not match or not groups:
        return None
    digits = "".join(groups)
    in_bytes = len(groups) > 1 and all(len(group) == 2 for group in groups)
    if match[2] or (in_bytes and ":" in text) or (not digits.isdigit() and (in_bytes or len(digits) >= 16)):
        return int(match[1] + digits, 16)
    return None


def bounded(value: Fraction) -> Fraction:
    """The value, if it is within the limit. Raises NumberError."""
    if _bits(value) > MAX_VALUE_BITS:
        raise NumberError(_TOO_LARGE)
    return value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _whole(value: Fraction, what: str) -> int:
    if value.denominator != 1:
        raise NumberError(f"{what} is not an integer")
    return value.numerator


def power(base: Fraction, exponent: Fraction) -> Fraction:
    """The exact power, which is not computed if it is over the limit. Raises NumberError."""
    count = _whole(exponent, "an exponent")
    if (_bits(base) - 1) * abs(count) > MAX_VALUE_BITS:
        raise NumberError(_TOO_LARGE)
    if base == 0 and count < 0:
        raise NumberError("it divides by zero")
    return bounded(base**count)


class _Expression:
    """A recursive-descent evaluator in which every intermediate value is bounded."""

    def __init__(self, text: str, names: Mapping[str, int]) -> None:
        self._pending: list[str] = re.findall(r"[A-Za-z0-9_]+|<<|//|\S", text)[::-1]
        self._names = names
        self._depth = 0

    def value(self) -> Fraction:
        value = self._shift()
        if self._pending:
            raise NumberError(f"expected an operator before {quote(self._pending[-1])}")
        return value

    def _take(self, *options: str) -> str:
        return self._pending.pop() if self._pending and self._pending[-1] in options else ""

    def _shift(self) -> Fraction:
        value, is_sum = self._product(), False
        while sign := self._take("+", "-"):
            value, is_sum = bounded(value + self._product() * (1 if sign == "+" else -1)), True
        if not self._take("<<"):
            return value
        count = self._factor()
        # C and Python read 1<<255 - 19 as 1<<236; Go and most people do not.
        if is_sum or self._take("+", "-", "*", "/", "//", "<<"):
            raise NumberError("the reach of << is ambiguous: use parentheses, as in (1 << 255) - 19")
        if count < 0:
            raise NumberError("a shift count is negative")
        return bounded(value * power(Fraction(2), count))

    def _product(self) -> Fraction:
        value = self._factor()
        while operator := self._take("*", "/", "//"):
            operand = self._factor()
            value = bounded(value * (operand if operator == "*" else power(operand, Fraction(-1))))
            if operator == "//":
                value = Fraction(math.floor(value))
        return value

    def _factor(self) -> Fraction:
        sign, value = self._sign(), self._atom()
        if self._take("^"):
            exponent_sign = self._sign()
            if self._pending and may_end_in_subscript(self._pending[-1]):
                raise NumberError(
                    f"the exponent {quote(self._pending[-1])} may end in a subscript: drop the `_`"
                )
            value = power(value, exponent_sign * self._atom())
            if self._take("^"):
                raise NumberError("a^b^c is ambiguous: write a^(b^c) or (a^b)^c")
        return sign * value

    def _sign(self) -> int:
        return -1 if self._take("+", "-") == "-" else 1

    def _atom(self) -> Fraction:
        if not self._pending:
            raise NumberError("a number is missing at the end")
        token = self._pending.pop()
        if token != "(":
            return Fraction(self._names[token] if token in self._names else literal(token))
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise NumberError(f"parentheses are nested deeper than the limit of {MAX_NESTING}")
        value = self._shift()
        self._depth -= 1
        if not self._pending:
            raise NumberError("a parenthesis is never closed")
        if not self._take(")"):
            raise NumberError(f"expected an operator before {quote(self._pending[-1])}")
        return value
