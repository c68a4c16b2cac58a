"""Finds and changes ops."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from pmns._mlir import ir
from pmns.ir import operations, pipelines
from pmns.ir.attributes import context
from pmns.ir.diagnostics import explain

Op: TypeAlias = ir.Operation | ir.OpView


def parse(text: str) -> ir.Module:
    """A module to try a step on. Build ops in it `with before(op)` or `with after(op)`."""
    try:
        return ir.Module.parse(text, context())
    except ir.MLIRError as error:
        raise explain(error, "<text>") from None


def run(module: ir.Module, passes: str) -> None:
    """Runs passes as `pmns-opt` spells them. The ops and values that Python holds are then out of date."""
    pipelines.run(module, pipelines.spell(pipelines.parse(passes)))


def walk(parent: ir.Module | Op, kind: type | tuple[type, ...] = object) -> list[ir.OpView]:
    """The ops of a class inside `parent`, at any depth and in order. They may be changed along the way."""
    return [op.opview for op in operations.walk(parent.operation) if isinstance(op.opview, kind)]


def producer(value: ir.Value) -> ir.OpView | None:
    """The op whose result it is. None for an argument of a function or a loop."""
    return value.owner.opview if ir.OpResult.isinstance(value) else None


def users(value: ir.Value) -> list[ir.OpView]:
    """An op is listed once for each use."""
    return [use.owner.operation.opview for use in value.uses]


@contextmanager
def before(op: Op) -> Iterator[None]:
    """Ops that are built meanwhile go before `op`, and have its place in the formula."""
    with op.context, ir.InsertionPoint(op), op.location:
        yield


@contextmanager
def after(op: Op) -> Iterator[None]:
    """Likewise, but after it."""
    blocks = (block for region in op.operation.parent.regions for block in region.blocks)
    neighbours = (each.operation for block in blocks for each in block.operations)
    following = next((next(neighbours, None) for each in neighbours if each == op.operation), None)
    if following is None:
        raise ValueError(f"nothing can follow {op.operation.name}")
    with op.context, ir.InsertionPoint(following), op.location:
        yield


def replace_uses(old: ir.Value, new: ir.Value) -> None:
    """Every op that takes `old` takes `new` instead, but for those that `new` is made from."""
    makers, pending = set(), [new]
    while pending:
        value = pending.pop()
        if value != old and (op := producer(value)) is not None and op.operation not in makers:
            makers.add(op.operation)
            pending += op.operands
    for op, position in [(use.owner.operation, use.operand_number) for use in old.uses]:
        if op not in makers:
            op.operands[position] = new


def replace(op: Op, *values: ir.Value) -> None:
    """Erases `op`, whose users take these values in place of its results."""
    results = list(op.results)
    if [each.type for each in results] != [each.type for each in values]:
        raise ValueError(
            f"{op.operation.name} needs a value of the same type for each of its {len(results)} results"
        )
    for old, new in zip(results, values, strict=True):
        replace_uses(old, new)
    with operations.checked_erasure():
        op.operation.erase()


def mark_inserted(op: Op, reason: str) -> None:
    """The summary then counts the op among those inserted, and `pmns explain` gives the reason."""
    op.attributes["modarith.inserted"] = ir.UnitAttr.get(op.context)
    op.attributes["modarith.reason"] = ir.StringAttr.get(reason, op.context)
