include "pmns/Transforms/PassBase.td"

def ModArithToMont : ModulePass<"modarith-to-mont"> {
  let summary = "Turn field elements into the limbs of the module's #mont.system";
  let dependentDialects = ["::mlir::mont::MontDialect"];
}
