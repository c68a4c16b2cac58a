"""The `mont` dialect: integers in limbs, for Montgomery's form and for a special prime's own reduction."""

from pmns._mlir.dialects._mont_ops_gen import *  # noqa: F403
from pmns.mlir import _kinds


class SystemAttr(_kinds.SystemAttr, name="mont.system"):
    _ELEMENT = "mont.limbs"

    @property
    def n(self) -> int:
        return int(self.parameters["n"])

    @property
    def radix(self) -> int:
        """The bits of a limb."""
        return int(self.parameters["radix"])


class LimbsType(_kinds.EncodedType, name="mont.limbs"):
    """n limbs."""


class WideType(_kinds.EncodedType, name="mont.wide"):
    """2n limbs."""
