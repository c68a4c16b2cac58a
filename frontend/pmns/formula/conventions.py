"""What names mean in the Explicit-Formulas Database."""

import re
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from typing import NamedTuple

from pmns.formula.constants import Constants

CURVE_PARAMETERS = ("a", "b", "d")


class Derived(NamedTuple):
    """A constant that equals `scale * parameter + offset`."""

    definition: str
    parameter: str | None
    scale: Fraction
    offset: Fraction = Fraction(0)

    def value(self, constants: Mapping[str, int], field: Constants) -> int | None:
        """None if the parameter has no value."""
        if self.parameter and self.parameter not in constants:
            return None
        scale, offset = (
            field.mul(field.of(each.numerator), field.inv(field.of(each.denominator)))
            for each in (self.scale, self.offset)
        )
        return field.add(field.mul(scale, constants.get(self.parameter or "", 0)), offset)

    def flag(self, name: str, constants: Mapping[str, int], field: Constants) -> str:
        """The option that gives `name` this meaning, with the number if it is short enough to type."""
        value = self.value(constants, field)
        if value is None or any(part.bit_length() > 64 for part in field.signed(value)):
            return f"--const {name}=..."
        return f"--const {name}={field.show(value)}"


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
    power: int = 1
    """2 for `ZZ1`, which some systems keep beside or in place of `Z1`."""


def coordinate(name: str, *, powers: bool = False) -> Coordinate | None:
    """The coordinate that `name` looks like. Names such as `ZZ1` count only if asked for."""
    match = re.fullmatch(r"(([XYZTxyzt])\2{0,2})_?([0-9])", name)
    if not match or (len(match[1]) > 1 and not powers):
        return None
    return Coordinate((match[3], match[2].islower()), _AXES.index(match[2].upper()), len(match[1]))


def power_coordinates(inputs: Iterable[str]) -> set[str]:
    """The inputs such as `ZZ1` whose point has a plain coordinate among the inputs too."""
    found = {name: place for name in inputs if (place := coordinate(name, powers=True))}
    points = {place.point for place in found.values() if place.power == 1}
    return {name for name, place in found.items() if place.power > 1 and place.point in points}


def input_order(names: Iterable[str], powers: Set[str]) -> list[str]:
    """Coordinates point by point, then other names alphabetically with numbers in numeric order."""

    def key(name: str) -> tuple[bool, Coordinate | None, str]:
        found = coordinate(name, powers=name in powers)
        return found is None, found, re.sub("[0-9]+", lambda digits: digits[0].zfill(64), name)

    return sorted(names, key=key)


def outputs(
    assigned: Iterable[str], unread: Iterable[str], inputs: Iterable[str], powers: Set[str]
) -> list[str]:
    """The points with a coordinate whose last value is never read, then the other such names.

    A formula may read X3 to compute Y3, so a point's other coordinates are outputs too. But T3 is also a
    common temporary: if it is read, it is an output only when the inputs have a T. ZZ3 is a coordinate
    only when the inputs have one like it among their `powers`.
    """
    final = dict.fromkeys(unread)
    kinds = {found[1:] for name in powers if (found := coordinate(name, powers=True))}
    coordinates = {
        name: found
        for name in assigned
        if (found := coordinate(name, powers=True)) and (found.power == 1 or found[1:] in kinds)
    }
    has_t = any(found.axis == _AXES.index("T") for name in inputs if (found := coordinate(name)))
    points = {found.point for name, found in coordinates.items() if name in final}
    points &= {found.point for found in coordinates.values() if found.axis == _AXES.index("X")}
    chosen = [
        name
        for name, found in coordinates.items()
        if found.point in points and (name in final or has_t or found.axis != _AXES.index("T"))
    ]
    return list(dict.fromkeys([*input_order(chosen, coordinates.keys()), *final]))
