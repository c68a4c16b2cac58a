// LLVM gives each read of a constant its own relocation, which is three times as long as the instruction. A
// module that reads very many has them in one table instead, and each function finds that once.
#include "Lowerings.h"
#include "Schedule.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::pmns::to_word {

/// With fewer, counted in each function, the relocations are a small part of the object.
constexpr size_t kManyConstants = 512;

/// Null unless it is a whole register with words of its own in each lane. LLVM picks instructions by the
/// others.
static DenseIntElementsAttr poolable(arith::ConstantOp op) {
  auto value = dyn_cast<DenseIntElementsAttr>(op.getValue());
  bool fits = value && isa<VectorType>(value.getType()) && value.size() == limb::kPackedWords &&
              value.getElementType().isInteger(64);
  return fits && !value.isSplat() && !op.use_empty() ? value : nullptr;
}

void poolConstants(ModuleOp module) {
  llvm::MapVector<func::FuncOp, SmallVector<arith::ConstantOp>> owners;
  DenseMap<Attribute, int64_t> offsets;
  SmallVector<Attribute> words;
  size_t count = 0;
  module.walk([&](arith::ConstantOp op) {
    DenseIntElementsAttr value = poolable(op);
    if (!value)
      return;
    ++count;
    owners[op->getParentOfType<func::FuncOp>()].push_back(op);
    if (offsets.try_emplace(value, 8 * words.size()).second)
      llvm::append_range(words, value.getValues<Attribute>());
  });
  if (count < kManyConstants)
    return;
  for (auto &[function, constants] : owners) {
    auto b = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
    Words w(b);
    Value pool = w.opaque(w.table(b.getI64Type(), words));
    for (arith::ConstantOp op : constants) {
      for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
        b.setInsertionPoint(use.getOwner());
        use.set(w.load(op.getType(), w.offset(pool, offsets.at(op.getValue()))));
      }
      op.erase();
    }
  }
}

} // namespace mlir::pmns::to_word
