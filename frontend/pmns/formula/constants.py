"""Arithmetic on a formula's constants."""

from collections.abc import Sequence
from typing import Any

from flint import fmpz

from pmns.base.fields import Field
from pmns.base.numbers import abridge, inverse
from pmns.base.reference import flint_field


class Constants:
    """GF(p)[X]/(X^degree - nonresidue). A constant is an int whose digits in base p are its coefficients.

    So one of GF(p) is its residue whatever the degree, and X is p.
    """

    def __init__(self, p: int, degree: int = 1, nonresidue: int = 0) -> None:
        self.p, self.degree, self._nonresidue = p, degree, nonresidue

    def of(self, value: int | Sequence[int]) -> int:
        """An integer's residue, or the element with these coefficients, lowest degree first."""
        parts = value if isinstance(value, Sequence) else [value]
        return sum(part % self.p * self.p**i for i, part in enumerate(parts))

    def coefficients(self, x: int) -> list[int]:
        """Lowest degree first, up to the last that is not zero."""
        x, low = divmod(x, self.p)
        return [low, *(self.coefficients(x) if x else ())]

    def signed(self, x: int) -> list[int]:
        """The same, each as near to zero as it can be."""
        return [min(part, part - self.p, key=abs) for part in self.coefficients(x)]

    def show(self, x: int) -> str:
        return ",".join(map(abridge, self.signed(x)))

    def _element(self, x: int) -> Any:
        return flint_field(Field(self.p, self.degree, self._nonresidue))(self.coefficients(x))

    def _constant(self, element: Any) -> int:
        return self.of([int(part) for part in element.to_list()])

    def add(self, x: int, y: int) -> int:
        return (x + y) % self.p if max(x, y) < self.p else self._constant(self._element(x) + self._element(y))

    def neg(self, x: int) -> int:
        return self.of([-part for part in self.coefficients(x)])

    def sub(self, x: int, y: int) -> int:
        return self.add(x, self.neg(y))

    def mul(self, x: int, y: int) -> int:
        return x * y % self.p if max(x, y) < self.p else self._constant(self._element(x) * self._element(y))

    def inv(self, x: int) -> int:
        """With 1/0 = 0."""
        return inverse(x, self.p) if x < self.p else self._constant(self._element(x).inverse())

    def pow(self, x: int, exponent: int) -> int:
        if x < self.p:
            return int(pow(fmpz(x), exponent, self.p))
        return self._constant(self._element(x) ** exponent)
