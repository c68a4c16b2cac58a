#pragma once

#include "llvm/ADT/StringRef.h"

namespace mlir::pmns {

/// On an LLVM function: its instructions are in an order that fits the registers, and are not to be
/// scheduled.
constexpr llvm::StringLiteral kKeepOrderAttr = "pmns-keep-order";
/// On an LLVM function: it makes each word of its results from a few words of its arguments, which are arrays
/// that are the same or apart.
constexpr llvm::StringLiteral kEarlyStoresAttr = "pmns-early-stores";

} // namespace mlir::pmns
