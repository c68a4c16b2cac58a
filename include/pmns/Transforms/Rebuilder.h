// The driver of every lowering. It rebuilds each function in program order,
// and a value may become several. MLIR 19's dialect conversion has no such 1:N
// mapping, and these lowerings need neither its rollback nor its casts.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::pmns {

using Values = SmallVector<Value>;

class Rebuilder {
public:
  explicit Rebuilder(ModuleOp module) : module(module), b(module.getLoc(), module.getContext()) {}
  virtual ~Rebuilder() = default;
  LogicalResult run();

  /// What a value of `type` becomes.
  virtual SmallVector<Type> convert(Type type) = 0;
  /// Builds what replaces `op`, and sets its results.
  virtual LogicalResult lower(Operation *op) = 0;
  /// Rebuilds `op` as it is, with converted types and lowered regions.
  LogicalResult copy(Operation *op);

  Values all(Value old) const { return mapping.lookup(old); }
  Value one(Value old) const { return mapping.find(old)->second.front(); }
  LogicalResult set(Value old, ValueRange values) {
    mapping[old] = values;
    return success();
  }

  ModuleOp module;
  ImplicitLocOpBuilder b;

private:
  SmallVector<Type> convertAll(TypeRange types);

  DenseMap<Value, Values> mapping;
};

} // namespace mlir::pmns
