include "pmns/Transforms/PassBase.td"

def ModArithToPMNS : ModulePass<"modarith-to-pmns"> {
  let summary = "Turn field elements into the polynomials of the module's #pmns.system";
  let description = "The module attribute `modarith.representation` names the system.";
  let options = [
    Option<"toeplitz", "toeplitz", "bool", "true", "Merge the external reduction into the product">,
    Option<"squares", "squares", "bool", "true", "Give squares their own product">,
    Option<"split", "split", "bool", "true", "Split long Toeplitz products in three">,
  ];
  let dependentDialects = ["::mlir::pmns::PMNSDialect"];
}

def PMNSDropCarries : ModulePass<"pmns-drop-carries"> {
  let summary = "Drop the carry of a product in split doubles that no sum needs";
}
