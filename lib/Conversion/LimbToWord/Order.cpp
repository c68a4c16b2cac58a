// Functions whose instructions stay in the order in which they are written here.
#include "pmns/Target/Order.h"
#include "Lowerings.h"
#include "Schedule.h"
#include "pmns/Transforms/Sums.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pmns::to_word {

/// Its entries become attributes of the LLVM function.
constexpr StringLiteral kPassthrough = "passthrough";

void keepOrder(func::FuncOp function) {
  function->setAttr(kPassthrough, Builder(function).getStrArrayAttr(kKeepOrderAttr));
}

void keepOrder(Context &c) {
  keepOrder(c.b.getInsertionBlock()->getParent()->getParentOfType<func::FuncOp>());
}

// Ops on whole arrays give one step for every word, and then the next step, which keeps all of them live. So
// an op that is the last to use its newest operand moves up to it. That never takes another register.
static void follow(Operation *op) {
  Operation *newest = nullptr;
  for (Value operand : op->getOperands())
    if (Operation *maker = operand.getDefiningOp();
        maker && maker->getBlock() == op->getBlock() && (!newest || newest->isBeforeInBlock(maker)))
      newest = maker;
  if (!newest || !isa<word::FmaOp, word::RoundOp, arith::AddFOp, arith::SubFOp, arith::MulFOp>(newest))
    return;
  if (llvm::all_of(newest->getUsers(), [&](Operation *user) { return user == op; }) &&
      newest->getNextNode() != op)
    op->moveAfter(newest);
}

void shortenLives(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function->removeAttr(kSumAttr))
      function->setAttr(kPassthrough, Builder(module).getStrArrayAttr({kKeepOrderAttr, kEarlyStoresAttr}));
    auto marks = function->getAttrOfType<ArrayAttr>(kPassthrough);
    if (!marks || !llvm::is_contained(marks, StringAttr::get(module.getContext(), kKeepOrderAttr)))
      continue;
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isa<word::FmaOp, word::RoundOp, arith::AddFOp, arith::SubFOp, arith::MulFOp>(op))
        ops.push_back(op);
    });
    llvm::for_each(ops, follow);
  }
}

} // namespace mlir::pmns::to_word
