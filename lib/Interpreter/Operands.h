// Draws the operands of a function.
#pragma once

#include "Caller.h"

namespace mlir::pmns::interpreter {

class Operands {
public:
  /// With `uniform`, all lanes get the same.
  Operands(Session &session, func::FuncOp function, SmallVector<Parameter> parameters, uint64_t seed,
           bool uniform);

  /// Fails if a value has no bound to draw within.
  llvm::Expected<Data> draw(unsigned trial);
  /// Makes a buffer longer from now on. False if it is as long as it may be.
  bool lengthen(const Overrun &overrun);

private:
  /// Which corner a value takes, if it takes one.
  using Corner = std::optional<uint64_t>;

  Datum drawValue(size_t operand, unsigned trial);
  Datum drawLane(size_t operand, Corner corner);
  BigInt drawInteger(const BigInt &low, const BigInt &high, Corner corner);

  Session &session;
  func::FuncOp function;
  const SmallVector<Parameter> parameters;
  Draws draws;
  const bool uniform;
  /// Whether the function's public integers may be counts or indices.
  bool counts = false;
  SmallVector<size_t> lengths;
  SmallVector<SmallVector<Form>> corners;
};

} // namespace mlir::pmns::interpreter
