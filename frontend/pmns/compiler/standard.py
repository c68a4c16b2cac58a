"""The functions that an object has whatever its formulas."""

from typing import TYPE_CHECKING

from pmns.abi import curve, extension, field, pairing
from pmns.abi.function import CFunction

if TYPE_CHECKING:
    from pmns.compiler.request import Request


def on_curve(request: "Request") -> list[CFunction]:
    if request.pairing:
        return curve.functions(request.pairing.curve, request.pairing.g2) + pairing.functions(request.pairing)
    return curve.functions(request.curve) if request.curve else []


def functions(request: "Request", sizes: dict[int, int], random_bytes: int) -> list[CFunction]:
    """`sizes` has the bytes of the type that holds one element, and eight."""
    if request.degree > 1:
        return extension.functions(request.p, request.degree, request.pow_method, sizes, request.is_split)
    randomizers = field.randomizers(random_bytes) if request.random_bits else []
    return field.functions(request.p, sizes) + on_curve(request) + randomizers
