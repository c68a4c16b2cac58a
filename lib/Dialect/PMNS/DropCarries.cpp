#include "PMNS.h"
#include "Passes.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PMNSDROPCARRIES
#include "pmns/Dialect/PMNS/Passes.h.inc"

namespace {
struct DropCarries : impl::PMNSDropCarriesBase<DropCarries> {
  void runOnOperation() override {
    getOperation().walk([](CarryOp carry) {
      // Folding, unlike Montgomery's reduction, has less room the larger the low parts are.
      if (carry.getType().getSystem().getShared()->phiBits())
        carry.getResult().replaceUsesWithIf(
            carry.getInput(), [](OpOperand &use) { return isa<InternalReduceOp>(use.getOwner()); });
      if (carry.use_empty())
        carry.erase();
    });
  }
};
} // namespace
} // namespace mlir::pmns
