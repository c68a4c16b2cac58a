// The bounds that signatures and pointers state. Whoever gives a value must prove its contract, and
// whoever takes it may rely on that. Where none is stated, the contract is "reduced".
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::modarith {

using BoundMap = DenseMap<Value, Bound>;

/// What a stated bound allows. That is always a reduced element, or a wide zero, too.
/// None for a wide type with nothing stated.
std::optional<Bound> contract(Type type, const Bound &stated = {});

/// Checks the form of a function's contracts. The functions below rely on it.
LogicalResult verifyContracts(func::FuncOp function);
LogicalResult verifyContracts(ModuleOp module);

/// Bounds a function's arguments, or the results of an op with no rule of its own, such as a call or a load.
LogicalResult assumeContracts(ValueRange values, Operation *op, SymbolTableCollection &symbols,
                              BoundMap &bounds);
/// What such an op requires of an operand.
std::optional<Bound> requiredBound(OpOperand &use, SymbolTableCollection &symbols);

inline func::FuncOp calleeOf(func::CallOp call, SymbolTableCollection &symbols) {
  return symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
}

/// Gives the function the types that its body takes and returns.
void updateSignature(func::FuncOp function);

struct CallOrder {
  /// Each comes after those that it calls, unless `recursive`.
  SmallVector<func::FuncOp> functions;
  bool recursive = false;
};
CallOrder calleesFirst(ModuleOp module, SymbolTableCollection &symbols);

} // namespace mlir::modarith
