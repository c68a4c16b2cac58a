// Bounds.cpp proves the conditions under which this code is exact.
#include "Channels.h"
#include "RNS.h"
#include "ToLimb.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {

using rns::Base;
using rns::Extension;

namespace {
/// An element is one array with a part for each base of each of its integers: first and second
/// of K, then of R. Packed, each part starts a register.
class Rules : public LimbRules {
public:
  using LimbRules::LimbRules;

private:
  static const rns::System &systemOf(Type type) {
    return static_cast<const rns::System &>(cast<modarith::EncodedType>(type).getRepresentation());
  }
  static unsigned partCount(const rns::System &s) { return s.isSingle() ? 4 : 2; }
  static const Base &baseOf(const rns::System &s, unsigned part) { return part % 2 ? s.second : s.first; }
  Channels in(const Base &base) { return {b, base, packed}; }

  int64_t startOf(const rns::System &s, unsigned part) const {
    int64_t start = 0;
    for (unsigned k = 0; k < part; ++k)
      start += packed ? llvm::alignTo(baseOf(s, k).size(), limb::kPackedWords) : baseOf(s, k).size();
    return start;
  }

  Type elementType(const rns::System &s) {
    return arrays.type(startOf(s, partCount(s)), b.getI64Type(), packed);
  }

  SmallVector<Type> convert(Type type) override {
    if (auto half = dyn_cast<rns::HalfType>(type))
      return {in(baseOf(systemOf(type), half.getBase() - 1)).type()};
    return {elementType(systemOf(type))};
  }

  SmallVector<Part> parts(Type type) override {
    const rns::System &s = systemOf(type);
    return llvm::map_to_vector(llvm::seq(partCount(s)),
                               [&](unsigned k) { return Part{startOf(s, k), baseOf(s, k).size()}; });
  }

  Values split(const rns::System &s, Value array) {
    return llvm::map_to_vector(llvm::seq(partCount(s)), [&](unsigned k) {
      return in(baseOf(s, k)).slice(array, startOf(s, k), baseOf(s, k).size());
    });
  }

  Value join(const rns::System &s, function_ref<Value(unsigned part, Channels channels)> build) {
    Value whole;
    for (unsigned k = 0; k < partCount(s); ++k) {
      Value part = build(k, in(baseOf(s, k)));
      Value placed = arrays.gather(elementType(s), part, [&](int64_t j) { return j - startOf(s, k); });
      whole = whole ? arrays.add(whole, placed) : placed;
    }
    return whole;
  }

  BigVector encode(Type type, const BigInt &value) override {
    const rns::System &s = systemOf(type);
    BigVector words, integers = s.encode(value);
    for (unsigned k = 0; k < partCount(s); ++k) {
      llvm::append_range(words, baseOf(s, k).residues(integers[k / 2]));
      words.resize(startOf(s, k + 1));
    }
    return words;
  }

  Value combine(Type type, Value lhs, Value rhs, Value (Channels::*operation)(Value, Value)) {
    Values x = split(systemOf(type), lhs), y = split(systemOf(type), rhs);
    return join(systemOf(type),
                [&](unsigned k, Channels channels) { return (channels.*operation)(x[k], y[k]); });
  }

  Value add(Type type, Value lhs, Value rhs) override { return combine(type, lhs, rhs, &Channels::add); }

  Value subtract(Type type, Value lhs, Value rhs) override {
    return combine(type, lhs, rhs, &Channels::subtract);
  }

  Value scale(Type type, Value input, int64_t factor) override {
    if (factor == 2)
      return add(type, input, input);
    if (factor == -1)
      return subtract(type, arrays.splat(input.getType(), 0), input);
    const rns::System &s = systemOf(type);
    Values x = split(s, input);
    return join(s, [&](unsigned k, Channels channels) {
      return channels.multiply(x[k], channels.constant(baseOf(s, k).residues(factor)));
    });
  }

  /// Four products in two sums cost less here than Karatsuba's three, each with a reduction.
  Value multiplyPairs(const rns::System &s, const Values &x, const Values &y) {
    return join(s, [&](unsigned part, Channels channels) {
      unsigned k = part % 2, r = k + 2;
      Channels::Sum sum = channels.start();
      channels.addProducts(sum, x[k], part < 2 ? y[r] : channels.add(y[k], y[k]));
      channels.addProducts(sum, x[r], part < 2 ? y[k] : y[r]);
      return channels.reduce(sum);
    });
  }

  /// (dividend - remainder) / M1, in a base that M1 is prime to.
  Value divideByFirst(const rns::System &s, const Base &base, Value dividend, Value remainder) {
    Value difference = in(base).subtract(dividend, remainder);
    return in(base).multiply(difference, in(base).constant(base.inverses(s.first.product)));
  }

  Value splitPair(const rns::System &s, const Values &wide) {
    Values quotients, remainders; // Of V, then of U.
    for (unsigned k : {0, 2}) {
      Value remainder = in(s.first).extend(Extension::Kawamura, wide[k], s.second);
      Value quotient = divideByFirst(s, s.second, wide[k + 1], remainder);
      remainders.append({wide[k], remainder});
      quotients.append({in(s.second).extend(Extension::Kawamura, quotient, s.first), quotient});
    }
    return join(s, [&](unsigned k, Channels channels) {
      if (k < 2)
        return channels.add(quotients[k + 2], remainders[k]);
      return channels.add(channels.add(quotients[k - 2], quotients[k - 2]), remainders[k]);
    });
  }

  /// (K - qk M1 + qr, R - qr M1 + 2 qk). Raised by their limit, the quotients are read off m_gamma.
  Value compress(const rns::SingleBase &s, const Values &x) {
    Base gamma = s.second.slice(s.second.size() - 1, 1);
    Values raised;
    for (unsigned k : {0, 2}) {
      Value remainder = in(s.first).extend(Extension::Kawamura, x[k], gamma);
      Value quotient =
          divideByFirst(s, gamma, in(s.second).slice(x[k + 1], s.second.size() - 1, 1), remainder);
      raised.push_back(in(gamma).add(quotient, in(gamma).constant({s.maxQuotient()})));
    }
    return join(s, [&](unsigned k, Channels channels) {
      BigVector weights = k < 2 ? BigVector{-s.first.product, 1} : BigVector{2, -s.first.product};
      BigInt correction = -(weights[0] + weights[1]) * s.maxQuotient();
      Channels::Sum sum =
          channels.start(channels.add(x[k], channels.constant(baseOf(s, k).residues(correction))));
      for (auto [quotient, weight] : llvm::zip(raised, weights))
        channels.addWeighted(sum, quotient, gamma.width, {weight});
      return channels.reduce(sum);
    });
  }

  Value fromInteger(const rns::System &s, Value integer) {
    Value digits = arrays.repack(integer, modarith::kSecretRadix, s.digitBits(), s.digitCount());
    return join(s, [&](unsigned k, Channels channels) {
      BigVector weights;
      for (unsigned i = 0; i < s.digitCount(); ++i)
        weights.push_back(s.digitWeight(i)[k / 2]);
      Channels::Sum sum = channels.start();
      channels.addWeighted(sum, digits, s.digitBits(), weights);
      return channels.reduce(sum);
    });
  }

  /// The Chinese remainder formula on the second base, summed modulo p.
  Value toInteger(const rns::System &s, const Values &x, Type secret) {
    BigVector scales =
        s.isSingle() ? BigVector{s.first.product, 1} : BigVector{*invertModulo(s.first.product, s.modulus())};
    SmallVector<Weighted> terms;
    for (auto [k, scale] : llvm::enumerate(scales)) {
      auto [digits, weights] = in(s.second).expand(x[2 * k + 1]);
      terms.push_back({digits, s.second.width, multiply({scale}, {weights})});
      terms.push_back(
          {in(s.second).estimateMultiple(digits), Channels::kMultipleBits, {-scale * s.second.product}});
    }
    return weightedSum(terms, 0, s.modulus(), secret);
  }

  Value divide(const rns::System &s, Value product, Value quotient) {
    Channels channels = in(s.second);
    BigInt inverse = *invertModulo(s.first.product, s.second.product);
    Channels::Sum sum = channels.start();
    channels.addProducts(sum, product, channels.constant(s.second.residues(inverse)));
    channels.addProducts(sum, quotient, channels.constant(s.second.residues(inverse * s.modulus())));
    return channels.reduce(sum);
  }

  Value quotient(const rns::System &s, Value product) {
    return in(s.first).multiply(product, in(s.first).constant(s.first.inverses(-s.modulus())));
  }

  /// The steps of `rns-expand`, for a reduction that has not been through it.
  Value reduce(const rns::System &s, Value wide) {
    auto [there, back] = static_cast<const rns::Montgomery &>(s).extensions;
    Values x = split(s, wide);
    Value w = divide(s, x[1], in(s.first).extend(there, quotient(s, x[0]), s.second));
    Value extended = in(s.second).extend(back, w, s.first);
    return join(s, [&](unsigned k, const Channels &) { return k ? w : extended; });
  }

  Value lowerRNS(Operation *op, const rns::System &s) {
    auto operand = [&](unsigned i) { return one(op->getOperand(i)); };
    auto parts = [&](unsigned i) { return split(s, operand(i)); };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](rns::MulOp mul) {
          if (!s.isSingle())
            return combine(mul.getType(), operand(0), operand(1), &Channels::multiply);
          Values x = parts(0);
          return multiplyPairs(s, x, parts(1));
        })
        .Case([&](rns::ReduceOp) { return reduce(s, operand(0)); })
        .Case([&](rns::RefreshOp refresh) {
          Value unit = arrays.constant(elementType(s), encode(refresh.getType(), 1));
          return reduce(s, combine(refresh.getType(), operand(0), unit, &Channels::multiply));
        })
        .Case([&](rns::QuotientOp) { return quotient(s, parts(0)[0]); })
        .Case([&](rns::ExtendOp extension) {
          unsigned to = extension.getType().getBase() - 1;
          return in(baseOf(s, to + 1)).extend(extension.getMethod(), operand(0), baseOf(s, to));
        })
        .Case([&](rns::DivideOp) { return divide(s, parts(0)[1], operand(1)); })
        .Case([&](rns::JoinOp) { return join(s, [&](unsigned k, const Channels &) { return operand(k); }); })
        .Case([&](rns::SplitOp) { return splitPair(s, parts(0)); })
        .Case([&](rns::CompressOp) { return compress(static_cast<const rns::SingleBase &>(s), parts(0)); })
        .Case([&](rns::FromIntegerOp) { return fromInteger(s, operand(0)); })
        .Case([&](rns::ToIntegerOp to) { return toInteger(s, parts(0), to.getType()); });
  }

  LogicalResult lower(Operation *op) override {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    for (Type type :
         llvm::make_filter_range(types, llvm::IsaPred<rns::ValueType, rns::WideType, rns::HalfType>)) {
      if (unsigned width = systemOf(type).first.width; packed && width > 32 && width != 52)
        return op->emitOpError() << "has no packed multiplier for moduli of " << width << " bits";
      if (systemOf(type).extraBits)
        return op->emitOpError("has a system with extra_bits, which only --target cox-rower takes");
      if (isa<rns::HalfType>(type) && modarith::isLinear(op))
        return op->emitOpError("cannot take a value in one base");
    }
    if (!isa<rns::RNSDialect>(op->getDialect()))
      return LimbRules::lower(op);
    Value encoded = modarith::isEncoded(op->getOperand(0)) ? op->getOperand(0) : op->getResult(0);
    return set(op->getResult(0), lowerRNS(op, systemOf(encoded.getType())));
  }
};
} // namespace

std::unique_ptr<LimbRules> makeCanonicalRules(LimbLowering &lowering) {
  return std::make_unique<Rules>(lowering);
}

} // namespace mlir::pmns
