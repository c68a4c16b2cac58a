"""Cases whose operands are extreme in the words that a number system stores."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from pmns.base.reference import ReferenceField
from pmns.check import carries
from pmns.check.cases import Case, Stored, Suite
from pmns.check.oracles import Oracle
from pmns.representations.forms import Form, Words
from pmns.representations.mont import Limbs

EXTREME_FORMS = 96
CARRY_CASES = 300
"""Of each kind, for a product or a square on full words."""
COSTLY_CASES = 8
FORMULA_CASES = 48


class _Maker:
    def __init__(self, field: ReferenceField, form: Form) -> None:
        self._field, self._form = field, form

    def operand(self, words: Words) -> Stored:
        coefficients = self._form.coefficients(words)
        assert coefficients is not None
        operand = Stored(self._field.pack(coefficients))
        operand.words, operand.element = words, self._field.of(coefficients)
        return operand

    def suite(self, name: str, rows: Sequence[Sequence[Stored]], answer: Callable[..., Any]) -> Suite:
        code = self._field.encode
        return Suite(name, [Case(tuple(row), (code(answer(*(a.element for a in row))),)) for row in rows])


def _carry_suites(maker: _Maker, form: Limbs, rng: Random) -> Iterator[Suite]:
    def operand(integer: int) -> Stored:
        return maker.operand(form.split(integer))

    blind = [operand(form.integer(rng)) for _ in range(CARRY_CASES)]
    pairs = [(a, rng.choice(blind)) for a in blind]
    factors = carries.factors if form.has_factor else carries.solinas_factors
    pairs += [(operand(a), operand(b)) for a, b in factors(form, rng)]
    yield maker.suite("mul", pairs, operator.mul)
    roots = carries.roots(form, rng, CARRY_CASES) if form.has_factor else carries.solinas_roots(form, rng)
    singles = [*blind, *map(operand, roots)]
    yield maker.suite("sqr", [(a,) for a in singles], lambda a: a * a)


def suites(field: ReferenceField, form: Form, rng: Random) -> Iterator[Suite]:
    maker, code = _Maker(field, form), field.encode
    corners = corners_of(field, form)
    values = corners + [maker.operand(form.extreme(rng)) for _ in range(EXTREME_FORMS)]
    pairs = [*product(corners, corners), *((a, rng.choice(values)) for a in values)]
    singles = [(a,) for a in values]
    # `from_bytes` reads the same elements, which it may well hold in these forms again.
    yield Suite("from_bytes", [Case((bytes(a),), (a,)) for a in values])
    yield Suite("to_bytes", [Case((a,), (a,)) for a in values])
    for name in ("add", "sub", "mul"):
        yield maker.suite(name, pairs, getattr(operator, name))
    yield maker.suite("neg", singles, operator.neg)
    yield maker.suite("sqr", singles, lambda a: a * a)
    yield Suite("is_zero", [Case((a,), (), a.element.is_zero()) for a in values])
    alike = [(a, bytes(a)) for a in values[: 4 * len(corners)]]
    yield Suite("equal", [Case((a, b), (), a == b) for a, b in [*product(corners, corners), *alike]])
    few = values[: len(corners) + COSTLY_CASES]
    yield maker.suite("inv", [(a,) for a in few], field.invert)
    yield maker.suite("frobenius", [(a,) for a in few], lambda a: a.frobenius())
    yield Suite("pow", [Case((a, b"\x13", 1), (code(a.element**0x13),)) for a in few])
    if isinstance(form, Limbs) and form.radix == 64:
        yield from _carry_suites(maker, form, rng)


def corners_of(field: ReferenceField, form: Form) -> list[Stored]:
    return [*map(_Maker(field, form).operand, form.corners())]


def formula_suites(
    field: ReferenceField, form: Form, rng: Random, oracles: Iterable[Oracle]
) -> Iterator[Suite]:
    """A formula spends the room that the bounds leave, so it is here that a missing reduction shows."""
    maker = _Maker(field, form)
    corners = corners_of(field, form)
    values = 2 * corners + [maker.operand(form.extreme(rng)) for _ in range(FORMULA_CASES)]
    for name, arity, evaluate in oracles:
        rows = [[corner] * arity for corner in corners]
        rows += [rng.choices(values, k=arity) for _ in range(FORMULA_CASES)]
        answers = (evaluate([a.element for a in row]) for row in rows)
        cases = [Case(tuple(r), tuple(map(field.encode, a))) for r, a in zip(rows, answers, strict=True)]
        yield Suite(name, cases)
