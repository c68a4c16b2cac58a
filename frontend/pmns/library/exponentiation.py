"""Powers in GF(p^m) from an exponent's m digits in base p, by section 3 of Avanzi and Mihailescu.

g^n is the product of the frobenius(i) of g^(n_i), so all digits share the squarings of one.
"""

from collections.abc import Callable

from pmns.ir import types
from pmns.library.chains import squarings
from pmns.library.power_plans import Plan, window_count
from pmns.library.subfields import is_split
from pmns.trace import Array, Element, Public, Secret, each, repeat, select
from pmns.trace.program import current

MAX_UNROLLED_DEGREE = 8
"""Up to here a product is so short that its latency counts for more than its instructions."""


def _fill(table: Array[Element], g: Element) -> None:
    """g^0, g^1 and so on. An entry comes from two of half its index, so few wait for each other."""
    table[0], table[1] = g.like(1), g

    def extend(done: Public) -> None:
        i = done + 1
        table[i * 2] = table[i] ** 2
        table[i * 2 + 1] = table[i] * table[i + 1]

    each(table.count // 2 - 1, extend)


def _times_entry(value: Element, table: Array[Element], index: Secret, secret: bool) -> Element:
    if secret:
        return value * table[index]
    public = index.declassify()
    return repeat(public.at_most(1), lambda _, old: old * table[public], value)


def _each_window(digit: Secret, count: int, window: int, body: Callable[[Public, Secret], None]) -> None:
    def step(j: Public, rest: Secret) -> Secret:
        body(j, rest.bits(0, window))
        return rest >> window

    repeat(count, step, digit)


def right_to_left(g: Element, digits: Array[Secret], secret: bool) -> Element:
    """Section 3.1. It uses up the digits."""
    m = digits.count
    powers = Array.elements(m, g.field)
    each(m, lambda i: powers.__setitem__(i, g.like(1)))

    def take_bit(_: Public, square: Element) -> Element:
        def update(i: Public) -> None:
            bit, old = digits[i].bits(0), powers[i]
            digits[i] = digits[i] >> 1
            if secret:
                powers[i] = select(bit, old * square, old)
            else:
                powers[i] = repeat(bit.declassify(), lambda _, value: value * square, old)

        each(m, update)
        return square**2

    repeat(g.field.p.bit_length(), take_bit, g)
    return repeat(m - 1, lambda i, value: value.frobenius() * powers[m - 2 - i], powers[m - 1])


def fill_baby_windows(table: Array[Element], g: Element, plan: Plan) -> None:
    """Step 2 of Algorithm 1: entry j 2^window + t is g^(t 2^(j passes window))."""
    entries = 1 << plan.window

    def row(j: Public, base: Element) -> Element:
        part = table.part(j * entries, entries)
        _fill(part, base)
        return squarings(part[entries // 2] ** 2, (plan.passes - 1) * plan.window)

    repeat(table.count // entries, row, g)


def giant_windows(table: Array[Element], digits: Array[Secret], plan: Plan, secret: bool) -> Element:
    """Step 3 of Algorithm 1, which needs no squaring.

    With several passes it is a comb: a row of the table serves as many neighbouring windows, one in each.
    """
    m, window, entries = digits.count, plan.window, 1 << plan.window
    one = Element.of(1, types.field_of(table.kind))

    def baby(j: Public, state: tuple[Element, Secret]) -> tuple[Element, Secret]:
        value, rest = state
        return _times_entry(
            value, table.part(j * entries, entries), rest.bits(0, window), secret
        ), rest >> window * plan.passes

    def one_pass(digit: Callable[[Public], Secret]) -> Element:
        def giant(i: Public, value: Element) -> Element:
            return repeat(table.count // entries, baby, (value.frobenius(), digit(m - 1 - i)))[0]

        return repeat(m, giant, one)

    def next_pass(done: Public, value: Element) -> Element:
        return squarings(value, window) * one_pass(lambda i: digits[i] >> (plan.passes - 1 - done) * window)

    return one_pass(digits.__getitem__) if plan.passes == 1 else repeat(plan.passes, next_pass, one)


def abuse_frobenius(g: Element, digits: Array[Secret], window: int, secret: bool) -> Element:
    """Algorithm 2, with its loops exchanged: the products of one digit's windows are independent."""
    m, k = digits.count, window_count(g.field.p, window)
    table, columns = Array.elements(1 << window, g.field), Array.elements(k, g.field)
    _fill(table, g)

    def start(j: Public, index: Secret) -> None:
        columns[j] = table[index if secret else index.declassify()]

    def extend(j: Public, index: Secret) -> None:
        columns[j] = _times_entry(columns[j].frobenius(), table, index, secret)

    def join(j: Public, value: Element) -> Element:
        return repeat(window, lambda _, x: x**2, value) * columns[k - 2 - j]

    _each_window(digits[m - 1], k, window, start)
    each(m - 1, lambda i: _each_window(digits[m - 2 - i], k, window, extend))
    return repeat(k - 1, join, columns[k - 1])


def _abuse_frobenius_unrolled(g: Element, digits: Array[Secret], window: int, secret: bool) -> Element:
    """Algorithm 2 in its own order, with a column's products set between the squarings that wait for
    each other. Entry 0 is multiplied by like any other, as a branch would cost more."""
    m, k = digits.count, window_count(g.field.p, window)
    table = Array.elements(1 << window, g.field)
    _fill(table, g)

    def entry(rest: Secret) -> Element:
        index = rest.bits((k - 1) * window, window)
        return table[index if secret else index.declassify()]

    def absorb(value: Element | None, rests: tuple[Secret, ...]) -> tuple[Element, tuple[Secret, ...]]:
        column = entry(rests[-1])
        for turn in range(window):
            value = None if value is None else value**2
            for rest in rests[-2::-1][-(-turn * (m - 1) // window) : -(-(turn + 1) * (m - 1) // window)]:
                column = column.frobenius() * entry(rest)
        return column if value is None else value * column, tuple(rest << window for rest in rests)

    first = absorb(None, tuple(digits[i].bits(0, k * window) for i in range(m)))
    return repeat(k - 1, lambda _, state: absorb(*state), first)[0]


def _abuse_frobenius_in_place(g: Element, digits: Array[Secret], window: int, secret: bool) -> Element:
    """Algorithm 2 in its own order, for a long p. An array of all its columns could take megabytes."""
    m, k = digits.count, window_count(g.field.p, window)
    table = Array.elements(1 << window, g.field)
    _fill(table, g)

    def absorb(j: Public, value: Element) -> Element:
        def index(i: Public | int) -> Secret:
            return digits[i].bits((k - 1 - j) * window, window)

        def extend(i: Public, column: Element) -> Element:
            return _times_entry(column.frobenius(), table, index(m - 2 - i), secret)

        top = index(m - 1)
        column = repeat(m - 1, extend, table[top if secret else top.declassify()])
        return repeat(j.at_most(1), lambda _, first: squarings(value, window) * first, column)

    return repeat(k, absorb, g)


def power_of_digits(g: Element, digits: Array[Secret], plan: Plan, *, secret: bool = True) -> Element:
    """With `secret` off, the time depends on the digits, and there must be one lane."""
    if plan.method == "right-to-left":
        return right_to_left(g, digits, secret)
    if plan.method == "frobenius" and not g.field.is_word_sized:
        return _abuse_frobenius_in_place(g, digits, plan.window, secret)
    if plan.method == "frobenius":
        short = digits.count * current().lanes <= MAX_UNROLLED_DEGREE and not is_split(g.field)
        return (_abuse_frobenius_unrolled if short else abuse_frobenius)(g, digits, plan.window, secret)
    table = Array.elements(plan.table, g.field)
    fill_baby_windows(table, g, plan)
    return giant_windows(table, digits, plan, secret)
