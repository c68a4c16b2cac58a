"""The chord-and-tangent law of y^2 = x^3 + a x + b on public values, over any field."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from flint import fq_default

Value = TypeVar("Value", int, fq_default)


class ChordLaw(ABC, Generic[Value]):
    """Points are affine, and None is the point at infinity. Everything takes variable time."""

    a: int

    @abstractmethod
    def reduce(self, value: Value) -> Value:
        """The canonical form of an element of the curve's field."""

    @abstractmethod
    def divide(self, numerator: Value, denominator: Value) -> Value: ...

    def _chord(
        self, first: tuple[Value, Value] | None, second: tuple[Value, Value] | None
    ) -> tuple[Value, Value] | None:
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 != x2:
            slope = self.divide(y2 - y1, x2 - x1)
        elif self.reduce(y1 + y2) != 0:
            slope = self.divide(3 * x1 * x1 + self.a, 2 * y1)
        else:
            return None
        x3 = self.reduce(slope * slope - x1 - x2)
        return x3, self.reduce(slope * (x1 - x3) - y1)

    def _multiple(self, k: int, point: tuple[Value, Value] | None) -> tuple[Value, Value] | None:
        if point is not None and k < 0:
            point = point[0], self.reduce(-point[1])
        total = None
        for bit in f"{abs(k):b}":
            total = self._chord(total, total)
            if bit == "1":
                total = self._chord(total, point)
        return total
