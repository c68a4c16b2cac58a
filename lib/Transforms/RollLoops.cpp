// Two arrays of one type lie in the same place or apart. So a word may be stored before the next is loaded.
#include "ShareCopies.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Notes.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_ROLLLOOPS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
/// Whether the op makes word i of an `array` from word i of others.
bool goesWordByWord(Operation *op, Type array) {
  if (auto known = dyn_cast<arith::ConstantOp>(op))
    return isa<SplatElementsAttr>(known.getValue());
  if (isa<LoadOp, SelectOp>(op))
    return true;
  return op->hasTrait<OpTrait::Elementwise>() &&
         llvm::all_of(op->getOperandTypes(), [&](Type type) { return type == array; });
}

/// The function must end with its only store, of a value that is made word by word.
void roll(func::FuncOp function) {
  Block &body = function.front();
  auto store = dyn_cast_if_present<StoreOp>(body.getTerminator()->getPrevNode());
  auto array = store ? dyn_cast<RankedTensorType>(store.getValue().getType()) : nullptr;
  if (!array || array.getNumElements() == 1 || function.getNumResults() > 0)
    return;
  SmallVector<Operation *> steps;
  for (Operation &op : llvm::make_range(body.begin(), store->getIterator())) {
    bool isStep = op.getNumResults() == 1 && op.getResult(0).getType() == array;
    if (isStep ? !goesWordByWord(&op, array) : !isa<LoadOp, arith::ConstantOp>(op))
      return;
    if (isStep)
      steps.push_back(&op);
  }
  steps.push_back(store);

  ImplicitLocOpBuilder b(store.getLoc(), body.getTerminator());
  RankedTensorType word = array.clone({1});
  SmallVector<Value> limits;
  for (int64_t limit : {int64_t{0}, array.getNumElements(), int64_t{1}})
    limits.push_back(b.create<arith::ConstantIntOp>(limit, 64));
  auto loop = b.create<scf::ForOp>(limits[0], limits[1], limits[2]);
  b.setInsertionPointToStart(loop.getBody());
  IRMapping mapping;
  for (Operation *step : steps) {
    for (Value address : step->getOperands())
      if (isa<PtrType>(address.getType()) && !mapping.contains(address))
        mapping.map(address, b.create<AdvanceOp>(address.getType(), address, loop.getInductionVar(), word));
    Operation *copy = b.clone(*step, mapping);
    if (auto known = dyn_cast<arith::ConstantOp>(copy))
      known.setValueAttr(cast<SplatElementsAttr>(known.getValue()).resizeSplat(word));
    for (Value result : copy->getResults())
      result.setType(word);
  }
  for (Operation *step : llvm::reverse(steps))
    step->erase();
}

struct RollLoops : impl::RollLoopsBase<RollLoops> {
  void runOnOperation() override {
    shareEveryCopy(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function->hasAttr(kOutlinedAttr) && !function->hasAttr(kOnElementsAttr))
        roll(function);
  }
};
} // namespace
} // namespace mlir::pmns
