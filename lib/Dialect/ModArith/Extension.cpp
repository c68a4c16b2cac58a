// Which binomials define a field, and the ops of extension fields.
#include "pmns/Dialect/ModArith/ModArith.h"

using namespace mlir;
using namespace mlir::modarith;

constexpr int64_t kMaxDegree = 128;
/// Elements over a longer prime are always split, and the code of a product grows as the degree's square.
constexpr int64_t kMaxLongDegree = 12;

ElemType modarith::baseOf(ElemType field) {
  return ElemType::get(field.getContext(), field.getModulus(), 1, BigInt());
}

unsigned modarith::integerWidth(const BigInt &p, unsigned degree) {
  return (degree - 1) * llvm::alignTo(p.length(), kSecretRadix) + p.length();
}

BigInt modarith::powerModulo(const BigInt &base, const BigInt &exponent, const BigInt &modulus) {
  BigInt result = 1;
  for (unsigned bit = exponent.length(); bit-- > 0;)
    result = result * result * ((exponent >> bit).low() & 1 ? base : BigInt(1)) % modulus;
  return result;
}

// X^m - b is irreducible exactly if b is no r-th power for any prime r that divides m, and
// p = 1 mod 4 if 4 divides m. When r does not divide p - 1, everything is an r-th power.
llvm::Error modarith::requireExtension(const BigInt &p, const BigInt &degree, const BigInt &b) {
  if (int64_t most = p.length() > 64 ? kMaxLongDegree : kMaxDegree;
      degree < 2 || degree > most || b < 1 || b >= p)
    return violation(
        "an extension of GF({0}) needs a degree from 2 to {1} and a nonresidue in [1, p), not {2} "
        "and {3}",
        p.str(), most, degree.str(), b.str());
  auto reducible = [&](const std::string &why) {
    return violation("X^{0} - {1} is reducible modulo {2}: {3}", degree.str(), b.str(), p.str(), why);
  };
  if (degree % 4 == 0 && p % 4 != 1)
    return reducible("4 divides the degree, but not p - 1");
  for (int64_t rest = degree.low(), r = 2; rest > 1; ++r) {
    if (rest % r == 0 && (p % r != 1 || powerModulo(b, (p - 1) / r, p) == 1))
      return reducible(llvm::formatv("{0} = x^{1} has a solution", b.str(), r));
    while (rest % r == 0)
      rest /= r;
  }
  return llvm::Error::success();
}

LogicalResult CoefficientOp::verify() {
  ElemType field = getInput().getType();
  if (getIndex() >= field.getDegree())
    return emitOpError() << "needs an index below " << field.getDegree() << ", not " << getIndex();
  if (getType() != baseOf(field))
    return emitOpError() << "gives " << baseOf(field) << ", not " << getType();
  return success();
}

LogicalResult FromCoefficientsOp::verify() {
  if (TypeRange(SmallVector<Type>(getType().getDegree(), baseOf(getType()))) != getOperandTypes())
    return emitOpError() << "needs " << getType().getDegree() << " operands of " << baseOf(getType());
  return success();
}

OpFoldResult FrobeniusOp::fold(FoldAdaptor adaptor) {
  // Constants lie in GF(p), which the map fixes.
  return adaptor.getInput() || getPower() % getType().getDegree() == 0 ? getInput() : OpFoldResult();
}

LogicalResult ReadDigitsOp::verify() {
  auto element = dyn_cast<ElemType>(getField());
  unsigned degree =
      element ? element.getDegree() : cast<EncodedType>(getField()).getRepresentation().degree();
  if (degree == 1)
    return emitOpError("needs an extension field");
  if (!element && cast<EncodedType>(getField()).isWide())
    return emitOpError() << "cannot be for the wide type " << getField();
  if (unsigned width = integerWidth(modulusOf(getField()), degree); getType().getWidth() != width)
    return emitOpError() << "needs a secret integer of " << width << " bits, not " << getType();
  return success();
}
