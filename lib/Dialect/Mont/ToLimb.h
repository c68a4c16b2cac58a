// What the lowerings of full words and of lazy limbs share.
#pragma once

#include "Mont.h"
#include "pmns/Conversion/LimbRules.h"

namespace mlir::mont {

class Rules : public pmns::LimbRules {
public:
  using LimbRules::LimbRules;

  SmallVector<Type> convert(Type type) final { return {words(systemOf(type), isa<WideType>(type) ? 2 : 1)}; }
  BigVector encode(Type type, const BigInt &value) final { return limb::toBig(systemOf(type).encode(value)); }

protected:
  /// The system of an op of the dialect.
  static const System &systemAt(Operation *op) {
    return systemOf(
        (modarith::isEncoded(op->getOperand(0)) ? op->getOperand(0) : op->getResult(0)).getType());
  }
  static SmallVector<int64_t> modulus(const System &s) { return s.modulus().digits(s.radix, s.n); }
  /// The array of an element, or of an integer so many times as long.
  ShapedType words(const System &s, int64_t times = 1) {
    return arrays.type(s.n * times, b.getIntegerType(s.radix == 32 ? 32 : 64));
  }
  Value constant(const System &s, const BigInt &value) {
    return arrays.constant(words(s), limb::toBig(value.digits(s.radix, s.n)));
  }
};

/// The `lower` of each takes only the dialect's own ops.
std::unique_ptr<Rules> makeFullRules(pmns::LimbLowering &lowering);
std::unique_ptr<Rules> makeLazyRules(pmns::LimbLowering &lowering);
std::unique_ptr<Rules> makeSolinasRules(pmns::LimbLowering &lowering);

} // namespace mlir::mont
