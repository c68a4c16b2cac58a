#include "Absorb.h"
#include "Lazy.h"
#include "Passes.h"
#include "RNS.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_RNSEXPAND
#include "pmns/Dialect/RNS/Passes.h.inc"

namespace {
void expand(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  auto type = cast<rns::ValueType>(op->getResult(0).getType());
  rns::SystemAttr system = type.getSystem();
  auto [first, second] = static_cast<const rns::Montgomery &>(*system.getShared()).extensions;
  auto half = [&](unsigned base) { return b.getType<rns::HalfType>(system, base); };
  Value s = op->getOperand(0);
  if (isa<rns::RefreshOp>(op)) {
    Value one = b.create<modarith::ConstantOp>(type, modarith::IntAttr::get(b.getContext(), 1));
    s = b.create<rns::MulOp>(b.getType<rns::WideType>(system), s, one);
    s.getDefiningOp()->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  }
  Value t = b.create<rns::ExtendOp>(half(2), first, b.create<rns::QuotientOp>(half(1), s));
  Value w = b.create<rns::DivideOp>(half(2), s, t);
  auto joined = b.create<rns::JoinOp>(type, b.create<rns::ExtendOp>(half(1), second, w), w);
  joined->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(joined);
  op->erase();
}

struct RNSExpand : impl::RNSExpandBase<RNSExpand> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(rns::absorbRefreshes(function)))
        return signalPassFailure();
    getOperation().walk([](Operation *op) {
      if (isa<rns::ReduceOp, rns::RefreshOp>(op) && !rns::Lazy::of(op->getResult(0).getType()))
        expand(op);
    });
  }
};
} // namespace
} // namespace mlir::pmns
