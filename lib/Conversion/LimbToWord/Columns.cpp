#include "Columns.h"

namespace mlir::pmns::to_word {

/// The registers that a reduction needs beside the factors.
constexpr unsigned kWorkingRegisters = 6;

// An op can move down if all its users do, and if it passes nothing that writes memory. Of a sum of products,
// only as many move as can keep their first factors in registers.
Columns::Columns(Context &c, ArrayRef<Value> columns) : c(c) {
  if (!c.isCrowded(static_cast<int64_t>(columns.size())))
    return;
  DenseSet<Value> wanted(columns.begin(), columns.end()), factors;
  for (Operation &op : llvm::reverse(llvm::make_range(c.b.getBlock()->begin(), c.b.getInsertionPoint()))) {
    if (op.getNumRegions() || !(isMemoryEffectFree(&op) || isa<word::LoadOp>(op)))
      break;
    if (op.getNumResults() != 1 || op.getNumOperands() == 0 ||
        (op.use_empty() && !wanted.contains(op.getResult(0))) ||
        !llvm::all_of(op.getUsers(), [&](Operation *user) { return movable.contains(user); }))
      continue;
    if (auto product = dyn_cast<word::MulWideOp>(op); product && !product.getLhs().hasOneUse())
      if (factors.insert(product.getLhs()).second && factors.size() + kWorkingRegisters > c.target.registers)
        break;
    movable.insert(&op);
  }
}

Value Columns::fetch(Value column) {
  Operation *op = column ? column.getDefiningOp() : nullptr;
  if (op && movable.erase(op)) {
    for (Value operand : op->getOperands())
      fetch(operand);
    op->moveBefore(c.b.getBlock(), c.b.getInsertionPoint());
  }
  return column;
}

} // namespace mlir::pmns::to_word
