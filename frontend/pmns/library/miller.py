"""Miller's loop for the optimal ate pairing on BLS12 and BN curves.

The running point is projective, on the twist. Its lines are those of Costello, Lange and Naehrig, "Faster
pairing computations on curves with high-degree twists". They are right up to a factor in GF(p^4), which the
final power removes.
"""

from functools import cache
from typing import NamedTuple

from pmns.curves.pairings import Pairing
from pmns.library.endomorphism import psi
from pmns.library.points import Affine
from pmns.library.projective import doubling
from pmns.library.terms import sparsest
from pmns.trace import (
    Array,
    Element,
    Public,
    Secret,
    Tower,
    TowerElement,
    function,
    public_entry,
    repeat,
    select,
)

Line = tuple[Element, Element, Element]
"""The (a, b, c) of a y - b x + c, which takes the coordinates of a point of G1."""

_PLUS, _MINUS, _PSI, _MINUS_PSI_SQUARED = range(4)
"""What the loop can add: Q, -Q, and at the end on a BN curve, two images of Q."""
_ADDENDS = 4


@cache
def tower_of(pairing: Pairing) -> Tower:
    """GF(p^12), as GF(p^6)[w] with w^2 = v, where GF(p^6) is GF(p^2)[v] with v^3 = xi."""
    return Tower(Tower(pairing.field, 3, pairing.xi), 2, (0, 1))


class Pairs(NamedTuple):
    """Room for some pairs of points P and Q, whose loops share their squarings."""

    ps: Array[Element]
    """-x and y of each P."""
    addends: Array[Element]
    """x and y of each addend of each pair."""
    running: Array[Element]
    """X, Y and Z of each pair's multiple of Q."""
    trivial: Array[Secret]

    @classmethod
    def allocate(cls, pairing: Pairing, capacity: int) -> "Pairs":
        addends, running = (Array.elements(size * capacity, pairing.field) for size in (2 * _ADDENDS, 3))
        return cls(Array.elements(2 * capacity), addends, running, Array.secrets(capacity, 1))


class _Step(NamedTuple):
    doublings: int
    addend: int | None


def _steps(pairing: Pairing) -> list[_Step]:
    """The first step only says what the running point starts as."""
    terms = sparsest(pairing.seed if pairing.family == "bls12" else 6 * pairing.seed + 2)[::-1]
    above = [terms[0], *terms]
    steps = [
        _Step(high.place - term.place, _PLUS if term.digit > 0 else _MINUS)
        for high, term in zip(above, terms, strict=False)
    ]
    steps += [_Step(terms[-1].place, None)] if terms[-1].place else []
    return steps + ([_Step(0, _PSI), _Step(0, _MINUS_PSI_SQUARED)] if pairing.family == "bn" else [])


@function
def put(pairing: Pairing, pairs: Pairs, index: Public, p: Affine, q: Affine, trivial: Secret) -> None:
    """A trivial pair has a point at infinity, and adds nothing to the product."""
    zero = Element.of(0)
    pairs.ps[2 * index], pairs.ps[2 * index + 1] = select(trivial, (zero, zero), (-p.x, p.y))
    pairs.trivial[index] = trivial
    addends = [q, Affine(q.x, -q.y)]
    if pairing.family == "bn":
        image = Affine(*psi(pairing.g2, *q))
        addends += [image, Affine(*psi(pairing.g2, image.x, -image.y))]
    for k, coordinate in enumerate(each for addend in addends for each in addend):
        pairs.addends[2 * _ADDENDS * index + k] = coordinate
    for k, coordinate in enumerate((*addends[_steps(pairing)[0].addend or _PLUS], q.x.like(1))):
        pairs.running[3 * index + k] = coordinate


def tangent(pairing: Pairing, x: Element, y: Element, z: Element) -> tuple[tuple[Element, ...], Line]:
    """The double of a point, and the line: 4M + 5S."""
    double, a, c = doubling(pairing.g2, (x, y, z))
    return double, (a, 3 * x**2, c)


def _chord(addend: Affine, x: Element, y: Element, z: Element) -> tuple[tuple[Element, ...], Line]:
    """The sum, and the line: 11M + 2S. The loop never meets equal or opposite points of G2."""
    rise, run = y - addend.y * z, x - addend.x * z
    square = run**2
    cube, g = run * square, x * square
    h = cube + z * rise**2 - 2 * g
    return (run * h, rise * (g - h) - y * cube, z * cube), (run, rise, rise * addend.x - run * addend.y)


@function
def times_line(pairing: Pairing, f: TowerElement, line: Line, minus_x: Element, y: Element) -> TowerElement:
    a, b, c = line[0].times_base(y), line[1].times_base(minus_x), line[2]
    return f * f.field.of(((a,), (b, c)) if pairing.twist == "D" else ((c, b), (0, a)))


@function
def square(f: TowerElement) -> TowerElement:
    return f**2


@function
def miller_loop(pairing: Pairing, pairs: Pairs, count: Public) -> TowerElement:
    """The product of the functions of the first `count` pairs."""
    steps = _steps(pairing)[1:]

    def running(i: Public) -> list[Element]:
        return [pairs.running[3 * i + k] for k in range(3)]

    def advance(i: Public, f: TowerElement, point: tuple[Element, ...], line: Line) -> TowerElement:
        for k, coordinate in enumerate(point):
            pairs.running[3 * i + k] = coordinate
        # The line of a trivial pair is then 1 or w^3.
        constant = select(pairs.trivial[i], line[2].like(1), line[2])
        return times_line(pairing, f, (*line[:2], constant), pairs.ps[2 * i], pairs.ps[2 * i + 1])

    def double(_: Public, f: TowerElement) -> TowerElement:
        return repeat(count, lambda i, f: advance(i, f, *tangent(pairing, *running(i))), square(f))

    def step(k: Public, f: TowerElement) -> TowerElement:
        def add(i: Public, f: TowerElement) -> TowerElement:
            at = 2 * (_ADDENDS * i + public_entry([each.addend or _PLUS for each in steps], k))
            return advance(i, f, *_chord(Affine(pairs.addends[at], pairs.addends[at + 1]), *running(i)))

        f = repeat(public_entry([each.doublings for each in steps], k), double, f)
        return repeat(count * public_entry([each.addend is not None for each in steps], k), add, f)

    return repeat(len(steps), step, tower_of(pairing).of(1))
