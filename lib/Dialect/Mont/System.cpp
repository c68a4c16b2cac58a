// The proofs: for each op, the bound of its result and the conditions under
// which ToLimb.cpp computes it exactly.
#include "Mont.h"
#include "pmns/Dialect/Limb/Limb.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::requireBelow;
using modarith::violation;

namespace {
enum Entry : uint8_t { Above, Below, LimbAbove, LimbBelow };
} // namespace

/// `fold` takes values up to this multiple of p.
constexpr int64_t kMaxMultiple = 512;

/// Checks that each limb fits a signed word, with the carry that the limb below may send it.
static llvm::Expected<Bound> checked(Bound bound, unsigned radix) {
  BigInt limb = std::max(bound[LimbAbove], bound[LimbBelow]);
  if (llvm::Error error = requireBelow(limb + BigInt::power2(63 - radix), 63, "a limb"))
    return error;
  return bound;
}

llvm::Expected<std::shared_ptr<const System>> System::create(const BigInt &p, const BigInt &radix,
                                                             const BigInt &limbs) {
  if (p < 3 || p.low() % 2 == 0)
    return violation("p must be an odd prime, not {0}", p.str());
  if (radix != 64 && radix != 52 && (radix < 24 || radix > 30))
    return violation("the radix must be 64, 52, or from 24 to 30, not {0}", radix.str());
  // Lazy limbs need R > 4p, or a product of two values below 2p would not be below 2p.
  int64_t least = llvm::divideCeilSigned(p.length() + (radix == 64 ? 0 : 2), radix.low());
  if (limbs < least || limbs > least + 1)
    return violation("a {0}-bit prime takes {1} or {2} limbs of {3} bits, not {4}", p.length(), least,
                     least + 1, radix.str(), limbs.str());
  auto system = std::make_shared<System>();
  System &s = *system;
  s.p = p;
  s.radix = radix.low();
  s.n = limbs.low();
  s.reducedBound = {(s.isFull() ? p : p * 2) - 1, 0, s.maxLimb(), 0};
  s.printed = llvm::formatv("<p = {0}, radix = {1}, limbs = {2}>", p.str(), s.radix, s.n);
  if (!s.isFull()) {
    auto bound = s.product(s.reduced(), s.reduced());
    bound = bound ? s.redc(*bound) : bound.takeError();
    bound = bound ? s.fold(*bound) : bound.takeError();
    if (!bound)
      return violation("a product overflows: {0}", llvm::toString(bound.takeError()));
  }
  return system;
}

bool System::isCarried(const Bound &bound) const {
  return bound[Below] == 0 && bound[LimbBelow] == 0 && bound[LimbAbove] <= maxLimb();
}

llvm::Error System::requireUnder(const BigInt &above, const BigInt &limit, StringRef name) const {
  if (above < limit)
    return llvm::Error::success();
  return violation("a value may reach {0}, but must stay below {1} = {2}", above.approximate(), name,
                   limit.approximate());
}

// Between two rows, the sum is below one operand plus p. It has a word more only if 2p needs one.
llvm::Expected<Bound> System::mul(const Bound &a, const Bound &b) const {
  if (BigInt larger = std::max(a[Above], b[Above]); larger >= p)
    if (llvm::Error error = requireUnder(larger, BigInt::power2(rBits()) - p, "R - p"))
      return error;
  return redc(upTo(a[Above] * b[Above]));
}

llvm::Expected<Bound> System::plainSum(Type type, ArrayRef<modarith::Term> terms) const {
  BigInt sum;
  for (const modarith::Term &term : terms)
    sum += term.bound[Above] * term.factor;
  if (llvm::Error error = requireBelow(sum, rBits() * (isa<WideType>(type) ? 2 : 1), "the sum"))
    return error;
  return upTo(sum);
}

llvm::Expected<Bound> System::product(const Bound &a, const Bound &b) const {
  if (isFull())
    return upTo(a[Above] * b[Above]);
  for (const Bound *operand : {&a, &b}) {
    if ((*operand)[LimbBelow] != 0)
      return violation("a limb may be {0}, but the multiplier is unsigned",
                       (-(*operand)[LimbBelow]).approximate());
    if (llvm::Error error = requireBelow((*operand)[LimbAbove], radix == 52 ? 52 : 32, "a limb of a factor"))
      return error;
  }
  // A limb receives n whole products, or n low and n high halves.
  BigInt column = (radix == 52 ? maxLimb() * 2 : a[LimbAbove] * b[LimbAbove]) * n;
  return checked({a[Above] * b[Above], 0, column, 0}, radix);
}

SmallVector<int64_t> System::sparseModulus() const {
  SmallVector<int64_t> plain = p.digits(radix, n), balanced = plain;
  for (unsigned i = 0; i + 1 < n; ++i) {
    if (balanced[i] >> (radix - 1)) {
      balanced[i] -= int64_t{1} << radix;
      ++balanced[i + 1]; // The last digit has room, since R > 4p.
    }
  }
  return llvm::count(balanced, 0) >= llvm::count(plain, 0) + 2 ? balanced : plain;
}

llvm::Expected<Bound> System::redc(const Bound &wide) const {
  if (isFull()) { // The quotient is below 2p, and p is subtracted once if need be.
    if (llvm::Error error = requireUnder(wide[Above], p << rBits(), "p R"))
      return error;
    return reduced();
  }
  BigInt r = BigInt::power2(rBits()), above = wide[LimbAbove], below = wide[LimbBelow];
  // A limb receives each digit of p at most once, times a digit of q: whole, or as a low and a high half.
  for (int64_t digit : sparseModulus())
    if (digit)
      (digit > 0 ? above : below) += maxLimb() * (radix == 52 ? 2 : std::abs(digit));
  if (auto sums = checked({0, 0, above, below}, radix); !sums)
    return sums;
  // The lowest limb of the result takes the carry of the last round.
  auto withCarry = [&](const BigInt &limb) { return limb + (limb * 2).shiftUp(radix); };
  return checked(
      {(wide[Above] + (r - 1) * p) >> rBits(), wide[Below] >> rBits(), withCarry(above), withCarry(below)},
      radix);
}

llvm::Expected<Bound> System::carry(const Bound &a, const BigInt &offset) const {
  if (a[Below] > offset * p)
    return violation("the value may be as low as {0}, which an offset of {1} p leaves negative",
                     (-a[Below]).approximate(), offset.str());
  BigInt above = a[Above] + offset * p;
  if (llvm::Error error = requireBelow(above, rBits(), "the value"))
    return error;
  // The offset is added as carried limbs.
  if (auto sums = checked({0, 0, a[LimbAbove] + maxLimb(), a[LimbBelow]}, radix); !sums)
    return sums;
  return Bound{above, 0, maxLimb(), 0};
}

// The estimate is off by under 6 units of 2^position <= p / 2^11 (0 if position = 0): under 1 for
// each of at most 4 limbs shifted right, and under 2 for all those shifted out. It is below 2^22,
// so truncating the multiplier costs under 2^-6. Hence v/p - q is within 1/32 of [1/2, 3/2).
llvm::Expected<Bound> System::fold(const Bound &a) const {
  if (isFull()) {
    if (llvm::Error error = requireUnder(a[Above], p * 2, "2p"))
      return error;
    return reduced();
  }
  BigInt multiple = std::max(a[Above], a[Below]) / p;
  if (multiple >= kMaxMultiple)
    return violation("the value may reach {0} p, but must stay below {1} p", multiple.approximate(),
                     kMaxMultiple);
  BigInt change = (multiple + 3) * maxLimb();
  Bound result{(p * 49) >> 5, 0, a[LimbAbove] + change, a[LimbBelow] + change};
  if (auto next = carry(result, 0); !next)
    return next;
  return result;
}

Bound System::constant(const BigInt &value) const {
  return isFull() ? reduced() : Bound{(value << rBits()) % p, 0, maxLimb(), 0};
}

llvm::Expected<Bound> System::linear(Type type, ArrayRef<modarith::Term> terms) const {
  if (isFull()) { // These work modulo p, or for wide values, modulo p R.
    bool wide = isa<WideType>(type);
    BigInt modulus = wide ? p << rBits() : p, sum;
    for (const modarith::Term &term : terms) {
      if (llvm::Error error = requireUnder(term.bound[Above], modulus, wide ? "p R" : "p"))
        return error;
      sum += term.factor < 0 ? modulus : term.bound[Above] * term.factor;
    }
    return wide ? upTo(std::min(sum, modulus - 1)) : reduced();
  }
  Bound sum(4);
  for (const modarith::Term &term : terms)
    for (unsigned entry = 0; entry < 4; ++entry) // A negative factor swaps above and below.
      sum[entry ^ (term.factor < 0)] += term.bound[entry] * std::abs(term.factor);
  return checked(std::move(sum), radix);
}

int64_t System::maxScale(Type type) const {
  return isFull() ? 16 : Representation::maxScale(type); // Full words scale by doubling and adding.
}

bool System::hasLongProducts() const { return isFull() || n >= (radix == 52 ? 8 : 12); }

// In additions of words. Full words pay for twice the carries, and for a product that goes through memory.
// The further additions of a sparse modulus hide behind its products. The figures fit timings on Zen 4.
modarith::DelayPrices System::delayPrices() const {
  if (!isFull())
    return {};
  constexpr int64_t kPerProduct = 4, kPerCall = 12;
  // A longer sum is a great deal of code.
  constexpr unsigned kMaxWideWords = 32;
  limb::ReductionWork work = limb::workOfReduction(p.digits(radix, n));
  return {n > kMaxWideWords ? 0 : kPerProduct * work.products + 3 * int64_t{n}, /*sum=*/2 * int64_t{n},
          /*split=*/4 * int64_t{n} + kPerCall, /*multiples=*/false};
}

bool System::isRecoverable(Type type, const Bound &bound) const {
  if (isFull())
    return bound[Above] < (isa<WideType>(type) ? p << rBits() : p * 2);
  auto narrow = isa<WideType>(type) ? llvm::expectedToOptional(redc(bound)) : bound;
  if (!narrow)
    return false;
  // A carry may first move the whole range above zero.
  Bound &b = *narrow;
  if (b[Below] > 0)
    b[Above] += b[Below] + p;
  return llvm::expectedToOptional(fold(b)).has_value();
}

double System::need(const Bound &bound) const {
  return (bound[Above] + bound[Below]).log2() + (isCarried(bound) ? 0 : 64); // Carries are cheap.
}

Value System::shrink(OpBuilder &builder, Value value, const Bound &bound) const {
  BigInt offset = -(-bound[Below] / p);
  if (!isCarried(bound) && llvm::expectedToOptional(carry(bound, offset)))
    return builder.create<CarryOp>(value.getLoc(), value.getType(), value, offset.low());
  // A fold needs no carry before it.
  auto carried = value.getDefiningOp<CarryOp>();
  bool skip = carried && carried->hasAttr(modarith::kInsertedAttr) && value.use_empty();
  return builder.create<FoldOp>(value.getLoc(), value.getType(), skip ? carried.getInput() : value);
}

std::optional<Bound> System::lazyMultiple(Type type, const Bound &bound, int64_t factor) const {
  if (!isFull() || isa<WideType>(type))
    return Representation::lazyMultiple(type, bound, factor);
  return llvm::expectedToOptional(plainSum(type, {{bound, factor}}));
}

// An element is held back by its value, and a lazy product by its limbs.
BigInt System::extent(Type type, const Bound &bound) const {
  if (isa<WideType>(type) && !isFull())
    return std::max(bound[LimbAbove], bound[LimbBelow]);
  return std::max(bound[Above], bound[Below]);
}

Value System::buildReduction(OpBuilder &builder, Value wide) const {
  return builder.create<RedcOp>(wide.getLoc(),
                                builder.getType<LimbsType>(cast<WideType>(wide.getType()).getSystem()), wide);
}

std::string System::describe(const Bound &bound) const {
  auto multiple = [&](const BigInt &value) {
    double ratio = std::exp2(value.log2() - p.log2());
    return ratio < 1e6 ? llvm::formatv("{0:f2} p", ratio).str() : value.approximate();
  };
  return llvm::formatv("value in [{0}, {1}], limbs in [{2}, {3}]",
                       bound[Below] == 0 ? "0" : "-" + multiple(bound[Below]), multiple(bound[Above]),
                       (-bound[LimbBelow]).approximate(), bound[LimbAbove].approximate());
}

llvm::json::Object System::parameters() const {
  return llvm::json::Object{{"bound", reduced()[Above].str()}};
}
