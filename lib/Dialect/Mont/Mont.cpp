#include "Mont.h"
#include "FullSystem.h"
#include "LazySystem.h"
#include "SolinasSystem.h"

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
      parseKeyed(parser, "radix", radix) || parser.parseComma() || parseKeyed(parser, "limbs", limbs))
    return {};
  bool solinas = succeeded(parser.parseOptionalComma());
  if ((solinas && parser.parseKeyword("solinas")) || parser.parseGreater())
    return {};
  return modarith::makeSystemAttr<SystemAttr>(parser, System::create(p, radix, limbs, solinas));
}

void SystemAttr::print(AsmPrinter &printer) const { printer << getShared()->text(); }

const modarith::Representation &SystemAttr::getRepresentation() const { return *getShared(); }

const System &mont::systemOf(Type type) {
  return static_cast<const System &>(cast<modarith::EncodedType>(type).getRepresentation());
}

llvm::Expected<Bound> MulOp::inferBound(ArrayRef<Bound> operands) {
  return FullSystem::of(getType()).mul(operands[0], operands[1], getLazy());
}

Value MulOp::buildProduct(OpBuilder &builder) {
  return builder.create<ProductOp>(getLoc(), builder.getType<WideType>(getType().getSystem()), getLhs(),
                                   getRhs());
}

llvm::Expected<Bound> AddOp::inferBound(ArrayRef<Bound> operands) {
  return FullSystem::of(getType()).plainSum(getType(), {{operands[0], 1}, {operands[1], 1}});
}

llvm::Expected<Bound> SubOp::inferBound(ArrayRef<Bound> operands) {
  return FullSystem::of(getType()).plainDifference(operands[0], operands[1], getOffsetAttr().getInt());
}

llvm::Expected<Bound> AddWrapOp::inferBound(ArrayRef<Bound> operands) {
  return FullSystem::of(getType()).wrappedSum(operands[0], operands[1], getWords());
}

llvm::Expected<Bound> ScaleOp::inferBound(ArrayRef<Bound> operands) {
  return FullSystem::of(getType()).plainSum(getType(), {{operands[0], getFactor()}});
}

llvm::Expected<Bound> ProductOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getType()).product(operands[0], operands[1]);
}

llvm::Expected<Bound> SquareOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getType()).square(operands[0]);
}

llvm::Expected<Bound> RedcOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getType()).redc(operands[0]);
}

llvm::Expected<Bound> CarryOp::inferBound(ArrayRef<Bound> operands) {
  if (systemOf(getType()).solinas)
    return SolinasSystem::of(getType()).carry(operands[0], getOffsetAttr().getInt());
  return LazySystem::of(getType()).carry(operands[0], getOffsetAttr().getInt());
}

llvm::Expected<Bound> FoldOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getType()).fold(operands[0]);
}

// An integer as wide as p is below 2p. Several full words take one subtraction more.
llvm::Expected<Bound> FromIntegerOp::inferBound(ArrayRef<Bound>) {
  const System &system = systemOf(getType());
  Bound bound = system.reduced();
  if (system.isOneWord())
    bound[Above] = BigInt::power2(system.modulus().length()) - 1;
  return bound;
}

llvm::Expected<Bound> ToIntegerOp::inferBound(ArrayRef<Bound> operands) {
  if (getAsHeld() && systemOf(getInput().getType()).solinas)
    return modarith::violation("a solinas system does not take as_held");
  if (llvm::Error error = systemOf(getInput().getType()).requireReduced(operands[0], "the input"))
    return error;
  return Bound();
}
