#include "pmns-c/Types.h"

#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace mlir::modarith;

static MLIRContext *withDialect(MlirContext context) {
  unwrap(context)->loadDialect<ModArithDialect>();
  return unwrap(context);
}

static BigInt valueOf(MlirAttribute integer) { return cast<IntAttr>(unwrap(integer)).getValue(); }

/// Null if the type's verifier refuses the parameters. Its message then goes to `error`.
template <typename T, typename... Parameters>
static MlirType checked(MLIRContext *context, MlirStringCallback error, void *data,
                        const Parameters &...parameters) {
  ScopedDiagnosticHandler handler(context,
                                  [&](Diagnostic &said) { error(wrap(StringRef(said.str())), data); });
  auto report = [&] { return emitError(UnknownLoc::get(context)); };
  return wrap(failed(T::verify(report, parameters...)) ? Type() : T::get(context, parameters...));
}

template <typename Abstract>
static MlirTypeID typeIDOf(MLIRContext *context, StringRef name) {
  context->getOrLoadDialect(name.split('.').first);
  auto found = Abstract::lookup(name, context);
  return found ? wrap(found->get().getTypeID()) : MlirTypeID{};
}

MlirTypeID pmnsTypeIDOfType(MlirContext context, MlirStringRef name) {
  return typeIDOf<AbstractType>(unwrap(context), unwrap(name));
}

MlirTypeID pmnsTypeIDOfAttribute(MlirContext context, MlirStringRef name) {
  return typeIDOf<AbstractAttribute>(unwrap(context), unwrap(name));
}

MlirAttribute pmnsIntAttrGet(MlirContext context, MlirStringRef bytes) {
  APInt value(8 * bytes.length, 0);
  for (auto [index, byte] : llvm::enumerate(unwrap(bytes).bytes()))
    value.insertBits(byte, 8 * index, 8);
  return wrap(IntAttr::get(withDialect(context), BigInt(value)));
}

bool pmnsIntAttrInspect(MlirAttribute attribute, MlirStringCallback bytes, void *data) {
  if (!isa<IntAttr>(unwrap(attribute)))
    return false;
  BigInt value = valueOf(attribute);
  std::string content(value.length() / 8 + 1, 0);
  APInt bits = value.truncated(8 * content.size());
  for (auto [index, byte] : llvm::enumerate(content))
    byte = static_cast<char>(bits.extractBitsAsZExtValue(8, 8 * index));
  bytes(wrap(StringRef(content)), data);
  return true;
}

MlirAttribute pmnsIntArrayAttrGet(MlirContext context, size_t count, const MlirAttribute *values) {
  BigVector list;
  llvm::transform(ArrayRef(values, count), std::back_inserter(list), valueOf);
  return wrap(IntArrayAttr::get(withDialect(context), list));
}

bool pmnsIntArrayAttrInspect(MlirAttribute attribute, MlirAttribute *values) {
  auto list = dyn_cast<IntArrayAttr>(unwrap(attribute));
  if (!list)
    return false;
  SmallVector<Attribute> entries;
  for (const BigInt &value : list.getValues())
    entries.push_back(IntAttr::get(list.getContext(), value));
  *values = wrap(ArrayAttr::get(list.getContext(), entries));
  return true;
}

MlirType pmnsElemTypeGet(PmnsField field, MlirStringCallback error, void *data) {
  return checked<ElemType>(unwrap(field.p).getContext(), error, data, valueOf(field.p), field.degree,
                           valueOf(field.nonresidue));
}

bool pmnsTypeInspectField(MlirType type, PmnsField *field) {
  auto give = [&](const BigInt &p, unsigned degree, const BigInt &nonresidue) {
    MLIRContext *context = unwrap(type).getContext();
    *field = {wrap(IntAttr::get(context, p)), degree, wrap(IntAttr::get(context, nonresidue))};
    return true;
  };
  if (auto encoded = dyn_cast<EncodedType>(unwrap(type))) {
    const Representation &system = encoded.getRepresentation();
    return give(system.modulus(), system.degree(), system.nonresidue());
  }
  auto element = dyn_cast<ElemType>(unwrap(type));
  return element && give(element.getModulus(), element.getDegree(), element.getNonresidue());
}

MlirType pmnsSecretTypeGet(MlirContext context, unsigned width, MlirStringCallback error, void *data) {
  return checked<SecretType>(withDialect(context), error, data, width);
}

unsigned pmnsSecretTypeGetWidth(MlirType type) {
  auto secret = dyn_cast<SecretType>(unwrap(type));
  return secret ? secret.getWidth() : 0;
}

MlirType pmnsPointerTypeGet(MlirContext context, MlirType pointee) {
  return wrap(PtrType::get(withDialect(context), unwrap(pointee)));
}

MlirType pmnsPointerTypeGetPointee(MlirType type) {
  auto pointer = dyn_cast<PtrType>(unwrap(type));
  return wrap(pointer ? pointer.getPointee() : Type());
}

MlirAttribute pmnsPointerTypeGetBound(MlirType type) {
  auto pointer = dyn_cast<PtrType>(unwrap(type));
  if (!pointer || pointer.getBound().empty())
    return {};
  return wrap(IntArrayAttr::get(pointer.getContext(), pointer.getBound()));
}

MlirAttribute pmnsTypeGetSystem(MlirType type) {
  RepresentationAttr found;
  if (pmnsTypeIsEncoded(type))
    unwrap(type).walk([&](RepresentationAttr system) { found = system; });
  return wrap(found);
}

bool pmnsTypeIsEncoded(MlirType type) { return isa<EncodedType>(unwrap(type)); }

bool pmnsTypeIsWide(MlirType type) {
  return pmnsTypeIsEncoded(type) && cast<EncodedType>(unwrap(type)).isWide();
}

bool pmnsLocationInspect(MlirLocation location, MlirStringRef *file, unsigned *line, unsigned *column) {
  auto place = unwrap(location)->findInstanceOf<FileLineColLoc>();
  if (!place)
    return false;
  *file = wrap(place.getFilename().getValue());
  *line = place.getLine();
  *column = place.getColumn();
  return true;
}
