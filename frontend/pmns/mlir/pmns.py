"""The `pmns` dialect: polynomials with small coefficients."""

from pmns._mlir.dialects._pmns_ops_gen import *  # noqa: F403
from pmns.ir import attributes as _attributes
from pmns.mlir import _kinds


class SystemAttr(_kinds.SystemAttr, name="pmns.system"):
    _ELEMENT = "pmns.poly"

    @property
    def n(self) -> int:
        return len(self.parameters["G"])

    @property
    def gamma(self) -> int:
        return int(self.parameters["gamma"])

    @property
    def e(self) -> list[int]:
        """The coefficients of E, from the lowest degree."""
        return [int(each) for each in self.parameters["E"]]

    @property
    def g(self) -> list[list[int]]:
        """The rows of the basis G."""
        return [[int(each) for each in row] for row in self.parameters["G"]]

    @property
    def phi_bits(self) -> int:
        return int(self.parameters["phi_bits"])

    @property
    def delta(self) -> int:
        return int(self.parameters["delta"])

    @property
    def rho(self) -> int:
        """A reduced element's coefficients are smaller than this."""
        return int(_attributes.derive(str(self))["rho"])


class PolyType(_kinds.EncodedType, name="pmns.poly"):
    """n coefficients of one word."""


class WideType(_kinds.EncodedType, name="pmns.wide"):
    """n coefficients of two words."""


class LongType(_kinds.EncodedType, name="pmns.long"):
    """2n - 1 coefficients of two words."""


class DigitsType(_kinds.EncodedType, name="pmns.digits"):
    """2n coefficients of one word."""
