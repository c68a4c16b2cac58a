include "pmns/Transforms/PassBase.td"

def ModArithToMont : ModulePass<"modarith-to-mont"> {
  let summary = "Turn field elements into the limbs of the module's #mont.system";
  let dependentDialects = ["::mlir::mont::MontDialect"];
}

def PlaceLazySums : ModulePass<"place-lazy-sums"> {
  let summary = "On full words, drop the conditional step from each sum, difference or product whose uses have room";
  let description = "Run it after `plan-reductions`. How much room there is depends on the spare bits of p's top word.";
}
