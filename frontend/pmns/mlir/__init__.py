"""MLIR's Python bindings, with typed classes for the dialects of pmns, for steps of a custom pipeline.

    from pmns import mlir

    def count(module):
        print(len(mlir.walk(module, mlir.pmns.InternalReduceOp)))

`ir`, `func`, `scf` and `arith` are upstream's, of MLIR 19. Each dialect's module has a class and a builder
for every op, and a class for every type and attribute. docs/passes.md is the manual.
"""

from pmns._mlir import ir
from pmns._mlir.dialects import arith, func, scf
from pmns.ir.attributes import context
from pmns.ir.bounds import Bound, Limit, Limits, is_exit, is_product
from pmns.mlir import interpreter, limb, modarith, mont, paff, pmns, rns, word
from pmns.mlir._bounds import bound_of, overflow, prove
from pmns.mlir._editing import (
    after,
    before,
    mark_inserted,
    parse,
    producer,
    replace,
    replace_uses,
    run,
    users,
    walk,
)
from pmns.mlir._kinds import EncodedType, SystemAttr

__all__ = [
    "Bound",
    "EncodedType",
    "Limit",
    "Limits",
    "SystemAttr",
    "after",
    "arith",
    "before",
    "bound_of",
    "context",
    "func",
    "interpreter",
    "ir",
    "is_exit",
    "is_product",
    "limb",
    "mark_inserted",
    "modarith",
    "mont",
    "overflow",
    "paff",
    "parse",
    "pmns",
    "producer",
    "prove",
    "replace",
    "replace_uses",
    "rns",
    "run",
    "scf",
    "users",
    "walk",
    "word",
]
