"""RNS. The hidden integer X is congruent to the element times M1, the product of the first base."""

from collections.abc import Sequence
from functools import partial
from math import lcm, prod

from pmns.abi.routines import HolderEntry, SystemEntry
from pmns.prove.encodings.integers import Channel, find_integer, nearest_solution
from pmns.prove.encodings.model import PACKED_WORDS, Bound, Encoding, Limit, Tie, Word, total
from pmns.prove.errors import Stuck

_FACTOR_BITS = 52


def _scale(m: int, factor: int) -> int:
    """In a lazy system, what a residue is stored times: a square root of 2^52 / factor."""
    return pow(pow(factor, -1, m) << _FACTOR_BITS, (m + 1) // 4, m)


def encoding(holder: HolderEntry, system: SystemEntry) -> Encoding:
    own, p, wide = system.parameters, int(system.p), holder.type == "rns.wide"
    first, second = ([(1 << own.width) - c for c in base or ()] for base in (own.first, own.second))
    moduli, lazy, arrays = first + second, own.extensions == ["lazy"], len(holder.arrays)
    if not (first and second) or lcm(2, *moduli) != 2 * prod(moduli):
        raise Stuck("it lacks two bases of odd moduli that are prime to each other")
    gap = -len(first) % PACKED_WORDS * holder.arrays[0].packed
    places = [i + gap * (i >= len(first)) for i in range(len(moduli))]
    words = [
        Word(array, place, 64, "signed" if lazy else "unsigned")
        for array in range(arrays)
        for place in places
    ]
    count, hidden = len(moduli), len(words)
    factors = [-p * prod(first) // m for m in first] + [prod(moduli) // m for m in second]
    scales = [
        _scale(m, factor) ** (1 + wide) % m if lazy else 1 for m, factor in zip(moduli, factors, strict=True)
    ]
    highs = [{count + i: 1 << _FACTOR_BITS} if arrays == 2 else {} for i in range(count)]
    ties = [
        Tie(i, {hidden: scales[i]} | {j: -w for j, w in highs[i].items()}, m) for i, m in enumerate(moduli)
    ]
    channels = [
        Channel(m, {j: w * pow(scales[i], -1, m) % m for j, w in ({i: 1} | highs[i]).items()})
        for i, m in enumerate(moduli)
    ]

    def limits(bound: Bound) -> list[Limit]:
        spans = (
            [(-bound[3 + 2 * word.array], bound[2 + 2 * word.array]) for word in words]
            if lazy
            else [(0, m - 1) for m in moduli]
        )
        if any(max(-low, high) >> 63 for low, high in spans):
            raise Stuck("its bound lets a word wrap")
        each = [Limit(f"word {i}", {i: 1}, span) for i, span in enumerate(spans)]
        return [*each, Limit("the integer", {hidden: 1}, (-bound[1], bound[0]), is_integer=True)]

    def recover(given: Sequence[int], bound: Bound) -> list[int]:
        residues = [total(channel.weights, given) for channel in channels]
        return [nearest_solution(residues, moduli, (bound[0] - bound[1]) // 2)]

    element = {hidden: pow(prod(first), -1 - wide, p)}
    kind, factor = "scaled residues" if lazy else "residues", "M1^2" if wide else "M1"
    meaning = f"{count} {kind} of an integer that is congruent to the element times {factor}"
    witness = partial(find_integer, p, channels[: len(first)], channels[len(first) :])
    return Encoding(p, words, [element], limits, meaning, 1, ties, witness, recover)
