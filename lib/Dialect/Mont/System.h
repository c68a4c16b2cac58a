// A parameter set of the dialect, and what the bounds of all its kinds share.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::mont {

using modarith::Bound;

/// A bound has four entries: how far the value may lie above and below zero, and the same for
/// any one limb. On full words only the first matters.
enum Entry : uint8_t { Above, Below, LimbAbove, LimbBelow };

/// What `#mont.system` states.
struct Parameters {
  BigInt p;
  unsigned radix, n;
  /// Whether products are reduced by the form of p, so that elements carry no factor R.
  bool solinas;
};

class System : public modarith::Representation {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const BigInt &p, const BigInt &radix,
                                                              const BigInt &limbs, bool solinas);

  bool isFull() const { return radix == 64 || radix == 32; }
  /// Whether an element is one full word of Montgomery's, and so can be in vector lanes.
  bool isOneWord() const { return isFull() && n == 1 && !solinas; }
  unsigned rBits() const { return radix * n; }
  /// What an element is multiplied by, to give the integer that stands for it.
  virtual BigInt factor() const { return solinas ? 1 : BigInt::power2(rBits()); }
  /// The limbs that stand for the field element `value`.
  virtual SmallVector<int64_t> encode(const BigInt &value) const {
    return (value * factor() % p).digits(radix, n);
  }

  virtual llvm::Expected<Bound> product(const Bound &a, const Bound &b) const = 0;
  virtual llvm::Expected<Bound> square(const Bound &a) const { return product(a, a); }
  virtual llvm::Expected<Bound> redc(const Bound &wide) const = 0;
  virtual llvm::Expected<Bound> fold(const Bound &a) const = 0;

  BigInt extent(Type type, const Bound &bound) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  const unsigned radix, n;
  const bool solinas;

protected:
  explicit System(const Parameters &stated);
  BigInt maxLimb() const { return BigInt::power2(radix) - 1; }
};

/// Of limbs, or of a wide value.
const System &systemOf(Type type);

} // namespace mlir::mont
