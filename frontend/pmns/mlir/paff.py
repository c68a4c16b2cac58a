"""The `paff` dialect: extension fields with incomplete reduction."""

from pmns._mlir.dialects._paff_ops_gen import *  # noqa: F403
from pmns.mlir import _kinds


class SystemAttr(_kinds.SystemAttr, name="paff.system"):
    _ELEMENT = "paff.poly"

    @property
    def word(self) -> int:
        """The bits of a coefficient of single precision."""
        return int(self.parameters["word"])

    @property
    def socle(self) -> int:
        """The length of the polynomials at which Karatsuba's method stops."""
        return int(self.parameters["socle"])


class PolyType(_kinds.EncodedType, name="paff.poly"):
    """m coefficients of single precision."""


class WideType(_kinds.EncodedType, name="paff.wide"):
    """m coefficients of double precision."""
