"""The functions of `--with msm`."""

from functools import partial

from pmns.abi.curve import G2_PREFIX
from pmns.abi.elementwise import COUNT
from pmns.abi.function import CFunction, Parameter
from pmns.abi.vec import size_or_most
from pmns.curves import AnyCurve, Twist
from pmns.library import msm
from pmns.library.field import invert
from pmns.library.group import Point
from pmns.library.jacobian import Jacobian
from pmns.library.multiply import scalar_bytes
from pmns.library.points import INFINITY, INVALID, Affine, coordinate_bytes, status_of, write_point
from pmns.trace import Bytes, Pointer, Public, Scratch, Secret, when


def _scratch_bytes(curve: AnyCurve, count: Public) -> Public:
    msm.carve(curve, space := Scratch(), count)
    return size_or_most(space.used, count, msm.MAX_COUNT + 1)


def _sum(
    curve: AnyCurve, out: Bytes, scalars: Pointer, points: Pointer, count: Public, scratch: Pointer
) -> Public:
    law = Jacobian(curve)
    nothing: Point = (law.element(0),) * 3
    total, valid = when(
        count.is_below(msm.MAX_COUNT + 1),
        lambda _: msm.sum_of_multiples(msm.carve(curve, Scratch(scratch), count), scalars, points),
        (nothing, Public.of(0)),
    )
    x, y, z = law.to_projective(total)
    scale, infinite = invert(z), z.is_zero()
    status = status_of(Secret.from_mask(valid), infinite)
    write_point(curve, out._replace(last=0), Affine(x * scale, y * scale), status)
    return valid.choose(infinite.to_mask() & INFINITY, INVALID)


def functions(curve: AnyCurve) -> list[CFunction]:
    prefix = G2_PREFIX if isinstance(curve, Twist) else ""
    out = Parameter("out", "bytes", 2 * coordinate_bytes(curve), True, "g2_point" if prefix else "point")
    scalars = Parameter("scalar", "bytes", scalar_bytes(curve), holds="integer").as_items("scalars")
    points = Parameter("point", "bytes", out.size, holds=out.holds).as_items("points")
    zeros = "" if not isinstance(curve, Twist) and curve.contains((0, 0)) else " All zero bytes add nothing."
    limit = f"2^{msm.MAX_COUNT.bit_length() - 1}"
    return [
        CFunction(
            f"{prefix}msm_scratch_bytes",
            (COUNT,),
            f"The scratch space for up to count points, on the path in use. SIZE_MAX past {limit}.",
            partial(_scratch_bytes, curve),
            "size_t",
            "msm",
        ),
        CFunction(
            f"{prefix}msm_vartime",
            (out, scalars, points, COUNT, Parameter("scratch", "space", output=True)),
            f"out = the sum of [scalars[i]]points[i], for public scalars and points.{zeros}\n"
            f"INVALID if a point is not on the curve, or count is past {limit}.",
            partial(_sum, curve),
            "int",
            "msm",
            needs=(f"{prefix}msm_scratch_bytes",),
        ),
    ]
