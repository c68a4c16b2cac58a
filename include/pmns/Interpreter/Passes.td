include "pmns/Transforms/PassBase.td"

def Interpret : ModulePass<"interpret"> {
  let summary = "Run functions on values, and check each against its proved bound and its meaning";
  let description = [{
    It runs every level from `modarith` to `word`, on any CPU, and leaves the module as it is. An op on
    encoded values is lowered alone and run. Its result must keep to the bound that `verify-bounds` proves, and
    stand for the element that `encoded-to-modarith` says. The first op that goes wrong is reported with its
    operands. A function that is given no operands gets drawn ones. See [the interpreter](../interpreter.md).
  }];
  let options = [
    Option<"function", "function", "std::string", "", "The function to run. By default, each public one">,
    Option<"all", "all", "bool", "false", "Run the private functions too, at the bounds of their contracts">,
    Option<"operands", "operands", "std::string", "", "The operands, such as 5,[1,2]. By default they are drawn">,
    Option<"trials", "trials", "unsigned", "64", "How many times to draw a function's operands">,
    Option<"seed", "seed", "uint64_t", "0", "The seed of the draws">,
    Option<"against", "against", "std::string", "", "A file whose functions must give the same results">,
    Option<"through", "through", "std::string", "", "Also run what the lowering gives: limb or word">,
    Option<"target", "target", "std::string", "\"x86-64\"", "The target of the lowering to word">,
    Option<"lanes", "lanes", "unsigned", "1", "How many inputs run side by side: 1, 2, 4, 8 or 16">,
    Option<"packed", "packed", "bool", "false", "Vectorise across the words of one element">,
    Option<"rounding", "rounding", "std::string", "\"nearest\"", "How doubles round: nearest, up, down or zero">,
    Option<"proof", "proof", "bool", "true", "Prove the bounds first. If false, only meanings are checked">,
    Option<"steps", "steps", "uint64_t", "100000000", "The most ops that one call may run">,
    Option<"calls", "calls", "bool", "false", "Print each call on drawn operands">,
    Option<"trace", "trace", "bool", "false", "Print the results of each op">,
  ];
  let dependentDialects = ["::mlir::modarith::ModArithDialect", "::mlir::limb::LimbDialect",
                           "::mlir::word::WordDialect", "::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect", "::mlir::scf::SCFDialect"];
}
