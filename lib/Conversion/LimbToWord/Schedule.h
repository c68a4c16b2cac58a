#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pmns::to_word {

/// Spares the function LLVM's scheduler.
void keepOrder(func::FuncOp function);

/// In the functions that `interleave-reductions` marked, orders the products so that few wait for another.
void scheduleInterleaved(ModuleOp module);

/// ConstantPool.cpp. It must follow the scheduling, for it puts a load before each use of a constant.
void poolConstants(ModuleOp module);

} // namespace mlir::pmns::to_word
