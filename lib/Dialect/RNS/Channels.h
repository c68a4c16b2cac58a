// Arithmetic on arrays of residues, and the base extensions.
#pragma once

#include "System.h"
#include "pmns/Dialect/Limb/Arrays.h"

namespace mlir::pmns {

/// Residues are canonical i64 words. Moduli of 52 bits use IFMA's two halves; those of up to 32
/// bits, 64-bit sums; and the others, 128-bit sums, which only scalar code has.
class Channels {
public:
  Channels(ImplicitLocOpBuilder &builder, const rns::Base &base, bool packed)
      : b(builder), arrays(builder), base(base), packed(packed) {}

  /// Terms pile up here and are reduced once. The limits are tracked as the code is built, so a sum
  /// that would overflow is reduced early.
  struct Sum {
    Value low, high;
    BigInt limit;
  };

  ShapedType type() const { return arrays.type(base.size(), b.getI64Type(), packed); }
  Value constant(const BigVector &residues) { return arrays.constant(type(), residues); }
  Value add(Value lhs, Value rhs);
  Value subtract(Value lhs, Value rhs);
  Value multiply(Value lhs, Value rhs);

  Sum start(Value residues);
  Sum start(const BigInt &value = 0) { return start(constant(base.residues(value))); }
  void addProducts(Sum &sum, Value lhs, Value rhs);
  /// Adds words[i] * weights[i] to every channel, for words of at most `bits` bits.
  void addWeighted(Sum &sum, Value words, unsigned bits, const BigVector &weights);
  Value reduce(const Sum &sum);

  /// v is the sum of digits[i] * weights[i], less a multiple of the base's product.
  struct Expansion {
    Value digits;
    BigVector weights;
  };
  Expansion expand(Value residues);
  /// Kawamura's estimate of that multiple, which centres v. It is one word, of at most `kMultipleBits`.
  Value estimateMultiple(Value digits);
  static constexpr unsigned kMultipleBits = 8;

  Value extend(rns::Extension method, Value residues, const rns::Base &to);
  /// Channels [start, start + count) of an array.
  Value slice(Value residues, int64_t start, int64_t count);

private:
  bool isSplit() const { return base.width == 52; }
  unsigned sumBits() const { return base.width <= 32 || isSplit() ? 64 : 128; }
  limb::Multiplier multiplier() const;
  Value widen(Value words);
  Value above(Value words, unsigned bits);
  Value below(Value words, unsigned bits);
  Value addTimesOffsets(Value acc, Value words, limb::Multiplier multiplier);
  Value subtractOnce(Value words);
  void makeRoom(Sum &sum, const BigInt &amount);
  Value extendMixedRadix(Value residues, Channels &target);

  ImplicitLocOpBuilder &b;
  limb::Arrays arrays;
  rns::Base base;
  bool packed;
};

} // namespace mlir::pmns
