// The meanings of the `word` ops. Each action here is empty for an op of another kind.
#pragma once

#include "../Words.h"
#include "pmns/Dialect/Word/Word.h"

namespace mlir::pmns::interpreter {

/// The ops on lists of words.
Action prepareChain(Operation *op, Memory &memory);
/// The ops on addresses.
Action prepareAccess(Operation *op, Machine &machine);

} // namespace mlir::pmns::interpreter
