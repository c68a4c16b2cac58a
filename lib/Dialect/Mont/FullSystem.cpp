// The proofs: for each op, the bound of its result and the conditions under
// which FullToLimb.cpp computes it exactly.
#include "FullSystem.h"
#include "Mont.h"
#include "pmns/Dialect/Limb/Limb.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::requireBelow;
using modarith::violation;

/// Fails unless the value is below `limit`, which is called `name`.
static llvm::Error requireUnder(const BigInt &above, const BigInt &limit, StringRef name) {
  if (above < limit)
    return llvm::Error::success();
  return violation("a value may reach {0}, but must stay below {1} = {2}", above.approximate(), name,
                   limit.approximate());
}

FullSystem::FullSystem(const Parameters &stated) : System(stated) { reducedBound = upTo(p - 1); }

llvm::Expected<std::shared_ptr<const System>> FullSystem::create(const Parameters &stated) {
  if (stated.solinas)
    return violation("p has no form that suits full words");
  return std::make_shared<FullSystem>(stated);
}

// Between two rows, the sum is below one operand plus p. It has a word more only if 2p needs one.
llvm::Expected<Bound> FullSystem::mul(const Bound &a, const Bound &b) const {
  if (BigInt larger = std::max(a[Above], b[Above]); larger >= p)
    if (llvm::Error error = requireUnder(larger, BigInt::power2(rBits()) - p, "R - p"))
      return error;
  return redc(upTo(a[Above] * b[Above]));
}

llvm::Expected<Bound> FullSystem::plainSum(Type type, ArrayRef<modarith::Term> terms) const {
  BigInt sum;
  for (const modarith::Term &term : terms)
    sum += term.bound[Above] * term.factor;
  if (llvm::Error error = requireBelow(sum, rBits() * (isa<WideType>(type) ? 2 : 1), "the sum"))
    return error;
  return upTo(sum);
}

llvm::Expected<Bound> FullSystem::product(const Bound &a, const Bound &b) const {
  return upTo(a[Above] * b[Above]);
}

// The quotient is below 2p, and p is subtracted once if need be.
llvm::Expected<Bound> FullSystem::redc(const Bound &wide) const {
  if (llvm::Error error = requireUnder(wide[Above], p << rBits(), "p R"))
    return error;
  return reduced();
}

llvm::Expected<Bound> FullSystem::fold(const Bound &a) const {
  if (llvm::Error error = requireUnder(a[Above], p * 2, "2p"))
    return error;
  return reduced();
}

// These work modulo p, or for wide values, modulo p R.
llvm::Expected<Bound> FullSystem::linear(Type type, ArrayRef<modarith::Term> terms) const {
  bool wide = isa<WideType>(type);
  BigInt modulus = wide ? p << rBits() : p, sum;
  for (const modarith::Term &term : terms) {
    if (llvm::Error error = requireUnder(term.bound[Above], modulus, wide ? "p R" : "p"))
      return error;
    sum += term.factor < 0 ? modulus : term.bound[Above] * term.factor;
  }
  return wide ? upTo(std::min(sum, modulus - 1)) : reduced();
}

// In additions of words. Full words pay for twice the carries, and for a product that goes through memory.
// The further additions of a sparse modulus hide behind its products. The figures fit timings on Zen 4.
modarith::DelayPrices FullSystem::delayPrices() const {
  constexpr int64_t kPerProduct = 4, kPerCall = 12;
  // A longer sum is a great deal of code.
  constexpr unsigned kMaxWideWords = 32;
  limb::ReductionWork work = limb::workOfReduction(p.digits(radix, n));
  return {n > kMaxWideWords ? 0 : kPerProduct * work.products + 3 * int64_t{n}, /*sum=*/2 * int64_t{n},
          /*split=*/4 * int64_t{n} + kPerCall, /*multiples=*/false};
}

bool FullSystem::isRecoverable(Type type, const Bound &bound) const {
  return bound[Above] < (isa<WideType>(type) ? p << rBits() : p * 2);
}

Value FullSystem::shrink(OpBuilder &builder, Value value, const Bound & /*bound*/) const {
  return builder.create<FoldOp>(value.getLoc(), value.getType(), value);
}

std::optional<Bound> FullSystem::lazyMultiple(Type type, const Bound &bound, int64_t factor) const {
  if (isa<WideType>(type))
    return Representation::lazyMultiple(type, bound, factor);
  return llvm::expectedToOptional(plainSum(type, {{bound, factor}}));
}
