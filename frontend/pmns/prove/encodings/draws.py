"""Words within a bound, for the samples and for the search for operands that a routine gets wrong."""

import random
from collections.abc import Sequence

from pmns.prove.algebra.forms import Span
from pmns.prove.algebra.ranges import meet
from pmns.prove.doubles import to_precision
from pmns.prove.encodings.model import ANY, Bound, Encoding, Limit, total
from pmns.prove.errors import Stuck

STYLES = (
    *(("uniform", "uniform"), ("top", "top"), ("top", "bottom"), ("bottom", "top"), ("bottom", "bottom")),
    *(
        ("ends", "ends"),
        ("runs", "runs"),
        ("runs", "uniform"),
        ("uniform", "uniform"),
        ("uniform", "uniform"),
    ),
)
"""For each sample, how to draw the even operands and the odd ones."""


def _rest(limit: Limit, spans: Sequence[Span], without: int) -> Span:
    """The range of the other words' share of the sum. Weights are positive."""
    low, high = (sum(w * spans[i][end] for i, w in limit.weights.items() if i != without) for end in (0, 1))
    return low, high


def _room(limit: Limit, spans: Sequence[Span], i: int) -> Span:
    (low, high), weight = _rest(limit, spans, i), limit.weights[i]
    return meet(spans[i], (-((high - limit.span[0]) // weight), (limit.span[1] - low) // weight))


class Region:
    """The variables of the values within one bound."""

    def __init__(self, encoding: Encoding, bound: Bound) -> None:
        self.encoding, self.limits = encoding, encoding.limits(bound)
        self.spans = [word.span for word in encoding.words] + [ANY] * encoding.hidden
        """The range of each that the limits imply."""
        for limit in self.limits:
            for i in limit.weights:
                self.spans[i] = _room(limit, self.spans, i)
        if any(low > high for low, high in self.spans):
            raise Stuck("no value is within its bound")

    def holds(self, other: "Region") -> bool:
        pairs = zip(self.limits, other.limits, strict=True)
        return all(meet(own.span, limit.span) == limit.span for own, limit in pairs)

    def draw(self, style: str, rng: random.Random) -> list[int]:
        """From the weightiest word down, each moves as little as lets the sums keep to their limits."""
        values: list[int] = []
        for span in self.spans:
            values.append(min(max(_word(span, style, rng, values[-1] if values else 0), span[0]), span[1]))
        for limit in (each for each in self.limits if len(each.weights) > 1):
            spans = list(self.spans)
            for i in sorted(limit.weights, key=lambda i: -limit.weights[i]):
                low, high = _room(limit, spans, i)
                values[i] = min(max(values[i], low), high)
                spans[i] = values[i], values[i]
        for tie in self.encoding.ties:
            wanted = total(tie.weights, values)
            if tie.modulus:
                below = values[tie.word] - (values[tie.word] - wanted) % tie.modulus
                values[tie.word] = below if below >= self.spans[tie.word][0] else below + tie.modulus
            else:  # A double, whose last variable is its error.
                *_, error = tie.weights
                values[tie.word] = to_precision(wanted - values[error])
                values[error] += values[tie.word] - wanted
        return values

    def fault(self, values: Sequence[int]) -> str | None:
        """What keeps these from being within the bound."""
        for limit in self.limits:
            if not limit.span[0] <= total(limit.weights, values) <= limit.span[1]:
                return f"{limit.name} passes its bound"
        for tie in self.encoding.ties:
            difference = values[tie.word] - total(tie.weights, values)
            if difference % tie.modulus if tie.modulus else difference:
                return f"word {tie.word} disagrees with the others"
        for i, word in enumerate(self.encoding.words):
            if not word.span[0] <= values[i] <= word.span[1] or (
                word.kind == "double" and to_precision(values[i]) != values[i]
            ):
                return f"word {i} does not fit"
        return None


def _word(span: Span, style: str, rng: random.Random, previous: int) -> int:
    low, high = span
    if style == "uniform":
        return rng.randint(low, high)
    if style != "runs":
        return span[{"top": 1, "bottom": 0}.get(style, rng.getrandbits(1))]
    power = 1 << rng.choice(
        (rng.randint(0, high.bit_length()), high.bit_length() // 2, max(high.bit_length() - 1, 0))
    )
    return rng.choice(
        (0, 0, 1, high, high, high - 1, previous, power, power - 1, high - power, rng.randint(low, high))
    )
