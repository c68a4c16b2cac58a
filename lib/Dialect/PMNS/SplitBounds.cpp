// The conditions under which SplitDoubles.cpp is exact, in any rounding mode. Below, U is 2^splitBits.
//
// A sum starts with its high part at 1.5 2^52 U. While the terms and the low part together stay below 2^51 U,
// it keeps its exponent, so its last place is U. Each term then adds an integer below U to the low part, and
// the lowering carries before there are more than 2^53 / U of those.
//
// Every double is a multiple of 2^-110 at least, so none is subnormal, and none comes near overflow.
#include "System.h"

using namespace mlir;
using namespace mlir::pmns;
using modarith::requireBelow;
using modarith::violation;

llvm::Expected<Bound> System::splitWide(BigVector magnitudes, const BigInt &lowUnits) const {
  if (lowUnits > lowCapacity())
    return violation("a low part may reach {0}, but must stay within 2^53",
                     (lowUnits << splitBits).approximate());
  if (llvm::Error error = requireBelow((largest(magnitudes) >> splitBits) + lowUnits, 53, "a high part"))
    return error;
  magnitudes.push_back(lowUnits);
  return magnitudes;
}

llvm::Error pmns::keepsExponent(const BigInt &total, unsigned splitBits) {
  return requireBelow(total + BigInt::power2(54), 51 + splitBits, "a sum of products in split doubles");
}

llvm::Expected<Bound> System::splitSum(BigVector magnitudes, int64_t terms) const {
  if (llvm::Error error = keepsExponent(largest(magnitudes), splitBits))
    return error;
  return splitWide(std::move(magnitudes), std::min(terms, lowCapacity()));
}

llvm::Error System::checkPlan(const SplitPlan &plan, const Bound &a, const Bound &b) const {
  auto forms = [](const Bound &operand, const BigMatrix &matrix) {
    BigVector result(matrix.front().size());
    for (auto [limit, row] : llvm::zip(operand, matrix))
      for (auto [sum, entry] : llvm::zip(result, row))
        if (entry != 0)
          sum += limit * entry.abs();
    return result;
  };
  BigVector left = forms(a, plan.left), entries = forms(b, plan.entries), totals(1);
  for (const SplitPlan::Stage &stage : plan.stages) {
    BigVector right = forms(entries, stage.forms), next;
    if (llvm::Error error = requireBelow(std::max({largest(left), largest(entries), largest(right)}), 53,
                                         "a factor of a term"))
      return error;
    for (int64_t j = 0; j < stage.width; ++j) {
      BigInt &total = next.emplace_back(totals[j % totals.size()]);
      for (auto [factor, row] : llvm::zip(left, stage.pattern))
        if (row[j] >= 0)
          total += factor * right[row[j]];
    }
    totals = std::move(next);
  }
  return keepsExponent(largest(totals), splitBits);
}

// Equal operands are lowered as a square, and only equal bounds can be theirs.
llvm::Error System::checkPlans(const Bound &a, const Bound &b, unsigned splits) const {
  if (llvm::Error error = a == b ? checkPlan(squarePlan, a, a) : llvm::Error::success())
    return error;
  return checkPlan(productPlans[splits], a, b);
}

// Sum j's terms add up to at most totals[j], and its low part is within units[j] U, with no carry on the way.
// So its high part stands for at most totals[j] + units[j] U.
llvm::Expected<Bound> System::wrap(BigVector totals) const {
  int64_t size = n;
  BigVector units;
  for (int64_t j = 0; j < 2 * size; ++j)
    units.emplace_back(size - std::abs(j - (size - 1)));
  totals.emplace_back(0);
  auto before = [&](int64_t k) {
    return k ? ((totals[k - 1] >> splitBits) + units[k - 1]) << (splitBits - radix()) : 0;
  };
  for (int64_t turn = 0; turn < size; ++turn) {
    int64_t k = wrapping->wordAt(turn);
    BigInt word = (units[k] << splitBits) + before(k);
    if (llvm::Error error = requireBelow(word, 53, "a word of the product"))
      return error;
    for (int64_t j = 0; j < 2 * size; ++j) {
      if (int64_t entry = wrapping->entry(k, j); entry >= 0) {
        totals[j] += word * wrapping->relation[entry].abs();
        units[j] += 1;
      }
    }
  }
  if (llvm::Error error = keepsExponent(largest(totals), splitBits))
    return error;
  // The first of the sums that remain also takes the high part before it. The last is left with none.
  int64_t first = wrapping->first(), last = first + size - 1;
  totals[first] += before(first);
  units[first] += before(first).shiftUp(splitBits);
  totals[last] = units[last] << splitBits;
  return splitWide({totals.begin() + first, totals.begin() + last + 1}, largest(units));
}

// The folded coefficients are exact if their terms' absolute values add up to less than 2^53.
//
// A high part H with a pivot d takes q = round(H r), where r is U / d to within 2^-52 of itself. The product
// errs by as much again, so q is within 1/2 + 2^-50 |H U / d| of H U / d. That bounds H U - q d, which is one
// FMA.
llvm::Expected<Bound> System::fold(const Bound &input) const {
  BigVector high;
  for (unsigned i = 0; i < n; ++i)
    high.push_back((input[i] >> splitBits) + input.back());
  BigVector sum = multiply(high, absolute(folding.rows));
  for (auto [i, row] : folding.pivots) {
    BigInt pivot = absG[row][i], whole = high[i] << splitBits, rest = pivot.shiftUp(1) + whole.shiftUp(50);
    BigInt quotient = (whole + rest) / pivot;
    for (unsigned j = 0; j < n; ++j)
      sum[j] += j == i ? rest : quotient * absG[row][j];
  }
  for (BigInt &entry : sum)
    entry += input.back() << splitBits;
  if (llvm::Error error = requireBelow(largest(sum), 53, "a folded coefficient"))
    return error;
  return roundAgainstBasis(sum);
}
