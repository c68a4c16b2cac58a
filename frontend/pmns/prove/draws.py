"""Words within a bound, for the samples and for the search for operands that a routine gets wrong."""

import random
from collections.abc import Sequence

from pmns.prove.algebra.forms import Span
from pmns.prove.algebra.ranges import meet
from pmns.prove.encodings import Limit
from pmns.prove.errors import Stuck

STYLES = ("uniform", "top", "bottom", "ends", "uniform", "runs", "uniform", "ends", "runs", "uniform")


def _rest(limit: Limit, spans: Sequence[Span], without: int) -> Span:
    """The range of the other words' share of the sum. Weights are positive."""
    low, high = (sum(w * spans[i][end] for i, w in limit.weights.items() if i != without) for end in (0, 1))
    return low, high


def _room(limit: Limit, spans: Sequence[Span], i: int) -> Span:
    (low, high), weight = _rest(limit, spans, i), limit.weights[i]
    return meet(spans[i], (-((high - limit.span[0]) // weight), (limit.span[1] - low) // weight))


def spans_of(words: Sequence[Span], limits: Sequence[Limit]) -> list[Span]:
    """The range of each word that the limits imply."""
    spans = list(words)
    for limit in limits:
        for i in limit.weights:
            spans[i] = _room(limit, spans, i)
    if any(low > high for low, high in spans):
        raise Stuck("no operand is within its bound")
    return spans


def _word(span: Span, style: str, rng: random.Random, previous: int) -> int:
    low, high = span
    if style == "uniform":
        return rng.randint(low, high)
    if style != "runs":
        return span[{"top": 1, "bottom": 0}.get(style, rng.getrandbits(1))]
    power = 1 << rng.choice((rng.randint(0, high.bit_length()), high.bit_length() // 2, max(high.bit_length() - 1, 0)))
    return rng.choice((0, 0, 1, high, high, high - 1, previous, power, power - 1, high - power, rng.randint(low, high)))


def draw(spans: Sequence[Span], limits: Sequence[Limit], style: str, rng: random.Random) -> list[int]:
    """From the weightiest word down, each moves as little as lets the sums keep to their limits."""
    words = [0]
    for span in spans:
        words.append(min(max(_word(span, style, rng, words[-1]), span[0]), span[1]))
    del words[0]
    for limit in (each for each in limits if len(each.weights) > 1):
        open_spans = list(spans)
        for i in sorted(limit.weights, key=lambda i: -limit.weights[i]):
            low, high = _room(limit, open_spans, i)
            words[i] = min(max(words[i], low), high)
            open_spans[i] = words[i], words[i]
    return words


def holds(words: Sequence[int], limit: Limit) -> bool:
    return limit.span[0] <= sum(weight * words[i] for i, weight in limit.weights.items()) <= limit.span[1]
