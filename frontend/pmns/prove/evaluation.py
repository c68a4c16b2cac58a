"""The values of terms, for given inputs. Doubles round to nearest."""

from collections.abc import Callable, Sequence
from typing import Any

from pmns.prove import doubles
from pmns.prove.terms import LEAVES, Term, Value, centred


def _truncated(x: int, k: int) -> int:
    whole = doubles.towards_zero(x, k)
    return whole if centred(whole, 64) == whole else -1 << 63


_RULES: dict[str, Callable[..., int]] = {
    "sum": lambda constant, *rest: constant + sum(map(int.__mul__, rest[::2], rest[1::2])),
    "mul": int.__mul__,
    "low": lambda x, k: x & (1 << k) - 1,
    "signed": centred,
    "shr": int.__rshift__,
    "join": lambda x, y, k: x + (y << k),
    "and": lambda x, y, _: x & y,
    "or": lambda x, y, _: x | y,
    "xor": lambda x, y, _: x ^ y,
    "select": lambda bit, if_set, if_clear: if_set if bit else if_clear,
    "double": doubles.pattern,
    "rounded": doubles.to_precision,
    "nearest": doubles.to_nearest,
    "truncated": _truncated,
}


def evaluate(order: Sequence[Term], leaf: Callable[[Term], int]) -> Callable[[Value], int]:
    """`order` is from `in_order`. What it returns gives the value of any of them."""
    known: dict[Any, int] = {}
    for term in order:
        if term.op in LEAVES:
            known[term] = leaf(term)
        else:
            known[term] = _RULES[term.op](*[known[x] if type(x) is Term else x for x in term.args])
    return lambda x: x if isinstance(x, int) else known[x]
