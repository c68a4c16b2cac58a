// Below, U is 2^splitBits, and P is gamma^(n - 1). SplitBounds.cpp says when a sum in two parts is exact.
#include "Table.h"
#include "Wrapping.h"

using namespace mlir;
using modarith::Bound;
using modarith::requireBelow;
using pmns::Table;

/// An estimate of a quotient goes through four roundings at most, each by less than 2^-52 of its terms'
/// total.
constexpr int64_t kEpsilons = 5;

Table::Table(const BigInt &p, unsigned radix, unsigned n, unsigned splitBits)
    : p(p), radix(radix), n(n), splitBits(splitBits), negated(digitsOf(-p, BigInt::power2(radix), n)),
      carriesWords(radix > 44), carriesProducts((BigInt(n) << splitBits).length() > 48),
      scale(static_cast<int>(52 + p.length() - radix * (n - 1))) {
  reciprocal = (BigInt::power2(53 + p.length()) / p + 1) >> 1;
  for (unsigned i = 0; i < n; ++i)
    rows.push_back(digits(BigInt::power2(radix * (n + i))));
  // X^n is also gamma X^(n - 1), which is one term. That does if the quotient of such a word by p stays
  // small.
  if (radix * (n + 1) <= p.length() + (carriesWords ? std::min(52U, 99 - radix) : 46)) {
    rows.front() = BigVector(n);
    rows.front().back() = BigInt::power2(radix);
  }
}

BigVector Table::digits(const BigInt &value) const {
  return digitsOf((value + (p >> 1)) % p - (p >> 1), BigInt::power2(radix), n);
}

BigVector Table::leastBound() const {
  BigInt slack = BigInt::power2(55 - radix);
  BigVector bound(n, BigInt::power2(radix - 1) + slack);
  bound.back() = (negated.back().abs() * 33).shiftUp(6) + slack;
  return bound;
}

/// Each word but the last passes its nearest multiple of gamma to the next. A word may take its carry before
/// it gives up its own, so their sum must be exact too.
llvm::Expected<BigVector> Table::carry(const BigVector &words) const {
  BigVector result(words.size(), BigInt::power2(radix - 1));
  result.back() = words.back();
  BigInt most = words.front();
  for (size_t j = 1; j < words.size(); ++j) {
    BigInt taken = words[j - 1].shiftUp(radix);
    result[j] += taken;
    most = std::max({most, words[j] + taken, result[j]});
  }
  if (llvm::Error error = requireBelow(most, 53, "a word that is carried"))
    return error;
  return result;
}

/// Word k of a full product is the low part of sum k, plus the high part of sum k - 1 over gamma.
llvm::Expected<BigVector> Table::words(const BigVector &totals) const {
  if (llvm::Error error = keepsExponent(largest(totals), splitBits))
    return error;
  BigVector found(2 * size_t{n});
  for (unsigned k = 0; k + 1 < 2 * n; ++k) {
    BigInt terms = std::min(k + 1, 2 * n - 1 - k);
    found[k] += terms << splitBits;
    found[k + 1] = ((totals[k] >> splitBits) + terms) << (splitBits - radix);
  }
  return found;
}

/// The lower sums are within `totals`, and their low parts within `units` U. They take the upper words.
llvm::Expected<Bound> Table::addRows(BigVector totals, BigVector units, const BigVector &upper) const {
  BigVector terms = multiply(upper, absolute(rows));
  for (unsigned j = 0; j < n; ++j) {
    totals[j] += terms[j];
    units[j] += llvm::count_if(rows, [&](const BigVector &row) { return row[j] != 0; });
  }
  if (llvm::Error error = keepsExponent(largest(totals), splitBits))
    return error;
  totals.push_back(largest(units));
  return totals;
}

llvm::Expected<Bound> Table::multiplyOut(BigVector totals) const {
  BigVector upper, units;
  if (llvm::Error error = words(totals).moveInto(upper))
    return error;
  upper.erase(upper.begin(), upper.begin() + n);
  if (llvm::Error error =
          carriesWords ? carry(upper).moveInto(upper) : requireBelow(largest(upper), 53, "a word"))
    return error;
  for (unsigned j = 0; j < n; ++j)
    units.emplace_back(j + 1);
  totals.resize(n);
  totals.back() = BigInt(n) << splitBits; // Its high part went into word n.
  return addRows(std::move(totals), std::move(units), upper);
}

// A word that is below 2^53 has a low part that is, too.
llvm::Expected<BigVector> Table::productDigits(const BigVector &totals) const {
  llvm::Expected<BigVector> found = words(totals);
  return found && carriesProducts ? carry(*found) : std::move(found);
}

// The lower digits start as the low parts.
llvm::Expected<Bound> Table::wrapDigits(const BigVector &digits) const {
  BigVector carried, units;
  if (llvm::Error error = carry(digits).moveInto(carried))
    return error;
  BigVector lower(carried.begin(), carried.begin() + n), upper(carried.begin() + n, carried.end());
  for (const BigInt &digit : lower)
    units.push_back(digit.shiftUp(splitBits));
  return addRows(std::move(lower), std::move(units), upper);
}

/// The nearest integer to x P / p, as doubles compute it, for x within `estimate`.
BigInt Table::quotient(const BigInt &estimate) const {
  return ((estimate + (estimate * kEpsilons).shiftUp(52)) << radix * (n - 1)) / p + 1;
}

// The value was x P + y, with x within `estimate` and y within `ignored`, and has lost q p for the q that
// `quotient` describes. So it is now within p / 2 + 5 2^-52 x P + y. Once the other words are carried, that
// limits the last. `words` limits those others, and what is added to the last before the carry.
llvm::Expected<Bound> Table::settle(const BigVector &words, const BigInt &estimate,
                                    const BigInt &ignored) const {
  llvm::Expected<BigVector> result = carry(words);
  if (!result)
    return result;
  BigInt value = p.shiftUp(1) + ((estimate * kEpsilons).shiftUp(52) << radix * (n - 1)) + ignored;
  for (unsigned j = 0; j + 1 < n; ++j)
    value += (*result)[j] << radix * j;
  BigInt top = value >> radix * (n - 1);
  // The rest of the last word is the result less what is added to it.
  if (llvm::Error error = requireBelow(top + result->back(), 53, "a part of the top word"))
    return error;
  result->back() = top;
  result->emplace_back(0);
  return result;
}

llvm::Expected<Bound> Table::reduceWide(const Bound &wide) const {
  BigInt low = wide.back() << splitBits;
  BigInt estimate = wide[n - 1] + low * 2 + (wide[n - 2] + low).shiftUp(radix),
         ignored = low << radix * (n - 2);
  for (unsigned j = 0; j + 2 < n; ++j)
    ignored += wide[j] << radix * j;
  // Each sum takes one more term.
  BigInt q = quotient(estimate);
  low += BigInt::power2(splitBits);
  BigVector words(n, low);
  for (unsigned j = 0; j < n; ++j) {
    // The top sum only comes nearer to zero, or passes it by as much as the rest of the estimate.
    BigInt total = j + 1 < n ? wide[j] + q * negated[j].abs() : std::max(wide[j], q * negated[j].abs());
    if (llvm::Error error = keepsExponent(total, splitBits))
      return error;
    if (j + 1 < n)
      words[j + 1] += (total + low).shiftUp(radix);
  }
  return settle(words, estimate, ignored);
}

llvm::Expected<Bound> Table::reduce(const BigVector &a) const {
  BigInt q = quotient(a.back()), ignored;
  BigVector words(n);
  for (unsigned j = 0; j + 1 < n; ++j) {
    words[j] = a[j] + q * negated[j].abs();
    ignored += a[j] << radix * j;
  }
  return settle(words, a.back(), ignored);
}
