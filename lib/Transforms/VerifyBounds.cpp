#include "pmns/Analysis/Bounds.h"
#include "pmns/Analysis/Contracts.h"
#include "pmns/Analysis/Memory.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/IR/Verifier.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_VERIFYBOUNDS
#include "pmns/Transforms/Passes.h.inc"

namespace {
struct VerifyBounds : impl::VerifyBoundsBase<VerifyBounds> {
  using VerifyBoundsBase::VerifyBoundsBase;

  void runOnOperation() override {
    // The ops' own conditions are part of the proof, and a pass manager may skip them for speed.
    if (failed(verify(getOperation())))
      return signalPassFailure();
    if (failed(modarith::verifyContracts(getOperation())))
      return signalPassFailure();
    for (const modarith::Memory &memory : modarith::findMemories(getOperation()))
      if (failed(memory.verify(/*report=*/true)))
        return signalPassFailure();
    modarith::Prover prover;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      FailureOr<modarith::BoundMap> bounds = prover.prove(function);
      if (failed(bounds))
        return signalPassFailure();
      if (remarks && !bounds->empty())
        function.walk([&](Operation *op) {
          for (Value result : llvm::make_filter_range(op->getResults(), modarith::isEncoded))
            emitRemark(op->getLoc()) << op->getName().getStringRef() << ": "
                                     << modarith::representationOf(result).describe(bounds->at(result));
        });
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
} // namespace mlir::pmns
