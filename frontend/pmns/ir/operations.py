"""Finds ops in a module, and erases them."""

from collections.abc import Iterator
from contextlib import contextmanager

from pmns._mlir import ir


def walk(parent: ir.Operation) -> Iterator[ir.Operation]:
    """Every op inside `parent`, at any depth."""
    for region in parent.regions:
        for block in region.blocks:
            for view in block.operations:
                yield view.operation
                yield from walk(view.operation)


@contextmanager
def checked_erasure() -> Iterator[None]:
    """Meanwhile `erase` refuses an op that is in use. MLIR's own would free it, and crash later."""
    base = ir.Operation.__base__  # Which OpView shares.
    unchecked = base.erase

    def erase(op: ir.Operation) -> None:
        for use in (use for result in op.operation.results for use in result.uses):
            raise ValueError(f"{op.operation.name} cannot be erased, for {use.owner.operation.name} uses it")
        unchecked(op)

    base.erase = erase
    try:
        yield
    finally:
        base.erase = unchecked
