#pragma once

#include "Context.h"

namespace mlir::pmns::to_word {

/// Mixes a reduction that has just been built with the product before it. Few columns are then in registers
/// at once, and the reduction's additions and shifts run while the multiplier is busy.
void interleave(Context &c);

} // namespace mlir::pmns::to_word
