// A Montgomery parameter set and the bounds of its ops.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::mont {

using modarith::Bound;

/// A bound has four entries: how far the value may lie above and below zero, and the same for
/// any one limb. At radix 64 only the first matters.
class System final : public modarith::Representation {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const BigInt &p, const BigInt &radix,
                                                              const BigInt &limbs);

  bool isFull() const { return radix == 64; }
  unsigned rBits() const { return radix * n; }
  /// The limbs that stand for the field element `value`.
  SmallVector<int64_t> encode(const BigInt &value) const { return ((value << rBits()) % p).digits(radix, n); }
  /// The digits of p for `redc`: signed ones, if that makes two more of them zero.
  SmallVector<int64_t> sparseModulus() const;

  /// `fold` takes q = floor(estimate * multiplier / 2^kFoldShift - 1/2), where the estimate sums
  /// the limbs shifted to units of 2^foldPosition.
  static constexpr unsigned kFoldShift = 28;
  unsigned foldPosition() const { return std::max(p.length(), 12U) - 12; }
  BigInt foldMultiplier() const { return BigInt::power2(kFoldShift + foldPosition()) / p; }

  /// These two are for radix 64.
  llvm::Expected<Bound> mul(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> plainSum(Type type, ArrayRef<modarith::Term> terms) const;
  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> redc(const Bound &wide) const;
  llvm::Expected<Bound> carry(const Bound &a, const BigInt &offset) const;
  llvm::Expected<Bound> fold(const Bound &a) const;

  Bound constant(const BigInt &value) const override;
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  int64_t maxScale(Type type) const override;
  bool hasLongProducts() const override;
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  std::optional<Bound> lazyMultiple(Type type, const Bound &bound, int64_t factor) const override;
  BigInt extent(Type type, const Bound &bound) const override;
  modarith::DelayPrices delayPrices() const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  unsigned radix = 0, n = 0;

private:
  BigInt maxLimb() const { return BigInt::power2(radix) - 1; }
  bool isCarried(const Bound &bound) const;
  /// A bound at radix 64.
  Bound upTo(const BigInt &above) const { return {above, 0, maxLimb(), 0}; }
  /// Fails unless the value is below `limit`, which is called `name`.
  llvm::Error requireUnder(const BigInt &above, const BigInt &limit, StringRef name) const;
};

/// Of limbs, or of a wide value.
const System &systemOf(Type type);

} // namespace mlir::mont
