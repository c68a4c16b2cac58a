// Memory holds no pointers, so an op reaches only the memory behind its own pointer operands.
#include "Aliasing.h"

#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::pmns {
using namespace modarith;

namespace {

Value rootOf(Value address) {
  while (isa_and_present<AdvanceOp, CarveOp>(address.getDefiningOp()))
    address = address.getDefiningOp()->getOperand(0);
  return address;
}

bool isArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && isa<func::FuncOp>(argument.getOwner()->getParentOp());
}

/// Arguments may overlap each other, but not the function's own stack space. A pointer that a loop carries or
/// a call returns may point anywhere.
bool mayShareRoot(Value first, Value second) {
  Value one = rootOf(first), other = rootOf(second);
  auto isOwn = [](Value root) { return isa_and_present<AllocaOp>(root.getDefiningOp()); };
  auto isKnown = [&](Value root) { return isOwn(root) || isArgument(root); };
  return one == other || !isKnown(one) || !isKnown(other) || !(isOwn(one) || isOwn(other));
}

/// The place as a known count of its own arrays from some other address.
std::pair<Value, int64_t> baseAndIndex(Place place) {
  int64_t index = 0;
  while (auto step = place.address.getDefiningOp<AdvanceOp>()) {
    std::optional<int64_t> count = getConstantIntValue(step.getCount());
    if (!count || step.getElement() != place.type || !llvm::isInt<32>(*count))
      break;
    index += *count;
    place.address = step.getBase();
  }
  return {place.address, index};
}

bool mayOverlap(Place first, Place second) {
  auto [base, index] = baseAndIndex(first);
  auto [otherBase, otherIndex] = baseAndIndex(second);
  if (first.type == second.type && base == otherBase)
    return index == otherIndex;
  return mayShareRoot(first.address, second.address);
}

bool mayUse(Operation *root, Place place, bool countReads) {
  auto uses = [&](Operation *op) {
    if (auto store = dyn_cast<StoreOp>(op))
      return mayOverlap({store.getAddress(), store.getValue().getType()}, place);
    if (auto load = dyn_cast<LoadOp>(op))
      return countReads && mayOverlap({load.getAddress(), load.getType()}, place);
    if (isa<AdvanceOp, CarveOp, PrefetchOp>(op) ||
        (!countReads && isa<LookupOp, ReadOp, LoadRowsOp, LoadPublicOp>(op)))
      return false;
    return llvm::any_of(op->getOperands(), [&](Value each) {
      return isa<PtrType>(each.getType()) && mayShareRoot(each, place.address);
    });
  };
  return root->walk([&](Operation *op) { return uses(op) ? WalkResult::interrupt() : WalkResult::advance(); })
      .wasInterrupted();
}

} // namespace

bool mayWrite(Operation *op, Place place) {
  return !rootOf(place.address).getDefiningOp<limb::TableOp>() && mayUse(op, place, /*countReads=*/false);
}

bool mayReadOrWrite(Operation *op, Place place) { return mayUse(op, place, /*countReads=*/true); }

bool anyAfter(Operation *first, Operation *last, function_ref<bool(Operation *)> test) {
  constexpr unsigned kMaxOps =
      512; // A search from every op would otherwise be quadratic in a block's length.
  for (unsigned seen = 0; first != last; ++seen) {
    first = first->getNextNode();
    if (seen == kMaxOps || test(first))
      return true;
  }
  return false;
}

} // namespace mlir::pmns
