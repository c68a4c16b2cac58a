// Walks a function in order and keeps every value recoverable: small enough to be reduced later. An op
// that would overflow, or lose that property, has its operands shrunk first. verify-bounds follows, and
// trusts none of the bounds found here. That the residues stay the same is tested, not proved.
#pragma once

#include "pmns/Analysis/Bounds.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns {

class Planner {
public:
  Planner(MLIRContext *context, modarith::BoundRules &rules) : b(context), rules(rules) {}

  /// The functions that it calls must have been planned. It keeps to their contracts and to its own, but
  /// leaves the results in `free`, and wide ones with no contract, as they come, and states their bounds.
  LogicalResult plan(func::FuncOp function, const DenseSet<unsigned> &free);

  /// The rough price of the reductions and carries that one run of a planned op makes.
  double price(Operation *op);
  const modarith::Bound &boundOf(Value value) const { return bounds.at(value); }

  SymbolTableCollection symbols;

private:
  using Bound = modarith::Bound;

  LogicalResult record(Operation *op);
  void erase(Operation *root);

  /// The most reduced form of `value` that exists so far.
  Value best(Value value) const;
  bool canShrink(Value value) const;
  LogicalResult shrink(Value value, const Twine &reason);
  LogicalResult confine(OpOperand &use, const Bound &limit);
  /// What forbids `op` on these operands, if anything does.
  std::optional<std::string> obstacle(modarith::BoundedOp op, ValueRange operands);

  /// Makes a linear op on wide values one on their reductions. `reason` is the obstacle that forces it.
  LogicalResult narrow(Operation *op, const std::string &reason);
  /// Makes a wide value an element. Its users follow when their turn comes, if they can.
  LogicalResult retype(Value value, Type element, const std::string &reason);
  LogicalResult planBounded(modarith::BoundedOp op);
  FailureOr<scf::ForOp> tryLoop(scf::ForOp loop, ArrayRef<unsigned> carried, ArrayRef<Bound> invariant,
                                SmallVectorImpl<Bound> &natural);
  LogicalResult planLoop(scf::ForOp loop);
  LogicalResult planReturn(func::ReturnOp op, const DenseSet<unsigned> &free);
  LogicalResult planRegions(Operation *parent);
  LogicalResult planOp(Operation *op);

  OpBuilder b;
  modarith::BoundRules &rules;
  modarith::BoundMap bounds;
  DenseMap<Value, Value> shrunk;
  /// For each value that was wide and is no longer: the obstacle that began it.
  DenseMap<Value, std::string> narrowed;
  DenseMap<Operation *, double> pricesOfFunctions;
};

/// A bound with a quarter to spare in each entry that is above the reduced one, since larger inputs
/// give larger results. If that could not be reduced any more, the reduced bound.
modarith::Bound withSlack(Type element, modarith::Bound bound);

} // namespace mlir::pmns
