#include "pmns/Conversion/FieldLowering.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::modarith;
using pmns::FieldLowering;

FieldLowering::FieldLowering(ModuleOp module, EncodedType element)
    : Rebuilder(module), element(element), maxScale(element.getRepresentation().maxScale(element)) {}

LogicalResult FieldLowering::lowerModule() {
  const BigInt &p = element.getRepresentation().modulus();
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    if (auto table = dyn_cast<TableOp>(op))
      types.push_back(table.getElement());
    if (auto read = dyn_cast<ReadDigitsOp>(op))
      types.push_back(read.getField());
    for (Type type : types)
      if (isa<ElemType>(type) && modulusOf(type) != p)
        return op->emitOpError() << "works modulo " << modulusOf(type).str()
                                 << ", but the module's representation is for " << p.str();
    const Representation &system = element.getRepresentation();
    for (Type type : types)
      if (auto field = dyn_cast<ElemType>(type);
          field && (field.getDegree() != system.degree() || field.getNonresidue() != system.nonresidue()))
        return op->emitOpError() << "works in " << type << ", but the module's representation has degree "
                                 << system.degree() << " and nonresidue " << system.nonresidue().str();
    return WalkResult::advance();
  });
  return result.wasInterrupted() ? failure() : run();
}

SmallVector<Type> FieldLowering::convert(Type type) { return {isa<ElemType>(type) ? element : type}; }

Value FieldLowering::constant(const BigInt &value) {
  return b.create<ConstantOp>(element, IntAttr::get(b.getContext(), value % modulusOf(element)));
}

LogicalResult FieldLowering::lower(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](MulOp mul) { return set(mul, multiply(one(mul.getLhs()), one(mul.getRhs()))); })
      .Case([&](SquareOp sqr) { return set(sqr, square(one(sqr.getInput()))); })
      .Case([&](FrobeniusOp map) { return set(map, frobenius(one(map.getInput()), map.getPower())); })
      .Case([&](MulBaseOp mul) { return set(mul, multiplyByBase(one(mul.getLhs()), one(mul.getRhs()))); })
      .Case([&](EncodeOp enc) { return set(enc, encode(one(enc.getInput()))); })
      .Case([&](DecodeOp dec) { return set(dec, decode(one(dec.getInput()), dec.getType())); })
      .Case([&](RandomizeOp random) { return randomize(random); })
      .Case([&](ScaleOp scale) {
        if (isEncoded(scale) || std::abs(int64_t{scale.getFactor()}) <= maxScale)
          return copy(op);
        Value factor = constant(scale.getFactor());
        return set(scale, multiply(one(scale.getInput()), factor));
      })
      .Default([&](Operation *) { return copy(op); });
}
