// What the ops mean in the field, where their traits do not say.
#include "Passes.h"
#include "RNS.h"
#include "pmns/Conversion/Lifting.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {

FailureOr<Value> meaningInRNS(ImplicitLocOpBuilder &b, Operation *op, ValueRange operands, Type result) {
  Value x = operands.front();
  return TypeSwitch<Operation *, FailureOr<Value>>(op)
      // A value in one base only passes the element on to the `rns.join`, which sees that it was divided.
      .Case<rns::QuotientOp, rns::ExtendOp, rns::DivideOp>([&](auto) { return x; })
      .Case([&](rns::JoinOp join) -> FailureOr<Value> {
        if (!join.getSecond().getDefiningOp<rns::DivideOp>())
          return join.emitOpError("stands for no element: its second operand must come from rns.divide");
        return operands[1];
      })
      .Default([&](Operation *) { return plainMeaning(b, op, operands, result); });
}

} // namespace mlir::pmns
