"""PMNS and PAFF."""

from collections.abc import Sequence

from pmns.abi.routines import HolderEntry, SystemEntry
from pmns.prove.algebra.forms import Form
from pmns.prove.algebra.rounding import Rounding
from pmns.prove.doubles import PRECISION
from pmns.prove.encodings.model import Bound, Encoding, Limit, Tie, Weights, Witness, words_of
from pmns.prove.terms import centred

_MEANING = "coefficients of a polynomial, whose value at gamma is the element times a fixed factor"


def _entries(holder: HolderEntry) -> list[Weights]:
    """Those of all its arrays. One of 128 bits is two words."""
    count, is_long = sum(array.words for array in holder.arrays), holder.arrays[0].bits == 128
    return [{2 * j: 1, 2 * j + 1: 1 << 64} if is_long else {j: 1} for j in range(count)]


def _units(holder: HolderEntry, system: SystemEntry) -> list[int]:
    """What one unit of each coefficient stands for."""
    own, p = system.parameters, int(system.p)
    gamma, phi, n = int(own.gamma or 0), 1 << own.phi_bits, len(e := own.E or []) - 1
    unit = pow(gamma, n, p) if own.wrap == "up" else phi * pow(int(e[-1]), -1, p)
    inverse = pow(unit * {"pmns.long": unit, "pmns.wide": phi}.get(holder.type, 1), -1, p)
    return [pow(gamma, j, p) * inverse % p for j in range(holder.arrays[0].words)]


def _estimates(holder: HolderEntry, system: SystemEntry) -> Encoding:
    """A coefficient has a word that is congruent to it modulo phi, and a double that is near it. The bound's
    last entry counts roundings. The hidden integers are the coefficients, and then the doubles' errors."""
    n, bits, fraction = holder.arrays[0].words, system.parameters.phi_bits, PRECISION - 1

    def limits(bound: Bound) -> list[Limit]:
        errors = [most * bound[-1] * ((1 << fraction) + bound[-1]) >> 2 * fraction for most in bound[:n]]
        return [Limit(f"coefficient {j}", {2 * n + j: 1}, (-bound[j], bound[j])) for j in range(n)] + [
            Limit(f"the error in coefficient {j}", {3 * n + j: 1}, (-errors[j], errors[j])) for j in range(n)
        ]

    def witness(rounding: Rounding, words: Sequence[Form]) -> Witness:
        exact = [rounding.unrounded(estimate) for estimate in words[n:]]
        forms = [*exact, *(estimate - each for estimate, each in zip(words[n:], exact, strict=True))]
        return Witness(forms, forms)

    def recover(words: Sequence[int], _: Bound) -> list[int]:
        errors = [centred(words[n + j] - words[j], bits) for j in range(n)]
        return [words[n + j] - errors[j] for j in range(n)] + errors

    ties = [Tie(j, {2 * n + j: 1}, 1 << bits) for j in range(n)]
    ties += [Tie(n + j, {2 * n + j: 1, 3 * n + j: 1}, 0) for j in range(n)]
    element = {2 * n + j: unit for j, unit in enumerate(_units(holder, system))}
    meaning = f"the low bits and an estimate of each of {n} {_MEANING}"
    return Encoding(
        int(system.p), words_of(holder), [element], limits, meaning, 2 * n, ties, witness, recover
    )


def pmns(holder: HolderEntry, system: SystemEntry) -> Encoding:
    size, split, in_two = holder.arrays[0].words, system.parameters.split_bits, len(holder.arrays) == 2
    if in_two and not split:
        return _estimates(holder, system)
    parts = [{j: 1 << split, size + j: 1} for j in range(size)] if in_two else _entries(holder)

    def limits(bound: Bound) -> list[Limit]:
        low = bound[-1] << split
        lows = [
            Limit(f"the low part of coefficient {j}", {size + j: 1}, (-low, low))
            for j in range(size)
            if in_two
        ]
        return lows + [Limit(f"coefficient {j}", parts[j], (-bound[j], bound[j])) for j in range(size)]

    units = zip(parts, _units(holder, system), strict=True)
    element = {i: weight * unit % system.p for part, unit in units for i, weight in part.items()}
    return Encoding(
        int(system.p),
        words_of(holder),
        [element],
        limits,
        f"{size} {'wide ' * (holder.type != 'pmns.poly')}{_MEANING}",
    )


def paff(holder: HolderEntry, system: SystemEntry) -> Encoding:
    m, w, wide = system.degree, system.parameters.word, holder.type == "paff.wide"
    entries = _entries(holder)
    parts = entries[:m]
    if wide:
        parts = [
            {**low, **{i: c << w for i, c in high.items()}}
            for low, high in zip(parts, entries[m:], strict=True)
        ]

    def limits(bound: Bound) -> list[Limit]:
        above, below, lows = bound[0], bound[1], bound[-1] << w
        span = -lows * (below > 0), lows * (above > 0)
        low_words = [Limit(f"the low word of coefficient {j}", entries[j], span) for j in range(m) if wide]
        return low_words + [Limit(f"coefficient {j}", parts[j], (-below, above)) for j in range(m)]

    meaning = f"{m} {'wide ' * wide}integers, each congruent to a coefficient"
    return Encoding(int(system.p), words_of(holder), parts, limits, meaning)
