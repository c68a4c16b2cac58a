// A coefficient is one word, or a wide one is two, with all first words before all second ones. In split
// doubles it is first 2^splitBits + second. For phi = 2^52 it is congruent to the first modulo phi, and the
// second is an estimate of it.
#include "PMNS.h"
#include "Passes.h"
#include "pmns/Interpreter/FormRanges.h"

namespace mlir::pmns {

using forms::Range;

namespace {
/// A double has this many bits after its first.
constexpr unsigned kFractionBits = 52;

/// The next double from `value`, upwards or downwards.
BigInt roundToDouble(const BigInt &value, bool up) {
  unsigned dropped = std::max(value.length(), kFractionBits + 1) - (kFractionBits + 1);
  return (up ? value.shiftUp(dropped) : value >> dropped) << dropped;
}

/// What an element is multiplied by, in a polynomial of this type.
BigInt factorOf(Type type, const System &s) {
  const BigInt &p = s.modulus(), phi = BigInt::power2(s.phiBits());
  BigInt unit = s.wrapping && s.wrapping->up ? modarith::powerModulo(s.gamma, s.n, p)
                                             : phi * *invertModulo(s.e.back(), p);
  return unit * (isa<LongType>(type) ? unit : isa<WideType>(type) ? phi : 1) % p;
}

class PolynomialForms : public Forms {
public:
  PolynomialForms(Type type, ArrayRef<Type> arrays)
      : s(static_cast<const System &>(cast<modarith::EncodedType>(type).getRepresentation())),
        size(cast<ShapedType>(arrays.front()).getNumElements()), wide(isa<WideType, LongType>(type)),
        split(wide && s.splitBits), estimated(wide && s.arithmetic == Arithmetic::Ifma) {
    BigInt weight = *invertModulo(factorOf(type, s), s.modulus());
    for (; weights.size() < size; weight = weight * s.gamma % s.modulus())
      weights.push_back(weight);
  }

  llvm::Expected<double> share(const Form &words, const Bound &bound) const override {
    forms::Share share;
    auto within = [&](const char *what, size_t j, const BigInt &value, const BigInt &limit) {
      share.add(what + Twine(j), value, {-limit, limit});
    };
    for (size_t j = 0; j < size; ++j) {
      if (estimated && !tells(bound, j)) {
        within("the estimate of coefficient ", j, words[size + j], bound[j] + errorOf(bound, j));
        continue;
      }
      BigInt value = coefficient(words, j);
      within("coefficient ", j, value, bound[j]);
      if (split)
        within("the low part of coefficient ", j, words[size + j], bound.back() << s.splitBits);
      if (estimated)
        within("the error in the estimate of coefficient ", j, words[size + j] - value, errorOf(bound, j));
    }
    return share.result();
  }

  llvm::Expected<std::optional<BigVector>> element(const Form &words, const Bound *bound) const override {
    BigInt sum;
    for (size_t j = 0; j < size; ++j) {
      if (estimated && bound && !tells(*bound, j))
        return std::nullopt;
      sum += coefficient(words, j) * weights[j];
    }
    return BigVector{sum % s.modulus()};
  }

  Form encode(const BigVector &coefficients) const override { return s.encode(coefficients.front()); }

  SmallVector<Form> corners(const Bound &bound) const override {
    constexpr std::pair<int, int> kSigns[] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}, {0, 0}};
    SmallVector<Form> found;
    for (auto [even, odd] : kSigns) {
      BigVector values;
      for (size_t j = 0; j < size; ++j)
        values.push_back(rangeOf(bound, j).high * (j % 2 ? odd : even));
      for (BigInt Range::*end : {&Range::high, &Range::low})
        if (Form form = build(bound, values, [&](const Range &range) { return range.*end; });
            !llvm::is_contained(found, form))
          found.push_back(std::move(form));
    }
    return found;
  }

  Form draw(const Bound &bound, Draws &draws) const override {
    enum Kind : uint8_t { Vertex, Extreme, Lattice, Quotient, Carries, Count };
    uint64_t kind = draws.below(Count);
    BigVector values;
    for (size_t j = 0; j < size; ++j) {
      Range range = rangeOf(bound, j);
      if (kind == Carries && s.splitBits) // A carry turns at half of its unit.
        values.push_back(
            range.drawNearMultiple(BigInt::power2((split ? s.splitBits : digitBits()) - 1), draws));
      else if (kind == Extreme || kind == Carries)
        values.push_back(draws.extreme(range.low, range.high));
      else // A sum of products is largest at a vertex.
        values.push_back(draws.below(2) ? range.low : range.high);
    }
    if (size == s.n && kind == Quotient && wide && s.phiBits())
      chooseQuotient(values, draws);
    else if (size == s.n && (kind == Lattice || kind == Quotient))
      values = nearLattice(values, /*tie=*/kind == Quotient || draws.below(2), draws);
    return build(bound, values, [&](const Range &range) { return draws.extreme(range.low, range.high); });
  }

private:
  BigInt coefficient(const Form &words, size_t j) const {
    if (split)
      return (words[j] << s.splitBits) + words[size + j];
    return estimated ? words[j] + ((words[size + j] - words[j]).shiftNearest(s.phiBits()) << s.phiBits())
                     : words[j];
  }

  /// After k roundings by less than e each, it is within (1 + e)^k - 1 <= k e (1 + k e) of the bound.
  static BigInt errorOf(const Bound &bound, size_t j) {
    return (bound[j] * bound.back() * (BigInt::power2(kFractionBits) + bound.back())) >> 2 * kFractionBits;
  }
  /// Whether an estimate is close enough to tell its coefficient from the others of that residue.
  bool tells(const Bound &bound, size_t j) const { return errorOf(bound, j).length() < s.phiBits(); }

  unsigned digitBits() const { return s.wrapping || s.table ? s.radix() : s.splitBits; }
  BigInt lowUnits(const Bound &bound) const { return std::min<BigInt>(bound.back(), s.lowCapacity()); }

  /// A stated bound may allow more than the words can hold.
  Range rangeOf(const Bound &bound, size_t j) const {
    constexpr unsigned kEstimatedBits = 127;
    unsigned bits = estimated         ? kEstimatedBits
                    : s.usesDoubles() ? kFractionBits + 1
                                      : (wide ? 2 : 1) * s.phiBits() - 1;
    BigInt room = split ? (BigInt::power2(bits) - lowUnits(bound)) << s.splitBits : BigInt::power2(bits);
    BigInt most = std::min(bound[j], room - 1);
    return {-most, most};
  }

  /// Moves each coefficient towards zero by less than phi, so that Montgomery's Q has extreme entries.
  void chooseQuotient(BigVector &values, Draws &draws) const {
    BigInt phi = BigInt::power2(s.phiBits()), half = phi >> 1;
    BigVector q;
    while (q.size() < size)
      q.push_back(draws.below(4) ? draws.below(2) ? -half : half - 1 : draws.extreme(-half, half - 1));
    for (auto [value, product] : llvm::zip(values, multiply(q, s.g)))
      value = value < 0 ? value + (-product - value) % phi : value - (value + product) % phi;
  }

  /// A form of zero some way towards `vertex`, or the furthest from it that a rounding against G may leave.
  BigVector nearLattice(const BigVector &vertex, bool tie, Draws &draws) const {
    auto eighths = static_cast<int64_t>(draws.below(8));
    BigVector twice = multiply(vertex, s.rounding.inverse);
    for (BigInt &entry : twice) {
      entry = (entry * eighths).shiftNearest(s.rounding.inputShift + s.rounding.outputShift + 3) * 2;
      entry += !tie ? 0 : draws.below(2) ? 1 : -1;
    }
    BigVector values = multiply(twice, s.g);
    for (BigInt &value : values)
      value = (value + (tie ? static_cast<int64_t>(draws.below(2)) : 0)) >> 1;
    return values;
  }

  /// The form of these values, or of the nearest that the bound allows. `choose` settles what they leave
  /// open.
  Form build(const Bound &bound, const BigVector &values, function_ref<BigInt(const Range &)> choose) const {
    Form words(split || estimated ? 2 * size : size);
    for (size_t j = 0; j < size; ++j) {
      BigInt value = rangeOf(bound, j).nearest(values[j]);
      if (split) {
        BigInt most = lowUnits(bound) << s.splitBits, unit = BigInt::power2(s.splitBits);
        if (most == 0)
          value = (value < 0 ? value.shiftUp(s.splitBits) : value >> s.splitBits) << s.splitBits;
        words[j] = -choose(Range{-value - most, most - value}.over(unit));
        words[size + j] = value - words[j] * unit;
      } else if (estimated) {
        BigInt error = std::min(errorOf(bound, j), rangeOf(bound, j).high), miss = choose({-error, error});
        BigInt estimate = roundToDouble(value + miss, /*up=*/miss < 0);
        if ((estimate - value).abs() > error)
          value = estimate = roundToDouble(value, /*up=*/value < 0);
        // The bits above phi mean nothing.
        BigInt phi = BigInt::power2(s.phiBits()), spare = BigInt::power2(63 - s.phiBits());
        words[j] = value % phi + choose({-spare, spare - 1}) * phi;
        words[size + j] = estimate;
      } else {
        words[j] = value;
      }
    }
    return words;
  }

  const System &s;
  const size_t size;
  const bool wide, split, estimated;
  /// What one unit of each coefficient stands for.
  BigVector weights;
};
} // namespace

std::unique_ptr<Forms> makePMNSForms(Type type, ArrayRef<Type> arrays, bool) {
  return std::make_unique<PolynomialForms>(type, arrays);
}

} // namespace mlir::pmns
