"""Asks the proof of bounds about a function that a step is still changing."""

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.ir import bounds, types
from pmns.ir.bounds import Bound
from pmns.mlir._editing import Op


def prove(function: Op) -> dict[ir.Value, Bound]:
    """The bound of each encoded value. Raises InputError, with the inequality, if the proof fails."""
    return bounds.prove(function.operation)


def _sources(value: ir.Value) -> list[ir.Value]:
    owner = value.owner if ir.OpResult.isinstance(value) else value.owner.owner
    return [operand for operand in owner.operands if types.is_encoded(operand.type)]


def bound_of(value: ir.Value, known: dict[ir.Value, Bound] | None = None) -> Bound:
    """From the ops that make an encoded value. Raises InputError if one of them may overflow.

    Contracts and invariants are taken as stated. Bounds in `known` are taken as given, and the others are
    added to it, so that a step which goes through a function in order derives each only once.
    """
    known = {} if known is None else known
    pending, entered = [value], set()
    while pending:
        last = pending[-1]
        if last in known:
            pending.pop()
        elif missing := [each for each in _sources(last) if each not in known]:
            if last in entered:
                raise ValueError("a value is made from itself")
            entered.add(last)
            pending += missing
        else:
            known[last] = bounds.infer(last, [known[each] for each in _sources(last)])
    return known[value]


def overflow(value: ir.Value, known: dict[ir.Value, Bound] | None = None) -> str | None:
    """The inequality that fails on the way to an encoded value, or None if `bound_of` has an answer."""
    if not types.is_encoded(value.type):
        raise ValueError(f"a value of the type {value.type} has no bound")
    try:
        bound_of(value, known)
    except InputError as error:
        return str(error)
    return None
