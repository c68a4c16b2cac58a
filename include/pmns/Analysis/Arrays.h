// The arrays of a kernel, as a rehearsal sees them: which exist, and which of their cells hold a value.
#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::modarith {

/// Somewhere in an array. A cell is an element, or a 32-bit word of a secret integer.
struct Place {
  size_t array;
  llvm::ConstantRange cell;
  bool operator==(const Place &other) const { return array == other.array && cell == other.cell; }
};

LogicalResult reportOutside(Operation *user, const llvm::ConstantRange &index, uint64_t count);

/// Each method that fails has reported why, at `user`.
class Arrays {
public:
  Place create(Type element, uint64_t count, bool readOnly);
  /// `fate` ends the sentence "the array is used after".
  void destroy(size_t array, StringRef fate);

  FailureOr<Place> advance(Operation *user, Place place, Type element, const llvm::ConstantRange &count);
  /// Reads `count` values, of which only the first `needed` matter.
  LogicalResult read(Operation *user, const Place &place, Type element, uint64_t count, uint64_t needed);
  /// The cells count as written only if the address is `certain`.
  LogicalResult write(Operation *user, const Place &place, Type element, bool certain);

  /// The first writes to cells, in order, so that those of code that may not run can be undone.
  using Writes = std::vector<std::pair<size_t, uint64_t>>;
  size_t mark() const { return journal.size(); }
  Writes undo(size_t mark);
  void redo(const Writes &writes);

private:
  struct Array {
    Type element;
    uint64_t count;
    bool readOnly;
    StringRef fate;
    llvm::BitVector written;
  };

  LogicalResult requireType(Operation *user, const Array &array, Type element);
  LogicalResult requireInside(Operation *user, const Place &place, Type element, uint64_t count);

  std::vector<Array> arrays;
  Writes journal;
};

} // namespace mlir::modarith
