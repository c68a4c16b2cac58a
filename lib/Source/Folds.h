// Which results get a variable, and which are written out where they are used.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pmns::c {

/// Whether the op is a constant or a part of an address. Those never get a variable.
bool isSymbolic(Operation *op);

/// Whether the op works on lists of words. It is then several statements, which use the variable `carry`.
bool isChain(Operation *op);

/// The other ops whose one result needs no variable.
DenseSet<Operation *> findFolds(func::FuncOp function);

} // namespace mlir::pmns::c
