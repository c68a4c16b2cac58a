include "pmns/Transforms/PassBase.td"

def ModArithToPAFF : ModulePass<"modarith-to-paff"> {
  let summary = "Turn field elements into the coefficients of the module's #paff.system";
  let dependentDialects = ["::mlir::paff::PAFFDialect"];
}

def PlaceIncompleteReductions : ModulePass<"place-incomplete-reductions"> {
  let summary = "Turn each `paff.reduce` into `paff.barrett`, after only those steps that its input needs";
}
