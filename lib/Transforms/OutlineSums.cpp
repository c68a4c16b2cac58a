#include "Outliner.h"
#include "pmns/Analysis/Frequencies.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"
#include "pmns/Transforms/Sums.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_OUTLINESUMS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
/// With a shorter prime, a sum takes hardly more code than a call.
constexpr unsigned kMinBits = 192;
/// A function keeps the sums that run this often, if they are no more than a formula over GF(p) has.
constexpr double kOften = 32;
constexpr size_t kShortFormula = 12;
/// A longer unit saves more trips through memory, but has more shapes.
constexpr unsigned kMaxOpsInUnit = 3;

/// A linear op, or one that carries or shrinks its operand.
bool isSum(Operation *op) {
  return isa<BoundedOp>(op) && op->getNumResults() == 1 && isEncoded(op->getResult(0)) &&
         op->getNumOperands() > 0 && !op->hasTrait<Multiplies>() &&
         llvm::all_of(op->getOperandTypes(), [&](Type type) { return type == op->getResult(0).getType(); });
}

/// A choice between two elements is about as long as their sum.
bool isLongChoice(Operation *op) {
  return isa<SelectOp>(op) && isEncoded(op->getResult(0)) &&
         modulusOf(op->getResult(0).getType()).length() >= kMinBits;
}

/// Each op joins its only user. But a carry chain on wide values takes all the registers by itself.
SmallVector<Unit, 0> unitsOf(ArrayRef<Operation *> sums) {
  DenseSet<Operation *> inner;
  DenseMap<Operation *, unsigned> sizes;
  for (Operation *op : sums) {
    Value result = op->getResult(0);
    unsigned size = 1, most = isWide(result) && representationOf(result).hasCarryChains() ? 1 : kMaxOpsInUnit;
    for (Value operand : op->getOperands()) {
      unsigned part = sizes.lookup(operand.getDefiningOp());
      if (part && size + part <= most && operand.hasOneUse() && operand.getParentBlock() == op->getBlock() &&
          !op->hasTrait<Outlined>()) {
        size += part;
        inner.insert(operand.getDefiningOp());
      }
    }
    sizes[op] = size;
  }
  SmallVector<Unit, 0> units;
  for (Operation *op : sums)
    if (!inner.contains(op))
      units.emplace_back(op, inner);
  return units;
}

/// A function is as long as a dozen calls. So a shape with few uses is taken apart, unless it runs very
/// often.
SmallVector<Unit, 0> withoutRareShapes(ArrayRef<Unit> units, const Frequencies &frequencies) {
  constexpr double kWorthAFunction = 1024;
  constexpr unsigned kFewUses = 6;
  std::map<std::vector<uintptr_t>, unsigned> uses;
  for (const Unit &unit : units)
    ++uses[unit.shape()];
  SmallVector<Unit, 0> kept;
  for (const Unit &unit : units)
    if (uses[unit.shape()] > kFewUses || frequencies.of(unit.back()) >= kWorthAFunction)
      kept.push_back(unit);
    else
      for (Operation *op : unit)
        kept.emplace_back(op, DenseSet<Operation *>());
  return kept;
}

struct OutlineSums : impl::OutlineSumsBase<OutlineSums> {
  using OutlineSumsBase::OutlineSumsBase;

  void runOnOperation() override {
    Frequencies frequencies(getOperation());
    Outliner outliner(getOperation());
    SmallVector<Operation *> needed, sharable, choices;
    for (func::FuncOp function : outliner.sources()) {
      SmallVector<Operation *> sums;
      function.walk([&](Operation *op) {
        if (isSum(op))
          sums.push_back(op);
        else if (!packed && isLongChoice(op))
          choices.push_back(op);
      });
      llvm::erase_if(sums, [&](Operation *op) { return packed && isWide(op->getResult(0)); });
      if (sums.size() > kMaxInlineOps) {
        needed.append(sums);
        continue;
      }
      llvm::erase_if(sums, [&](Operation *op) {
        return packed || modulusOf(op->getResult(0).getType()).length() < kMinBits;
      });
      auto isFrequent = [&](Operation *op) { return frequencies.of(op) >= kOften; };
      if (llvm::count_if(sums, isFrequent) <= int64_t{kShortFormula})
        llvm::erase_if(sums, isFrequent);
      sharable.append(sums);
    }
    size_t wide = llvm::count_if(sharable, [](Operation *op) { return isWide(op->getResult(0)); });
    bool shares = sharable.size() + 2 * wide > most;
    if (shares)
      needed.append(sharable);
    SmallVector<Unit, 0> units = withoutRareShapes(unitsOf(needed), frequencies);
    if (shares)
      for (Operation *op : choices)
        units.emplace_back(op, DenseSet<Operation *>());
    for (const Unit &unit : units)
      outliner.outline(unit)->setAttr(kSumAttr, UnitAttr::get(&getContext()));
  }
};
} // namespace
} // namespace mlir::pmns
