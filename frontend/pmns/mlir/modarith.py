"""The `modarith` dialect: field elements, secret integers and memory."""

from collections.abc import Iterable
from typing import Self

from pmns._mlir import ir
from pmns._mlir.dialects._modarith_ops_gen import *  # noqa: F403
from pmns.base.fields import Field
from pmns.ir import types as _types
from pmns.mlir import _kinds


class ElemType(_kinds.Type, name="modarith.elem"):
    @classmethod
    def get(cls, field: Field | int) -> Self:
        return cls(_types.element(field if isinstance(field, Field) else Field(field)))

    @property
    def field(self) -> Field:
        found = _types.field_of(self)
        assert found
        return found


class SecretType(_kinds.Type, name="modarith.secret"):
    @classmethod
    def get(cls, width: int) -> Self:
        return cls(_types.secret(width))

    @property
    def width(self) -> int:
        return _types.secret_width(self) or 0


class PtrType(_kinds.Type, name="modarith.ptr"):
    @classmethod
    def get(cls, pointee: ir.Type | None = None, bound: Iterable[int] | None = None) -> Self:
        if bound is None:
            return cls(_types.pointer(pointee))
        return cls(_kinds.parsed(cls.NAME, pointee, f"bound = {list(bound)}"))

    @property
    def pointee(self) -> ir.Type | None:
        """None for a bare pointer."""
        return _types.pointee(self)

    @property
    def bound(self) -> list[int] | None:
        """What it states of the values behind it. None means that they are reduced."""
        return _types.pointer_bound(self)


class IntAttr(_kinds.Attribute, name="modarith.int"):
    @classmethod
    def get(cls, value: int) -> Self:
        return cls(_types.integer(value))

    @property
    def value(self) -> int:
        return _types.integer_value(self)


class IntArrayAttr(_kinds.Attribute, name="modarith.ints"):
    @classmethod
    def get(cls, values: Iterable[int]) -> Self:
        return cls(_types.integers(values))

    @property
    def values(self) -> list[int]:
        return _types.integer_values(self)


ir.register_attribute_builder("ModArith_PublicBytes")(ir.AttrBuilder.get("I64Attr"))
ir.register_attribute_builder("ModArith_IntAttr")(lambda value, context: IntAttr.get(value))
ir.register_attribute_builder("ModArith_IntArrayAttr")(lambda values, context: IntArrayAttr.get(values))
