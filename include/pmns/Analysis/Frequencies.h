// Guesses how often ops run.
#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::modarith {

/// Exact, if the loop's bounds are constants.
double likelyIterations(scf::ForOp loop);

class Frequencies {
public:
  explicit Frequencies(ModuleOp module);

  /// For one call of a public function, by the route that runs the op most often.
  double of(Operation *op) const;

private:
  DenseMap<Operation *, double> calls;
};

} // namespace mlir::modarith
