// The bounds of ops on full words, whose radix is 64 or 32.
#pragma once

#include "System.h"
#include "pmns/Dialect/Limb/Moduli.h"

namespace mlir::mont {

class FullSystem : public System {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &stated);
  static const FullSystem &of(Type type) { return static_cast<const FullSystem &>(systemOf(type)); }
  explicit FullSystem(const Parameters &stated);

  /// The multiple of p that the linear ops work modulo. Reduced values are below it.
  BigInt span() const { return solinas ? p << (rBits() - p.length()) : p; }
  /// Up to this, a multiple is made by doubling and adding.
  int64_t maxRepeatedSum(Type type) const;
  /// The bits of any element times `factor`.
  unsigned bitsOfMultiple(int64_t factor) const { return rBits() + BigInt(factor).length(); }

  llvm::Expected<Bound> mul(const Bound &a, const Bound &b, bool lazy) const;
  llvm::Expected<Bound> plainDifference(const Bound &a, const Bound &b, const BigInt &offset) const;
  llvm::Expected<Bound> wrappedSum(const Bound &a, const Bound &b, unsigned words) const;
  llvm::Expected<Bound> plainSum(Type type, ArrayRef<modarith::Term> terms) const;
  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> redc(const Bound &wide) const override;
  llvm::Expected<Bound> fold(const Bound &a) const override;

  Bound constant(const BigInt & /*value*/) const override { return upTo(p - 1); }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  int64_t maxScale(Type type) const override;
  bool hasLongProducts() const override { return true; }
  bool hasCarryChains() const override { return true; }
  bool hasShortProducts() const override { return n <= 4; }
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override { return bound[Above].log2(); }
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  std::optional<Bound> lazyMultiple(Type type, const Bound &bound, int64_t factor) const override;
  modarith::DelayPrices delayPrices() const override;

private:
  Bound upTo(const BigInt &above) const { return {above, 0, maxLimb(), 0}; }
  /// How a `solinas` system reduces so many bits. `create` has checked the most, 2 rBits().
  limb::Folding folding(unsigned bits) const { return limb::Folding::of(p, bits).value_or(limb::Folding()); }

  /// What a `solinas` system reduces a product to.
  Bound reducedProduct;
};

} // namespace mlir::mont
