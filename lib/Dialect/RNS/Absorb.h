#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::rns {

/// Replaces each `rns.refresh` of a lazy system with a product by 1 and a reduction, or merges it with the
/// reductions that it follows.
LogicalResult absorbRefreshes(func::FuncOp function);

} // namespace mlir::rns
