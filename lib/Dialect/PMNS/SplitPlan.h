// Which products of words make up a product of polynomials in split doubles. The bounds and the lowering
// both follow it.
#pragma once

#include "pmns/Support/BigInt.h"

namespace mlir::pmns {

BigMatrix identity(int64_t size);

/// Each term multiplies a linear form in A's coefficients by one in B's. The terms are summed in stages.
/// In each matrix, column f holds the coefficients of form f.
struct SplitPlan {
  struct Stage {
    /// Forms in the `entries`.
    BigMatrix forms;
    /// Entry [i][j] is the one of those that form i of A is multiplied by in sum j, or -1.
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

  /// About how many instructions it takes.
  int64_t cost() const;

  /// The forms in A, and those in B from which the stages make theirs.
  BigMatrix left, entries;
  SmallVector<Stage, 2> stages;
  /// Each coefficient of the result is one of the last sums, or its negative.
  BigMatrix outputs;
  /// The most terms that any one sum has.
  int64_t depth = 0;
};

} // namespace mlir::pmns
