"""What names mean in the Explicit-Formulas Database."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from pmns.numbers import inverse

CURVE_PARAMETERS = ("a", "b", "d")


class Derived(NamedTuple):
    """A constant that equals `scale * parameter + offset`."""

    definition: str
    parameter: str | None
    scale: Fraction
    offset: Fraction = Fraction(0)

    def value(self, constants: Mapping[str, int], p: int) -> int | None:
        """None if the parameter has no value."""
        if self.parameter and self.parameter not in constants:
            return None
        exact = self.scale * constants.get(self.parameter or "", 0) + self.offset
        return exact.numerator * inverse(exact.denominator, p) % p

    def flag(self, name: str, constants: Mapping[str, int], p: int) -> str:
        """The option that gives `name` this meaning, with the number if it is short enough to type."""
        value = self.value(constants, p)
        nearest = None if value is None else min(value, value - p, key=abs)
        return f"--const {name}={'...' if nearest is None or nearest.bit_length() > 64 else nearest}"


DERIVED = {
    "a24": Derived("(a+2)/4", "a", Fraction(1, 4), Fraction(1, 2)),
    "b2": Derived("2*b", "b", Fraction(2)),
    "b3": Derived("3*b", "b", Fraction(3)),
    "b4": Derived("4*b", "b", Fraction(4)),
    "k": Derived("2*d", "d", Fraction(2)),
    "half": Derived("1/2", None, Fraction(0), Fraction(1, 2)),
}
RFC_7748 = {"a24": Derived("(a-2)/4", "a", Fraction(1, 4), Fraction(-1, 2))}
"""Where the RFC uses one of those names for another value."""

_AXES = "XYZT"


class Coordinate(NamedTuple):
    """A name such as `Y2`, in argument order: by point, then X, Y, Z, T."""

    point: tuple[str, bool]
    """The index, and whether the name is in lower case."""
    axis: int


def coordinate(name: str) -> Coordinate | None:
    """The coordinate that `name` looks like."""
    match = re.fullmatch("([XYZTxyzt])_?([0-9])", name)
    return Coordinate((match[2], match[1].islower()), _AXES.index(match[1].upper())) if match else None


def input_order(names: Iterable[str]) -> list[str]:
    """Coordinates point by point, then other names alphabetically with numbers in numeric order."""

    def key(name: str) -> tuple[bool, Coordinate | None, str]:
        found = coordinate(name)
        return found is None, found, re.sub("[0-9]+", lambda digits: digits[0].zfill(64), name)

    return sorted(names, key=key)


def outputs(assigned: Iterable[str], unread: Iterable[str], inputs: Iterable[str]) -> list[str]:
    """The points with a coordinate whose last value is never read, then the other such names.

    A formula may read X3 to compute Y3, so a point's other coordinates are outputs too. But T3 is also a
    common temporary: if it is read, it is an output only when the inputs have a T.
    """
    final = dict.fromkeys(unread)
    coordinates = {name: found for name in assigned if (found := coordinate(name))}
    has_t = any(found.axis == _AXES.index("T") for name in inputs if (found := coordinate(name)))
    points = {found.point for name, found in coordinates.items() if name in final}
    points &= {found.point for found in coordinates.values() if found.axis == _AXES.index("X")}
    chosen = input_order(
        name
        for name, found in coordinates.items()
        if found.point in points and (name in final or has_t or found.axis != _AXES.index("T"))
    )
    return list(dict.fromkeys([*chosen, *final]))
