#include "PAFF.h"
#include "Passes.h"
#include "pmns/Conversion/FieldLowering.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_MODARITHTOPAFF
#include "pmns/Dialect/PAFF/Passes.h.inc"

namespace {
class Lowering : public FieldLowering {
public:
  Lowering(ModuleOp module, paff::SystemAttr attribute)
      : FieldLowering(module, paff::PolyType::get(module.getContext(), attribute)),
        system(*attribute.getShared()), wide(paff::WideType::get(module.getContext(), attribute)) {}

private:
  Value reduce(Value product) { return b.create<paff::ReduceOp>(element, product); }

  Value multiply(Value lhs, Value rhs) override {
    if (auto factor = rhs.getDefiningOp<modarith::ConstantOp>())
      return b.create<paff::ScaleOp>(element, lhs, factor.getValue());
    if (system.reducesInSocle && system.levels.size() > 1)
      return b.create<paff::MulOp>(element, lhs, rhs);
    return reduce(b.create<paff::ProductOp>(wide, lhs, rhs));
  }

  Value square(Value input) override { return multiply(input, input); }

  Value multiplyByBase(Value lhs, Value rhs) override {
    return reduce(b.create<paff::BaseProductOp>(wide, lhs, rhs));
  }

  Value frobenius(Value input, unsigned power) override {
    return b.create<paff::FrobeniusOp>(element, input, power % system.degree());
  }

  Value encode(Value integer) override { return b.create<paff::FromIntegerOp>(element, integer); }

  Value decode(Value input, Type integer) override { return b.create<paff::ToIntegerOp>(integer, input); }

  const paff::System &system;
  Type wide;
};

struct ModArithToPAFF : impl::ModArithToPAFFBase<ModArithToPAFF> {
  void runOnOperation() override {
    if (failed(lowerFields<Lowering, paff::SystemAttr>(getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
