// From limb to the LLVM dialect.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Conversion/Passes.h.inc"

void insertBackEndDialects(DialectRegistry &registry);
void registerBackEndPasses();
/// Adds the passes that follow `place-buffers`.
void addBackEnd(OpPassManager &pm, StringRef target, unsigned lanes);

} // namespace mlir::pmns
