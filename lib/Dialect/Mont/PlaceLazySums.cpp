// A planned function is right with every result reduced. This tries each op in its cheaper forms, and keeps
// the first whose larger bound passes through all that follows.
#include "FullSystem.h"
#include "Mont.h"
#include "Passes.h"
#include "pmns/Analysis/Bounds.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLACELAZYSUMS
#include "pmns/Dialect/Mont/Passes.h.inc"

using namespace modarith;

namespace {
/// A change that spreads further than this is given up, which keeps the pass linear.
constexpr size_t kMaxSpread = 64;

bool isOnFullWords(Operation *op) {
  return isa<BoundedOp>(op) && op->getNumResults() > 0 &&
         isa<mont::LimbsType, mont::WideType>(op->getResult(0).getType()) &&
         mont::systemOf(op->getResult(0).getType()).isFull();
}

struct PlaceLazySums : impl::PlaceLazySumsBase<PlaceLazySums> {
  std::optional<Bound> infer(Operation *op) {
    return llvm::expectedToOptional(rules.infer(cast<BoundedOp>(op), op->getOperands(), bounds));
  }

  /// Gives `value` a larger bound, and so on through its users. If one has no room, all stays as it was.
  bool spread(Value value, const Bound &bound) {
    SmallVector<std::pair<Value, Bound>> pending{{value, bound}};
    llvm::MapVector<Value, Bound> before;
    auto passes = [&](OpOperand &use) {
      Operation *user = use.getOwner();
      if (auto call = dyn_cast<func::CallOp>(user); call && outlined.contains(call.getCallee()))
        return false;            // It has no contract, and its proof may rest on the bound as it is.
      if (!isa<BoundedOp>(user)) // Every contract allows a reduced element.
        return !isWide(use.get()) && isWithin(bounds.at(use.get()), representationOf(use.get()).reduced());
      std::optional<Bound> next = infer(user);
      if (next)
        for (Value result : llvm::make_filter_range(user->getResults(), isEncoded))
          pending.emplace_back(result, *next);
      return next.has_value();
    };
    for (size_t i = 0; i < pending.size(); ++i) {
      auto [grown, larger] = pending[i];
      if (isWithin(larger, bounds.at(grown)))
        continue;
      before.insert({grown, bounds.at(grown)});
      bounds[grown] = join(larger, bounds.at(grown));
      if (i > kMaxSpread || !llvm::all_of(grown.getUses(), passes)) {
        for (auto &[each, old] : before)
          bounds[each] = old;
        return false;
      }
    }
    return true;
  }

  /// Puts `lazy` in the place of `op`, or else erases it.
  bool tryInstead(Operation *op, Operation *lazy) {
    std::optional<Bound> bound = infer(lazy);
    if (!bound || !spread(op->getResult(0), *bound)) {
      lazy->erase();
      return false;
    }
    bounds[lazy->getResult(0)] = *bound;
    op->replaceAllUsesWith(lazy);
    op->erase();
    return true;
  }

  void tryLazy(Operation *op) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    const auto &system = mont::FullSystem::of(op->getResult(0).getType());
    bool wide = isWide(op->getResult(0));
    auto tryWrapping = [&](Value lhs, Value rhs) {
      if (system.solinas && !wide && !tryInstead(op, b.create<mont::AddWrapOp>(lhs, rhs, 1)))
        tryInstead(op, b.create<mont::AddWrapOp>(lhs, rhs, system.n));
    };
    if (auto sum = dyn_cast<AddOp>(op)) {
      if (!tryInstead(op, b.create<mont::AddOp>(sum.getLhs(), sum.getRhs())))
        tryWrapping(sum.getLhs(), sum.getRhs());
    } else if (auto difference = dyn_cast<SubOp>(op); difference && !wide) {
      BigInt offset = -(-bounds.at(difference.getRhs())[mont::Above] / system.modulus());
      if (offset.length() < 63)
        tryInstead(op, b.create<mont::SubOp>(difference.getLhs(), difference.getRhs(), offset.low()));
    } else if (auto scale = dyn_cast<ScaleOp>(op); scale && scale.getFactor() > 1) {
      if (!tryInstead(op, b.create<mont::ScaleOp>(scale.getInput(), scale.getFactor())) &&
          scale.getFactor() == 2)
        tryWrapping(scale.getInput(), scale.getInput());
    } else if (auto mul = dyn_cast<mont::MulOp>(op); mul && !system.solinas && !mul.getLazy()) {
      tryInstead(op, b.create<mont::MulOp>(mul.getType(), mul.getLhs(), mul.getRhs(), /*lazy=*/true));
    }
  }

  static SmallVector<Operation *> candidates(func::FuncOp function) {
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isOnFullWords(op))
        ops.push_back(op);
    });
    return ops;
  }

  void runOnOperation() override {
    outlined.clear();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function->hasAttr(kOutlinedAttr))
        outlined.insert(function.getName());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      SmallVector<Operation *> ops = candidates(function);
      if (ops.empty() || outlined.contains(function.getName())) // Its calls have bounds of their own.
        continue;
      FailureOr<BoundMap> proved = proveBounds(function);
      if (failed(proved))
        return signalPassFailure();
      bounds = std::move(*proved);
      // Where p is far below the span, a lazy difference is smaller than a reduced one. That makes room for
      // what follows, so these go first, in order.
      for (Operation *op : ops) {
        if (!mont::systemOf(op->getResult(0).getType()).solinas)
          continue;
        if (std::optional<Bound> tighter = infer(op))
          for (Value result : op->getResults())
            bounds[result] = *tighter;
        tryLazy(op);
      }
      // A lazy op takes larger operands, which makes room for what comes before it.
      ops = candidates(function);
      for (Operation *op : llvm::reverse(ops))
        tryLazy(op);
    }
  }

  BoundRules rules;
  DenseSet<StringRef> outlined;
  BoundMap bounds;
};
} // namespace
} // namespace mlir::pmns
