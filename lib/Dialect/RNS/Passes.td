include "pmns/Transforms/PassBase.td"

def ModArithToRNS : ModulePass<"modarith-to-rns"> {
  let summary = "Turn field elements into the residues of the module's #rns.system";
  let dependentDialects = ["::mlir::rns::RNSDialect"];
}

def RNSExpand : ModulePass<"rns-expand"> {
  let summary = "Spell out Montgomery's reduction in RNS, with the system's two base extensions";
}
