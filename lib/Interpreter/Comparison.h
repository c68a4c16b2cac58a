// Compares a function with another version of it. Either may hold its elements encoded, and may have split an
// element of GF(p^m) into its m coefficients.
#pragma once

#include "Caller.h"

namespace mlir::pmns::interpreter {

class Comparison {
public:
  Comparison(Caller &caller, const Entry &entry, Caller &reference, Entry &model);

  /// Fails unless the two take and give the same kinds of values.
  llvm::Error checkSignatures() const;
  /// Whether the model has one lane, so that all of the function's must be given the same.
  bool isAbreast() const;

  /// The function's operands as the model takes them.
  Data translate(ArrayRef<Datum> operands) const;
  /// Which operand of the function is this buffer of the model.
  size_t counterpart(size_t buffer) const;
  llvm::Error compare(ArrayRef<Datum> translated, const Outcome &found, const Outcome &expected) const;

  Caller &caller;
  const Entry &entry;
  Caller &reference;
  Entry &model;
  /// Those of the function and of the model. A buffer that only one of them uses has that content in both.
  SmallVector<Parameter> ours, theirs;
};

} // namespace mlir::pmns::interpreter
