#include "Waste.h"

#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::pmns::c {

/// Whether the pointer serves only for stores, which are then added to the list.
static bool isOnlyStoredTo(Value pointer, SmallVector<Operation *> &stores) {
  return llvm::all_of(pointer.getUsers(), [&](Operation *user) {
    if (isa<word::StoreOp>(user))
      stores.push_back(user);
    return isa<word::StoreOp>(user) ||
           (isa<word::OffsetOp>(user) && isOnlyStoredTo(user->getResult(0), stores));
  });
}

/// Drops the choices whose results are unused.
static bool narrow(word::SelectOp op) {
  SmallVector<Value> results, ifSet, ifClear;
  for (auto [result, set, clear] : llvm::zip(op.getResults(), op.getIfSet(), op.getIfClear()))
    if (!result.use_empty()) {
      results.push_back(result);
      ifSet.push_back(set);
      ifClear.push_back(clear);
    }
  if (results.empty() || results.size() == op.getNumResults())
    return false;
  auto kept =
      OpBuilder(op).create<word::SelectOp>(op.getLoc(), TypeRange(results), op.getMask(), ifSet, ifClear);
  for (auto [old, result] : llvm::zip(results, kept.getResults()))
    old.replaceAllUsesWith(result);
  op.erase();
  return true;
}

static bool removeSome(func::FuncOp function) {
  SmallVector<Operation *> waste;
  bool narrowed = false;
  function.walk([&](Operation *op) {
    SmallVector<Operation *> stores;
    if (isa<word::PrefetchOp>(op))
      waste.push_back(op);
    else if (isa<word::SlotOp>(op) && isOnlyStoredTo(op->getResult(0), stores))
      waste.append(stores);
    else if (auto choice = dyn_cast<word::SelectOp>(op))
      narrowed |= narrow(choice);
  });
  for (Operation *op : waste)
    op->erase();
  return narrowed || !waste.empty();
}

void removeWaste(func::FuncOp function) {
  while (removeSome(function)) {
    RewritePatternSet patterns(function.getContext());
    scf::ForOp::getCanonicalizationPatterns(patterns, function.getContext());
    scf::IfOp::getCanonicalizationPatterns(patterns, function.getContext());
    (void)applyPatternsAndFoldGreedily(function, std::move(patterns)); // It erases dead ops as it goes.
  }
}

} // namespace mlir::pmns::c
