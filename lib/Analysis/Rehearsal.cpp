#include "pmns/Analysis/Rehearsal.h"
#include "pmns/Analysis/Arrays.h"
#include "pmns/Analysis/Ranges.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::modarith;
using llvm::ConstantRange;

namespace {
// In ops run. A loop is followed an iteration at a time until it, or the whole run, has spent its share.
constexpr uint64_t kLoopShare = 200'000, kLoopShareWithArrays = 8'000'000, kSharesInAll = 4;
constexpr uint64_t kMaxSteps = 50'000'000;
/// A range that still grows after doubling so often is past every array.
constexpr unsigned kMaxDoublings = 26;
constexpr unsigned kMaxCallDepth = 90;

/// An integer's range, or the places that a pointer may have. Neither says anything of a secret.
struct Known {
  ConstantRange range = ConstantRange::getEmpty(1);
  SmallVector<Place, 1> places;
  /// Whether it may instead point to a C caller's memory, or to what is carved.
  bool elsewhere = false;
  /// The functions from whose stacks it may be carved.
  SmallVector<Operation *, 1> stacks = {};
  bool operator==(const Known &other) const {
    return std::tie(range, places, elsewhere, stacks) ==
           std::tie(other.range, other.places, other.elsewhere, other.stacks);
  }
  void addStack(Operation *function) {
    if (!llvm::is_contained(stacks, function))
      stacks.push_back(function);
  }
};
using Values = SmallVector<Known>;
using Result = FailureOr<Values>;

/// With `round`, a range that grows takes a step towards the full one.
ConstantRange join(const ConstantRange &old, const ConstantRange &other, std::optional<unsigned> round) {
  ConstantRange both = old.unionWith(other);
  if (!round || both == old)
    return both;
  unsigned width = both.getBitWidth(), bits = both.getUnsignedMax().getActiveBits();
  if (*round >= kMaxDoublings || bits == width)
    return ConstantRange::getFull(width);
  return {APInt::getZero(width), APInt::getOneBitSet(width, bits)};
}

Values join(Values old, const Values &others, std::optional<unsigned> round = std::nullopt) {
  for (auto [known, other] : llvm::zip(old, others)) {
    known.range = join(known.range, other.range, round);
    known.elsewhere |= other.elsewhere;
    for (Operation *function : other.stacks)
      known.addStack(function);
    for (const Place &place : other.places) {
      auto *same = llvm::find_if(known.places, [&](const Place &each) { return each.array == place.array; });
      if (same == known.places.end())
        known.places.push_back(place);
      else
        same->cell = join(same->cell, place.cell, round);
    }
  }
  return old;
}

bool isPublic(Type type) { return type.isIntOrIndex() || isa<PtrType>(type); }

class Actor {
public:
  explicit Actor(bool memory) : memory(memory) {}

  Result call(func::FuncOp function, const Values &arguments, Location from) {
    if (depth > kMaxCallDepth)
      return emitError(from) << "calls are nested more than " << kMaxCallDepth << " deep";
    llvm::SaveAndRestore deeper(depth, depth + 1);
    DenseMap<Operation *, size_t> own;
    llvm::SaveAndRestore inFrame(frame, &own);
    Result results = run(function.front(), arguments);
    for (auto [op, array] : own)
      arrays.destroy(array, "the function that made it has returned");
    for (const Known &result : failed(results) ? Values() : *results)
      if (llvm::is_contained(result.stacks, function))
        return emitError(from) << "this function returns an array that lies on its own stack";
    return results;
  }

  Rehearsal report;
  /// A kernel that uses the bits of a mask has one lane, unless it takes arrays.
  uint64_t largestMask = 1;

private:
  Values get(ValueRange values) {
    return llvm::map_to_vector(values, [&](Value value) { return known.lookup(value); });
  }

  void set(ValueRange values, const Values &given) {
    for (auto [value, each] : llvm::zip(values, given))
      if (isPublic(value.getType()))
        known[value] = each;
  }

  /// Gives the terminator's operands.
  Result run(Block &block, const Values &arguments) {
    set(block.getArguments(), arguments);
    report.runs[&block] = llvm::SaturatingAdd(report.runs[&block], weight);
    for (Operation &op : block.without_terminator()) {
      if (++steps > kMaxSteps)
        return emitError(op.getLoc()) << "the kernel's calls and loops are too many to check";
      if (!op.getNumRegions() && !isa<func::CallOp>(op) && llvm::none_of(op.getOperandTypes(), isPublic) &&
          llvm::none_of(op.getResultTypes(), isPublic))
        continue;
      Result results = perform(&op);
      if (failed(results))
        return failure();
      set(op.getResults(), *results);
    }
    return get(block.getTerminator()->getOperands());
  }

  Result perform(Operation *op) {
    auto integer = [](uint64_t low, uint64_t high) {
      return Values{{ConstantRange(APInt(64, low), APInt(64, high + 1)), {}}};
    };
    return llvm::TypeSwitch<Operation *, Result>(op)
        .Case([&](func::CallOp typed) {
          auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, typed.getCalleeAttr());
          return call(callee, get(op->getOperands()), op->getLoc());
        })
        .Case([&](scf::ForOp typed) { return follow(typed); })
        .Case([&](scf::IfOp typed) { return choice(typed); })
        .Case([&](DeclassifyOp typed) { return integer(0, largestLowWord(typed.getInput())); })
        .Case([&](ToMaskOp) { return integer(0, largestMask); })
        .Case([&](LoadPublicOp typed) {
          return Values{{ConstantRange::getFull(8 * typed.getBytes()).zextOrTrunc(64), {}}};
        })
        .Case([&](PublicEntryOp typed) { return entry(typed); })
        .Default([&](Operation *) {
          if (isPublicArithmetic(op))
            return arithmetic(op);
          return memory ? access(op) : Result(Values(op->getNumResults()));
        });
  }

  Result arithmetic(Operation *op) {
    Values operands = get(op->getOperands()), results;
    if (isa<arith::SelectOp>(op)) { // It may choose between pointers.
      const APInt *bit = operands[0].range.getSingleElement();
      return bit ? Values{operands[bit->isOne() ? 1 : 2]} : join({operands[1]}, {operands[2]});
    }
    auto ranges = llvm::map_to_vector<2>(operands, [](const Known &each) { return each.range; });
    for (OpResult result : op->getResults()) {
      llvm::Expected<ConstantRange> range = evaluate(result, ranges);
      if (!range)
        return emitError(op->getLoc()) << llvm::toString(range.takeError());
      results.push_back({*range, {}});
    }
    return results;
  }

  Result entry(PublicEntryOp op) {
    ConstantRange index = known.lookup(op.getIndex()).range;
    ArrayRef<int32_t> table = op.getValues();
    if (index.getUnsignedMax().uge(table.size()))
      return emitError(op.getLoc()) << "the index " << (index.isSingleElement() ? "is" : "may be")
                                    << " outside a table of " << table.size();
    auto [low, high] = std::minmax_element(&table[index.getUnsignedMin().getZExtValue()],
                                           &table[index.getUnsignedMax().getZExtValue()] + 1);
    return Values{{ConstantRange(APInt(64, *low, true), APInt(64, int64_t{*high} + 1, true)), {}}};
  }

  /// Nothing follows the cells of what is carved, but it must not outlive its stack.
  Result carve(CarveOp op) {
    Known base = known.lookup(op.getBase()), result;
    result.elsewhere = true;
    result.stacks = base.stacks;
    for (const Place &place : base.places) {
      if (!makers.contains(place.array))
        return emitError(op.getLoc()) << "an array of constants cannot be carved";
      result.addStack(makers.lookup(place.array));
    }
    return Values{result};
  }

  Result access(Operation *op) {
    Known result;
    if (auto table = dyn_cast<TableOp>(op)) {
      auto [entry, fresh] = tables.try_emplace(op, Place{0, ConstantRange::getEmpty(64)});
      if (fresh)
        entry->second = arrays.create(table.getElement(), table.getValues().getValues().size(), true);
      result.places = {entry->second};
    } else if (auto space = dyn_cast<AllocaOp>(op)) {
      if (auto earlier = frame->find(op); earlier != frame->end()) // Iterations share the space.
        arrays.destroy(earlier->second, "its loop has made it again");
      result.places = {arrays.create(space.getElement(), space.getCount(), false)};
      (*frame)[op] = result.places[0].array;
      makers[result.places[0].array] = op->getParentOfType<func::FuncOp>();
      steps += space.getCount() / 1024;
    } else if (isa<AdvanceOp, LoadOp, StoreOp, LookupOp>(op)) {
      Known address = known.lookup(op->getOperand(isa<StoreOp>(op)));
      result.elsewhere = address.elsewhere;
      result.stacks = address.stacks;
      for (const Place &place : address.places)
        if (failed(accessAt(op, place, address.places.size() == 1 && !address.elsewhere, result)))
          return failure();
    } else if (auto part = dyn_cast<CarveOp>(op)) {
      return carve(part);
    } else if (llvm::any_of(get(op->getOperands()), [](const Known &each) { return !each.places.empty(); })) {
      return emitError(op->getLoc()) << op->getName().getStringRef()
                                     << " cannot be checked on the kernel's own array: carve it first";
    }
    return Values(op->getNumResults(), result);
  }

  LogicalResult accessAt(Operation *op, const Place &place, bool certain, Known &result) {
    if (auto store = dyn_cast<StoreOp>(op))
      return arrays.write(op, place, store.getValue().getType(), certain);
    if (auto lookup = dyn_cast<LookupOp>(op))
      return arrays.read(op, place, lookup.getType(), lookup.getCount(),
                         std::min(lookup.getCount(), largestLowWord(lookup.getIndex()) + 1));
    if (auto load = dyn_cast<LoadOp>(op))
      return arrays.read(op, place, load.getType(), 1, 1);
    auto advance = cast<AdvanceOp>(op);
    ConstantRange count = known.lookup(advance.getCount()).range;
    if (auto limit = op->getAttrOfType<IntegerAttr>("modarith.within");
        limit && count.getUnsignedMax().uge(limit.getValue().getLimitedValue()))
      return reportOutside(op, count, limit.getValue().getLimitedValue());
    FailureOr<Place> moved = arrays.advance(op, place, advance.getElement(), count);
    if (succeeded(moved))
      result.places.push_back(*moved);
    return moved;
  }

  Result take(Region &region) { return region.empty() ? Result(Values()) : run(region.front(), {}); }

  /// If either side may run, a cell is written only if both write it.
  Result choice(scf::IfOp op) {
    ConstantRange condition = known.lookup(op.getCondition()).range;
    if (const APInt *bit = condition.getSingleElement())
      return take(bit->isOne() ? op.getThenRegion() : op.getElseRegion());
    report.exact = false;
    size_t mark = arrays.mark();
    Result first = take(op.getThenRegion());
    Arrays::Writes early = arrays.undo(mark);
    Result second = failed(first) ? first : take(op.getElseRegion());
    if (failed(second))
      return failure();
    Arrays::Writes both = arrays.undo(mark);
    llvm::sort(early);
    llvm::erase_if(both, [&](auto cell) { return !llvm::binary_search(early, cell); });
    arrays.redo(both);
    return join(*first, *second);
  }

  bool usesArrays(Operation *root) {
    if (auto found = withArrays.find(root); found != withArrays.end())
      return found->second;
    withArrays[root] = false; // Ends a recursion, which `call` reports.
    WalkResult walked = root->walk([&](Operation *op) {
      auto call = dyn_cast<func::CallOp>(op);
      bool uses = call ? usesArrays(symbols.lookupNearestSymbolFrom(op, call.getCalleeAttr()))
                       : isa<LoadOp, StoreOp, LookupOp>(op);
      return uses ? WalkResult::interrupt() : WalkResult::advance();
    });
    return withArrays[root] = walked.wasInterrupted();
  }

  /// The step count at which to stop following a loop that starts now.
  uint64_t patience(Operation *loop) {
    uint64_t share = memory && usesArrays(loop) ? kLoopShareWithArrays : kLoopShare;
    return std::min(steps + share, kSharesInAll * share);
  }

  /// Widens `state` until it covers whatever `iteration` makes of it.
  Result settle(Values state, function_ref<Result(const Values &)> iteration) {
    llvm::SaveAndRestore uncounted(weight, uint64_t{0});
    for (unsigned round = 0;; ++round) {
      Result next = iteration(state);
      if (failed(next))
        return failure();
      Values wider = join(state, *next, round);
      if (wider == state)
        return state;
      state = std::move(wider);
    }
  }

  Result follow(scf::ForOp loop) {
    Values limits = get({loop.getLowerBound(), loop.getUpperBound(), loop.getStep()});
    const ConstantRange &start = limits[0].range, &end = limits[1].range, &stride = limits[2].range;
    if (!stride.getSignedMin().isStrictlyPositive())
      return emitError(loop.getLoc()) << "the step of a loop must be above 0";
    APInt index = start.getSignedMin(), stop = end.getSignedMax();
    Values state = get(loop.getInitArgs());
    if (index.sge(stop))
      return state;
    bool overflow = false;
    if ((void)(stop - 1).sadd_ov(stride.getSignedMax(), overflow); overflow)
      return emitError(loop.getLoc()) << "the index of a loop may overflow";
    auto iteration = [&](const ConstantRange &at, Values carried) {
      carried.insert(carried.begin(), {at, {}});
      return run(*loop.getBody(), carried);
    };

    bool regular = start.isSingleElement() && stride.isSingleElement();
    bool fixed = regular && end.isSingleElement();
    bool alike = loop.getInductionVar().use_empty() && llvm::none_of(loop.getResultTypes(), isPublic);
    report.exact &= fixed;
    // From the first iteration that may not run, the loop may end with any state, and its writes do not
    // count.
    std::optional<size_t> mark;
    Values results;
    auto mayEndHere = [&] {
      results = mark ? join(results, state) : state;
      mark = mark.value_or(arrays.mark());
    };
    bool endless = !fixed && stop.sgt(UINT32_MAX); // Its end is a C caller's count.
    for (uint64_t limit = endless ? 0 : patience(loop); regular && !alike && index.slt(stop) && steps < limit;
         index += stride.getSignedMin()) {
      if (index.sge(end.getSignedMin()))
        mayEndHere();
      Result next = iteration(index, state);
      if (failed(next))
        return failure();
      state = *next;
    }
    if (index.slt(stop)) {
      if ((regular ? index : start.getSignedMax()).sge(end.getSignedMin()))
        mayEndHere();
      ConstantRange rest(index, stop);
      Result settled = llvm::any_of(loop.getResultTypes(), isPublic)
                           ? settle(state, [&](const Values &carried) { return iteration(rest, carried); })
                           : Result(state);
      uint64_t left = fixed ? ((stop - index - 1).udiv(stride.getSignedMin()) + 1).getZExtValue() : 1;
      llvm::SaveAndRestore repeated(weight, llvm::SaturatingMultiply(weight, left));
      Result last = failed(settled) ? settled : iteration(rest, *settled);
      if (failed(last))
        return failure();
      state = *last;
    }
    if (!mark)
      return state;
    arrays.undo(*mark);
    return join(results, state);
  }

  bool memory;
  SymbolTableCollection symbols;
  DenseMap<Value, Known> known;
  Arrays arrays;
  DenseMap<Operation *, Place> tables;
  /// The arrays of the call in progress, by the ops that made them.
  DenseMap<Operation *, size_t> *frame = nullptr;
  /// The function on whose stack each array lies. A table has none.
  DenseMap<size_t, Operation *> makers;
  DenseMap<Operation *, bool> withArrays;
  /// How many real runs the present one stands for.
  uint64_t weight = 1;
  uint64_t steps = 0;
  unsigned depth = 0;
};
} // namespace

FailureOr<Rehearsal> modarith::rehearse(func::FuncOp kernel, bool memory) {
  // A pointer to a C caller's memory has no place.
  Values arguments = llvm::map_to_vector(kernel.getArgumentTypes(), [](Type type) {
    return type.isIntOrIndex() ? Known{ConstantRange::getFull(publicWidth(type)), {}}
                               : Known{ConstantRange::getEmpty(1), {}, /*elsewhere=*/isa<PtrType>(type)};
  });
  Actor actor(memory);
  if (llvm::any_of(kernel.getArgumentTypes(), llvm::IsaPred<PtrType>))
    actor.largestMask = UINT16_MAX;
  if (failed(actor.call(kernel, arguments, kernel.getLoc())))
    return failure();
  return std::move(actor.report);
}
