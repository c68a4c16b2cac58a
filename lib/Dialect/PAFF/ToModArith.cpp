// What the ops mean in the field, where their traits do not say.
#include "PAFF.h"
#include "Passes.h"
#include "pmns/Conversion/Lifting.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {

FailureOr<Value> meaningInPAFF(ImplicitLocOpBuilder &b, Operation *op, ValueRange operands, Type result) {
  Value x = operands.front();
  return TypeSwitch<Operation *, FailureOr<Value>>(op)
      .Case([&](paff::IncompleteReduceOp) { return x; })
      .Case([&](paff::BaseProductOp) -> Value { return b.create<modarith::MulBaseOp>(x, operands[1]); })
      .Case(
          [&](paff::FrobeniusOp map) -> Value { return b.create<modarith::FrobeniusOp>(x, map.getPower()); })
      .Case([&](paff::ScaleOp scale) -> Value {
        BigInt factor = scale.getFactor().getValue() % modarith::modulusOf(result);
        Value constant =
            b.create<modarith::ConstantOp>(result, modarith::IntAttr::get(b.getContext(), factor));
        return b.create<modarith::MulOp>(x, constant);
      })
      .Default([&](Operation *) { return plainMeaning(b, op, operands, result); });
}

} // namespace mlir::pmns
