#pragma once

#include "llvm/IR/Function.h"

namespace mlir::pmns {

/// In a function marked with kEarlyStoresAttr, loads each word as late and stores it as early as can be.
void storeEarly(llvm::Function &function);

} // namespace mlir::pmns
