// Short bases of the lattice of polynomials that vanish at gamma.
#pragma once

#include "pmns/Support/BigInt.h"

#include "llvm/Support/Error.h"

namespace mlir::pmns {

/// A basis for degrees below n, by the LLL algorithm. It is the same on every machine.
/// Fails past the limits, or if no basis is nearly short enough for a word.
llvm::Expected<BigMatrix> reducedBasis(const BigInt &p, const BigInt &gamma, size_t n);

/// From 1 to `count` + 1 bases of the same lattice, with column sums of absolute values as small as a short
/// search finds. The best comes first.
std::vector<BigMatrix> balancedBases(const BigMatrix &basis, size_t count);

} // namespace mlir::pmns
