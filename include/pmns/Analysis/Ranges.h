// The values that an integer can take.
#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::modarith {

/// An index counts as 64 bits.
unsigned publicWidth(Type type);

/// Whether `evaluate` knows this op of `arith`. These are the ones that a kernel may use.
bool isPublicArithmetic(Operation *op);

/// The range of one result of such an op. It is an error if some operands in range leave that undefined.
llvm::Expected<llvm::ConstantRange> evaluate(OpResult result, ArrayRef<llvm::ConstantRange> operands);

/// An upper limit on the low 32 bits of a secret integer, from the ops that made it.
uint64_t largestLowWord(Value secret);

} // namespace mlir::modarith
