// The bounds of ops on full words, whose radix is 64.
#pragma once

#include "System.h"

namespace mlir::mont {

class FullSystem : public System {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &stated);
  static const FullSystem &of(Type type) { return static_cast<const FullSystem &>(systemOf(type)); }
  explicit FullSystem(const Parameters &stated);

  llvm::Expected<Bound> mul(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> plainSum(Type type, ArrayRef<modarith::Term> terms) const;
  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> redc(const Bound &wide) const override;
  llvm::Expected<Bound> fold(const Bound &a) const override;

  Bound constant(const BigInt & /*value*/) const override { return reduced(); }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  /// Full words scale by doubling and adding.
  int64_t maxScale(Type /*type*/) const override { return 16; }
  bool hasLongProducts() const override { return true; }
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override { return bound[Above].log2(); }
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  std::optional<Bound> lazyMultiple(Type type, const Bound &bound, int64_t factor) const override;
  modarith::DelayPrices delayPrices() const override;

private:
  Bound upTo(const BigInt &above) const { return {above, 0, maxLimb(), 0}; }
};

} // namespace mlir::mont
