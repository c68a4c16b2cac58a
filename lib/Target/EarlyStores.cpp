// A function stores its results after its last load, so that they may alias its arguments. A sum of long
// arrays would then need a register for every word. But two arrays are either the same or apart, so a store
// need only wait for the loads at its own offset.
#include "EarlyStores.h"
#include "pmns/Target/Order.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {
/// The bytes that an instruction may touch, in the array behind one of the arguments.
struct Span {
  int64_t start = 0, end = INT64_MAX;
  bool overlaps(const Span &other) const { return start < other.end && other.start < end; }
};

class Scheduler {
public:
  explicit Scheduler(BasicBlock &body) : body(body), layout(body.getModule()->getDataLayout()) {}

  void run() {
    SmallVector<Instruction *> order;
    for (Instruction &each : make_range(body.begin(), body.getTerminator()->getIterator())) {
      if (isa<AllocaInst>(each))
        return; // Words go through the stack, in an order that matters.
      order.push_back(&each);
      if (!isa<StoreInst>(each) && readsArgument(each))
        readers.push_back(&each);
    }
    // Scalar words keep the order of their carry chains. Vectors are finished one after another.
    auto isVectorStore = [](Instruction *each) {
      return isa<StoreInst>(each) && getLoadStoreType(each)->isVectorTy();
    };
    if (any_of(order, isVectorStore)) {
      erase_if(order, [](Instruction *each) { return !isa<StoreInst>(each); });
      sort(order, [&](Instruction *x, Instruction *y) {
        return spanOf(x).start == spanOf(y).start ? x->comesBefore(y) : spanOf(x).start < spanOf(y).start;
      });
    }
    for (Instruction *each : order)
      if (!isa<LoadInst, GetElementPtrInst>(each))
        place(each);
  }

private:
  static bool readsArgument(Instruction &each) {
    return !each.getType()->isVoidTy() && each.mayReadFromMemory() &&
           any_of(each.operands(), [](Value *operand) {
             return operand->getType()->isPointerTy() &&
                    !isa<Constant, InlineAsm>(getUnderlyingObject(operand));
           });
  }

  Span spanOf(Instruction *access) const {
    int64_t offset = 0;
    Value *address = getLoadStorePointerOperand(access);
    if (!address || !isa<Argument>(GetPointerBaseWithConstantOffset(address, offset, layout)))
      return {};
    return {offset, offset + static_cast<int64_t>(layout.getTypeStoreSize(getLoadStoreType(access)))};
  }

  void place(Instruction *each) {
    if (!each || !placed.insert(each).second)
      return;
    for (Value *operand : each->operands())
      place(dyn_cast<Instruction>(operand));
    if (isa<StoreInst>(each))
      for (Instruction *reader : readers)
        if (spanOf(reader).overlaps(spanOf(each)))
          place(reader);
    each->moveBefore(body.getTerminator());
    if (!is_contained(readers, each))
      for (User *user : each->users())
        if (auto *store = dyn_cast<StoreInst>(user); store && store->getValueOperand() == each)
          place(store);
  }

  BasicBlock &body;
  const DataLayout &layout;
  SmallVector<Instruction *> readers;
  SmallPtrSet<Instruction *, 32> placed;
};
} // namespace

void mlir::pmns::storeEarly(Function &function) {
  if (function.hasFnAttribute(kEarlyStoresAttr) && function.size() == 1)
    Scheduler(function.front()).run();
}
