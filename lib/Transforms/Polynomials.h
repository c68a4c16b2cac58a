// Arithmetic in GF(p)[X]/(X^m - b), on lists of m elements of GF(p).
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Rebuilder.h"

namespace mlir::pmns {

/// A list of any length that divides m is an element of the subfield of that degree, which has the same b.
class Polynomials {
public:
  /// Fields of a degree from `karatsuba` up use his method, unless that is 0.
  Polynomials(ImplicitLocOpBuilder &builder, modarith::ElemType field, unsigned karatsuba)
      : b(builder), base(baseOf(field)), nonresidue(field.getNonresidue()), karatsuba(karatsuba) {}

  Value constant(const BigInt &value);
  Values multiply(const Values &x, const Values &y);
  Values timesBase(const Values &x, Value factor);
  Values frobenius(const Values &x, unsigned power);

private:
  Value times(Value x, Value y);
  Values add(const Values &x, const Values &y);
  Values subtract(const Values &x, const Values &y);
  Values timesX(const Values &x);
  Values schoolbook(const Values &x, const Values &y);
  SmallVector<Values> byKaratsuba(ArrayRef<Values> x, ArrayRef<Values> y);
  SmallVector<Values> squareOfPair(const Values &low, const Values &high);

  ImplicitLocOpBuilder &b;
  modarith::ElemType base;
  BigInt nonresidue;
  unsigned karatsuba;
};

} // namespace mlir::pmns
