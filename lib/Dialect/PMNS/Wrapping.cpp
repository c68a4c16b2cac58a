#include "Wrapping.h"

#include "pmns/Dialect/ModArith/Representation.h"

using namespace mlir;
using modarith::violation;
using pmns::Wrapping;

BigVector pmns::digitsOf(BigInt value, const BigInt &gamma, size_t count) {
  BigVector digits;
  for (BigInt half = gamma >> 1; digits.size() < count - 1; value = (value - digits.back()) / gamma)
    digits.push_back((value + half) % gamma - half);
  digits.push_back(value);
  return digits;
}

llvm::Expected<Wrapping> Wrapping::create(bool up, const BigInt &p, const BigInt &gamma, const BigVector &e) {
  Wrapping w{up, multiply({-1}, {BigVector(e.begin(), e.end() - 1)})};
  if (w.up) {
    BigVector digits = digitsOf(p, gamma, e.size() - 1);
    BigInt lowest = std::exchange(digits.front(), 0);
    if (lowest.abs() != 1)
      return violation("wrap = up needs p to be 1 or -1 modulo gamma, not {0}", lowest.str());
    w.relation = multiply({-lowest}, {digits});
  }
  while (w.step < w.size() && w.entry(w.wordAt(0), w.sumAt(w.step)) < 0)
    ++w.step;
  if (w.step == 0)
    return violation("wrap = down needs an E with no term of degree {0}", w.size() - 1);
  if (llvm::Error error = modarith::requireBelow(largest(absolute(w.relation)), 53, "a factor of a word"))
    return error;
  return w;
}
