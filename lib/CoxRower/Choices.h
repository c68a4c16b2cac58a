// The core has no unit for integers. So the compiler runs a function's integer ops itself, with each secret
// bit as an unknown, and learns how often each loop runs and which bits make each choice.
#pragma once

#include "Program.h"

namespace mlir::cox_rower {

/// The exclusive or of these bits, in rising order. It has no kZero.
using Parity = SmallVector<Tap, 2>;

struct Choices {
  DenseMap<Operation *, int64_t> rounds;
  /// For a select or a swap of elements: its bit, each time that it runs.
  DenseMap<Operation *, std::vector<Parity>> bits;
};

/// The secret arguments' bits have their places in the order of the arguments.
FailureOr<Choices> findChoices(func::FuncOp function);

} // namespace mlir::cox_rower
