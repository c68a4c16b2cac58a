#include "pmns/Dialect/ModArith/Inequalities.h"

namespace mlir::modarith {

llvm::Error requireUnder(const BigInt &value, const BigInt &limit, const Twine &name, StringRef what) {
  if (value < limit)
    return llvm::Error::success();
  return violation("{0} may reach {1}, but must stay below {2} = {3}", what, value.approximate(), name,
                   limit.approximate());
}

llvm::Error requireLifted(const BigInt &below, const BigInt &offset, const BigInt &unit, const Twine &name,
                          StringRef what) {
  if (below <= offset * unit)
    return llvm::Error::success();
  return violation("{0} may be as low as {1}, which an offset of {2} {3} leaves negative: it needs {4} {3}",
                   what, (-below).approximate(), offset.str(), name, (-(-below / unit)).str());
}

std::string describeExcess(const Representation &system, const Bound &bound, const Bound &limit) {
  std::string text = system.describe(bound);
  if (system.describe(join(bound, limit)) != system.describe(limit))
    return text;
  auto [entry, most] = std::mismatch(bound.begin(), bound.end(), limit.begin(), std::less_equal<>());
  return llvm::formatv("{0}, where entry {1} of the bound is too large by {2}", text, entry - bound.begin(),
                       (*entry - *most).approximate());
}

} // namespace mlir::modarith
