// The parts of `prepareModArith`. Each gives nothing for an op that is another's.
#pragma once

#include "Field.h"

namespace mlir::pmns::interpreter {

Action prepareFieldOp(Operation *op, Machine &machine);
Action prepareSecretOp(Operation *op, Machine &machine);
Action prepareMemoryOp(Operation *op, Machine &machine);

/// `modarith.alloca`, for values of so many bytes.
Action prepareAlloca(modarith::AllocaOp op, uint64_t bytes, Machine &machine);

/// For an op that cannot fail.
template <typename Function>
Action always(Function function) {
  return [function = std::move(function)](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    function(in, out);
    return llvm::Error::success();
  };
}

/// Fails each time, for an op that cannot run with the interpreter's settings.
inline Action never(std::string reason) {
  return
      [reason = std::move(reason)](ArrayRef<In>, ArrayRef<Out>) { return llvm::createStringError(reason); };
}

/// One lane of a value.
template <typename Words>
Words laneOf(const Shape &shape, Words value, size_t lane) {
  return value.slice(lane * shape.laneWords(), shape.laneWords());
}

} // namespace mlir::pmns::interpreter
