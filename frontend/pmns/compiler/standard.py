"""The functions that an object has whatever its formulas."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pmns.abi import curve, ecdsa, extension, field, group, moves, msm, ntt, pairing, scalars, vec
from pmns.abi.function import CFunction
from pmns.library.comb import SMALL_TABLE_ELEMENTS, TABLE_ELEMENTS

if TYPE_CHECKING:
    from pmns.compiler.request import Request

Sizes = Mapping[str, dict[int, int]]
"""By a `Parameter.type`, the bytes of the C type that holds one value, and eight."""


def on_curve(request: "Request") -> list[CFunction]:
    if request.curve is None:
        return []
    room = SMALL_TABLE_ELEMENTS if request.pairing or request.is_source else TABLE_ELEMENTS
    if request.pairing:
        found = curve.functions(request.curve, request.pairing.g2, room) + pairing.functions(request.pairing)
    else:
        found = curve.functions(request.curve, None, room)
    found += group.functions(request.curve, room) if "group" in request.features else []
    return found + (ecdsa.functions(request.curve, room) if "ecdsa" in request.features else [])


def _computing(request: "Request", sizes: Sizes, random_bytes: int) -> list[CFunction]:
    if request.degree > 1:
        return extension.functions(
            request.p, request.degree, request.pow_method, sizes["fe"], request.is_split
        )
    found = field.functions(request.p, sizes["fe"])
    if request.curve and request.scalars:
        found += [*scalars.functions(request.curve, sizes["sc"]), group.batch(request.curve, sizes["ge"][1])]
    return found + on_curve(request) + (field.randomizers(random_bytes) if request.random_bits else [])


def has_arrays(request: "Request") -> bool:
    """Unless they are needed, they give way to a kernel with the name of their type or of a conversion."""
    needed = request.transforms or request.array_kernels
    return bool(needed) or {"vec", *vec.CONVERSIONS}.isdisjoint(kernel.name for kernel in request.kernels)


def _offered(request: "Request", sizes: Sizes, random_bytes: int) -> list[CFunction]:
    found = _computing(request, sizes, random_bytes) + moves.functions(sizes["fe"])
    found += moves.functions(sizes["sc"], request.scalars) if request.scalars else []
    found += vec.functions(request.field, found) if has_arrays(request) else []
    if request.curve and "msm" in request.features:
        found += msm.functions(request.curve) + (msm.functions(request.pairing.g2) if request.pairing else [])
    return found + (ntt.functions(request.p, request.transforms.generator) if request.transforms else [])


def _is_displaced(request: "Request", function: CFunction) -> bool:
    taken = {prefix + kernel.name for kernel in request.kernels for prefix in ("", "x8_", "vec_")}
    taken.update(kernel.name for kernel in request.array_kernels)
    return (
        function.yields
        and function.name not in vec.CONVERSIONS
        and not taken.isdisjoint((function.name, function.eight_of))
    )


def functions(request: "Request", sizes: Sizes, random_bytes: int) -> list[CFunction]:
    return [each for each in _offered(request, sizes, random_bytes) if not _is_displaced(request, each)]


def names(request: "Request") -> tuple[set[str], list[str]]:
    """Those of its functions, and of the ones that give way to its kernels. No size alters a name."""
    offered = _offered(request, defaultdict(lambda: {1: 0, 8: 0}), 0)
    displaced = [each.name for each in offered if _is_displaced(request, each)]
    return {each.name for each in offered}.difference(displaced), displaced
