// The pointer type, and what may lie behind one.
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::modarith;

Type PtrType::parse(AsmParser &parser) {
  Type pointee;
  BigVector bound;
  if (succeeded(parser.parseOptionalLess()) &&
      (parser.parseType(pointee) ||
       (succeeded(parser.parseOptionalComma()) && parseKeyed(parser, "bound", bound)) ||
       parser.parseGreater()))
    return {};
  return parser.getChecked<PtrType>(parser.getContext(), pointee, bound);
}

void PtrType::print(AsmPrinter &printer) const {
  if (!getPointee())
    return;
  printer << '<' << getPointee();
  if (!getBound().empty())
    printer.getStream() << ", bound = " << getBound();
  printer << '>';
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): TableGen declares the signature.
LogicalResult PtrType::verify(function_ref<InFlightDiagnostic()> emitError, Type pointee, BigVector bound) {
  if (pointee && !llvm::isa<ElemType, EncodedType, SecretType>(pointee))
    return emitError() << "a pointer is to elements or secret integers, not to " << pointee;
  if (bound.empty())
    return success();
  auto encoded = llvm::dyn_cast_if_present<EncodedType>(pointee);
  if (!encoded)
    return emitError() << "only encoded values have a bound";
  if (bound.size() != encoded.getBoundSize())
    return emitError() << "needs a bound of " << encoded.getBoundSize() << " integers, not " << bound.size();
  return success();
}

Type modarith::contentUsed(Operation *op) {
  return llvm::TypeSwitch<Operation *, Type>(op)
      .Case<AllocaOp, TableOp, AdvanceOp>([](auto typed) { return typed.getElement(); })
      .Case<LoadOp, LookupOp, LoadRowsOp>([](auto load) { return load.getType(); })
      .Case<StoreOp, StoreRowsOp>([](auto store) { return store.getValue().getType(); })
      .Case<WriteOp, StorePublicOp>([&](auto) { return IntegerType::get(op->getContext(), 8); })
      .Default([](Operation *) { return Type(); });
}

bool modarith::canShareMemory(Type held, Type used) {
  auto fillsWords = [](Type type) {
    return isa<SecretType>(type) && cast<SecretType>(type).getWidth() % kSecretRadix == 0;
  };
  return held == used || (fillsWords(held) && fillsWords(used));
}

static std::string describe(Type content) {
  if (auto secret = dyn_cast<SecretType>(content))
    return "secrets of " + std::to_string(secret.getWidth()) + " bits";
  if (auto encoded = dyn_cast<EncodedType>(content); encoded && encoded.isWide())
    return "wide values";
  return isa<ElemType, EncodedType>(content) ? "elements" : "bytes";
}

InFlightDiagnostic modarith::reportWrongContent(Operation *user, Type held, Type used) {
  InFlightDiagnostic error = emitError(user->getLoc(), "the array holds ");
  if (describe(held) == describe(used))
    return std::move(error) << held << ", not " << used;
  return std::move(error) << describe(held) << ", not " << describe(used);
}
