// The proofs: for each op, the bound of its result and the conditions under
// which LazyToLimb.cpp computes it exactly.
#include "LazySystem.h"
#include "LazyProducts.h"
#include "Mont.h"
#include "pmns/Dialect/ModArith/Inequalities.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::requireBelow;
using modarith::violation;

/// `fold` takes values up to this multiple of p.
constexpr int64_t kMaxMultiple = 512;

/// Checks that each limb fits a signed word, with the carry that the limb below may send it.
static llvm::Expected<Bound> checked(Bound bound, unsigned radix) {
  BigInt limb = std::max(bound[LimbAbove], bound[LimbBelow]);
  if (llvm::Error error = requireBelow(limb + BigInt::power2(63 - radix), 63, "a limb"))
    return error;
  return bound;
}

LazySystem::LazySystem(const Parameters &stated) : System(stated) {
  reducedBound = {p * 2 - 1, 0, maxLimb(), 0};
}

llvm::Expected<std::shared_ptr<const System>> LazySystem::create(const Parameters &stated) {
  auto system = std::make_shared<LazySystem>(stated);
  auto bound = system->product(system->reduced(), system->reduced());
  bound = bound ? system->redc(*bound) : bound.takeError();
  bound = bound ? system->fold(*bound) : bound.takeError();
  if (!bound)
    return violation("a product overflows: {0}", llvm::toString(bound.takeError()));
  return system;
}

bool LazySystem::isCarried(const Bound &bound) const {
  return bound[Below] == 0 && bound[LimbBelow] == 0 && bound[LimbAbove] <= maxLimb();
}

// A square doubles one factor, if n > 1 and the radix is below 52. That fits the multiplier, for with a limb
// of 2^31 the bound of a column would be 2^63.
llvm::Expected<Bound> LazySystem::product(const Bound &a, const Bound &b) const {
  for (const Bound *operand : {&a, &b}) {
    if ((*operand)[LimbBelow] != 0)
      return violation("a limb may be {0}, but the multiplier is unsigned",
                       (-(*operand)[LimbBelow]).approximate());
    // Karatsuba's method multiplies differences of limbs, which are signed.
    unsigned bits = radix == 52 ? 52 : takesKaratsuba(radix, n) ? 31 : 32;
    if (llvm::Error error = requireBelow((*operand)[LimbAbove], bits, "a limb of a factor"))
      return error;
  }
  // A limb receives n whole products, or n low and n high halves.
  BigInt column = (radix == 52 ? maxLimb() * 2 : a[LimbAbove] * b[LimbAbove]) * n;
  return checked({a[Above] * b[Above], 0, column, 0}, radix);
}

SmallVector<int64_t> LazySystem::sparseModulus() const {
  SmallVector<int64_t> plain = p.digits(radix, n), balanced = plain;
  for (unsigned i = 0; i + 1 < n; ++i) {
    if (balanced[i] >> (radix - 1)) {
      balanced[i] -= int64_t{1} << radix;
      ++balanced[i + 1]; // The last digit has room, since R > 4p.
    }
  }
  return llvm::count(balanced, 0) >= llvm::count(plain, 0) + 2 ? balanced : plain;
}

llvm::Expected<Bound> LazySystem::redc(const Bound &wide) const {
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

llvm::Expected<Bound> LazySystem::carry(const Bound &a, const BigInt &offset) const {
  if (llvm::Error error = modarith::requireLifted(a[Below], offset, p, "p", "the value"))
    return error;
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
llvm::Expected<Bound> LazySystem::fold(const Bound &a) const {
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

Bound LazySystem::constant(const BigInt &value) const {
  return Bound{(value << rBits()) % p, 0, maxLimb(), 0};
}

llvm::Expected<Bound> LazySystem::linear(Type type, ArrayRef<modarith::Term> terms) const {
  Bound sum(4);
  for (const modarith::Term &term : terms)
    for (unsigned entry = 0; entry < 4; ++entry) // A negative factor swaps above and below.
      sum[entry ^ (term.factor < 0)] += term.bound[entry] * std::abs(term.factor);
  return checked(std::move(sum), radix);
}

bool LazySystem::isRecoverable(Type type, const Bound &bound) const {
  auto narrow = isa<WideType>(type) ? llvm::expectedToOptional(redc(bound)) : bound;
  if (!narrow)
    return false;
  // A carry may first move the whole range above zero.
  Bound &b = *narrow;
  if (b[Below] > 0)
    b[Above] += b[Below] + p;
  return llvm::expectedToOptional(fold(b)).has_value();
}

double LazySystem::need(const Bound &bound) const {
  return (bound[Above] + bound[Below]).log2() + (isCarried(bound) ? 0 : 64); // Carries are cheap.
}

Value LazySystem::shrink(OpBuilder &builder, Value value, const Bound &bound) const {
  BigInt offset = -(-bound[Below] / p);
  if (!isCarried(bound) && llvm::expectedToOptional(carry(bound, offset)))
    return builder.create<CarryOp>(value.getLoc(), value.getType(), value, offset.low());
  // A fold needs no carry before it.
  auto carried = value.getDefiningOp<CarryOp>();
  bool skip = carried && carried->hasAttr(modarith::kInsertedAttr) && value.use_empty();
  return builder.create<FoldOp>(value.getLoc(), value.getType(), skip ? carried.getInput() : value);
}
