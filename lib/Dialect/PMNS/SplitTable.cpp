// Products and reductions with a Table, which says when they are exact.
#include "SplitDoubles.h"

namespace mlir::pmns {

Value SplitDoubles::carryDigits(Value words) {
  int64_t n = s.n;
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

// The lower sums are made from the top, a few at a time, so that few are live. The first few give the
// quotient, whose latency the next then hide.
SplitDoubles::Sums SplitDoubles::multiplyOut(const SplitPlan::Stage &stage, Value lhs, Value rhs,
                                             bool reduces) {
  constexpr int64_t kFewSums = 4;
  int64_t n = s.n, cleared = n;
  auto products = [&](Sums &sums, int64_t from, int64_t to) {
    addUncarried(sums, lhs, rhs,
                 [&](int64_t i, int64_t j) { return j >= from && j < to ? stage.pattern[i][j] : -1; });
  };
  Sums sums = start(2 * n - 1);
  // The shortest sums wait on their own latency, so they go first, where longer ones follow to hide it.
  int64_t middle = n < 2 * kFewSums ? 2 * n - 1 : 2 * n - 1 - kFewSums;
  products(sums, middle, 2 * n - 1);
  products(sums, n - 1, middle);
  Value upper = words(sums, n, n), q;
  if (s.table->carriesWords)
    upper = carryDigits(upper);
  sums = {start(n).high, slice(sums.low, 0, n)};
  for (int64_t to = n, from = 0; to > 0; to = from) {
    from = to - std::min(to, kFewSums);
    from += from == 1; // One sum alone would wait for itself.
    products(sums, from, std::min(to, n - 1));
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

Value SplitDoubles::reduceByTable(Value high, Value low) {
  Sums sums{fma(start(s.n).high, high, power(high, 1, bits)), low};
  addRows(sums, quotientOfSums(sums), {s.table->negated}, 0, s.n);
  return digitsOfSums(sums);
}

Value SplitDoubles::reduceByTable(Value element) {
  return carryDigits(combine(element, quotientOfTop(slice(element, s.n - 1, 1)), {s.table->negated}));
}

} // namespace mlir::pmns
