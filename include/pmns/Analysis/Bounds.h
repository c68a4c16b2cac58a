#pragma once

#include "pmns/Analysis/Contracts.h"

#include <map>
#include <variant>

namespace mlir::modarith {

inline bool touchesEncoded(Operation *op) {
  return llvm::any_of(op->getOperands(), isEncoded) || llvm::any_of(op->getResults(), isEncoded);
}

/// The ops' rules for bounds. It remembers their answers, since a program asks few different questions.
class BoundRules {
public:
  /// Applies the op's rule to the bounds of those `operands` that are encoded.
  llvm::Expected<Bound> infer(BoundedOp op, ValueRange operands, const BoundMap &bounds);
  bool isRecoverable(Value value, const Bound &bound);

private:
  /// The op's name, properties and types, then its operands' bounds.
  using Question = std::pair<SmallVector<const void *>, SmallVector<Bound, 2>>;
  /// A bound, or why there is none.
  std::map<Question, std::variant<Bound, std::string>> answers;
  std::map<std::pair<const void *, Bound>, bool> recoverable;
};

/// Bounds every encoded value of a function, or reports the first op for which the proof fails.
/// It relies on the contracts of what comes in, and proves those of what goes out: see Contracts.h.
/// A loop's invariant is checked by induction, never trusted.
class Prover {
public:
  /// The contracts of the function, and of those that it calls, must have passed `verifyContracts`.
  FailureOr<BoundMap> prove(func::FuncOp function);

private:
  LogicalResult proveContracts(Operation *op);
  LogicalResult proveRule(BoundedOp op, Location where);
  LogicalResult proveOutlined(func::CallOp call, func::FuncOp callee);
  LogicalResult proveLoop(Operation *op);
  LogicalResult prove(Operation *op);

  BoundRules rules;
  SymbolTableCollection symbols;
  BoundMap bounds;
};

/// The same for one function, with the check of its own contracts and those of the functions it calls.
FailureOr<BoundMap> proveBounds(func::FuncOp function);

/// For each encoded value that the loop carries, the bound that it states. Empty if it states none.
FailureOr<SmallVector<Bound>> statedInvariant(Operation *loop);

} // namespace mlir::modarith
