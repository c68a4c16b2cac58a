// A packed reduction is one long chain of dependent instructions, and a core's window holds little more
// than one. So independent calls of outlined reductions become one call, of a function with all their bodies.
// In a short block that runs often they are inlined instead, so that each round can overlap the next.
#include "pmns/Analysis/Contracts.h"
#include "pmns/Analysis/Frequencies.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Support/ListSchedule.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/IR/IRMapping.h"

#include <map>
#include <set>

namespace mlir::pmns {
#define GEN_PASS_DEF_INTERLEAVEREDUCTIONS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

/// Each set of shapes needs a function of its own. This many copies of a reduction may be made in all.
constexpr size_t kMaxCopies = 56;
/// A block is inlined if it runs this often, and has no more reductions than would make so many full groups.
constexpr double kOften = 24;
constexpr size_t kMaxInlinedGroups = 3;
/// A longer sum of products keeps the multiplier busy by itself.
constexpr int64_t kMaxProducts = 3;

Value cloneBody(OpBuilder &b, func::FuncOp callee, ValueRange arguments, bool interleaved) {
  IRMapping mapping;
  mapping.map(callee.getArguments(), arguments);
  for (Operation &op : callee.front().without_terminator())
    if (Operation *copy = b.clone(op, mapping); interleaved && op.hasTrait<Reduces>())
      copy->setAttr(kInterleavedAttr, b.getUnitAttr());
  return mapping.lookup(callee.front().getTerminator()->getOperand(0));
}

/// The outlined functions of a module, and those that run several of them.
class Callees {
public:
  explicit Callees(ModuleOp module) : symbols(module) {}

  /// Null unless the op calls an outlined function, which has no effects.
  func::FuncOp outlined(Operation *op) const {
    auto call = dyn_cast<func::CallOp>(op);
    auto callee = call ? symbols.lookup<func::FuncOp>(call.getCallee()) : nullptr;
    auto isBounded = [](Operation &inner) { return isa<BoundedOp, func::ReturnOp>(inner); };
    return callee && callee->hasAttr(kOutlinedAttr) && llvm::all_of(callee.getOps(), isBounded) ? callee
                                                                                                : nullptr;
  }

  /// How many like it may run together.
  unsigned company(Operation *op) const {
    func::FuncOp callee = outlined(op);
    auto reduces = [](Operation &inner) { return inner.hasTrait<Reduces>(); };
    // A conversion from an integer is long, and rare.
    if (!callee || op->getNumResults() != 1 || !llvm::all_of(op->getOperands(), isEncoded) ||
        llvm::none_of(callee.getOps(), reduces) || llvm::count_if(callee.getOps(), [](Operation &inner) {
                                                     return inner.hasTrait<Multiplies>();
                                                   }) > kMaxProducts)
      return 1;
    return packingOf(op->getResult(0).getType()).reductions;
  }

  /// Whether so many more copies are allowed. If so, they are counted.
  bool reserve(size_t count) {
    if (copies + count > kMaxCopies)
      return false;
    copies += count;
    return true;
  }

  void inlineAll(ArrayRef<Operation *> calls, Operation *end) {
    OpBuilder b(end);
    end->getParentOfType<func::FuncOp>()->setAttr(kInterleavedAttr, b.getUnitAttr());
    for (Operation *call : calls) {
      call->getResult(0).replaceAllUsesWith(
          cloneBody(b, outlined(call), call->getOperands(), calls.size() > 1));
      call->erase();
    }
  }

  /// Replaces the calls with one, before `end`, unless that takes too much new code.
  void merge(MutableArrayRef<Operation *> calls, Operation *end) {
    auto key = [&](Operation *call) { return outlined(call).getName(); };
    llvm::sort(calls, [&](Operation *x, Operation *y) {
      return key(x) == key(y) ? x->isBeforeInBlock(y) : key(x) < key(y);
    });
    std::vector<Operation *> parts;
    SmallVector<Value> operands, results;
    for (Operation *call : calls) {
      parts.push_back(outlined(call));
      llvm::append_range(operands, call->getOperands());
      results.push_back(call->getResult(0));
    }
    OpBuilder b(end);
    func::FuncOp &function = merged[parts];
    if (!function && !reserve(parts.size()))
      return;
    if (!function)
      function =
          join(parts, b.getFunctionType(ValueRange(operands).getTypes(), ValueRange(results).getTypes()));
    auto together = b.create<func::CallOp>(calls.front()->getLoc(), function, operands);
    for (auto [call, result] : llvm::zip(calls, together.getResults())) {
      call->getResult(0).replaceAllUsesWith(result);
      call->erase();
    }
  }

private:
  func::FuncOp join(ArrayRef<Operation *> parts, FunctionType type) {
    auto first = cast<func::FuncOp>(parts.front());
    OpBuilder b(first.getContext());
    auto function =
        func::FuncOp::create(first.getLoc(), (first.getName() + ".x" + Twine(parts.size())).str(), type);
    function.setPrivate();
    for (StringRef mark : {kOutlinedAttr, kInterleavedAttr})
      function->setAttr(mark, b.getUnitAttr());
    b.setInsertionPointToStart(function.addEntryBlock());
    ArrayRef<BlockArgument> arguments = function.getArguments();
    SmallVector<Value> results;
    for (Operation *part : parts) {
      auto callee = cast<func::FuncOp>(part);
      results.push_back(cloneBody(b, callee, arguments, /*interleaved=*/true));
      arguments = arguments.drop_front(callee.getNumArguments());
    }
    b.create<func::ReturnOp>(function.getLoc(), results);
    symbols.insert(function);
    return function;
  }

  SymbolTable symbols;
  std::map<std::vector<Operation *>, func::FuncOp> merged;
  size_t copies = 0;
};

/// Ops with effects keep their order. The rest go as late as they can, so that few values live across a call.
class Scheduler {
public:
  Scheduler(Block &block, Callees &callees) : end(block.getTerminator()), callees(callees), list(end) {
    std::optional<unsigned> lastEffect;
    for (Operation &op : block.without_terminator()) {
      size_t most = callees.company(&op);
      ListSchedule::Node node{&op, most > 1, /*latency=*/most > 1}; // A height then counts rounds.
      if (!callees.outlined(&op) && (op.getNumRegions() || !isMemoryEffectFree(&op)))
        if (std::optional<unsigned> previous = std::exchange(lastEffect, list.nodes.size()))
          node.before.push_back(*previous);
      count += node.isKey;
      company = std::max(company, most);
      list.add(std::move(node));
    }
  }

  void run(double frequency) {
    addReady(list.begin());
    if (ready.empty())
      return;
    int rounds = -ready.begin()->first;
    end->setAttr(kRoundsAttr, Builder(end).getI64IntegerAttr(rounds));
    if (count < 2)
      return;
    // Rounds that are nearly full hide their own latency.
    bool waits = count < (company - 1) * rounds;
    bool inlined =
        waits && frequency >= kOften && count <= kMaxInlinedGroups * company && callees.reserve(count);
    while (!ready.empty()) {
      SmallVector<unsigned> group = nextGroup();
      list.place(group);
      auto calls = llvm::map_to_vector(group, [&](unsigned i) { return list.nodes[i].op; });
      if (inlined)
        callees.inlineAll(calls, end);
      else if (calls.size() > 1)
        callees.merge(calls, end);
      addReady(list.finish(group));
    }
    list.placeRest();
  }

private:
  void addReady(ArrayRef<unsigned> reductions) {
    for (unsigned i : reductions)
      ready.emplace(-list.nodes[i].height, i);
  }

  /// Those that start the longest chains. Five go as three and two, so that none is left alone.
  SmallVector<unsigned> nextGroup() {
    auto next = [&] { return list.nodes[ready.begin()->second].op; };
    Operation *first = next();
    size_t size = llvm::divideCeil(ready.size(), llvm::divideCeil(ready.size(), callees.company(first)));
    SmallVector<unsigned> group;
    while (group.size() < size && next()->getResultTypes() == first->getResultTypes())
      group.push_back(ready.extract(ready.begin()).value().second);
    return group;
  }

  Operation *end;
  Callees &callees;
  ListSchedule list;
  /// The block's reductions, and the most that may run together.
  size_t count = 0, company = 0;
  /// The reductions that wait for no other, by falling height.
  std::set<std::pair<int, unsigned>> ready;
};

struct InterleaveReductions : impl::InterleaveReductionsBase<InterleaveReductions> {
  void runOnOperation() override {
    if (failed(verifyContracts(getOperation())))
      return signalPassFailure();
    Callees callees(getOperation());
    Frequencies frequencies(getOperation());
    std::multimap<double, Block *, std::greater<>> blocks; // Those that run most often go first.
    for (auto function : getOperation().getOps<func::FuncOp>())
      function.walk([&](Block *block) {
        if (block->mightHaveTerminator())
          blocks.emplace(frequencies.of(block->getTerminator()), block);
      });
    for (auto [frequency, block] : blocks)
      Scheduler(*block, callees).run(frequency);
    SymbolTableCollection symbols;
    DenseSet<Operation *> called;
    getOperation().walk([&](func::CallOp call) { called.insert(calleeOf(call, symbols)); });
    for (auto function : llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>()))
      if (function->hasAttr(kOutlinedAttr) && function.isPrivate() && !called.contains(function))
        function.erase();
  }
};
} // namespace
} // namespace mlir::pmns
