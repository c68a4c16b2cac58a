// The forms of a modulus of full words that make its reductions cheap.
#pragma once

#include "pmns/Support/BigInt.h"

namespace mlir::limb {

/// The integer whose unsigned words these are, lowest first.
BigInt fromWords(ArrayRef<int64_t> words);
inline size_t wordsOf(const BigInt &value) { return llvm::divideCeil(value.length(), 64); }

/// A modulus of full words as 2^64 high - low, where no two neighbouring words of `high` are both nonzero.
/// A multiple of it then takes few products, whose halves never meet.
struct SparseWords {
  SmallVector<uint64_t> high;
  uint64_t low;

  static std::optional<SparseWords> of(ArrayRef<int64_t> modulus);
  /// How many words are not powers of two, or zero.
  int64_t products() const;
};

/// The word operations of a reduction.
struct ReductionWork {
  int64_t products, others;
};
/// Of Montgomery's.
ReductionWork workOfReduction(ArrayRef<int64_t> modulus);

/// How to reduce an integer modulo p = 2^k - c, for a short c. p has n words, and R = 2^(64 n).
///
/// A *fold* takes low + high R to low + high d, where d = c R / 2^k. After enough folds the value is
/// low + q 2^k with (q + 1) c <= p, and a last step takes it to low + q c.
struct Folding {
  /// None unless three folds are enough for every input below 2^bits.
  static std::optional<Folding> of(const BigInt &p, unsigned bits);

  /// The last step gives at most 2^k - 1 + p - c, which is below 2p. If k = 64 n, it goes on to [0, p).
  BigInt largestResult() const;
  ReductionWork work() const;

  unsigned k, n;
  BigInt c, d;
  /// The largest input, and the largest value after each fold.
  BigVector largest;
};

} // namespace mlir::limb
