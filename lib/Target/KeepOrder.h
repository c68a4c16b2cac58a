// Spares a function the machine scheduler, which has no switch for just one.
#pragma once

#include "llvm/CodeGen/TargetPassConfig.h"

namespace mlir::pmns {

/// Functions with the attribute kKeepOrderAttr then reach the register allocator in the order of their IR.
void keepMarkedOrder(llvm::TargetPassConfig &pipeline);

} // namespace mlir::pmns
