// The order of the passes. The named pipelines and the frontend both take it from here.
#pragma once

#include "mlir/Pass/PassManager.h"

namespace mlir::pmns {

struct PipelineChoice {
  /// The representations that the module's fields have, by their dialects.
  std::vector<std::string> dialects;
  std::string target;
  unsigned lanes = 1;
  bool packed = false, abreast = false;
  /// False leaves the reductions where the conversions put them.
  bool plan = true;
};

struct Stage {
  /// What the module is once the stage has run.
  StringLiteral name;
  void (*add)(OpPassManager &, const PipelineChoice &);
};

/// From modarith to the LLVM dialect.
ArrayRef<Stage> stages();

} // namespace mlir::pmns
