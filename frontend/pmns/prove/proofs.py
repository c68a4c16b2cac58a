"""Proves one goal."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pmns.prove.algebra.builder import Builder
from pmns.prove.algebra.congruences import leftover
from pmns.prove.algebra.expansion import Polynomial, is_multiple
from pmns.prove.algebra.forms import Atom, Form, Quotient, Remainder, of, simplest
from pmns.prove.algebra.ranges import Narrowed, Ranges, Whole
from pmns.prove.algebra.rounding import Rounding
from pmns.prove.encodings.draws import STYLES, Region
from pmns.prove.encodings.model import ANY, Bound, Limit, Tie, weighted
from pmns.prove.errors import Stuck
from pmns.prove.evaluation import evaluate
from pmns.prove.goals import Goal
from pmns.prove.meanings import compute
from pmns.prove.terms import Term
from pmns.prove.translation import Translation

Case = Sequence[Bound]


class _Given(NamedTuple):
    """The variables of one part of an operand."""

    atoms: list[Atom]
    forms: list[Form]


def _know(ranges: Ranges, region: Region, atoms: Sequence[Atom]) -> None:
    for limit in region.limits:
        if len(limit.weights) > 1:
            ranges.know(Whole({atoms[i]: weight for i, weight in limit.weights.items()}, limit.span))


def _give(rounding: Rounding, region: Region, drawn: Sequence[Sequence[int]]) -> _Given:
    """A tied word is a remainder, whose quotient may be anything."""
    samples = list(zip(*drawn, strict=True))
    atoms = [Atom(*each) for each in zip(region.spans, samples, strict=True)]
    forms = [*map(simplest, atoms)]
    for word, weights, modulus in region.encoding.ties:
        forms[word] = weighted(weights, forms)
        if modulus:
            quotients = [
                (x - y) // modulus
                for x, y in zip(samples[word], forms[word].samples(len(drawn)), strict=True)
            ]
            definition = forms[word] + of(Atom(ANY, tuple(quotients))) * modulus
            atoms[word] = rest = Remainder(region.spans[word], samples[word])
            rest.definition, rest.rounds = definition, None
            forms[word] = of(rest)
        else:
            rounding.note_error(atoms[max(weights)])
    _know(rounding.builder.ranges, region, atoms)
    return _Given(atoms, forms)


class _Proof:
    """That the result stands for the right element, for operands within the widest of some cases' bounds."""

    def __init__(self, goal: Goal, cases: Sequence[Case]) -> None:
        self._goal, self._b, rng = goal, Builder(len(STYLES)), random.Random(0)
        self._valid = {*range(len(STYLES))}
        """The samples whose operands are within their bounds."""
        self._given: list[list[_Given]] = []
        inputs: dict[Term, Form] = {}
        rounding, elements = Rounding(self._b), []
        for index, operand in enumerate(goal.operands):
            bounds = {case[index] for case in cases}
            region = Region(operand.encoding, tuple(map(max, zip(*bounds, strict=True))))
            drawn = [[region.draw(style[index % 2], rng) for style in STYLES] for _ in operand.parts]
            self._valid -= {i for part in drawn for i, values in enumerate(part) if region.fault(values)}
            parts = [_give(rounding, region, part) for part in drawn]
            for terms, part in zip(operand.parts, parts, strict=True):
                inputs |= dict(zip(terms, part.forms, strict=False))
            elements.append(
                [weighted(each, part.forms) for part in parts for each in operand.encoding.coefficients]
            )
            self._given.append(parts)
            if not all(region.holds(Region(operand.encoding, bound)) for bound in bounds):
                raise Stuck(f"no one bound on {operand.name} covers all its cases")
        self._translation = Translation(goal.g, rounding, inputs, goal.roots)
        self._words = [[self._translation.whole(*word) for word in part] for part in goal.parts]
        self._cross_check(inputs)
        self._witnesses = [goal.encoding.witness(rounding, words) for words in self._words]
        self._sums: dict[tuple[int, str], Form] = {}

        meant = iter(compute(goal.tree, goal.field, lambda leaf: elements[leaf[1]], self._b.product))
        for words, witness in zip(self._words, self._witnesses, strict=True):
            for tie in goal.encoding.ties:
                self._check_tie(tie, [*words, *witness.forms])
            variables = [*(word * witness.factor for word in words), *witness.multiples]
            for weights in goal.encoding.coefficients:
                difference = weighted(weights, variables) - next(meant) * witness.factor
                if left := leftover(self._b.ranges, difference, goal.field.p):
                    raise self._blame(left)

    def _cross_check(self, inputs: dict[Term, Form]) -> None:
        """A guard against faults in the prover: on the samples, the forms must be what the terms give."""
        known = inputs | {term: of(atom) for atom, term in self._translation.unknowns.items()}
        for index in self._valid:
            values = defaultdict(int, {term: self._b.samples(form)[index] for term, form in known.items()})
            value = evaluate(self._goal.order, values.__getitem__)
            for root in self._goal.roots:
                if value(root) != self._b.samples(self._translation.exact(root))[index]:
                    raise Stuck("the prover disagrees with itself: please report this")

    def _check_tie(self, tie: Tie, variables: Sequence[Form]) -> None:
        difference = variables[tie.word] - weighted(tie.weights, variables)
        if tie.modulus % 2:
            if left := leftover(self._b.ranges, difference, tie.modulus):
                raise self._blame(left)
        elif not (
            is_multiple(difference, tie.modulus.bit_length() - 1)
            if tie.modulus
            else self._b.within(difference, (0, 0))
        ):
            raise Stuck(
                f"word {tie.word} of {self._goal.name} may disagree with the others", self._maker([tie.word])
            )

    def _maker(self, variables: Sequence[int], part: int = 0) -> object:
        """The instruction that makes the last of some words of the result."""
        words = self._goal.parts[part]
        term = words[min(max(variables), len(words) - 1)].integer
        return term.at if isinstance(term, Term) else None

    def _blame(self, left: Polynomial) -> Stuck:
        name = self._goal.name
        atoms = sorted({atom for monomial in left for atom in monomial if atom.at}, key=lambda atom: atom.age)
        for atom in atoms:
            if term := self._translation.unknowns.get(atom):
                return Stuck(
                    f"{name} may depend on {'an address' if term.op == 'address' else term.args[0]}", atom.at
                )
        if atoms and isinstance(atoms[-1], Quotient):
            return Stuck(f"a carry or some bits from here may be missing from {name}", atoms[-1].at)
        last = atoms[-1].at if atoms else self._maker([len(self._goal.encoding.words)])
        return Stuck(f"{name} may stand for another element", last)

    def check_bound(self, case: Case, alone: bool) -> None:
        ranges = self._b.ranges if alone else self._narrowed(case)
        for part in range(len(self._words)):
            for limit in self._goal.encoding.limits(case[-1]):
                if not self._holds(ranges, part, limit):
                    raise Stuck(
                        f"{limit.name} of {self._goal.name} may pass its bound",
                        self._maker([*limit.weights], part),
                    )

    def _holds(self, ranges: Ranges, part: int, limit: Limit) -> bool:
        words, witness = self._words[part], self._witnesses[part]
        factor = witness.factor if max(limit.weights) >= len(words) else 1
        if (key := (part, limit.name)) not in self._sums:
            self._sums[key] = weighted(
                limit.weights, [*(word * factor for word in words), *witness.multiples]
            )
        low, high = limit.span
        return ranges.within(self._sums[key], ((low - 1) * factor + 1, (high + 1) * factor - 1))

    def _narrowed(self, case: Case) -> Ranges:
        regions = [
            Region(each.encoding, bound) for each, bound in zip(self._goal.operands, case, strict=False)
        ]
        held = [
            (region, part.atoms) for region, parts in zip(regions, self._given, strict=True) for part in parts
        ]
        ranges = Narrowed(
            {atom: span for region, atoms in held for atom, span in zip(atoms, region.spans, strict=True)}
        )
        for region, atoms in held:
            _know(ranges, region, atoms)
        return ranges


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
