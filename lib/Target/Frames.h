// What the code generator decides about the stack: how much each function takes, and where its arrays lie.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/JSON.h"

namespace mlir::pmns {

class Frames {
public:
  /// Moves the wipers to the module's end, where they are compiled after all that they call.
  explicit Frames(llvm::Module &module);

  /// A pass to run just after a function's frame is laid out. It also tells the wipers their sizes.
  llvm::Pass *createReader();

  /// An upper limit on the stack that a call uses. The frontend rules out recursion.
  uint64_t depth(llvm::StringRef function);
  /// The same for the function's callees.
  uint64_t below(llvm::StringRef function);

  /// By function, the [start, end) of each run of arrays, in bytes from the stack pointer on entry.
  /// Aligning the stack pointer is taken to skip no byte.
  llvm::json::Object arrays() const;

private:
  class Reader;

  struct Frame {
    llvm::StringSet<> callees;
    uint64_t bytes = 0;
    std::optional<uint64_t> below;
    std::vector<std::pair<int64_t, int64_t>> arrays;
  };
  llvm::StringMap<Frame> frames;
};

} // namespace mlir::pmns
