#include "Digits.h"

using namespace mlir;
using namespace mlir::pmns;

constexpr unsigned kMagnitude = 3;

// With a shift of k bits the dividend is below 8p 2^k, which Algorithm 3 takes if k <= w - 3. A new
// digit is below 4p + 8 2^k, which is below 8p if 2^k <= p / 2. A tiny p needs `settle` for that.
int64_t Digits::chunkBytes() const {
  return std::max(1U, std::min(word.w - kMagnitude, word.p.length() - 2) / 8);
}

Value Digits::addCarries(std::pair<Value, Value> divided) {
  auto [quotients, remainders] = divided;
  int64_t m = limb::sizeOf(quotients);
  return arrays.add(
      remainders, arrays.gather(quotients.getType(), quotients, [&](int64_t j) { return (j + m - 1) % m; }));
}

Value Digits::append(Value digits, Value chunk) {
  unsigned shift = 8 * chunkBytes();
  BigInt largest = word.largest(kMagnitude + shift);
  DoubleWords x{arrays.shift(digits, shift), arrays.splat(digits.getType(), 0)};
  if (largest.length() > word.container())
    x = {words.lowBits(x.low, word.w), words.shiftRight(digits, word.w - shift)};
  x.low = arrays.add(x.low, chunk);
  return settle(addCarries(words.barrett(x)), word.afterBarrett(largest) + largest / word.p,
                word.largest(kMagnitude));
}

Value Digits::settle(Value digits, BigInt largest, const BigInt &limit) {
  for (; largest > limit; largest = word.p - 1 + largest / word.p)
    digits = addCarries(words.divide(digits, largest));
  return digits;
}

Value Digits::finish(Value digits) { return settle(digits, word.largest(kMagnitude), word.p); }
