include "pmns/Transforms/PassBase.td"

defvar targetOption = Option<"target", "target", "std::string", "\"x86-64\"",
                             "A target, by the name that `pmns compile --target` takes">;

def LimbToWord : ModulePass<"limb-to-word"> {
  let summary = "Put arrays in registers, and choose the algorithm for each op on them";
  let description = [{
    The choices depend on what the target can do, such as how many registers it has and which
    multipliers. The result holds only `word`, `arith`, `scf` and `func` ops.
  }];
  let options = [
    targetOption,
    Option<"lanes", "lanes", "unsigned", "1", "How many inputs run side by side: 1, 2, 4, 8 or 16">,
  ];
  let dependentDialects = ["::mlir::word::WordDialect", "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}

def WordToLLVM : ModulePass<"word-to-llvm"> {
  let summary = "Choose a target's instructions for each op on registers";
  let description = [{
    Functions, loops and the rarer `arith` ops are left for upstream's conversions. The pipeline
    `limb-to-vector` is `limb-to-word` and then this pass, and takes the options of the first.
  }];
  let options = [targetOption];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def EncodedToModArith : ModulePass<"encoded-to-modarith"> {
  let summary = "Turn each encoded value back into the element that it stands for";
  let description = [{
    It undoes the conversions and the planner. Wide values become elements too, a product becomes
    `modarith.mul`, and a reduction or a carry becomes its operand. The result computes what the input does
    if the input's bounds hold, which is for `verify-bounds` to prove.
  }];
}
