// A stream is a set of ops that share no value with the others, apart from constants and arguments. Each
// keeps its own order, and all advance at one pace.
#include "Streams.h"
#include "Lowerings.h"
#include "pmns/Dialect/ModArith/Packing.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::pmns::to_word {

/// Whether the op is a store to the function's own stack, which only its stream can reach.
static bool isPrivateStore(Operation &op) {
  auto store = dyn_cast<word::StoreOp>(op);
  Value address = store ? store.getAddress() : Value();
  while (address && address.getDefiningOp<word::OffsetOp>())
    address = address.getDefiningOp()->getOperand(0);
  return address && address.getDefiningOp<word::SlotOp>();
}

static void alternate(Block &body) {
  // Results may alias arguments, so nothing moves across the first store of one.
  auto end = llvm::find_if(body, [](Operation &op) {
    return op.hasTrait<OpTrait::IsTerminator>() || op.getNumRegions() ||
           !(isMemoryEffectFree(&op) || isa<word::LoadOp, word::SlotOp>(op) || isPrivateStore(op));
  });
  SmallVector<Operation *> ops;
  DenseMap<Operation *, unsigned> numbers;
  llvm::IntEqClasses streams;
  for (Operation &op : llvm::make_range(body.begin(), end)) {
    if (isa<arith::ConstantOp, word::TableOp>(op))
      continue;
    unsigned number = numbers[&op] = ops.size();
    ops.push_back(&op);
    streams.grow(ops.size());
    for (Value operand : op.getOperands())
      if (auto found = numbers.find(operand.getDefiningOp()); found != numbers.end())
        streams.join(number, found->second);
  }
  streams.compress();
  SmallVector<unsigned> lengths(streams.getNumClasses());
  SmallVector<std::pair<double, unsigned>> times;
  for (unsigned i = 0; i < ops.size(); ++i)
    times.emplace_back(lengths[streams[i]]++, i);
  for (auto &[time, i] : times)
    time /= lengths[streams[i]];
  llvm::sort(times);
  for (auto [time, i] : times)
    ops[i]->moveBefore(&*end);
}

void alternateStreams(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function->removeAttr(modarith::kInterleavedAttr)) {
      alternate(function.front());
      keepOrder(function);
    }
}

} // namespace mlir::pmns::to_word
