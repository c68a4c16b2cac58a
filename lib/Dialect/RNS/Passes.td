include "pmns/Transforms/PassBase.td"

def ModArithToRNS : ModulePass<"modarith-to-rns"> {
  let summary = "Turn field elements into the residues of the module's #rns.system";
  let dependentDialects = ["::mlir::rns::RNSDialect"];
}

def RNSExpand : ModulePass<"rns-expand"> {
  let summary = "Spell out Montgomery's reduction in RNS, with the system's two base extensions";
  let description = [{
    A lazy system's reduction stays one op. There each `rns.refresh` becomes a product by 1, which joins
    the sums of the reductions that it follows. They go if nothing else needs them.
  }];
}
