// System.cpp proves the conditions under which this code is exact.
#include "Digits.h"
#include "Karatsuba.h"
#include "PAFF.h"
#include "Passes.h"
#include "pmns/Conversion/LimbRules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {

using modarith::kSecretRadix;

namespace {
class Rules : public LimbRules {
public:
  using LimbRules::LimbRules;

private:
  static const paff::System &systemOf(Type type) {
    return static_cast<const paff::System &>(cast<modarith::EncodedType>(type).getRepresentation());
  }

  static unsigned stride(const paff::System &s) { return llvm::alignTo(s.modulus().length(), kSecretRadix); }

  SmallVector<Type> convert(Type type) override {
    const paff::System &s = systemOf(type);
    // No vector unit multiplies full words.
    Type array = arrays.type(s.degree(), b.getIntegerType(s.word.container()), packed && s.word.w != 64);
    return SmallVector<Type>(isa<paff::WideType>(type) ? 2 : 1, array);
  }

  BigVector encode(Type type, const BigInt &value) override {
    BigVector coefficients(systemOf(type).degree());
    coefficients.front() = value;
    return coefficients;
  }

  Type compactArray(Type type) override {
    const paff::System &s = systemOf(type);
    Type array = arrays.type(s.degree(), b.getIntegerType(stride(s)));
    return isa<paff::WideType>(type) || array == convert(type).front() ? Type() : array;
  }

  Value compact(Type type, Value array) override {
    const paff::System &s = systemOf(type);
    unsigned fitting = std::min(s.reducedMagnitude, stride(s) - s.modulus().length());
    array = Words(b, s.word).correct(array, s.reducedMagnitude, fitting);
    array = reshape(arrays.type(s.degree(), getElementTypeOrSelf(array)), array);
    return stride(s) == s.word.container() ? array : b.create<arith::TruncIOp>(compactArray(type), array);
  }

  Value expand(Type type, Value array) override {
    const paff::System &s = systemOf(type);
    if (stride(s) != s.word.container())
      array = b.create<arith::ExtUIOp>(limb::Arrays::like(array, Words(b, s.word).container()), array);
    return reshape(convert(type).front(), array);
  }

  /// A secret integer in `size` words of `radix` bits, each held in a `container`.
  Value unpack(Value secret, unsigned radix, int64_t size, Type container) {
    Value words = arrays.repack(secret, kSecretRadix, radix, size);
    return container.isInteger(64) ? words
                                   : b.create<arith::ExtUIOp>(limb::Arrays::like(words, container), words);
  }

  Value toInteger(const paff::System &s, Value coefficients, Type secret) {
    Value words = reshape(arrays.type(s.degree(), getElementTypeOrSelf(coefficients)), coefficients);
    if (s.word.container() != 64)
      words = b.create<arith::TruncIOp>(arrays.integers(s.degree()), words);
    return arrays.repack(words, stride(s), kSecretRadix, secretWords(secret));
  }

  /// Packs, unpacks or pads with zeros.
  Value reshape(Type type, Value array) {
    return type == array.getType() ? array : arrays.gather(type, array, [](int64_t j) { return j; });
  }

  Values multiply(const paff::System &s, Operation *op, bool reduced) {
    auto &product = products.try_emplace({&s, reduced}, lowering.module, b, s, reduced).first->second;
    return product.multiply(one(op->getOperand(0)), one(op->getOperand(1)));
  }

  Values lowerPAFF(Operation *op, const paff::System &s) {
    Words words(b, s.word);
    Values input = all(op->getOperand(0));
    Value a = input.front();
    auto both = [](DoubleWords x) { return Values{x.low, x.high}; };
    return TypeSwitch<Operation *, Values>(op)
        .Case([&](paff::ProductOp) { return multiply(s, op, /*reduced=*/false); })
        .Case([&](paff::MulOp) { return multiply(s, op, /*reduced=*/true); })
        .Case([&](paff::BaseProductOp mul) {
          return both(
              words.product(a, arrays.gather(a.getType(), one(mul.getRhs()), [](int64_t) { return 0; })));
        })
        .Case([&](paff::IncompleteReduceOp reduce) {
          return both(
              words.incompleteReduce({a, input[1]}, reduce.getOffsetAttr().getInt(), reduce.getSteps()));
        })
        .Case([&](paff::BarrettOp) { return Values{words.barrett({a, input[1]}).second}; })
        .Case([&](paff::CorrectOp correct) {
          Value raised = words.plus(a, s.modulus() * correct.getOffsetAttr().getInt());
          return Values{words.correct(raised, correct.getHigh(), correct.getLow())};
        })
        .Case([&](paff::FrobeniusOp map) {
          SmallVector<int64_t> sources;
          BigVector factors;
          s.frobenius(map.getPower(), sources, factors);
          return Values{words.timesConstants(
              arrays.gather(a.getType(), a, [&](int64_t j) { return sources[j]; }), factors)};
        })
        .Case([&](paff::ScaleOp scale) {
          return Values{words.timesConstants(a, {scale.getFactor().getValue() % s.modulus()})};
        })
        .Case([&](paff::FromIntegerOp from) {
          Value coefficients =
              reshape(convert(from.getType()).front(), unpack(a, stride(s), s.degree(), words.container()));
          return Values{words.lowBits(coefficients, s.modulus().length())};
        })
        .Case([&](paff::ToIntegerOp to) {
          return Values{toInteger(s, words.correct(a, s.reducedMagnitude, 0), to.getType())};
        });
  }

  /// Horner's rule, a few bytes at a time. Leading bytes that fill no chunk go first.
  Value readDigits(modarith::ReadDigitsOp op) {
    const paff::System &s = systemOf(op.getField());
    Type type = convert(op.getField()).front();
    Digits digits(b, s.word);
    auto number = [&](int64_t value) -> Value { return b.create<arith::ConstantIntOp>(value, 64); };
    auto read = [&](Value position, int64_t bytes) {
      Value address =
          b.create<modarith::AdvanceOp>(op.getBase().getType(), one(op.getBase()), position, b.getI8Type());
      Value secret =
          b.create<modarith::ReadOp>(arrays.integers(llvm::divideCeil(8 * bytes, kSecretRadix)), address,
                                     one(op.getStride()), one(op.getLast()), bytes, /*little=*/false);
      return reshape(type, unpack(secret, 64, 1, getElementTypeOrSelf(type)));
    };
    auto loop = [&](Value from, Value to, int64_t step, Value initial,
                    function_ref<Value(Value, Value)> body) {
      auto each = b.create<scf::ForOp>(from, to, number(step), initial);
      OpBuilder::InsertionGuard guard(b);
      b.setInsertionPointToStart(each.getBody());
      b.create<scf::YieldOp>(body(each.getInductionVar(), each.getRegionIterArg(0)));
      return each.getResult(0);
    };
    int64_t chunk = digits.chunkBytes();
    Value length = one(op.getLength()), head = b.create<arith::RemUIOp>(length, number(chunk));
    Value state = loop(number(0), head, 1, arrays.splat(type, 0),
                       [&](Value i, Value done) { return arrays.add(arrays.shift(done, 8), read(i, 1)); });
    state = loop(head, length, chunk, state,
                 [&](Value i, Value done) { return digits.append(done, read(i, chunk)); });
    return toInteger(s, digits.finish(state), op.getType());
  }

  LogicalResult lower(Operation *op) override {
    if (auto read = dyn_cast<modarith::ReadDigitsOp>(op); read && isa<paff::PolyType>(read.getField()))
      return set(read, readDigits(read));
    if (!isa<paff::PAFFDialect>(op->getDialect()))
      return LimbRules::lower(op);
    if (isa<paff::ReduceOp>(op))
      return op->emitOpError("has no code of its own: run place-incomplete-reductions first");
    Value result = op->getResult(0);
    return set(result,
               lowerPAFF(op, systemOf((modarith::isEncoded(result) ? result : op->getOperand(0)).getType())));
  }

  std::map<std::pair<const paff::System *, bool>, Karatsuba> products;
};
} // namespace

std::unique_ptr<LimbRules> makePAFFRules(LimbLowering &lowering) { return std::make_unique<Rules>(lowering); }

} // namespace mlir::pmns
