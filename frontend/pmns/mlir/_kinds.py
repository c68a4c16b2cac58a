"""Classes for types and attributes, to which the bindings then cast each one that they hand out."""

from functools import cache
from typing import Any, ClassVar, Self

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.fields import Field
from pmns.ir import attributes, bounds, types
from pmns.representations.system import System


class _Kind:
    """A subclass that gives a `name`, such as "pmns.poly", stands for that kind."""

    NAME: ClassVar[str]
    static_typeid: ClassVar[ir.TypeID]

    def __init_subclass__(cls, name: str | None = None) -> None:
        if name:
            find = _pmns.id_of_type if issubclass(cls, ir.Type) else _pmns.id_of_attribute
            cls.NAME, cls.static_typeid = name, find(attributes.context(), name)
            ir.register_type_caster(cls.static_typeid)(cache(cls))  # The tracer casts each value's type.

    @classmethod
    def isinstance(cls, other: ir.Type | ir.Attribute) -> bool:
        """As upstream's classes have it."""
        return isinstance(other.maybe_downcast(), cls)

    def _require_kind(self, other: ir.Type | ir.Attribute) -> None:
        if other.typeid != self.static_typeid:
            raise ValueError(f"{other} is no {self.NAME}")


class Type(_Kind, ir.Type):  # type: ignore[misc]
    def __init__(self, other: ir.Type) -> None:
        ir.Type.__init__(self, other)
        self._require_kind(other)


class Attribute(_Kind, ir.Attribute):  # type: ignore[misc]
    def __init__(self, other: ir.Attribute) -> None:
        ir.Attribute.__init__(self, other)
        self._require_kind(other)


@cache
def parsed(name: str, *parameters: object) -> ir.Type:
    return ir.Type.parse(f"!{name}<{', '.join(map(str, parameters))}>", attributes.context())


class SystemAttr(Attribute):
    """The number system of any representation."""

    _ELEMENT: ClassVar[str]
    """The name of the type of its elements."""

    @classmethod
    def get(cls, system: System | str) -> Self:
        """From what `pmns.find_system` returns, or from the attribute's text."""
        found = attributes.attribute(system if isinstance(system, str) else system.attribute).maybe_downcast()
        if not isinstance(found, cls):
            raise ValueError(f"{found} is no {cls.__module__}.{cls.__name__}")
        return found

    @property
    def parameters(self) -> dict[str, Any]:
        """As a parameter file has them, with big integers as decimal strings."""
        return attributes.stated(self)

    @property
    def representation(self) -> str:
        """Its value of `--repr`."""
        return str(self.parameters["representation"])

    @property
    def element_type(self) -> "EncodedType":
        return parsed(self._ELEMENT, self).maybe_downcast()  # type: ignore[no-any-return]

    @property
    def field(self) -> Field:
        return self.element_type.field

    @property
    def limits(self) -> bounds.Limits:
        """The sizes that an element, a factor and a product may reach."""
        return bounds.limits(self)


class EncodedType(Type):
    """An element, or a step on the way to one, in any representation."""

    @classmethod
    def get(cls, system: SystemAttr) -> Self:
        return cls(parsed(cls.NAME, system))

    @property
    def system(self) -> SystemAttr:
        return types.system_of(self)  # type: ignore[return-value]

    @property
    def field(self) -> Field:
        found = types.field_of(self)
        assert found
        return found

    @property
    def is_wide(self) -> bool:
        """Whether it is a product that awaits its reduction."""
        return types.is_wide(self)


def take_integers(*names: str) -> None:
    """Lets the builders of ops take an int for the 32-bit attributes that TableGen knows by these names."""
    for name in names:
        ir.register_attribute_builder(name)(ir.AttrBuilder.get("I32Attr"))
