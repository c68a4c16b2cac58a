#include "Outliner.h"
#include "pmns/Analysis/Bounds.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/Inseparable.h"
#include "pmns/Transforms/Notes.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Matchers.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_OUTLINEEACH
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
bool isLong(Value value) { return limb::isArray(value.getType()) && limb::sizeOf(value) > 1; }

bool isOnElements(Operation *op) {
  auto isTied = [](Operation *each) { return each && each->hasTrait<Inseparable>(); };
  return isa<BoundedOp>(op) && touchesEncoded(op) && op->getNumOperands() > 0 && isMemoryEffectFree(op) &&
         !isTied(op) && llvm::none_of(op->getOperands(), [&](Value v) { return isTied(v.getDefiningOp()); });
}

bool isOnArrays(Operation *op) {
  return !isa<func::FuncDialect, scf::SCFDialect>(op->getDialect()) &&
         !isa<LoadOp, StoreOp, arith::ConstantOp>(op) &&
         (llvm::any_of(op->getOperands(), isLong) || llvm::any_of(op->getResults(), isLong));
}

/// The constant operands that go into the function: single words, and arrays that repeat one.
DenseSet<Operation *> simpleConstants(Operation *op) {
  DenseSet<Operation *> found;
  for (Value operand : op->getOperands())
    if (auto known = operand.getDefiningOp<arith::ConstantOp>())
      if (!isLong(operand) || isa<SplatElementsAttr>(known.getValue()))
        found.insert(known);
  return found;
}

/// Such as "select_4" or "repack_8_to_4".
std::string titleOf(Operation *op) {
  SetVector<int64_t> sizes;
  for (Value operand : llvm::make_filter_range(op->getOperands(), isLong))
    if (sizes.empty())
      sizes.insert(limb::sizeOf(operand));
  for (Value result : op->getResults())
    if (limb::isArray(result.getType()))
      sizes.insert(limb::sizeOf(result));
  std::string title = op->getName().stripDialect().str() + "_";
  llvm::raw_string_ostream os(title);
  llvm::interleave(sizes, os, "_to_");
  return title;
}

/// The most bits that a word of the array is known to have.
unsigned bitsOf(Value array) {
  DenseIntElementsAttr mask;
  if (auto repack = array.getDefiningOp<limb::RepackOp>())
    return repack.getTo();
  if (auto masked = array.getDefiningOp<arith::AndIOp>();
      masked && matchPattern(masked.getRhs(), m_Constant(&mask)))
    return *llvm::max_element(
        llvm::map_to_vector(mask, [](const APInt &word) { return word.getActiveBits(); }));
  return array.getDefiningOp<ReadOp>() ? kSecretRadix : limb::wordBits(array);
}

/// Whether the op only gives its first operand again. An optimiser would drop it, but a reader cannot.
bool isIdle(Operation *op) {
  APInt mask;
  if (auto repack = dyn_cast<limb::RepackOp>(op))
    return repack.getType() == repack.getInput().getType() && repack.getFrom() == repack.getTo() &&
           repack.getOffset() == 0 && bitsOf(repack.getInput()) <= repack.getTo();
  return isa<arith::AndIOp>(op) && limb::isArray(op->getResult(0).getType()) &&
         matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
         mask.countr_one() >= bitsOf(op->getOperand(0));
}

/// The op's name and its short attributes.
std::string describe(Operation *op) {
  constexpr size_t kLongest = 24;
  std::string line = op->getName().getStringRef().str();
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    std::string value;
    llvm::raw_string_ostream os(value);
    attribute.getValue().print(os, /*elideType=*/true);
    if (isa<UnitAttr>(attribute.getValue()))
      line += ", " + attribute.getName().str();
    else if (isa<IntegerAttr>(attribute.getValue()) && value.size() <= kLongest)
      line += ", " + attribute.getName().str() + " = " + value;
  }
  return line;
}

void readConstantsFromTables(func::FuncOp function) {
  function.walk([](arith::ConstantOp op) {
    auto words = dyn_cast<DenseElementsAttr>(op.getValue());
    if (!words || !isLong(op) || limb::isPacked(op.getType()))
      return;
    DenseElementsAttr row = words.reshape(words.getType().clone({1, words.size()}));
    for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
      ImplicitLocOpBuilder b(op.getLoc(), use.getOwner());
      Value table = b.create<limb::TableOp>(b.getType<PtrType>(), row, cast<ShapedType>(op.getType()));
      use.set(b.create<LoadOp>(op.getType(), table).getResult());
    }
    op.erase();
  });
}

struct OutlineEach : impl::OutlineEachBase<OutlineEach> {
  void runOnOperation() override {
    Outliner outliner(getOperation());
    for (func::FuncOp function : outliner.sources()) {
      SmallVector<Operation *> ops;
      function.walk([&](Operation *op) {
        if (isIdle(op)) {
          op->replaceAllUsesWith(op->getOperands().take_front());
          op->erase();
        } else if (isOnElements(op) || isOnArrays(op)) {
          ops.push_back(op);
        }
      });
      for (Operation *op : ops) {
        if (isOnElements(op)) {
          outliner.outline(Unit(op, {}));
          continue;
        }
        std::string note = describe(op), title = titleOf(op);
        func::FuncOp callee = outliner.outline(Unit(op, simpleConstants(op)));
        if (!callee->hasAttr(kNotesAttr))
          addNote(callee, note);
        callee->setAttr(kTitleAttr, StringAttr::get(&getContext(), title));
      }
      readConstantsFromTables(function);
    }
  }
};
} // namespace
} // namespace mlir::pmns
