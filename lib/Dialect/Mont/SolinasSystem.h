// The bounds of ops on lazy limbs that are reduced by the form of p.
#pragma once

#include "Recipe.h"
#include "System.h"

namespace mlir::mont {

/// A bound has only the entries Above and Below, and they limit limbs, for any value can be reduced.
///
/// For an element they limit each limb, and 2^topShift times the last. For a wide value they limit a *term*:
/// the product of two limbs, or at radix 52, half of one. A column is within the sum of its terms.
class SolinasSystem : public System {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &stated);
  static const SolinasSystem &of(Type type) { return static_cast<const SolinasSystem &>(systemOf(type)); }
  explicit SolinasSystem(const Parameters &stated);

  BigInt factor() const override { return upward ? BigInt::power2(rBits()) : 1; }
  SmallVector<int64_t> encode(const BigInt &value) const override;
  /// The least m for which a reduced value plus m p is never negative.
  BigInt offset() const;
  /// What an entry of a bound allows one limb of an element, and one column of a wide value.
  BigInt limitOfLimb(unsigned limb, const BigInt &entry) const {
    return limb + 1 < n ? entry : entry >> topShift;
  }
  BigInt columnLimit(int64_t column, const BigInt &term) const;

  llvm::Expected<Bound> product(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> square(const Bound &a) const override;
  llvm::Expected<Bound> redc(const Bound &wide) const override;
  llvm::Expected<Bound> carry(const Bound &a, const BigInt &offset) const;
  llvm::Expected<Bound> fold(const Bound &a) const override { return carry(a, 0); }

  Bound constant(const BigInt &) const override { return reduced(); }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  int64_t maxScale(Type type) const override;
  bool hasLongProducts() const override;
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override { return (bound[Above] + bound[Below]).log2(); }
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  BigInt extent(Type, const Bound &bound) const override { return largest(bound); }
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  const PrimeForm form;
  /// Whether reductions divide by R, as Montgomery's do.
  const bool upward;
  Recipe carrying, reducing;

private:
  SmallVector<Interval> limbRanges(const Bound &bound) const;
  SmallVector<Interval> columnRanges(const BigInt &term) const;
  llvm::Expected<Bound> checkedWide(Bound bound) const;
  bool findCarrying();
  bool findReducing();
  bool canDecode() const;

  unsigned topShift = 0;
  /// The largest limb that `carrying` takes, and the largest term that `reducing` does.
  BigInt limbLimit, termLimit;
};

} // namespace mlir::mont
