#include "Mont.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::mont;

#include "pmns/Dialect/Mont/Mont-dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/Mont/Mont-attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/Mont/Mont-typedef.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Mont/Mont-op.cpp.inc"

void MontDialect::initialize() {
  addAttributes<SystemAttr>();
  addTypes<LimbsType, WideType>();
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/Mont/Mont-op.cpp.inc"
      >();
  addInterfaces<modarith::RepresentationAliases>();
}

Attribute SystemAttr::parse(AsmParser &parser, Type) {
  BigInt p, radix, limbs;
  if (parser.parseLess() || parseKeyed(parser, "p", p) || parser.parseComma() ||
      parseKeyed(parser, "radix", radix) || parser.parseComma() || parseKeyed(parser, "limbs", limbs) ||
      parser.parseGreater())
    return {};
  return modarith::makeSystemAttr<SystemAttr>(parser, System::create(p, radix, limbs));
}

void SystemAttr::print(AsmPrinter &printer) const { printer << getShared()->text(); }

const modarith::Representation &SystemAttr::getRepresentation() const { return *getShared(); }

LogicalResult WideType::verify(function_ref<InFlightDiagnostic()> emitError, SystemAttr system) {
  if (system.getShared()->isFull())
    return emitError() << "radix 64 has no wide values: use mont.mul";
  return success();
}

static const System &systemOf(Value value) {
  return static_cast<const System &>(modarith::representationOf(value));
}

llvm::Expected<Bound> MulOp::inferBound(ArrayRef<Bound>) { return systemOf(getResult()).reduced(); }

llvm::Expected<Bound> ProductOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).product(operands[0], operands[1]);
}

llvm::Expected<Bound> SquareOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).product(operands[0], operands[0]);
}

llvm::Expected<Bound> RedcOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).redc(operands[0]);
}

llvm::Expected<Bound> CarryOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).carry(operands[0], getOffsetAttr().getInt());
}

llvm::Expected<Bound> FoldOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).fold(operands[0]);
}

// An integer as wide as p is below 2p. Full words take one subtraction more.
llvm::Expected<Bound> FromIntegerOp::inferBound(ArrayRef<Bound>) { return systemOf(getResult()).reduced(); }

llvm::Expected<Bound> ToIntegerOp::inferBound(ArrayRef<Bound> operands) {
  if (llvm::Error error = systemOf(getInput()).requireReduced(operands[0], "the input"))
    return error;
  return Bound();
}
