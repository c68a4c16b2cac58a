"""What the words of a value stand for, and what its bound says of them.

These are the definitions that the proofs are about. They are written from each system's parameters, and
share nothing with the compiler. docs/number-systems.md explains the systems.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pmns.abi.routines import HolderEntry, SystemEntry
from pmns.prove.algebra.forms import Span
from pmns.prove.errors import Stuck

Bound = tuple[int, ...]
Weights = Mapping[int, int]
"""A factor for each of some words, by their numbers."""


class Word(NamedTuple):
    array: int
    index: int
    """In words of its own size."""
    bits: int
    kind: Literal["unsigned", "signed", "double"]

    @property
    def span(self) -> Span:
        """The integers that it can hold."""
        if self.kind == "double":
            return -1 << 1023, 1 << 1023
        start = -1 << self.bits - 1 if self.kind == "signed" else 0
        return start, start + (1 << self.bits) - 1


class Limit(NamedTuple):
    name: str
    weights: Weights
    span: Span


@dataclass(frozen=True, eq=False)
class Encoding:
    p: int
    words: Sequence[Word]
    coefficients: Sequence[Weights]
    """Each coefficient of the element is congruent to this sum of words."""
    limits: Callable[[Bound], list[Limit]]
    meaning: str
    """The same in words."""


def words_of(holder: HolderEntry, signed: bool = True) -> list[Word]:
    words = []
    for number, array in enumerate(holder.arrays):
        kind: Any = "double" if array.doubles else "signed" if signed else "unsigned"
        for index in range(array.words):
            if array.bits == 128:
                words += [Word(number, 2 * index, 64, "unsigned"), Word(number, 2 * index + 1, 64, kind)]
            else:
                words.append(Word(number, index, array.bits, kind))
    return words


def _column(parameters: Mapping[str, Any], n: int, column: int, term: int) -> int:
    """The most that a column of a product of special-prime limbs holds, if two whole limbs give `term`."""
    shift = parameters["top_shift"]

    def products(k: int) -> int:
        pairs = [(i, k - i) for i in range(n) if 0 <= k - i < n]
        return sum(term >> shift * pair.count(n - 1) for pair in pairs)

    return products(column) + (products(column - 1) if parameters["splits_products"] else 0)


def _limbs(holder: HolderEntry, system: SystemEntry) -> Encoding:
    own, p, wide = system.parameters, int(system.p), holder.type == "mont.wide"
    radix, size = own["radix"], holder.arrays[0].words
    n, full, special = size // (1 + wide), radix == holder.arrays[0].bits, own["representation"] == "solinas"
    factor = int(own.get("factor", 1)) if special else 1 << radix * n
    value = {i: 1 << radix * i for i in range(size)}

    def limb(bound: Bound, i: int) -> Span:
        if not special:
            return -bound[3], bound[2]
        if wide:
            return -_column(own, n, i, bound[1]), _column(own, n, i, bound[0])
        shift = own["top_shift"] * (i == n - 1)
        return -(bound[1] >> shift), bound[0] >> shift

    def limits(bound: Bound) -> list[Limit]:
        if full:
            return [Limit("the integer", value, (0, bound[0]))]
        each = [Limit(f"limb {i}", {i: 1}, limb(bound, i)) for i in range(size)]
        return each if special else [*each, Limit("the integer", value, (-bound[1], bound[0]))]

    inverse = pow(factor, -1 - wide, p)
    times = "" if factor == 1 else f" times 2^{radix * n * (1 + wide)}"
    meaning = f"{size} limbs in radix 2^{radix}, of an integer that is congruent to the element{times}"
    return Encoding(p, words_of(holder, not full), [{i: w * inverse % p for i, w in value.items()}], limits, meaning)


def polynomial_weights(holder: HolderEntry, system: SystemEntry) -> list[int]:
    """What one unit of each coefficient of a PMNS value stands for."""
    own, p = system.parameters, int(system.p)
    gamma, phi, n = int(own["gamma"]), 1 << own["phi_bits"], len(own["E"]) - 1
    unit = pow(gamma, n, p) if own.get("wrap") == "up" else phi * pow(int(own["E"][-1]), -1, p)
    inverse = pow(unit * {"pmns.long": unit, "pmns.wide": phi}.get(holder.type, 1), -1, p)
    return [pow(gamma, j, p) * inverse % p for j in range(holder.arrays[0].words)]


def _polynomial(holder: HolderEntry, system: SystemEntry) -> Encoding:
    size, split = holder.arrays[0].words, system.parameters["split_bits"]
    if len(holder.arrays) == 2 and not split:
        raise Stuck("its values are estimates")
    parts: list[Weights] = [{j: 1} for j in range(size)]
    if len(holder.arrays) == 2:
        parts = [{j: 1 << split, size + j: 1} for j in range(size)]
    elif holder.arrays[0].bits == 128:
        parts = [{2 * j: 1, 2 * j + 1: 1 << 64} for j in range(size)]

    def limits(bound: Bound) -> list[Limit]:
        low = bound[-1] << split
        lows = [Limit(f"the low part of coefficient {j}", {size + j: 1}, (-low, low)) for j in range(size)]
        wholes = [Limit(f"coefficient {j}", parts[j], (-bound[j], bound[j])) for j in range(size)]
        return lows * (len(holder.arrays) == 2) + wholes

    units = polynomial_weights(holder, system)
    element = {i: weight * unit % system.p for part, unit in zip(parts, units, strict=True) for i, weight in part.items()}
    meaning = f"{size} coefficients of a polynomial, whose value at gamma is the element times a fixed factor"
    return Encoding(int(system.p), words_of(holder), [element], limits, meaning)


def _coefficients(holder: HolderEntry, system: SystemEntry) -> Encoding:
    m, w, wide = system.degree, system.parameters["word"], holder.type == "paff.wide"
    parts = [{j: 1, m + j: 1 << w} if wide else {j: 1} for j in range(m)]

    def limits(bound: Bound) -> list[Limit]:
        above, below, lows = bound[0], bound[1], bound[-1] << w
        span = -lows * (below > 0), lows * (above > 0)
        low_words = [Limit(f"the low word of coefficient {j}", {j: 1}, span) for j in range(m) if wide]
        return low_words + [Limit(f"coefficient {j}", parts[j], (-below, above)) for j in range(m)]

    return Encoding(int(system.p), words_of(holder), parts, limits, f"{m} integers, each congruent to a coefficient")


_BY_TYPE: dict[str, Callable[[HolderEntry, SystemEntry], Encoding]] = {
    **dict.fromkeys(("mont.limbs", "mont.wide"), _limbs),
    **dict.fromkeys(("pmns.poly", "pmns.digits", "pmns.wide", "pmns.long"), _polynomial),
    **dict.fromkeys(("paff.elem", "paff.wide"), _coefficients),
}


def encoding(holder: HolderEntry, system: SystemEntry) -> Encoding:
    if holder.type not in _BY_TYPE:
        raise Stuck(f"the prover does not know what a value of type {holder.type} stands for")
    return _BY_TYPE[holder.type](holder, system)
