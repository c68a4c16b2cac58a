// What the words of an encoded value mean. Each representation says so apart from its lowering and its
// rules for bounds, so that the interpreter can check both.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

#include <random>

namespace mlir::pmns {

/// The words of one lane of a value: those of its `limb` arrays in a row, padding included. An integer word
/// is read as signed, and written modulo its size. A double is the integer that it equals.
using Form = BigVector;

/// Seeded draws, which are the same on every platform. Ranges include both ends.
class Draws {
public:
  explicit Draws(uint64_t seed) : engine(seed) {}
  /// In [0, count).
  uint64_t below(uint64_t count) { return engine() % count; }
  BigInt uniform(const BigInt &low, const BigInt &high);
  /// Mostly an end or near one; sometimes near zero or a power of two, or uniform.
  BigInt extreme(const BigInt &low, const BigInt &high);

private:
  std::mt19937_64 engine;
};

/// The forms of the values of one encoded type, packed or not.
class Forms {
public:
  using Bound = modarith::Bound;
  virtual ~Forms() = default;

  /// How much of the bound the words take, where 1 is all. If they pass it, an error with the numbers, as
  /// in "coefficient 2 is 4100, above 4096".
  virtual llvm::Expected<double> share(const Form &words, const Bound &bound) const = 0;
  /// The coefficients, each in [0, p), of the element that the words stand for. For a wide value, that is
  /// what its reduction gives. None if the words cannot tell, and an error if they contradict one another.
  /// `bound` is null where the proof has failed, and otherwise the words are within it.
  virtual llvm::Expected<std::optional<BigVector>> element(const Form &words, const Bound *bound) const = 0;
  /// Reduced words for the element with these coefficients. It is not asked of a wide type.
  virtual Form encode(const BigVector &coefficients) const = 0;

  /// The few forms at which a bound is reached, such as all words at their top, and all at their bottom.
  virtual SmallVector<Form> corners(const Bound &bound) const = 0;
  /// A form within the bound, mostly near its limits.
  virtual Form draw(const Bound &bound, Draws &draws) const = 0;
};

} // namespace mlir::pmns
