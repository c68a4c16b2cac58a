// Bounds, and the rules for the ops that all representations share.
#include "pmns/Dialect/ModArith/Inequalities.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include <numeric>

namespace mlir::modarith {

bool isWithin(const Bound &bound, const Bound &limit) {
  return std::equal(bound.begin(), bound.end(), limit.begin(), limit.end(), std::less_equal<>());
}

Bound join(const Bound &a, const Bound &b) {
  Bound result;
  for (auto [x, y] : llvm::zip_equal(a, b))
    result.push_back(std::max(x, y));
  return result;
}

llvm::Error requireBelow(const BigInt &value, unsigned bits, StringRef what) {
  if (value.length() <= bits)
    return llvm::Error::success();
  return violation("{0} may reach {1}, but must stay below 2^{2}", what, value.approximate(), bits);
}

llvm::Error Representation::requireReduced(const Bound &bound, StringRef what) const {
  if (isWithin(bound, reduced()))
    return llvm::Error::success();
  return violation("{0} must be reduced ({1}), but has only {2}", what, describe(reduced()),
                   describeExcess(*this, bound, reduced()));
}

std::optional<Bound> Representation::lazyMultiple(Type type, const Bound &bound, int64_t factor) const {
  auto multiple = llvm::expectedToOptional(linear(type, {{bound, factor}}));
  return multiple && isRecoverable(type, *multiple) ? multiple : std::nullopt;
}

int64_t Representation::maxScale(Type type) const {
  auto fits = [&](int64_t factor) { return lazyMultiple(type, reduced(), factor).has_value(); };
  int64_t factor = 1;
  while (factor < (1 << 16) && fits(2 * factor) && fits(-2 * factor))
    factor *= 2;
  return factor;
}

static llvm::Expected<Bound> combine(Value result, ArrayRef<Term> terms) {
  return representationOf(result).linear(result.getType(), terms);
}

llvm::Expected<Bound> ConstantOp::inferBound(ArrayRef<Bound>) {
  return representationOf(getResult()).constant(getValue().getValue());
}

llvm::Expected<Bound> AddOp::inferBound(ArrayRef<Bound> operands) {
  return combine(getResult(), {{operands[0], 1}, {operands[1], 1}});
}

llvm::Expected<Bound> SubOp::inferBound(ArrayRef<Bound> operands) {
  return combine(getResult(), {{operands[0], 1}, {operands[1], -1}});
}

llvm::Expected<Bound> NegOp::inferBound(ArrayRef<Bound> operands) {
  return combine(getResult(), {{operands[0], -1}});
}

llvm::Expected<Bound> ScaleOp::inferBound(ArrayRef<Bound> operands) {
  return combine(getResult(), {{operands[0], getFactor()}});
}

llvm::Expected<Bound> SelectOp::inferBound(ArrayRef<Bound> operands) {
  return join(operands[0], operands[1]);
}

llvm::Expected<Bound> SwapOp::inferBound(ArrayRef<Bound> operands) { return join(operands[0], operands[1]); }

llvm::Expected<Bound> MergeLanesOp::inferBound(ArrayRef<Bound> operands) {
  return std::accumulate(operands.begin() + 1, operands.end(), operands.front(), join);
}

llvm::Expected<Bound> ShuffleOp::inferBound(ArrayRef<Bound> operands) {
  return join(operands[0], operands[1]);
}

llvm::Expected<Bound> SpreadLaneOp::inferBound(ArrayRef<Bound> operands) { return operands.front(); }

} // namespace mlir::modarith
