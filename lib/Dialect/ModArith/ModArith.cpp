// The dialect's registration and verifiers.
#include "pmns/Dialect/ModArith/ModArith.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::modarith;

static ParseResult parsePointer(OpAsmParser &parser, Type &type) {
  type = PtrType::get(parser.getContext());
  return succeeded(parser.parseOptionalKeyword("in")) ? parser.parseType(type) : success();
}

static void printPointer(OpAsmPrinter &printer, Operation *, PtrType type) {
  if (type.getPointee())
    printer << " in " << type;
}

#include "pmns/Dialect/ModArith/Interfaces-attr.cpp.inc"
#include "pmns/Dialect/ModArith/Interfaces-op.cpp.inc"
#include "pmns/Dialect/ModArith/Interfaces-type.cpp.inc"
#include "pmns/Dialect/ModArith/ModArith-dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/ModArith/ModArith-attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/ModArith/ModArith-typedef.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/ModArith/ModArith-op.cpp.inc"

namespace {
struct Aliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;
  AliasResult getAlias(Type type, raw_ostream &os) const override {
    if (!isa<ElemType>(type))
      return AliasResult::NoAlias;
    os << "fe";
    return AliasResult::FinalAlias;
  }
};
} // namespace

OpAsmDialectInterface::AliasResult RepresentationAliases::getAlias(Attribute attribute,
                                                                   raw_ostream &os) const {
  if (&attribute.getDialect() != getDialect())
    return AliasResult::NoAlias;
  os << getDialect()->getNamespace();
  return AliasResult::FinalAlias;
}

void ModArithDialect::initialize() {
  addAttributes<IntAttr, IntArrayAttr>();
  addTypes<ElemType, SecretType, PtrType>();
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/ModArith/ModArith-op.cpp.inc"
      >();
  addInterfaces<Aliases>();
}

Operation *ModArithDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                                Location loc) {
  return builder.create<ConstantOp>(loc, type, cast<IntAttr>(value));
}

BigInt modarith::modulusOf(Type type) {
  if (auto element = dyn_cast<ElemType>(type))
    return element.getModulus();
  return cast<EncodedType>(type).getRepresentation().modulus();
}

/// Whether the type is a secret integer of `width` bits, lowered or not.
static bool isSecret(Type type, int64_t width) {
  if (auto secret = dyn_cast<SecretType>(type))
    return secret.getWidth() == width;
  int64_t words = llvm::divideCeilSigned(width, kSecretRadix);
  return type == RankedTensorType::get({words}, IntegerType::get(type.getContext(), 64));
}

bool modarith::isBit(Type type) { return isSecret(type, 1); }

// NOLINTBEGIN(performance-unnecessary-value-param): TableGen declares the signature.
LogicalResult ElemType::verify(function_ref<InFlightDiagnostic()> emitError, BigInt modulus, unsigned degree,
                               BigInt nonresidue) {
  // NOLINTEND(performance-unnecessary-value-param)
  if (modulus < 3 || modulus.low() % 2 == 0)
    return emitError() << "the modulus must be an odd prime, not " << modulus.str();
  if (degree != 1 || nonresidue != 0)
    if (llvm::Error error = requireExtension(modulus, degree, nonresidue))
      return emitError() << llvm::toString(std::move(error));
  return success();
}

LogicalResult SecretType::verify(function_ref<InFlightDiagnostic()> emitError, unsigned width) {
  constexpr unsigned kMaxWidth = 1 << 16;
  if (width == 0 || width > kMaxWidth)
    return emitError() << "a secret integer has 1 to " << kMaxWidth << " bits, not " << width;
  return success();
}

static LogicalResult verifyWidth(Operation *op, Type secret, int64_t width) {
  if (!isSecret(secret, width))
    return op->emitOpError() << "needs a secret integer of " << width << " bits, not " << secret;
  return success();
}

static LogicalResult verifyConstant(Operation *op, const BigInt &value, Type type) {
  if (auto encoded = dyn_cast<EncodedType>(type); encoded && encoded.isWide())
    return op->emitOpError() << "cannot have the wide type " << type;
  auto secret = dyn_cast<SecretType>(type);
  BigInt limit = secret ? BigInt::power2(secret.getWidth()) : modulusOf(type);
  if (value < 0 || value >= limit)
    return op->emitOpError() << "value " << value.str() << " is outside [0, " << limit.str() << ")";
  return success();
}

LogicalResult modarith::verifyOneRepresentation(Operation *op) {
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  const Representation &first = representationOf(*llvm::find_if(values, isEncoded));
  for (Value value : values) {
    if (isEncoded(value) && &representationOf(value) != &first)
      return op->emitOpError("mixes two systems");
    if (!isEncoded(value) &&
        failed(verifyWidth(op, value.getType(), integerWidth(first.modulus(), first.degree()))))
      return failure();
  }
  return success();
}

LogicalResult ConstantOp::verify() { return verifyConstant(*this, getValue().getValue(), getType()); }

static LogicalResult verifyContent(Operation *op, PtrType pointer, Type used) {
  if (Type held = pointer.getPointee(); held && !canShareMemory(held, used))
    return reportWrongContent(op, held, used);
  return success();
}

LogicalResult AllocaOp::verify() { return verifyContent(*this, getType(), getElement()); }

LogicalResult AdvanceOp::verify() {
  return getElement().isInteger(8) ? success() : verifyContent(*this, getType(), getElement());
}

LogicalResult LoadOp::verify() { return verifyContent(*this, getAddress().getType(), getType()); }

LogicalResult StoreOp::verify() { return verifyContent(*this, getAddress().getType(), getValue().getType()); }

LogicalResult CarveOp::verify() {
  return getType().getBound().empty() ? success()
                                      : emitOpError("is a C caller's memory, so it can state no bound");
}

static LogicalResult verifyRows(Operation *op, PtrType pointer, Type used, size_t indices) {
  if (!llvm::isPowerOf2_64(indices))
    return op->emitOpError() << "needs one index, or one for each lane, not " << indices;
  return verifyContent(op, pointer, used);
}

LogicalResult LoadRowsOp::verify() {
  return verifyRows(*this, getBase().getType(), getType(), getIndices().size());
}

LogicalResult StoreRowsOp::verify() {
  return verifyRows(*this, getBase().getType(), getValue().getType(), getIndices().size());
}

LogicalResult ShuffleOp::verify() {
  auto lanes = static_cast<int64_t>(getIndices().size());
  if (!llvm::isPowerOf2_64(lanes))
    return emitOpError() << "needs an index for each lane, not " << lanes;
  for (int32_t index : getIndices())
    if (index < 0 || index >= 2 * lanes)
      return emitOpError() << "has the index " << index << ", which is outside [0, " << 2 * lanes << ")";
  return success();
}

LogicalResult TableOp::verify() {
  if (getValues().getValues().empty())
    return emitOpError("needs at least one value");
  for (const BigInt &value : getValues().getValues())
    if (failed(verifyConstant(*this, value, getElement())))
      return failure();
  return verifyContent(*this, getType(), getElement());
}

LogicalResult EncodeOp::verify() {
  return verifyWidth(*this, getInput().getType(), integerWidth(modulusOf(getType()), getType().getDegree()));
}

LogicalResult DecodeOp::verify() {
  ElemType field = getInput().getType();
  return verifyWidth(*this, getType(), integerWidth(field.getModulus(), field.getDegree()));
}

LogicalResult IntInverseOp::verify() {
  BigInt modulus = getModulus().getValue();
  if (modulus < 3 || modulus.low() % 2 == 0)
    return emitOpError() << "needs an odd modulus above 1, not " << modulus.str();
  return verifyWidth(*this, getType(), modulus.length());
}

LogicalResult LookupOp::verify() {
  Type index = getIndex().getType();
  auto secret = dyn_cast<SecretType>(index);
  if (secret ? secret.getWidth() > kSecretRadix : !isSecret(index, kSecretRadix))
    return emitOpError() << "needs an index of at most " << kSecretRadix << " bits, not " << index;
  return verifyContent(*this, getBase().getType(), getType());
}

LogicalResult ReadOp::verify() { return verifyWidth(*this, getType(), 8 * getBytesAttr().getInt()); }

LogicalResult WriteOp::verify() {
  return verifyWidth(*this, getValue().getType(), 8 * getBytesAttr().getInt());
}
