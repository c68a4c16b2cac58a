#include "Planner.h"
#include "pmns/Analysis/Frequencies.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::modarith;
using pmns::Planner;

/// A carry, a fold and a carry reach the reduced bound; any more would mean no progress.
constexpr unsigned kMaxShrinks = 4;
/// Each loop that tries two invariants doubles the work on the loops inside it, so only inner ones try.
constexpr unsigned kMaxTriedLevels = 4;

/// How deep the loops nest in `root`, which may be one.
static unsigned loopLevels(Operation *root) {
  unsigned inner = 0;
  for (Region &region : root->getRegions())
    for (Operation &op : region.getOps())
      inner = std::max(inner, loopLevels(&op));
  return inner + isa<scf::ForOp>(root);
}

Bound pmns::withSlack(Type element, Bound bound) {
  const Representation &system = cast<EncodedType>(element).getRepresentation();
  for (auto [entry, least] : llvm::zip(bound, system.reduced()))
    entry = entry > least ? entry + (entry >> 2) : least;
  return system.isRecoverable(element, bound) ? bound : system.reduced();
}

double Planner::price(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return pricesOfFunctions.lookup(calleeOf(call, symbols));
  if (op->hasTrait<Reduces>() || op->hasTrait<Carries>())
    return op->use_empty() ? 0 : op->hasTrait<Outlined>() ? 2 : 1;
  double total = 0;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      total += price(&inner);
  auto loop = dyn_cast<scf::ForOp>(op);
  return loop ? total * likelyIterations(loop) : total;
}

LogicalResult Planner::record(Operation *op) {
  llvm::Expected<Bound> bound = rules.infer(cast<BoundedOp>(op), op->getOperands(), bounds);
  if (!bound)
    return op->emitOpError() << "may overflow: " << llvm::toString(bound.takeError());
  for (Value result : llvm::make_filter_range(op->getResults(), isEncoded))
    bounds[result] = *bound;
  return success();
}

void Planner::erase(Operation *root) {
  auto forget = [&](ValueRange values) {
    for (Value value : values) {
      bounds.erase(value);
      shrunk.erase(value);
      narrowed.erase(value);
    }
  };
  root->walk([&](Operation *op) { forget(op->getResults()); });
  root->walk([&](Block *block) { forget(block->getArguments()); });
  root->erase();
}

Value Planner::best(Value value) const {
  while (Value next = shrunk.lookup(value))
    value = next;
  return value;
}

bool Planner::canShrink(Value value) const {
  return isEncoded(value) && !isWide(value) && !isWithin(bounds.at(value), representationOf(value).reduced());
}

// The op goes next to the definition, where every later use gains from it.
LogicalResult Planner::shrink(Value value, const Twine &reason) {
  b.setInsertionPointAfterValue(value);
  Value result = representationOf(value).shrink(b, value, bounds.at(value));
  result.getDefiningOp()->setAttr(kInsertedAttr, b.getUnitAttr());
  result.getDefiningOp()->setAttr(kReasonAttr, b.getStringAttr(reason));
  shrunk[value] = result;
  if (narrowed.contains(value))
    narrowed[result] = narrowed.lookup(value);
  return record(result.getDefiningOp());
}

LogicalResult Planner::confine(OpOperand &use, const Bound &limit) {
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

std::optional<std::string> Planner::obstacle(BoundedOp op, ValueRange operands) {
  StringRef name = op->getName().getStringRef();
  llvm::Expected<Bound> bound = rules.infer(op, operands, bounds);
  if (!bound)
    return "in " + name.str() + ", " + llvm::toString(bound.takeError());
  Value result = op->getResult(0);
  if (isEncoded(result) && !rules.isRecoverable(result, *bound))
    return name.str() + " would give " + representationOf(result).describe(*bound) + ", too large to reduce";
  return std::nullopt;
}

LogicalResult Planner::retype(Value value, Type element, const std::string &reason) {
  for (Operation *user : value.getUsers())
    if (!isLinear(user) && !user->hasTrait<Delayable>() && !isa<func::ReturnOp>(user))
      return user->emitOpError("takes a wide value that may overflow: ") << reason;
  value.setType(element);
  narrowed[value] = reason;
  return success();
}

LogicalResult Planner::narrow(Operation *op, const std::string &reason) {
  for (OpOperand &use : op->getOpOperands()) {
    Value wide = use.get();
    if (!isWide(wide))
      continue;
    auto isPlannedReduction = [&](Operation *user) {
      return user->hasTrait<Delayable>() && user->getBlock() == wide.getParentBlock() &&
             bounds.contains(user->getResult(0));
    };
    if (auto found = llvm::find_if(wide.getUsers(), isPlannedReduction); found != wide.user_end()) {
      use.set(found->getResult(0));
      continue;
    }
    b.setInsertionPointAfterValue(wide);
    Value reduced = representationOf(wide).buildReduction(b, wide);
    if (!reduced)
      return op->emitOpError("may overflow, and no one op reduces its operands: ") << reason;
    use.set(reduced);
    if (failed(record(reduced.getDefiningOp())))
      return failure();
  }
  return retype(op->getResult(0), op->getOperand(0).getType(), reason);
}

LogicalResult Planner::planBounded(BoundedOp op) {
  if (isLinear(op) && isWide(op->getResult(0))) {
    auto element = llvm::find_if_not(op->getOperands(), isWide);
    std::optional<std::string> reason =
        element == op->operand_end() ? obstacle(op, op->getOperands()) : narrowed.lookup(*element);
    if (reason && failed(narrow(op, *reason)))
      return failure();
  }
  auto current = [&] { return llvm::map_to_vector(op->getOperands(), [&](Value v) { return best(v); }); };
  for (unsigned i = 0; i < kMaxShrinks * op->getNumOperands(); ++i) {
    SmallVector<Value> operands = current();
    std::optional<std::string> reason = obstacle(op, operands);
    if (!reason)
      break;
    // In IR that is planned already, an op may rightly take a value that is too large to reduce.
    bool fits = llvm::expectedToOptional(rules.infer(op, operands, bounds)).has_value();
    auto helps = [&](Value value) {
      return canShrink(value) && (!fits || rules.isRecoverable(value, bounds.at(value)));
    };
    auto need = [&](Value value) {
      return helps(value) ? representationOf(value).need(bounds.at(value)) : -1;
    };
    Value neediest = *llvm::max_element(operands, [&](Value x, Value y) { return need(x) < need(y); });
    if (!helps(neediest))
      break;
    if (failed(shrink(neediest, *reason)))
      return failure();
  }
  op->setOperands(current());
  return record(op);
}

// Plans a copy of `loop` whose carried values keep within `invariant`. `natural` receives the bounds that
// an iteration leaves them with, before they are confined.
FailureOr<scf::ForOp> Planner::tryLoop(scf::ForOp loop, ArrayRef<unsigned> carried, ArrayRef<Bound> invariant,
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
    if (failed(planOp(&op)))
      return failure();
  Operation *yield = copy.getBody()->getTerminator();
  for (unsigned i : carried)
    natural.push_back(bounds.at(best(yield->getOperand(i))));
  for (auto [i, bound] : llvm::zip(carried, invariant))
    if (failed(confine(yield->getOpOperand(i), bound)))
      return failure();
  return copy;
}

// Tries two invariants: the reduced bound, and what an iteration would grow that to. A wide value cannot
// be shrunk, so it has the stated bound, or else the larger of its first two.
LogicalResult Planner::planLoop(scf::ForOp loop) {
  FailureOr<SmallVector<Bound>> stated = statedInvariant(loop);
  if (failed(stated))
    return failure();
  SmallVector<unsigned> carried;
  SmallVector<Bound> tight, loose, unused;
  for (auto [result, initial] : llvm::zip(loop.getResults(), loop.getInitArgs())) {
    if (!isEncoded(result))
      continue;
    tight.push_back(!isWide(result)   ? representationOf(result).reduced()
                    : stated->empty() ? bounds.at(initial)
                                      : (*stated)[carried.size()]);
    carried.push_back(result.getResultNumber());
  }
  FailureOr<scf::ForOp> chosen = tryLoop(loop, carried, tight, loose);
  if (failed(chosen))
    return failure();
  bool tooTight = false;
  for (auto [i, bound, floor] : llvm::zip(carried, loose, tight)) {
    Value result = loop.getResult(i);
    bound = !isWide(result)   ? withSlack(result.getType(), bound)
            : stated->empty() ? join(bound, floor)
                              : floor;
    tooTight |= isWide(result) && bound != floor;
  }
  if (loose != tight && loopLevels(loop) <= kMaxTriedLevels) {
    FailureOr<scf::ForOp> other = tryLoop(loop, carried, loose, unused);
    if (failed(other))
      return failure();
    if (tooTight || price(*other) < price(*chosen))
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

LogicalResult Planner::planReturn(func::ReturnOp op, const DenseSet<unsigned> &free) {
  func::FuncOp function = op.getParentOp();
  SmallVector<unsigned> unconfined;
  for (OpOperand &use : op->getOpOperands()) {
    if (!isEncoded(use.get()))
      continue;
    unsigned i = use.getOperandNumber();
    if (use.get().getType() != function.getResultTypes()[i] &&
        (function.isPublic() || function.getResultAttr(i, kBoundAttr)))
      return op.emitOpError("takes a wide value that may overflow: ") << narrowed.lookup(use.get());
    std::optional<Bound> limit = requiredBound(use, symbols);
    if (function.isPrivate() && (!limit || free.contains(i)))
      unconfined.push_back(i);
    else if (limit && failed(confine(use, *limit)))
      return failure();
  }
  for (unsigned i : unconfined) {
    Value value = best(op.getOperand(i));
    op.setOperand(i, value);
    if (isWide(value) || canShrink(value))
      function.setResultAttr(i, kBoundAttr, IntArrayAttr::get(b.getContext(), bounds.at(value)));
  }
  updateSignature(function);
  return success();
}

LogicalResult Planner::planRegions(Operation *parent) {
  for (Region &region : parent->getRegions()) {
    if (!region.empty() && !region.hasOneBlock())
      return parent->emitOpError("must have a body of one block");
    if (failed(assumeContracts(region.getArguments(), parent, symbols, bounds)))
      return failure();
    for (Operation &op : llvm::make_early_inc_range(region.getOps()))
      if (!isa<func::ReturnOp>(op) && failed(planOp(&op)))
        return failure();
  }
  return success();
}

LogicalResult Planner::planOp(Operation *op) {
  if (op->hasTrait<Delayable>() && !isWide(op->getOperand(0))) {
    op->replaceAllUsesWith(op->getOperands());
    op->erase();
    return success();
  }
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return planLoop(loop);
  if (auto bounded = dyn_cast<BoundedOp>(op))
    return touchesEncoded(op) ? planBounded(bounded) : success();
  for (OpOperand &use : op->getOpOperands())
    if (isEncoded(use.get()))
      if (std::optional<Bound> limit = requiredBound(use, symbols); limit && failed(confine(use, *limit)))
        return failure();
  if (auto call = dyn_cast<func::CallOp>(op)) {
    func::FuncOp callee = calleeOf(call, symbols);
    for (auto [result, type, returned] :
         llvm::zip(call.getResults(), callee.getResultTypes(), callee.front().back().getOperands()))
      if (result.getType() != type && failed(retype(result, type, narrowed.lookup(returned))))
        return failure();
  }
  return failure(failed(assumeContracts(op->getResults(), op, symbols, bounds)) || failed(planRegions(op)));
}

LogicalResult Planner::plan(func::FuncOp function, const DenseSet<unsigned> &free) {
  function->removeAttr(kOutlinedAttr);
  if (failed(planRegions(function)) ||
      failed(planReturn(cast<func::ReturnOp>(function.front().back()), free)))
    return failure();
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if ((op->hasAttr(kInsertedAttr) || op->hasTrait<Delayable>()) && op->use_empty())
      erase(op);
  });
  pricesOfFunctions[function] = price(function);
  return success();
}
