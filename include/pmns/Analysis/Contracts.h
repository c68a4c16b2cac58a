// The bounds that signatures and pointers state. Whoever gives a value must prove its contract, and
// whoever takes it may rely on that. Where none is stated, the contract is "reduced".
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::modarith {

/// What a stated bound allows. That is always a reduced element, or a wide zero, too.
/// None for a wide type with nothing stated.
std::optional<Bound> contract(Type type, const Bound &stated = {});

/// Checks the form of a function's contracts. The functions below rely on it.
LogicalResult verifyContracts(func::FuncOp function);

/// For a function's argument, or a result of an op that has no rule of its own, such as a call or a load.
std::optional<Bound> promisedBound(Value value, SymbolTableCollection &symbols);
/// For an operand of such an op.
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
