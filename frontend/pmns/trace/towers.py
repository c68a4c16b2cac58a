"""Fields that are built by adjoining one square or cube root after another, and their elements."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations
from typing import Any

from flint import fq_default

from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.reference import flint_field
from pmns.trace.elements import Compound, Element
from pmns.trace.program import current
from pmns.trace.secrets import Secret
from pmns.trace.values import integer

Part = Any
"""A coefficient: a TowerElement, or at the bottom an Element or one of FLINT's constants."""


@dataclass(frozen=True)
class Tower:
    """base[X]/(X^degree - nonresidue), for a degree of 2 or 3.

    The nonresidue is an int, or a tuple of its coefficients in `base`.
    """

    base: "Field | Tower"
    degree: int
    nonresidue: int | tuple[Any, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.base, Field | Tower):
            raise InputError(f"a tower is built on a Field or a Tower, not on {type(self.base).__name__}")
        if integer(self.degree) not in (2, 3):
            raise InputError(f"a level of a tower has degree 2 or 3, not {self.degree}: stack several")
        if not _is_ints(self.nonresidue):
            raise InputError("a tower's nonresidue must be an int, or a tuple of ints or of such tuples")
        if _is_power(_nonresidue(self), self.base, self.degree):
            power = "square" if self.degree == 2 else "cube"
            raise InputError(f"{self.nonresidue} is a {power} in {self.base}, so it gives no field")

    def __str__(self) -> str:
        return f"GF({self.bottom.base.order}^{self.total_degree})"

    @property
    def bottom(self) -> Field:
        return self.base if isinstance(self.base, Field) else self.base.bottom

    @property
    def total_degree(self) -> int:
        """Over GF(p)."""
        return self.degree * (self.base.degree if isinstance(self.base, Field) else self.base.total_degree)

    @property
    def order(self) -> int:
        return int(self.base.order**self.degree)

    def of(self, value: Part) -> "TowerElement":
        """From a tuple of coefficients, lowest degree first, or an int, or an element of a lower level."""
        if isinstance(value, TowerElement) and value.field == self:
            return value
        parts = value if isinstance(value, tuple | list) else (value,)
        if len(parts) > self.degree:
            raise InputError(f"{len(parts)} coefficients are too many for degree {self.degree}")
        padded = *parts, *[0] * (self.degree - len(parts))
        return TowerElement(self, tuple(_within(self.base, part) for part in padded))

    def from_flat(self, parts: Sequence[Element | int]) -> "TowerElement":
        """The inverse of `TowerElement.flat`."""
        if len(parts) != self.total_degree:
            raise InputError(f"an element of {self} has {self.total_degree} coefficients, not {len(parts)}")
        size = self.bottom.degree
        return self.from_leaves(
            _within(self.bottom, tuple(parts[i : i + size])) for i in range(0, len(parts), size)
        )

    def from_leaves(self, leaves: Iterator[Part]) -> "TowerElement":
        """Takes as many elements of the bottom field as it needs."""
        base = self.base
        parts = [
            next(leaves) if isinstance(base, Field) else base.from_leaves(leaves) for _ in range(self.degree)
        ]
        return TowerElement(self, tuple(parts))


def _is_ints(value: object) -> bool:
    return all(map(_is_ints, value)) if isinstance(value, tuple) else isinstance(value, int)


def _within(field: Field | Tower, value: Part) -> Part:
    if isinstance(field, Tower):
        return field.of(value)
    if isinstance(value, TowerElement):
        raise InputError(
            f"an element of {value.field} cannot be mixed with those of a tower that lacks that level"
        )
    if isinstance(value, fq_default) or (isinstance(value, Element) and value.field == field):
        return value
    parts = value if isinstance(value, tuple | list) else (value,)
    if len(parts) > field.degree or any(isinstance(part, Element) for part in parts):
        return Element.from_coefficients(parts, field)
    return flint_field(field)([integer(part, "an Element or an int") for part in parts])


@cache
def _nonresidue(tower: Tower) -> Part:
    return _within(tower.base, tower.nonresidue)


def _leaves(part: Part) -> Iterator[Part]:
    if isinstance(part, TowerElement):
        for each in part.parts:
            yield from _leaves(each)
    else:
        yield part


def _is_constant(part: Part) -> bool:
    return all(isinstance(leaf, fq_default) for leaf in _leaves(part))


def _vanishes(part: Part) -> bool:
    """Whether it is known to be 0 while tracing."""
    return all(isinstance(leaf, fq_default) and leaf.is_zero() for leaf in _leaves(part))


def _is_power(value: Part, field: Field | Tower, r: int) -> bool:
    """If a subfield has the r-th roots of unity, then a constant is an r-th power just if its norm is."""
    if (field.order - 1) % r or _vanishes(value):
        return True
    if isinstance(field, Tower) and (field.base.order - 1) % r == 0:
        return _is_power(value.norm(), field.base, r)
    return _vanishes(value ** ((field.order - 1) // r) - 1)


def _plus(x: Part, y: Part) -> Part:
    if _vanishes(x) or _vanishes(y):
        return y if _vanishes(x) else x
    return y + x if isinstance(x, fq_default) else x + y


def _minus(x: Part, y: Part) -> Part:
    if _vanishes(x) or _vanishes(y):
        return -y if _vanishes(x) else x
    return _plus(x, -y) if isinstance(x, fq_default) else x - y


def _times(x: Part, y: Part) -> Part:
    if _vanishes(x) or _vanishes(y):
        return x if _vanishes(x) else y
    if isinstance(x, fq_default):
        x, y = y, x
    return x if isinstance(y, fq_default) and y.is_one() else x * y


def _schoolbook(x: Sequence[Part], y: Sequence[Part], nonresidue: Part) -> list[Part]:
    """The terms that wrap take the nonresidue on a factor, so each coefficient is a plain sum of products."""
    d, square = len(x), x is y

    def term(i: int, j: int) -> Part:
        if square and i == j:
            return _times(x[i], x[i]) if 2 * i < d else _times(_times(x[i], x[i]), nonresidue)
        return _times(_plus(x[i], x[i]) if square else x[i], y[j] if i + j < d else _times(y[j], nonresidue))

    pairs = [[(i, (k - i) % d) for i in range(d) if not square or i <= (k - i) % d] for k in range(d)]
    return [reduce(_plus, (term(*pair) for pair in column)) for column in pairs]


def _karatsuba(x: Sequence[Part], y: Sequence[Part], nonresidue: Part) -> list[Part]:
    """Two cross terms take one product, unless a zero makes one of them free."""
    d = len(x)
    diagonal = [_times(a, b) for a, b in zip(x, y, strict=True)]
    columns = {2 * i: [each] for i, each in enumerate(diagonal)}
    for i, j in combinations(range(d), 2):
        if any(map(_vanishes, (x[i], x[j], y[i], y[j]))):
            cross = _plus(_times(x[i], y[j]), _times(x[j], y[i]))
        else:
            left = _plus(x[i], x[j])
            cross = _minus(
                _minus(_times(left, left if x is y else _plus(y[i], y[j])), diagonal[i]), diagonal[j]
            )
        columns.setdefault(i + j, []).append(cross)
    sums = [reduce(_plus, columns[k]) for k in range(2 * d - 1)]
    return [_plus(sums[k], _times(sums[k + d], nonresidue)) for k in range(d - 1)] + [sums[d - 1]]


@cache
def _frobenius_images(tower: Tower, power: int) -> list["TowerElement"]:
    """Of the basis over the bottom field."""
    if power > 1:
        return [image.frobenius() for image in _frobenius_images(tower, power - 1)]
    quotient, rest = divmod(tower.bottom.p, tower.degree)
    root = tower.of((*[0] * rest, _nonresidue(tower) ** quotient))
    below = _frobenius_images(tower.base, 1) if isinstance(tower.base, Tower) else [tower.of(1)]
    return [root**i * image for i in range(tower.degree) for image in below]


class TowerElement(Compound):
    """An element of a Tower. Ints and elements of lower levels may stand on either side of an operator.

    Coefficients that are known while tracing stay constants, so a product with a sparse factor costs less.
    """

    def __init__(self, field: Tower, parts: tuple[Part, ...]) -> None:
        self.field, self.parts = field, parts

    def coefficients(self) -> tuple[Part, ...]:
        """In the level below, lowest degree first."""
        base = self.field.base
        return tuple(Element.of(part, base) for part in self.parts) if isinstance(base, Field) else self.parts

    def leaves(self) -> tuple[Element, ...]:
        """Its coefficients in the bottom field, with the lowest level's degree counting fastest."""
        return tuple(Element.of(leaf, self.field.bottom) for leaf in _leaves(self))

    def flat(self) -> tuple[Element, ...]:
        """The same in GF(p)."""
        return tuple(part for leaf in self.leaves() for part in leaf.coefficients())

    def _with(self, parts: Iterator[Part] | Sequence[Part]) -> "TowerElement":
        return TowerElement(self.field, tuple(parts))

    def _higher(self, other: Part) -> Tower | None:
        """The other's field, if that is the larger."""
        is_higher = isinstance(other, TowerElement) and other.field.total_degree > self.field.total_degree
        return other.field if is_higher else None

    def __add__(self, other: Part) -> "TowerElement":
        if higher := self._higher(other):
            return higher.of(self) + higher.of(other)
        return self._with(map(_plus, self.parts, self.field.of(other).parts))

    def __sub__(self, other: Part) -> "TowerElement":
        if higher := self._higher(other):
            return higher.of(self) - higher.of(other)
        return self._with(map(_minus, self.parts, self.field.of(other).parts))

    def __rsub__(self, other: Part) -> "TowerElement":
        return self.field.of(other) - self

    def __neg__(self) -> "TowerElement":
        return self._with(map(operator.neg, self.parts))

    def __mul__(self, other: Part) -> "TowerElement":
        if higher := self._higher(other):
            return higher.of(self) * higher.of(other)
        other = self.field.of(other)
        if _is_constant(self) and _is_constant(other):
            method = _karatsuba
        else:
            current().tower_degrees.add(self.field.total_degree)
            method = _karatsuba if 0 < current().karatsuba <= self.field.total_degree else _schoolbook
        return self._with(method(self.parts, other.parts, _nonresidue(self.field)))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Part) -> "TowerElement":
        """Times the inverse, with 1/0 = 0."""
        return self * (other if isinstance(other, TowerElement) else self.field.of(other)).inverse()

    def __rtruediv__(self, other: Part) -> "TowerElement":
        return self.field.of(other) / self

    def __pow__(self, exponent: int) -> "TowerElement":
        """Unrolled."""
        if (exponent := integer(exponent)) < 0:
            raise InputError("** takes a non-negative int: divide by the power instead")
        result = self if exponent else self.field.of(1)
        for bit in f"{exponent:b}"[1:]:
            result = result * result
            result = result * self if bit == "1" else result
        return result

    def __eq__(self, other: object) -> bool:
        raise InputError("traced values cannot be compared with == or !=: use equals() or is_zero()")

    def __bool__(self) -> bool:
        raise InputError("a traced value has no truth value while tracing: use select, swap or repeat")

    def adjugate(self) -> "TowerElement":
        """The product of its other conjugates over the level below. At degree 2 that is its conjugate."""
        if self.field.degree == 2:
            return self._with((self.parts[0], -self.parts[1]))
        (a, b, c), nonresidue = self.parts, _nonresidue(self.field)
        wrapped = _times(c, nonresidue)
        terms = (a, a, b, wrapped), (c, wrapped, a, b), (b, b, a, c)
        return self._with(_minus(_times(w, x), _times(y, z)) for w, x, y, z in terms)

    def norm(self) -> Part:
        """The product of all those conjugates, which lies in the level below."""
        (first, *rest), (other, *others) = self.parts, self.adjugate().parts
        wrapped = reduce(_plus, map(_times, rest, reversed(others)))
        return _plus(_times(first, other), _times(wrapped, _nonresidue(self.field)))

    def inverse(self) -> "TowerElement":
        """0 for 0."""
        norm = self.norm()
        if _vanishes(norm):
            return self
        scale = current().invert(norm) if isinstance(norm, Element) else norm.inverse()
        return self._with(_times(part, scale) for part in self.adjugate().parts)

    def frobenius(self, power: int = 1) -> "TowerElement":
        """This to the p^power."""
        if not (power := integer(power) % self.field.total_degree):
            return self
        pairs = zip(_frobenius_images(self.field, power), _leaves(self), strict=True)
        terms = ([_times(each, leaf.frobenius(power)) for each in _leaves(image)] for image, leaf in pairs)
        return self.field.from_leaves(reduce(_plus, column) for column in zip(*terms, strict=True))

    def is_zero(self) -> Secret:
        return reduce(Secret.__and__, (leaf.is_zero() for leaf in self.leaves()))

    def equals(self, other: Part) -> Secret:
        return self.__sub__(other).is_zero()
