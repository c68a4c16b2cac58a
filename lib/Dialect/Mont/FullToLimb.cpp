// FullSystem.cpp proves the conditions under which this code is exact.
#include "FullSystem.h"
#include "ToLimb.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::mont {

using modarith::kSecretRadix;

namespace {
class FullRules : public Rules {
public:
  using Rules::Rules;

private:
  static SmallVector<int64_t> span(Type type) {
    const FullSystem &s = FullSystem::of(type);
    return s.span().digits(s.radix, s.n);
  }

  Value add(Type type, Value lhs, Value rhs) override {
    return b.create<limb::AddModOp>(lhs, rhs, span(type));
  }

  Value subtract(Type type, Value lhs, Value rhs) override {
    return b.create<limb::SubModOp>(lhs, rhs, span(type));
  }

  Value scale(Type type, Value input, int64_t factor) override {
    const FullSystem &s = FullSystem::of(type);
    if (s.solinas && factor > s.maxRepeatedSum(type))
      return reduceByForm(s, scaleWords(input, factor), s.bitsOfMultiple(factor));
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

  Value scaleWords(Value input, int64_t factor) {
    return b.create<limb::ScaleWordsOp>(arrays.integers(limb::sizeOf(input) + 1), input, factor);
  }

  Value plainMultiple(const FullSystem &s, Value input, int64_t factor) {
    constexpr int64_t kMaxSummed = 4;
    if (factor > kMaxSummed && !s.isOneWord())
      return arrays.resize(scaleWords(input, factor), limb::sizeOf(input));
    return doubleAndAdd(input, factor, [&](Value x, Value y) { return b.create<limb::AddWordsOp>(x, y); });
  }

  Value reduceByForm(const FullSystem &s, Value input, unsigned bits) {
    return b.create<limb::SolinasReduceOp>(arrays.integers(s.n), input, bits, modulus(s));
  }

  /// From below 2p to below p.
  Value subtractOnce(const FullSystem &s, Value input) {
    return b.create<limb::AddModOp>(input, constant(s, 0), modulus(s));
  }

  Value fold(const FullSystem &s, Value input) {
    return s.span() == s.modulus() ? subtractOnce(s, input) : reduceByForm(s, input, s.rBits());
  }

  Value product(const FullSystem &s, Value lhs, Value rhs) {
    Type wide = words(s, 2);
    if (lhs == rhs && limb::MontSquareOp::pays(s.n))
      return b.create<limb::SquareWordsOp>(wide, lhs);
    return b.create<limb::MulWordsOp>(wide, lhs, rhs);
  }

  Value reduce(const FullSystem &s, Value wide) {
    if (s.solinas)
      return reduceByForm(s, wide, 2 * s.rBits());
    return b.create<limb::MontReduceOp>(words(s), wide, modulus(s));
  }

  Value multiply(const FullSystem &s, Value lhs, Value rhs, bool lazy) {
    if (s.solinas)
      return reduce(s, product(s, lhs, rhs));
    if (lhs == rhs && limb::MontSquareOp::pays(s.n))
      return b.create<limb::MontSquareOp>(lhs, modulus(s), lazy);
    return b.create<limb::MontMulOp>(lhs, rhs, modulus(s), lazy);
  }

  Value canonical(const FullSystem &s, Value input) {
    if (!s.solinas)
      return multiply(s, input, constant(s, 1), /*lazy=*/false);
    return s.span() == s.modulus() ? input : subtractOnce(s, fold(s, input));
  }

  Value fromSecret(const FullSystem &s, Value secret) {
    if (s.radix == kSecretRadix)
      return b.create<arith::TruncIOp>(words(s), secret);
    Value integer = arrays.repack(secret, kSecretRadix, s.radix, s.n);
    return s.isOneWord() ? integer : subtractOnce(s, integer);
  }

  Value toSecret(const FullSystem &s, Value integer, Type secret) {
    if (s.radix == kSecretRadix)
      return b.create<arith::ExtUIOp>(arrays.integers(1), integer);
    return arrays.repack(integer, s.radix, kSecretRadix, secretWords(secret));
  }

  Value build(Operation *op, const FullSystem &s) {
    Value a = one(op->getOperand(0)), last = one(op->getOperands().back());
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](MulOp mul) { return multiply(s, a, last, mul.getLazy()); })
        .Case<ProductOp, SquareOp>([&](auto) { return product(s, a, last); })
        .Case([&](RedcOp) { return reduce(s, a); })
        .Case([&](AddOp) { return b.create<limb::AddWordsOp>(a, last); })
        .Case([&](SubOp sub) {
          Value lifted =
              b.create<limb::AddWordsOp>(a, constant(s, s.modulus() * sub.getOffsetAttr().getInt()));
          return b.create<limb::SubWordsOp>(lifted, last);
        })
        .Case([&](AddWrapOp sum) {
          BigInt worth = BigInt::power2(s.rBits()) - s.span();
          return b.create<limb::AddWrapOp>(
              a, last, ArrayRef<int64_t>(worth.digits(s.radix, s.n)).take_front(sum.getWords()));
        })
        .Case([&](ScaleOp scaled) { return plainMultiple(s, a, scaled.getFactor()); })
        .Case([&](FoldOp) { return fold(s, a); })
        .Case([&](FromIntegerOp) { return fromSecret(s, a); })
        .Case(
            [&](ToIntegerOp to) { return toSecret(s, to.getAsHeld() ? a : canonical(s, a), to.getType()); });
  }

  LogicalResult lower(Operation *op) override {
    return set(op->getResult(0), build(op, static_cast<const FullSystem &>(systemAt(op))));
  }
};
} // namespace

std::unique_ptr<Rules> makeFullRules(pmns::LimbLowering &lowering) {
  return std::make_unique<FullRules>(lowering);
}

} // namespace mlir::mont
