// A folded op is evaluated by the statement that ends up holding it, its *anchor*. Variables change only at
// the end of a loop's body, so that is right for any op but a load, which no write may then overtake.
#include "Folds.h"
#include "Program.h"

#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns::c {

/// Whether an address names the op's operand, and not its result.
static bool scales(Operation *op) {
  return op->getNumResults() == 1 && multipleOf(op->getResult(0)).value != op->getResult(0) &&
         llvm::any_of(op->getUsers(), llvm::IsaPred<word::OffsetOp>);
}

bool isSymbolic(Operation *op) {
  return isa<arith::ConstantOp, word::OffsetOp, word::TableOp>(op) ||
         (scales(op) && llvm::all_of(op->getUsers(), llvm::IsaPred<word::OffsetOp>));
}

bool isChain(Operation *op) {
  return isa<word::AddCarryOp, word::SubBorrowOp, word::MacRowOp, word::MacRowInPlaceOp, word::FinishSquareOp,
             word::ReduceOnceOp>(op);
}

/// Whether the operand may be evaluated after its user's place, or after a part of its user's writes.
static bool isReadLater(OpOperand &use) {
  Operation *user = use.getOwner();
  return isa<word::OffsetOp, word::MacRowInPlaceOp>(user) || scales(user) ||
         (isa<scf::ForOp>(user) && use.getOperandNumber() < cast<scf::ForOp>(user).getNumControlOperands());
}

/// Whether the user's C names the operand more than once.
static bool isRepeated(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto row = dyn_cast<word::MacRowOp>(user))
    return use.get() == row.getFactor();
  return isa<word::ReduceOnceOp, word::FinishSquareOp, arith::RemUIOp, arith::RemSIOp, arith::MaxUIOp,
             arith::MinSIOp, arith::MaxSIOp, arith::AddUIExtendedOp>(user);
}

/// Such as `a[2]`, which is as good as a variable.
static bool isBriefLoad(Operation *op) {
  auto load = dyn_cast<word::LoadOp>(op);
  if (!load || !load.getType().isInteger(64) || load.getAlignment() < 8)
    return false;
  auto step = load.getAddress().getDefiningOp<word::OffsetOp>();
  return !step || (step.getBytes().getDefiningOp<arith::ConstantOp>() &&
                   !step.getBase().getDefiningOp<word::OffsetOp>());
}

static bool isExpression(Operation *op) {
  return op->getNumResults() == 1 && !op->getNumRegions() &&
         !isa<word::PtrType>(op->getResult(0).getType()) && !isChain(op) &&
         (isMemoryEffectFree(op) || isa<word::LoadOp>(op));
}

static void findFolds(Block &block, DenseSet<Operation *> &folds) {
  constexpr unsigned kDeepest = 4;
  struct Place {
    /// The writes that follow the anchor, and the anchor's own.
    unsigned writesLeft, depth;
  };
  DenseMap<Operation *, Place> places;
  unsigned writes = 0;
  for (Operation &op : llvm::reverse(block)) {
    writes += op.getNumRegions() || isa<word::StoreOp, word::MacRowInPlaceOp, func::CallOp>(op);
    bool isBrief = isBriefLoad(&op);
    auto takesIt = [&](OpOperand &use) {
      auto user = places.find(use.getOwner());
      if (user == places.end() || isReadLater(use) ||
          (isa<word::LoadOp>(op) && user->second.writesLeft != writes))
        return false;
      return isBrief || (op.hasOneUse() && !isRepeated(use) && user->second.depth < kDeepest);
    };
    Place place{writes, 0};
    if (isExpression(&op) && !isSymbolic(&op) && !op.use_empty() && llvm::all_of(op.getUses(), takesIt)) {
      folds.insert(&op);
      place = places.at(*op.user_begin());
      ++place.depth;
    }
    places[&op] = place;
  }
}

DenseSet<Operation *> findFolds(func::FuncOp function) {
  DenseSet<Operation *> folds;
  function.walk([&](Block *block) { findFolds(*block, folds); });
  return folds;
}

} // namespace mlir::pmns::c
