"""Moves between the lanes of a value, for code over arrays."""

from collections.abc import Sequence

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.trace.elements import Element
from pmns.trace.program import create, current
from pmns.trace.secrets import Secret
from pmns.trace.values import Public, integer


def lanes() -> int:
    """How many elements a value holds side by side in the code being traced: a power of two."""
    if current().hides_lanes:
        raise InputError("only a kernel that takes arrays can see its lanes: in any other, each is one input")
    return current().lanes


def first_lanes(count: Public) -> Secret:
    """A bit that is set in the first `count` lanes."""
    return Secret.from_mask((1 << count.at_most(lanes())) - 1)


def shuffle(first: Element, second: Element, indices: Sequence[int]) -> Element:
    """In lane i, lane `indices[i]` of the lanes of `first` followed by those of `second`."""
    picks = [integer(each) for each in indices]
    if len(picks) != lanes() or not all(0 <= each < 2 * lanes() for each in picks):
        raise InputError(f"a shuffle of {lanes()} lanes takes as many indices, each below {2 * lanes()}")
    operands = first.value, first.like(second).value
    return Element(create("modarith.shuffle", first.kind, *operands, indices=ir.DenseI32ArrayAttr.get(picks)))


def transpose(values: Sequence[Element]) -> list[Element]:
    """Of as many values as there are lanes: lane j of value i changes places with lane i of value j."""
    count, result = lanes(), list(values)
    if len(result) != count:
        raise InputError(f"a transposition of {count} lanes takes as many values, not {len(result)}")
    for step in (count >> k for k in range(1, count.bit_length())):
        lower = [count + j - step if j & step else j for j in range(count)]
        upper = [count + j if j & step else j + step for j in range(count)]
        for i in (i for i in range(count) if not i & step):
            pair = result[i], result[i + step]
            result[i], result[i + step] = shuffle(*pair, lower), shuffle(*pair, upper)
    return result


def sum_of_lanes(x: Element) -> Element:
    """In every lane."""
    for step in (1 << k for k in range(lanes().bit_length() - 1)):
        x = x + shuffle(x, x, [j ^ step for j in range(lanes())])
    return x
