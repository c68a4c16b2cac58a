"""Looks for operands that a routine gets wrong, by running its terms on extreme words."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from pmns.prove.algebra.forms import number
from pmns.prove.encodings.draws import STYLES, Region
from pmns.prove.encodings.model import Bound, Encoding, total
from pmns.prove.evaluation import evaluate
from pmns.prove.goals import Goal
from pmns.prove.meanings import compute

Words = Sequence[int]


class Refutation(NamedTuple):
    fault: str
    operands: dict[str, list[int]]
    """The words of each, as the integers that they hold."""


def _element(encoding: Encoding, parts: Sequence[Words]) -> list[int]:
    return [total(weights, part) % encoding.p for part in parts for weights in encoding.coefficients]


def _fault(goal: Goal, result: Region, bound: Bound, drawn: Sequence[Sequence[Words]]) -> str | None:
    inputs = {
        term: value
        for operand, parts in zip(goal.operands, drawn, strict=True)
        for terms, values in zip(operand.parts, parts, strict=True)
        for term, value in zip(terms, values, strict=False)
    }
    value = evaluate(goal.order, inputs.__getitem__)
    parts = []
    for part in goal.parts:
        reals = [(value(x), exponent) for x, exponent in part]
        if any(x % (1 << -exponent) for x, exponent in reals if exponent < 0):
            return f"a word of {goal.name} is no integer"
        words = [x << max(exponent, 0) >> max(-exponent, 0) for x, exponent in reals]
        parts.append([*words, *goal.encoding.recover(words, bound)])
        if fault := result.fault(parts[-1]):
            return f"in {goal.name}, {fault}"
    elements = [
        [*map(number, _element(each.encoding, own))] for each, own in zip(goal.operands, drawn, strict=True)
    ]
    meant = compute(goal.tree, goal.field, lambda leaf: elements[leaf[1]], lambda x, y: x * y.constant)
    wanted, found = [each.constant % goal.field.p for each in meant], _element(goal.encoding, parts)
    for index, (one, other) in enumerate(zip(found, wanted, strict=True)):
        if one != other:
            which = f"coefficient {index} of " * (len(found) > 1)
            return f"{which}{goal.name} stands for {one:#x}, and should for {other:#x}"
    return None


def refute(goal: Goal, cases: Sequence[Sequence[Bound]], tries: int) -> Refutation | None:
    """It gives up at once if the result depends on more than the operands."""
    if any(term.op in ("unknown", "address") for term in goal.order):
        return None
    rng, encodings = random.Random(0), [*(each.encoding for each in goal.operands), goal.encoding]
    for attempt in range(tries):
        case, styles = (
            cases[-1 - attempt % len(cases)],
            STYLES[attempt] if attempt < len(STYLES) else ("runs", "runs"),
        )
        *regions, result = (Region(*each) for each in zip(encodings, case, strict=True))
        drawn = [
            [regions[i].draw(styles[i % 2], rng) for _ in each.parts] for i, each in enumerate(goal.operands)
        ]
        if any(region.fault(part) for region, parts in zip(regions, drawn, strict=True) for part in parts):
            continue
        if fault := _fault(goal, result, case[-1], drawn):
            words = [
                [x for part in parts for x in part[: len(each.encoding.words)]]
                for each, parts in zip(goal.operands, drawn, strict=True)
            ]
            return Refutation(fault, {each.name: own for each, own in zip(goal.operands, words, strict=True)})
    return None
