// Follows the private functions of several modules through linking and merging.
#pragma once

#include "pmns/Target/Emit.h"

#include "llvm/IR/ValueHandle.h"

namespace mlir::pmns {

class Origins {
public:
  /// Before the function's module is linked.
  void mark(llvm::Function &function, size_t module);
  /// After all are linked. It takes the marks off.
  void follow(llvm::Module &linked);
  std::vector<Placement> placements() const;

private:
  std::vector<Placement> marked;
  std::vector<llvm::WeakTrackingVH> functions;
};

} // namespace mlir::pmns
