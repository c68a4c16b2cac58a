"""Sums over arrays."""

from pmns.trace import Element, Public, function, repeat
from pmns.trace.arrays import Vector
from pmns.trace.lanes import lanes, sum_of_lanes
from pmns.trace.program import current

TERMS = 16
"""So many products are added before they are reduced, if the bounds have room."""


def _padded(vector: Vector, index: Public) -> Element:
    """A checked array's own load pads it, and must not be bypassed."""
    return vector.padded(index) if vector.fault is None else vector.load(index)


def _product(a: Vector, b: Vector, index: Public) -> Element:
    return a.load(index) * b.load(index)


_shared_product = function(_product)


def dot(a: Vector, b: Vector) -> Element:
    """The sum of the products of two arrays of one length, in every lane."""
    product = _product if current().is_short else _shared_product
    blocks = a.count // (TERMS * lanes())

    def block(number: Public, total: Element) -> Element:
        first, *others = (product(a, b, number * TERMS + k) for k in range(TERMS))
        return total + sum(others, first)

    def single(number: Public, total: Element) -> Element:
        return total + _padded(a, blocks * TERMS + number) * _padded(b, blocks * TERMS + number)

    return sum_of_lanes(repeat(a.groups - blocks * TERMS, single, repeat(blocks, block, Element.of(0))))
