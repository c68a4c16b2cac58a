// ToLimb.cpp builds the code whose exactness these bounds prove.
#include "PAFF.h"
#include "pmns/Dialect/ModArith/Inequalities.h"

using namespace mlir;
using namespace mlir::paff;
using modarith::requireBelow;
using modarith::requireLifted;
using modarith::requireUnder;
using modarith::violation;

namespace {
/// Algorithm 3 leaves a result below 4p.
constexpr unsigned kLazyMagnitude = 2;
/// The schoolbook product is unrolled.
constexpr int64_t kMaxSocle = 64;
/// Offsets are 64-bit attributes.
constexpr unsigned kOffsetBits = 60;
} // namespace

/// Of 2^magnitude p.
static std::string nameOfMultiple(unsigned magnitude) {
  return magnitude ? llvm::formatv("2^{0} p", magnitude).str() : "p";
}

static llvm::Error requireUnsigned(const Bound &bound) {
  if (bound[kBelow] == 0)
    return llvm::Error::success();
  return violation("a coefficient may be {0}, but the multiplier is unsigned",
                   (-bound[kBelow]).approximate());
}

// With u the length of p, x = x1 2^u + x0 and mu p = 2^(w + u) - e, the quotient is q = floor(x1 mu / 2^w).
// So q p > x1 2^u - x1 e / 2^w - p, and r < x0 + x1 e / 2^w + p. As x1 < 2^w and e < p, r < 4p.
BigInt Word::afterBarrett(const BigInt &value) const {
  unsigned u = p.length();
  BigInt e = BigInt::power2(w + u) % p;
  return BigInt::power2(u) - 2 + ((value >> u) * e).shiftUp(w) + p;
}

llvm::Expected<std::shared_ptr<const System>> System::create(const BigInt &p, const BigInt &degree,
                                                             const BigInt &nonresidue, const BigInt &word,
                                                             const BigInt &socle, bool reducesInSocle) {
  if (word != 32 && word != 52 && word != 64)
    return violation("the word must have 32, 52 or 64 bits, not {0}", word.str());
  // The 52-bit multiplier finds a remainder modulo 2^52, so 4p must fit.
  int64_t bits = word == 52 ? 50 : word.low();
  if (p < 3 || p.low() % 2 == 0 || p.length() > bits)
    return violation("a word of {0} bits needs an odd prime below 2^{1}, not {2}", word.str(), bits, p.str());
  if (degree != 1 || nonresidue != 0)
    if (llvm::Error error = modarith::requireExtension(p, degree, nonresidue))
      return error;
  if (socle < 1 || socle > std::min(degree, BigInt(kMaxSocle)))
    return violation("the socle must be from 1 to {0} and at most the degree, not {1}", kMaxSocle,
                     socle.str());

  auto system = std::make_shared<System>();
  system->p = p;
  system->extensionDegree = degree.low();
  system->extensionNonresidue = nonresidue;
  system->word = {p, static_cast<unsigned>(word.low())};
  system->reducesInSocle = reducesInSocle;
  system->schedule(socle.low());
  system->reducedBound = {system->word.largest(system->reducedMagnitude), 0};
  system->printed = llvm::formatv(
      "<p = {0}, degree = {1}, nonresidue = {2}, word = {3}, socle = {4}, reduce = {5}>", p.str(),
      degree.str(), nonresidue.str(), word.str(), socle.str(), reducesInSocle ? "socle" : "end");
  return system;
}

// Elements stay lazy if even then a product needs no step of Algorithm 4. Whatever is chosen here,
// no magnitude passes `room`, which is all that the product's exactness needs.
void System::schedule(int64_t socle) {
  unsigned depth = llvm::Log2_64_Ceil(llvm::divideCeil(degree(), socle)), room = word.room();
  unsigned twist = degree() == 1 ? 0 : (nonresidue() - 1).length();
  auto isFree = [&](unsigned vector, unsigned matrix) {
    BigInt sum = word.largest(vector + depth) * word.largest(matrix + depth) * socle;
    return matrix + depth <= room && word.incompleteSteps(reducesInSocle ? sum : sum << depth) == 0;
  };
  if (isFree(kLazyMagnitude, kLazyMagnitude)) {
    reducedMagnitude = operandMagnitude = kLazyMagnitude;
    smallTwist = isFree(kLazyMagnitude, kLazyMagnitude + twist);
    twist = smallTwist ? twist : 0;
    // Sums of up to four elements may go into a product, if that leaves room for a sum of products.
    while (operandMagnitude < kLazyMagnitude + 2 &&
           isFree(operandMagnitude + 2, operandMagnitude + 2 + twist))
      ++operandMagnitude;
  } else {
    smallTwist = twist <= std::min(room, 2U); // Each bit costs a step of Algorithm 4.
    twist = smallTwist ? twist : 0;
  }
  for (unsigned k = 0; k <= depth; ++k)
    levels.push_back({socle << (depth - k), std::min(operandMagnitude + k, room),
                      std::min(operandMagnitude + twist + k, room)});
}

void System::frobenius(unsigned power, SmallVectorImpl<int64_t> &sources, BigVector &factors) const {
  int64_t m = degree();
  // The order of b divides p - 1, so exponents of X matter modulo m (p - 1).
  BigInt exponent = modarith::powerModulo(p, power, (p - 1) * m);
  BigInt image = modarith::powerModulo(nonresidue(), exponent / m, p), factor = 1;
  int64_t step = (exponent % m).low(), position = 0;
  sources.resize(m);
  factors.resize(m);
  for (int64_t t = 0; t < m; ++t) {
    sources[position] = t;
    factors[position] = factor;
    factor = factor * image * (position + step >= m ? nonresidue() : BigInt(1)) % p;
    position = (position + step) % m;
  }
}

llvm::Error System::requireOperand(const Bound &bound, unsigned magnitude) const {
  if (llvm::Error error = requireUnsigned(bound))
    return error;
  return requireUnder(bound[kAbove], p << magnitude, nameOfMultiple(magnitude), "a coefficient");
}

// Each level of Karatsuba adds two non-negative results of the level below.
llvm::Expected<Bound> System::product(const Bound &a, const Bound &b) const {
  if (llvm::Error error = requireOperand(modarith::join(a, b), operandMagnitude))
    return error;
  Bound sum{socleSum(), 0, levels.back().size};
  return linear({}, {{sum, int64_t{1} << (levels.size() - 1)}});
}

llvm::Expected<Bound> System::mul(const Bound &a, const Bound &b) const {
  if (llvm::Error error = requireOperand(modarith::join(a, b), operandMagnitude))
    return error;
  llvm::Expected<Bound> socle = reduce({socleSum(), 0, levels.back().size});
  if (!socle)
    return socle;
  return linear({}, {{*socle, int64_t{1} << (levels.size() - 1)}});
}

llvm::Expected<Bound> System::baseProduct(const Bound &a, const Bound &b) const {
  if (llvm::Error error = requireOperand(modarith::join(a, b), operandMagnitude))
    return error;
  return Bound{a[kAbove] * b[kAbove], 0, 1};
}

// With c' = floor(c 2^w / p) and a < 2^w, floor(a c' / 2^w) is within 1 of floor(a c / p).
llvm::Expected<Bound> System::byConstants(const Bound &a) const {
  if (llvm::Error error = requireOperand(a, word.room()))
    return error;
  return Bound{word.largest(1), 0};
}

BigInt System::offset(const Bound &bound) const {
  BigInt unit = bound.size() > kLowWords ? p << word.w : p;
  return (bound[kBelow] + unit - 1) / unit;
}

unsigned System::incompleteSteps(const Bound &wide) const {
  return word.incompleteSteps(wide[kAbove] + (offset(wide) * p << word.w));
}

llvm::Expected<Bound> System::incompleteReduce(const Bound &wide, const BigInt &offset,
                                               unsigned steps) const {
  BigInt unit = p << word.w, top = wide[kAbove] + offset * unit;
  if (llvm::Error error = requireLifted(wide[kBelow], offset, unit, "p 2^" + Twine(word.w), "a coefficient"))
    return error;
  if (llvm::Error error = requireUnder(top, unit << steps, nameOfMultiple(steps) + " 2^" + Twine(word.w),
                                       "with the offset, a coefficient"))
    return error;
  if (llvm::Error error = requireBelow(word.largest(steps), word.container() - 1, "the high word"))
    return error;
  return Bound{std::min(top, unit - 1), 0, 1};
}

llvm::Expected<Bound> System::barrett(const Bound &wide) const {
  if (llvm::Error error = requireUnsigned(wide))
    return error;
  if (llvm::Error error = requireUnder(wide[kAbove], p << word.w, "p 2^" + Twine(word.w), "a coefficient"))
    return error;
  return Bound{word.afterBarrett(wide[kAbove]), 0};
}

llvm::Expected<Bound> System::reduce(const Bound &wide) const {
  if (llvm::Error error = requireBelow(offset(wide), 63, "the offset of paff.incomplete_reduce"))
    return error;
  llvm::Expected<Bound> narrowed = incompleteReduce(wide, offset(wide), incompleteSteps(wide));
  return narrowed ? barrett(*narrowed) : std::move(narrowed);
}

llvm::Expected<Bound> System::correct(const Bound &a, const BigInt &offset, unsigned high,
                                      unsigned low) const {
  BigInt top = a[kAbove] + offset * p;
  if (llvm::Error error = requireLifted(a[kBelow], offset, p, "p", "a coefficient"))
    return error;
  if (llvm::Error error =
          requireUnder(top, p << high, nameOfMultiple(high), "with the offset, a coefficient"))
    return error;
  if (llvm::Error error = requireBelow(word.largest(high), word.container() - 1, "a coefficient"))
    return error;
  return Bound{std::min(top, word.largest(low)), 0};
}

llvm::Expected<Bound> System::linear(Type, ArrayRef<modarith::Term> terms) const {
  Bound sum(terms.front().bound.size());
  for (const modarith::Term &term : terms)
    for (size_t k = 0; k < sum.size(); ++k)
      sum[k] += term.bound[term.factor < 0 && k != kLowWords ? 1 - k : k] * std::abs(term.factor);
  BigInt held = std::max(sum[kAbove], sum[kBelow]);
  if (sum.size() > kLowWords)
    held = std::max(sum[kLowWords] << word.w, held.shiftUp(word.w) + sum[kLowWords]);
  if (llvm::Error error = requireBelow(held, word.container() - 1, "a word"))
    return error;
  return sum;
}

// Past this, the corrections cost more than `paff.scale`.
int64_t System::maxScale(Type type) const { return std::min<int64_t>(8, Representation::maxScale(type)); }

bool System::isRecoverable(Type, const Bound &bound) const {
  BigInt span = bound[kAbove] + bound[kBelow];
  if (bound.size() > kLowWords)
    span = span.shiftUp(word.w);
  // The offset adds less than p, and rounding up to 2^k p less than a bit.
  return (span + p).length() < word.container() - 1 && word.magnitude(span) <= kOffsetBits;
}

double System::need(const Bound &bound) const {
  return (bound[kAbove] + bound[kBelow] + 1).log2() + (bound[kBelow] > 0 ? word.container() : 0);
}

Value System::shrink(OpBuilder &builder, Value value, const Bound &bound) const {
  BigInt added = offset(bound);
  unsigned high = std::max(word.magnitude(bound[kAbove] + added * p), reducedMagnitude);
  return builder.create<CorrectOp>(value.getLoc(), value.getType(), value, added.low(), high,
                                   reducedMagnitude);
}

size_t System::boundSize(Type type) const { return isa<WideType>(type) ? kLowWords + 1 : kLowWords; }

Value System::buildReduction(OpBuilder &builder, Value wide) const {
  return builder.create<ReduceOp>(
      wide.getLoc(), builder.getType<PolyType>(cast<WideType>(wide.getType()).getSystem()), wide);
}

std::string System::describe(const Bound &bound) const {
  return llvm::formatv("coefficients in [{0}, {1}]", (-bound[kBelow]).approximate(),
                       bound[kAbove].approximate());
}

llvm::json::Object System::parameters() const {
  size_t depth = levels.size() - 1;
  llvm::json::Object set{{"representation", "paff"},         {"degree", degree()},
                         {"nonresidue", nonresidue().str()}, {"word", word.w},
                         {"socle", levels.back().size},      {"reduce", reducesInSocle ? "socle" : "end"}};
  return llvm::json::Object{
      {"set", std::move(set)},
      {"karatsuba_levels", depth},
      {"reduced_below", (p << reducedMagnitude).str()},
      {"incomplete_steps", word.incompleteSteps(reducesInSocle ? socleSum() : socleSum() << depth)}};
}
