// FullSystem.cpp proves the conditions under which this code is exact.
#include "FullSystem.h"
#include "ToLimb.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::mont {

using modarith::kSecretRadix;

namespace {
class FullRules : public Rules {
public:
  using Rules::Rules;

private:
  Value add(Type type, Value lhs, Value rhs) override {
    return b.create<limb::AddModOp>(lhs, rhs, modulus(systemOf(type)));
  }

  Value subtract(Type type, Value lhs, Value rhs) override {
    return b.create<limb::SubModOp>(lhs, rhs, modulus(systemOf(type)));
  }

  Value scale(Type type, Value input, int64_t factor) override {
    if (factor > 0)
      return doubleAndAdd(input, factor, [&](Value x, Value y) { return add(type, x, y); });
    Value zero = arrays.splat(input.getType(), 0);
    return factor == 0 ? zero : subtract(type, zero, scale(type, input, -factor));
  }

  static Value doubleAndAdd(Value input, int64_t factor, function_ref<Value(Value, Value)> add) {
    if (factor == 1)
      return input;
    Value half = doubleAndAdd(input, factor / 2, add), twice = add(half, half);
    return factor % 2 ? add(twice, input) : twice;
  }

  Value build(Operation *op, const FullSystem &s, Value a, Type type) {
    Value last = one(op->getOperands().back());
    bool squares = last == a && limb::MontSquareOp::pays(s.n);
    auto plain = [&](Value x, Value y) { return b.create<limb::AddWordsOp>(x, y); };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](MulOp) -> Value {
          if (squares)
            return b.create<limb::MontSquareOp>(a, modulus(s));
          return b.create<limb::MontMulOp>(a, last, modulus(s));
        })
        .Case<ProductOp, SquareOp>([&](auto) -> Value {
          if (squares)
            return b.create<limb::SquareWordsOp>(type, a);
          return b.create<limb::MulWordsOp>(type, a, last);
        })
        .Case([&](RedcOp) { return b.create<limb::MontReduceOp>(type, a, modulus(s)); })
        .Case([&](AddOp) { return plain(a, last); })
        .Case([&](ScaleOp scaled) { return doubleAndAdd(a, scaled.getFactor(), plain); })
        .Case([&](FoldOp fold) { return add(fold.getType(), a, constant(s, 0)); })
        .Case([&](FromIntegerOp from) {
          Value limbs = arrays.repack(a, kSecretRadix, s.radix, s.n);
          return add(from.getType(), limbs, constant(s, 0));
        })
        .Case([&](ToIntegerOp to) {
          Value value = b.create<limb::MontMulOp>(a, constant(s, 1), modulus(s));
          return arrays.repack(value, s.radix, kSecretRadix, secretWords(to.getType()));
        });
  }

  LogicalResult lower(Operation *op) override {
    Type type = lowering.convert(op->getResult(0).getType()).front();
    return set(op->getResult(0),
               build(op, static_cast<const FullSystem &>(systemAt(op)), one(op->getOperand(0)), type));
  }
};
} // namespace

std::unique_ptr<Rules> makeFullRules(pmns::LimbLowering &lowering) {
  return std::make_unique<FullRules>(lowering);
}

} // namespace mlir::mont
