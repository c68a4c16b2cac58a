#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pmns::c {

/// Erases what is never read, of which C compilers warn, and prefetches, which C lacks.
void removeWaste(func::FuncOp function);

} // namespace mlir::pmns::c
