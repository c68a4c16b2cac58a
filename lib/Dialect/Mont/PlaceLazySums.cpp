// A planned function is right with every sum reduced. This tries each sum without that, the last first,
// and keeps the change if the larger bound passes through all that follows.
#include "Mont.h"
#include "Passes.h"
#include "pmns/Analysis/Bounds.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLACELAZYSUMS
#include "pmns/Dialect/Mont/Passes.h.inc"

using namespace modarith;

namespace {
/// A change that spreads further than this is given up, which keeps the pass linear.
constexpr size_t kMaxSpread = 64;

bool isCandidate(Operation *op) {
  auto scale = dyn_cast<ScaleOp>(op);
  if (!isa<AddOp>(op) && !(scale && scale.getFactor() > 1))
    return false;
  Type type = op->getResult(0).getType();
  return isa<mont::LimbsType, mont::WideType>(type) && mont::systemOf(type).isFull();
}

struct PlaceLazySums : impl::PlaceLazySumsBase<PlaceLazySums> {
  /// Gives `value` a larger bound, and so on through its users. If one has no room, all stays as it was.
  bool spread(Value value, const Bound &bound) {
    SmallVector<std::pair<Value, Bound>> pending{{value, bound}};
    llvm::MapVector<Value, Bound> before;
    auto passes = [&](Operation *user) {
      auto bounded = dyn_cast<BoundedOp>(user);
      auto next = bounded ? llvm::expectedToOptional(rules.infer(bounded, user->getOperands(), bounds))
                          : std::nullopt;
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
      if (i > kMaxSpread || !llvm::all_of(grown.getUsers(), passes)) {
        for (auto &[each, old] : before)
          bounds[each] = old;
        return false;
      }
    }
    return true;
  }

  void tryLazy(Operation *op) {
    OpBuilder b(op);
    auto scale = dyn_cast<ScaleOp>(op);
    Operation *lazy =
        scale ? b.create<mont::ScaleOp>(op->getLoc(), scale.getInput(), scale.getFactor()).getOperation()
              : b.create<mont::AddOp>(op->getLoc(), op->getOperand(0), op->getOperand(1));
    auto bound = llvm::expectedToOptional(rules.infer(cast<BoundedOp>(lazy), lazy->getOperands(), bounds));
    if (!bound || !spread(op->getResult(0), *bound))
      return lazy->erase();
    bounds[lazy->getResult(0)] = *bound;
    op->replaceAllUsesWith(lazy);
    op->erase();
  }

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      SmallVector<Operation *> sums;
      function.walk([&](Operation *op) {
        if (isCandidate(op))
          sums.push_back(op);
      });
      if (sums.empty())
        continue;
      FailureOr<BoundMap> proved = proveBounds(function);
      if (failed(proved))
        return signalPassFailure();
      bounds = std::move(*proved);
      for (Operation *op : llvm::reverse(sums))
        tryLazy(op);
    }
  }

  BoundRules rules;
  BoundMap bounds;
};
} // namespace
} // namespace mlir::pmns
