#include "PAFF.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::paff;

#include "pmns/Dialect/PAFF/PAFF-dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/PAFF/PAFF-attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/PAFF/PAFF-typedef.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/PAFF/PAFF-op.cpp.inc"

void PAFFDialect::initialize() {
  addAttributes<SystemAttr>();
  addTypes<PolyType, WideType>();
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/PAFF/PAFF-op.cpp.inc"
      >();
  addInterfaces<modarith::RepresentationAliases>();
}

Attribute SystemAttr::parse(AsmParser &parser, Type) {
  BigInt p, degree, nonresidue, word, socle;
  auto entry = [&](StringRef key, BigInt &value) {
    return parseKeyed(parser, key, value) || parser.parseComma();
  };
  StringRef place;
  if (parser.parseLess() || entry("p", p) || entry("degree", degree) || entry("nonresidue", nonresidue) ||
      entry("word", word) || entry("socle", socle) || parser.parseKeyword("reduce") || parser.parseEqual() ||
      parser.parseKeyword(&place) || parser.parseGreater())
    return {};
  if (place != "end" && place != "socle") {
    parser.emitError(parser.getNameLoc()) << "reduce must be end or socle, not " << place;
    return {};
  }
  return modarith::makeSystemAttr<SystemAttr>(
      parser, System::create(p, degree, nonresidue, word, socle, place == "socle"));
}

void SystemAttr::print(AsmPrinter &printer) const { printer << getShared()->text(); }

const modarith::Representation &SystemAttr::getRepresentation() const { return *getShared(); }

template <typename Encoded>
static const System &systemOf(Encoded type) {
  return *type.getSystem().getShared();
}

using Inferred = llvm::Expected<Bound>;

Inferred ProductOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).product(in[0], in[1]); }

Inferred MulOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).mul(in[0], in[1]); }

Inferred BaseProductOp::inferBound(ArrayRef<Bound> in) {
  return systemOf(getType()).baseProduct(in[0], in[1]);
}

Inferred ReduceOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).reduce(in[0]); }

Inferred IncompleteReduceOp::inferBound(ArrayRef<Bound> in) {
  return systemOf(getType()).incompleteReduce(in[0], getOffsetAttr().getInt(), getSteps());
}

Inferred BarrettOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).barrett(in[0]); }

Inferred CorrectOp::inferBound(ArrayRef<Bound> in) {
  return systemOf(getType()).correct(in[0], getOffsetAttr().getInt(), getHigh(), getLow());
}

Inferred FrobeniusOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).byConstants(in[0]); }

Inferred ScaleOp::inferBound(ArrayRef<Bound> in) { return systemOf(getType()).byConstants(in[0]); }

Inferred FromIntegerOp::inferBound(ArrayRef<Bound>) {
  return Bound{BigInt::power2(systemOf(getType()).modulus().length()) - 1, 0};
}

Inferred ToIntegerOp::inferBound(ArrayRef<Bound> in) {
  if (llvm::Error error = systemOf(getInput().getType()).requireReduced(in[0], "the input"))
    return error;
  return Bound();
}
