// The proofs: for each op, the bound of its result and the conditions under
// which CanonicalToLimb.cpp computes it exactly. Channels work modulo M1 M2, so a sum
// or a product needs no condition: only what is extended must be in range.
#include "RNS.h"

using namespace mlir;
using namespace mlir::rns;
using modarith::violation;

namespace {
enum Entry : uint8_t { Above, Below, Inexact };
enum Part : uint8_t { K, R };
} // namespace

/// Its steps follow one another, and each is unrolled.
constexpr int64_t kMaxMixedRadixChannels = 32;

std::string rns::multipleOf(const BigInt &value, const BigInt &unit, StringRef name) {
  double ratio = std::exp2(value.log2() - unit.log2());
  return ratio < 1e6 ? llvm::formatv("{0:f2} {1}", ratio, name).str() : value.approximate();
}

llvm::Error Montgomery::derive() {
  auto quotientBound = extend(extensions.first, first, quotient());
  if (!quotientBound)
    return quotientBound.takeError();
  reducedBound = divide({first.product * p * 2, first.product * p * 2, 0}, *quotientBound);
  return llvm::Error::success();
}

llvm::Expected<Bound> Montgomery::extend(Extension method, const Base &from, const Bound &input) const {
  const BigInt &product = from.product;
  BigInt half = product >> 1, largestValue = std::max(input[Above], input[Below]);
  switch (method) {
  case Extension::BajardImbert:
    return Bound{product * from.size() - 1, 0, 1};
  case Extension::Kawamura:
    return llvm::errorToBool(from.requireCentred(input[Above], input[Below]))
               ? Bound{from.centredLimit(), half, 1}
               : input;
  case Extension::MixedRadix:
    if (from.size() > kMaxMixedRadixChannels)
      return violation("the mixed-radix extension takes up to {0} channels, not {1}", kMaxMixedRadixChannels,
                       from.size());
    return largestValue <= half ? input : Bound{half, half, 1};
  case Extension::ShenoyKumaresan:
    // The multiple to take off is then in [0, n), which the extra modulus tells exactly.
    if (BigInt limit = product / from.moduli.back(); from.size() < 2 || largestValue >= limit)
      return violation(
          "Shenoy and Kumaresan's extension needs a spare modulus and |v| < {0}, but v may reach {1}",
          limit.approximate(), largestValue.approximate());
    return input;
  }
  llvm_unreachable("all methods are handled");
}

Bound Montgomery::divide(const Bound &wide, const Bound &quotient) const {
  return {(wide[Above] + quotient[Above] * p) / first.product,
          (wide[Below] + quotient[Below] * p) / first.product, 0};
}

llvm::Expected<Bound> Montgomery::join(const Bound &extended, const Bound &source) const {
  if (extended[Inexact] != 0)
    return violation("the second extension must be exact, but is not for a {0}: it needs |value| below about "
                     "M2 / 2 = {1}, and a method other than bajard_imbert",
                     describe(source), multipleOf(second.product >> 1, p, "p"));
  return source;
}

llvm::Expected<Bound> Montgomery::reduce(const Bound &wide) const {
  auto t = extend(extensions.first, first, quotient());
  if (!t)
    return t;
  Bound w = divide(wide, *t);
  auto extended = extend(extensions.second, second, w);
  return extended ? join(*extended, w) : extended.takeError();
}

Bound Montgomery::multiply(const Bound &a, const Bound &b) const {
  return {std::max(a[Above] * b[Above], a[Below] * b[Below]),
          std::max(a[Above] * b[Below], a[Below] * b[Above]), 0};
}

llvm::Expected<Bound> Montgomery::linear(Type type, ArrayRef<modarith::Term> terms) const {
  if (isa<HalfType>(type))
    return violation("a value in one base takes part in no sum");
  Bound sum(3);
  for (const modarith::Term &term : terms)
    for (unsigned entry : {Above, Below}) // A negative factor swaps the two.
      sum[entry ^ (term.factor < 0)] += term.bound[entry] * std::abs(term.factor);
  return sum;
}

Value Montgomery::shrink(OpBuilder &builder, Value value, const Bound &) const {
  return builder.create<RefreshOp>(value.getLoc(), value.getType(), value);
}

Value Montgomery::buildReduction(OpBuilder &builder, Value wide) const {
  auto type = dyn_cast<WideType>(wide.getType());
  return type ? builder.create<ReduceOp>(wide.getLoc(), builder.getType<ValueType>(type.getSystem()), wide)
              : Value();
}

std::string Montgomery::describe(const Bound &bound) const {
  return llvm::formatv("value in [-{0}, {1}]", multipleOf(bound[Below], p, "p"),
                       multipleOf(bound[Above], p, "p"));
}

llvm::Error SingleBase::derive() {
  if (first.product * first.product - 2 != p)
    return violation("sbmm needs p = M1^2 - 2, but M1 is {0}", first.product.str());
  // Compress leaves a centred remainder, and a quotient that is small beside it.
  reducedBound = Bound(2, first.centredLimit() + (first.product >> 3));
  return llvm::Error::success();
}

BigVector SingleBase::encode(const BigInt &value) const {
  BigInt centred = value * 2 > p ? value - p : value;
  BigInt k = (centred + (first.product >> 1)) / first.product;
  return {k, centred - k * first.product};
}

Bound SingleBase::multiply(const Bound &a, const Bound &b) const {
  return {a[K] * b[R] + a[R] * b[K], a[K] * b[K] * 2 + a[R] * b[R]};
}

llvm::Expected<Bound> SingleBase::reduce(const Bound &wide) const {
  BigInt kv = quotientLimit(wide[K]), ku = quotientLimit(wide[R]), top = std::max(kv, ku);
  if (llvm::Error error = second.requireCentred(top, top))
    return error;
  return Bound{ku + first.centredLimit(), kv * 2 + first.centredLimit()};
}

llvm::Expected<Bound> SingleBase::tighten(const Bound &a) const {
  BigInt kk = quotientLimit(a[K]), kr = quotientLimit(a[R]);
  if (std::max(kk, kr) > maxQuotient())
    return violation("a quotient by M1 may reach {0}, but m_gamma tells only those up to {1}",
                     std::max(kk, kr).approximate(), maxQuotient().approximate());
  return Bound{kr + first.centredLimit(), kk * 2 + first.centredLimit()};
}

llvm::Expected<Bound> SingleBase::linear(Type, ArrayRef<modarith::Term> terms) const {
  Bound sum(2);
  for (const modarith::Term &term : terms)
    for (unsigned part : {K, R})
      sum[part] += term.bound[part] * std::abs(term.factor);
  return sum;
}

Value SingleBase::shrink(OpBuilder &builder, Value value, const Bound &) const {
  return builder.create<CompressOp>(value.getLoc(), value.getType(), value);
}

Value SingleBase::buildReduction(OpBuilder &builder, Value wide) const {
  auto type = dyn_cast<WideType>(wide.getType());
  return type ? builder.create<SplitOp>(wide.getLoc(), builder.getType<ValueType>(type.getSystem()), wide)
              : Value();
}

std::string SingleBase::describe(const Bound &bound) const {
  return llvm::formatv("|K| <= {0}, |R| <= {1}", multipleOf(bound[K], first.product, "M1"),
                       multipleOf(bound[R], first.product, "M1"));
}
