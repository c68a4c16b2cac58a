// System.cpp proves the conditions under which this code is exact.
#include "Mont.h"
#include "Passes.h"
#include "pmns/Conversion/LimbRules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {

using limb::Multiplier;
using modarith::kSecretRadix;
using mont::systemOf;

namespace {
class Rules : public LimbRules {
public:
  using LimbRules::LimbRules;

private:
  static SmallVector<int64_t> modulus(const mont::System &s) { return s.modulus().digits(s.radix, s.n); }

  Value constant(const mont::System &s, const BigInt &value) {
    return arrays.constant(arrays.integers(s.n), limb::toBig(value.digits(s.radix, s.n)));
  }

  SmallVector<Type> convert(Type type) override {
    return {arrays.integers(int64_t{systemOf(type).n} * (isa<mont::WideType>(type) ? 2 : 1))};
  }

  BigVector encode(Type type, const BigInt &value) override {
    return limb::toBig(systemOf(type).encode(value));
  }

  Value add(Type type, Value lhs, Value rhs) override {
    const mont::System &s = systemOf(type);
    return s.isFull() ? b.create<limb::AddModOp>(lhs, rhs, modulus(s)) : arrays.add(lhs, rhs);
  }

  Value subtract(Type type, Value lhs, Value rhs) override {
    const mont::System &s = systemOf(type);
    return s.isFull() ? b.create<limb::SubModOp>(lhs, rhs, modulus(s)) : arrays.subtract(lhs, rhs);
  }

  Value scale(Type type, Value input, int64_t factor) override {
    const mont::System &s = systemOf(type);
    if (!s.isFull())
      return arrays.scale(input, factor);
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

  /// Adds lhs[i] * rhs[j - i] to limb j, for the pairs that `wanted` picks.
  Value convolve(const mont::System &s, Value acc, Value lhs, Value rhs,
                 function_ref<bool(int64_t, int64_t)> wanted) {
    auto part = [&](Multiplier multiplier, Value sum, int64_t up) {
      return arrays.mac(multiplier, sum, lhs, rhs,
                        [&](int64_t i, int64_t j) { return wanted(i, j - up - i) ? j - up - i : -1; });
    };
    if (s.radix != 52)
      return part(Multiplier::Unsigned32, acc, 0);
    return part(Multiplier::High52, part(Multiplier::Low52, acc, 0), 1);
  }

  Value fold(const mont::System &s, Value a) {
    Type word = arrays.integers(1);
    Value estimate = arrays.splat(word, 0);
    for (int64_t i = 0; i < s.n; ++i) {
      // The estimate fits a word, so limbs shifted left may wrap.
      int64_t amount = i * s.radix - s.foldPosition();
      if (amount > -63 && amount < 64)
        estimate =
            arrays.add(estimate, arrays.shift(arrays.gather(word, a, [&](int64_t) { return i; }), amount));
    }
    constexpr int64_t kShift = mont::System::kFoldShift;
    Value half = arrays.splat(word, -BigInt::power2(kShift - 1));
    Value q =
        arrays.shift(arrays.matvec(Multiplier::Signed32, half, estimate, {{s.foldMultiplier()}}), -kShift);
    return arrays.matvec(s.radix == 52 ? Multiplier::Wrap : Multiplier::Signed32, a, q,
                         {multiply({-1}, {limb::toBig(modulus(s))})});
  }

  Value lowerFull(Operation *op, const mont::System &s, Value a, Type type) {
    Value last = one(op->getOperands().back());
    bool squares = last == a && limb::MontSquareOp::pays(s.n);
    auto plain = [&](Value x, Value y) { return b.create<limb::AddWordsOp>(x, y); };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](mont::MulOp) -> Value {
          if (squares)
            return b.create<limb::MontSquareOp>(a, modulus(s));
          return b.create<limb::MontMulOp>(a, last, modulus(s));
        })
        .Case<mont::ProductOp, mont::SquareOp>([&](auto) -> Value {
          if (squares)
            return b.create<limb::SquareWordsOp>(type, a);
          return b.create<limb::MulWordsOp>(type, a, last);
        })
        .Case([&](mont::RedcOp) { return b.create<limb::MontReduceOp>(type, a, modulus(s)); })
        .Case([&](mont::AddOp) { return plain(a, last); })
        .Case([&](mont::ScaleOp scaled) { return doubleAndAdd(a, scaled.getFactor(), plain); })
        .Case([&](mont::FoldOp fold) { return add(fold.getType(), a, constant(s, 0)); })
        .Case([&](mont::FromIntegerOp from) {
          Value limbs = arrays.repack(a, kSecretRadix, s.radix, s.n);
          return add(from.getType(), limbs, constant(s, 0));
        })
        .Case([&](mont::ToIntegerOp to) {
          Value value = b.create<limb::MontMulOp>(a, constant(s, 1), modulus(s));
          return arrays.repack(value, s.radix, kSecretRadix, secretWords(to.getType()));
        });
  }

  Value lowerLazy(Operation *op, const mont::System &s, Value a, Type type) {
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](mont::ProductOp mul) {
          return convolve(s, arrays.splat(type, 0), a, one(mul.getRhs()),
                          [](int64_t, int64_t) { return true; });
        })
        .Case([&](mont::SquareOp) {
          Value cross = convolve(s, arrays.splat(type, 0), a, a, std::less<>());
          return convolve(s, arrays.add(cross, cross), a, a, std::equal_to<>());
        })
        .Case([&](mont::RedcOp) { return b.create<limb::RedcOp>(type, a, s.radix, s.sparseModulus()); })
        .Case([&](mont::CarryOp carry) {
          int64_t offset = carry.getOffsetAttr().getInt();
          return b.create<limb::CarryOp>(offset ? arrays.add(a, constant(s, s.modulus() * offset)) : a,
                                         s.radix);
        })
        .Case([&](mont::FoldOp) { return fold(s, a); })
        .Case([&](mont::FromIntegerOp) { return arrays.repack(a, kSecretRadix, s.radix, s.n); })
        .Case([&](mont::ToIntegerOp to) {
          return lowering.canonicalInteger(arrays.resize(a, 2 * int64_t{s.n}), s.radix, s.n, s.modulus(),
                                           to.getType());
        });
  }

  LogicalResult lower(Operation *op) override {
    if (!isa<mont::MontDialect>(op->getDialect()))
      return LimbRules::lower(op);
    Value encoded = modarith::isEncoded(op->getOperand(0)) ? op->getOperand(0) : op->getResult(0);
    const mont::System &s = systemOf(encoded.getType());
    Value a = one(op->getOperand(0));
    Type type = lowering.convert(op->getResult(0).getType()).front();
    return set(op->getResult(0), s.isFull() ? lowerFull(op, s, a, type) : lowerLazy(op, s, a, type));
  }
};
} // namespace

std::unique_ptr<LimbRules> makeMontRules(LimbLowering &lowering) { return std::make_unique<Rules>(lowering); }

} // namespace mlir::pmns
