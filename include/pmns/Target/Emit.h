// From modules in the LLVM dialect to one object file.
#pragma once

#include "pmns/Target/Platforms.h"
#include "pmns/Target/Targets.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

#include <map>

namespace mlir::pmns {

struct Export {
  std::string name;
  /// The function that serves it on each path of runtime/cpu.ll, or just one.
  std::vector<std::string> paths;
  /// Whether to clear the stack and the registers that the call used.
  bool wipe = false;
};

/// A function `name(out, in)` that calls `first(buffer, in)` and then `second(out, buffer)`. It is how a
/// value passes between modules that hold it differently.
struct Relay {
  std::string name, first, second;
  /// The size of the buffer, which is on the stack.
  uint64_t bytes;
};

/// How to link modules into one object.
struct LinkOptions {
  const Architecture &architecture;
  /// Names the functions that report and force the path.
  std::string prefix;
  std::vector<Export> exports;
  /// Whether to give the code as text too.
  bool assembly = false, llvm = false;
  /// Read-only bytes to export, by their symbols.
  std::map<std::string, std::string> data = {};
  /// Further functions that may serve an export.
  std::vector<Relay> relays = {};
  /// With the architecture, it names a `Platform`.
  std::string os = "linux";
};

/// [start, end), in bytes from the stack pointer on entry.
using StackRange = std::pair<int64_t, int64_t>;

/// Where a private function of one of the modules is in the object. Linking renames some and merges others.
struct Placement {
  size_t module;
  std::string name, symbol;
  /// How it is called: "system" as C is on that system, "sysv" as on Linux, or LLVM's "preserve_none".
  llvm::StringRef convention;
};

struct Emitted {
  std::string object, assembly, llvm;
  /// The most bytes of stack that each export uses.
  std::map<std::string, uint64_t> stack;
  /// Where each function's frame holds arrays.
  std::map<std::string, std::vector<StackRange>> arrays;
  /// Of the private functions that are still called.
  std::vector<Placement> placements;
};

/// The public functions of the modules must have distinct names; only the exports stay visible.
llvm::Expected<Emitted> emit(ArrayRef<ModuleOp> modules, const LinkOptions &options);

llvm::Error defineExports(llvm::Module &module, const LinkOptions &options);

} // namespace mlir::pmns
