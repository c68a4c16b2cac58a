"""Finds ops in a module."""

from collections.abc import Iterator

from pmns._mlir import ir


def walk(parent: ir.Operation) -> Iterator[ir.Operation]:
    """Every op inside `parent`, at any depth."""
    for region in parent.regions:
        for block in region.blocks:
            for view in block.operations:
                yield view.operation
                yield from walk(view.operation)
