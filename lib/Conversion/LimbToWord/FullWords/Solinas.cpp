// Reduction modulo 2^k - c on full words, by the steps that limb::Folding describes.
#include "Chains.h"

namespace mlir::pmns::to_word {

namespace {
/// An integer in as few words as its largest value takes.
struct Integer {
  Values words;
  BigInt largest;
};
} // namespace

/// sum + row * constant, with a row for each word of the constant.
static Integer addMultiple(Context &c, Integer sum, const Integer &row, const BigInt &constant) {
  if (sum.words.empty() && constant == 1)
    return row;
  size_t length = row.words.size();
  Value address;
  if (rowsInMemory(c) && 2 * length > c.target.chainRegisters) {
    address = c.w.stackSlot(c.b.getI64Type(), static_cast<int64_t>(length));
    for (auto [j, word] : llvm::enumerate(row.words))
      c.w.store(word, c.w.offset(address, 8 * static_cast<int64_t>(j)));
  }
  for (auto [j, word] : llvm::enumerate(constant.digits(64, limb::wordsOf(constant)))) {
    if (!word)
      continue;
    sum.largest += (row.largest * limb::fromWords(word)) << (64 * j);
    size_t size = limb::wordsOf(sum.largest) - j;
    Values upper(sum.words.begin() + std::min(j, sum.words.size()), sum.words.end());
    sum.words.resize(j, c.w.index(0));
    sum.words.append(word == 1 ? addWords(c, upper, row.words, size)
                     : address ? addRowAt(c, upper, address, length, c.w.index(word), size)
                               : addRow(c, upper, row.words, c.w.index(word), size));
  }
  return sum;
}

/// value mod 2^bits, and floor(value / 2^bits).
static std::pair<Integer, Integer> split(Context &c, const Integer &value, unsigned bits) {
  size_t whole = bits / 64;
  int64_t rest = bits % 64;
  Integer low{Values(ArrayRef(value.words).take_front(whole)), BigInt::power2(bits) - 1};
  if (rest)
    low.words.push_back(c.w.lowBits(value.words[whole], rest));
  Integer high{{}, value.largest >> bits};
  for (size_t j = whole; j < whole + limb::wordsOf(high.largest); ++j) {
    high.words.push_back(c.w.shift(value.words[j], -rest));
    if (rest && j + 1 < value.words.size())
      high.words.back() = c.w.bitOr(high.words.back(), c.w.shift(value.words[j + 1], 64 - rest));
  }
  return {low, high};
}

Values lower(Context &c, limb::SolinasReduceOp op) {
  limb::Folding plan = op.getFolding();
  size_t n = plan.n;
  Integer value{c.all(op.getInput()), plan.largest.front()};
  for (size_t fold = 1; fold < plan.largest.size(); ++fold) {
    auto [low, high] = split(c, value, 64 * n);
    value = addMultiple(c, low, high, plan.d);
  }
  auto [low, q] = split(c, value, plan.k);
  if (plan.k < 64 * n)
    return addWords(c, low.words, addMultiple(c, {}, q, plan.c).words, n);

  // v = low + q c is below 2p, and v + c carries just if v >= p. It is then v - p. Otherwise c comes off.
  SmallVector<int64_t> excess = plan.c.digits(64, limb::wordsOf(plan.c));
  Integer multiple = addMultiple(c, {constantWords(c, excess), plan.c}, q, plan.c);
  Values sum = addWords(c, low.words, multiple.words, n + 1);
  Value unlessCarried = c.w.subtract(sum.pop_back_val(), c.w.index(1));
  return subtractWords(c, sum, maskedWords(c, unlessCarried, excess), n);
}

} // namespace mlir::pmns::to_word
