// Word-sized modular arithmetic on every word of an array. paff::System proves the preconditions.
#pragma once

#include "System.h"
#include "pmns/Dialect/Limb/Arrays.h"

namespace mlir::pmns {

/// low + high 2^w.
struct DoubleWords {
  Value low, high;
};

class Words {
public:
  Words(ImplicitLocOpBuilder &builder, const paff::Word &word) : b(builder), arrays(builder), word(word) {}

  Type container() const { return b.getIntegerType(word.container()); }
  Value lowBits(Value input, unsigned count);
  /// Logical.
  Value shiftRight(Value input, unsigned count);
  Value plus(Value input, const BigInt &constant);

  /// For operands below 2^w.
  DoubleWords product(Value lhs, Value rhs);
  /// `input * factor`, which must be below 2^w.
  Value timesSmall(Value input, const BigInt &factor);
  /// `input[j] * factors[j]` in [0, 2p), by Shoup's method. One factor serves all words.
  Value timesConstants(Value input, const BigVector &factors);

  /// From magnitude `high` to `low`.
  Value correct(Value input, unsigned high, unsigned low);
  /// Algorithm 4.
  DoubleWords incompleteReduce(DoubleWords x, const BigInt &offset, unsigned steps);
  /// Algorithm 3 before its corrections: the quotient's estimate, and the remainder that it leaves.
  std::pair<Value, Value> barrett(DoubleWords x);
  /// The exact quotient and remainder of x <= `largest`, by a correction for each bit of the quotient.
  std::pair<Value, Value> divide(Value x, const BigInt &largest);

private:
  Value like(Value array, const BigInt &value) { return arrays.splat(array.getType(), value); }
  /// The whole product, or its low 52 bits.
  Value multiply(Value lhs, Value rhs);
  Value addHigh(Value acc, Value lhs, Value rhs);
  /// x - q p, which must be in [0, 4p). Only as many bits of x count as `multiply` gives.
  Value remainder(Value x, Value q);

  ImplicitLocOpBuilder &b;
  limb::Arrays arrays;
  paff::Word word;
};

} // namespace mlir::pmns
