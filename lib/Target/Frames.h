// What the code generator decides about the stack: how much each function takes, and where its arrays lie.
#pragma once

#include "pmns/Target/Emit.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

namespace mlir::pmns {

class Frames {
public:
  /// Moves the wipers to the module's end, where they are compiled after all that they call.
  Frames(llvm::Module &module, const Machine &machine);

  /// A pass to run just after a function's frame is laid out. It also tells the wipers their sizes.
  llvm::Pass *createReader();

  /// An upper limit on the stack that a call uses. The frontend rules out recursion. It is an error if the
  /// reader has not seen the function, or one that it calls.
  llvm::Expected<uint64_t> depth(llvm::StringRef function);
  /// Makes a wiper clear all the stack that its callees use.
  llvm::Error sizeWiper(llvm::Function &wiper);

  /// By function, each run of arrays. Aligning the stack pointer is taken to skip no byte.
  std::map<std::string, std::vector<StackRange>> arrays() const;

private:
  class Reader;

  struct Frame {
    llvm::StringSet<> callees;
    std::optional<uint64_t> bytes, below;
    std::vector<StackRange> arrays;
  };
  /// The most stack that the function's callees use.
  llvm::Expected<uint64_t> below(Frame &frame);

  const Machine &machine;
  llvm::StringMap<Frame> frames;
};

} // namespace mlir::pmns
