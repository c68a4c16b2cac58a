"""Integers, primes and residues as people spell them."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.expressions import Parser
from pmns.base.integers import NotExact, NumberError, bounded, literal, may_end_in_subscript
from pmns.base.postfix import Expression, Item, Token
from pmns.base.textfile import FROM_SUPERSCRIPT, SUPERSCRIPT, plain, quote

MAX_MODULUS_BITS = 4096
MAX_TEXT_LENGTH = 10_000

_TOKEN = re.compile(r"\\cdot|\\times|[A-Za-z0-9_]+|\*\*|<<|>>|//|\S")
_SYNONYMS = {"**": "^", r"\cdot": "*", r"\times": "*"}


def parse_integer(text: str, what: str) -> int:
    """The value of a decimal or hex number or of an expression. `what` names the text in messages."""
    try:
        return _whole(_evaluate(text, 0), "the value")
    except NumberError as error:
        raise InputError(f"{what}: cannot read {quote(text)}: {error}") from None


def parse_residue(text: str, p: int, what: str) -> int:
    """The value in [0, p) of an integer or a fraction, which may mention `p`."""
    try:
        value = _evaluate(text, p)
    except NumberError as error:
        raise InputError(f"{what}: cannot read {quote(text)}: {error}") from None
    if value.denominator % p == 0:
        raise InputError(f"{what}: the denominator of {quote(text)} is 0 modulo the prime")
    return value.numerator * inverse(value.denominator, p) % p


def parse_coefficients(text: str, p: int, degree: int, what: str) -> list[int]:
    """An element of GF(p^degree) as `C0,C1,...`, from the lowest degree. Those left out are 0."""
    parts = text.split(",") if degree > 1 else [text]
    if len(parts) > degree:
        raise InputError(f"{what}: {len(parts)} coefficients are too many for degree {degree}")
    try:
        return [parse_residue(part, p, what) for part in parts]
    except InputError as error:
        advice = "; list an element's coefficients from the lowest degree, as in 3,5" * (degree > 1)
        raise InputError(f"{error}{advice}") from None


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


@lru_cache(maxsize=16)
def crt_units(*moduli: int) -> tuple[int, ...]:
    """For the Chinese remainder formula: each is 1 modulo its modulus, and 0 modulo the others."""
    whole = math.prod(moduli)
    return tuple(whole // m * pow(whole // m, -1, m) for m in moduli)


def abridge(value: int) -> str:
    """An integer of any size as a message shows it."""
    if value.bit_length() <= 64:
        return str(value)
    digits = f"{value:#x}"
    return f"{digits[:12]}...{digits[-8:]} ({value.bit_length()} bits)"


def _evaluate(text: str, p: int) -> Fraction:
    """The exact value of a number or an expression. Unless p is 0, it may mention p. Raises NumberError."""
    if len(text) > MAX_TEXT_LENGTH:
        raise NumberError(f"{len(text)} characters are over the limit of {MAX_TEXT_LENGTH}")
    text = plain(text).strip()
    dumped = hex_dump(text)
    if dumped is not None:
        return bounded(Fraction(dumped))
    if re.fullmatch(r"-?[0-9]+([\s,]+[0-9]+)+", text):
        raise NumberError("groups of digits may be decimal or hex: join them, and begin hex with 0x")
    text = re.sub(SUPERSCRIPT, lambda match: f"^({match[0].translate(FROM_SUPERSCRIPT)})", text)
    return _NumberParser(text, p).value()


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


def _whole(value: Fraction, what: str) -> int:
    if value.denominator != 1:
        raise NumberError(f"{what} is not an integer")
    return value.numerator


class _NumberParser(Parser):
    """Its words are numbers and p, and its errors are NumberErrors."""

    MAX_NESTING = 32
    TOO_DEEP = "Write the number out."

    def __init__(self, text: str, p: int) -> None:
        tokens = [
            Token(_SYNONYMS.get(each[0], each[0]), each[0], each.start()) for each in _TOKEN.finditer(text)
        ]
        super().__init__([*tokens, Token("", "", len(text))], p)
        self._names = ("p",) if p else ()

    def value(self) -> Fraction:
        self._value()
        self._close("")
        return self._exact(self._items)

    def _exact(self, items: Expression) -> Fraction:
        try:
            return self.integers.evaluate(items).value
        except NotExact as failure:
            raise NumberError(failure.reason) from None

    def _error(self, token: Token, cause: str, advice: str) -> NumberError:
        return NumberError(f"{cause}: {advice[0].lower()}{advice[1:-1]}")

    def _word(self) -> None:
        token = self.advance()
        if not token.text:
            raise NumberError("a number is missing at the end")
        is_name = token.text in self._names
        self._items.append(Item("name", token) if is_name else Item("number", token, literal(token.text)))

    def _close(self, closer: str) -> None:
        if (token := self.advance()).kind != closer:
            cause = f"expected an operator before {quote(token.text)}"
            raise NumberError(cause if token.text else "a parenthesis is never closed")

    @contextmanager
    def _exponent(self) -> Iterator[None]:
        if may_end_in_subscript(text := self.peek().text):
            raise NumberError(f"the exponent {quote(text)} may end in a subscript: drop the `_`")
        yield

    def _integer(self, items: Expression, operator: Token, role: str) -> tuple[int, Expression]:
        return _whole(self._exact(items), role), []

    def _floor_divide(self, operator: Token, dividend: Expression, divisor: Expression) -> None:
        """A formula's `/` divides in the field, so only here may the operands of `//` be fractions."""
        if operator.kind == ">>":
            _whole(self._exact(dividend), "an operand of `>>`")
        quotient = self._exact([*dividend, *divisor, Item("inv", operator), Item("mul", operator)])
        self._items.append(Item("number", operator, math.floor(quotient)))
