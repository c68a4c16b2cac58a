include "pmns/Transforms/PassBase.td"

def RNSToMicrocode : ModulePass<"rns-to-microcode"> {
  let summary = "Schedule the module's public function as microcode for a Cox-Rower core";
  let description = [{
    It follows `rns-plan`, and proves the bounds again. It leaves the functions as they are, and gives the module
    the attribute `cox_rower.circuit`, which holds the Verilog, the cycles, the depths of the memories and the
    operands' addresses. See [the Cox-Rower core](../cox-rower.md).
  }];
  let options = [
    Option<"top", "top", "std::string", "\"circuit\"", "The name of the top module of the Verilog">,
    Option<"listing", "listing", "bool", "false", "Print the microcode, a line for each cycle">,
  ];
}
