// Moves the ops that sum a product's columns to where its reduction first needs each. Few columns are then
// in registers at once, and the reduction's additions and shifts run while the multiplier is busy.
#pragma once

#include "Context.h"

namespace mlir::pmns::to_word {

class Columns {
public:
  /// `columns` have just been built. Each must be passed to `fetch` before it is used, and in any case once.
  Columns(Context &c, ArrayRef<Value> columns);

  Value fetch(Value column);

private:
  Context &c;
  DenseSet<Operation *> movable;
};

} // namespace mlir::pmns::to_word
