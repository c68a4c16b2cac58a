"""Another placement of reductions for PMNS: two products share one, and no more than two.

The conversion gives each of the 16 products of quaternion.txt a reduction, and the standard plan leaves 4.
This step leaves 8, with fewer sums of wide coefficients, which cost twice as much as others.
docs/passes.md has the command that times it.
"""

from pmns import mlir
from pmns.mlir import modarith, pmns


def unreduced(value):
    """The product of which `value` is the reduction, if nothing else needs that reduction."""
    reduction = mlir.producer(value)
    if not isinstance(reduction, pmns.InternalReduceOp) or len(mlir.users(value)) > 1:
        return None
    maker = mlir.producer(reduction.input)
    if isinstance(maker, pmns.CarryOp):  # Some systems carry each product first.
        maker = mlir.producer(maker.input)
    return reduction.input if isinstance(maker, pmns.ToeplitzMulOp) else None


def fuse(module):
    """Turns reduce(x) + reduce(y) into reduce(x + y), and likewise a difference, if the bounds allow."""
    for op in mlir.walk(module, (modarith.AddOp, modarith.SubOp)):
        x, y = unreduced(op.lhs), unreduced(op.rhs)
        if x is None or y is None:
            continue
        with mlir.before(op):
            wide = type(op)(x, y)
            reduction = pmns.InternalReduceOp(op.result.type, wide)
        if mlir.overflow(reduction.result):
            unused = [reduction, wide]
        else:
            unused = [mlir.producer(op.lhs), mlir.producer(op.rhs)]
            mlir.replace(op, reduction.result)
        for each in unused:
            each.erase()
