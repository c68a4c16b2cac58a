#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace mlir::pmns {

/// In a module that shares its sums, calls one function for each kind of copy of a long array, and for each
/// constant that is stored often. Arrays must be passed by address already.
void shareCopies(ModuleOp module);
/// The same for every copy of more than one word, in any module.
void shareEveryCopy(ModuleOp module);

} // namespace mlir::pmns
