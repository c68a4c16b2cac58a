// A PAFF parameter set, the schedule of its product, and the bounds of its ops.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::paff {

using modarith::Bound;

/// Arithmetic modulo p on a multiplier of w bits. A value of magnitude h lies in [0, 2^h p).
struct Word {
  BigInt p;
  unsigned w;

  /// The width of the integers that hold words, with their carries.
  unsigned container() const { return w == 64 ? 128 : 64; }
  BigInt largest(unsigned magnitude) const { return (p << magnitude) - 1; }
  unsigned magnitude(const BigInt &value) const { return (value / p).length(); }
  /// The largest magnitude that the multiplier takes. As p is odd, 2^room p < 2^w.
  unsigned room() const { return w - p.length(); }
  /// The steps of Algorithm 4 that bring `value` below p 2^w.
  unsigned incompleteSteps(const BigInt &value) const { return magnitude(value >> w); }
  /// The largest result of Algorithm 3, before its corrections, for inputs up to `value` < p 2^w.
  BigInt afterBarrett(const BigInt &value) const;
};

/// One level of a product, which is a vector times a Toeplitz matrix: the size, and the magnitudes of
/// the entries. A level that Karatsuba would take past the multiplier's room corrects them once.
struct Level {
  int64_t size;
  unsigned vector, matrix;
};

/// A bound says how far a coefficient may lie above and below zero. A wide one is low + high 2^w,
/// and a third entry limits |low| / 2^w. Its low word has only the signs that it may have itself.
enum Entry : uint8_t { kAbove, kBelow, kLowWords };

class System final : public modarith::Representation {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const BigInt &p, const BigInt &degree,
                                                              const BigInt &nonresidue, const BigInt &word,
                                                              const BigInt &socle, bool reducesInSocle);

  /// Coefficient j of the result is factors[j] times coefficient sources[j].
  void frobenius(unsigned power, SmallVectorImpl<int64_t> &sources, BigVector &factors) const;

  /// The largest product of two words in the socle, and the largest sum of them.
  BigInt socleTerm() const { return word.largest(levels.back().vector) * word.largest(levels.back().matrix); }
  BigInt socleSum() const { return socleTerm() * levels.back().size; }
  /// The multiple of p, or of p 2^w for a wide value, that makes it non-negative.
  BigInt offset(const Bound &bound) const;
  /// The steps of Algorithm 4 that a wide value needs after that offset.
  unsigned incompleteSteps(const Bound &wide) const;

  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> mul(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> baseProduct(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> byConstants(const Bound &a) const;
  llvm::Expected<Bound> incompleteReduce(const Bound &wide, const BigInt &offset, unsigned steps) const;
  llvm::Expected<Bound> barrett(const Bound &wide) const;
  llvm::Expected<Bound> reduce(const Bound &wide) const;
  llvm::Expected<Bound> correct(const Bound &a, const BigInt &offset, unsigned high, unsigned low) const;

  Bound constant(const BigInt &value) const override { return {value, 0}; }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  int64_t maxScale(Type type) const override;
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  size_t boundSize(Type type) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  Word word;
  bool reducesInSocle = false;
  /// The magnitudes of reduced elements, and the most that a product's operands may have.
  unsigned reducedMagnitude = 0, operandMagnitude = 0;
  /// Whether b times an operand fits the multiplier as it is. If not, it is reduced.
  bool smallTwist = false;
  /// From the whole product, padded to socle 2^k coefficients, down to the socle.
  SmallVector<Level> levels;

private:
  void schedule(int64_t socle);
  llvm::Error requireOperand(const Bound &bound, unsigned magnitude) const;
};

} // namespace mlir::paff
