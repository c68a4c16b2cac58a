// Runs the public part of a kernel at compile time: its loops, indices and addresses.
//
// That part is the same on every call, but for public arguments and what is declassified.
// Where a value is not known, or a loop is too long to follow, a range of values stands in.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::modarith {

struct Rehearsal {
  /// How often each block runs in one call.
  DenseMap<Block *, uint64_t> runs;
  /// False if that varies, or if a long loop hid it.
  bool exact = true;
};

/// Fails, with a diagnostic, if a public op may be undefined; with `memory`, also if an array is misused.
/// The ops must be those that `verify-kernel` allows, or their planned forms.
FailureOr<Rehearsal> rehearse(func::FuncOp kernel, bool memory);

} // namespace mlir::modarith
