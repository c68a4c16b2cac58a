#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace mlir::pmns {

/// In a module that shares its sums, calls one function for each kind of copy of a long array, and for each
/// constant that is stored often. Arrays must be passed by address already.
void shareCopies(ModuleOp module);

} // namespace mlir::pmns
