"""Check that a curve's stated parameters are consistent. This says nothing of its security."""

from collections.abc import Iterator
from itertools import islice

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.numbers import abridge, require_prime
from pmns.curves.curve import Curve
from pmns.curves.encodings import require_fitting

# In a small field several counts in the Hasse interval can kill every point, so the points are counted.
_COUNTING_LIMIT = 1 << 14
_TRIAL_POINTS = 4


def validate(curve: Curve) -> None:
    """Raises InputError, with the cause but no place, unless the curve is what its parameters say."""
    p, count = curve.p, curve.order * curve.cofactor
    require_field(p)
    if reason := _singularity(curve):
        raise InputError(f"the curve is singular: {reason}")
    require_prime(curve.order, "the order of the subgroup")
    if (count - p - 1) ** 2 > 4 * p:
        raise InputError(
            f"order * cofactor = {abridge(count)} is outside the Hasse interval around p = {abridge(p)}"
        )
    if curve.generator is not None and not curve.contains(curve.generator):
        raise InputError("the generator is not on the curve: it or a coefficient is wrong")
    model = curve.weierstrass()
    if not _has_point_count(model, count):
        raise InputError(
            f"the curve does not have order * cofactor = {abridge(count)} points: "
            "a coefficient, the order or the cofactor is wrong"
        )
    if curve.generator is not None and (
        model.generator is None or model.multiply(curve.order, model.generator) is not None
    ):
        raise InputError(f"the generator does not have the stated order {abridge(curve.order)}")
    require_fitting(curve)


def require_field(p: int) -> None:
    """Refuses a p over which not every curve has a short Weierstrass form."""
    require_prime(p, "p")
    if p == 3:
        raise InputError("a curve needs a prime p > 3")


def _singularity(curve: Curve) -> str | None:
    a, b = curve.a, curve.b
    discriminant, text = {
        "weierstrass": (4 * a**3 + 27 * b**2, "4a^3 + 27b^2 = 0"),
        "edwards": (a * b * (a - b), "a d (a - d) = 0"),
        "montgomery": (b * (a * a - 4), "b (a^2 - 4) = 0"),
    }[curve.form]
    return None if discriminant % curve.p else text


def _has_point_count(model: Curve, count: int) -> bool:
    p = model.p
    if p < _COUNTING_LIMIT:
        return count == p + 1 + sum(int(_cubic(model, x).jacobi(p)) for x in range(p))
    return all(model.multiply(count, point) is None for point in islice(_points(model), _TRIAL_POINTS))


def _points(model: Curve) -> Iterator[tuple[int, int]]:
    for x in range(1, model.p):
        square = _cubic(model, x)
        if square.jacobi(model.p) == 1:
            yield x, int(square.sqrtmod(model.p))


def _cubic(model: Curve, x: int) -> fmpz:
    return fmpz((x**3 + model.a * x + model.b) % model.p)
