"""The `rns` dialect: residues in two bases."""

from typing import Self

from pmns._mlir.dialects._rns_enum_gen import Extension as Extension
from pmns._mlir.dialects._rns_ops_gen import *  # noqa: F403
from pmns.mlir import _kinds


class SystemAttr(_kinds.SystemAttr, name="rns.system"):
    _ELEMENT = "rns.value"

    @property
    def width(self) -> int:
        return int(self.parameters["width"])

    @property
    def first(self) -> list[int]:
        """The c of each modulus 2^width - c of the first base."""
        return list(self.parameters["first"])

    @property
    def second(self) -> list[int]:
        return list(self.parameters["second"])

    @property
    def extensions(self) -> list[str]:
        """The methods of base extension, there and back; or `lazy`; or none, for sbmm."""
        return list(self.parameters["extensions"])


class ValueType(_kinds.EncodedType, name="rns.value"):
    """An element in both bases."""


class WideType(_kinds.EncodedType, name="rns.wide"):
    """A product in both bases."""


class HalfType(_kinds.EncodedType, name="rns.half"):
    """An integer in one base alone."""

    @classmethod
    def get(cls, system: _kinds.SystemAttr, base: int = 1) -> Self:
        return cls(_kinds.parsed(cls.NAME, system, base))

    @property
    def base(self) -> int:
        """1 or 2."""
        return 1 if self == HalfType.get(self.system, 1) else 2
