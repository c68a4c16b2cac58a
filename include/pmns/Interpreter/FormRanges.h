// The ranges of words, which the forms of all representations draw from and compare with.
#pragma once

#include "pmns/Interpreter/Forms.h"

#include <cmath>

namespace mlir::pmns::forms {

/// It includes both ends.
struct Range {
  BigInt low, high;

  /// If the range is empty, `high` wins.
  BigInt nearest(const BigInt &value) const { return std::min(std::max(value, low), high); }
  /// The integers whose multiples of `unit` lie in the range.
  Range over(const BigInt &unit) const { return {-(-low / unit), high / unit}; }
  /// A multiple of `unit` or its neighbour, mostly near an end. The range must include zero.
  BigInt drawNearMultiple(const BigInt &unit, Draws &draws) const {
    Range multiples = over(unit);
    BigInt multiple = draws.extreme(multiples.low, multiples.high) * unit;
    return nearest(multiple + static_cast<int64_t>(draws.below(3)) - 1);
  }
};

/// Compares the numbers of a form with their ranges, for `Forms::share`.
class Share {
public:
  /// The range must include zero.
  void add(const Twine &name, const BigInt &value, const Range &range) {
    const BigInt &end = value < 0 ? range.low : range.high;
    if (value < range.low || value > range.high) {
      if (problem.empty())
        problem =
            llvm::formatv("{0} is {1}, {2} {3}", name, value.str(), value < 0 ? "below" : "above", end.str());
    } else if (value != 0) {
      most = std::max(most, std::exp2(value.log2() - end.log2()));
    }
  }

  /// The largest part of its range that any number takes, or an error for the first that leaves it.
  llvm::Expected<double> result() const {
    if (!problem.empty())
      return llvm::createStringError(problem);
    return most;
  }

private:
  double most = 0;
  std::string problem;
};

} // namespace mlir::pmns::forms
