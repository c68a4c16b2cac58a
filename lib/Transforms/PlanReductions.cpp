// Walks each function in order and keeps every value recoverable: small enough
// to be reduced later. An op that would overflow, or lose that property, has
// its operands shrunk first. Nothing here is trusted; verify-bounds follows.
#include "pmns/Analysis/Bounds.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLANREDUCTIONS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

/// A fused sum is one function of straight-line code, so its length is capped.
constexpr unsigned kMaxFusedOps = 32;
/// Why an op was inserted, for people to read.
constexpr StringLiteral kReasonAttr = "modarith.reason";
/// A carry, a fold and a carry reach the reduced bound; any more would mean no progress.
constexpr unsigned kMaxShrinks = 4;
/// Each loop that tries two invariants doubles the work on the loops inside it, so only inner ones try.
constexpr unsigned kMaxTriedLevels = 4;

/// How deep the loops nest in `root`, which may be one.
unsigned loopLevels(Operation *root) {
  unsigned inner = 0;
  for (Region &region : root->getRegions())
    for (Operation &op : region.getOps())
      inner = std::max(inner, loopLevels(&op));
  return inner + isa<scf::ForOp>(root);
}

unsigned wideTreeSize(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !isWide(value))
    return 0;
  unsigned size = 1;
  for (Value operand : op->getOperands())
    size += wideTreeSize(operand);
  return size;
}

/// The rough price of the ops that the planner added inside `root`.
unsigned insertedCost(Operation *root) {
  unsigned cost = 0;
  root->walk([&](Operation *op) {
    if (op->hasAttr(kInsertedAttr) && !op->use_empty())
      cost += op->hasTrait<Outlined>() ? 2 : 1;
  });
  return cost;
}

class Planner {
public:
  Planner(MLIRContext *context, bool fusing) : b(context), fusing(fusing) {}

  LogicalResult planFunction(func::FuncOp function) {
    if (failed(planRegions(function)))
      return failure();
    function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (op->hasAttr(kInsertedAttr) && op->use_empty())
        op->erase();
    });
    return success();
  }

private:
  void assumeReduced(ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isEncoded))
      bounds[value] = representationOf(value).reduced();
  }

  /// The most reduced form of `value` that exists so far.
  Value best(Value value) const {
    while (Value next = shrunk.lookup(value))
      value = next;
    return value;
  }

  bool canShrink(Value value) const {
    return isEncoded(value) && !isWide(value) &&
           !isWithin(bounds.at(value), representationOf(value).reduced());
  }

  /// Puts the op next to the definition, where every later use gains from it.
  LogicalResult shrink(Value value, const Twine &reason) {
    b.setInsertionPointAfterValue(value);
    Value result = representationOf(value).shrink(b, value, bounds.at(value));
    result.getDefiningOp()->setAttr(kInsertedAttr, b.getUnitAttr());
    result.getDefiningOp()->setAttr(kReasonAttr, b.getStringAttr(reason));
    shrunk[value] = result;
    return record(result.getDefiningOp());
  }

  LogicalResult record(Operation *op) {
    auto bound = inferBound(cast<BoundedOp>(op), op->getOperands(), bounds);
    if (!bound)
      return op->emitOpError() << "may overflow: " << llvm::toString(bound.takeError());
    for (Value result : llvm::make_filter_range(op->getResults(), isEncoded))
      bounds[result] = *bound;
    return success();
  }

  void erase(Operation *root) {
    auto forget = [&](ValueRange values) {
      for (Value value : values) {
        bounds.erase(value);
        shrunk.erase(value);
      }
    };
    root->walk([&](Operation *op) { forget(op->getResults()); });
    root->walk([&](Block *block) { forget(block->getArguments()); });
    root->erase();
  }

  LogicalResult confine(OpOperand &use, const Bound &limit) {
    for (unsigned i = 0; i < kMaxShrinks; ++i) {
      Value value = best(use.get());
      if (!canShrink(value) || isWithin(bounds.at(value), limit))
        break;
      if (failed(shrink(value, use.getOwner()->getName().getStringRef() + " takes only " +
                                   representationOf(value).describe(limit))))
        return failure();
    }
    use.set(best(use.get()));
    return success();
  }

  /// What forbids `op` on these operands, if anything does.
  std::optional<std::string> obstacle(BoundedOp op, ValueRange operands) {
    std::string name = op->getName().getStringRef().str();
    auto bound = inferBound(op, operands, bounds);
    if (!bound)
      return "in " + name + ", " + llvm::toString(bound.takeError());
    Value result = op->getResult(0);
    if (isEncoded(result) && !representationOf(result).isRecoverable(result.getType(), *bound))
      return name + " would give " + representationOf(result).describe(*bound) + ", too large to reduce";
    return std::nullopt;
  }

  /// Turns a linear op on reduced products into the same op on the products, and one reduction.
  bool fuse(Operation *op) {
    if (isWide(op->getResult(0)))
      return false;
    SmallVector<Operation *> reductions;
    SmallVector<Value> products;
    unsigned size = 0;
    for (Value operand : op->getOperands()) {
      Operation *source = operand.getDefiningOp();
      if (!source || !operand.hasOneUse() || source->getBlock() != op->getBlock() ||
          !source->hasTrait<Delayable>())
        return false;
      reductions.push_back(source);
      products.push_back(source->getOperand(0));
      size += wideTreeSize(products.back());
    }
    if (size >= kMaxFusedOps)
      return false;
    b.setInsertionPoint(op);
    Operation *sum = b.clone(*op);
    sum->setOperands(products);
    sum->getResult(0).setType(products.front().getType());
    if (obstacle(cast<BoundedOp>(sum), products) || failed(record(sum))) {
      sum->erase();
      return false;
    }
    Operation *reduction = b.clone(*reductions.front());
    reduction->setOperand(0, sum->getResult(0));
    reduction->setLoc(op->getLoc());
    op->replaceAllUsesWith(reduction);
    erase(op);
    for (Operation *old : reductions)
      erase(old);
    return succeeded(record(reduction));
  }

  LogicalResult planBounded(BoundedOp op) {
    if (fusing && isa<AddOp, SubOp, NegOp, ScaleOp>(op) && fuse(op))
      return success();
    auto current = [&] { return llvm::map_to_vector(op->getOperands(), [&](Value v) { return best(v); }); };
    for (unsigned i = 0; i < kMaxShrinks * op->getNumOperands(); ++i) {
      SmallVector<Value> operands = current();
      std::optional<std::string> reason = obstacle(op, operands);
      if (!reason)
        break;
      auto need = [&](Value value) {
        return canShrink(value) ? representationOf(value).need(bounds.at(value)) : -1;
      };
      Value neediest = *llvm::max_element(operands, [&](Value x, Value y) { return need(x) < need(y); });
      if (!canShrink(neediest))
        break;
      if (failed(shrink(neediest, *reason)))
        return failure();
    }
    op->setOperands(current());
    return record(op);
  }

  /// Plans a copy of `loop` whose carried values keep within `invariant`. `natural` receives the
  /// bounds that an iteration leaves them with, before they are confined.
  FailureOr<scf::ForOp> tryLoop(scf::ForOp loop, ArrayRef<unsigned> carried, ArrayRef<Bound> invariant,
                                SmallVectorImpl<Bound> &natural) {
    b.setInsertionPoint(loop);
    auto copy = cast<scf::ForOp>(b.clone(*loop));
    SmallVector<Attribute> stated;
    for (auto [i, bound] : llvm::zip(carried, invariant)) {
      bounds[copy.getRegionIterArg(i)] = bound;
      bounds[copy.getResult(i)] = bound;
      stated.push_back(IntArrayAttr::get(b.getContext(), bound));
    }
    if (!stated.empty())
      copy->setAttr(kInvariantAttr, b.getArrayAttr(stated));
    for (Operation &op : llvm::make_early_inc_range(copy.getBody()->without_terminator()))
      if (failed(plan(&op)))
        return failure();
    Operation *yield = copy.getBody()->getTerminator();
    for (unsigned i : carried)
      natural.push_back(bounds.at(best(yield->getOperand(i))));
    for (auto [i, bound] : llvm::zip(carried, invariant))
      if (failed(confine(yield->getOpOperand(i), bound)))
        return failure();
    return copy;
  }

  /// Tries two invariants: the reduced bound, and what an iteration would grow that to.
  LogicalResult planLoop(scf::ForOp loop) {
    SmallVector<unsigned> carried;
    SmallVector<Bound> tight, loose, unused;
    for (OpResult result : loop.getResults()) {
      if (isWide(result))
        return loop.emitOpError("cannot pass on a wide value: reduce it first");
      if (isEncoded(result)) {
        carried.push_back(result.getResultNumber());
        tight.push_back(representationOf(result).reduced());
      }
    }
    FailureOr<scf::ForOp> chosen = tryLoop(loop, carried, tight, loose);
    if (failed(chosen))
      return failure();
    for (auto [i, bound, floor] : llvm::zip(carried, loose, tight)) {
      for (auto [entry, least] : llvm::zip(bound, floor))
        entry = entry > least ? entry + (entry >> 2) : least; // Larger inputs give larger results.
      if (!representationOf(loop.getResult(i)).isRecoverable(loop.getResult(i).getType(), bound))
        bound = floor;
    }
    if (loose != tight && loopLevels(loop) <= kMaxTriedLevels) {
      FailureOr<scf::ForOp> other = tryLoop(loop, carried, loose, unused);
      if (failed(other))
        return failure();
      if (insertedCost(*other) < insertedCost(*chosen))
        std::swap(chosen, other);
      erase(*other);
    }
    loop->replaceAllUsesWith(*chosen);
    erase(loop);
    for (unsigned i : carried)
      if (failed(confine(chosen->getInitArgsMutable()[i], Bound(bounds.at(chosen->getResult(i))))))
        return failure();
    return success();
  }

  LogicalResult planRegions(Operation *parent) {
    for (Region &region : parent->getRegions()) {
      if (!region.empty() && !region.hasOneBlock())
        return parent->emitOpError("must have a body of one block");
      assumeReduced(region.getArguments());
      for (Operation &op : llvm::make_early_inc_range(region.getOps()))
        if (failed(plan(&op)))
          return failure();
    }
    return success();
  }

  LogicalResult plan(Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      return planLoop(loop);
    if (auto bounded = dyn_cast<BoundedOp>(op))
      return llvm::any_of(op->getOperands(), isEncoded) || isEncoded(op->getResult(0)) ? planBounded(bounded)
                                                                                       : success();
    for (OpOperand &use : op->getOpOperands())
      if (isEncoded(use.get()) && failed(confine(use, representationOf(use.get()).reduced())))
        return failure();
    assumeReduced(op->getResults());
    return planRegions(op);
  }

  OpBuilder b;
  bool fusing;
  BoundMap bounds;
  DenseMap<Value, Value> shrunk;
};

struct PlanReductions : impl::PlanReductionsBase<PlanReductions> {
  using PlanReductionsBase::PlanReductionsBase;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(Planner(&getContext(), fuse).planFunction(function)))
        return signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
