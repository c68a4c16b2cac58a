// A value is one integer, or SBMM's two, each with a word for every channel. That word is the residue, or in
// a lazy system anything congruent to the residue times a scale. A lazy product has all its low words and
// then all its high ones. The residues tell an integer only within a range as long as their moduli's product.
#include "Lazy.h"
#include "Passes.h"
#include "RNS.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Interpreter/FormRanges.h"

namespace mlir::rns {

using pmns::Draws;
using pmns::Form;
using pmns::forms::Range;

namespace {
using Choose = function_ref<BigInt(const Range &)>;

bool tells(const Range &range, const BigInt &modulus) { return range.high - range.low < modulus; }

/// The integer of this residue that is nearest to the middle of the range.
BigInt centre(const BigInt &residue, const BigInt &modulus, const Range &range) {
  BigInt start = (range.low + range.high - modulus + 2) >> 1;
  return start + (residue - start) % modulus;
}

/// An integer of this residue near `target`, and in the range if there is one.
BigInt congruentNear(const BigInt &target, const BigInt &residue, const BigInt &modulus, const Range &range) {
  BigInt below = target - (target - residue) % modulus;
  return below < range.low ? range.nearest(below + modulus) : below;
}

class ResidueForms : public pmns::Forms {
public:
  ResidueForms(Type type, ArrayRef<Type> arrays, bool packed)
      : s(static_cast<const System &>(cast<modarith::EncodedType>(type).getRepresentation())),
        lazy(Lazy::of(type)), half(dyn_cast<HalfType>(type)), wide(isa<WideType>(type)),
        twoWords(lazy && wide), count(s.isSingle() ? 2 : 1),
        length(cast<ShapedType>(arrays.front()).getNumElements()) {
    size_t start = 0;
    for (unsigned k : {0, 1}) {
      const Base &base = k ? s.second : s.first;
      if (half && half.getBase() != k + 1)
        continue;
      for (auto [i, m] : llvm::enumerate(base.moduli)) {
        BigInt scale = lazy ? lazy->scales[k][i] : 1;
        channels.push_back({start + i, m, wide ? scale * scale % m : scale, {}});
      }
      start += packed ? llvm::alignTo(base.size(), limb::kPackedWords) : base.size();
      product = product * base.product;
    }
    for (Channel &channel : channels) {
      BigInt others = product / channel.modulus;
      channel.weight = others * *invertModulo(others * channel.scale, channel.modulus);
    }
    BigInt inverse = *invertModulo(s.first.product, s.modulus());
    weights = s.isSingle() ? BigVector{s.first.product, 1} : BigVector{wide ? inverse * inverse : inverse};
  }

  llvm::Expected<double> share(const Form &words, const Bound &bound) const override {
    if (llvm::Error error = requireResidues(words))
      return error;
    pmns::forms::Share share;
    for (unsigned part = 0; lazy && part <= twoWords; ++part)
      if (Range range = rangeOfWords(bound, part); tells(range, span))
        for (const Channel &channel : channels)
          share.add((!twoWords ? "word "
                     : part    ? "high word "
                               : "low word ") +
                        Twine(channel.index),
                    wordOf(words, channel, part, &bound), range);
    for (unsigned k = 0; k < count; ++k)
      if (std::optional<BigInt> value = integerOf(words, k, &bound))
        share.add(!s.isSingle() ? "the integer" : k ? "R" : "K", *value, rangeOf(bound, k));
    return share.result();
  }

  llvm::Expected<std::optional<BigVector>> element(const Form &words, const Bound *bound) const override {
    if (llvm::Error error = requireResidues(words))
      return error;
    // A quotient stands for no element, nor does what an inexact extension gives.
    if (half && (!bound || bound->back() != 0 || (half.getBase() == 1 && bound->front() + 1 >= product)))
      return std::nullopt;
    BigInt sum;
    for (unsigned k = 0; k < count; ++k) {
      std::optional<BigInt> value = integerOf(words, k, bound);
      if (!value)
        return std::nullopt;
      sum += *value * weights[k];
    }
    return BigVector{sum % s.modulus()};
  }

  Form encode(const BigVector &coefficients) const override {
    return build(s.reduced(), s.encode(coefficients.front()),
                 [](const Range &range) { return range.nearest(0); });
  }

  // The residues of -1 are the largest that there are.
  SmallVector<Form> corners(const Bound &bound) const override {
    Range one = rangeOf(bound, 0), other = rangeOf(bound, count - 1);
    const BigVector integers[] = {{one.high, other.high},
                                  {one.low, other.low},
                                  {one.high, other.low},
                                  {one.nearest(-1), other.nearest(-1)},
                                  {0, 0}};
    SmallVector<Form> found;
    for (const BigVector &each : integers)
      for (BigInt Range::*end : {&Range::high, &Range::low})
        if (Form form = build(bound, each, [&](const Range &range) { return (lazy ? range.*end : 0); });
            !llvm::is_contained(found, form))
          found.push_back(std::move(form));
    return found;
  }

  Form draw(const Bound &bound, Draws &draws) const override {
    BigVector integers;
    for (unsigned k = 0; k < count; ++k)
      integers.push_back(drawInteger(bound, rangeOf(bound, k), draws));
    return build(bound, integers, [&](const Range &range) { return draws.extreme(range.low, range.high); });
  }

private:
  struct Channel {
    /// Among the words of its integer.
    size_t index;
    BigInt modulus, scale;
    /// In the Chinese remainder formula.
    BigInt weight;
  };

  Range rangeOf(const Bound &bound, unsigned k) const {
    return s.isSingle() ? Range{-bound[k], bound[k]} : Range{-bound[1], bound[0]};
  }
  /// Of a lazy system's words, or of its high ones.
  static Range rangeOfWords(const Bound &bound, unsigned part) {
    return {-bound[3 + 2 * part], bound[2 + 2 * part]};
  }
  /// A bound may allow more than a word can tell.
  Range heldWords(const Bound &bound, unsigned part) const {
    Range range = rangeOfWords(bound, part), held{-(span >> 1), (span >> 1) - 1};
    return tells(range, span) ? range : Range{held.nearest(range.low), held.nearest(range.high)};
  }

  /// Words wrap, so a lazy one is signed as its bound says.
  BigInt wordOf(const Form &words, const Channel &channel, unsigned part, const Bound *bound) const {
    const BigInt &word = words[part * length + channel.index];
    return bound ? centre(word, span, rangeOfWords(*bound, part)) : word;
  }
  BigInt residueOf(const Form &words, const Channel &channel, unsigned k) const {
    const BigInt &word = words[k * length / count + channel.index];
    return word < 0 ? word + span : word;
  }

  llvm::Error requireResidues(const Form &words) const {
    for (unsigned k = 0; k < count && !lazy; ++k)
      for (const Channel &channel : channels)
        if (BigInt residue = residueOf(words, channel, k); residue >= channel.modulus)
          return modarith::violation("word {0} is {1}, but must be below its modulus, {2}",
                                     k * length / count + channel.index, residue.str(),
                                     channel.modulus.str());
    return llvm::Error::success();
  }

  /// With no bound, it is the one nearest to zero.
  std::optional<BigInt> integerOf(const Form &words, unsigned k, const Bound *bound) const {
    Range range = bound ? rangeOf(*bound, k) : Range();
    if (!tells(range, product))
      return std::nullopt;
    for (unsigned part = 0; lazy && bound && part <= twoWords; ++part)
      if (!tells(rangeOfWords(*bound, part), span))
        return std::nullopt;
    BigInt sum;
    for (const Channel &channel : channels) {
      BigInt word = lazy ? wordOf(words, channel, 0, bound) : residueOf(words, channel, k);
      if (twoWords)
        word += wordOf(words, channel, 1, bound) << Lazy::kFactorBits;
      sum += word * channel.weight;
    }
    return centre(sum, product, range);
  }

  /// An integer whose digits in the Chinese remainder formula are extreme, which an extension errs most on.
  static BigInt drawByDigits(const Base &base, Draws &draws) {
    uint64_t kind = draws.below(3);
    BigInt sum;
    for (const BigInt &m : base.moduli)
      sum += base.product / m * (kind == 0 ? m - 1 : kind == 1 ? BigInt(0) : draws.extreme(0, m - 1));
    return sum;
  }

  /// The range has room to choose the words of only some channels.
  BigInt drawByWords(const Bound &bound, const Range &range, const BigInt &target, Draws &draws) const {
    BigInt residue, modulus = 1;
    for (size_t i = 0, first = draws.below(channels.size()); i < channels.size(); ++i) {
      const Channel &channel = channels[(first + i) % channels.size()];
      const BigInt &m = channel.modulus;
      if (tells(range, modulus * m))
        break;
      Range words = lazy ? heldWords(bound, 0) : Range{0, m - 1};
      BigInt step = (draws.extreme(words.low, words.high) - residue * channel.scale) % m;
      residue += step * *invertModulo(modulus * channel.scale, m) % m * modulus;
      modulus = modulus * m;
    }
    return congruentNear(target, residue, modulus, range);
  }

  BigInt drawInteger(const Bound &bound, const Range &range, Draws &draws) const {
    const Base &base = half && half.getBase() == 2 ? s.second : s.first;
    BigInt target = draws.extreme(range.low, range.high);
    switch (draws.below(5)) {
    case 0:
      return drawByWords(bound, range, target, draws);
    case 1: // In a product, it is Montgomery's quotient that is extended.
      return congruentNear(target, drawByDigits(base, draws) * (wide && !s.isSingle() ? -s.modulus() : 1),
                           base.product, range);
    case 2: // Zero's other forms; or for a pair, where a remainder turns from positive to negative.
      if (!s.isSingle())
        return range.drawNearMultiple(s.modulus(), draws);
      return congruentNear(target, draws.extreme(base.product >> 1, base.centredLimit()), base.product,
                           range);
    default:
      return target;
    }
  }

  /// The form of these integers. `choose` settles what they leave open, which includes the padding.
  Form build(const Bound &bound, const BigVector &integers, Choose choose) const {
    Form words;
    while (words.size() < (twoWords ? 2 : 1) * length)
      words.push_back(choose({-(span >> 1), (span >> 1) - 1}));
    for (unsigned k = 0; k < count; ++k) {
      for (const Channel &channel : channels) {
        BigInt residue = integers[k] * channel.scale % channel.modulus;
        if (!lazy)
          words[k * length / count + channel.index] = residue;
        else if (!placeLazily(words, bound, channel, residue, choose))
          return Form(words.size());
      }
    }
    for (BigInt &word : words)
      word = BigInt(word.truncated(64));
    return words;
  }

  /// False if the bound's words are too short to have every residue.
  bool placeLazily(Form &words, const Bound &bound, const Channel &channel, BigInt residue,
                   Choose choose) const {
    const BigInt &m = channel.modulus;
    // One word of a product is free, and the other makes up the residue.
    unsigned fitted = twoWords && tells(heldWords(bound, 0), m - 1);
    if (twoWords) {
      BigInt &free = words[!fitted * length + channel.index];
      free = choose(heldWords(bound, !fitted));
      residue = fitted ? (residue - free) * *invertModulo(BigInt::power2(Lazy::kFactorBits), m)
                       : residue - (free << Lazy::kFactorBits);
    }
    Range range = heldWords(bound, fitted);
    words[fitted * length + channel.index] = congruentNear(choose(range), residue, m, range);
    return !tells(range, m - 1);
  }

  const System &s;
  const Lazy *const lazy;
  const HalfType half;
  const bool wide, twoWords;
  /// How many integers a value has, and how many words an array.
  const size_t count, length;
  const BigInt span = BigInt::power2(64);
  std::vector<Channel> channels;
  /// Of the channels' moduli.
  BigInt product = 1;
  /// What one unit of each integer stands for.
  BigVector weights;
};
} // namespace
} // namespace mlir::rns

std::unique_ptr<mlir::pmns::Forms> mlir::pmns::makeRNSForms(Type type, ArrayRef<Type> arrays, bool packed) {
  return std::make_unique<rns::ResidueForms>(type, arrays, packed);
}
