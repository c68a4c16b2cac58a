// Which pointers of a module may reach the same memory, and whether that memory keeps to one type.
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir::modarith {

/// Pointers that flow into one another through offsets, calls, loops and choices. They all have one type.
struct Memory {
  SmallVector<Value> pointers;
  /// The ops that make or use them, in the module's order.
  SetVector<Operation *> ops;
  /// Whether one comes from the caller of a public function, or goes to it.
  bool external = false;

  /// The first type that it is said to hold, or is used as. Null if there is none.
  Type content() const;
  /// Fails if a load could give bits that are no value of its type. With `report`, it says where.
  LogicalResult verify(bool report) const;
  /// Changes the pointers' type, and the signatures that they are part of.
  void setType(PtrType type) const;
};

/// In the order of the module. Planning adds and removes no pointer, so it keeps that order.
std::vector<Memory> findMemories(ModuleOp module);

} // namespace mlir::modarith
