// LazySystem.cpp proves the conditions under which this code is exact.
#include "LazySystem.h"
#include "ToLimb.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::mont {

using limb::Multiplier;
using modarith::kSecretRadix;

namespace {
class LazyRules : public Rules {
public:
  using Rules::Rules;

private:
  /// Adds lhs[i] * rhs[j - i] to limb j, for the pairs that `wanted` picks.
  Value convolve(const LazySystem &s, Value acc, Value lhs, Value rhs,
                 function_ref<bool(int64_t, int64_t)> wanted) {
    auto part = [&](Multiplier multiplier, Value sum, int64_t up) {
      return arrays.mac(multiplier, sum, lhs, rhs,
                        [&](int64_t i, int64_t j) { return wanted(i, j - up - i) ? j - up - i : -1; });
    };
    if (s.radix != 52)
      return part(Multiplier::Unsigned32, acc, 0);
    return part(Multiplier::High52, part(Multiplier::Low52, acc, 0), 1);
  }

  Value fold(const LazySystem &s, Value a) {
    Type word = arrays.integers(1);
    Value estimate = arrays.splat(word, 0);
    for (int64_t i = 0; i < s.n; ++i) {
      // The estimate fits a word, so limbs shifted left may wrap.
      int64_t amount = i * s.radix - s.foldPosition();
      if (amount > -63 && amount < 64)
        estimate =
            arrays.add(estimate, arrays.shift(arrays.gather(word, a, [&](int64_t) { return i; }), amount));
    }
    constexpr int64_t kShift = LazySystem::kFoldShift;
    Value half = arrays.splat(word, -BigInt::power2(kShift - 1));
    Value q =
        arrays.shift(arrays.matvec(Multiplier::Signed32, half, estimate, {{s.foldMultiplier()}}), -kShift);
    return arrays.matvec(s.radix == 52 ? Multiplier::Wrap : Multiplier::Signed32, a, q,
                         {multiply({-1}, {limb::toBig(modulus(s))})});
  }

  Value build(Operation *op, const LazySystem &s, Value a, Type type) {
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](ProductOp mul) {
          return convolve(s, arrays.splat(type, 0), a, one(mul.getRhs()),
                          [](int64_t, int64_t) { return true; });
        })
        .Case([&](SquareOp) {
          Value cross = convolve(s, arrays.splat(type, 0), a, a, std::less<>());
          return convolve(s, arrays.add(cross, cross), a, a, std::equal_to<>());
        })
        .Case([&](RedcOp) { return b.create<limb::RedcOp>(type, a, s.radix, s.sparseModulus()); })
        .Case([&](CarryOp carry) {
          int64_t offset = carry.getOffsetAttr().getInt();
          return b.create<limb::CarryOp>(offset ? arrays.add(a, constant(s, s.modulus() * offset)) : a,
                                         s.radix);
        })
        .Case([&](FoldOp) { return fold(s, a); })
        .Case([&](FromIntegerOp) { return arrays.repack(a, kSecretRadix, s.radix, s.n); })
        .Case([&](ToIntegerOp to) {
          return lowering.canonicalInteger(arrays.resize(a, 2 * int64_t{s.n}), s.radix, s.n, s.modulus(),
                                           to.getType());
        });
  }

  LogicalResult lower(Operation *op) override {
    Type type = lowering.convert(op->getResult(0).getType()).front();
    return set(op->getResult(0),
               build(op, static_cast<const LazySystem &>(systemAt(op)), one(op->getOperand(0)), type));
  }
};
} // namespace

std::unique_ptr<Rules> makeLazyRules(pmns::LimbLowering &lowering) {
  return std::make_unique<LazyRules>(lowering);
}

} // namespace mlir::mont
