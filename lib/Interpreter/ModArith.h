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

/// As `Machine::load` and `Machine::store`, for a value with only the lanes of `shape`. One lane is a row.
llvm::Error loadLanes(const Machine &machine, Type type, const Shape &shape, Address from, Out value);
llvm::Error storeLanes(Machine &machine, Type type, const Shape &shape, Address to, In value);

/// For an op that has an index for each lane, but not as many.
Action wrongIndices(size_t indices, unsigned lanes);

/// One lane of a value.
template <typename Words>
Words laneOf(const Shape &shape, Words value, size_t lane) {
  return value.slice(lane * shape.laneWords(), shape.laneWords());
}

} // namespace mlir::pmns::interpreter
