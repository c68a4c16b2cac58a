#include "Outliner.h"
#include "pmns/Analysis/Bounds.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/Inseparable.h"
#include "pmns/Transforms/Notes.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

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
std::string nameOf(Operation *op) {
  std::string name = op->getName().stripDialect().str();
  auto taken = llvm::find_if(op->getOperands(), isLong);
  auto given = llvm::find_if(op->getResults(), isLong);
  int64_t from = taken == op->operand_end() ? 0 : limb::sizeOf(*taken);
  int64_t to =
      op->getNumResults() && (from || given != op->result_end()) && limb::isArray(op->getResult(0).getType())
          ? limb::sizeOf(op->getResult(0))
          : from;
  return name + "_" + (from && from != to ? std::to_string(from) + "_to_" : "") + std::to_string(to);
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
        if (isOnElements(op) || isOnArrays(op))
          ops.push_back(op);
      });
      for (Operation *op : ops) {
        if (isOnElements(op)) {
          outliner.outline(Unit(op, {}));
          continue;
        }
        std::string note = describe(op);
        func::FuncOp callee = outliner.outline(Unit(op, simpleConstants(op)), nameOf(op));
        if (!callee->hasAttr(kNotesAttr))
          addNote(callee, note);
      }
      readConstantsFromTables(function);
    }
  }
};
} // namespace
} // namespace mlir::pmns
