"""A finite field, as a value."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pmns.base.errors import InputError
from pmns.base.numbers import abridge, require_prime

WORD_BITS = 64
MAX_SPLIT_DEGREE = 12
"""Of an extension that is held as its coefficients. The code of a product grows as the degree's square."""

_require_prime = cache(require_prime)


def signed_nonresidue(p: int, b: int) -> int:
    """As it is shown: over a prime longer than a word, as near to zero as it can be."""
    return b if p.bit_length() <= WORD_BITS else min(b, b - p, key=abs)


def binomial(degree: int, b: int, show: Callable[[int], str] = str) -> str:
    return f"X^{degree} {'+' if b < 0 else '-'} {show(abs(b))}"


@dataclass(frozen=True, order=True)
class Field:
    """GF(p), or with a degree above 1, GF(p)[X]/(X^degree - nonresidue)."""

    p: int
    degree: int = 1
    nonresidue: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            try:
                object.__setattr__(self, name, operator.index(value))
            except TypeError:
                raise InputError(f"a field's {name} must be an int, not {type(value).__name__}") from None
        _require_prime(self.p, "the modulus")
        object.__setattr__(self, "nonresidue", self.nonresidue % self.p)
        if not 0 < self.degree < 2**31:
            raise InputError(f"a field cannot have the degree {abridge(self.degree)}")

    @property
    def base(self) -> "Field":
        """GF(p), which the coefficients are in."""
        return Field(self.p)

    @property
    def order(self) -> int:
        """How many elements it has."""
        return int(self.p**self.degree)

    @property
    def stride(self) -> int:
        """How many bits apart the coefficients lie in an element's integer."""
        return -(-self.p.bit_length() // 32) * 32

    @property
    def integer_bits(self) -> int:
        """The width of the integer that stands for an element."""
        return (self.degree - 1) * self.stride + self.p.bit_length()

    @property
    def is_word_sized(self) -> bool:
        """Whether its prime is."""
        return self.p.bit_length() <= WORD_BITS

    def polynomial(self, show: Callable[[int], str] = str) -> str:
        """The one that defines an extension."""
        return binomial(self.degree, signed_nonresidue(self.p, self.nonresidue), show)

    def __str__(self) -> str:
        extension = f"[X]/({self.polynomial(abridge)})" if self.degree > 1 else ""
        return f"GF({abridge(self.p)}){extension}"
