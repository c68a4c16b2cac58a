// What list schedulers share. The user picks the order of some *key* ops, and every other op goes just before
// the first that needs it.
#pragma once

#include "mlir/IR/Operation.h"

namespace mlir {

class ListSchedule {
public:
  /// Ops are placed by moving each in turn to just before `end`.
  explicit ListSchedule(Operation *end) : end(end) {}

  struct Node {
    Operation *op;
    bool isKey;
    int latency;
    /// Those that it follows, and that follow it.
    SmallVector<unsigned, 3> before = {}, after = {};
    /// The latencies on the longest paths from the start to this op, and from this op to the end.
    int start = 0, height = 0;
    /// How many of `before` are not finished.
    size_t awaited = 0;
    bool placed = false;
  };

  /// Ops come in their present order, and are numbered so. One follows those whose results it uses, even in a
  /// region, and those in `before`.
  void add(Node node);
  /// Ends the adding, and sets the heights. Returns the keys that follow no other key.
  SmallVector<unsigned> begin();
  /// Also places all that they follow.
  void place(SmallVector<unsigned> wanted);
  /// Takes placed keys as done. Returns the keys that were waiting only for them.
  SmallVector<unsigned> finish(ArrayRef<unsigned> keys);
  void placeRest() { place(llvm::to_vector(llvm::seq<unsigned>(nodes.size()))); }

  std::vector<Node> nodes;

private:
  void release(unsigned number, SmallVectorImpl<unsigned> &freed);
  SmallVector<unsigned> keysAfter(SmallVector<unsigned> freed);

  Operation *end;
  DenseMap<Operation *, unsigned> numbers;
};

} // namespace mlir
