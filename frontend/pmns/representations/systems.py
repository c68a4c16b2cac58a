"""Parameter sets that the compiler has checked."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from pmns.ir.attributes import FORMAT, derive
from pmns.representations.rns import RNS


def polynomial_text(coefficients: tuple[int, ...]) -> str:
    terms = []
    for degree, coefficient in reversed(list(enumerate(coefficients))):
        if coefficient:
            power = "" if degree == 0 else "X" if degree == 1 else f"X^{degree}"
            size = "" if abs(coefficient) == 1 and degree else str(abs(coefficient))
            terms.append(f"{'-' if coefficient < 0 else '+'} {size}{power}")
    return " ".join(terms).removeprefix("+ ")


@dataclass(frozen=True)
class PMNS:
    representation: ClassVar[str] = "pmns"
    dialect: ClassVar[str] = "pmns"

    p: int
    gamma: int
    e: tuple[int, ...]
    g: tuple[tuple[int, ...], ...]
    phi_bits: int
    """0 means products that are exact in doubles and are reduced by rounding."""
    delta: int
    rho: int
    w: int
    bounds: tuple[int, ...]

    random_bits: int = 0

    @classmethod
    def checked(
        cls,
        p: int,
        gamma: int,
        e: tuple[int, ...],
        g: tuple[tuple[int, ...], ...],
        phi_bits: int,
        delta: int | None,
        random_bits: int = 0,
    ) -> "PMNS":
        """With the given budget, or the largest that can be proved."""
        derived = derive(cls(p, gamma, e, g, phi_bits, 0, 0, 0, (), random_bits)._text(delta))
        bounds = tuple(map(int, derived["bounds"]))
        return cls(
            p, gamma, e, g, phi_bits, derived["delta"], int(derived["rho"]), derived["w"], bounds, random_bits
        )

    def _text(self, delta: int | None) -> str:
        lattice = (
            f"p = {self.p}, gamma = {self.gamma}, E = {list(self.e)}, G = {[list(row) for row in self.g]}"
        )
        budget = "" if delta is None else f", delta = {delta}"
        room = f", random_bits = {self.random_bits}" if self.random_bits else ""
        return f"#pmns.system<{lattice}, phi_bits = {self.phi_bits}{budget}{room}>"

    @property
    def n(self) -> int:
        return len(self.g)

    @property
    def is_scalar(self) -> bool:
        return self.phi_bits == 64

    @property
    def uses_doubles(self) -> bool:
        return self.phi_bits in (0, 52)

    @property
    def attribute(self) -> str:
        return self._text(self.delta)

    def __str__(self) -> str:
        phi = f"2^{self.phi_bits}" if self.phi_bits else "1 (rounding in doubles)"
        return (
            f"PMNS n = {self.n}, E = {polynomial_text(self.e)}, ρ = 2^{math.log2(self.rho):.2f}, "
            f"φ = {phi}, δ = {self.delta}"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "representation": self.representation,
            "p": str(self.p),
            "n": self.n,
            "gamma": str(self.gamma),
            "E": list(self.e),
            "G": [[str(entry) for entry in row] for row in self.g],
            "rho": str(self.rho),
            "phi_bits": self.phi_bits,
            "delta": self.delta,
            "random_bits": self.random_bits,
            "w": self.w,
            "bounds": [str(bound) for bound in self.bounds],
        }


@dataclass(frozen=True)
class Montgomery:
    representation: ClassVar[str] = "mont"
    dialect: ClassVar[str] = "mont"
    uses_doubles: ClassVar[bool] = False

    p: int
    radix: int
    n: int

    def checked(self) -> "Montgomery":
        derive(self.attribute)
        return self

    @property
    def is_scalar(self) -> bool:
        return self.radix == 64

    @property
    def attribute(self) -> str:
        return f"#mont.system<p = {self.p}, radix = {self.radix}, limbs = {self.n}>"

    def __str__(self) -> str:
        return f"Montgomery, {self.n} limb{'s' * (self.n > 1)} of {self.radix} bits"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "representation": self.representation,
            "p": str(self.p),
            "radix": self.radix,
            "n": self.n,
        }


@dataclass(frozen=True)
class PAFF:
    representation: ClassVar[str] = "paff"
    dialect: ClassVar[str] = "paff"
    uses_doubles: ClassVar[bool] = False

    p: int
    degree: int
    nonresidue: int
    word: int
    socle: int
    """The size of the schoolbook products below Karatsuba's."""
    reduce: str = "end"
    """Or "socle": the two variants of section 4.3."""

    def checked(self) -> "PAFF":
        derive(self.attribute)
        return self

    @property
    def n(self) -> int:
        return self.degree * (2 if self.is_scalar else 1)

    @property
    def is_scalar(self) -> bool:
        return self.word == 64

    @property
    def attribute(self) -> str:
        return f"#paff.system<{', '.join(f'{key} = {value}' for key, value in vars(self).items())}>"

    def __str__(self) -> str:
        derived = derive(self.attribute)
        levels, steps = derived["karatsuba_levels"], derived["incomplete_steps"]
        product = f"Karatsuba to depth {levels} over {self.socle}, reduced in the {self.reduce}"
        return (
            f"PAFF w = {self.word}, {product if levels else 'schoolbook'}, "
            f"{steps} incomplete reduction{'s' * (steps != 1)}"
        )

    def to_json(self) -> dict[str, Any]:
        field = {"p": str(self.p), "nonresidue": str(self.nonresidue)}
        header = {"format": FORMAT, "representation": self.representation}
        return {**header, **vars(self), **field, **derive(self.attribute)}


System = PMNS | Montgomery | RNS | PAFF
