#include "Words.h"

namespace mlir::pmns::interpreter {

std::optional<SmallVector<uint64_t>> wordsOf(Attribute constant) {
  SmallVector<uint64_t> words;
  auto append = [&](Attribute entry) {
    auto real = dyn_cast<FloatAttr>(entry);
    if (real ? !real.getType().isF64() : !isa<IntegerAttr>(entry))
      return false;
    APInt bits = real ? real.getValue().bitcastToAPInt() : cast<IntegerAttr>(entry).getValue();
    llvm::append_range(words, In(bits.getRawData(), bits.getNumWords()));
    return true;
  };
  auto array = dyn_cast<ElementsAttr>(constant);
  auto entries = array ? array.tryGetValues<Attribute>() : std::nullopt;
  return (entries ? llvm::all_of(*entries, append) : append(constant)) ? std::optional(words) : std::nullopt;
}

std::optional<BigInt> integerOfDouble(double value) {
  constexpr int kDigits = std::numeric_limits<double>::digits;
  if (!std::isfinite(value) || value != std::trunc(value))
    return std::nullopt;
  int shift = value == 0 ? 0 : std::max(std::ilogb(value) + 1 - kDigits, 0);
  return BigInt(static_cast<int64_t>(std::ldexp(value, -shift))) << shift;
}

double nearestDouble(const BigInt &value) {
  APFloat real(0.0);
  real.convertFromAPInt(value.truncated(value.length() + 1), /*IsSigned=*/true, APFloat::rmNearestTiesToEven);
  return real.convertToDouble();
}

// The remainder is exact, and is that of the even quotient in a tie, so the rounding mode plays no part.
Action roundEach() {
  return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
    for (auto [word, result] : llvm::zip(operands[0], results[0])) {
      double x = asDouble(word);
      result = std::isfinite(x) ? bitsOf(std::copysign(x - std::remainder(x, 1.0), x)) : word;
    }
  });
}

Action subtractOnceEach(Shape shape, bool spareLanes) {
  return [=](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    for (unsigned k = 0; k < shape.entries; ++k) {
      APInt lhs = shape.get(operands[0], k), rhs = shape.get(operands[1], k);
      if ((lhs.isNegative() || rhs.isNegative()) && !(spareLanes && rhs.isZero()))
        return precondition("needs operands that are not negative, but entry {0} has {1} and {2}", k,
                            BigInt(lhs), BigInt(rhs));
      shape.set(results[0], k, lhs.ult(rhs) ? lhs : lhs - rhs);
    }
    return llvm::Error::success();
  };
}

} // namespace mlir::pmns::interpreter
