// Products and reductions with a Table, which says when they are exact.
#include "SplitDoubles.h"

namespace mlir::pmns {

/// So many sums are made together, so that few are live.
constexpr int64_t kFewSums = 4;

Value SplitDoubles::carryDigits(Value words) {
  int64_t n = limb::sizeOf(words);
  int radix = static_cast<int>(s.table->radix);
  Value excess = b.create<limb::RoundOp>(arrays.scale(slice(words, 0, n - 1), 1, -radix));
  BigMatrix moves(n - 1, BigVector(n));
  for (int64_t j = 0; j + 1 < n; ++j) {
    moves[j][j] = -BigInt::power2(radix);
    moves[j][j + 1] = 1;
  }
  return combine(words, excess, moves);
}

Value SplitDoubles::quotientOfTop(Value top) {
  return b.create<limb::RoundOp>(arrays.scale(top, s.table->reciprocal, -s.table->scale));
}

/// It reads the top two of the sums.
Value SplitDoubles::quotientOfSums(const Sums &sums) {
  Value high = arrays.subtract(slice(sums.high, s.n - 2, 2), start(2).high);
  Value top = arrays.add(slice(high, 1, 1), slice(sums.low, s.n - 1, 1));
  return quotientOfTop(fma(top, slice(high, 0, 1), power(top, 1, -static_cast<int>(s.table->radix))));
}

/// Adds the words times the rows, to the sums in [from, to).
void SplitDoubles::addRows(Sums &sums, Value words, const BigMatrix &rows, int64_t from, int64_t to) {
  BigVector entries;
  for (const BigVector &row : rows)
    entries.insert(entries.end(), row.begin() + from, row.begin() + to);
  addUncarried(sums, words, arrays.constant(type(static_cast<int64_t>(entries.size())), entries),
               [&](int64_t i, int64_t j) {
                 return j >= from && j < to && rows[i][j] != 0 ? i * (to - from) + j - from : -1;
               });
}

/// Adds the terms of a product, to the sums in [from, to).
void SplitDoubles::addTerms(Sums &sums, const SplitPlan::Stage &stage, Value lhs, Value rhs, int64_t from,
                            int64_t to) {
  addUncarried(sums, lhs, rhs,
               [&](int64_t i, int64_t j) { return j >= from && j < to ? stage.pattern[i][j] : -1; });
}

// They are made from the top, each from its low part, its own `terms` and the upper words. The first few give
// the quotient, whose latency the next then hide.
SplitDoubles::Sums SplitDoubles::lowerSums(Value low, Value upper, bool reduces,
                                           function_ref<void(Sums &, int64_t, int64_t)> terms) {
  int64_t n = s.n, cleared = n;
  Sums sums{start(n).high, low};
  Value q;
  for (int64_t to = n, from = 0; to > 0; to = from) {
    from = to - std::min(to, kFewSums);
    from += from == 1; // One sum alone would wait for itself.
    terms(sums, from, to);
    addRows(sums, upper, s.table->rows, from, to);
    if (q)
      addRows(sums, q, {s.table->negated}, from, std::exchange(cleared, from));
    if (reduces && !q)
      q = quotientOfSums(sums);
  }
  if (q && cleared)
    addRows(sums, q, {s.table->negated}, 0, cleared);
  return sums;
}

SplitDoubles::Sums SplitDoubles::multiplyOut(const SplitPlan::Stage &stage, Value lhs, Value rhs,
                                             bool reduces) {
  int64_t n = s.n;
  Sums sums = start(2 * n - 1);
  // The shortest sums wait on their own latency, so they go first, where longer ones follow to hide it.
  int64_t middle = n < 2 * kFewSums ? 2 * n - 1 : 2 * n - 1 - kFewSums;
  addTerms(sums, stage, lhs, rhs, middle, 2 * n - 1);
  addTerms(sums, stage, lhs, rhs, n - 1, middle);
  Value upper = words(sums, n, n);
  if (s.table->carriesWords)
    upper = carryDigits(upper);
  return lowerSums(slice(sums.low, 0, n), upper, reduces, [&](Sums &lower, int64_t from, int64_t to) {
    addTerms(lower, stage, lhs, rhs, from, std::min(to, n - 1));
  });
}

/// Each high part goes to the next word, and the last to its own.
Value SplitDoubles::digitsOfSums(const Sums &sums) {
  int64_t n = s.n;
  BigMatrix moves(n, BigVector(n));
  for (int64_t j = 0; j + 1 < n; ++j)
    moves[j][j + 1] = 1;
  moves.back().back() = BigInt::power2(s.table->radix);
  Value high = arrays.subtract(sums.high, start(n).high);
  return carryDigits(
      arrays.matvec(limb::Multiplier::Fma, sums.low, high, moves, -static_cast<int>(s.table->radix)));
}

Value SplitDoubles::productByTable(const SplitPlan &plan, Value lhs, Value rhs) {
  const SplitPlan::Stage &stage = plan.stages.front();
  return digitsOfSums(multiplyOut(stage, lhs, combine({}, rhs, stage.forms), /*reduces=*/true));
}

// Each few sums become digits at once, which frees half of their registers, while the next hide that latency.
Value SplitDoubles::productDigits(const SplitPlan &plan, Value lhs, Value rhs) {
  const SplitPlan::Stage &stage = plan.stages.front();
  int64_t size = 2 * int64_t{s.n};
  int radix = static_cast<int>(s.table->radix);
  rhs = combine({}, rhs, stage.forms);
  Sums sums = start(size - 1);
  Value digits = arrays.splat(type(size), 0);
  for (int64_t from = 0, to = 0; from < size; from = to) {
    to = std::min(size, from + kFewSums + 1);
    to += to == size - 1;
    addTerms(sums, stage, lhs, rhs, from, to);
    Value some = words(sums, from, to - from);
    BigMatrix places(to - from, BigVector(size)), moves(std::min(to, size - 1) - from, BigVector(size));
    for (auto [i, row] : llvm::enumerate(places))
      row[from + i] = 1;
    digits = combine(digits, some, places);
    if (!s.table->carriesProducts)
      continue;
    for (auto [i, row] : llvm::enumerate(moves)) {
      row[from + i] = -BigInt::power2(radix);
      row[from + i + 1] = 1;
    }
    Value scaled = arrays.scale(slice(some, 0, static_cast<int64_t>(moves.size())), 1, -radix);
    digits = combine(digits, b.create<limb::RoundOp>(scaled), moves);
  }
  return digits;
}

Value SplitDoubles::reduceDigits(Value digits) {
  Value carried = carryDigits(digits);
  return digitsOfSums(lowerSums(slice(carried, 0, s.n), slice(carried, s.n, s.n), /*reduces=*/true,
                                [](Sums &, int64_t, int64_t) {}));
}

Value SplitDoubles::reduceByTable(Value high, Value low) {
  Sums sums{fma(start(s.n).high, high, power(high, 1, bits)), low};
  addRows(sums, quotientOfSums(sums), {s.table->negated}, 0, s.n);
  return digitsOfSums(sums);
}

Value SplitDoubles::reduceByTable(Value element) {
  return carryDigits(combine(element, quotientOfTop(slice(element, s.n - 1, 1)), {s.table->negated}));
}

} // namespace mlir::pmns
