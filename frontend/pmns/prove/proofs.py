"""Proves one goal."""

import random
from collections.abc import Iterator, Sequence

from pmns.prove import draws
from pmns.prove.algebra.builder import Builder
from pmns.prove.algebra.congruences import leftover
from pmns.prove.algebra.expansion import Polynomial
from pmns.prove.algebra.forms import Atom, Form, Quotient, Span, combine, simplest
from pmns.prove.algebra.ranges import Narrowed, Ranges, Whole
from pmns.prove.encodings import Bound, Encoding, Limit, Weights
from pmns.prove.errors import Stuck
from pmns.prove.goals import Goal
from pmns.prove.meanings import compute
from pmns.prove.terms import Term
from pmns.prove.translation import Translation

Case = Sequence[Bound]


def weighted(weights: Weights, words: Sequence[Form]) -> Form:
    return combine(0, [(weight, words[i]) for i, weight in weights.items()])


def element(encoding: Encoding, parts: Sequence[Sequence[Form]]) -> list[Form]:
    return [weighted(weights, words) for words in parts for weights in encoding.coefficients]


def _region(encoding: Encoding, bound: Bound) -> tuple[list[Span], list[Limit]]:
    limits = encoding.limits(bound)
    return draws.spans_of([word.span for word in encoding.words], limits), limits


def _know(ranges: Ranges, limits: Sequence[Limit], atoms: Sequence[Atom]) -> None:
    for limit in limits:
        if len(limit.weights) > 1:
            ranges.know(Whole({atoms[i]: weight for i, weight in limit.weights.items()}, limit.span))


class _Proof:
    """That the result is right for all operands within the widest of some cases' bounds."""

    def __init__(self, goal: Goal, cases: Sequence[Case]) -> None:
        self._goal, self._b, self._random = goal, Builder(len(draws.STYLES)), random.Random(0)
        widest = [tuple(map(max, zip(*bounds, strict=True))) for bounds in zip(*cases, strict=True)]
        self._atoms = [
            [self._operand(each.encoding, bound) for _ in each.parts] for each, bound in zip(goal.operands, widest, strict=False)
        ]
        given = [[[*map(simplest, atoms)] for atoms in parts] for parts in self._atoms]
        inputs = {
            term: form
            for each, parts in zip(goal.operands, given, strict=True)
            for terms, forms in zip(each.parts, parts, strict=True)
            for term, form in zip(terms, forms, strict=True)
        }
        self._translation = Translation(goal.g, self._b, inputs, goal.roots)
        self._parts = [[self._translation.whole(*word) for word in part] for part in goal.parts]
        elements = [element(each.encoding, parts) for each, parts in zip(goal.operands, given, strict=True)]
        meant = compute(goal.tree, goal.field, lambda leaf: elements[leaf[1]], self._b.product)
        for found, wanted in zip(element(goal.encoding, self._parts), meant, strict=True):
            if left := leftover(self._b.ranges, found - wanted, goal.field.p):
                raise self._blame(left)
        self._sums: dict[tuple[int, str], Form] = {}

    def _operand(self, encoding: Encoding, bound: Bound) -> list[Atom]:
        spans, limits = _region(encoding, bound)
        drawn = [draws.draw(spans, limits, style, self._random) for style in draws.STYLES]
        atoms = [Atom(span, samples) for span, samples in zip(spans, zip(*drawn, strict=True), strict=True)]
        _know(self._b.ranges, limits, atoms)
        return atoms

    def _made(self, words: Sequence[int], part: int = 0) -> object:
        """The instruction that makes the last of some words of the result."""
        term = self._goal.parts[part][max(words)].integer
        return term.at if isinstance(term, Term) else None

    def _blame(self, left: Polynomial) -> Stuck:
        atoms = sorted({atom for monomial in left for atom in monomial if atom.at}, key=lambda atom: atom.age)
        for atom in atoms:
            if term := self._translation.unknowns.get(atom):
                return Stuck(f"{self._goal.name} may depend on {_describe(term)}", atom.at)
        if atoms and isinstance(atoms[-1], Quotient):
            return Stuck(f"what it carries out may be missing from {self._goal.name}", atoms[-1].at)
        last = atoms[-1].at if atoms else self._made(range(len(self._goal.encoding.words)))
        return Stuck(f"{self._goal.name} may stand for another element", last)

    def check_bound(self, case: Case, alone: bool) -> None:
        ranges = self._b.ranges if alone else self._narrowed(case)
        for index, words in enumerate(self._parts):
            for limit in self._goal.encoding.limits(case[-1]):
                if (key := (index, limit.name)) not in self._sums:
                    self._sums[key] = weighted(limit.weights, words)
                if not ranges.within(self._sums[key], limit.span):
                    raise Stuck(f"{limit.name} of {self._goal.name} may pass its bound", self._made([*limit.weights], index))

    def _narrowed(self, case: Case) -> Ranges:
        regions = [_region(each.encoding, bound) for each, bound in zip(self._goal.operands, case, strict=False)]
        held = [(atoms, *region) for parts, region in zip(self._atoms, regions, strict=True) for atoms in parts]
        ranges = Narrowed({atom: span for atoms, spans, _ in held for atom, span in zip(atoms, spans, strict=True)})
        for atoms, _, limits in held:
            _know(ranges, limits, atoms)
        return ranges


def _describe(term: Term) -> str:
    return "an address" if term.op == "address" else str(term.args[0])


def failures(goal: Goal, cases: Sequence[Case]) -> Iterator[tuple[Stuck, Sequence[Case]]]:
    """Each attempt that fails, with its cases. The goal is proved unless one has a single case.

    One proof usually serves all cases, and only the result's bound is checked for each.
    """
    groups: list[Sequence[Case]] = []
    try:
        proof = _Proof(goal, cases)
    except Stuck as stuck:
        yield stuck, cases
        groups = [cases[: len(cases) // 2], cases[len(cases) // 2 :]]
    else:
        for case in cases:
            try:
                proof.check_bound(case, alone=len(cases) == 1)
            except Stuck as stuck:
                yield stuck, cases
                groups.append([case])
    for group in groups if len(cases) > 1 else ():
        yield from failures(goal, group)
