// What the outlined functions of a planned module compute, and for which operands. `pmns prove` holds the
// machine code to it.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/JSON.h"

namespace mlir::pmns {

/// The keys are those of `ModuleEntry` in frontend/pmns/abi/routines.py. It fails if the bounds do not hold.
FailureOr<llvm::json::Object> listRoutines(ModuleOp module, bool packed);

} // namespace mlir::pmns
