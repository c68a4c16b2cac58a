// The bounds of ops on lazy limbs, whose radix is below 64.
#pragma once

#include "System.h"

namespace mlir::mont {

class LazySystem : public System {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &stated);
  static const LazySystem &of(Type type) { return static_cast<const LazySystem &>(systemOf(type)); }
  explicit LazySystem(const Parameters &stated);

  /// The digits of p for `redc`: signed ones, if that makes two more of them zero.
  SmallVector<int64_t> sparseModulus() const;

  /// `fold` takes q = floor(estimate * multiplier / 2^kFoldShift - 1/2), where the estimate sums
  /// the limbs shifted to units of 2^foldPosition.
  static constexpr unsigned kFoldShift = 28;
  unsigned foldPosition() const { return std::max(p.length(), 12U) - 12; }
  BigInt foldMultiplier() const { return BigInt::power2(kFoldShift + foldPosition()) / p; }

  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> redc(const Bound &wide) const override;
  llvm::Expected<Bound> carry(const Bound &a, const BigInt &offset) const;
  llvm::Expected<Bound> fold(const Bound &a) const override;

  Bound constant(const BigInt &value) const override;
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  bool hasLongProducts() const override { return n >= (radix == 52 ? 8 : 12); }
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;

private:
  bool isCarried(const Bound &bound) const;
};

} // namespace mlir::mont
