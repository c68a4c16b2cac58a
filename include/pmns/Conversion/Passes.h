// From limb, through word, to the LLVM dialect.
#pragma once

#include "pmns/Target/Targets.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Conversion/Passes.h.inc"

/// For a pass's option. If there is no such target, it reports that at `loc` and gives null.
const Target *findTarget(StringRef name, Location loc);

/// How many words of a packed array `limb-to-word` puts in each register, for this module.
int64_t wordsToPack(ModuleOp module);

void insertBackEndDialects(DialectRegistry &registry);
void registerBackEndPasses();
/// Adds the passes that follow `place-buffers`.
void addBackEnd(OpPassManager &pm, StringRef target, unsigned lanes);

} // namespace mlir::pmns
