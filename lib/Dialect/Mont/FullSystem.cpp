// The proofs: for each op, the bound of its result and the conditions under
// which FullToLimb.cpp computes it exactly.
#include "FullSystem.h"
#include "Mont.h"
#include "pmns/Dialect/ModArith/Inequalities.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::requireBelow;
using modarith::requireUnder;
using modarith::violation;

FullSystem::FullSystem(const Parameters &stated) : System(stated) { reducedBound = upTo(span() - 1); }

llvm::Expected<std::shared_ptr<const System>> FullSystem::create(const Parameters &stated) {
  auto system = std::make_shared<FullSystem>(stated);
  if (!stated.solinas)
    return system;
  if (stated.n != limb::wordsOf(stated.p))
    return violation("a solinas system of radix 64 takes no spare limb");
  std::optional<limb::Folding> folding = limb::Folding::of(stated.p, 2 * system->rBits());
  // A longer c takes more products than Montgomery's reduction does.
  if (!folding || folding->c.length() > folding->k / 2 + 1)
    return violation("p has no form that suits full words");
  system->reducedProduct = system->upTo(folding->largestResult());
  return system;
}

// Between two rows, the sum is below one operand plus p. It has a word more only if 2p needs one.
llvm::Expected<Bound> FullSystem::mul(const Bound &a, const Bound &b, bool lazy) const {
  BigInt r = BigInt::power2(rBits()), whole = a[Above] * b[Above];
  if (BigInt larger = std::max(a[Above], b[Above]); !solinas && n > 1 && larger >= p)
    if (llvm::Error error = requireUnder(larger, r - p, "R - p", "a value"))
      return error;
  llvm::Expected<Bound> bound = redc(upTo(whole));
  if (!bound || !lazy || solinas)
    return bound;
  BigInt quotient = (whole + (r - 1) * p) >> rBits();
  if (llvm::Error error = requireUnder(quotient, r, "R", "a value"))
    return error;
  return upTo(quotient);
}

llvm::Expected<Bound> FullSystem::plainDifference(const Bound &a, const Bound &b,
                                                  const BigInt &offset) const {
  if (llvm::Error error = modarith::requireLifted(b[Above], offset, p, "p", "the value"))
    return error;
  if (llvm::Error error = requireBelow(a[Above] + offset * p, rBits(), "the sum"))
    return error;
  return upTo(a[Above] + offset * p);
}

llvm::Expected<Bound> FullSystem::wrappedSum(const Bound &a, const Bound &b, unsigned words) const {
  BigInt sum = a[Above] + b[Above], r = BigInt::power2(rBits());
  if (radix != 64)
    return violation("the radix must be 64, not {0}", radix);
  if (words > n)
    return violation("the system has {0} words, not {1}", n, words);
  if (sum < r)
    return upTo(sum);
  if (llvm::Error error = requireBelow(sum - span(), 64 * words, "the reduced sum"))
    return error;
  return upTo(r - 1);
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
  if (solinas)
    return reducedProduct;
  if (llvm::Error error = requireUnder(wide[Above], p << rBits(), "p R", "a value"))
    return error;
  return reduced();
}

llvm::Expected<Bound> FullSystem::fold(const Bound &a) const {
  if (span() != p)
    return upTo(folding(rBits()).largestResult());
  if (llvm::Error error = requireUnder(a[Above], p * 2, "2p", "a value"))
    return error;
  return reduced();
}

int64_t FullSystem::maxRepeatedSum(Type type) const {
  if (solinas)
    return isa<LimbsType>(type) ? 2 : 16;
  return radix == 32 ? 8 : 16;
}

int64_t FullSystem::maxScale(Type type) const { return solinas ? INT32_MAX : maxRepeatedSum(type); }

// These work modulo the span, or for wide values, modulo R times that.
llvm::Expected<Bound> FullSystem::linear(Type type, ArrayRef<modarith::Term> terms) const {
  bool wide = isa<WideType>(type);
  if (int64_t factor = terms.front().factor; solinas && std::abs(factor) > maxRepeatedSum(type)) {
    if (wide)
      return violation("a wide value cannot be scaled by more than {0}", maxRepeatedSum(type));
    return factor > 0 ? upTo(folding(bitsOfMultiple(factor)).largestResult()) : reduced();
  }
  // A difference takes any first operand, and is no larger than that unless it is corrected.
  bool subtracts = solinas && terms.size() == 2 && terms.back().factor < 0;
  BigInt modulus = wide ? span() << rBits() : span(), sum;
  StringRef name = solinas ? (wide ? "m R" : "m") : (wide ? "p R" : "p");
  for (const modarith::Term &term : terms.drop_front(subtracts)) {
    if (llvm::Error error = requireUnder(term.bound[Above], modulus, name, "a value"))
      return error;
    sum += term.factor < 0 ? modulus : term.bound[Above] * term.factor;
  }
  if (subtracts)
    return upTo(std::max(terms.front().bound[Above], modulus - 1));
  return wide || solinas ? upTo(std::min(sum, modulus - 1)) : reduced();
}

// In additions of words. Full words pay for twice the carries, and for a product that goes through memory.
// The further additions of a sparse modulus hide behind its products. The figures fit timings on Zen 4.
modarith::DelayPrices FullSystem::delayPrices() const {
  if (radix == 32) // Without a spare bit, a sum of products costs about as much as a reduction.
    return {/*reduction=*/p.length() < 32 ? 10 : 0, /*sum=*/2, /*split=*/0, /*multiples=*/false};
  constexpr int64_t kPerProduct = 4, kPerCall = 12;
  // A longer sum is a great deal of code.
  constexpr unsigned kMaxWideWords = 32;
  limb::ReductionWork work =
      solinas ? folding(2 * rBits()).work() : limb::workOfReduction(p.digits(radix, n));
  return {n > kMaxWideWords ? 0 : kPerProduct * work.products + 3 * int64_t{n}, /*sum=*/2 * int64_t{n},
          /*split=*/4 * int64_t{n} + kPerCall, /*multiples=*/false};
}

bool FullSystem::isRecoverable(Type type, const Bound &bound) const {
  return solinas || bound[Above] < (isa<WideType>(type) ? p << rBits() : p * 2);
}

Value FullSystem::shrink(OpBuilder &builder, Value value, const Bound & /*bound*/) const {
  return builder.create<FoldOp>(value.getLoc(), value.getType(), value);
}

std::optional<Bound> FullSystem::lazyMultiple(Type type, const Bound &bound, int64_t factor) const {
  if (isa<WideType>(type))
    return Representation::lazyMultiple(type, bound, factor);
  return llvm::expectedToOptional(plainSum(type, {{bound, factor}}));
}
