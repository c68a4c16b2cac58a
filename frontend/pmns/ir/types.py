"""Builds and inspects the types and attributes of the modarith dialect."""

from collections.abc import Iterable
from functools import cache

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.ir.attributes import context


@cache
def element(field: Field) -> ir.Type:
    """`!modarith.elem`. Raises InputError if the compiler takes no such field."""
    try:
        return _pmns.element_type(context(), field.p, field.degree, field.nonresidue)
    except ValueError as error:
        raise InputError(str(error)) from None


@cache
def field_of(type: ir.Type) -> Field | None:
    """Of an element, encoded or not. None for any other type."""
    found = _pmns.field_of(type)
    return Field(*found) if found else None


def secret(width: int) -> ir.Type:
    """`!modarith.secret`. The width must fit 32 bits; InputError says if the compiler takes less."""
    try:
        return _pmns.secret_type(context(), width)
    except ValueError as error:
        raise InputError(str(error)) from None


def secret_width(type: ir.Type) -> int | None:
    """None if the type is no secret integer."""
    return int(_pmns.secret_width(type)) or None


@cache
def pointer(pointee: ir.Type | None = None) -> ir.Type:
    """`!modarith.ptr`, to elements or secret integers, or bare."""
    return _pmns.pointer_type(context(), pointee)


def pointee(type: ir.Type) -> ir.Type | None:
    return _pmns.pointee(type)


def pointer_bound(type: ir.Type) -> list[int] | None:
    """None if the type states no bound for what it points to."""
    stated = _pmns.pointer_bound(type)
    return None if stated is None else integer_values(stated)


def system_of(type: ir.Type) -> ir.Attribute | None:
    """None if the type is not encoded."""
    return _pmns.system_of(type)


def is_encoded(type: ir.Type) -> bool:
    """Whether the type is an element in a chosen representation, so that its values have bounds."""
    return bool(_pmns.is_encoded(type))


def is_wide(type: ir.Type) -> bool:
    """Whether the type is a product that awaits its reduction."""
    return bool(_pmns.is_wide(type))


def integer(value: int) -> ir.Attribute:
    """`#modarith.int`, which holds an integer of any size."""
    return _pmns.integer_attribute(context(), value)


def integer_value(attribute: ir.Attribute) -> int:
    return int(_pmns.integer_value(attribute))


def integers(values: Iterable[int]) -> ir.Attribute:
    """`#modarith.ints`."""
    return _pmns.integers_attribute(context(), list(values))


def integer_values(attribute: ir.Attribute) -> list[int]:
    return [integer_value(entry) for entry in ir.ArrayAttr(_pmns.integer_entries(attribute))]
