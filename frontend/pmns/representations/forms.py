"""What the words of an `N_fe` mean, and which of them are extreme.

Between functions an element may be in any form within its system's reduced bound. Few of those forms come
out of `from_bytes`, so `pmns check` writes the words itself. A `Form` is its oracle: it decodes words from
the definition of the number system, and never through the compiler's lowering.
"""

from abc import ABC, abstractmethod
from random import Random

Words = tuple[int, ...]


def near_ends(rng: Random, low: int, high: int) -> int:
    """Mostly an end of the range, its neighbour or zero; else a power of two, or any value."""
    power = rng.choice((-1, 1) if low < 0 else (1,)) << rng.randrange(max(high.bit_length(), 1))
    choices = (low, low, high, high, high, low + 1, high - 1, 0, power, power - 1, rng.randint(low, high))
    return min(max(rng.choice(choices), low), high)


class Form(ABC):
    """The forms in which one number system holds elements."""

    code = "Q"
    """A word, for `struct`."""

    @abstractmethod
    def coefficients(self, words: Words) -> list[int] | None:
        """The element, from the lowest degree; None if the words are outside the reduced bound."""

    @abstractmethod
    def corners(self) -> list[Words]:
        """The few forms that meet the bounds exactly, and those of zero."""

    @abstractmethod
    def extreme(self, rng: Random) -> Words:
        """A random form, most of whose words are extreme."""


class Row(Form):
    """An element of GF(p^m) as its m coefficients in a row, each in a form of GF(p)."""

    def __init__(self, form: Form, degree: int) -> None:
        self.code, self._form, self._degree = form.code, form, degree

    def coefficients(self, words: Words) -> list[int] | None:
        size = len(words) // self._degree
        parts = [self._form.coefficients(words[i : i + size]) for i in range(0, len(words), size)]
        return [part[0] for part in parts if part] if all(parts) else None

    def corners(self) -> list[Words]:
        """Equal coefficients give the largest sums of products, and opposite ones the largest differences."""
        corners = self._form.corners()
        pairs = [(each, each) for each in corners]
        pairs += zip(corners, corners[1:] + corners[:1], strict=True)
        return [sum((pair * self._degree)[: self._degree], ()) for pair in dict.fromkeys(pairs)]

    def extreme(self, rng: Random) -> Words:
        corners = self._form.corners()
        parts = (
            rng.choice(corners) if rng.getrandbits(1) else self._form.extreme(rng)
            for _ in range(self._degree)
        )
        return sum(parts, ())
