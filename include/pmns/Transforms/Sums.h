#pragma once

#include "llvm/ADT/StringRef.h"

namespace mlir::pmns {

/// On an outlined function: it has only sums and other cheap ops, on values of one type.
constexpr llvm::StringLiteral kSumAttr = "modarith.sum";

} // namespace mlir::pmns
