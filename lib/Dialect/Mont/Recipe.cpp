// The words stand for the sum of each times 2^weight, and every step keeps that sum modulo p, but for
// constants that are added. A correction, spread over the first n words, cancels those.
//
// Each word has a range, which every step updates. Sums may wrap, so a range is checked only where the word's
// value matters: at a right shift, at a multiplier, and at the end. A recipe exists only if all checks pass.
#include "Recipe.h"

namespace mlir::mont {

using limb::Step;

SmallVector<int64_t> balancedDigits(BigInt value, unsigned radix, unsigned count) {
  SmallVector<int64_t> digits;
  for (unsigned i = 0; i + 1 < count; ++i) {
    digits.push_back(llvm::SignExtend64(value.low(), radix));
    value = (value - digits.back()) >> radix;
  }
  digits.push_back(value.low());
  return digits;
}

PrimeForm::PrimeForm(const BigInt &p, unsigned radix, unsigned n)
    : p(p), radix(radix), n(n), topBits(p.length() - radix * (n - 1)) {
  BigInt c = BigInt::power2(p.length()) - p;
  atTop = balancedDigits(c, radix, n);
  atEnd = balancedDigits(c << (radix - topBits), radix, n);
  atOne = balancedDigits(p + 1, radix, n);
}

int64_t Recipe::length() const {
  int64_t total = 0;
  for (const Step &step : steps) {
    bool single = step.kind == Step::Add || (step.kind == Step::Shift && std::abs(step.amount) == 1);
    total += step.kind == Step::Carry || step.kind == Step::SignedCarry ? 3 : single ? 1 : 2;
  }
  return total;
}

namespace {

using Integer = __int128;
constexpr Integer power2(unsigned exponent) { return Integer{1} << exponent; }

/// Each round of folds shrinks what is left by the gap between c and p, so a form that needs more is no gain.
constexpr unsigned kMaxRounds = 3;

class Writer {
public:
  Writer(const PrimeForm &form, ArrayRef<Interval> inputs) : form(form), n(form.n), corrections(n, -1) {
    for (auto [position, range] : llvm::enumerate(inputs))
      words[wordAt(static_cast<int64_t>(position))].range = range;
  }

  void foldWhole() {
    for (int64_t position = end() - 1; position >= n; --position)
      fold(take(position), position - n, form.atEnd);
    carryAll(0, n - 1);
  }

  /// A low column is carried as soon as it is complete, so that few are in registers at once.
  void foldCarried(bool carryLow) {
    for (unsigned round = 0; !failed && hasHighWords(); ++round) {
      failed = round == kMaxRounds;
      for (int64_t position = n; position < end() && !failed; ++position) {
        if (places[position] < 0)
          continue;
        if (!fitsMultiplier(words[places[position]].range))
          carry(position);
        fold(take(position), position - n, form.atEnd);
        if (carryLow && round == 0 && position - n < n - 1)
          carry(position - n);
      }
    }
  }

  void foldUpward() {
    for (int64_t position = 0; position < n; ++position) {
      carry(position);
      fold(take(position), position, form.atOne);
    }
    base = n;
    carryAll(n, 2 * n - 1);
  }

  /// Carries that go downwards do not wait for each other, but leave each limb a little more.
  void shrink(ArrayRef<Interval> wanted, bool parallel) {
    auto isTooWide = [&](int64_t i) {
      settle(wordAt(base + i));
      Interval range = words[wordAt(base + i)].range;
      if (form.isSigned())
        return range.high - range.low > wanted[i].high - wanted[i].low;
      return (range.low < 0 && i < n - 1) || range.high + lift(range) > wanted[i].high;
    };
    for (unsigned round = 0; !failed; ++round) {
      if (isTooWide(n - 1) || holds(base + n))
        foldTop();
      for (int64_t i = 0; i < n - 1; ++i)
        if (int64_t limb = parallel && round == 0 ? n - 2 - i : i; isTooWide(limb))
          carry(base + limb);
      if (!isTooWide(n - 1) && llvm::none_of(llvm::seq(n - 1), isTooWide))
        break;
      failed |= round == kMaxRounds;
    }
    for (int64_t i = 0; i < n && !failed; ++i) {
      int64_t word = wordAt(base + i);
      Interval range = words[word].range;
      if (range.low < wanted[i].low || range.high > wanted[i].high)
        addConstant(word, form.isSigned() ? -((range.low + range.high) >> 1) : lift(range));
      failed = words[word].range.low < wanted[i].low || words[word].range.high > wanted[i].high;
    }
  }

  std::optional<Recipe> finish() {
    for (int64_t position = base + n; position < end(); ++position)
      failed |= holds(position);
    if (failed)
      return std::nullopt;
    Recipe recipe;
    for (int64_t i = 0; i < n; ++i) {
      settle(i);
      recipe.limbs.push_back(wordAt(base + i));
      recipe.ranges.push_back(words[recipe.limbs.back()].range);
    }
    BigInt total;
    for (const Word &word : words)
      if (word.added)
        total +=
            BigInt(APInt(128, {static_cast<uint64_t>(word.added), static_cast<uint64_t>(word.added >> 64)}))
            << word.weight;
    BigInt half = form.p >> 1;
    for (auto [step, digit] :
         llvm::zip(corrections, balancedDigits((half - total) % form.p - half, form.radix, n)))
      steps[step].amount = static_cast<int64_t>(Integer{steps[step].amount} + digit);
    llvm::erase_if(steps, [](const Step &step) { return step.amount == 0; });
    recipe.steps = std::move(steps);
    recipe.words = static_cast<int64_t>(words.size());
    return recipe;
  }

private:
  struct Word {
    int64_t weight;
    Interval range;
    /// The sum of its constants, without the correction.
    Integer added = 0;
    /// Whether it has been split. No step reads one of the first n words before that.
    bool read = false;
  };

  int64_t end() const { return static_cast<int64_t>(places.size()); }
  bool holds(int64_t position) const { return position < end() && places[position] >= 0; }

  int64_t newWord(int64_t weight) {
    words.push_back({weight, {}});
    return static_cast<int64_t>(words.size()) - 1;
  }

  /// The word of weight X^position.
  int64_t wordAt(int64_t position) {
    places.resize(std::max(end(), position + 1), -1);
    if (places[position] < 0)
      places[position] = newWord(position * form.radix);
    return places[position];
  }

  /// The same, for a fold. It leaves the sum.
  int64_t take(int64_t position) {
    int64_t word = wordAt(position);
    places[position] = -1;
    return word;
  }

  /// `foldTop` can take a small word at position n, if limbs are signed.
  bool hasHighWords() const {
    constexpr unsigned kSmall = 44;
    for (int64_t position = n; position < end(); ++position)
      if (holds(position) &&
          (position > n || !form.isSigned() ||
           words[places[n]].range.magnitude() > power2(kSmall + form.topBits - form.radix)))
        return true;
    return false;
  }

  /// For 52 bits, once it has been lifted.
  bool fitsMultiplier(Interval range) const {
    return form.isSigned() ? range.magnitude() < power2(31) : range.high + lift(range) < power2(52);
  }

  /// What makes a word non-negative. Unsigned limbs have room for a power of two, whose correction is sparse.
  Integer lift(Interval range) const {
    Integer amount = range.low < 0;
    while (amount < -range.low && !form.isSigned())
      amount *= 2;
    return std::max(amount, -range.low);
  }

  void widen(int64_t word, Integer a, Integer b) {
    Interval &range = words[word].range;
    range = {range.low + std::min(a, b), range.high + std::max(a, b)};
    if (range.magnitude() > power2(66)) { // It could never be read, and ranges must not overflow.
      failed = true;
      range = {};
    }
  }

  /// Before one of the first n words is read, it takes its digit of the correction, which is below p/2.
  void settle(int64_t word) {
    if (word >= n || corrections[word] >= 0)
      return;
    corrections[word] = static_cast<int64_t>(steps.size());
    steps.push_back({Step::Add, word, word, 0});
    Integer most = word < n - 1 ? power2(form.radix - 1) : power2(form.topBits - 1) + 1;
    widen(word, -most, most);
  }

  void addConstant(int64_t word, Integer amount) {
    widen(word, amount, amount);
    words[word].added += amount;
    // A word that has not been read since its correction takes both in one addition.
    if (word < n && !words[word].read && corrections[word] >= 0)
      steps[corrections[word]].amount = static_cast<int64_t>(steps[corrections[word]].amount + amount);
    else
      steps.push_back({Step::Add, word, word, static_cast<int64_t>(amount)});
  }

  void makeNonNegative(int64_t word) {
    settle(word);
    addConstant(word, lift(words[word].range));
  }

  /// Only AVX-512, where 52-bit multipliers are, is sure to have a signed shift.
  void split(int64_t to, int64_t from, unsigned bits, bool keepSign) {
    keepSign ? settle(from) : makeNonNegative(from);
    Interval range = std::exchange(words[from].range, {0, power2(bits) - 1});
    failed |= keepSign ? range.magnitude() >= power2(63) : range.high >= power2(64);
    words[from].read = true;
    steps.push_back({keepSign ? Step::SignedCarry : Step::Carry, to, from, bits});
    widen(to, range.low >> bits, range.high >> bits);
  }

  void carry(int64_t position) {
    int64_t from = wordAt(position);
    split(wordAt(position + 1), from, form.radix, !form.isSigned());
  }

  void carryAll(int64_t first, int64_t last) {
    for (int64_t position = first; position < last; ++position)
      carry(position);
  }

  void addShifted(int64_t to, int64_t from, int64_t power) {
    steps.push_back({Step::Shift, to, from, power});
    widen(to, words[from].range.low * power, words[from].range.high * power);
  }

  void addMultiple(int64_t position, int64_t from, int64_t digit) {
    Interval range = words[from].range;
    int64_t to = wordAt(position), size = std::abs(digit), sign = digit / size;
    bool hasRoom = form.isSigned() || size == 1 || range.magnitude() * size <= power2(58);
    if (llvm::isPowerOf2_64(size) && hasRoom) {
      addShifted(to, from, digit);
    } else if (!form.isSigned()) {
      failed |= range.low < 0 || range.high >= power2(52) || size >= power2(52);
      Integer product = range.high * size;
      steps.push_back({Step::Low52, to, from, digit});
      widen(to, 0, std::min(product, power2(52) - 1) * sign);
      if (product >= power2(52)) {
        steps.push_back({Step::High52, wordAt(position + 1), from, digit});
        widen(wordAt(position + 1), 0, (product >> 52) * sign);
      }
    } else if (fitsMultiplier(range) && llvm::isInt<32>(digit)) {
      steps.push_back({Step::Signed32, to, from, digit});
      widen(to, range.low * digit, range.high * digit);
    } else { // The non-adjacent form. The range is that of the whole multiple, for sums may wrap.
      for (int64_t rest = digit, power = 1; rest; rest /= 2, power *= 2) {
        if (int64_t bit = rest & 1 ? 2 - (rest & 3) : 0) {
          steps.push_back({Step::Shift, to, from, bit * power});
          rest -= bit;
        }
      }
      widen(to, range.low * digit, range.high * digit);
    }
  }

  /// Replaces a word with its multiple of `digits`, from `position` up.
  void fold(int64_t word, int64_t position, ArrayRef<int64_t> digits) {
    if (!form.isSigned())
      makeNonNegative(word);
    for (auto [i, digit] : llvm::enumerate(digits))
      if (digit)
        addMultiple(position + static_cast<int64_t>(i), word, digit);
  }

  /// Folds the bits from 2^k up.
  void foldTop() {
    int64_t top = wordAt(base + n - 1), excess = newWord(words[top].weight + form.topBits);
    split(excess, top, form.topBits, /*keepSign=*/false);
    if (holds(base + n))
      addShifted(excess, take(base + n), int64_t{1} << (form.radix - form.topBits));
    // A long excess goes in two parts if its multiples would not fit, or would take many shifts.
    constexpr int kMaxShifts = 4;
    Interval range = words[excess].range;
    bool awkward = llvm::any_of(form.atTop, [&](int64_t digit) {
      uint64_t size = std::abs(digit);
      return size > 1 && (!form.isSigned() || range.magnitude() * size > power2(62) ||
                          llvm::popcount((3 * size) ^ size) > kMaxShifts);
    });
    if (awkward && !fitsMultiplier(range)) {
      int64_t upper = newWord(words[excess].weight + form.radix);
      split(upper, excess, form.radix, /*keepSign=*/false);
      fold(upper, base + 1, form.atTop);
    }
    fold(excess, base, form.atTop);
  }

  const PrimeForm &form;
  const int64_t n;
  /// The position of the result's lowest limb.
  int64_t base = 0;
  SmallVector<Word> words;
  /// The word at each position, or -1.
  SmallVector<int64_t> places;
  /// For each of the first n words, the step that adds its digit of the correction, or -1.
  SmallVector<int64_t> corrections;
  SmallVector<Step, 0> steps;
  bool failed = false;
};
} // namespace

std::optional<Recipe> carryRecipe(const PrimeForm &form, ArrayRef<Interval> limbs,
                                  ArrayRef<Interval> wanted) {
  Writer writer(form, limbs);
  writer.shrink(wanted, /*parallel=*/form.isSigned());
  return writer.finish();
}

std::optional<Recipe> reductionRecipe(const PrimeForm &form, Folding folding, ArrayRef<Interval> columns,
                                      ArrayRef<Interval> wanted) {
  Writer writer(form, columns);
  switch (folding) {
  case Folding::Whole:
    writer.foldWhole();
    break;
  case Folding::Carried:
    writer.foldCarried(/*carryLow=*/!wanted.empty());
    break;
  case Folding::Upward:
    writer.foldUpward();
  }
  if (!wanted.empty())
    writer.shrink(wanted, /*parallel=*/false);
  return writer.finish();
}

} // namespace mlir::mont
