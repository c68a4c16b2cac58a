// A list scheduler for a multiplier that starts one product a cycle. Of the products whose operands are
// there, it takes the one that starts the longest chain. Every other op goes just before the first that needs
// it: the core runs those early enough by itself, and they hold no register meanwhile.
#include "Schedule.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Dialect/Word/Word.h"
#include "pmns/Support/ListSchedule.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <set>

namespace mlir::pmns::to_word {
namespace {

/// A product may overtake only so many. That is about four reductions, and more would spill.
constexpr unsigned kWindow = 192;

bool isProduct(Operation *op) { return isa<word::Madd52Op, word::FmaOp, arith::MulFOp>(op); }

/// About that of any core with AVX-512. A store and a load of it take 10 together.
int latencyOf(Operation *op) {
  if (isProduct(op) || isa<arith::AddFOp, arith::SubFOp, arith::SIToFPOp, arith::FPToSIOp>(op))
    return 4;
  return isa<word::RoundOp>(op)                 ? 8
         : isa<word::LoadOp, word::StoreOp>(op) ? 5
         : isa<word::ShuffleOp>(op)             ? 2
                                                : 1;
}

/// What a load or a store reaches: a slot, a table, or the function for all of its caller's memory. Null if
/// that is not known, or for any other op.
Operation *memoryOf(Operation *op) {
  Value address;
  if (auto load = dyn_cast<word::LoadOp>(op))
    address = load.getAddress();
  else if (auto store = dyn_cast<word::StoreOp>(op))
    address = store.getAddress();
  else
    return nullptr;
  while (auto offset = address.getDefiningOp<word::OffsetOp>())
    address = offset.getBase();
  if (isa<BlockArgument>(address))
    return dyn_cast<func::FuncOp>(address.getParentBlock()->getParentOp());
  return isa<word::SlotOp, word::TableOp>(address.getDefiningOp()) ? address.getDefiningOp() : nullptr;
}

/// Keeps the order of a store with every other access to one memory.
struct Accesses {
  void add(unsigned number, bool isStore, SmallVectorImpl<unsigned> &before) {
    if (store)
      before.push_back(*store);
    if (!isStore)
      return loads.push_back(number);
    before.append(std::exchange(loads, {}));
    store = number;
  }

  std::optional<unsigned> store;
  SmallVector<unsigned> loads;
};

void scheduleRun(ArrayRef<Operation *> run, Operation *end) {
  ListSchedule list(end);
  DenseMap<Operation *, Accesses> memories;
  SmallVector<unsigned> products;
  for (auto [number, op] : llvm::enumerate(run)) {
    ListSchedule::Node node{op, isProduct(op), latencyOf(op)};
    if (Operation *memory = memoryOf(op))
      memories[memory].add(number, isa<word::StoreOp>(op), node.before);
    if (node.isKey)
      products.push_back(number);
    list.add(std::move(node));
  }
  std::set<unsigned> ready;
  llvm::copy(list.begin(), std::inserter(ready, ready.end()));
  ArrayRef<unsigned> rest = products;
  for (int now = 0; !ready.empty(); ++now) {
    // The oldest product is always ready, for all that it follows are older.
    rest = rest.drop_while([&](unsigned i) { return list.nodes[i].placed; });
    auto key = [&](unsigned i) {
      return std::pair(std::max(now, list.nodes[i].start), -list.nodes[i].height);
    };
    unsigned best = *std::min_element(ready.begin(), ready.upper_bound(rest.take_front(kWindow).back()),
                                      [&](unsigned i, unsigned j) { return key(i) < key(j); });
    ready.erase(best);
    now = list.nodes[best].start = key(best).first;
    list.place({best});
    llvm::copy(list.finish(best), std::inserter(ready, ready.end()));
  }
  list.placeRest();
}

void schedule(Block *block) {
  SmallVector<Operation *> run;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(*block))) {
    if (isa<arith::ConstantOp, word::SlotOp>(op))
      continue;
    if (op != &block->back() && op->getNumRegions() == 0 && (isMemoryEffectFree(op) || memoryOf(op)))
      run.push_back(op);
    else
      scheduleRun(std::exchange(run, {}), op);
  }
}
} // namespace

void scheduleInterleaved(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function->removeAttr(modarith::kInterleavedAttr)) {
      function.walk(schedule);
      keepOrder(function);
    }
}

} // namespace mlir::pmns::to_word
