#include "Passes.h"
#include "RNS.h"
#include "pmns/Conversion/FieldLowering.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_MODARITHTORNS
#include "pmns/Dialect/RNS/Passes.h.inc"

namespace {
class Lowering : public FieldLowering {
public:
  Lowering(ModuleOp module, rns::SystemAttr system)
      : FieldLowering(module, rns::ValueType::get(module.getContext(), system)),
        wide(rns::WideType::get(module.getContext(), system)), single(system.getShared()->isSingle()) {}

private:
  Value reduce(Value value) {
    if (single)
      return b.create<rns::SplitOp>(element, value);
    return b.create<rns::ReduceOp>(element, value);
  }

  Value multiply(Value lhs, Value rhs) override { return reduce(b.create<rns::MulOp>(wide, lhs, rhs)); }
  Value square(Value input) override { return multiply(input, input); }
  Value encode(Value integer) override { return reduce(b.create<rns::FromIntegerOp>(wide, integer)); }
  Value decode(Value input, Type integer) override { return b.create<rns::ToIntegerOp>(integer, input); }

  Type wide;
  bool single;
};

struct ModArithToRNS : impl::ModArithToRNSBase<ModArithToRNS> {
  void runOnOperation() override {
    if (failed(lowerFields<Lowering, rns::SystemAttr>(getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
