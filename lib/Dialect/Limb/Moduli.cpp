#include "pmns/Dialect/Limb/Moduli.h"

using namespace mlir;
using namespace mlir::limb;

BigInt limb::fromWords(ArrayRef<int64_t> words) {
  SmallVector<uint64_t> bits(words.begin(), words.end());
  bits.push_back(0);
  return BigInt(APInt(64 * bits.size(), bits));
}

std::optional<SparseWords> SparseWords::of(ArrayRef<int64_t> modulus) {
  SparseWords form{{modulus.begin() + 1, modulus.end()}, -static_cast<uint64_t>(modulus.front())};
  form.high.push_back(0);
  for (uint64_t &word : form.high)
    if (++word)
      break;
  for (size_t j = 1; j < form.high.size(); ++j)
    if (form.high[j - 1] && form.high[j])
      return std::nullopt;
  return modulus.size() > 2 ? std::optional(form) : std::nullopt;
}

int64_t SparseWords::products() const {
  // A low word other than 1 also takes a product to find the quotient.
  return llvm::count_if(high, [](uint64_t word) { return llvm::popcount(word) > 1; }) + (low == 1 ? 0 : 2);
}

ReductionWork limb::workOfReduction(ArrayRef<int64_t> modulus) {
  auto n = static_cast<int64_t>(modulus.size());
  if (auto sparse = SparseWords::of(modulus))
    return {n * sparse->products(), n * n * (sparse->low == 1 ? 1 : 2) + 3 * n};
  return {n * (n + 1), 3 * n};
}

std::optional<Folding> Folding::of(const BigInt &p, unsigned bits) {
  constexpr size_t kMaxFolds = 3;
  unsigned k = p.length(), n = wordsOf(p);
  BigInt c = BigInt::power2(k) - p;
  Folding plan{k, n, c, c << (64 * n - k), {BigInt::power2(bits) - 1}};
  while (((plan.largest.back() >> k) + 1) * c > p) {
    if (plan.largest.size() > kMaxFolds || wordsOf(plan.largest.back()) <= n)
      return std::nullopt;
    plan.largest.push_back(BigInt::power2(64 * n) - 1 + (plan.largest.back() >> (64 * n)) * plan.d);
  }
  return plan;
}

BigInt Folding::largestResult() const {
  return BigInt::power2(k) - 1 + (k == 64 * n ? -c : (largest.back() >> k) * c);
}

ReductionWork Folding::work() const {
  ReductionWork total{0, (k == 64 * n ? 2 : 1) * int64_t{n} + 3};
  auto multiply = [&](const BigInt &high, const BigInt &constant) {
    for (int64_t word : constant.digits(64, wordsOf(constant)))
      if (word)
        (word == 1 ? total.others : total.products) += static_cast<int64_t>(wordsOf(high));
  };
  for (const BigInt &value : ArrayRef(largest).drop_back())
    multiply(value >> (64 * n), d);
  multiply(largest.back() >> k, c);
  return total;
}
