// Which ops of one function may read or write the array at an address.
#pragma once

#include "mlir/IR/Operation.h"

namespace mlir::pmns {

/// An array's type and where it lies.
struct Place {
  Value address;
  Type type;
};

/// These look into the op's regions too. A call is taken to use all the memory behind each pointer that it
/// gets.
bool mayWrite(Operation *op, Place place);
bool mayReadOrWrite(Operation *op, Place place);

/// Whether one of the ops after `first`, through `last`, passes the test, or they are too many to tell.
bool anyAfter(Operation *first, Operation *last, function_ref<bool(Operation *)> test);

} // namespace mlir::pmns
