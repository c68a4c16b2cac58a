// Products and reductions in split doubles, as ops on arrays. SplitBounds.cpp says when they are exact.
#pragma once

#include "System.h"
#include "pmns/Dialect/Limb/Arrays.h"
#include "pmns/Transforms/Rebuilder.h"

namespace mlir::pmns {

class SplitDoubles {
public:
  SplitDoubles(ImplicitLocOpBuilder &builder, const System &system)
      : b(builder), arrays(builder), s(system), bits(static_cast<int>(system.splitBits)) {}

  /// These three give the high parts and the low parts.
  Values product(const SplitPlan &plan, Value lhs, Value rhs);
  Values sum(int64_t width, Value lhs, Value rhs, limb::Pattern pattern);
  Values carry(Value high, Value low);

  /// (V + Q G) / phi.
  Value montgomery(Value high, Value low);
  /// One word for each coefficient, with the same value at gamma.
  Value fold(Value high, Value low);
  /// A product and its internal reduction, interleaved.
  Value productByTable(const SplitPlan &plan, Value lhs, Value rhs);
  /// The two apart, with 2n digits between them.
  Value productDigits(const SplitPlan &plan, Value lhs, Value rhs);
  Value reduceDigits(Value digits);
  /// The internal reduction with a Table, and the exact one.
  Value reduceByTable(Value high, Value low);
  Value reduceByTable(Value element);

private:
  /// Sums on their way. The high parts are offset and not scaled; the low ones are within `units`.
  struct Sums {
    Value high, low;
    int64_t units = 0;
  };

  Type type(int64_t size) const { return arrays.type(size, b.getF64Type()); }
  Value power(Value like, int64_t factor, int exponent) {
    return arrays.splat(like.getType(), factor, exponent);
  }
  Value fma(Value acc, Value lhs, Value rhs) {
    return arrays.multiplyAdd(limb::Multiplier::Fma, acc, lhs, rhs);
  }
  /// acc + input * matrix, where a null `acc` is zero.
  Value combine(Value acc, Value input, BigMatrix matrix);
  /// With zeros where it leaves the input.
  Value slice(Value input, int64_t first, int64_t count) {
    return arrays.gather(type(count), input, [&](int64_t j) { return first + j; });
  }
  Value fraction(Value input) { return arrays.subtract(input, b.create<limb::RoundOp>(input)); }

  Sums start(int64_t width);
  void accumulate(Sums &sums, Value lhs, Value rhs, limb::Pattern pattern);
  void addUncarried(Sums &sums, Value lhs, Value rhs, limb::Pattern pattern);
  void carry(Sums &sums);
  Values finish(const Sums &sums);
  Value words(const Sums &sums, int64_t first, int64_t count);
  Values wrap(const SplitPlan::Stage &stage, Value lhs, Value rhs);
  Value sumOfPairs(Value acc, Value even, Value odd, const BigMatrix &left, const BigMatrix &right);
  Value quotient(Value low);
  // SplitTable.cpp
  Sums multiplyOut(const SplitPlan::Stage &stage, Value lhs, Value rhs, bool reduces);
  void addTerms(Sums &sums, const SplitPlan::Stage &stage, Value lhs, Value rhs, int64_t from, int64_t to);
  Sums lowerSums(Value low, Value upper, bool reduces, function_ref<void(Sums &, int64_t, int64_t)> terms);
  void addRows(Sums &sums, Value words, const BigMatrix &rows, int64_t from, int64_t to);
  Value digitsOfSums(const Sums &sums);
  Value carryDigits(Value words);
  Value quotientOfSums(const Sums &sums);
  Value quotientOfTop(Value top);

  ImplicitLocOpBuilder &b;
  limb::Arrays arrays;
  const System &s;
  const int bits;
};

} // namespace mlir::pmns
