"""Coordinate systems, and which of a formula's names is which coordinate."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.curves import Curve, Point
from pmns.formula import conventions


class System(NamedTuple):
    """Each coordinate is its affine value times Z to a weight. T stands for x y."""

    weights: Mapping[str, int]
    forms: tuple[str, ...] = ("weierstrass", "montgomery", "edwards")

    def encode(self, p: int, point: Point, z: int) -> dict[str, int]:
        """The identity at infinity has Z = 0, and is scaled by `z`."""
        if point is not None:
            values = {"X": point[0], "Y": point[1], "Z": 1, "T": point[0] * point[1]}
        else:
            values = {"X": int(self.weights["X"] != self.weights.get("Y")), "Y": 1, "Z": 0}
        return {axis: values[axis] * pow(z, weight, p) % p for axis, weight in self.weights.items()}

    def stands_for(self, p: int, values: Mapping[str, int], point: Point) -> bool:
        if point is not None:
            z = values.get("Z", 1)
            return z != 0 and values.items() <= self.encode(p, point, z).items()
        if values["Z"] or "Y" not in values:
            return values["Z"] == 0 and values["X"] != 0
        x, y = values["X"], values["Y"]
        return y != 0 and (x == 0 if self.weights["X"] == 1 else (y * y - x**3) % p == 0)


SYSTEMS = {
    "affine": System({"X": 1, "Y": 1}),
    "projective": System({"X": 1, "Y": 1, "Z": 1}),
    "jacobian": System({"X": 2, "Y": 3, "Z": 1}, ("weierstrass",)),
    "xz": System({"X": 1, "Z": 1}, ("weierstrass", "montgomery")),
    "extended": System({"X": 1, "Y": 1, "Z": 1, "T": 1}, ("edwards",)),
}


def find(name: str, curve: Curve) -> System:
    """The database's `jacobian-3` is `jacobian` on a curve with a = -3."""
    match = re.fullmatch("([a-z]+)(?:-([0-9]))?", name)
    if not match or match[1] not in SYSTEMS:
        raise InputError(f"--coordinates must be one of {', '.join(SYSTEMS)}, not {quote(name)}")
    if curve.form not in SYSTEMS[match[1]].forms:
        fitting = ", ".join(key for key, system in SYSTEMS.items() if curve.form in system.forms)
        raise InputError(f"{curve.name} is a {curve.form} curve, so --coordinates must be one of {fitting}")
    if match[2] and (curve.a + int(match[2])) % curve.p:
        raise InputError(f"{name} is for curves with a = {-int(match[2])}, and {curve.name} has another a")
    return SYSTEMS[match[1]]


def group(names: Sequence[str], count: int, system: System, role: str) -> list[dict[str, str]]:
    """For each of `count` points, the name of each coordinate that the formula has.

    Names like X1, Y1, X2 say what they are. Any others are taken in order.
    """
    axes = "".join(system.weights)
    found = {name: place for name in names if (place := conventions.coordinate(name))}
    if len(found) == len(names):
        points: dict[str, dict[str, str]] = {}
        for name, place in sorted(found.items(), key=lambda item: item[1]):
            points.setdefault(place.point[0], {})[name[0].upper()] = name
        grouped = list(points.values())
    else:
        size = max(1, len(names) // count)
        grouped = [dict(zip(axes, names[i : i + size], strict=False)) for i in range(0, len(names), size)]
    known = all(point.keys() <= set(axes) for point in grouped)
    if len(grouped) != count or sum(map(len, grouped)) != len(names) or not known:
        raise InputError(
            f"the {role} {', '.join(names)} are not {count} point{'s' * (count > 1)} with the coordinates "
            f"{', '.join(axes)}: check --operation and --coordinates, or give --{role}"
        )
    return grouped
