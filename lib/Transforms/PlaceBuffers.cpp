// An array that crosses a call gets a home in memory: the caller's buffer for
// an argument, otherwise a stack slot. It is loaded anew wherever it is used,
// so that no register is live across a call. A result is stored only after the
// last load of any argument, which lets it alias them.
//
// An array that is loaded from the program's own memory, or that a call makes
// and that is then stored there, has its home there if nothing else overwrites it.
#include "Aliasing.h"
#include "ShareCopies.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLACEBUFFERS
#include "pmns/Transforms/Passes.h.inc"

namespace {

bool isArray(Value value) { return limb::isArray(value.getType()); }

/// The last op of `block` that defines or uses the value, if any does.
Operation *lastUse(Value value, Block &block) {
  Operation *last = value.getDefiningOp();
  for (Operation *user : value.getUsers()) {
    Operation *ancestor = block.findAncestorOpInBlock(*user);
    if (!last || last->isBeforeInBlock(ancestor))
      last = ancestor;
  }
  return last;
}

/// Whether `value` can be made in memory that the others occupy until then.
bool canOverwrite(Value value, ArrayRef<BlockArgument> others, Block &block) {
  Operation *maker = value.getDefiningOp();
  return maker && maker->getBlock() == &block && maker->getNumRegions() == 0 &&
         llvm::none_of(others, [&](Value other) {
           Operation *last = lastUse(other, block);
           return last && maker->isBeforeInBlock(last);
         });
}

/// An op that fills the registers is as good as a call.
bool isCall(Operation *op) { return isa<func::CallOp>(op) || limb::readsFromMemory(op); }

/// Whether the value comes from memory that its one user can read for itself.
bool isReadInPlace(Value value) {
  return value.getDefiningOp<modarith::LoadOp>() && llvm::all_of(value.getUsers(), [&](Operation *user) {
           return user == *value.user_begin() && limb::readsFromMemory(user);
         });
}

bool hasCalls(Operation *root) {
  return root
      ->walk([](Operation *op) { return isCall(op) ? WalkResult::interrupt() : WalkResult::advance(); })
      .wasInterrupted();
}

/// Moves the ops that compute an address ahead of `op`, as far as they touch no memory.
bool makeAvailable(Value value, Operation *op) {
  Operation *maker = value.getDefiningOp();
  if (!maker || maker->getBlock() != op->getBlock() || maker->isBeforeInBlock(op))
    return true;
  if (!isa<modarith::AdvanceOp, arith::ConstantOp, arith::AddIOp, arith::SubIOp, arith::MulIOp>(maker) ||
      !llvm::all_of(maker->getOperands(), [&](Value operand) { return makeAvailable(operand, op); }))
    return false;
  maker->moveBefore(op);
  return true;
}

/// Moves stores of a call's results up to the call, where nothing can tell. It gives one for each such
/// result. Each has passed those of the same call, so no two of them overlap.
DenseMap<Value, modarith::StoreOp> raiseStores(func::FuncOp function) {
  DenseMap<Value, modarith::StoreOp> raised;
  SmallVector<modarith::StoreOp> stores;
  function.walk([&](modarith::StoreOp store) { stores.push_back(store); });
  for (modarith::StoreOp store : stores) {
    Value value = store.getValue();
    auto call = value.getDefiningOp<func::CallOp>();
    if (!isArray(value) || !call || call->getBlock() != store->getBlock() || raised.contains(value))
      continue;
    auto uses = [&](Operation *op) {
      return op != store && mayReadOrWrite(op, {store.getAddress(), value.getType()});
    };
    if (uses(call) || anyAfter(call, store, uses) || !makeAvailable(store.getAddress(), call))
      continue;
    store->moveAfter(call);
    raised[value] = store;
  }
  return raised;
}

class Placer {
public:
  explicit Placer(func::FuncOp function)
      : function(function), b(function.getContext()), pointer(modarith::PtrType::get(function.getContext())) {
  }

  void run() {
    raised = raiseStores(function);
    Block &entry = function.front();
    SmallVector<BlockArgument> arrays(llvm::make_filter_range(entry.getArguments(), isArray));
    for (BlockArgument array : arrays)
      homes[array] = entry.insertArgument(array.getArgNumber(), pointer, array.getLoc());
    llvm::append_range(inMemory, arrays);
    for (Value result : llvm::make_filter_range(entry.getTerminator()->getOperands(), isArray)) {
      outputs.push_back(entry.insertArgument(outputs.size(), pointer, result.getLoc()));
      if (result.getDefiningOp<func::CallOp>() && canOverwrite(result, arrays, entry))
        homes.try_emplace(result, outputs.back());
    }
    assignSlots(entry);
    for (Operation *store : needless)
      store->erase();
    storeAll();

    SmallVector<func::CallOp> calls;
    function.walk([&](func::CallOp call) { calls.push_back(call); });
    for (func::CallOp call : calls)
      rewriteCall(call);
    for (func::CallOp call : calls)
      call->dropAllReferences();
    for (func::CallOp call : calls) {
      llvm::for_each(call.getResults(), [&](Value result) { loadAtUses(result); });
      call.erase();
    }
    llvm::for_each(inMemory, [&](Value array) { loadAtUses(array); });
    entry.eraseArguments(isArray);
    rewriteReturn(entry);
  }

private:
  /// Gives a value that is loaded, or stored as soon as it is made, that place for its home if it lasts
  /// there.
  bool staysWhereItIs(Value value, Block &block) {
    auto load = value.getDefiningOp<modarith::LoadOp>();
    modarith::StoreOp store = raised.lookup(value);
    if (!load && !store)
      return false;
    Place place{load ? load.getAddress() : store.getAddress(), value.getType()};
    // A C caller's buffer for a result may be memory that it also passes a pointer to.
    auto isOutput = [&](Value each) {
      return function.isPublic() && llvm::is_contained(outputs, homes.lookup(each));
    };
    auto overwrites = [&](Operation *op) {
      return op != store && (mayWrite(op, place) || llvm::any_of(op->getResults(), isOutput));
    };
    if (anyAfter(value.getDefiningOp(), lastUse(value, block), overwrites))
      return false;
    homes[value] = place.address;
    if (load)
      inMemory.push_back(value);
    else
      needless.push_back(store);
    return true;
  }

  /// Gives out slots in program order, and takes each back after its value's last use.
  void assignSlots(Block &block) {
    DenseMap<Operation *, SmallVector<Value>> dying;
    auto assign = [&](Value value) {
      bool returned = value.getDefiningOp<func::CallOp>();
      if (!isArray(value) || homes.contains(value) || isReadInPlace(value) ||
          !(returned || llvm::any_of(value.getUsers(), isCall)) || staysWhereItIs(value, block))
        return;
      homes[value] = takeSlot(value.getType());
      dying[lastUse(value, block)].push_back(value);
      if (!returned)
        stored.push_back(value);
    };
    llvm::for_each(block.getArguments(), assign);
    for (Operation &op : block) {
      if (auto loop = dyn_cast<scf::ForOp>(op); loop && hasCalls(loop)) {
        for (Value result : carryInMemory(loop))
          dying[lastUse(result, block)].push_back(result);
      }
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          assignSlots(inner);
      llvm::for_each(op.getResults(), assign);
      for (Value value : dying.lookup(&op))
        spare[value.getType()].push_back(homes[value]);
    }
  }

  /// Gives each array that the loop carries one slot for all iterations, and returns the loop's results for
  /// them. The loop's own copies are left with no reader.
  SmallVector<Value> carryInMemory(scf::ForOp loop) {
    Block &body = *loop.getBody();
    SmallVector<Value> results;
    SmallVector<std::pair<Value, Value>> copies;
    for (auto [first, current, next, result] : llvm::zip(loop.getInitArgs(), loop.getRegionIterArgs(),
                                                         loop.getYieldedValues(), loop.getResults())) {
      if (!isArray(result))
        continue;
      Value slot = takeSlot(result.getType());
      homes[current] = slot;
      homes[result] = slot;
      inMemory.append({current, result});
      results.push_back(result);
      b.setInsertionPoint(loop);
      b.create<modarith::StoreOp>(loop.getLoc(), first, slot);
      if (homes.contains(next) || !canOverwrite(next, current, body)) {
        copies.emplace_back(next, slot);
        continue;
      }
      homes[next] = slot;
      if (!next.getDefiningOp<func::CallOp>())
        stored.push_back(next);
    }
    // A carried value that moves to another's slot is read before any slot is written.
    b.setInsertionPoint(body.getTerminator());
    for (auto &[value, slot] : copies)
      if (llvm::is_contained(loop.getRegionIterArgs(), value))
        value = b.create<modarith::LoadOp>(loop.getLoc(), value.getType(), homes.at(value));
    for (auto [value, slot] : copies)
      b.create<modarith::StoreOp>(loop.getLoc(), value, slot);
    return results;
  }

  Value takeSlot(Type type) {
    if (!spare[type].empty())
      return spare[type].pop_back_val();
    b.clearInsertionPoint();
    slots.push_back(b.create<modarith::AllocaOp>(function.getLoc(), 1, type));
    return slots.back();
  }

  void storeAll() {
    for (Value value : stored) {
      b.setInsertionPointAfterValue(value);
      auto store = b.create<modarith::StoreOp>(value.getLoc(), value, homes[value]);
      loadAtUses(value, store);
    }
    for (Value slot : llvm::reverse(slots))
      function.front().push_front(slot.getDefiningOp());
  }

  void loadAtUses(Value value, Operation *except = nullptr) {
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      if (use.getOwner() == except || (except && isa<func::CallOp>(use.getOwner())))
        continue;
      b.setInsertionPoint(use.getOwner());
      use.set(b.create<modarith::LoadOp>(use.getOwner()->getLoc(), value.getType(), homes.at(value)));
    }
  }

  void rewriteCall(func::CallOp call) {
    SmallVector<Value> operands, kept;
    for (Value result : call.getResults())
      isArray(result) ? operands.push_back(homes.at(result)) : kept.push_back(result);
    for (Value operand : call.getOperands())
      operands.push_back(isArray(operand) ? homes.at(operand) : operand);
    b.setInsertionPoint(call);
    auto rewritten =
        b.create<func::CallOp>(call.getLoc(), call.getCallee(), ValueRange(kept).getTypes(), operands);
    for (auto [old, result] : llvm::zip(kept, rewritten.getResults()))
      old.replaceAllUsesWith(result);
  }

  void rewriteReturn(Block &entry) {
    Operation *terminator = entry.getTerminator();
    b.setInsertionPoint(terminator);
    SmallVector<Value> kept;
    const Value *output = outputs.begin();
    for (Value value : terminator->getOperands()) {
      if (!isArray(value)) {
        kept.push_back(value);
        continue;
      }
      auto load = value.getDefiningOp<modarith::LoadOp>();
      if (!load || load.getAddress() != *output)
        b.create<modarith::StoreOp>(value.getLoc(), value, *output);
      ++output;
    }
    terminator->setOperands(kept);
    function.setType(b.getFunctionType(entry.getArgumentTypes(), terminator->getOperandTypes()));
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
  }

  func::FuncOp function;
  OpBuilder b;
  Type pointer;
  DenseMap<Value, Value> homes;
  DenseMap<Value, modarith::StoreOp> raised;
  SmallVector<Operation *> needless;
  DenseMap<Type, SmallVector<Value>> spare;
  SmallVector<Value> slots, stored, inMemory, outputs;
};

struct PlaceBuffers : impl::PlaceBuffersBase<PlaceBuffers> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (!function.getBody().hasOneBlock()) {
        function.emitOpError("must have a body of one block");
        return signalPassFailure();
      }
      Placer(function).run();
    }
    shareCopies(getOperation());
  }
};
} // namespace
} // namespace mlir::pmns
