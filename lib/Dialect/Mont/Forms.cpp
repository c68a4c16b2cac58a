// The limbs stand for the sum of each times 2^(radix i). That integer is congruent to the element times the
// system's factor, or for a wide value, times its square.
#include "Mont.h"
#include "Passes.h"
#include "SolinasSystem.h"
#include "pmns/Interpreter/FormRanges.h"

namespace mlir::mont {

using pmns::Draws;
using pmns::Form;
using pmns::forms::Range;

namespace {
/// All the forms within a bound: the ends of each limb, and of their integer.
struct Region {
  Form lowest, highest;
  Range value;
};

class LimbForms : public pmns::Forms {
public:
  explicit LimbForms(Type type)
      : system(systemOf(type)), p(system.modulus()), wide(isa<WideType>(type)),
        size(system.n * (wide ? 2 : 1)),
        inverse(*invertModulo(system.factor() * (wide ? system.factor() : 1) % p, p)) {}

  llvm::Expected<double> share(const Form &words, const Bound &bound) const override {
    pmns::forms::Share share;
    if (!system.solinas || system.isFull())
      share.add("the value", valueOf(words), {system.isFull() ? 0 : -bound[Below], bound[Above]});
    for (unsigned i = 0; i < size && !system.isFull(); ++i)
      share.add("limb " + Twine(i), words[i], rangeOfLimb(i, bound));
    return share.result();
  }

  llvm::Expected<std::optional<BigVector>> element(const Form &words, const Bound *) const override {
    return BigVector{valueOf(words) % p * inverse % p};
  }

  Form encode(const BigVector &coefficients) const override {
    SmallVector<int64_t> limbs = system.encode(coefficients.front());
    return {limbs.begin(), limbs.end()};
  }

  SmallVector<Form> corners(const Bound &bound) const override {
    Region region = regionOf(bound);
    Form even = region.lowest, odd = region.highest;
    for (unsigned i = 0; i < size; i += 2)
      std::swap(even[i], odd[i]);
    SmallVector<Form> forms;
    auto add = [&](const Form &wanted, const Range &value) {
      if (Form form = fit(wanted, value, region); !llvm::is_contained(forms, form))
        forms.push_back(std::move(form));
    };
    auto addExactly = [&](const Form &wanted, const BigInt &value) {
      add(wanted, {region.value.nearest(value), region.value.nearest(value)});
    };
    for (const Form *wanted : {&region.highest, &region.lowest, &even, &odd})
      add(*wanted, region.value);
    addExactly(region.highest, region.value.high);
    addExactly(region.lowest, region.value.low);
    for (const BigInt &value : {BigInt(0), BigInt(1), p - 1, region.value.high / p * p})
      addExactly(Form(size), value);
    return forms;
  }

  Form draw(const Bound &bound, Draws &draws) const override {
    Region region = regionOf(bound);
    Form wanted = draws.below(2) ? drawRuns(draws) : drawEnds(region, draws);
    Range value = region.value;
    if (uint64_t kind = draws.below(8); kind == 0) {
      value.high = draws.uniform(value.low, value.high);
    } else if (kind == 1) {
      value.low = value.high = draws.extreme(value.low, value.high);
    } else if (kind <= 3) { // Conditional steps turn at multiples of p, or of p R.
      value.low = value.high = value.drawNearMultiple(wide && kind == 3 ? p << system.rBits() : p, draws);
    } else if (kind <= 5 && !wide && !system.isFull() &&
               !system.solinas) { // A fold's quotient turns about halfway.
      value.low = value.high =
          value.nearest(value.drawNearMultiple(p, draws) + draws.uniform(p * 3 >> 3, p * 5 >> 3));
    }
    return fit(std::move(wanted), value, region);
  }

private:
  BigInt valueOf(const Form &words) const {
    BigInt value;
    for (const BigInt &word : llvm::reverse(words)) // Full words are unsigned.
      value = (value << system.radix) +
              (system.isFull() && word < 0 ? word + BigInt::power2(system.radix) : word);
    return value;
  }

  Range rangeOfLimb(unsigned i, const Bound &bound) const {
    if (system.isFull())
      return {0, BigInt::power2(system.radix) - 1};
    if (!system.solinas)
      return {-bound[LimbBelow], bound[LimbAbove]};
    const auto &solinas = static_cast<const SolinasSystem &>(system);
    if (wide)
      return {-solinas.columnLimit(i, bound[Below]), solinas.columnLimit(i, bound[Above])};
    return {-solinas.limitOfLimb(i, bound[Below]), solinas.limitOfLimb(i, bound[Above])};
  }

  /// A stated bound may allow more than the words can hold.
  Region regionOf(const Bound &bound) const {
    Region region;
    Range word = system.isFull() ? rangeOfLimb(0, bound) : Range{INT64_MIN, INT64_MAX};
    for (unsigned i = 0; i < size; ++i) {
      Range range = rangeOfLimb(i, bound);
      region.lowest.push_back(word.nearest(range.low));
      region.highest.push_back(word.nearest(range.high));
    }
    Range held{valueOf(region.lowest), valueOf(region.highest)};
    bool onlyLimbs = system.solinas && !system.isFull();
    region.value = onlyLimbs ? held : Range{held.nearest(-bound[Below]), held.nearest(bound[Above])};
    return region;
  }

  /// Changes the limbs, from the top down and as little as it takes, until their integer is in `value`.
  Form fit(Form limbs, const Range &value, const Region &region) const {
    for (unsigned i = 0; i < size; ++i)
      limbs[i] = Range{region.lowest[i], region.highest[i]}.nearest(limbs[i]);
    // What the limbs above the current one make, and what those below it make as they are, at least and at
    // most.
    BigInt done, rest = valueOf(limbs);
    Range held{valueOf(region.lowest), valueOf(region.highest)};
    for (unsigned i = size; i-- > 0;) {
      unsigned shift = system.radix * i;
      rest = rest - (limbs[i] << shift);
      held = {held.low - (region.lowest[i] << shift), held.high - (region.highest[i] << shift)};
      for (const Range &below : {Range{rest, rest}, held})
        limbs[i] =
            Range{(value.low - done - below.high).shiftUp(shift), (value.high - done - below.low) >> shift}
                .nearest(limbs[i]);
      limbs[i] = Range{region.lowest[i], region.highest[i]}.nearest(limbs[i]);
      done += limbs[i] << shift;
    }
    // Limbs with less range than a digit miss some integers.
    return region.value.nearest(done) == done ? limbs : Form(size);
  }

  /// Each limb at an end of its own range, or near one.
  Form drawEnds(const Region &region, Draws &draws) const {
    Form limbs;
    bool exactly = draws.below(3) == 0;
    for (auto [low, high] : llvm::zip(region.lowest, region.highest))
      limbs.push_back(exactly ? (draws.below(2) ? high : low) : draws.extreme(low, high));
    return limbs;
  }

  /// Digits that repeat, or that meet those of p, so that carries and borrows run far.
  Form drawRuns(Draws &draws) const {
    BigInt base = BigInt::power2(system.radix), digit;
    uint64_t stay = draws.below(2) ? 2 : 6;
    Form limbs;
    for (unsigned i = 0; i < size; ++i) {
      if (i == 0 || draws.below(stay) == 0) {
        BigInt own = p >> (system.radix * (i % system.n)), nudge = static_cast<int64_t>(draws.below(3)) - 1;
        const BigInt choices[] = {0, -1, -1, own + nudge, nudge - own, draws.extreme(0, base - 1)};
        digit = choices[draws.below(std::size(choices))];
      }
      limbs.push_back(digit - (digit >> system.radix << system.radix));
    }
    return limbs;
  }

  const System &system;
  const BigInt &p;
  const bool wide;
  const unsigned size;
  /// Of the factor that the integer carries.
  const BigInt inverse;
};
} // namespace
} // namespace mlir::mont

std::unique_ptr<mlir::pmns::Forms> mlir::pmns::makeMontForms(Type type, ArrayRef<Type>, bool) {
  return std::make_unique<mont::LimbForms>(type);
}
