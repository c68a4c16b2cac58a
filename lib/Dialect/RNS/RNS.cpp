#include "RNS.h"
#include "Lazy.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/Packing.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::rns;

#include "pmns/Dialect/RNS/RNS-dialect.cpp.inc"
#include "pmns/Dialect/RNS/RNS-enum.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/RNS/RNS-attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/RNS/RNS-typedef.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/RNS/RNS-op.cpp.inc"

namespace {
struct Packed : modarith::PackingInterface {
  using PackingInterface::PackingInterface;

  /// A lazy reduction holds about six registers for each of a base's.
  modarith::Packing of(Type type) const override {
    const Lazy *system = Lazy::of(type);
    if (!system)
      return {};
    return {system->first.size() <= limb::kPackedWords ? 4U : 2U, /*inlineProducts=*/true};
  }
};
} // namespace

void RNSDialect::initialize() {
  addAttributes<SystemAttr>();
  addTypes<ValueType, WideType, HalfType>();
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/RNS/RNS-op.cpp.inc"
      >();
  addInterfaces<modarith::RepresentationAliases, Packed>();
}

static ParseResult parseExtension(AsmParser &parser, Extension &method) {
  StringRef word;
  if (parser.parseKeyword(&word))
    return failure();
  std::optional<Extension> known = symbolizeExtension(word);
  if (!known)
    return parser.emitError(parser.getCurrentLocation())
           << "an extension is bajard_imbert, kawamura, shenoy_kumaresan or mixed_radix, not " << word;
  method = *known;
  return success();
}

Attribute SystemAttr::parse(AsmParser &parser, Type) {
  Parameters given;
  if (parser.parseLess() || parseKeyed(parser, "p", given.p) || parser.parseComma() ||
      parseKeyed(parser, "width", given.width) || parser.parseComma() ||
      parseKeyed(parser, "first", given.first) || parser.parseComma() ||
      parseKeyed(parser, "second", given.second) || parser.parseComma())
    return {};
  given.lazy = succeeded(parser.parseOptionalKeyword("lazy"));
  if (!given.lazy && failed(parser.parseOptionalKeyword("sbmm"))) {
    auto &methods = given.extensions.emplace();
    if (parser.parseKeyword("montgomery") || parser.parseLParen() || parseExtension(parser, methods.first) ||
        parser.parseComma() || parseExtension(parser, methods.second) || parser.parseRParen())
      return {};
  } else if (!given.lazy && succeeded(parser.parseOptionalLParen())) {
    if (parseKeyed(parser, "extra_bits", given.extraBits.emplace()) || parser.parseRParen())
      return {};
  }
  if (parser.parseGreater())
    return {};
  return modarith::makeSystemAttr<SystemAttr>(parser, System::create(given));
}

void SystemAttr::print(AsmPrinter &printer) const { printer << getShared()->text(); }

const modarith::Representation &SystemAttr::getRepresentation() const { return *getShared(); }

LogicalResult HalfType::verify(function_ref<InFlightDiagnostic()> emitError, SystemAttr system,
                               unsigned base) {
  if (system.getShared()->isSingle() || system.getShared()->isLazy() || (base != 1 && base != 2))
    return emitError() << "a half is in base 1 or 2 of a montgomery system";
  return success();
}

LogicalResult ExtendOp::verify() {
  if (getInput().getType() == getType())
    return emitOpError("must go to the other base");
  return success();
}

LogicalResult DivideOp::verify() {
  auto extension = getQuotient().getDefiningOp<ExtendOp>();
  auto quotient = extension ? extension.getInput().getDefiningOp<QuotientOp>() : nullptr;
  if (!quotient || quotient.getInput() != getInput())
    return emitOpError("divides exactly only with the extended quotient of its own input");
  return success();
}

LogicalResult JoinOp::verify() {
  auto extension = getFirst().getDefiningOp<ExtendOp>();
  if (!extension || extension.getInput() != getSecond())
    return emitOpError("needs the extension of its second operand as its first");
  return success();
}

template <typename Kind = System>
static const Kind &systemOf(Value value) {
  return static_cast<const Kind &>(modarith::representationOf(value));
}

llvm::Expected<Bound> MulOp::inferBound(ArrayRef<Bound> operands) {
  for (const Bound &factor : operands)
    if (llvm::Error error = systemOf(getResult()).requireFactor(factor))
      return error;
  return systemOf(getResult()).multiply(operands[0], operands[1]);
}

llvm::Expected<Bound> LiftOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf<Lazy>(getResult()).lift(operands[0], getMultipleAttr().getInt());
}

llvm::Expected<Bound> TrimOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf<Lazy>(getResult()).trim(operands[0]);
}

llvm::Expected<Bound> ReduceOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).reduce(operands[0]);
}

llvm::Expected<Bound> QuotientOp::inferBound(ArrayRef<Bound>) {
  return systemOf<Montgomery>(getResult()).quotient();
}

llvm::Expected<Bound> ExtendOp::inferBound(ArrayRef<Bound> operands) {
  const auto &system = systemOf<Montgomery>(getResult());
  return system.extend(getMethod(), getType().getBase() == 2 ? system.first : system.second, operands[0]);
}

llvm::Expected<Bound> DivideOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf<Montgomery>(getResult()).divide(operands[0], operands[1]);
}

llvm::Expected<Bound> JoinOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf<Montgomery>(getResult()).join(operands[0], operands[1]);
}

llvm::Expected<Bound> RefreshOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).tighten(operands[0]);
}

llvm::Expected<Bound> SplitOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).reduce(operands[0]);
}

llvm::Expected<Bound> CompressOp::inferBound(ArrayRef<Bound> operands) {
  return systemOf(getResult()).tighten(operands[0]);
}

llvm::Expected<Bound> FromIntegerOp::inferBound(ArrayRef<Bound>) {
  return systemOf(getResult()).fromInteger();
}

llvm::Expected<Bound> ToIntegerOp::inferBound(ArrayRef<Bound> operands) {
  if (llvm::Error error = systemOf(getInput()).requireReduced(operands[0], "the input"))
    return error;
  return Bound();
}
