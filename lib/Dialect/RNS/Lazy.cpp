// The constants of a lazy system, and the proofs that LazyToLimb.cpp is exact.
//
// Words wrap modulo 2^64, and a channel needs only congruences. So a sum has no condition: a word must be in
// range only where it is multiplied or shifted, and X only where its digits' overflow is estimated.
#include "Lazy.h"
#include "RNS.h"

using namespace mlir;
using namespace mlir::rns;
using modarith::violation;

namespace {
enum Entry : uint8_t { Above, Below, WordAbove, WordBelow, HighAbove, HighBelow };
} // namespace

constexpr size_t kElementEntries = 4, kWideEntries = 6;
constexpr unsigned kMinWidth = 40, kMaxWidth = 50;
constexpr int64_t kMaxChannels = 16;
/// A reduction takes low words within 2^62 of zero, and high ones within 2^60. So do `lift` and then `trim`.
constexpr unsigned kLowBits = 62, kHighBits = 60;

const Lazy *Lazy::of(Type type) {
  if (!isa<ValueType, WideType>(type))
    return nullptr;
  const auto &system = static_cast<const System &>(cast<modarith::EncodedType>(type).getRepresentation());
  return system.isLazy() ? static_cast<const Lazy *>(&system) : nullptr;
}

// A product's words carry the square of the scale, and then lose 2^52. What remains must be the factor that
// makes a digit: -1 / (p M1 / m) in base 1, and 1 / (M1 M2 / m) in base 2.
llvm::Error Lazy::deriveScales() {
  for (unsigned k : {0, 1}) {
    for (const BigInt &m : base(k).moduli) {
      BigInt square =
          (*invertModulo((k ? first.product : -p) * (base(k).product / m) % m, m) << kFactorBits) % m;
      BigInt root = modarith::powerModulo(square, (m + 1) >> 2, m);
      if (root * root % m != square)
        return violation(
            "the modulus 2^{0} - {1} has no scale: it must be a prime that is 3 modulo 4, and {2} "
            "over it must be a square",
            first.width, (BigInt::power2(first.width) - m).str(), k ? "M1 M2" : "-p M1");
      scales[k].push_back(root);
    }
  }
  return llvm::Error::success();
}

llvm::Error Lazy::derive() {
  int64_t n = first.size(), centre = n / 2;
  if (first.width < kMinWidth || first.width > kMaxWidth)
    return violation("a lazy system's width must be from {0} to {1}, not {2}", kMinWidth, kMaxWidth,
                     first.width);
  if (second.size() != n || n > kMaxChannels)
    return violation("a lazy system has two bases of one size, up to {0}, not of {1} and {2}", kMaxChannels,
                     n, second.size());
  if (llvm::Error error = deriveScales())
    return error;
  largestModulus = std::max(largest(first.moduli), largest(second.moduli));
  leastModulus = std::min(*llvm::min_element(first.moduli), *llvm::min_element(second.moduli));

  // An extension adds under 17 * 2^52 to a half. So high + (low >> 52) is within 2^60 + 2^57 of zero, and
  // Montgomery's step takes off less than m. A bias of about 2^61 leaves that in [0, 2^62).
  BigInt multiple = BigInt::power2(kHighBits + 1 - first.width);
  extensions.fill(BigMatrix(n));
  for (int64_t j = 0; j < n; ++j) {
    const BigInt &m1 = first.moduli[j], &m2 = second.moduli[j];
    BigInt weight = second.product / m2, stored = scales[0][j] << kFactorBits;
    biases[0].push_back(multiple * m1);
    biases[1].push_back(multiple * m2 + -p * centre * *invertModulo(weight, m2) % m2);
    overflow.push_back(-second.product * stored % m1);
    rescaling.push_back(scales[1][j] * weight % m2);
    for (int64_t i = 0; i < n; ++i) {
      extensions[0][i].push_back(first.product / first.moduli[i] * p * scales[1][j] * scales[1][j] % m2);
      extensions[1][i].push_back(second.product / second.moduli[i] * stored % m1);
    }
  }

  // t is the sum of the digits times M1 / m, with nothing taken off.
  quotientAbove = largestDigit() * n * p / leastModulus + 1 - p * centre;
  quotientBelow = p * centre;

  // Step 3 gives high + (low >> 52) + m, less something in [0, m). The low word is under n + 1 times 2^52.
  BigInt words;
  for (int64_t j = 0; j < n; ++j) {
    BigInt sum = largestOverflow() * overflow[j];
    for (const BigVector &row : extensions[1])
      sum += largestDigit() * row[j];
    words = std::max(words, (sum >> kFactorBits) + first.moduli[j]);
  }
  trimsResult = (words * 4).length() > kFactorBits;
  // Shoup's quotient of d g by m falls short by less than 1 + d / 2^52.
  BigInt rescaled = largestModulus + (largestModulus * largestDigit()).shiftUp(kFactorBits);
  reducedBound = {p * (n + 1), p * (n + 1), largest({trimsResult ? 0 : words, rescaled, largestDigit()}), 0};
  if ((reducedBound[Above] << 2) > second.product)
    return violation("M2 must be at least {0} p, but is only {1}", 4 * (n + 1), second.product.approximate());
  return llvm::Error::success();
}

// 2^width is c in each channel. With width >= 40 and c < 2^16, the bits above it times c stay below 2^39.
BigInt Lazy::trimmed(const BigInt &limit) const {
  BigInt span = BigInt::power2(first.width);
  return span - 1 + (limit >> first.width) * (span - leastModulus);
}

BigInt Lazy::largestOverflow() const { return (largestDigit() * first.size()).shiftNearest(first.width); }

BigVector Lazy::encode(const BigInt &value) const {
  BigInt integer = value * first.product % p;
  return {integer * 2 > p ? integer - p : integer};
}

size_t Lazy::boundSize(Type type) const { return isa<WideType>(type) ? kWideEntries : kElementEntries; }

Bound Lazy::constant(const BigInt &value) const {
  BigInt integer = encode(value).front();
  return {std::max<BigInt>(integer, 0), std::max<BigInt>(-integer, 0), integer == 0 ? 0 : largestModulus - 1,
          0};
}

llvm::Expected<Bound> Lazy::linear(Type type, ArrayRef<modarith::Term> terms) const {
  Bound sum(boundSize(type));
  for (const modarith::Term &term : terms)
    for (size_t entry = 0; entry < sum.size(); ++entry) // A negative factor swaps the entries of each pair.
      sum[entry ^ (term.factor < 0)] += term.bound[entry] * BigInt(term.factor).abs();
  return sum;
}

BigInt Lazy::liftFor(const Bound &a) const { return -(-a[WordBelow] / leastModulus); }

Bound Lazy::lift(const Bound &a, int64_t multiple) const {
  return {a[Above], a[Below], a[WordAbove] + largestModulus * multiple,
          std::max<BigInt>(a[WordBelow] - leastModulus * multiple, 0)};
}

static llvm::Error requireUnsigned(const Bound &a, unsigned bits, StringRef what) {
  if (a[WordBelow] > 0)
    return violation("{0} may reach -{1}, but must not be negative", what, a[WordBelow].approximate());
  return modarith::requireBelow(a[WordAbove], bits, what);
}

llvm::Expected<Bound> Lazy::trim(const Bound &a) const {
  if (llvm::Error error = requireUnsigned(a, 63, "a word"))
    return error;
  return Bound{a[Above], a[Below], trimmed(a[WordAbove]), 0};
}

llvm::Error Lazy::requireFactor(const Bound &a) const {
  return requireUnsigned(a, kFactorBits, "a factor's word");
}

Bound Lazy::multiply(const Bound &a, const Bound &b) const {
  return {std::max(a[Above] * b[Above], a[Below] * b[Below]),
          std::max(a[Above] * b[Below], a[Below] * b[Above]),
          BigInt::power2(kFactorBits) - 1,
          0,
          (a[WordAbove] * b[WordAbove]) >> kFactorBits,
          0};
}

// The digits over their moduli sum to k + w / M2, for an integer k. The estimate divides by 2^width instead,
// which loses under 2 n c / 2^width < 2^-19. So it rounds to k if w is within M2 / 4 of zero.
llvm::Expected<Bound> Lazy::reduce(const Bound &wide) const {
  if (llvm::Error error =
          modarith::requireBelow(std::max(wide[WordAbove], wide[WordBelow]), kLowBits, "a low word"))
    return error;
  if (llvm::Error error =
          modarith::requireBelow(std::max(wide[HighAbove], wide[HighBelow]), kHighBits, "a high word"))
    return error;
  Bound w{wide[Above] / first.product + 1 + quotientAbove, wide[Below] / first.product + 1 + quotientBelow,
          reduced()[WordAbove], 0};
  if (BigInt most = std::max(w[Above], w[Below]); (most << 2) > second.product)
    return violation("the quotient by M1 may reach {0}, but the second extension is exact only up to {1}",
                     most.approximate(), (second.product >> 2).approximate());
  return w;
}

// It claims no less than the reduced bound, which leaves `rns-expand` room to merge it with a reduction.
llvm::Expected<Bound> Lazy::tighten(const Bound &a) const {
  if (llvm::Error error = requireFactor(a))
    return error;
  llvm::Expected<Bound> bound = reduce(multiply(a, constant(1)));
  return bound ? llvm::Expected<Bound>(modarith::join(*bound, reduced())) : bound.takeError();
}

Bound Lazy::fromInteger() const {
  BigInt count = digitCount(), digit = BigInt::power2(std::min(digitBits(), p.length()));
  BigInt integer = count * digit * (p >> 1);
  return {integer, integer, count << kFactorBits, 0, (count * digit * largestModulus) >> kFactorBits, 0};
}

bool Lazy::isRecoverable(Type type, const Bound &bound) const {
  std::optional<Bound> element = isa<WideType>(type) ? llvm::expectedToOptional(reduce(bound)) : bound;
  if (!element || std::max((*element)[WordAbove], (*element)[WordBelow]).length() > kHighBits)
    return false;
  Bound trimmedElement{(*element)[Above], (*element)[Below], reduced()[WordAbove], 0};
  if (modarith::isWithin(trimmedElement, reduced()))
    return true;
  std::optional<Bound> last = llvm::expectedToOptional(tighten(trimmedElement));
  return last && modarith::isWithin(*last, reduced());
}

// Words that no product takes come first, for they are cheap to mend.
double Lazy::need(const Bound &bound) const {
  if (llvm::errorToBool(requireFactor(bound)))
    return second.product.length() * 2 + std::max(bound[WordAbove], bound[WordBelow]).log2();
  return (std::max(bound[Above], bound[Below]) + 1).log2();
}

Value Lazy::shrink(OpBuilder &builder, Value value, const Bound &bound) const {
  if (bound[WordBelow] > 0)
    return builder.create<LiftOp>(value.getLoc(), value.getType(), value, liftFor(bound).low());
  if (bound[WordAbove] > reduced()[WordAbove])
    return builder.create<TrimOp>(value.getLoc(), value.getType(), value);
  return builder.create<RefreshOp>(value.getLoc(), value.getType(), value);
}

Value Lazy::buildReduction(OpBuilder &builder, Value wide) const {
  auto type = builder.getType<ValueType>(cast<WideType>(wide.getType()).getSystem());
  return builder.create<ReduceOp>(wide.getLoc(), type, wide);
}

BigInt Lazy::extent(Type, const Bound &bound) const { return std::max(bound[Above], bound[Below]); }

std::string Lazy::describe(const Bound &bound) const {
  auto range = [&](Entry above, const BigInt &unit, StringRef name) {
    return llvm::formatv("[-{0}, {1}]", multipleOf(bound[above + 1], unit, name),
                         multipleOf(bound[above], unit, name))
        .str();
  };
  bool wide = bound.size() == kWideEntries;
  return llvm::formatv("value in {0}, {1} in {2}", range(Above, p, "p"), wide ? "high words" : "words",
                       range(wide ? HighAbove : WordAbove, largestModulus, "m"));
}

llvm::json::Object Lazy::parameters() const {
  return llvm::json::Object{{"set", System::parameters()["set"]},
                            {"bounds", llvm::json::Array{reduced()[Above].str(), reduced()[Below].str(),
                                                         reduced()[WordAbove].str()}}};
}
