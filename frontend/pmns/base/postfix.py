"""Tokens, and an expression in postfix order, so that no stage after the parser recurses."""

from typing import Literal, NamedTuple


class Token(NamedTuple):
    kind: str
    """`name`, `number`, `end` (of a statement), `eof`, or an operator's usual spelling."""
    text: str
    offset: int
    spelling: str = ""
    """A name as it was typed. Its `text` is an ASCII identifier."""
    apart: bool = False
    """Whether a gap wider than one space comes before it."""


Arithmetic = Literal["name", "number", "add", "sub", "mul", "neg", "inv", "pow"]
Test = Literal["is_zero", "is_square", "not", "and", "or"]
"""These give a condition, which is 1 or 0. `select` takes a value for 0, a value for 1, and a condition."""
Remark = Literal["modulus", "reduced", "mention"]
"""These leave the stack alone.

modulus   the token's name must stand for the prime
reduced   the value on top was taken modulo the prime, and so is no integer
mention   the token's name was read as an integer, and its value is part of a later item
"""
Action = Arithmetic | Test | Remark | Literal["select"]


class Item(NamedTuple):
    """One action on a stack of values."""

    action: Action
    token: Token
    value: int = 0
    """A number, a non-negative exponent, or 1 for a name that a parenthesis follows."""


Expression = list[Item]
