#include "pmns/Conversion/FieldLowering.h"
#include "pmns/Conversion/Lifting.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::modarith;
using pmns::FieldLowering;

static LogicalResult reportMissing(Operation *op, ElemType field, ArrayRef<RepresentationAttr> systems) {
  if (systems.size() > 1)
    return op->emitOpError() << "works in " << field
                             << ", but none of the module's representations is for it";
  const Representation &system = systems.front().getRepresentation();
  if (field.getModulus() != system.modulus())
    return op->emitOpError() << "works modulo " << field.getModulus().str()
                             << ", but the module's representation is for " << system.modulus().str();
  return op->emitOpError() << "works in " << field << ", but the module's representation has degree "
                           << system.degree() << " and nonresidue " << system.nonresidue().str();
}

static SmallVector<Attribute> statedSystems(ModuleOp module) {
  Attribute stated = module->getAttr(kRepresentationAttr);
  if (auto list = dyn_cast_if_present<ArrayAttr>(stated))
    return llvm::to_vector(list);
  return SmallVector<Attribute>(stated ? 1 : 0, stated);
}

DenseSet<Type> pmns::fieldsWithSystems(ModuleOp module) {
  DenseSet<Type> fields;
  for (Attribute entry : statedSystems(module))
    if (auto system = dyn_cast<RepresentationAttr>(entry))
      fields.insert(fieldOf(module.getContext(), system.getRepresentation()));
  return fields;
}

FailureOr<SmallVector<RepresentationAttr>> pmns::systemsOf(ModuleOp module) {
  SmallVector<RepresentationAttr> systems;
  DenseSet<Type> fields;
  for (Attribute entry : statedSystems(module)) {
    auto system = dyn_cast<RepresentationAttr>(entry);
    if (!system)
      return emitError(module.getLoc()) << kRepresentationAttr << " takes number systems, not " << entry;
    if (ElemType field = fieldOf(module.getContext(), system.getRepresentation());
        !fields.insert(field).second)
      return emitError(module.getLoc()) << kRepresentationAttr << " has two systems for " << field;
    systems.push_back(system);
  }
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    if (auto table = dyn_cast<TableOp>(op))
      types.push_back(table.getElement());
    if (auto read = dyn_cast<ReadDigitsOp>(op))
      types.push_back(read.getField());
    for (Type type : types)
      if (isa<ElemType>(type) && !fields.contains(type) && !systems.empty())
        return reportMissing(op, cast<ElemType>(type), systems);
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  return systems;
}

FieldLowering::FieldLowering(ModuleOp module, EncodedType element)
    : Rebuilder(module), element(element), field(fieldOf(module.getContext(), element.getRepresentation())),
      maxScale(element.getRepresentation().maxScale(element)) {}

SmallVector<Type> FieldLowering::convert(Type type) {
  if (auto pointer = dyn_cast<PtrType>(type); pointer && pointer.getPointee() == field)
    return {b.getType<PtrType>(element)};
  return {type == field ? element : type};
}

Value FieldLowering::constant(const BigInt &value) {
  return b.create<ConstantOp>(element, IntAttr::get(b.getContext(), value % modulusOf(element)));
}

Value FieldLowering::times(Value input, const BigInt &factor) {
  BigInt residue = factor % modulusOf(element);
  if (residue > maxScale)
    return multiply(input, constant(residue));
  return residue == 1 ? input : b.create<ScaleOp>(input, static_cast<int32_t>(residue.low()));
}

/// Of an op that multiplies its first operand by a constant. Modulo a short prime, many have become
/// multiples.
static std::optional<BigInt> constantFactor(Operation *op) {
  if (auto scale = dyn_cast<ScaleOp>(op); scale && modulusOf(scale.getType()).length() <= 64)
    return BigInt(scale.getFactor()) % modulusOf(scale.getType());
  auto product = dyn_cast<MulOp>(op);
  if (auto constant = product ? product.getRhs().getDefiningOp<ConstantOp>() : nullptr)
    return constant.getValue().getValue();
  return std::nullopt;
}

bool FieldLowering::lowerAbsorbing(Operation *op) {
  if (auto found = absorbed.find(op); found != absorbed.end()) {
    Operation *first = found->second;
    absorbed.erase(found);
    Value input = one(first->getOperand(0)), result = op->getResult(0);
    BigInt factor = constantFactor(isa<EncodeOp>(first) ? op : first).value_or(1);
    return succeeded(set(result, isa<EncodeOp>(first) ? encodeTimes(input, factor)
                                                      : decodeTimes(input, factor, result.getType())));
  }
  if (!isa<EncodeOp, MulOp>(op) || !op->hasOneUse())
    return false;
  Operation *user = *op->user_begin();
  bool encodes = isa<EncodeOp>(op);
  std::optional<BigInt> factor = constantFactor(encodes ? user : op);
  if (!factor || !(encodes || isa<DecodeOp>(user)) || user->getBlock() != op->getBlock() ||
      !absorbs(encodes ? op : user, *factor))
    return false;
  absorbed[user] = op;
  return true;
}

LogicalResult FieldLowering::lower(Operation *op) {
  if (!llvm::is_contained(op->getOperandTypes(), field) && !llvm::is_contained(op->getResultTypes(), field))
    return copy(op);
  if (lowerAbsorbing(op))
    return success();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](MulOp mul) { return set(mul, multiply(one(mul.getLhs()), one(mul.getRhs()))); })
      .Case([&](SquareOp sqr) { return set(sqr, square(one(sqr.getInput()))); })
      .Case([&](FrobeniusOp map) { return set(map, frobenius(one(map.getInput()), map.getPower())); })
      .Case([&](MulBaseOp mul) { return set(mul, multiplyByBase(one(mul.getLhs()), one(mul.getRhs()))); })
      .Case([&](EncodeOp enc) { return set(enc, encode(one(enc.getInput()))); })
      .Case([&](DecodeOp dec) { return set(dec, decode(one(dec.getInput()), dec.getType())); })
      .Case([&](RandomizeOp random) { return randomize(random); })
      .Case([&](ScaleOp scale) {
        if (std::abs(int64_t{scale.getFactor()}) <= maxScale)
          return copy(op);
        Value factor = constant(scale.getFactor());
        return set(scale, multiply(one(scale.getInput()), factor));
      })
      .Default([&](Operation *) { return copy(op); });
}
