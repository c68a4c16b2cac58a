// Runs an op on encoded values by lowering it alone, and checks what that gives.
#pragma once

#include "Session.h"

#include <map>

namespace mlir::pmns::interpreter {

/// Whether the op takes, gives or names an encoded type.
bool isEncodedOp(Operation *op);
/// Whether there is such an op inside, or a function with an encoded argument.
bool hasEncodedOps(Operation *root);

class EncodedOps {
public:
  explicit EncodedOps(Session &session);
  ~EncodedOps();

  /// `bounds` has one for each encoded result, or is empty if there is no proof.
  llvm::Expected<Action> prepare(Operation *op, SmallVector<modarith::Bound> bounds);

private:
  class Alone;

  Session &session;
  /// Ops that differ only in their operands share one.
  std::map<SmallVector<const void *>, std::unique_ptr<Alone>> known;
};

} // namespace mlir::pmns::interpreter
