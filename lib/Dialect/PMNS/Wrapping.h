// The external reduction of split doubles when gamma is a power of two, and E's coefficients are too large to
// multiply single words by.
//
// The product is made in full. Its *word* k is low part k plus high part k - 1, which is one double. Each of
// n words is then taken out, and added to other sums by a few more terms.
#pragma once

#include "pmns/Support/BigInt.h"

#include "llvm/Support/Error.h"

namespace mlir::pmns {

enum class Wrap : uint8_t {
  None,
  /// The upper n words move down, by E.
  Down,
  /// The lower n move up, by the digits of p, which is 1 or -1 modulo gamma. That divides the product by X^n.
  Up,
  /// The upper n words move down, by a Table.
  Table,
};

/// Signed, and the last of them is all that is left.
BigVector digitsOf(BigInt value, const BigInt &gamma, size_t count);
/// Fails unless a sum's high part keeps its exponent, where `total` limits the sum.
llvm::Error keepsExponent(const BigInt &total, unsigned splitBits);

struct Wrapping {
  static llvm::Expected<Wrapping> create(bool up, const BigInt &p, const BigInt &gamma, const BigVector &e);

  int64_t size() const { return static_cast<int64_t>(relation.size()); }
  /// The sum that is finished at a turn, and the word that can be taken once it is.
  int64_t sumAt(int64_t turn) const { return up ? turn : 2 * size() - 2 - turn; }
  int64_t wordAt(int64_t turn) const { return sumAt(turn) + !up; }
  /// The result is the n sums from this one on.
  int64_t first() const { return up ? size() : 0; }
  /// Which entry of `relation` word k is multiplied by on its way to sum j, or -1.
  int64_t entry(int64_t k, int64_t j) const {
    int64_t index = j - k + size() - first();
    return index >= 0 && index < size() && relation[index] != 0 ? index : -1;
  }

  bool up = false;
  /// It has the value of X^n at gamma, or of 1 if words move up.
  BigVector relation;
  /// A word lands on no sum that is finished fewer than so many turns after it is taken.
  int64_t step = 0;
};

} // namespace mlir::pmns
