#ifndef PMNS_PASSBASE_TD
#define PMNS_PASSBASE_TD

include "mlir/Pass/PassBase.td"

class ModulePass<string name> : Pass<name, "::mlir::ModuleOp">;

#endif
