// A list scheduler for a multiplier that starts one product a cycle. Of the products whose operands are
// there, it takes the one that starts the longest chain. Every other op goes just before the first that needs
// it: the core runs those early enough by itself, and they hold no register meanwhile.
#include "Schedule.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Dialect/Word/Word.h"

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

/// Schedules a run of ops by moving each in turn to just before `end`.
class Scheduler {
public:
  Scheduler(ArrayRef<Operation *> run, Operation *end) : end(end) {
    DenseMap<Operation *, unsigned> numbers;
    DenseMap<Operation *, Accesses> memories;
    for (Operation *op : run) {
      unsigned number = numbers[op] = nodes.size();
      Node node{op, static_cast<unsigned>(products.size())};
      for (Value operand : op->getOperands())
        if (auto found = numbers.find(operand.getDefiningOp()); found != numbers.end())
          node.before.push_back(found->second);
      if (Operation *memory = memoryOf(op))
        memories[memory].add(number, isa<word::StoreOp>(op), node.before);
      for (unsigned earlier : node.before)
        nodes[earlier].after.push_back(number);
      node.awaited = node.before.size();
      nodes.push_back(std::move(node));
      if (isProduct(op))
        products.push_back(number);
    }
    for (Node &node : llvm::reverse(nodes)) {
      for (unsigned later : node.after)
        node.height = std::max(node.height, nodes[later].height);
      node.height += latencyOf(node.op);
    }
  }

  void run() {
    auto all = llvm::to_vector(llvm::seq<unsigned>(nodes.size()));
    arrive(
        SmallVector<unsigned>(llvm::make_filter_range(all, [&](unsigned i) { return !nodes[i].awaited; })));
    for (unsigned oldest = 0; !ready.empty(); ++now) {
      while (nodes[products[oldest]].placed)
        ++oldest;
      unsigned best = pick(oldest);
      ready.erase(best);
      now = nodes[best].start = std::max(now, nodes[best].start);
      place({best});
      SmallVector<unsigned> freed;
      release(best, freed);
      arrive(freed);
    }
    place(all);
  }

private:
  struct Node {
    Operation *op;
    /// How many products come before it in the run.
    unsigned rank;
    SmallVector<unsigned, 3> before = {}, after = {};
    /// How many of `before` have no time yet.
    size_t awaited = 0;
    /// The cycles from the start of the run, and to its end.
    int start = 0, height = 0;
    bool placed = false;
  };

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

  /// The oldest product is always ready, for all that it follows are older.
  unsigned pick(unsigned oldest) const {
    auto key = [&](unsigned i) { return std::pair(std::max(now, nodes[i].start), -nodes[i].height); };
    unsigned best = *ready.begin();
    for (unsigned i : ready) {
      if (nodes[i].rank >= oldest + kWindow)
        break;
      best = key(i) < key(best) ? i : best;
    }
    return best;
  }

  void release(unsigned i, SmallVectorImpl<unsigned> &freed) {
    for (unsigned later : nodes[i].after) {
      nodes[later].start = std::max(nodes[later].start, nodes[i].start + latencyOf(nodes[i].op));
      if (--nodes[later].awaited == 0)
        freed.push_back(later);
    }
  }

  void arrive(SmallVector<unsigned> freed) {
    while (!freed.empty())
      if (unsigned i = freed.pop_back_val(); isProduct(nodes[i].op))
        ready.insert(i);
      else
        release(i, freed);
  }

  /// Also places all that they need.
  void place(SmallVector<unsigned> wanted) {
    SmallVector<unsigned> found;
    while (!wanted.empty())
      if (unsigned i = wanted.pop_back_val(); !std::exchange(nodes[i].placed, true)) {
        found.push_back(i);
        wanted.append(nodes[i].before);
      }
    llvm::sort(found);
    for (unsigned i : found)
      nodes[i].op->moveBefore(end);
  }

  Operation *end;
  std::vector<Node> nodes;
  SmallVector<unsigned> products;
  /// The products that follow none but those that are placed.
  std::set<unsigned> ready;
  int now = 0;
};

void schedule(Block *block) {
  SmallVector<Operation *> run;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(*block))) {
    if (isa<arith::ConstantOp, word::SlotOp>(op))
      continue;
    if (op != &block->back() && op->getNumRegions() == 0 && (isMemoryEffectFree(op) || memoryOf(op)))
      run.push_back(op);
    else
      Scheduler(std::exchange(run, {}), op).run();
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
