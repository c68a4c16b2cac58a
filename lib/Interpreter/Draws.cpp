#include "pmns/Interpreter/Forms.h"

namespace mlir::pmns {

BigInt Draws::uniform(const BigInt &low, const BigInt &high) {
  BigInt count = high - low + 1;
  SmallVector<uint64_t> words(count.length() / 64 + 2);
  for (uint64_t &word : words)
    word = engine();
  return low + BigInt(APInt(64 * words.size() + 1, words)) % count;
}

BigInt Draws::extreme(const BigInt &low, const BigInt &high) {
  // One draw to a statement, for C++ does not fix the order of operands.
  BigInt power = BigInt::power2(below(std::max(low.length(), high.length()) + 1));
  BigInt nudge = static_cast<int64_t>(below(3)) - 1;
  BigInt step = uniform(0, below(2) ? BigInt(3) : power);
  const BigInt choices[] = {low,        low,         high,  high,          high,
                            low + step, high - step, nudge, power + nudge, nudge - power};
  uint64_t choice = below(std::size(choices) + 2);
  bool fits = choice < std::size(choices) && low <= choices[choice] && choices[choice] <= high;
  return fits ? choices[choice] : uniform(low, high);
}

} // namespace mlir::pmns
