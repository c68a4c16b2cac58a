// SolinasSystem.cpp proves the conditions under which this code is exact.
#include "LazyProducts.h"
#include "SolinasSystem.h"
#include "ToLimb.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::mont {

using limb::Multiplier;

namespace {
class SolinasRules : public Rules {
public:
  using Rules::Rules;

private:
  Value follow(const SolinasSystem &s, const Recipe &recipe, Value input, int64_t size) {
    Value words =
        b.create<limb::StepsOp>(arrays.integers(recipe.words), arrays.resize(input, size), recipe.steps);
    return arrays.gather(arrays.integers(s.n), words, [&](int64_t j) { return recipe.limbs[j]; });
  }

  Value toInteger(const SolinasSystem &s, Value a, Type secret) {
    int64_t n = s.n;
    a = arrays.add(a, arrays.constant(a.getType(), multiply({s.offset()}, {limb::toBig(modulus(s))})));
    if (s.upward) {
      a = b.create<limb::RedcOp>(a.getType(), arrays.resize(a, 2 * n), s.radix,
                                 balancedDigits(s.modulus(), s.radix, s.n));
    } else {
      a = b.create<limb::CarryOp>(a, s.radix);
      Value top = arrays.gather(arrays.integers(1), a, [&](int64_t) { return n - 1; });
      BigVector negated = limb::toBig(s.form.atTop);
      negated.back() += -BigInt::power2(s.form.topBits);
      a = arrays.matvec(Multiplier::Wrap, a, arrays.shift(top, -int64_t{s.form.topBits}), {negated});
    }
    // The division by one limb is exact, and leaves only the subtraction of p.
    Value raised = arrays.gather(arrays.integers(n + 1), a, [](int64_t j) { return j - 1; });
    return lowering.canonicalInteger(raised, s.radix, 1, s.modulus(), secret);
  }

  Value build(Operation *op, const SolinasSystem &s, Value a) {
    auto products = [&] { return LazyProducts(arrays, s.radix, s.n, Multiplier::Signed32); };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](ProductOp mul) { return products().product(a, one(mul.getRhs())); })
        .Case([&](SquareOp) { return products().square(a); })
        .Case([&](RedcOp) { return follow(s, s.reducing, a, 2 * s.n - s.form.isSigned()); })
        .Case<CarryOp, FoldOp>([&](auto) { return follow(s, s.carrying, a, s.n); })
        .Case([&](FromIntegerOp) {
          Value limbs = arrays.repack(a, modarith::kSecretRadix, s.radix, s.n);
          return s.form.isSigned() ? follow(s, s.carrying, limbs, s.n) : limbs;
        })
        .Case([&](ToIntegerOp to) { return toInteger(s, a, to.getType()); });
  }

  LogicalResult lower(Operation *op) override {
    return set(op->getResult(0),
               build(op, static_cast<const SolinasSystem &>(systemAt(op)), one(op->getOperand(0))));
  }
};
} // namespace

std::unique_ptr<Rules> makeSolinasRules(pmns::LimbLowering &lowering) {
  return std::make_unique<SolinasRules>(lowering);
}

} // namespace mlir::mont
