"""What a binding must know of a function beyond its C types. The manifest carries it to Rust and Python."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pmns.abi.function import CFunction, Parameter
from pmns.library.field import element_bytes

if TYPE_CHECKING:
    from pmns.compiler.request import Request

Group = Literal["field", "curve", "kernel"]


class Signature(NamedTuple):
    group: Group
    details: Mapping[str, Mapping[str, Any]]
    """By the name of a parameter that points to bytes:

    holds        "point" (x || y), "integer" (big-endian), "status", or "string" for any other encoding
    item_bytes   in a batch, the size of one item
    shared       in a batch, whether one item serves them all
    """


def _holds(request: "Request", group: Group, function: CFunction, parameter: Parameter) -> str:
    if group == "field":
        return "integer" if isinstance(parameter.size, str) else "string"
    if group == "curve":
        assert request.curve is not None
        compressed = (function.name, parameter.name) in (("compress", "out"), ("decompress", "in"))
        if compressed or function.name == request.curve.rfc7748:
            return "string"
        if parameter.size == 2 * element_bytes(request.p) and parameter.name != "scalar":
            return "point"
    return "integer"


def _of_batch(
    function: CFunction, single: CFunction | None, known: Mapping[str, Signature]
) -> dict[str, dict[str, Any]]:
    """`f_batch` and `f_many` take the arguments of `f` as arrays, and the statuses. A kept name is shared."""
    buffers = [each for each in function.parameters if each.kind == "buffer" and each.name != "status"]
    if single is None or [each.output for each in buffers] != [each.output for each in single.parameters]:
        return {}
    details = {
        many.name: {
            **known[single.name].details[one.name],
            "item_bytes": one.size,
            "shared": many.name == one.name and not many.output,
        }
        for many, one in zip(buffers, single.parameters, strict=True)
    }
    return {**details, "status": {"holds": "status", "item_bytes": 1, "shared": False}}


def describe(
    request: "Request", functions: Sequence[CFunction], on_curve: Collection[str]
) -> dict[str, Signature]:
    kernels = {f"{prefix}{kernel.name}" for kernel in request.kernels for prefix in ("", "x8_")}
    by_name = {function.name: function for function in functions}
    known: dict[str, Signature] = {}
    for function in sorted(functions, key=lambda function: function.batch):
        group: Group = (
            "curve" if function.name in on_curve else "kernel" if function.name in kernels else "field"
        )
        if function.batch:
            details = _of_batch(function, by_name.get(function.name.rpartition("_")[0]), known)
        else:
            strings = (parameter for parameter in function.parameters if parameter.kind == "bytes")
            details = {each.name: {"holds": _holds(request, group, function, each)} for each in strings}
        known[function.name] = Signature(group, details)
    return known
