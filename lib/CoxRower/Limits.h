// What the core can run.
#pragma once

#include "Program.h"

namespace mlir::cox_rower {

/// An error at the op, to which the caller adds the reason.
InFlightDiagnostic refuse(Operation *op);
/// Whether the op works on integers alone, which leaves it to `findChoices`.
bool isIntegerOp(Operation *op);

/// A copy of the module's one public function, with its callees' ops in place of its calls.
OwningOpRef<func::FuncOp> flatten(ModuleOp module);
/// The one system of such a function, or null after it has said what the core lacks.
const rns::System *requireRunnable(func::FuncOp function);

} // namespace mlir::cox_rower
