// A sum such as 3 a b - 2 x grows in each round of a loop, so the planner refreshes it. But x times the
// element 1 can join the products instead, for the price of a product, and their reduction then serves.
#include "Absorb.h"
#include "Lazy.h"
#include "RNS.h"
#include "pmns/Analysis/Bounds.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;
using namespace mlir::modarith;

namespace {
/// How far back from a refresh to look for reductions.
constexpr unsigned kMaxDepth = 8;

class Absorber {
public:
  Absorber(rns::RefreshOp refresh, BoundRules &rules, BoundMap &bounds)
      : refresh(refresh), b(refresh.getLoc(), refresh), rules(rules), bounds(bounds),
        wide(b.getType<rns::WideType>(refresh.getType().getSystem())) {}

  void run() {
    if (!tryMerging())
      finish(b.create<rns::ReduceOp>(refresh.getType(), timesOne(refresh.getInput())));
  }

private:
  /// Whether the value comes, by linear ops, from a reduction. Only that may have other uses.
  bool hidesReduction(Value value, unsigned depth = 0) {
    Operation *op = value.getDefiningOp();
    if (!op || op->getBlock() != refresh->getBlock() || depth > kMaxDepth)
      return false;
    return isa<rns::ReduceOp>(op) ||
           (value.hasOneUse() && (isLinear(op) || isa<rns::LiftOp, rns::TrimOp>(op)) &&
            llvm::any_of(op->getOperands(), [&](Value each) { return hidesReduction(each, depth + 1); }));
  }

  /// Notes a new op and its bound. One that may overflow gets a bound of no meaning, and ends the attempt.
  Value record(Operation *op) {
    Value result = op->getResult(0);
    made.push_back(op);
    std::optional<Bound> bound =
        llvm::expectedToOptional(rules.infer(cast<BoundedOp>(op), op->getOperands(), bounds));
    fits &= bound.has_value();
    bounds[result] = bound.value_or(Bound(cast<EncodedType>(result.getType()).getBoundSize()));
    return result;
  }

  Value timesConstant(Value factor, const BigInt &value) {
    const rns::Lazy &system = *rns::Lazy::of(wide);
    // A lift and a trim make a factor of any recoverable element.
    for (int step = 0; step < 2 && llvm::errorToBool(system.requireFactor(bounds.at(factor))); ++step)
      factor = record(system.shrink(b, factor, bounds.at(factor)).getDefiningOp());
    auto constant =
        b.create<ConstantOp>(factor.getType(), IntAttr::get(b.getContext(), value % system.modulus()));
    Value product = record(b.create<rns::MulOp>(wide, factor, record(constant)));
    product.getDefiningOp()->setDiscardableAttrs(refresh->getDiscardableAttrDictionary());
    return product;
  }
  Value timesOne(Value factor) { return timesConstant(factor, 1); }

  /// A wide value that reduces to the same element.
  Value widen(Value value) {
    Operation *op = value.getDefiningOp();
    if (!hidesReduction(value)) {
      auto scale = dyn_cast_if_present<ScaleOp>(op);
      if (!scale || !value.hasOneUse())
        return timesOne(value);
      replaced.insert(op);
      return timesConstant(scale.getInput(), scale.getFactor());
    }
    replaced.insert(op);
    if (isa<rns::ReduceOp>(op))
      return op->getOperand(0);
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value each) { return widen(each); });
    if (!isLinear(op))
      return operands.front();
    Operation *copy = b.clone(*op);
    copy->setOperands(operands);
    copy->getResult(0).setType(wide);
    return record(copy);
  }

  /// What follows was planned for the refresh's bound, so the new reduction must keep within that.
  bool tryMerging() {
    if (!hidesReduction(refresh.getInput()))
      return false;
    Value merged = record(b.create<rns::ReduceOp>(refresh.getType(), widen(refresh.getInput())));
    bool good = fits && isWithin(bounds.at(merged), bounds.at(refresh));
    if (good) {
      refresh->removeAttr(kInsertedAttr); // It stands for a reduction that was written.
      refresh->removeAttr(kReasonAttr);
      finish(merged);
      // A reduction may come before one of its users, so they all go last.
      for (bool reductions : {false, true})
        replaced.remove_if([&](Operation *op) {
          bool goes = isa<rns::ReduceOp>(op) == reductions && op->use_empty();
          if (goes)
            op->erase();
          return goes;
        });
    } else {
      llvm::for_each(llvm::reverse(made), [](Operation *op) { op->erase(); });
    }
    return good;
  }

  void finish(Value reduced) {
    bounds[reduced] = Bound(bounds.at(refresh));
    reduced.getDefiningOp()->setDiscardableAttrs(refresh->getDiscardableAttrDictionary());
    refresh.replaceAllUsesWith(reduced);
    refresh.erase();
  }

  rns::RefreshOp refresh;
  ImplicitLocOpBuilder b;
  BoundRules &rules;
  BoundMap &bounds;
  Type wide;
  SmallVector<Operation *> made;
  SetVector<Operation *> replaced;
  bool fits = true;
};
} // namespace

LogicalResult rns::absorbRefreshes(func::FuncOp function) {
  SmallVector<RefreshOp> refreshes;
  function.walk([&](RefreshOp op) {
    if (Lazy::of(op.getType()))
      refreshes.push_back(op);
  });
  // An outlined function has no bounds of its own, but those of each call.
  if (refreshes.empty() || function->hasAttr(kOutlinedAttr))
    return success();
  FailureOr<BoundMap> bounds = proveBounds(function);
  if (failed(bounds))
    return failure();
  BoundRules rules;
  for (RefreshOp refresh : refreshes)
    Absorber(refresh, rules, *bounds).run();
  return success();
}
