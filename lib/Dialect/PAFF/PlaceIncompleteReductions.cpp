// The planner settles which products share a reduction. Only then is it known
// how much of Algorithm 4 each sum needs, and for a small p that is none.
#include "PAFF.h"
#include "Passes.h"
#include "pmns/Analysis/Bounds.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLACEINCOMPLETEREDUCTIONS
#include "pmns/Dialect/PAFF/Passes.h.inc"

namespace {
struct PlaceIncompleteReductions : impl::PlaceIncompleteReductionsBase<PlaceIncompleteReductions> {
  static void expand(paff::ReduceOp op, const modarith::Bound &bound) {
    const paff::System &system = *op.getType().getSystem().getShared();
    OpBuilder b(op);
    Value sum = op.getInput();
    int64_t offset = system.offset(bound).low();
    if (unsigned steps = system.incompleteSteps(bound); offset || steps) {
      sum = b.create<paff::IncompleteReduceOp>(op.getLoc(), sum.getType(), sum, offset, steps);
      sum.getDefiningOp()->setAttr(modarith::kInsertedAttr, b.getUnitAttr());
      sum.getDefiningOp()->setAttr(modarith::kReasonAttr,
                                   b.getStringAttr("paff.barrett takes only [0, p 2^w)"));
    }
    op->replaceAllUsesWith(b.create<paff::BarrettOp>(op.getLoc(), op.getType(), sum));
    op.erase();
  }

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      FailureOr<modarith::BoundMap> bounds = modarith::proveBounds(function);
      if (failed(bounds))
        return signalPassFailure();
      WalkResult placed = function.walk([&](paff::ReduceOp op) -> WalkResult {
        auto bound = bounds->find(op.getInput());
        if (bound == bounds->end())
          return op.emitOpError("is in an outlined function, whose calls have bounds of their own: run "
                                "place-incomplete-reductions before outline-products");
        expand(op, bound->second);
        return WalkResult::advance();
      });
      if (placed.wasInterrupted())
        return signalPassFailure();
    }
  }
};
} // namespace
} // namespace mlir::pmns
