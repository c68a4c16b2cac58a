// Wrappers that leave nothing of a call on the stack or in a register.
#pragma once

#include "pmns/Target/Targets.h"

#include "llvm/IR/Function.h"

namespace mlir::pmns {

/// A function that calls `callee`, and then clears the stack below its own frame and every
/// call-clobbered register of its target.
llvm::Function *defineWiper(llvm::Function &callee, const Target &target);

bool isWiper(const llvm::Function &function);

/// How much a wiper clears is known only once its callees are compiled. It is a multiple of this.
constexpr uint64_t kWipeStep = 64;
void setWipedBytes(llvm::Function &wiper, uint64_t bytes);

} // namespace mlir::pmns
