// A word is congruent to its coefficient. A wide value has all its low words and then all its high ones, and
// a coefficient is congruent to low + high 2^w.
#include "PAFF.h"
#include "Passes.h"
#include "pmns/Interpreter/FormRanges.h"

namespace mlir::paff {

using pmns::Draws;
using pmns::Form;
using pmns::forms::Range;

namespace {
class CoefficientForms : public pmns::Forms {
public:
  explicit CoefficientForms(Type type)
      : system(static_cast<const System &>(cast<modarith::EncodedType>(type).getRepresentation())),
        m(system.degree()), w(system.word.w), wide(isa<WideType>(type)) {}

  llvm::Expected<double> share(const Form &words, const Bound &bound) const override {
    pmns::forms::Share share;
    for (unsigned j = 0; j < m; ++j)
      share.add("coefficient " + Twine(j), valueOf(words, j), {-bound[kBelow], bound[kAbove]});
    if (wide) {
      Range low = rangeOfLowWords(bound);
      for (unsigned j = 0; j < m; ++j)
        share.add("the low word of coefficient " + Twine(j), words[j], low);
    }
    return share.result();
  }

  llvm::Expected<std::optional<BigVector>> element(const Form &words, const Bound *) const override {
    BigVector coefficients;
    for (unsigned j = 0; j < m; ++j)
      coefficients.push_back(valueOf(words, j) % system.modulus());
    return coefficients;
  }

  Form encode(const BigVector &coefficients) const override { return coefficients; }

  SmallVector<Form> corners(const Bound &bound) const override {
    const BigInt &p = system.modulus();
    Range range = rangeOfValues(bound);
    BigInt zero = range.high / p * p, minusOne = range.nearest(p - 1);
    const std::pair<BigInt, BigInt> pairs[] = {
        {range.high, range.high}, {range.low, range.low}, {range.high, range.low},
        {range.low, range.high},  {zero, zero},           {minusOne, minusOne}};
    SmallVector<Form> forms;
    for (const auto &pair : pairs) {
      for (BigInt Range::*end : {&Range::high, &Range::low}) {
        Form form = build(
            bound, [&](unsigned j) { return j % 2 ? pair.second : pair.first; },
            [&](const Range &excess) { return excess.*end; });
        if (!llvm::is_contained(forms, form))
          forms.push_back(std::move(form));
      }
    }
    return forms;
  }

  Form draw(const Bound &bound, Draws &draws) const override {
    Range range = rangeOfValues(bound);
    uint64_t kind = draws.below(4);
    auto value = [&](unsigned) {
      if (kind == 0) // A sum of products is largest if all its terms are large.
        return range.nearest(range.high - static_cast<int64_t>(draws.below(4)));
      if (kind == 1 || draws.below(2))
        return draws.extreme(range.low, range.high);
      // Corrections turn at multiples of p, and the steps of Algorithm 4 at those of p 2^w.
      return range.drawNearMultiple(system.modulus() << (wide && kind == 3 ? w : 0), draws);
    };
    return build(bound, value, [&](const Range &excess) { return draws.extreme(excess.low, excess.high); });
  }

private:
  BigInt valueOf(const Form &words, unsigned j) const {
    return wide ? words[j] + (words[m + j] << w) : words[j];
  }
  BigInt largestWord() const { return BigInt::power2(system.word.container() - 1) - 1; }

  /// A low word has only the signs that its coefficient may have.
  Range rangeOfLowWords(const Bound &bound) const {
    BigInt most = std::min(bound[kLowWords] << w, largestWord());
    return {bound[kBelow] > 0 ? -most : 0, bound[kAbove] > 0 ? most : 0};
  }

  /// A stated bound may allow more than the words can hold.
  Range rangeOfValues(const Bound &bound) const {
    BigInt most =
        wide ? (largestWord() - std::min(bound[kLowWords], largestWord() >> w) - 1) << w : largestWord();
    return {-std::min(bound[kBelow], most), std::min(bound[kAbove], most)};
  }

  /// The form of these values. `choose` says how many times a low word holds 2^w, in place of the high one.
  Form build(const Bound &bound, function_ref<BigInt(unsigned)> valueAt,
             function_ref<BigInt(const Range &)> choose) const {
    Form words(wide ? 2 * m : m);
    for (unsigned j = 0; j < m; ++j) {
      BigInt value = valueAt(j);
      if (!wide) {
        words[j] = value;
        continue;
      }
      BigInt high = value >> w, low = value - (high << w);
      Range allowed = rangeOfLowWords(bound);
      Range excess = Range{allowed.low - low, allowed.high - low}.over(BigInt::power2(w));
      if (excess.low > excess.high) { // The bound allows no low word, so the value moves towards zero.
        words[m + j] = high + (high < 0);
        continue;
      }
      BigInt moved = choose(excess);
      words[j] = low + (moved << w);
      words[m + j] = high - moved;
    }
    return words;
  }

  const System &system;
  const unsigned m, w;
  const bool wide;
};
} // namespace
} // namespace mlir::paff

std::unique_ptr<mlir::pmns::Forms> mlir::pmns::makePAFFForms(Type type, ArrayRef<Type>, bool) {
  return std::make_unique<paff::CoefficientForms>(type);
}
