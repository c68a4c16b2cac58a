"""What each way to a power in GF(p^m) costs, and which window is the cheapest."""

from dataclasses import dataclass

from pmns.base.fields import WORD_BITS

METHODS = ("right-to-left", "baby-giant", "frobenius")
"""Sections 3.1, 3.2 and 3.3 of Avanzi and Mihailescu."""
MAX_WINDOW = 7
MAX_ROWS = 8
"""Of baby windows, over a prime longer than a word. A row for each window would take megabytes."""


@dataclass(frozen=True)
class Plan:
    """The operations of one power. In variable time they are the most that an exponent can need."""

    method: str
    window: int
    products: int
    squares: int
    frobenius: int
    scanned: int
    """Table entries that are read in order to hide an index."""
    table: int
    passes: int = 1
    """How many windows of a digit share a row of the baby windows' table."""

    def cost(self, degree: int) -> float:
        """In products. Against one, what is linear in the degree shrinks as the degree grows."""
        return self.products + self.squares + (6 * self.frobenius + self.scanned) / (degree + 20)


def window_count(p: int, window: int) -> int:
    return -(-p.bit_length() // window)


def count(method: str, p: int, m: int, window: int, *, secret: bool = True, kept: bool = False) -> Plan:
    """`kept` leaves out the making of the baby windows' table."""
    k, entries = window_count(p, window), 1 << window
    half = entries // 2 - 1  # A table takes this many products, and as many squares.
    scanned = m * k * entries * secret
    if method == "right-to-left":
        return Plan(method, 1, m * p.bit_length() + m - 1, p.bit_length(), m - 1, 0, m)
    if method == "baby-giant":
        passes = 1 if p.bit_length() <= WORD_BITS else -(-k // MAX_ROWS)
        rows, joins = -(-k // passes), passes * (passes > 1)
        products, squares = (0, 0) if kept else (rows * half, rows * (half + 1 + (passes - 1) * window))
        reads = m * rows * passes
        products, squares = products + reads + joins, squares + joins * window
        return Plan(
            method, window, products, squares, m * passes, reads * entries * secret, rows * entries, passes
        )
    return Plan(method, window, half + m * k - 1, half + (k - 1) * window, (m - 1) * k, scanned, entries)


def cheapest(method: str, p: int, m: int, *, secret: bool = True, kept: bool = False) -> Plan:
    """The best window of a method, or with "auto" of any."""
    plans = (
        count(name, p, m, window, secret=secret, kept=kept)
        for name in (METHODS if method == "auto" else [method])
        for window in range(1, min(MAX_WINDOW, p.bit_length()) + 1)
    )
    return min(plans, key=lambda plan: plan.cost(m))


def by_function(method: str, p: int, m: int) -> dict[str, Plan]:
    """The plans of the C functions."""
    return {
        "pow": cheapest(method, p, m),
        "pow_vartime": cheapest(method, p, m, secret=False),
        "pow_fixed": cheapest("baby-giant", p, m, kept=True),
    }
