#pragma once

#include "llvm/ADT/StringRef.h"

namespace mlir::pmns {

/// On an LLVM function: its instructions are in an order that fits the registers, and are not to be
/// scheduled.
constexpr llvm::StringLiteral kKeepOrderAttr = "pmns-keep-order";

} // namespace mlir::pmns
