include "pmns/Transforms/PassBase.td"

def LimbToVector : ModulePass<"limb-to-vector"> {
  let summary = "Put arrays in the registers of a target";
  let options = [
    Option<"target", "target", "std::string", "\"x86-64\"", "x86-64, avx2, avx512, avx512-ifma or aarch64">,
    Option<"lanes", "lanes", "unsigned", "1", "How many inputs run side by side: 1, 2, 4 or 8">,
  ];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}
