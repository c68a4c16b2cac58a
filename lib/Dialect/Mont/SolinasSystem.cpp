// The proofs: for each op, the bound of its result and the conditions under which SolinasToLimb.cpp computes
// it exactly. A carry and a reduction each follow one recipe, which is proved for all inputs up to a limit.
#include "SolinasSystem.h"
#include "LazyProducts.h"
#include "Mont.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::requireBelow;
using modarith::violation;

static int64_t termsOf(ArrayRef<int64_t> digits) {
  return llvm::count_if(digits, [](int64_t digit) { return digit != 0; });
}

/// Whether c is small, or a few powers of two. Each of its digits costs a row of operations.
static bool isSparse(const PrimeForm &form) {
  constexpr int64_t kMaxTerms = 5, kMaxProducts = 2;
  auto isShift = [](int64_t digit) { return digit == 0 || llvm::isPowerOf2_64(std::abs(digit)); };
  return termsOf(form.atTop) <= kMaxTerms &&
         llvm::all_of(ArrayRef(form.atTop).drop_front(kMaxProducts), isShift);
}

static llvm::Error requireWithin(const Bound &bound, const BigInt &limit, StringRef what) {
  BigInt most = largest(bound);
  if (most <= limit)
    return llvm::Error::success();
  auto shown = [exact = most.approximate() == limit.approximate()](const BigInt &value) {
    return exact ? value.str() : value.approximate();
  };
  return violation("{0} may reach {1}, but must stay within {2}", what, shown(most), shown(limit));
}

// A sum of three or more powers of two is nearly as long as p, so folding it down would take several rounds.
// Signed limbs are centred on zero, and may be 1/64 larger than a digit, which ends chains of carries early.
SolinasSystem::SolinasSystem(const Parameters &stated)
    : System(stated), form(p, radix, n),
      upward(form.isSigned() && form.atOne.front() == 0 && termsOf(form.atTop) >= 3) {
  BigInt centred = BigInt::power2(radix - 1) + BigInt::power2(radix - 7);
  reducedBound = form.isSigned() ? Bound{centred, centred} : Bound{maxLimb(), 0};
  limbLimit = BigInt::power2(form.isSigned() ? std::min(radix + 18, 2 * radix - 8) : 62);
}

llvm::Expected<std::shared_ptr<const System>> SolinasSystem::create(const Parameters &stated) {
  unsigned bits = stated.p.length();
  if (stated.radix * (stated.n - 1) >= bits)
    return violation("a {0}-bit prime leaves the last of {1} limbs empty", bits, stated.n);
  if (stated.n >= 2 && (BigInt::power2(bits) - stated.p).length() + stated.radix <= bits) {
    auto system = std::make_shared<SolinasSystem>(stated);
    if (isSparse(system->form) && system->findCarrying() && system->findReducing() && system->canDecode())
      return system;
  }
  return violation("p has no form that suits limbs of {0} bits", stated.radix);
}

SmallVector<Interval> SolinasSystem::limbRanges(const Bound &bound) const {
  SmallVector<Interval> ranges(n, {-bound[Below].low(), bound[Above].low()});
  ranges.back() = {-(bound[Below] >> topShift).low(), (bound[Above] >> topShift).low()};
  return ranges;
}

SmallVector<Interval> SolinasSystem::columnRanges(const BigInt &term) const {
  SmallVector<Interval> ranges(2 * n - form.isSigned());
  __int128 whole = term.low();
  for (unsigned i = 0; i < n; ++i) {
    for (unsigned j = 0; j < n; ++j) {
      __int128 most = (whole >> (topShift * ((i == n - 1) + (j == n - 1)))) + 1;
      for (Interval &range : MutableArrayRef(ranges).slice(i + j, form.isSigned() ? 1 : 2))
        range = {range.low - most, range.high + most};
    }
  }
  return ranges;
}

BigInt SolinasSystem::columnLimit(int64_t column, const BigInt &term) const {
  // The products of limbs i and j with i + j = k. Each is smaller for each last limb in it.
  auto products = [&, last = int64_t{n} - 1](int64_t k) -> BigInt {
    if (k < last)
      return term * (k + 1);
    if (k < 2 * last)
      return term * (2 * last - 1 - k) + (term >> topShift) * 2;
    return k == 2 * last ? term >> (2 * topShift) : 0;
  };
  return products(column) + (form.isSigned() ? 0 : products(column - 1));
}

// The two middle columns have the most terms that are whole.
llvm::Expected<Bound> SolinasSystem::checkedWide(Bound bound) const {
  BigInt term = largest(bound);
  if (llvm::Error error =
          requireBelow(std::max(columnLimit(n - 2, term), columnLimit(n - 1, term)), 63, "a column"))
    return error;
  return bound;
}

// A short last limb leaves room in the columns. It must still hold that of any integer below 2^k.
bool SolinasSystem::findCarrying() {
  unsigned spare = form.isSigned() ? radix - std::min(radix, form.topBits + 1) : 0;
  constexpr int64_t kLuck = 3; // A constant may happen to be zero.
  int64_t shortest = INT_MAX;
  unsigned bestShift = 0;
  for (topShift = 0; topShift <= spare; ++topShift) {
    auto found = carryRecipe(form, limbRanges({limbLimit, limbLimit}), limbRanges(reduced()));
    if (found && found->length() <= shortest + kLuck) {
      shortest = std::min(shortest, found->length());
      carrying = std::move(*found);
      bestShift = topShift;
    }
  }
  topShift = bestShift;
  return shortest < INT_MAX;
}

// A recipe that takes larger inputs may be longer, but spares carries elsewhere. `room` counts products of
// reduced elements, and a formula is taken to need a carry for each reduction if there is room for only 8.
bool SolinasSystem::findReducing() {
  constexpr double kMostRoom = 64, kLeastRoom = 2, kStride = 0.97, kUsualRoom = 8;
  std::optional<Bound> plain = llvm::expectedToOptional(product(reduced(), reduced()));
  if (!plain)
    return false;
  double term = std::exp2((*plain)[Above].log2()), best = HUGE_VAL;
  SmallVector<Folding> foldings{upward ? Folding::Upward : Folding::Carried};
  if (form.isSigned() && !upward)
    foldings.push_back(Folding::Whole);
  for (Folding folding : foldings) {
    double room = form.isSigned() ? std::min(kMostRoom, 0x1p63 / term / (n - 1)) : kMostRoom / 4;
    for (; room >= kLeastRoom; room *= kStride) {
      double risk = static_cast<double>(carrying.length()) * kUsualRoom / room;
      if (!reducing.steps.empty() && risk + 0.8 * static_cast<double>(reducing.length()) >= best)
        break;
      BigInt limit = static_cast<int64_t>(std::min(room * term, 0x1p62));
      SmallVector<Interval> columns = columnRanges(limit);
      if (!form.isSigned()) // `redc` counts these.
        std::fill_n(columns.begin(), n, Interval());
      auto found = reductionRecipe(form, folding, columns,
                                   form.isSigned() ? limbRanges(reduced()) : SmallVector<Interval>());
      auto isLoose = [&](Interval range) { return 2 * range.magnitude() <= limbLimit.low(); };
      if (found && llvm::all_of(found->ranges, isLoose) &&
          static_cast<double>(found->length()) + risk < best) {
        best = static_cast<double>(found->length()) + risk;
        reducing = std::move(*found);
        termLimit = limit;
      }
    }
  }
  return best < HUGE_VAL && isRecoverable({}, llvm::cantFail(redc(llvm::cantFail(square(reduced())))));
}

BigInt SolinasSystem::offset() const {
  BigInt below;
  for (auto [i, range] : llvm::enumerate(limbRanges(reduced())))
    below += BigInt(static_cast<int64_t>(-range.low)) << (radix * i);
  return (below + p - 1) / p;
}

// `to_integer` adds offset p, and then divides by R or folds the bits from 2^k up. Either must give less than
// 2p. The sum is below 3R, and so below p R. In the division a limb gains under 2^62, from at most five
// digits of c, each within 2^29, and one of 2^k, times digits below 2^30.
bool SolinasSystem::canDecode() const {
  BigInt excess = BigInt(3) << (radix - form.topBits), c = BigInt::power2(p.length()) - p;
  return upward ||
         (c * (excess + 1) < p && (excess * largest(absolute(limb::toBig(form.atTop)))).length() < 62);
}

SmallVector<int64_t> SolinasSystem::encode(const BigInt &value) const {
  if (!form.isSigned())
    return System::encode(value);
  BigInt half = p >> 1;
  return balancedDigits((value * factor() + half) % p - half, radix, n);
}

llvm::Expected<Bound> SolinasSystem::product(const Bound &a, const Bound &b) const {
  for (const Bound *operand : {&a, &b}) {
    if (!form.isSigned() && (*operand)[Below] != 0)
      return violation("a limb may be {0}, but the multiplier is unsigned",
                       (-(*operand)[Below]).approximate());
    // Karatsuba's method multiplies differences of limbs.
    unsigned bits = !form.isSigned() ? 52 : takesKaratsuba(radix, n) ? 30 : 31;
    if (llvm::Error error = requireBelow(largest(*operand), bits, "a limb of a factor"))
      return error;
  }
  if (!form.isSigned())
    return Bound{maxLimb(), 0};
  BigInt term = largest(a) * largest(b);
  return checkedWide({term, term});
}

llvm::Expected<Bound> SolinasSystem::square(const Bound &a) const {
  if (form.isSigned()) // One factor is doubled.
    if (llvm::Error error = requireBelow(largest(a), 30, "a limb of a square's operand"))
      return error;
  return product(a, a);
}

llvm::Expected<Bound> SolinasSystem::redc(const Bound &wide) const {
  if (llvm::Error error = requireWithin(wide, termLimit, "a term"))
    return error;
  if (form.isSigned())
    return reduced();
  Bound result(2);
  for (auto [i, added] : llvm::enumerate(reducing.ranges)) { // Low column i has 2i + 1 terms.
    auto terms = static_cast<int64_t>(2 * i + 1);
    result = modarith::join(result, {wide[Above] * terms + static_cast<int64_t>(added.high),
                                     wide[Below] * terms - static_cast<int64_t>(added.low)});
  }
  return result;
}

llvm::Expected<Bound> SolinasSystem::carry(const Bound &a, const BigInt &offset) const {
  if (offset != 0)
    return violation("the offset must be 0 where the form of p reduces, not {0}", offset.str());
  if (llvm::Error error = requireWithin(a, limbLimit, "a limb"))
    return error;
  return reduced();
}

// Each op that reads a limb's value has a lower limit of its own.
llvm::Expected<Bound> SolinasSystem::linear(Type type, ArrayRef<modarith::Term> terms) const {
  Bound sum(2);
  for (const modarith::Term &term : terms)
    for (unsigned entry : {Above, Below}) // A negative factor swaps above and below.
      sum[entry ^ (term.factor < 0)] += term.bound[entry] * std::abs(term.factor);
  if (isa_and_present<WideType>(type))
    return checkedWide(std::move(sum));
  if (llvm::Error error = requireBelow(largest(sum), 63, "a limb"))
    return error;
  return sum;
}

int64_t SolinasSystem::maxScale(Type) const { return (limbLimit / (reduced()[Above] * 2)).low(); }

bool SolinasSystem::hasLongProducts() const { return n > (form.isSigned() ? 20 : 7); }

bool SolinasSystem::isRecoverable(Type type, const Bound &bound) const {
  auto narrow = isa_and_present<WideType>(type) ? llvm::expectedToOptional(redc(bound)) : bound;
  return narrow && largest(*narrow) <= limbLimit;
}

Value SolinasSystem::shrink(OpBuilder &builder, Value value, const Bound &) const {
  return builder.create<CarryOp>(value.getLoc(), value.getType(), value, 0);
}

std::string SolinasSystem::describe(const Bound &bound) const {
  return llvm::formatv("limbs in [{0}, {1}]", (-bound[Below]).approximate(), bound[Above].approximate());
}

llvm::json::Object SolinasSystem::parameters() const {
  llvm::json::Array limbs;
  for (Interval range : limbRanges(reduced()))
    limbs.push_back({static_cast<int64_t>(range.low), static_cast<int64_t>(range.high)});
  return llvm::json::Object{{"set", System::parameters()["set"]},
                            {"limbs", std::move(limbs)},
                            {"top_shift", topShift},
                            {"splits_products", !form.isSigned()},
                            {"factor", factor().str()},
                            {"room", (termLimit / llvm::cantFail(square(reduced()))[Above]).low()}};
}
