// Which products of words make up a product of polynomials in split doubles. The bounds and the lowering
// both follow it.
#pragma once

#include "pmns/Support/BigInt.h"

namespace mlir::pmns {

/// Each term multiplies a linear form in A's coefficients by one in B's. The terms are summed in stages.
struct SplitPlan {
  struct Stage {
    /// Column f holds the coefficients of B's form f.
    BigMatrix forms;
    /// Entry [i][j] is the form of B that form i of A is multiplied by in sum j, or -1.
    std::vector<SmallVector<int64_t>> pattern;
    /// Sum j goes on from sum j modulo the previous stage's width.
    int64_t width;
  };

  /// Row k of `powers` is what X^k is reduced to.
  static SplitPlan product(const BigMatrix &powers);
  /// Three half-size products, and a few more terms if the matrix of B is only nearly Toeplitz.
  static SplitPlan karatsuba(const BigMatrix &powers);
  /// For A = B. It makes each cross product once.
  static SplitPlan square(const BigMatrix &powers);

  /// Column f holds the coefficients of A's form f.
  BigMatrix left;
  SmallVector<Stage, 2> stages;
  /// The most terms that any one sum has.
  int64_t depth = 0;
};

} // namespace mlir::pmns
