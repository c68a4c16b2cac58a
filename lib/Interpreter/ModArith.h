// The parts of `prepareModArith`. Each gives nothing for an op that is another's.
#pragma once

#include "Field.h"
#include "Words.h"

namespace mlir::pmns::interpreter {

Action prepareFieldOp(Operation *op, Machine &machine);
Action prepareSecretOp(Operation *op, Machine &machine);
Action prepareMemoryOp(Operation *op, Machine &machine);

/// `modarith.alloca`, for values of so many bytes.
Action prepareAlloca(modarith::AllocaOp op, uint64_t bytes, Machine &machine);

/// One lane of a value.
template <typename Words>
Words laneOf(const Shape &shape, Words value, size_t lane) {
  return value.slice(lane * shape.laneWords(), shape.laneWords());
}

} // namespace mlir::pmns::interpreter
