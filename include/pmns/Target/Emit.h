// From modules in the LLVM dialect to one object file.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

#include <map>

namespace mlir::pmns {

struct Export {
  std::string name;
  /// The function that serves it on each path of runtime/cpu.ll, or just one.
  std::vector<std::string> paths;
  /// Whether to clear the stack and the registers that the call used.
  bool wipe = false;
};

/// Its JSON form has the same member names.
struct Plan {
  std::string triple;
  /// Names the functions that report and force the path.
  std::string prefix;
  std::vector<Export> exports;
  /// Any of "asm" and "llvm".
  std::vector<std::string> extras;
};

bool fromJSON(const llvm::json::Value &value, Export &result, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Plan &result, llvm::json::Path path);

/// Gives "object", the extras, and two JSON objects: "stack", with the most bytes that each export uses,
/// and "arrays", with where each function's frame holds arrays.
/// The public functions of the modules must have distinct names; only the exports stay visible.
llvm::Expected<std::map<std::string, std::string>> emit(ArrayRef<ModuleOp> modules, const Plan &plan);

llvm::Error defineExports(llvm::Module &module, const Plan &plan);

} // namespace mlir::pmns
