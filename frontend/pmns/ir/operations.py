"""Finds ops in a module, and erases them."""

from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter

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
    """Meanwhile `erase` refuses an op that is in use. MLIR's own would free it, and crash later.

    So would erasure through a symbol table, which leaves the bindings with a dangling pointer.
    """
    base, table = ir.Operation.__base__, ir.SymbolTable  # OpView shares that base.
    unchecked, by_table = base.erase, (table.erase, table.__delitem__)

    def erase(op: ir.Operation) -> None:
        for use in (use for result in op.operation.results for use in result.uses):
            raise ValueError(f"{op.operation.name} cannot be erased, for {use.owner.operation.name} uses it")
        unchecked(op)

    def refuse(*_: object) -> None:
        raise ValueError("a symbol table cannot erase safely: call the function's own erase()")

    base.erase, table.erase, table.__delitem__ = erase, refuse, refuse
    try:
        yield
    finally:
        base.erase, (table.erase, table.__delitem__) = unchecked, by_table


def copy_of(op: ir.Operation) -> ir.Operation:
    """It is in no block, whatever insertion point is in force."""
    return op.clone(ip=False).operation


def symbol_of(function: ir.Operation) -> str:
    return str(function.attributes["sym_name"].value)


def is_public(function: ir.Operation) -> bool:
    attributes = function.attributes
    return "sym_visibility" not in attributes or attributes["sym_visibility"].value == "public"


def make_private(function: ir.Operation) -> None:
    function.attributes["sym_visibility"] = ir.StringAttr.get("private", function.context)


def recursive_function(module: ir.Module) -> str | None:
    """The name of one that can reach itself, if there is one."""
    callees = {
        symbol_of(function): [
            op.attributes["callee"].value for op in walk(function) if op.name == "func.call"
        ]
        for function in module.body
    }
    try:
        TopologicalSorter(callees).prepare()
    except CycleError as cycle:
        return str(cycle.args[1][0])
    return None


def types_in(parent: ir.Operation) -> dict[ir.Type, ir.Operation]:
    """The types of the values and arrays inside `parent`, each with the first op that has it."""
    found: dict[ir.Type, ir.Operation] = {}
    for op in walk(parent):
        held = [op.attributes["element"].value] if op.name in ("modarith.alloca", "modarith.table") else []
        arguments = (each for region in op.regions for block in region.blocks for each in block.arguments)
        for kind in (*held, *(value.type for value in (*arguments, *op.results))):
            found.setdefault(kind, op)
    return found
