// Derives the steps that reduce lazy limbs by the form of a prime, and proves them on the way.
#pragma once

#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Support/BigInt.h"

namespace mlir::mont {

/// The integers that a word may stand for. A machine word holds it modulo 2^64.
struct Interval {
  __int128 low = 0, high = 0;

  __int128 magnitude() const { return std::max(-low, high); }
};

/// The digits of `value` in [-2^(radix - 1), 2^(radix - 1)). The last one takes what is left.
SmallVector<int64_t> balancedDigits(BigInt value, unsigned radix, unsigned count);

/// A prime p = 2^k - c in n limbs, where X = 2^radix.
struct PrimeForm {
  PrimeForm(const BigInt &p, unsigned radix, unsigned n);

  /// Whether limbs are signed, as 32-bit multipliers allow and those of 52 bits do not.
  bool isSigned() const { return radix != 52; }

  BigInt p;
  unsigned radix, n;
  /// The bits of p in its last limb.
  unsigned topBits;
  /// The digits of c, of c X^n / 2^k and of p + 1. These are congruent to 2^k, X^n and 1.
  SmallVector<int64_t> atTop, atEnd, atOne;
};

/// A `limb.steps` op whose result is congruent to its input.
struct Recipe {
  SmallVector<limb::Step, 0> steps;
  int64_t words = 0;
  /// The word that holds each limb of the result, and its range.
  SmallVector<int64_t> limbs;
  SmallVector<Interval> ranges;

  /// About how many instructions it takes.
  int64_t length() const;
};

enum class Folding : uint8_t {
  /// The high columns of a product are added to the low ones as they are.
  Whole,
  /// They are carried first, so that they fit the multiplier.
  Carried,
  /// The low columns are added to the high ones, which divides by X^n. It needs p = -1 modulo X.
  Upward
};

/// These give nothing if some input in the ranges could overflow. Each limb ends within `wanted`.
std::optional<Recipe> carryRecipe(const PrimeForm &form, ArrayRef<Interval> limbs, ArrayRef<Interval> wanted);
/// With nothing `wanted`, the n low columns are only added to.
std::optional<Recipe> reductionRecipe(const PrimeForm &form, Folding folding, ArrayRef<Interval> columns,
                                      ArrayRef<Interval> wanted);

} // namespace mlir::mont
