"""Finds the integer whose residues a routine gives.

Each residue is written out until it reaches atoms that several residues share: the hidden integers of the
operands, and the digits of a base extension. The Chinese remainder theorem then gives their coefficients.

After a reduction, the second base tells that M1 Z = S + p Q, where S is made of the operands' integers and Q
of the first base's digits. The first base tells Z itself, from the second base's digits. All this is only a
guess, until the equation is shown modulo each modulus and by size.
"""

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from pmns.prove.algebra.builder import Builder
from pmns.prove.algebra.congruences import leftover
from pmns.prove.algebra.expansion import Monomial, Polynomial, modulo, shared_atoms
from pmns.prove.algebra.forms import Atom, Form, combine, number, of
from pmns.prove.algebra.rounding import Rounding
from pmns.prove.encodings.model import Weights, Witness, weighted
from pmns.prove.errors import Stuck


class Channel(NamedTuple):
    modulus: int
    weights: Weights
    """This sum of words is congruent to the integer."""


def nearest_solution(residues: Sequence[int], moduli: Sequence[int], near: int = 0) -> int:
    whole = prod(moduli)
    found = sum(x * (whole // m) * pow(whole // m, -1, m) for x, m in zip(residues, moduli, strict=True))
    start = near - whole // 2
    return start + (found - start) % whole


def _lifted(residues: Sequence[Polynomial], moduli: Sequence[int]) -> Polynomial:
    keys = dict.fromkeys(key for residue in residues for key in residue)
    return {key: nearest_solution([residue.get(key, 0) for residue in residues], moduli) for key in keys}


def _without_carries(polynomial: Polynomial, kept: frozenset[Atom] = frozenset()) -> Polynomial:
    """What is neither kept nor of the operands is a sum of dropped carries, which should be constant."""
    found = {key: c for key, c in polynomial.items() if _is_of_operands(key) or kept >= {*key}}
    rest = sum(c * prod(atom.samples[0] for atom in key) for key, c in polynomial.items() if key not in found)
    return found | {(): found.get((), 0) + rest}


def _written_out(channels: Sequence[Channel], words: Sequence[Form]) -> list[Polynomial]:
    forms = [(weighted(channel.weights, words), channel.modulus) for channel in channels]
    kept = shared_atoms(forms)
    return [_without_carries(modulo(form, modulus, {}, kept), kept) for form, modulus in forms]


def _form(b: Builder, polynomial: Polynomial) -> Form:
    return combine(
        0, [(factor, reduce(b.product, map(of, key), number(1))) for key, factor in polynomial.items()]
    )


def _is_of_operands(monomial: Monomial) -> bool:
    return all(type(atom) is Atom for atom in monomial)


def _numerator(
    b: Builder, p: int, first: list[int], second: list[int], residues: Sequence[Polynomial]
) -> Form:
    """S + p Q, from the residues of Z in the second base."""
    scaled = [{key: c * prod(first) for key, c in residue.items()} for residue in residues]
    digits = [
        {key: c * pow(p, -1, m) for key, c in residue.items() if not _is_of_operands(key)}
        for residue, m in zip(scaled, second, strict=True)
    ]
    multiple = _form(b, _lifted(digits, second)) * p
    own = [_without_carries(modulo(multiple * -1, m, {})) for m in first] + scaled
    return multiple + _form(
        b,
        _lifted(
            [{key: c for key, c in each.items() if _is_of_operands(key)} for each in own], first + second
        ),
    )


def _extended(b: Builder, first: list[int], second: list[int], residues: Sequence[Polynomial]) -> Form:
    """Z but for a constant. Each of its coefficients is a small multiple of M2 over one modulus."""
    units, whole = [prod(second) // m for m in second], prod(first)
    inverses = [pow(unit, -1, whole) for unit in units]
    found: Polynomial = {}
    for key, c in _lifted(residues, first).items():
        multiples = [(c * inverse + whole // 2) % whole - whole // 2 for inverse in inverses]
        small, unit = min(zip(multiples, units, strict=True), key=lambda pair: abs(pair[0]))
        found[key] = small * unit
    return _form(b, found | {(): 0})


def find_integer(
    p: int, one: Sequence[Channel], other: Sequence[Channel], rounding: Rounding, words: Sequence[Form]
) -> Witness:
    b, (first, second) = rounding.builder, ([each.modulus for each in base] for base in (one, other))
    lows, highs = _written_out(one, words), _written_out(other, words)
    if {key for each in lows for key in each if key} == {key for each in highs for key in each if key}:
        integer = _form(b, _lifted(lows + highs, first + second))
        return Witness([integer], [integer])
    numerator, integer = _numerator(b, p, first, second, highs), _extended(b, first, second, lows)
    integer += b.samples(numerator)[0] // prod(first) - b.samples(integer)[0]
    (low, high), (least, most) = b.ranges.close(integer), b.ranges.close(numerator)
    is_small = max(high * prod(first) - least, most - low * prod(first)) < prod(first + second)
    difference = integer * prod(first) - numerator
    if not is_small or any(leftover(b.ranges, difference, m) for m in first + second):
        raise Stuck("the result may not be what Montgomery's reduction and Kawamura's extension give")
    return Witness([integer], [numerator], prod(first))
