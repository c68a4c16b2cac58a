// The product's multiplications keep their order, which suits the registers, and so do the accesses to the
// stack. These are the *fixed* ops. Whatever follows from them goes soon after its operands. The rest, such
// as the loads of factors, go as late as they can.
#include "Interleave.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

namespace mlir::pmns::to_word {

static Value baseOf(Value address) {
  while (isa_and_present<word::OffsetOp, word::OpaqueOp>(address.getDefiningOp()))
    address = address.getDefiningOp()->getOperand(0);
  return address;
}

/// Whether other ops may move across it. It writes at most to the function's own stack.
static bool isPassable(Operation &op) {
  if (auto store = dyn_cast<word::StoreOp>(op))
    return baseOf(store.getAddress()).getDefiningOp<word::SlotOp>();
  return op.getNumRegions() == 0 && (isMemoryEffectFree(&op) || isa<word::LoadOp, word::SlotOp>(op));
}

static bool mayTouchStack(Operation *op) {
  auto load = dyn_cast<word::LoadOp>(op);
  if (!load)
    return isa<word::StoreOp>(op);
  Value base = baseOf(load.getAddress());
  return isa<BlockArgument>(base) ? !isa<func::FuncOp>(base.getParentBlock()->getParentOp())
                                  : !base.getDefiningOp<word::TableOp>();
}

namespace {
class Scheduler {
public:
  Scheduler(Context &c, ArrayRef<Operation *> ops) : c(c), ops(ops), unplaced(ops.begin(), ops.end()) {
    for (Operation *op : ops) {
      auto isEarly = [&](Value operand) { return awaited.contains(operand.getDefiningOp()); };
      auto count = static_cast<unsigned>(llvm::count_if(op->getOperands(), isEarly));
      auto product = dyn_cast<word::MulWideOp>(op);
      // A row of a product shares its first factor. The square of a limb does not, and waits for its column.
      bool inRow = product && !product.getLhs().hasOneUse() && !reducing.contains(product.getLhs());
      if (inRow || mayTouchStack(op)) {
        fixed.push_back(op);
        awaited[op] = kNever;
        hasRows |= inRow;
      } else if (count) {
        awaited[op] = count;
      }
      if (product || llvm::any_of(op->getOperands(), [&](Value each) { return reducing.contains(each); }))
        reducing.insert(op->result_begin(), op->result_end());
    }
  }

  void run() {
    if (!hasRows)
      return;
    for (Operation *op : fixed) {
      move(op);
      if (isa<word::MulWideOp>(op))
        tick();
    }
    while (!ready.empty())
      tick();
    for (Operation *op : ops)
      move(op);
  }

private:
  static constexpr unsigned kNever = ~0U;
  /// Any sooner, and ops that wait for each other would fill the queue from which a core issues.
  static constexpr unsigned kDelay = 3;

  void tick() {
    for (; !ready.empty() && ready.front().first <= now; ready.pop_front())
      move(ready.front().second);
    ++now;
  }

  void move(Operation *op) {
    if (!unplaced.erase(op))
      return;
    for (Value operand : op->getOperands())
      move(operand.getDefiningOp());
    op->moveBefore(c.b.getBlock(), c.b.getInsertionPoint());
    if (!awaited.contains(op))
      return;
    for (Operation *user : op->getUsers())
      if (auto found = awaited.find(user); found != awaited.end() && --found->second == 0)
        ready.emplace_back(now + kDelay, user);
  }

  Context &c;
  ArrayRef<Operation *> ops;
  DenseSet<Operation *> unplaced;
  SmallVector<Operation *> fixed;
  /// For each fixed op and each that follows from one, how many such operands are still to be placed.
  DenseMap<Operation *, unsigned> awaited;
  /// The values that follow from a multiplication.
  DenseSet<Value> reducing;
  bool hasRows = false;
  /// Those that await nothing more, each with its time. Time is counted in multiplications.
  std::deque<std::pair<unsigned, Operation *>> ready;
  unsigned now = 0;
};
} // namespace

void interleave(Context &c) {
  SmallVector<Operation *> ops;
  for (Operation &op : llvm::reverse(llvm::make_range(c.b.getBlock()->begin(), c.b.getInsertionPoint()))) {
    if (!isPassable(op))
      break;
    // Constants and slots stay at the start of the function, where later ops will look for them.
    if (!isa<arith::ConstantOp, word::SlotOp>(op))
      ops.push_back(&op);
  }
  std::reverse(ops.begin(), ops.end());
  Scheduler(c, ops).run();
}

} // namespace mlir::pmns::to_word
