// The meanings of the `limb` ops. Each action here works on the words of one lane, and is empty for an op
// of another kind.
#pragma once

#include "../Words.h"
#include "pmns/Dialect/Limb/Limb.h"

namespace mlir::pmns::interpreter {

Action prepareProduct(Operation *op, const Machine &machine);
/// The ops that pass bits from limb to limb.
Action prepareCarries(Operation *op);
Action prepareFullWords(Operation *op);

} // namespace mlir::pmns::interpreter
