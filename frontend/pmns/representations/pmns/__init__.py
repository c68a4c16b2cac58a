"""The Polynomial Modular Number System: a polynomial with small signed coefficients.

`search` finds sets, with `large` for long primes, `special` and `linear` for sparse ones, `lattice` for bases
and `trial` to check a set. `rejected` says what it tried, and `papers` what the literature makes of a set.
"""

import itertools
import math
import operator
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from msgspec import UNSET, Struct, UnsetType

from pmns.base.errors import InputError
from pmns.base.schema import Big, Record
from pmns.ir.attributes import attribute, derive, stated
from pmns.ir.targets import Target
from pmns.representations.forms import Form, Words, near_ends
from pmns.representations.pmns import lattice, papers
from pmns.representations.pmns.special import Wrap
from pmns.representations.schema import Entries, Integer, parse
from pmns.representations.system import Needs, SearchLog, System

MAX_AUTOMATIC_BITS = 576
"""Past this the search takes seconds."""
MAX_AUTOMATIC_BITS_IFMA = 1024
"""Under IFMA, PMNS gains enough to be worth the wait up to here."""
SPLIT = 50
"""The value of `--phi` that means split doubles, and the most bits that their low parts may have."""


class _Recorded(Record, kw_only=True):
    n: int
    gamma: Big
    E: list[int]
    G: list[list[Big]]
    rho: Big
    phi_bits: int
    split_bits: int = 0
    wrap: Wrap | None = None
    delta: int
    random_bits: int
    w: int
    bounds: list[Big]


class _File(Struct, kw_only=True):
    gamma: Integer
    E: Entries[Integer]
    n: Integer | UnsetType = UNSET
    phi_bits: Integer = Integer(64)
    split_bits: Integer = Integer(0)
    wrap: Wrap | None = None
    delta: Integer | None = None
    random_bits: Integer = Integer(0)


class _FileWithBasis(_File, kw_only=True):
    G: Entries[Entries[Integer]]
    rho: Integer | UnsetType = UNSET


def polynomial_text(coefficients: tuple[int, ...]) -> str:
    terms = []
    for degree, coefficient in reversed(list(enumerate(coefficients))):
        if coefficient:
            power = "" if degree == 0 else "X" if degree == 1 else f"X^{degree}"
            size = "" if abs(coefficient) == 1 and degree else str(abs(coefficient))
            terms.append(f"{'-' if coefficient < 0 else '+'} {size}{power}")
    return " ".join(terms).removeprefix("+ ")


@dataclass(frozen=True)
class PMNS(System):
    representation = "pmns"
    dialect = "pmns"
    recorded = _Recorded
    search_options = frozenset({"delta", "rejected"})
    multipliers = (64, 52, SPLIT, 32, 0)

    p: int
    gamma: int
    e: tuple[int, ...]
    g: tuple[tuple[int, ...], ...]
    phi_bits: int
    """0 means products in doubles that are reduced by rounding."""
    delta: int
    rho: int
    w: int
    bounds: tuple[int, ...]
    random_bits: int = 0
    split_bits: int = 0
    """If not 0, a product is held in two doubles, and the high one counts units of 2^split_bits."""
    wrap: Wrap | None = None
    """If E is too large to merge into a product: which way half of the full product moves."""

    @classmethod
    def derived(
        cls,
        p: int,
        gamma: int,
        e: tuple[int, ...],
        g: tuple[tuple[int, ...], ...],
        phi_bits: int,
        delta: int | None,
        random_bits: int = 0,
        split_bits: int = 0,
        wrap: Wrap | None = None,
    ) -> "PMNS":
        """With the given budget, or the largest that can be proved. For an empty `g`, C++ finds one."""
        given = cls(p, gamma, e, g, phi_bits, 0, 0, 0, (), random_bits, split_bits, wrap)
        derived = derive(text := given._text(delta))
        if not g:
            given = replace(given, g=tuple(tuple(map(int, row)) for row in stated(attribute(text))["G"]))
        bounds = tuple(map(int, derived["bounds"]))
        return replace(given, delta=derived["delta"], rho=int(derived["rho"]), w=derived["w"], bounds=bounds)

    # The searches make instances of this class, so they are imported when they are wanted.

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "PMNS":
        from pmns.representations.pmns import search

        return search.smallest(needs.p, multiplier, options.get("delta", 0))

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list["PMNS"]:
        from pmns.representations.pmns import search

        return search.offers(needs, target, count)

    @classmethod
    def search_log(cls, fates: Mapping[Self, str], options: Mapping[str, Any]) -> SearchLog:
        from pmns.representations.pmns import rejected

        return rejected.log(dict(fates.items()), options.get("delta", 0))

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return needs.p.bit_length() <= (
            MAX_AUTOMATIC_BITS_IFMA if target.has_multiplier52 else MAX_AUTOMATIC_BITS
        )

    @classmethod
    def read(cls, record: dict[str, Any], p: int) -> "PMNS":
        record = {"delta": record.get("delta_published"), **record}
        file = parse(record, _FileWithBasis if "G" in record else _File)
        gamma = int(file.gamma) if file.wrap else file.gamma % p  # With `wrap` it is a radix.
        e, n = tuple(map(int, file.E)), len(file.E) - 1
        if n < 2:
            raise InputError("E must have degree 2 or more")
        if file.n not in (UNSET, n):
            raise InputError(f"n is {file.n}, but E has degree {n}")
        rest = int(file.phi_bits), file.delta, int(file.random_bits), int(file.split_bits), file.wrap
        if not isinstance(file, _FileWithBasis):  # Any rho is about some other basis.
            try:
                return cls.derived(p, gamma, e, (), *rest)
            except InputError:
                # 0.1.0 took the search's basis here, so a file of its time may hold with that one alone.
                if sum(c * pow(gamma, i, p) for i, c in enumerate(e)) % p == 0:
                    with suppress(InputError):
                        basis = lattice.improve(lattice.reduced_basis(p, gamma, n))
                        return cls.derived(p, gamma, e, basis, *rest)
                raise
        system = cls.derived(p, gamma, e, tuple(tuple(map(int, row)) for row in file.G), *rest)
        if file.rho is not UNSET and file.rho < system.rho:
            raise InputError(
                f"rho must be at least {system.rho} at delta = {system.delta}, but is {file.rho}"
            )
        return system

    def _text(self, delta: int | None) -> str:
        basis = f", G = {[list(row) for row in self.g]}" if self.g else ""
        budget = "" if delta is None else f", delta = {delta}"
        room = f", random_bits = {self.random_bits}" if self.random_bits else ""
        split = f", split_bits = {self.split_bits}" if self.split_bits else ""
        split += f", wrap = {self.wrap}" if self.wrap else ""
        root = f"p = {self.p}, gamma = {self.gamma}, E = {list(self.e)}"
        return f"#pmns.system<{root}{basis}, phi_bits = {self.phi_bits}{split}{budget}{room}>"

    @property
    def n(self) -> int:
        return len(self.g)

    @property
    def uses_doubles(self) -> bool:
        return self.multiplier in (0, SPLIT, 52)

    @property
    def multiplier(self) -> int:
        """The value of `--phi` that searches its arithmetic."""
        return SPLIT if self.split_bits else self.phi_bits

    @property
    def e_text(self) -> str:
        """With a table, every coefficient of E is long, and none is of interest."""
        if self.wrap == "table":
            return f"X^{self.n} + digits of {self.gamma.bit_length() - 1} bits"
        return polynomial_text(self.e)

    @property
    def attribute(self) -> str:
        return self._text(self.delta)

    def __str__(self) -> str:
        phi = f"2^{self.phi_bits}" if self.phi_bits else "1 (rounding in doubles)"
        if self.split_bits:
            phi = f"{phi if self.phi_bits else 1} (split doubles)"
        return (
            f"PMNS n = {self.n}, E = {self.e_text}, ρ = 2^{math.log2(self.rho):.2f}, "
            f"φ = {phi}, δ = {self.delta}"
        )

    def parameters(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "gamma": str(self.gamma),
            "E": list(self.e),
            "G": [[str(entry) for entry in row] for row in self.g],
            "rho": str(self.rho),
            "phi_bits": self.phi_bits,
            **({"split_bits": self.split_bits} if self.split_bits else {}),
            **({"wrap": self.wrap} if self.wrap else {}),
            "delta": self.delta,
            "random_bits": self.random_bits,
            "w": self.w,
            "bounds": [str(bound) for bound in self.bounds],
        }

    def columns(self) -> dict[str, object]:
        return {
            "n": self.n,
            "E": self.e_text,
            "w": self.w,
            "log2 ρ": f"{math.log2(self.rho):.2f}",
            "log2 φ": self.phi_bits,
            "δ": self.delta,
        }

    def published(self) -> dict[str, dict[str, object]]:
        is_theirs = self.phi_bits and self.e[-1] == 1
        return papers.figures(self.p, self.gamma, self.e, self.g, self.phi_bits, self.w) if is_theirs else {}

    def details(self) -> list[str]:
        return [f"gamma = {self.gamma:#x}"]

    def form(self) -> "Polynomial":
        return Polynomial(self)

    def vectorises(self, target: Target) -> bool:
        return self.phi_bits != 64

    def packs(self, target: Target) -> bool:
        return self.phi_bits == 52 and target.lanes == 8


SYSTEM = PMNS


class Polynomial(Form):
    """PMNS: signed coefficients, each with a bound of its own."""

    def __init__(self, system: PMNS) -> None:
        self.code = "d" if system.uses_doubles else "q"
        self._system, unit = system, pow(2, -system.phi_bits, system.p) * system.e[-1]
        unit *= pow(system.gamma, -system.n, system.p) if system.wrap == "up" else 1
        self._weights = [pow(system.gamma, j, system.p) * unit % system.p for j in range(system.n)]

    def coefficients(self, words: Words) -> list[int] | None:
        if not all(
            abs(w) <= bound and w == int(w) for w, bound in zip(words, self._system.bounds, strict=True)
        ):
            return None
        return [sum(map(operator.mul, map(int, words), self._weights)) % self._system.p]

    def corners(self) -> list[Words]:
        bounds = self._system.bounds
        signs = [(0,), (1,), (-1,), (1, -1), (-1, 1)]
        zeros = [row for row in self._system.g[:2] if self.coefficients(row)]
        return [tuple(map(operator.mul, bounds, itertools.cycle(each))) for each in signs] + zeros

    def extreme(self, rng: Random) -> Words:
        if rng.random() < 0.5:  # A sum of products is largest at a vertex.
            return tuple(rng.choice((bound, -bound)) for bound in self._system.bounds)
        return tuple(near_ends(rng, -bound, bound) for bound in self._system.bounds)
