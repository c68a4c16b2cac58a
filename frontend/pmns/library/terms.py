"""Public integers as sums of few signed terms, for groups in which an inverse is free."""

from typing import NamedTuple


class Term(NamedTuple):
    """digit times 2^place."""

    place: int
    digit: int


def signed_windows(k: int, width: int) -> list[Term]:
    """Odd digits below 2^(width - 1) in size and at least `width` places apart, the lowest first.

    A width of 1 gives the bits of k, with its sign.
    """
    if k < 0:
        return [Term(place, -digit) for place, digit in signed_windows(-k, width)]
    terms, place = [], 0
    while k:
        if k & 1:
            digit = k % (1 << width)
            terms.append(Term(place, digit - (1 << width) if digit > 1 << width - 1 else digit))
            k -= terms[-1].digit
        k, place = k >> 1, place + 1
    return terms


def sparsest(k: int) -> list[Term]:
    """The fewest digits of 1 and -1, and then the shortest."""
    terms = min((signed_windows(k, width) for width in (1, 2)), key=len)
    match terms:
        case [*rest, Term(low, below), Term(high, top)] if below == -top and high == low + 2:  # 4 - 1 = 2 + 1
            return [*rest, Term(low, top), Term(low + 1, top)]
    return terms
