"""Chains of squares and products for a public exponent."""

import re

from pmns.trace import Array, Element, Public, each, function, public_entry, repeat

UNROLLED_EXPONENT_BITS = 8


def squarings(x: Element, count: Public | int) -> Element:
    return repeat(count, lambda _, value: value**2, x)


def power(x: Element, exponent: int) -> Element:
    """With a square for each bit of the exponent."""
    return x**exponent if exponent.bit_length() <= UNROLLED_EXPONENT_BITS else _windowed_power(x, exponent)


@function
def _windowed_power(x: Element, exponent: int) -> Element:
    """Sliding windows. The schedule is a table, so the code does not grow with the exponent."""
    width = 5 if exponent.bit_length() > 240 else 4
    windows = re.findall(f"0*1(?:[01]{{0,{width - 2}}}1)?", f"{exponent:b}")
    entries = [int(window, 2) // 2 for window in windows]
    odd_powers, square = Array.elements(max(entries) + 1, x.field), x**2
    odd_powers[0] = x

    def extend(i: Public) -> None:
        odd_powers[i + 1] = odd_powers[i] * square

    def step(i: Public, value: Element) -> Element:
        value = squarings(value, public_entry([len(window) for window in windows[1:]], i))
        return value * odd_powers[public_entry(entries[1:], i)]

    each(odd_powers.count - 1, extend)
    trailing_zeros = exponent.bit_length() - sum(map(len, windows))
    return squarings(repeat(len(windows) - 1, step, odd_powers[entries[0]]), trailing_zeros)
