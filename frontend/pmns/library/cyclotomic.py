"""Powers in the subgroup of GF(p^12) of order p^4 - p^2 + 1, where the inverse is the conjugate.

Over GF(p^4) = GF(p^2)[s], with s = w^3, an element is a + b w + c w^2. With a bar for the conjugate there,
Granger and Scott ("Faster squaring in the cyclotomic subgroup of sixth degree extensions") show that its
square is (3 a^2 - 2 bar a, 3 s c^2 + 2 bar b, 3 b^2 - 2 bar c). Here squarings work on three times the
element, which drops those factors of 3.

The new b and c do not depend on a. So a long run of squarings can leave a out, as in Karabina, "Squaring in
cyclotomic subgroups", and find it again from a b = s c^2 + bar b. Only the element 1 has b = 0.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pmns.base.numbers import inverse
from pmns.library.field import SharedInversion
from pmns.library.terms import Term, signed_windows, sparsest
from pmns.trace import (
    Array,
    Element,
    Public,
    Tower,
    TowerElement,
    each,
    function,
    public_entry,
    repeat,
    select,
)
from pmns.trace.program import current

PRODUCT, SQUARE, SHORT_SQUARE, RECOVERY = 54, 24, 16, 40
"""About what each costs, in products of GF(p)."""
WIDTHS = range(1, 6)

Quartic = TowerElement


class _Shelf:
    """An array of elements of a tower."""

    def __init__(self, tower: Tower, count: int) -> None:
        self._tower, self._size = tower, tower.total_degree // tower.bottom.degree
        self._leaves = Array.elements(count * self._size, tower.bottom)

    def __getitem__(self, index: Public | int) -> TowerElement:
        return self._tower.from_leaves(self._leaves[index * self._size + k] for k in range(self._size))

    def __setitem__(self, index: Public | int, value: TowerElement) -> None:
        for k, leaf in enumerate(value.leaves()):
            self._leaves[index * self._size + k] = leaf


@cache
def _quartic(tower: Tower) -> Tower:
    assert isinstance(tower.base, Tower)
    return Tower(tower.bottom, 2, tower.base.nonresidue)


def _thirds(g: TowerElement) -> tuple[Quartic, Quartic, Quartic]:
    (w0, w2, w4), (w1, w3, w5) = (half.parts for half in g.parts)
    of = _quartic(g.field).of
    return of((w0, w3)), of((w1, w4)), of((w2, w5))


def _from_thirds(tower: Tower, a: Quartic, b: Quartic, c: Quartic) -> TowerElement:
    (w0, w3), (w1, w4), (w2, w5) = a.parts, b.parts, c.parts
    return tower.of(((w0, w2, w4), (w1, w3, w5)))


def _plus_conjugate(x: Quartic, factor: int, y: Quartic) -> Quartic:
    """x + factor bar y, with no negation."""
    low, high = (abs(factor) * y).parts
    x0, x1 = x.parts
    return x.field.of((x0 + low, x1 - high) if factor > 0 else (x0 - low, x1 + high))


def _short_square(b: Quartic, c: Quartic) -> tuple[Quartic, Quartic]:
    return _plus_conjugate(c**2 * (0, 1), 2, b), _plus_conjugate(b**2, -2, c)


@function
def product(f: TowerElement, g: TowerElement) -> TowerElement:
    return f * g


def tripled_square(g: TowerElement) -> TowerElement:
    """From three times an element, three times its square."""
    a, b, c = _thirds(g)
    return _from_thirds(g.field, _plus_conjugate(a**2, -2, a), *_short_square(b, c))


@function
def _squarings(g: TowerElement, count: Public) -> TowerElement:
    return repeat(count, lambda _, value: tripled_square(value), g)


@function
def _scaled(g: TowerElement, factor: Element) -> TowerElement:
    return g.field.from_leaves(leaf.times_base(factor) for leaf in g.leaves())


class _Plan(NamedTuple):
    """The exponent is the sum of all the terms."""

    short: list[Term]
    """Those that are reached by short squarings. The last has the digit 0, and is where `rest` starts."""
    rest: list[Term]

    @property
    def largest(self) -> int:
        return max(abs(term.digit) for term in self.rest)

    def cost(self, inversion: int) -> int:
        table = SQUARE + self.largest // 2 * PRODUCT if self.largest > 1 else 0
        total = table + self.rest[-1].place * SQUARE + (len(self.rest) - 1) * PRODUCT
        if not self.short:
            return total
        return (
            total
            + self.short[-1].place * SHORT_SQUARE
            + len(self.short) * (RECOVERY + PRODUCT)
            - PRODUCT
            + inversion
        )


@cache
def _plan(exponent: int, inversion: int) -> _Plan:
    plans = [_Plan([], signed_windows(exponent, width)) for width in WIDTHS]
    terms = sparsest(exponent)
    for k, (place, _) in enumerate(terms):
        rest = sum(term.digit << term.place - place for term in terms[k:])
        plans += [_Plan([*terms[:k], Term(place, 0)], signed_windows(rest, width)) for width in WIDTHS]
    return min(plans, key=lambda plan: plan.cost(inversion))


def _by_windows(tripled: TowerElement, plan: _Plan) -> TowerElement:
    """Three times the power, from three times the element."""
    terms, count = plan.rest[::-1], plan.largest // 2 + 1
    third = Element.of(inverse(3, tripled.field.bottom.p))
    table = _Shelf(tripled.field, 2 * count)  # Each odd power, and then its inverse.

    def keep(i: Public | int, power: TowerElement) -> TowerElement:
        table[2 * i], table[2 * i + 1] = power, power.adjugate()
        return power

    def entry(term: Term) -> int:
        return abs(term.digit) - (term.digit > 0)

    def step(i: Public, total: TowerElement) -> TowerElement:
        gaps = [high.place - low.place for high, low in pairwise(terms)]
        total = _squarings(total, public_entry(gaps, i))
        return product(total, table[public_entry([entry(term) for term in terms[1:]], i)])

    first = keep(0, _scaled(tripled, third))
    if count > 1:
        square = _scaled(_squarings(tripled, Public.of(1)), third)
        repeat(count - 1, lambda i, power: keep(i + 1, product(power, square)), first)
    start = tripled if terms[0].digit == 1 else _scaled(table[entry(terms[0])], Element.of(3))
    total = repeat(len(terms) - 1, step, start)
    return _squarings(total, Public.of(terms[-1].place)) if terms[-1].place else total


def _by_short_squarings(tripled: TowerElement, places: list[int]) -> _Shelf:
    """Three times the element to each 2^place, from three times the element."""
    tower, count = tripled.field, len(places)
    powers, shared, ones = _Shelf(tower, count), SharedInversion(count), Array.secrets(count, 1)

    def climb(i: Public, state: tuple[Quartic, Quartic]) -> tuple[Quartic, Quartic]:
        gaps = [high - low for low, high in pairwise([0, *places])]
        b, c = repeat(public_entry(gaps, i), lambda _, pair: _short_square(*pair), state)
        norm = b.norm()
        low, high = norm.coefficients()
        ones[i] = shared.put(i, low**2 - high**2 * norm.field.nonresidue)
        powers[i] = _from_thirds(
            tower, _plus_conjugate(c**2 * (0, 1), 3, b) * b.adjugate() * norm.frobenius(), b, c
        )
        return b, c

    def recover(i: Public) -> None:
        numerator, b, c = _thirds(powers[i])
        a = b.field.from_leaves(leaf.times_base(inverses[i]) for leaf in numerator.leaves())
        powers[i] = _from_thirds(tower, select(ones[i], a.field.of(3), a), b, c)

    repeat(count, climb, _thirds(tripled)[1:])
    inverses = shared.finish(Public.of(count))
    each(count, recover)
    return powers


@function
def power(g: TowerElement, exponent: int) -> TowerElement:
    """To a public exponent other than 0."""
    if exponent < 0:
        return power(g, -exponent).adjugate()
    plan, tripled = _plan(exponent, current().inversion_cost), _scaled(g, Element.of(3))
    if not plan.short:
        total = _by_windows(tripled, plan)
    else:
        powers = _by_short_squarings(tripled, [term.place for term in plan.short])
        for i in (i for i, term in enumerate(plan.short) if term.digit < 0):
            powers[i] = powers[i].adjugate()
        last = len(plan.short) - 1
        total = repeat(last, lambda i, total: product(total, powers[i]), _by_windows(powers[last], plan))
    p = g.field.bottom.p
    return _scaled(total, Element.of(inverse(3 ** max(1, len(plan.short)), p)))
